// Bad input gets a coded error that names the place, and changes nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { coded, Renderer, Simulation } from "../support/library.mjs";

const cycle = {};
cycle.shape = cycle;

function nested(depth, wrap) {
  let value = 1;
  for (let i = 0; i < depth; i++) value = wrap(value);
  return value;
}

const scenes = [
  [{ bodies: [{}, { mass: -1 }] }, "invalid-input", "bodies[1].mass", "-1"],
  [{ bodies: [{ restituion: 1 }] }, "invalid-input", 'did you mean "restitution"'],
  [{ bodies: [{ position: [0, NaN] }] }, "invalid-input", "bodies[0].position[1]", "NaN"],
  [{ bodies: [{ position: Float32Array.of(Infinity, 0) }] }, "invalid-input", "position[0]"],
  [{ bodies: [{ mass: 1e61 }] }, "invalid-input", "bodies[0].mass"],
  [{ bodies: [{ mass: "1" }] }, "invalid-input", "bodies[0].mass"],
  [{ bodies: [{ mass: 1n }] }, "invalid-input", "bodies[0].mass", "BigInt"],
  [{ bodies: [{ name: () => {} }] }, "invalid-input", "bodies[0].name", "Function"],
  [{ bodies: [undefined] }, "invalid-input", "bodies[0]"],
  [{ bodies: new Set([{}]) }, "invalid-input", "bodies", "Set"],
  [{ bodies: [cycle] }, "invalid-input", "bodies[0].shape", "itself"],
  [{ dt: 0 }, "invalid-input", "dt"],
  [{ version: 2 }, "unsupported", "version"],
  [{ view: nested(40, (inner) => [inner]) }, "limit", "32"],
  [{ view: nested(30, (inner) => [inner, inner, inner]) }, "limit", "256 MiB"],
  [{ bodies: new Array(1e9) }, "limit", "bodies"],
  [{ populations: [{ type: "galaxy", count: 1e9 }] }, "limit", "count"],
  [" ".repeat(2 ** 28 + 1), "limit", "256 MiB"],
  ['{\n  "dt": }', "invalid-input", "line 2"],
  [null, "invalid-input", "the scene"],
  [[], "invalid-input", "the scene"],
];

for (const [scene, code, ...words] of scenes) {
  test(`a scene is refused as ${code}: ${words.join(", ")}`, () => {
    assert.throws(() => new Simulation(scene), coded(code, ...words));
  });
}

const calls = [
  [(sim) => sim.step(-1), "invalid-input", "n must"],
  [(sim) => sim.step(1.5), "invalid-input", "n must"],
  [(sim) => sim.step("1"), "invalid-input", "n must"],
  [(sim) => sim.step(1e9 + 1), "invalid-input", "n must"],
  [(sim) => sim.advance(NaN), "invalid-input", "duration"],
  [(sim) => sim.advance(-1), "invalid-input", "duration"],
  [(sim) => sim.advance(1, { maxStep: 1 }), "invalid-input", "maxSteps"],
  [(sim) => Object.assign(sim, { dt: -1 }), "invalid-input", "dt"],
  [(sim) => sim.addBody({ position: [1, 2, 3] }), "invalid-input", "position"],
  [(sim) => sim.setBody(0, { mass: 2, radius: -1 }), "invalid-input", "radius"],
  [(sim) => sim.getBody("0"), "invalid-input", "id"],
  [(sim) => sim.getBody(2 ** 32), "unknown-body", "4294967296"],
  [(sim) => sim.removeForce(-1), "unknown-force", "-1"],
  [(sim) => sim.addForce({ type: "gravty" }), "invalid-input", '"gravity"'],
  [(sim) => sim.addBodies({ position: [0, 0] }), "invalid-input", "positions"],
  [(sim) => sim.addBodies({ positions: [0, 0, 1] }), "invalid-input", "positions"],
  [(sim) => sim.addBodies({ positions: [0, "1"] }), "invalid-input", "positions[1]"],
  [(sim) => sim.addBodies({ positions: [0, 0], masses: [-1] }), "invalid-input", "masses[0]"],
  [(sim) => sim.addBodies({ positions: [0, 0], colors: [0, 0, 0, 256] }), "invalid-input", "[3]"],
  [(sim) => sim.addBodies({ positions: new Array(1e9) }), "limit", "positions"],
  [(sim) => sim.setBodies({ positions: Float64Array.of(9, NaN) }), "invalid-input", "[1]"],
  [(sim) => sim.applyImpulse(0, [1]), "invalid-input", "impulse"],
  [(sim) => sim.addBodiesFromCsv(7), "invalid-input", "table"],
  [(sim) => sim.addBodiesFromCsv(new ArrayBuffer(2 ** 28 + 1)), "limit", "256 MiB"],
  [(sim) => sim.raycast([0, 0], [0, 0]), "invalid-input", "direction"],
  [(sim) => sim.fieldAt("electic", [0, 0]), "invalid-input", '"electric"'],
  [(sim) => Simulation.restore(sim.snapshot().subarray(0, 40)), "invalid-input", "snapshot"],
  [() => Simulation.restore(new ArrayBuffer(2 ** 30 + 1)), "limit", "1024 MiB"],
  [() => Simulation.preset("galxy"), "invalid-input", '"galaxy"'],
  [() => Simulation.preset("galaxy", { count: 1e9 }), "limit", "count"],
  [() => new Renderer(null), "invalid-input", "canvas"],
];

for (const [call, code, ...words] of calls) {
  test(`${call} is refused as ${code}`, () => {
    const sim = new Simulation({ bodies: [{ velocity: [1, 0] }] });
    const before = sim.snapshot();
    assert.throws(() => call(sim), coded(code, ...words));
    assert.deepEqual(sim.snapshot(), before);
  });
}

test("a run that diverges stops with every body finite, and can be saved", () => {
  const sim = new Simulation({
    bodies: [{}, { position: [2, 0] }],
    forces: [{ type: "spring", a: 0, b: 1, length: 1, stiffness: 1e9 }],
  });
  assert.throws(() => sim.step(1000), coded("diverged", "body"));
  assert.ok([...sim.positions(), ...sim.velocities()].every(Number.isFinite));
  assert.deepEqual(Simulation.restore(sim.snapshot()).positions(), sim.positions());
});

test("a simulation does not pass for a scene", () => {
  assert.throws(() => new Simulation(new Simulation()), coded("invalid-input", "a Simulation"));
});

test("before init the engine is refused, and the helpers work", async () => {
  const fresh = await import("../../www/dist/starwheel.mjs?before-init");
  const { Simulation, Renderer, math, init } = fresh;
  const uses = [() => new Simulation(), () => Simulation.preset("gas"), () => new Renderer()];
  for (const use of uses) assert.throws(use, { name: "StarwheelError", code: "not-initialized" });
  assert.equal(math.degrees(Math.PI), 180);
  await Promise.all([init(), init()]);
  const sim = new Simulation({ bodies: [{}] });
  await init();
  assert.equal(sim.count, 1);
});
