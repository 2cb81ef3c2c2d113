// What the JavaScript interface adds to the engine: buffers, shapes of results, and lifetimes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, coded, Simulation } from "../support/library.mjs";

const pair = {
  dt: 0.5,
  bodies: [
    { position: [1, 2], velocity: [2, 0], mass: 2, radius: 0.25, color: "#ff8000" },
    { position: [3, 4], charge: -1, name: "<b>two</b>" },
  ],
};

test("a scene loads alike as an object, as text and as bytes", () => {
  const text = JSON.stringify(pair);
  const bytes = new TextEncoder().encode(text);
  for (const source of [text, bytes, bytes.buffer]) {
    assert.deepEqual(new Simulation(source).toScene(), new Simulation(pair).toScene());
  }
});

test("the buffers are flat, and in the order of creation", () => {
  const sim = new Simulation(pair);
  assert.deepEqual([sim.count, sim.dimensions, sim.time, sim.dt], [2, 2, 0, 0.5]);
  assert.deepEqual(sim.positions(), Float64Array.of(1, 2, 3, 4));
  assert.deepEqual(sim.positionsView(), sim.positions());
  assert.deepEqual(sim.velocities(), Float64Array.of(2, 0, 0, 0));
  assert.deepEqual(sim.ids(), Uint32Array.of(0, 1));
  assert.deepEqual(sim.masses(), Float64Array.of(2, 1));
  assert.deepEqual(sim.radii(), Float64Array.of(0.25, 0));
  assert.deepEqual(sim.charges(), Float64Array.of(0, -1));
  assert.deepEqual(sim.colors().subarray(0, 4), Uint8Array.of(255, 128, 0, 255));
});

test("a caller's buffer is filled in place, and may be longer", () => {
  const sim = new Simulation(pair);
  const out = new Float32Array(5).fill(9);
  assert.equal(sim.positions(out), out);
  assert.deepEqual([...out], [1, 2, 3, 4, 9]);
  assert.throws(() => sim.positions(new Float64Array(3)), coded("invalid-input", "4"));
  assert.throws(() => sim.positions([0, 0, 0, 0]), coded("invalid-input", "Float64Array"));
  assert.throws(() => sim.velocities(sim.positionsView()), coded("invalid-input"));
});

test("a buffer is still whole after the engine's memory has grown", () => {
  const sim = new Simulation(pair);
  const copy = sim.positions();
  const view = sim.positionsView();
  const large = new Simulation();
  large.addBodies({ positions: new Float64Array(2_000_000) });
  assert.equal(view.length, 0, "the memory must grow for this test to mean anything");
  assert.deepEqual([...copy], [1, 2, 3, 4]);
  // Even a view of the memory can be given back to a call that grows it.
  large.addBodies({ positions: large.positionsView() });
  assert.equal(large.count, 2_000_000);
  large.dispose();
});

test("a body is reported with every default filled in", () => {
  assert.deepEqual(new Simulation(pair).getBody(1), {
    id: 1,
    name: "<b>two</b>",
    position: [3, 4],
    velocity: [0, 0],
    mass: 1,
    radius: 0,
    charge: -1,
    fixed: false,
    thrust: [0, 0],
    drag: 1,
    damping: 1,
    gravityScale: 1,
    sensor: false,
    layer: 1,
    collidesWith: 2 ** 32 - 1,
  });
});

test("ids are never reused, and a removed one is refused", () => {
  const sim = new Simulation(pair);
  sim.removeBody(0);
  assert.equal(sim.addBody({ position: Float32Array.of(5, 6) }), 2);
  assert.deepEqual(sim.addBodies({ positions: [0, 0, 1, 1], masses: [3, 4] }), [3, 4]);
  assert.deepEqual(
    [0, 1, -1, null].map((id) => sim.hasBody(id)),
    [false, true, false, false],
  );
  for (const use of [sim.getBody, sim.removeBody]) {
    assert.throws(() => use.call(sim, 0), coded("unknown-body"));
  }
  assert.throws(() => sim.setBodies({ ids: [0], thrusts: [1, 1] }), coded("unknown-body"));
  assert.deepEqual(sim.getBody(2).position, [5, 6]);
});

test("a patch changes only its own keys, and null clears one", () => {
  const sim = new Simulation(pair);
  const before = sim.getBody(0);
  sim.setBody(0, { mass: 5, seek: { target: [0, 0], speed: 1 } });
  sim.setBody(0, { seek: null, name: undefined });
  assert.deepEqual(sim.getBody(0), { ...before, mass: 5 });
});

test("thrusts and impulses change momentum by F·t and by J", () => {
  const sim = new Simulation(pair);
  sim.setBodies({ ids: [0], thrusts: [0, 4] });
  sim.applyImpulse(1, [3, 0]);
  sim.step(2);
  assertNear(sim.velocities(), [2, 2, 3, 0], 1e-15);
});

test("forces are added, changed and removed by id", () => {
  const sim = new Simulation(pair);
  assert.equal(sim.solver, null);
  const id = sim.addForce({ type: "uniform", acceleration: [0, -1] });
  sim.setForce(id, { acceleration: [0, -3] });
  assert.deepEqual(sim.forces(), [{ id, type: "uniform", acceleration: [0, -3] }]);
  assertNear(sim.accelerations(), [0, -3, 0, -3], 0);
  sim.removeForce(id);
  assert.throws(() => sim.setForce(id, {}), coded("unknown-force"));
  sim.addForce({ type: "gravity" });
  sim.step();
  assert.equal(sim.solver, "direct");
});

