// What the build puts in www/dist. The size is that of the release build.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { coded, Simulation } from "../support/library.mjs";
import { root, textOf } from "../support/paths.mjs";

// This guards against growth that nobody has noticed. The benchmark has the smaller target.
test("starwheel.js has not grown past 820 KB gzipped", () => {
  const { length } = gzipSync(readFileSync(join(root, "www/dist/starwheel.js")));
  assert.ok(length <= 820_000, `it is ${length} bytes`);
});

test("the engine is built with SIMD", () => {
  const module = new WebAssembly.Module(
    readFileSync(join(root, "www/src/bindings/starwheel_bg.wasm")),
  );
  const [features] = WebAssembly.Module.customSections(module, "target_features");
  assert.match(new TextDecoder().decode(features), /\+.simd128/s);
});

test("the types of scenes are those that the schema gives", () => {
  const generated = execFileSync(process.execPath, ["tools/scene-types.mjs"], { cwd: root });
  assert.ok(textOf("src/wasm/scene.d.ts") === `${generated}`, "run ./build.sh schema");
});

test("a panic's message reaches the error, and other simulations go on", (t) => {
  const bystander = Simulation.preset("classic");
  // js-sys asserts that an array is as long as the slice that it is copied to.
  Object.defineProperty(Uint8Array.prototype, "length", { value: 1, configurable: true });
  t.after(() => delete Uint8Array.prototype.length);
  assert.throws(() => new Simulation("{}"), coded("internal", "assertion `left == right` failed"));
  bystander.step();
  assert.equal(bystander.time, bystander.dt);
});
