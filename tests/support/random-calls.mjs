// Seeded sequences of calls through the JavaScript interface: mostly sound, and often spoilt.
import assert from "node:assert/strict";
import { Simulation, StarwheelError } from "./library.mjs";

const cycle = {};
cycle.body = cycle;

/** What callers pass by mistake, and numbers at the edges of the range. */
const ODDITIES = [
  ...[undefined, null, true, "", "7", "\ud800", 7n, Symbol("s"), () => {}, new Map(), new Date(0)],
  ...[NaN, Infinity, -Infinity, -0, -1, 0.5, 2 ** 32, 1e23, 1e60, -1e60, 1e61, 1e-60, 5e-324],
  ...[[], [1], [[]], [1, 2, 3, 4], {}, { length: 2 }, Object.create(null), cycle],
  ...[
    new ArrayBuffer(8),
    new Uint8Array(2),
    new BigInt64Array(2),
    new DataView(new ArrayBuffer(2)),
  ],
];

/** Makes arguments from a seed. */
class Dice {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b1) | 1;
    this.dimensions = this.pick([2, 2, 3]);
    this.isRigid = this.dimensions === 2 && seed % 2 === 1;
  }

  /** Marsaglia's 32-bit xorshift, from 0 to 1. */
  next() {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  below = (count) => Math.floor(this.next() * count);
  pick = (items) => items[this.below(items.length)];
  list = (length, make) => Array.from({ length }, make);
  size = () => this.pick([0, 1, 1, 2 * this.next(), this.next(), 10 ** (8 * this.next() - 4)]);
  signed = () => this.pick([-1, 1]) * this.size();
  vector = () => this.list(this.dimensions, this.signed);
  flat = (count) => this.list(count, this.vector).flat();
  id = () => this.below(12);
  some = (object, share) =>
    Object.fromEntries(Object.entries(object).filter(() => this.next() < share));

  /** `value` with one of its parts replaced by an oddity. */
  spoil(value) {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
    if (keys.length === 0 || this.next() < 0.15) return this.pick(ODDITIES);
    const key = this.pick(keys);
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
      [key]: this.spoil(value[key]),
    });
  }
}

/** The outlines that only a rigid scene takes. */
function figures({ size, signed, vector, list, pick }) {
  const capsule = { type: "capsule", from: vector(), to: vector(), radius: size() };
  const polygon = { type: "polygon", points: list(pick([3, 3, 4, 5]), vector) };
  const parts = [
    { radius: size(), offset: vector() },
    { shape: polygon, orientation: signed() },
  ];
  const chain = { type: "chain", points: list(4, vector), closed: pick([true, false]) };
  const free = [capsule, polygon, { type: "compound", parts }].map((shape) => ({ shape }));
  return [...free, { shape: chain, fixed: true }];
}

function joint({ size, signed, vector, pick, some, below }) {
  const [anchor, axis] = [vector(), vector()];
  const spring = { frequency: size(), dampingRatio: size() };
  const limits = [-size(), size()];
  const motor = (strength) => ({ speed: signed(), [strength]: size() });
  const [needed, optional] = pick([
    [{ type: "revolute" }, { anchor, limits, motor: motor("maxTorque") }],
    [
      { type: "prismatic", axis },
      { anchor, limits, motor: motor("maxForce") },
    ],
    [
      { type: "wheel", axis },
      { anchor, limits, motor: motor("maxTorque") },
    ],
    [
      { type: "distance", anchorA: anchor },
      { length: size(), limits: [0, size()] },
    ],
    [{ type: "weld" }, { localAnchorA: anchor, referenceAngle: signed() }],
    [{ type: "mouse" }, { anchor, target: vector(), maxForce: size() }],
  ]);
  const shared = { a: below(4), spring, collide: true, breakForce: 10 * size() };
  return { ...needed, b: below(4), ...some({ ...optional, ...shared }, 0.4) };
}

