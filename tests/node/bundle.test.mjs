// The size of starwheel.js, and the tools that make it so. These need the release build.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { pack, unpack } from "../../tools/pack.mjs";
import { renumberLocals } from "../../tools/shrink/locals.mjs";
import { randomProgram, seededBelow } from "../support/random-programs.mjs";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));
const engine = read("target/bindings/starwheel_bg.wasm");

function assertRoundTrip(plain, name) {
  assert.ok(unpack(pack(plain)).equals(plain), name);
}

test("starwheel.js is at most 200 KB gzipped", () => {
  const { length } = gzipSync(read("www/dist/starwheel.js"));
  assert.ok(length <= 200_000, `it is ${length} bytes`);
});

test("bytes that are no WebAssembly come back from the packer", () => {
  const below = seededBelow(1);
  for (const length of [0, 1, 7, 8, 9, 5000]) {
    assertRoundTrip(Buffer.from(Array.from({ length }, () => below(256))), `${length} at random`);
    for (const byte of [0, 10, 128, 255]) {
      assertRoundTrip(Buffer.alloc(length, byte), `${length} of ${byte}`);
    }
  }
});

test("a function of nonsense comes back from the packer", () => {
  const endless = [0xff, 0xff, 0xff, 0x7f];
  const start = [...engine.subarray(0, 8), 10, ...endless, 1, ...endless, 1, 40, 0x7f];
  // Locals, constants, loads and prefixes, with numbers that are padded, negative or too long.
  const likely = [0x20, 0x21, 0x22, 0x41, 0x42, 0x28, 0xfd, 0x0b, 0x00, 0x01, 0x7f, 0x80, 0xff];
  for (let seed = 1; seed <= 8; seed++) {
    const below = seededBelow(seed);
    const pick = () => (below(8) < seed ? likely[below(likely.length)] : below(256));
    assertRoundTrip(Buffer.from([...start, ...Array.from({ length: 20_000 }, pick)]), `${seed}`);
  }
});

test("a vector that starts as the float just before it does comes back from the packer", () => {
  const vector = [1, 2, 3, 4, 0xfd, 0x0c, ...Array(10).fill(0)];
  const body = [0, 0x43, 1, 2, 3, 4, 0xfd, 0x0c, ...vector];
  const code = [1, body.length, ...body];
  assertRoundTrip(Buffer.from([...engine.subarray(0, 8), 10, code.length, ...code]));
});

test("the engine comes back from the packer when it is damaged or cut short", () => {
  for (let seed = 1; seed <= 12; seed++) {
    const below = seededBelow(seed);
    const plain = Buffer.from(engine.subarray(0, 10_000 + below(50_000)));
    for (let i = 0; i < seed ** 2; i++) plain[below(plain.length)] = below(256);
    assertRoundTrip(plain, `seed ${seed}`);
  }
});

test("a program gives the same results once its locals are renumbered", () => {
  const start = (wasm) => new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports.run;
  for (let seed = 1; seed <= 150; seed++) {
    // The longest have so many variables that they must share locals again.
    const wasm = randomProgram(seededBelow(seed), seed % 10 === 0 ? 600 : 12);
    const renumbered = renumberLocals(wasm);
    assert.notDeepEqual(renumbered, wasm);
    const [before, after] = [start(wasm), start(renumbered)];
    for (let x = 0; x < 20; x++) assert.equal(after(x, 7 * x), before(x, 7 * x), `seed ${seed}`);
  }
});
