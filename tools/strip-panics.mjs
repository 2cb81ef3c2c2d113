// Makes every panic in a WebAssembly file a bare trap, in place, and blanks the source locations that
// only panics read. Every check stays. wasm-opt can then drop the code that words the messages.
// Stable Rust has no switch for this. `./build.sh quick` keeps the messages, for finding a bug.
import { readFileSync, writeFileSync } from "node:fs";

/** The functions of Rust's standard library that only panic, and never return. */
const PANICS =
  /^(core|alloc)[\w[\]:]*::(panic_\w+|panic|assert_failed\w*|\w+_fail|(unwrap|expect)_failed|capacity_overflow|handle_(alloc_)?error)\b/;
/** Only the messages of panics print floats and characters this way. */
const WORDING = /^<(f32|f64|char) as core\S*::fmt::Debug>::fmt/;
const SECTION = { code: 10, data: 11 };
const [UNREACHABLE, END] = [0x00, 0x0b];

/** Reads the numbers, vectors and sized parts that the binary format is made of. */
class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * 2 ** shift;
      if (byte < 128) return value;
    }
  }

  part() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  vector(readItem) {
    return Array.from({ length: this.number() }, () => readItem(this));
  }

  /** The rest, as sections or subsections: the content of each, by its id. */
  sections() {
    const found = new Map();
    while (this.at < this.bytes.length) found.set(this.number(), this.part());
    return found;
  }
}

function trapPanics(module, code) {
  const imported = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function");
  const [names] = WebAssembly.Module.customSections(module, "name");
  const functionNames = new Reader(new Reader(Buffer.from(names)).sections().get(1));
  const bodies = new Reader(code).vector((reader) => reader.part());
  for (const [index, name] of functionNames.vector((entry) => [entry.number(), entry.part()])) {
    const body = bodies[index - imported.length];
    // Its first byte, being zero too, declares no locals.
    if (body && (PANICS.test(name) || WORDING.test(name)))
      body.fill(UNREACHABLE).fill(END, body.length - 1);
  }
}

/** A location is the address and the length of a file's name, then a line and a column. */
function blankLocations(data) {
  const reader = new Reader(data);
  // The first segment holds the constants. Its place is given as: active, i32.const, address, end.
  const [, , , address] = Array.from({ length: 5 }, () => reader.number());
  const constants = reader.part();
  const files = [];
  for (let at = 0; at + 16 <= constants.length; at += 4) {
    const start = constants.readUInt32LE(at) - address;
    const length = constants.readUInt32LE(at + 4);
    const file = constants.subarray(start, start + length);
    if (start < 0 || length > 1000 || !file.toString("latin1").endsWith(".rs")) continue;
    files.push(file);
    constants.fill(0, at, at + 16);
  }
  for (const file of files) file.fill(0);
}

const path = process.argv[2];
const wasm = readFileSync(path);
const module = new WebAssembly.Module(wasm);
const sections = new Reader(wasm.subarray(8)).sections();
trapPanics(module, sections.get(SECTION.code));
blankLocations(sections.get(SECTION.data));
writeFileSync(path, wasm);
