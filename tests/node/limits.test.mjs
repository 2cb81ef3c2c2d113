// Either side of each limit in docs/limits.md. The sides that take gigabytes are in tests/soak.
import assert from "node:assert/strict";
import test from "node:test";
import { coded, Simulation } from "../support/library.mjs";

const MIB = 2 ** 20;
const witness = new Simulation({ bodies: [{}] });
const memory = () => witness.positionsView().buffer.byteLength;

/** Requires a refusal for which the engine's memory grows by at most `allowance` bytes. */
function refusesCheaply(call, expected, allowance = MIB) {
  const before = memory();
  assert.throws(call, expected);
  assert.ok(memory() - before <= allowance, `memory grew by ${memory() - before} bytes`);
  witness.step();
}

function using(scene, use) {
  const sim = new Simulation(scene);
  try {
    return use(sim);
  } finally {
    sim.dispose();
  }
}

const scatter = (count, body = {}, side = 1) => ({
  type: "scatter",
  count,
  min: [0, 0],
  max: [side, side],
  body,
});

// Memory never shrinks, so the tests that measure it come first.
test("more than 10 million bodies are refused before any is made", () => {
  const tooMany = coded("limit");
  const halves = [scatter(5e6), scatter(5e6)];
  refusesCheaply(() => new Simulation({ bodies: [{}], populations: halves }), tooMany);
  refusesCheaply(() => Simulation.preset("galaxy", { count: 1e7 + 1 }), tooMany);
  refusesCheaply(() => Simulation.preset("classic", { count: 1e9 }), tooMany);
  refusesCheaply(() => witness.addBodies({ positions: new Float32Array(2e7 + 2) }), tooMany);
});

test("text past 256 MiB and a snapshot past 1 GiB are refused before they are copied", () => {
  const text = new Uint8Array(256 * MIB + 1);
  refusesCheaply(() => new Simulation(text), coded("limit", "256 MiB"));
  refusesCheaply(() => witness.addBodiesFromCsv(text), coded("limit", "256 MiB"));
  refusesCheaply(() => Simulation.restore(new Uint8Array(1024 * MIB + 1)), coded("limit"));
});

test("a table with too many rows is refused before any body is made", () => {
  const table = `x,y\n${"0,0\n".repeat(1e7)}`;
  refusesCheaply(() => witness.addBodiesFromCsv(table), coded("limit"), table.length + MIB);
  assert.equal(witness.count, 1);
});

test("a row of a table may have 16,384 cells", () => {
  const table = (cells) => `x,y${",".repeat(cells - 2)}\n1,2${",".repeat(cells - 2)}\n`;
  using({}, (sim) => {
    assert.deepEqual(sim.addBodiesFromCsv(table(16_384)), [0]);
    assert.throws(
      () => sim.addBodiesFromCsv(`x,y\n1,2${",".repeat(16_383)}`),
      coded("limit", "row 2"),
    );
  });
});

test("a later version of a scene or a snapshot is unsupported", () => {
  using({ version: 1 }, (sim) => {
    const snapshot = sim.snapshot();
    Simulation.restore(snapshot).dispose();
    snapshot[12] += 1;
    assert.throws(() => Simulation.restore(snapshot), coded("unsupported", "version 2"));
  });
  assert.throws(() => new Simulation({ version: 2, novelty: 1 }), coded("unsupported"));
});

