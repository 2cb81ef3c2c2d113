import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { root } from "../support/paths.mjs";

/** Runs where the engine may have only 32 MiB: fills that, and tries the calls that need more. */
async function exhaustMemory() {
  const { init, Simulation } = await import("starwheel");
  await init();
  const bystander = Simulation.preset("classic");
  const crowd = Simulation.preset("galaxy", { count: 150_000 });
  const codes = new Set();
  const succeeds = (work) => {
    try {
      return work() ?? true;
    } catch ({ code }) {
      return !codes.add(code);
    }
  };
  const ballast = [];
  while (succeeds(() => ballast.push(Simulation.preset("classic", { count: 20_000 }))));
  const calls = ["accelerations", "diagnostics", "snapshot", "toScene", "toCsv", "step"];
  const refused = calls.filter((name) => !succeeds(() => crowd[name]()));
  succeeds(() => crowd.addBodies({ positions: new Float64Array(2e6) }));
  succeeds(() => new Simulation(" ".repeat(1e7)));
  bystander.step();
  for (const sim of ballast) sim.dispose();
  crowd.step();
  console.log(JSON.stringify([[...codes], refused.length, crowd.count, bystander.time]));
}

test("when memory runs out, calls are refused and every simulation goes on", () => {
  const flags = ["--wasm-max-mem-pages=512", "-e", `(${exhaustMemory})()`];
  const { stdout, stderr } = spawnSync(process.execPath, flags, { cwd: root, encoding: "utf8" });
  assert.equal(stderr, "");
  assert.deepEqual(JSON.parse(stdout), [["limit"], 6, 150_000, 0.02]);
});