test("advance goes at one speed at 60, 144 and 240 Hz, and never bursts", () => {
  for (const rate of [60, 144, 240]) {
    const sim = new Simulation({ bodies: [{ velocity: [1, 0] }] });
    for (let frame = 0; frame < 2 * rate; frame++) sim.advance(1 / rate);
    assertNear([sim.time], [2], sim.dt + 1e-9);
    assertNear(sim.interpolatedPositions(), [2 - sim.dt, 0], 1e-9);
    assert.equal(sim.advance(3600), 8);
    assert.equal(sim.advance(0), 0);
  }
});

test("bodies may be removed while their events are handled", () => {
  const sim = new Simulation({
    collisions: { restitution: 1 },
    bodies: [-1, 1].map((x) => ({ position: [x, 0], velocity: [-x, 0], radius: 0.5 })),
  });
  sim.step(40);
  const events = sim.events();
  assert.deepEqual(
    events.map(({ type }) => type),
    ["contactBegin", "contactEnd"],
  );
  const { time, a, b, point, normal, speed } = events[0];
  assertNear([time, a, b, ...point, ...normal, speed], [0.5, 0, 1, 0, 0, 1, 0, 2], 1e-9);
  for (const event of events) if (sim.hasBody(event.a)) sim.removeBody(event.a);
  sim.step();
  assert.deepEqual([sim.count, sim.events()], [1, []]);
});

test("queries find bodies by point, box and ray", () => {
  const sim = new Simulation(pair);
  assert.deepEqual(sim.queryPoint([1.1, 2]), [0]);
  assert.deepEqual(sim.queryBox([0, 0], [5, 5]), [0, 1]);
  assert.deepEqual(sim.raycast([0, 2], [3, 0]), {
    id: 0,
    distance: 0.75,
    point: [0.75, 2],
    normal: [-1, 0],
  });
  assert.equal(sim.raycast([0, 2], [1, 0], 0.5), null);
});

test("a charge's field falls as 1/r², and its lines run outward", () => {
  const sim = new Simulation({ forces: [{ type: "electric" }], bodies: [{ charge: 8 }] });
  assertNear(sim.fieldAt("electric", [2, 0]), [2, 0], 1e-15);
  const bounds = { min: [-4, -4], max: [4, 4] };
  for (const seeds of [[[1, 0]], [1, 0], Float64Array.of(1, 0)]) {
    const [line, ...others] = sim.fieldLines("electric", { seeds, bounds });
    assert.ok(line instanceof Float64Array && others.length === 0);
    assertNear(line.subarray(-2), [4, 0], 0.1);
  }
});

test("a table's rows become bodies", () => {
  const table = "x;y;mass\n1,5;2;3\n";
  for (const source of [table, Buffer.from(`\ufeff${table}`, "utf16le")]) {
    const sim = new Simulation(pair);
    assert.deepEqual(sim.addBodiesFromCsv(source), [2]);
    assert.deepEqual(sim.getBody(2).position, [1.5, 2]);
  }
});

test("every preset is described, and continues from a snapshot bit for bit", () => {
  for (const name of Simulation.presets()) {
    assert.ok(Simulation.describePreset(name).length > 20, name);
    const crowded = Simulation.presetScene(name).populations?.some(({ count }) => count > 2000);
    const sim = Simulation.preset(name, crowded ? { count: 2000 } : {});
    sim.step(5);
    const restored = Simulation.restore(sim.snapshot());
    assert.deepEqual(new Simulation(sim.toScene()).ids(), sim.ids(), name);
    for (const run of [sim, restored]) run.step(5);
    assert.deepEqual(restored.positions(), sim.positions(), name);
    for (const run of [sim, restored]) run.dispose();
  }
});

test("after dispose every call is refused, and other simulations go on", () => {
  const [gone, other] = [new Simulation(pair), new Simulation(pair)];
  gone.dispose();
  gone[Symbol.dispose]();
  const members = Object.getOwnPropertyNames(Simulation.prototype);
  for (const name of members.filter((name) => !["constructor", "dispose"].includes(name))) {
    assert.throws(() => gone[name](), coded("disposed"), name);
  }
  other.step();
  assert.equal(other.time, 0.5);
});

test("a table's columns can be named, and what is ignored is reported", () => {
  const table = "X (km),y,heft,__proto__\n1,2,3,4";
  assert.deepEqual(Simulation.inspectCsv(Buffer.from(table)), {
    rows: 1,
    columns: { "X (km)": "x", y: "y" },
    ignored: ["heft", "__proto__"],
  });
  assert.match(Simulation.csvWarning(table), /"heft".* every mass is 1/);
  const options = { columns: ["y", "x", "mass", null] };
  assert.equal(Simulation.csvWarning(table, options), null);
  const sim = new Simulation();
  const [id] = sim.addBodiesFromCsv(table, options);
  assert.deepEqual([sim.getBody(id).position, sim.getBody(id).mass], [[2, 1], 3]);
  assert.throws(
    () => sim.addBodiesFromCsv(table, { colums: [] }),
    coded("invalid-input", "columns"),
  );
});

test("the view can be set, and saves then hold it", () => {
  const sim = new Simulation(pair);
  sim.view = { background: "white", width: 3 };
  assert.throws(
    () => Reflect.set(sim, "view", { width: -1 }),
    coded("invalid-input", "view.width"),
  );
  assert.deepEqual(Simulation.restore(sim.snapshot()).view, { width: 3, background: "#ffffff" });
});
