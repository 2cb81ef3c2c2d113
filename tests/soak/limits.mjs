// The sides of the limits that take gigabytes to reach.
import assert from "node:assert/strict";
import test from "node:test";
import { coded, Simulation } from "../support/library.mjs";

const crowd = (count) => ({ populations: [{ type: "scatter", count, min: [0, 0], max: [1, 1] }] });

test("a scene or a table of exactly 256 MiB loads", () => {
  const padded = (text) => {
    const bytes = new Uint8Array(256 * 2 ** 20).fill("\n".charCodeAt(0));
    bytes.set(new TextEncoder().encode(text));
    return bytes;
  };
  const sim = new Simulation(padded('{ "bodies": [{}] }'));
  assert.deepEqual(sim.addBodiesFromCsv(padded("x,y\n1,2")), [1]);
  sim.dispose();
});

test("10 million bodies step, save and restore, and one more is refused", () => {
  const sim = new Simulation(crowd(1e7));
  sim.step();
  assert.throws(() => sim.addBody({}), coded("limit"));
  const [snapshot, last] = [sim.snapshot(), sim.getBody(1e7 - 1)];
  sim.dispose();
  const twin = Simulation.restore(snapshot);
  assert.deepEqual(twin.getBody(1e7 - 1), last);
  twin.dispose();
});

test("when memory runs out the other simulations go on", () => {
  const living = [new Simulation(crowd(10))];
  assert.throws(
    () => {
      for (;;) living.push(new Simulation(crowd(1e7)));
    },
    coded("limit", "memory"),
  );
  living[0].step();
  for (const sim of living) sim.dispose();
  assert.equal(new Simulation(crowd(1e6)).count, 1e6);
});
