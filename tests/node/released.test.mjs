// The two promises: a released program keeps working, and what a release saved opens whole.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as library from "../support/library.mjs";
import { root, textOf } from "../support/paths.mjs";
import {
  assertKept,
  CLASSES,
  EXPORTS,
  MATH,
  PACKAGE_PATHS,
  PRESETS,
} from "../support/released.mjs";

const exported = { ...library };
const { Simulation } = library;

test("every released export, member, preset and path of the package is there", () => {
  assertKept(Object.keys(library), EXPORTS);
  assertKept(Object.keys(library.math), MATH);
  for (const [name, { statics, members }] of Object.entries(CLASSES)) {
    const { prototype } = exported[name];
    assertKept(Object.getOwnPropertyNames(exported[name]), statics);
    assertKept(Object.getOwnPropertyNames(prototype), members);
    if (Symbol.dispose) assert.ok(Symbol.dispose in prototype, name);
  }
  assertKept(Simulation.presets(), PRESETS);
  assertKept(Object.keys(JSON.parse(textOf("package.json")).exports), PACKAGE_PATHS);
});

/** Asserts that `found` has every value of `saved`. A later release may write more keys. */
function assertHolds(found, saved, place) {
  if (typeof saved !== "object") return assert.equal(found, saved, place);
  if (Array.isArray(saved)) assert.equal(found?.length, saved.length, `${place}.length`);
  for (const key of Object.keys(saved)) assertHolds(found?.[key], saved[key], `${place}.${key}`);
}

// The file's own text is the standard, so a value that both readers dropped is still missed.
const sample = (name) => JSON.parse(textOf(`tests/samples/${name}.json`));

const RUNS = {
  "scene-v1": "saved-v1",
  "space-v1": "space-saved-v1",
  "stars-v1": "stars-saved-v1",
  "live-v1": "live-saved-v1",
  "wide-v1": "wide-saved-v1",
  "game-v1": "game-saved-v1",
};

for (const [start, end] of Object.entries(RUNS)) {
  test(`${start}.json opens, and runs to the bodies and forces that it did`, () => {
    const sim = new Simulation(textOf(`tests/samples/${start}.json`));
    sim.step(30);
    const { bodies, ...settings } = sample(end);
    assertHolds(sim.toScene(), settings, start);
    // A later release may round differently, and draw other random numbers.
    const lasting = bodies.map(({ position, velocity, star, ...rest }) => rest);
    assertHolds(sim.toScene().bodies, lasting, `${start}.bodies`);
  });
}

for (const end of [...Object.values(RUNS), "rigid-saved-v1"]) {
  test(`${end} opens whole, as a scene and as a snapshot, and runs on`, () => {
    const snapshot = readFileSync(join(root, `tests/samples/${end}.snapshot`));
    for (const sim of [new Simulation(sample(end)), Simulation.restore(snapshot)]) {
      assertHolds(sim.toScene(), sample(end), end);
      sim.step(10);
    }
  });
}