function body(dice) {
  const { size, signed, vector, pick, some } = dice;
  const outline = pick([
    { radius: size() },
    { radius: size() },
    { shape: { type: "box", size: vector().map((x) => Math.abs(x) + 0.1) } },
    { shape: { type: "segment", from: vector(), to: vector() }, fixed: true },
    { shape: { type: "mask", rows: ["#.#", "###"], pixelSize: 0.5 } },
    ...(dice.isRigid ? figures(dice) : []),
  ]);
  const rare = {
    ...{ fixed: true, sensor: true, thrust: vector(), seek: { target: vector(), speed: 2 } },
    ...{ restitution: dice.next(), friction: size(), drag: size(), layer: 2, collidesWith: 1 },
    gravityScale: signed(),
  };
  const usual = { position: vector(), velocity: vector(), mass: size(), charge: signed() };
  const orbit = {
    around: dice.id(),
    semiMajorAxis: signed(),
    eccentricity: size(),
    meanAnomaly: signed(),
  };
  if (dice.next() < 0.1) return { orbit, mass: size(), draggable: false };
  const turning = {
    ...{ orientation: signed(), angularVelocity: signed(), density: size(), inertia: size() },
    ...{ fixedRotation: true, torque: signed(), angularDamping: size(), oneWay: vector() },
    ...{ rollingResistance: size(), surfaceSpeed: signed(), ignore: [dice.id()] },
    ...{ character: some({ maxSlope: size(), stepHeight: size() }, 0.3) },
  };
  const walker = dice.isRigid && dice.next() < 0.15 && { character: {}, walk: signed() };
  const keys = { ...some(usual, 0.7), ...some(turning, dice.isRigid ? 0.12 : 0.002) };
  return { ...keys, ...walker, ...some(rare, 0.08), ...(dice.next() < 0.8 && outline) };
}

function force({ size, signed, vector, pick, id, dimensions }) {
  const pairs = { softening: size(), solver: pick(["auto", "auto", "direct", "tree", "mesh"]) };
  const centre = pick([{ position: vector() }, { body: id() }]);
  return pick([
    { type: "gravity", ...pairs },
    { type: "electric", ...pairs },
    { type: "magnetic", field: dimensions === 2 ? signed() : vector() },
    { type: "wire", position: vector(), current: signed() },
    { type: "uniform", acceleration: vector() },
    { type: "planet", acceleration: vector(), radius: size() },
    { type: "attractor", ...centre, strength: size() },
    { type: "halo", ...centre, speed: size(), coreRadius: size() },
    { type: "drag", coefficient: size(), wind: vector(), scaleHeight: size() },
    { type: "damping", rate: size() },
    { type: "ground", deceleration: size() },
    { type: "spring", a: id(), b: id(), length: size(), stiffness: size(), damping: size() },
  ]);
}

function scene(dice) {
  const { pick, list, dimensions } = dice;
  const box = { min: list(dimensions, () => -5), max: list(dimensions, () => 5) };
  const parts = {
    integrator: pick(["euler", "leapfrog", "leapfrog", "adaptive"]),
    bounds: { ...box, edge: pick(["bounce", "wrap", "remove", { minX: "open" }]) },
    collisions: {
      response: pick(["bounce", "bounce", "merge", "report"]),
      friction: dice.next(),
      restitutionCombine: pick(["max", "min", "mean", "product"]),
    },
    populations: [
      pick([
        { type: "scatter", count: 12, ...box, speed: 3, body: { radius: 0.4 } },
        { type: "galaxy", count: 12 },
      ]),
    ],
  };
  if (!dice.isRigid) return { dimensions, ...dice.some(parts, 0.6) };
  const rules = {
    bounds: { ...box, edge: pick(["bounce", "remove"]) },
    collisions: { response: pick(["bounce", "bounce", "report"]), restitution: dice.next() },
  };
  const bodies = list(4, () => ({ position: dice.vector(), radius: 0.5 }));
  const rigid = { substeps: pick([1, 4]), sleep: pick([true, false]) };
  return {
    dimensions,
    rigid,
    bodies,
    ...dice.some({ populations: parts.populations, ...rules }, 0.6),
  };
}

