// Updates, which carry steps from a second worker to the simulation that is drawn. They are not
// public, so this takes them from wasm-bindgen's output.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as engine from "../../www/src/bindings/starwheel.js";
import * as library from "../support/library.mjs";
import { root, textOf } from "../support/paths.mjs";

engine.initSync({ module: readFileSync(join(root, "www/src/bindings/starwheel_bg.wasm")) });
const { Simulation, applyUpdate, glide, motionOf, stepForUpdate } = engine;
const { assertNear } = library;

/** A simulation, its twin, and a function that has the twin take steps for both. */
function pairOf(scene) {
  const sim = new Simulation(scene);
  const twin = Simulation.restore(sim.snapshot());
  return { sim, twin, step: (n) => applyUpdate(sim, stepForUpdate(twin, n), motionOf(twin)) };
}

/** The whole state, after steps of its own that make up for how it was shown. */
function stateOf(sim) {
  sim.step();
  sim.advance(sim.dt);
  return Buffer.from(sim.snapshot());
}

function smallPreset(name) {
  const scene = Simulation.presetScene(name);
  const isCrowd = scene.populations?.some(({ count }) => count > 3000);
  return isCrowd ? Simulation.presetScene(name, { count: 3000 }) : scene;
}

const FILES = ["scene-v1", "space-v1", "stars-v1", "live-v1", "game-v1", "rigid-v1"]
  .map((name) => `tests/samples/${name}.json`)
  .concat("tests/pages/mixed-run.json", "tests/pages/space-run.json");

for (const [name, scene] of [
  ...Simulation.presets().map((name) => [name, smallPreset(name)]),
  ...FILES.map((file) => [file, textOf(file)]),
  ["a galaxy on the mesh", Simulation.presetScene("galaxy", { count: 20_000 })],
]) {
  test(`${name}: updates give the state and the events that steps give`, () => {
    const [{ sim, twin, step }, alone] = [pairOf(scene), new Simulation(scene)];
    const batches = alone.count > 1000 ? [1, 4, 2, 9] : [1, 4, 2, 9, 60, 1, 1, 120, 3];
    for (const [index, steps] of batches.entries()) {
      step(steps);
      alone.step(steps);
      glide(sim, 0.7 * steps);
      assert.deepEqual(sim.positions(), alone.positions());
      if (index % 2 === 1) assert.deepEqual(sim.events(), alone.events());
      if (index === 2)
        for (const each of [sim, twin, alone]) each.removeBodies(each.ids().slice(-1));
    }
    for (const id of alone.ids().slice(0, 20)) {
      assert.deepEqual(
        [sim.getBody(id), sim.contacts(id)],
        [alone.getBody(id), alone.contacts(id)],
      );
    }
    assert.ok(stateOf(sim).equals(stateOf(alone)));
    for (const each of [sim, twin, alone]) each.dispose();
  });
}

test("a joint that breaks and a body that arrives do so in both", () => {
  const scene = {
    rigid: {},
    forces: [{ type: "uniform", acceleration: [0, -10] }],
    bodies: [
      { radius: 0.5 },
      { position: [5, 0], radius: 0.5, fixed: true, seek: { target: [6, 0], speed: 10 } },
    ],
    joints: [{ type: "revolute", b: 0, anchor: [0, 0], breakForce: 1 }],
  };
  const [{ sim, step }, alone] = [pairOf(scene), new Simulation(scene)];
  for (let batch = 0; batch < 5; batch++) step(2);
  alone.step(10);
  assert.deepEqual([sim.joints(), sim.getBody(1).position, sim.events().length], [[], [6, 0], 2]);
  alone.events();
  assert.ok(stateOf(sim).equals(stateOf(alone)));
});

test("events that overflow are counted as they are in one run", () => {
  const scene = {
    dt: 1,
    bounds: { min: [0, 0], max: [1, 1], restitution: 1 },
    populations: [{ type: "scatter", count: 5000, min: [0, 0], max: [1, 1], speed: 1 }],
  };
  const [{ sim, step }, alone] = [pairOf(scene), new Simulation(scene)];
  for (const steps of [10, 45, 1, 2]) step(steps);
  alone.step(58);
  const [found, wanted] = [sim.events(), alone.events()];
  assert.equal(wanted[0].type, "overflow");
  const ends = (events) => [events.length, ...events.slice(0, 9), ...events.slice(-9)];
  assert.deepEqual(ends(found), ends(wanted));
});

