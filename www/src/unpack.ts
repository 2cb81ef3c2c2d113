// Unpacks the engine, with the small decoder that tools/unpack.rs compiles to.
import packedEngine from "embedded:engine";
import unpacker from "embedded:unpacker";
import { fromBase64 } from "./base64.js";

interface Unpacker {
  memory: WebAssembly.Memory;
  unpack(decoder: number, length: number): void;
}

const PAGE = 2 ** 16;
/** The size of the decoder's input, and of the output that follows it. Its state takes a page. */
const CAPACITY = 2 ** 22;
const SLICE = 2 ** 14;

/** The bytes of the engine's WebAssembly. */
export async function unpackEngine(): Promise<Uint8Array<ArrayBuffer>> {
  const { instance } = await WebAssembly.instantiate(fromBase64(unpacker));
  const { memory, unpack } = instance.exports as unknown as Unpacker;
  const decoder = PAGE * memory.grow((2 * CAPACITY) / PAGE + 1);
  new Uint8Array(memory.buffer).set(fromBase64(packedEngine), decoder);
  const length = new DataView(memory.buffer).getUint32(decoder + 5, true);
  for (let done = 0; done < length; done += SLICE) {
    unpack(decoder, Math.min(done + SLICE, length));
    if (done % (16 * SLICE) === 0) await breathe();
  }
  return new Uint8Array(memory.buffer, decoder + CAPACITY, length);
}

/** Lets the page handle input, in the browsers that can do so without a timer. */
function breathe(): unknown {
  const { scheduler } = globalThis as { scheduler?: { yield?(): Promise<void> } };
  return scheduler?.yield?.();
}
