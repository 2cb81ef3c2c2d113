// Runs the two modules that tools/packer compiles to, which a release build leaves in target/bindings.
import { readFileSync } from "node:fs";

/** Half of `Bytes` in packer/lib.rs. */
const LONGEST = 2 ** 21;
const SLICE = 2 ** 14;

/** Runs the module `name` over `length` plain bytes, with `input` at the address that `where` names. */
function run(name, where, input, length) {
  const wasm = readFileSync(new URL(`../target/bindings/${name}.wasm`, import.meta.url));
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm));
  const state = exports.create();
  const view = (place, size) => Buffer.from(exports.memory.buffer, exports[place](state), size);
  view(where, input.length).set(input);
  for (let done = 0; done < length; done += SLICE) {
    exports.advance(state, Math.min(done + SLICE, length));
  }
  return { view, finish: () => exports.finish(state) };
}

/** The length of `plain` in four bytes, and then its packed form. */
export function pack(plain) {
  if (plain.length > LONGEST) throw new RangeError(`The packer takes at most ${LONGEST} bytes`);
  const { view, finish } = run("pack", "plain", plain, plain.length);
  const length = Buffer.alloc(4);
  length.writeUInt32LE(plain.length);
  return Buffer.concat([length, view("packed", finish())]);
}

export function unpack(packed) {
  const length = packed.readUInt32LE();
  return run("unpack", "packed", packed.subarray(4), length).view("plain", length);
}