test("the picture stays where it was, and then glides and turns evenly", () => {
  const body = { velocity: [2, 0], angularVelocity: 0.5, shape: { type: "box", size: [1, 1] } };
  const { sim, step } = pairOf({ dt: 1, rigid: { sleep: false }, bodies: [body] });
  const assertShownAt = (time) => {
    const shown = [...sim.interpolatedPositions(), ...sim.interpolatedOrientations()];
    assertNear(shown, [2 * time, 0, 0.5 * time], 1e-2);
  };
  step(8);
  assertShownAt(0);
  assert.equal(glide(sim, 6.5), 1.5);
  assertShownAt(6.5);
  step(3);
  assertShownAt(6.5);
  assert.equal(glide(sim, 2), 2.5);
  assertShownAt(8.5);
  assert.equal(Simulation.restore(sim.snapshot()).time, 11);
  assert.equal(glide(sim, 99), 0);
  assertShownAt(11);
});

test("a body that wraps or is added is shown where it is, and never crosses the box", () => {
  const bounds = { min: [0, 0], max: [10, 10], edge: "wrap" };
  const bodies = [8.5, 1].map((x) => ({ position: [x, 5], velocity: [1, 0] }));
  const { sim, twin, step } = pairOf({ dt: 1, bounds, bodies });
  step(2);
  for (const each of [sim, twin]) each.addBody({ position: [7, 7], velocity: [1, 0] });
  glide(sim, 1);
  assertNear(sim.interpolatedPositions(), [0.5, 5, 2, 5, 7, 7], 1e-12);
});

test("when bodies merge, the others keep their places in the picture, and the view is kept", () => {
  const bodies = [
    { position: [-1, 0], velocity: [1, 0], radius: 0.5 },
    { position: [1, 0], velocity: [-1, 0], radius: 0.5 },
    { position: [0, 9], velocity: [1, 0], radius: 0.5 },
  ];
  const { sim, step } = pairOf({ dt: 0.25, collisions: { response: "merge" }, bodies });
  sim.view = { width: 7 };
  step(4);
  glide(sim, 1);
  const row = sim.ids().indexOf(2);
  assert.deepEqual([sim.count, sim.view], [2, { width: 7 }]);
  assertNear(sim.interpolatedPositions().slice(2 * row, 2 * row + 2), [0.25, 9], 1e-12);
});

test("a star that is reborn is shown at its birthplace, and the others where they were", () => {
  const { sim, step } = pairOf(Simulation.presetScene("galaxy", { count: 3000 }));
  const before = sim.positions();
  step(10);
  const [shown, after] = [sim.interpolatedPositions(), sim.positions()];
  const jumps = [...shown.keys()].filter((i) => Math.abs(shown[i] - before[i]) > 1e-9);
  assert.ok(jumps.length > 0 && jumps.length < shown.length / 4, `${jumps.length}`);
  for (const i of jumps) assert.equal(shown[i], after[i]);
});

test("an update that is damaged, out of turn or short of motion is refused", () => {
  const { sim, twin } = pairOf({ bodies: [{ velocity: [1, 0] }] });
  const [first, motion] = [stepForUpdate(twin, 1), motionOf(twin)];
  const before = sim.snapshot();
  for (const [update, numbers, message] of [
    [first.slice(0, -1), motion, /damaged/],
    [stepForUpdate(twin, 1), motion, /does not follow/],
    [first, motion.slice(1), /every position/],
    [first, [...motion], /Float64Array/],
  ]) {
    assert.throws(() => applyUpdate(sim, update, numbers), message);
    assert.deepEqual(sim.snapshot(), before);
  }
  assert.throws(() => applyUpdate(sim, first, motion.fill(NaN)), /1e60/);
  assert.ok(sim.positions().every(Number.isFinite));
});

test("the library exports none of this", () => {
  const names = [...Object.keys(library), ...Object.getOwnPropertyNames(Simulation.prototype)];
  const plumbing = /applyUpdate|glide|motionOf|stepForUpdate|Runner|SecondWorker/;
  const types = textOf("www/dist/types/bindings/starwheel.d.ts").match(/(?<=^export \w+ )\w+/gm);
  assert.doesNotMatch(`${names},${types}`, plumbing);
});
