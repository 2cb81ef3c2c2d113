// Every scene in tests/cases, whose right answers come from closed forms and outside references.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, Simulation } from "../support/library.mjs";
import { root } from "../support/paths.mjs";

function speeds(sim) {
  const { count, dimensions } = sim;
  const velocities = sim.velocities();
  return Array.from({ length: count }, (_, i) =>
    Math.hypot(...velocities.subarray(i * dimensions, (i + 1) * dimensions)),
  );
}

function measure(sim, quantity, events) {
  if (quantity.startsWith("events:")) {
    return [events.filter(({ type }) => `events:${type}` === quantity).length];
  }
  if (quantity === "count") return [sim.count];
  if (quantity === "speeds") return speeds(sim);
  if (quantity in sim) return sim[quantity]();
  const totals = sim.diagnostics();
  return [{ ...totals, energy: totals.kineticEnergy + totals.potentialEnergy }[quantity]].flat();
}

const folder = join(root, "tests/cases");
const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json"));
assert.ok(names.length > 0, "there are no cases");

for (const name of names) {
  const { about, scene, checks } = JSON.parse(readFileSync(join(folder, name)));
  test(`${name}: ${about}`, () => {
    const sim = new Simulation(scene);
    const events = [];
    let taken = 0;
    for (const { steps, quantity, values, within = 0 } of checks) {
      sim.step(steps - taken);
      taken = steps;
      for (const event of sim.events()) events.push(event);
      assertNear(measure(sim, quantity, events), values, within, `${quantity} at step ${steps}`);
    }
    sim.dispose();
  });
}
