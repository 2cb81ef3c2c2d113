import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { coded, Simulation, WorkerSimulation } from "../support/library.mjs";
import { root } from "../support/paths.mjs";

test("WorkerSimulation has every member of Simulation", () => {
  const missing = Reflect.ownKeys(Simulation.prototype).filter(
    (name) => !(name in WorkerSimulation.prototype),
  );
  assert.deepEqual(missing, []);
});

test("a run in a worker equals the run on this thread", async () => {
  const scene = Simulation.presetScene("classic");
  const [near, far] = [new Simulation(scene), await WorkerSimulation.create(scene)];
  assert.ok(far.inWorker);
  for (const sim of [near, far]) {
    // Calls run in order, whether or not each is awaited.
    sim.step(10);
    sim.dt = 0.5;
    assert.equal(sim.dt, 0.5);
    sim.addBody({ position: [1, 1], mass: 100 });
    await sim.step(10);
  }
  assert.deepEqual([far.count, far.time, far.dt], [near.count, near.time, near.dt]);
  const out = new Float32Array(200);
  assert.equal(await far.positions(out), out);
  assert.deepEqual(out, near.positions(new Float32Array(200)));
  assert.deepEqual(await far.diagnostics(), near.diagnostics());
  const restored = await WorkerSimulation.restore(await far.snapshot());
  assert.deepEqual(await restored.positionsView(), near.positions());
  await Promise.all([far.dispose(), restored.dispose()]);
});

test("a worker's refusals keep their codes, and it goes on", async () => {
  await assert.rejects(WorkerSimulation.create({ dt: NaN }), coded("invalid-input", "dt"));
  const sim = await WorkerSimulation.create();
  await assert.rejects(sim.getBody(7), coded("unknown-body"));
  await assert.rejects(sim.addBody({ mass() {} }), coded("invalid-input"));
  assert.throws(() => Object.assign(sim, { dt: 0 }), coded("invalid-input", "dt"));
  assert.equal(await sim.addBody({}), 0);
  await sim.dispose();
});

test("dispose stops a worker in the middle of a long run", async () => {
  const sim = await WorkerSimulation.preset("classic");
  const endless = assert.rejects(sim.step(1e9), coded("disposed"));
  await sim.dispose();
  await sim.dispose();
  await endless;
  await assert.rejects(sim.positions(), coded("disposed"));
  assert.throws(() => sim.count, coded("disposed"));
});

test("importing touches no DOM, and an idle worker does not keep Node running", () => {
  const program = `
    for (const name of ["window", "document", "HTMLElement", "location"]) {
      Object.defineProperty(globalThis, name, { get() { throw new Error(name); } });
    }
    const { WorkerSimulation } = await import("starwheel");
    await import("starwheel/element");
    const sim = await WorkerSimulation.preset("classic");
    await sim.step();
    console.log(sim.count);`;
  const options = { cwd: root, encoding: "utf8", timeout: 60_000 };
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", program], options);
  assert.deepEqual([run.status, run.stdout, run.stderr], [0, "50\n", ""]);
});
