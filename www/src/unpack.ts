// Unpacks the engine, with the small module that tools/packer compiles to.
import packedEngine from "embedded:engine";
import unpacker from "embedded:unpacker";
import { fromBase64 } from "./base64.js";

interface Unpacker {
  memory: WebAssembly.Memory;
  create(): number;
  packed(state: number): number;
  plain(state: number): number;
  advance(state: number, length: number): void;
}

/** Bytes in one call, which takes about a millisecond. */
const SLICE = 2 ** 12;
/** Milliseconds of work between breaths. */
const STINT = 20;

/** The bytes of the engine's WebAssembly. */
export async function unpackEngine(): Promise<Uint8Array<ArrayBuffer>> {
  const input = fromBase64(packedEngine);
  if (!unpacker) return input;
  const { instance } = await WebAssembly.instantiate(fromLetters(unpacker));
  const { memory, create, packed, plain, advance } = instance.exports as unknown as Unpacker;
  const state = create();
  new Uint8Array(memory.buffer).set(input.subarray(4), packed(state));
  const length = new DataView(input.buffer).getUint32(0, true);
  let breathed = Date.now();
  for (let done = 0; done < length; done += SLICE) {
    advance(state, Math.min(done + SLICE, length));
    if (Date.now() - breathed < STINT) continue;
    await breathe();
    breathed = Date.now();
  }
  return new Uint8Array(memory.buffer, plain(state), length);
}

/** Undoes `toLetters` of tools/bundle.mjs. */
function fromLetters(text: string): Uint8Array<ArrayBuffer> {
  const bytes = [];
  let eighties = 0;
  for (const letter of text) {
    const code = letter.charCodeAt(0) - 40;
    if (code < 80) bytes.push(80 * eighties + code);
    eighties = Math.max(0, code - 79);
  }
  return new Uint8Array(bytes);
}

/** Lets the page handle input and draw. A timer would crawl while the tab is hidden. */
function breathe(): Promise<unknown> | undefined {
  if (!("document" in globalThis) || typeof MessageChannel !== "function") return undefined;
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}
