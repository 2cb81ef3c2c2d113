import assert from "node:assert/strict";
import { test } from "node:test";
import { coded, Simulation, WorkerSimulation } from "../support/library.mjs";

test("galaxies() gives each centre, velocity and normal, in 2D and 3D", () => {
  const [first] = Simulation.preset("galaxies", { count: 100 }).galaxies();
  assert.deepEqual(first, { center: [7, -1.5], velocity: [-0.33, 0.34], normal: [0, 0, 1] });
  const [, { center, normal }] = Simulation.preset("merger", { count: 2000 }).galaxies();
  assert.ok(Math.hypot(center[0] + 10, center[1], center[2]) < 1e-9);
  assert.ok(Math.abs(Math.acos(normal[2]) - 1) < 0.02);
  assert.deepEqual(new Simulation().galaxies(), []);
});

test("a worker reads and changes a galaxy as this thread does", async () => {
  const scene = Simulation.presetScene("barred", { count: 500 });
  const [near, far] = [new Simulation(scene), await WorkerSimulation.create(scene)];
  for (const sim of [near, far]) await sim.setGalaxy(0, { rebirth: false });
  assert.equal((await far.toScene()).galaxies[0].rebirth, false);
  assert.deepEqual(await far.galaxies(), near.galaxies());
  const curve = await far.rotationCurve(0, { bins: 11 });
  assert.deepEqual(curve, near.rotationCurve(0, { bins: 11 }));
  assert.ok(Object.values(curve).every((part) => part instanceof Float64Array));
  assert.equal(curve.radius[1], 0.75);
  assert.ok(Math.abs(curve.halo[1] - (0.55 * 0.75) / Math.hypot(0.75, 2)) < 1e-12);
  assert.equal(near.rotationCurve(0).measured.length, 24);
  await far.dispose();
});

test("a bad index, change or option is refused by name", () => {
  const sim = Simulation.preset("galaxy", { count: 50 });
  for (const [call, message] of [
    [() => sim.rotationCurve(1), "index"],
    [() => sim.rotationCurve(-1), "index"],
    [() => sim.rotationCurve(0, { bins: 0 }), "bins"],
    [() => sim.setGalaxy("0", {}), "index"],
    [() => sim.setGalaxy(0), "changes"],
    [() => sim.setGalaxy(0, { rebirth: 1 }), "rebirth"],
    [() => sim.setGalaxy(0, { rebirht: true }), 'did you mean "rebirth"'],
  ]) {
    assert.throws(call, coded("invalid-input", message));
  }
});
