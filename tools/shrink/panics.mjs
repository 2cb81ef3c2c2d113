// Makes every panic a bare trap, and blanks the code and the constants that only word its message.
// Every check stays. Stable Rust has no switch for this. `./build.sh quick` keeps the messages.
import { Module, Reader } from "./binary.mjs";
import { findUnreachable } from "./symbols.mjs";

// Names are mangled: each step of a path follows its length, and `Cs…_` comes before a crate.
const STANDARD = /^(_ZN|_R[^C]*Cs[^_]*_)(4core|5alloc|3std)(?!3ptr|.*9starwheel)/;
/** The standard library's functions that only panic, and never return. */
const PANICS =
  /4core9panicking|\d(panic_(on|for|already)_|begin_panic[^7]|(assert|unwrap|expect)_failed|capacity_overflow|handle_(alloc_)?error)|_fail(?![a-z])/;
/** Only the messages of panics print floats and characters this way. */
const WORDING = /3fmt(5float[df]|c)NtB\w+_5Debug3fmt$/;
const FUNCTION_NAMES = 1;
const [UNREACHABLE, END] = [0x00, 0x0b];

function findPanics(module, { bodies, imported }) {
  const names = module.readCustom("name").sections();
  const entries = new Reader(names.find(({ id }) => id === FUNCTION_NAMES).content);
  return entries
    .vector((entry) => ({ body: bodies[entry.number() - imported], name: entry.part() }))
    .filter(({ name }) => STANDARD.test(name) && (PANICS.test(name) || WORDING.test(name)))
    .map(({ body }) => body);
}

/** A location is the address and the length of a file's name, then a line and a column. */
function blankLocations({ address, bytes }) {
  const files = [];
  for (let at = 0; at + 16 <= bytes.length; at += 4) {
    const start = bytes.readUInt32LE(at) - address;
    const length = bytes.readUInt32LE(at + 4);
    const file = bytes.subarray(start, start + length);
    if (start < 0 || length > 1000 || !file.toString("latin1").endsWith(".rs")) continue;
    files.push(file);
    bytes.fill(0, at, at + 16);
  }
  for (const file of files) file.fill(0);
}

/** `wasm` is the linker's output, with names and relocations. wasm-opt can then drop the blanks. */
export function stripPanics(wasm) {
  const module = new Module(wasm);
  const parts = module.parts();
  const { bodies, constants } = findUnreachable(module, parts, new Set(findPanics(module, parts)));
  blankLocations(parts.segments[0]);
  for (const constant of constants) constant.fill(0);
  // A body's first byte, being zero too, declares no locals.
  for (const body of bodies) body.fill(UNREACHABLE).fill(END, body.length - 1);
  module.dropCustom(/^(linking$|reloc\.)/);
  return module.bytes();
}