/** For each method, a maker of sound arguments. */
function methods(dice) {
  const { size, vector, flat, pick, id, list } = dice;
  const kind = () => pick(["gravity", "electric", "magnetic"]);
  const out = () => pick([[], [new Float32Array(400)]]);
  const filter = () => dice.some({ collidesWith: 3, sensors: false, ignore: [id()] }, 0.3);
  return Object.entries({
    step: () => [dice.below(5)],
    advance: () => [size(), { maxSteps: 3 }],
    addBody: () => [body(dice)],
    setBody: () => [id(), body(dice)],
    addBodies: () => {
      const keys = { velocities: flat(2), radii: list(2, size), masses: list(2, size) };
      return [{ positions: flat(2), ...dice.some({ ...keys, body: body(dice) }, 0.5) }];
    },
    setBodies: () => [{ ids: [id()], ...dice.some({ positions: flat(1), thrusts: flat(1) }, 0.7) }],
    addBodiesFromCsv: () => {
      const rows = list(2, () => [size(), size(), size(), dice.signed()].join());
      return [["x,y,mass,radius", ...rows].join("\n")];
    },
    addForce: () => [force(dice)],
    setForce: () => [dice.below(4), force(dice)],
    removeForce: () => [dice.below(4)],
    galaxies: () => [],
    setGalaxy: () => [dice.below(2), { rebirth: pick([true, false]) }],
    rotationCurve: () => [dice.below(2), { bins: dice.below(30) }],
    applyImpulse: () => [id(), vector(), ...(dice.isRigid ? [vector()] : [])],
    ...(dice.isRigid && {
      ...{ addJoint: () => [joint(dice)], removeJoint: () => [dice.below(4)], joints: () => [] },
      setJoint: () => [dice.below(3), { spring: joint(dice).spring ?? null, anchor: vector() }],
      ...{ getJoint: () => [dice.below(3)], interpolatedOrientations: out, inertias: () => [] },
    }),
    queryPoint: () => [vector(), size(), filter()],
    queryBox: () => [vector().map((x) => -Math.abs(x)), vector().map(Math.abs), filter()],
    raycast: () => [vector(), vector(), size(), filter()],
    castShape: () => {
      const { radius, shape, orientation } = body(dice);
      return [{ radius, shape, orientation }, vector(), vector(), filter()];
    },
    contacts: () => [id()],
    removeBodies: () => [list(dice.below(3), id)],
    potentialAt: () => [kind(), vector()],
    orbitOf: () => [id(), id()],
    fieldAt: () => [kind(), vector()],
    fieldLines: () => [kind(), pick([{ count: 2 }, { seeds: [vector()] }])],
    ...{ getBody: () => [id()], hasBody: () => [id()], removeBody: () => [id()] },
    ...{ positions: out, interpolatedPositions: out, accelerations: out, colors: () => [] },
    ...{ events: () => [], diagnostics: () => [], forces: () => [], ids: () => [] },
  });
}

/** The result of `work`, or the coded error that it was refused with. */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof StarwheelError && error.code !== "internal") return error;
    throw error;
  }
}

const call = (sim, name, args) =>
  attempt(() => (name === "dt" ? Reflect.set(sim, "dt", args[0]) : sim[name](...args)));

/** Makes one call, and returns whether it was accepted. */
function callOnce(sim, name, args) {
  const before = sim.snapshot();
  const copy = Simulation.restore(before);
  const [outcome, ofCopy] = [call(sim, name, args), call(copy, name, args)];
  // The copy has none of the caches that earlier calls have filled.
  assert.deepEqual([outcome, sim.toScene()], [ofCopy, copy.toScene()], "a restored copy differs");
  copy.dispose();
  const refused = outcome instanceof StarwheelError;
  const stoppedPartWay = ["step", "advance"].includes(name) && outcome?.code !== "invalid-input";
  if (refused && !stoppedPartWay) assert.deepEqual(sim.snapshot(), before, "a refusal changed it");
  const numbers = [sim.time, ...sim.positions(), ...sim.velocities(), ...sim.masses()];
  numbers.push(...sim.orientations(), ...sim.angularVelocities());
  assert.ok(numbers.every(Number.isFinite), "a body is not finite");
  // This is what the message advises. Otherwise every later step would use up its sub-steps too.
  if (stoppedPartWay && outcome?.code === "limit") sim.dt /= 1000;
  return !refused;
}

/** Runs the sequence of `seed`, and returns the share of its calls that were accepted. */
export function runRandomCalls(seed, calls) {
  const dice = new Dice(seed);
  const table = [
    ...methods(dice),
    ["dt", () => [0.1 * dice.next()]],
    ["load", () => [sim.snapshot()]],
  ];
  const start = scene(dice);
  const spoilt = attempt(() => new Simulation(dice.next() < 0.3 ? dice.spoil(start) : start));
  const sim =
    spoilt instanceof Simulation ? spoilt : new Simulation({ dimensions: start.dimensions });
  let accepted = 0;
  for (let index = 0; index < calls; index++) {
    const [name, make] = dice.next() < 0.2 ? table[0] : dice.pick(table);
    const sound = make();
    const args = dice.next() < 0.25 ? sound.map((arg) => dice.spoil(arg)) : sound;
    try {
      accepted += callOnce(sim, name, args);
    } catch (cause) {
      throw new Error(`seed ${seed}, call ${index}: ${name}: ${cause.message}`, { cause });
    }
  }
  // Whatever state the calls have led to can be saved and opened again.
  for (const copy of [Simulation.restore(sim.snapshot()), new Simulation(sim.toScene())]) {
    assert.deepEqual(copy.ids(), sim.ids(), `seed ${seed}`);
    copy.dispose();
  }
  sim.dispose();
  return accepted / calls;
}