test("deep nesting is refused without overflowing the stack", () => {
  const nested = (depth) => `{"view":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;
  assert.throws(() => new Simulation(JSON.parse(nested(32))), coded("invalid-input", "view"));
  assert.throws(() => new Simulation(JSON.parse(nested(33))), coded("limit", "nested"));
  assert.throws(() => new Simulation(nested(1e6)), coded("invalid-input"));
});

test("a number may be 1e60 in size, and dt any positive number", () => {
  const past = 1e60 * (1 + Number.EPSILON);
  using({ dt: Number.MIN_VALUE, bodies: [{ position: [1e60, -1e60], mass: 1e60 }] }, (sim) => {
    sim.step();
    assert.deepEqual(sim.addBodiesFromCsv("x,y\n1e60,-1e60"), [1]);
    assert.throws(() => sim.addBodiesFromCsv(`x,y\n0,${past}`), coded("invalid-input", "1e60"));
    assert.throws(() => sim.addBody({ mass: past }), coded("invalid-input", "mass"));
  });
  assert.throws(() => new Simulation({ dt: 0 }), coded("invalid-input", "dt"));
});

test("a state that passes 1e60 has diverged, and can still be saved", () => {
  using({ dt: 1, bodies: [{}, { velocity: [0.4e60, 0] }] }, (sim) => {
    sim.step(2);
    assert.throws(() => sim.step(), coded("diverged", "body 1"));
    assert.deepEqual(Simulation.restore(sim.snapshot()).positions(), sim.positions());
  });
});

test("a direct sum past 2^34 pairs is refused", () => {
  const scene = {
    forces: [{ type: "gravity", solver: "direct" }],
    populations: [scatter(185_365)],
  };
  assert.throws(() => using(scene, (sim) => sim.step()), coded("limit", '"auto"'));
});

test("more than 8 million contacts are refused", () => {
  const heap = (count) => ({ collisions: {}, populations: [scatter(count, { radius: 1 })] });
  using(heap(100), (sim) => sim.step());
  using(heap(4001), (sim) => assert.throws(() => sim.step(), coded("limit")));
});

test("the adaptive integrator gives up past 100,000 sub-steps", () => {
  const orbits = (turns) => ({
    integrator: "adaptive",
    dt: 2 * Math.PI * turns,
    forces: [{ type: "gravity" }],
    bodies: [{ fixed: true }, { position: [1, 0], velocity: [0, 1], mass: 0 }],
  });
  using(orbits(100), (sim) => sim.step());
  using(orbits(1e6), (sim) => assert.throws(() => sim.step(), coded("limit", "softening")));
});

test("step takes a whole number from 0 to a billion", () => {
  // The run diverges at its second step, which shows that the count was accepted.
  using({ dt: 1, bodies: [{ velocity: [1e60, 0] }] }, (sim) => {
    sim.step(0);
    for (const steps of [-1, 0.5, 1e9 + 1]) {
      assert.throws(() => sim.step(steps), coded("invalid-input"));
    }
    assert.throws(() => sim.step(1e9), coded("diverged"));
  });
});

test("past 262,144 unread events the oldest are counted and dropped, also in a snapshot", () => {
  const arrivals = (count) =>
    using({ populations: [scatter(count, { seek: { target: [0, 0], speed: 1e3 } })] }, (sim) => {
      sim.step();
      const twin = Simulation.restore(sim.snapshot());
      const events = twin.events();
      twin.dispose();
      return [events.length, events[0].type, events[0].count ?? 0];
    });
  assert.deepEqual(arrivals(262_144), [262_144, "arrive", 0]);
  assert.deepEqual(arrivals(262_147), [262_145, "overflow", 3]);
});

test("a mask may be 4,096 pixels a side", () => {
  using({}, (sim) => {
    const add = (rows) => sim.addBody({ shape: { type: "mask", rows, pixelSize: 1 } });
    add(["#".repeat(4096)]);
    add(Array(4096).fill("#"));
    assert.throws(() => add(["#".repeat(4097)]), coded("limit"));
    assert.throws(() => add(Array(4097).fill("#")), coded("limit"));
    assert.throws(() => add(["##", "#"]), coded("invalid-input"));
    assert.equal(sim.count, 2);
  });
});

test("a scene may have 256 galaxies", () => {
  const galaxies = (count) => ({ populations: Array(count).fill({ type: "galaxy", count: 2 }) });
  using(galaxies(256), (sim) => assert.equal(sim.count, 512));
  assert.throws(() => new Simulation(galaxies(257)), coded("limit"));
});
