// Levels for a character, written in metres with y up, and run in other units and with other numbers.
import assert from "node:assert/strict";
import { Simulation } from "./library.mjs";

export const GRAVITY = 10;
export const radians = (degrees) => (degrees * Math.PI) / 180;

export const box = (left, bottom, right, top, keys) => ({
  position: [(left + right) / 2, (bottom + top) / 2],
  shape: { type: "box", size: [right - left, top - bottom] },
  fixed: true,
  ...keys,
});
export const floor = (keys) => box(-60, -1, 60, 0, keys);

/** The ground under a line of `points` that runs toward +x, made in one of several ways. */
export function terrain(points, kind) {
  const base = Math.min(...points.map(([, y]) => y)) - 1;
  const links = points.slice(1).map((to, index) => [points[index], to]);
  const under = (line) => ({
    type: "polygon",
    points: [...line, [line.at(-1)[0], base], [line[0][0], base]],
  });
  const shapes = {
    chain: () => [{ type: "chain", points }],
    segments: () => links.map(([from, to]) => ({ type: "segment", from, to })),
    polygon: () => [under(points)],
    tiles: () => links.filter(([from, to]) => to[0] > from[0]).map(under),
  };
  return shapes[kind]().map((shape) => ({ shape, fixed: true }));
}

const LENGTHS = ["radius", "stepHeight", "walk", "speed", "pixelSize", "size"];
const VECTORS = "position velocity from to points target acceleration oneWay anchor thrust axis";

/** A player and the units that it lives in. The shape, the units and the ground go in turn. */
export class Level {
  constructor(seed) {
    this.state = seed * 7919 + 13;
    this.form = ["box", "capsule", "circle"][seed % 3];
    [this.unit, this.flip] = Math.floor(seed / 3) % 2 ? [this.between(30, 100), -1] : [1, 1];
    this.kind = ["chain", "tiles", "polygon", "segments"][Math.floor(seed / 6) % 4];
    this.dt = 1 / Math.round(this.between(30, 144));
    this.speed = this.between(0, 1) < 0.2 ? this.between(0.3, 1) : this.between(1, 10);
    this.halfWidth = this.between(0.2, 0.5);
    this.halfHeight = this.halfWidth * (this.form === "circle" ? 1 : this.between(1.1, 2.5));
    this.maxSlope = radians(this.between(30, 60));
    this.stepHeight = this.between(0.1, 0.45);
    this.mass = this.between(1, 80);
    this.isFirst = this.between(0, 1) < 0.5;
    this.name = `seed ${seed} (${this.form} on ${this.kind})`;
  }

  between(low, high) {
    this.state = (Math.imul(this.state ^ (this.state >>> 15), 0x2c1b3c6d) + 0x297a2d39) >>> 0;
    return low + ((high - low) * this.state) / 2 ** 32;
  }

  /** A description in this level's units. */
  convert(value, key) {
    const { unit, flip } = this;
    if (typeof value === "number") {
      if (key === "surfaceSpeed") return value * unit * flip;
      if (key === "orientation" || key === "angularVelocity") return value * flip;
      return LENGTHS.includes(key) ? value * unit : value;
    }
    if (Array.isArray(value)) {
      const isVector = typeof value[0] === "number" && VECTORS.split(" ").includes(key);
      if (isVector) return [value[0] * unit, value[1] * unit * flip];
      return value.map((item) => this.convert(item, key));
    }
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, this.convert(v, k)]));
  }

  /** Starts with the player's feet at `[x, y]`. The other bodies have ids from 1. */
  start(bodies, [x, y] = [0, 0], keys = {}, scene = {}) {
    const { halfWidth: radius, halfHeight, maxSlope, stepHeight, mass } = this;
    const reach = halfHeight - radius;
    const outline = {
      box: { shape: { type: "box", size: [2 * radius, 2 * halfHeight] } },
      capsule: { shape: { type: "capsule", from: [0, -reach], to: [0, reach], radius } },
      circle: { radius },
    }[this.form];
    this.id = this.isFirst ? 0 : bodies.length + 1;
    const player = { ...outline, character: { maxSlope, stepHeight }, mass, ...keys };
    this.sim?.dispose();
    this.sim = new Simulation(
      this.convert({
        dt: this.dt,
        rigid: {},
        forces: [{ type: "uniform", acceleration: [0, -GRAVITY] }],
        bodies: [
          { ...player, id: this.id, position: [x, y + halfHeight] },
          ...bodies.map((body, index) => ({ ...body, id: index + 1 })),
        ],
        ...scene,
      }),
    );
  }

  set(patch, id = this.id) {
    this.sim.setBody(id, this.convert(patch));
  }

  /** A body's state in metres. `feet` is the height of the player's lowest point. */
  read(id = this.id) {
    const body = this.sim.getBody(id);
    const back = ([x, y]) => [x / this.unit, (y / this.unit) * this.flip];
    const [[x, y], [vx, vy]] = [back(body.position), back(body.velocity)];
    return Object.assign(body, { x, y, vx, vy, feet: y - this.halfHeight });
  }

  /** Runs for a time, and shows `watch` the player after each step, until it returns true. */
  run(seconds, watch) {
    let now = this.read();
    for (let steps = Math.round(seconds / this.dt); steps > 0; steps--) {
      this.sim.step();
      if (!watch) continue;
      const before = now;
      now = this.read();
      if (watch(now, before) === true) break;
    }
    return this.read();
  }

  /** The same, for a player that must stay upright and on the ground. */
  runOnGround(seconds, watch) {
    return this.run(seconds, (now, before) => {
      assert.ok(now.ground, `it left the ground at ${now.x}, ${now.feet}`);
      assert.equal(now.orientation, 0);
      return watch?.(now, before);
    });
  }

  /** Walks to `x`, on the ground, and never falls behind `share` of its speed by 1% of its width. */
  walkTo(x, share) {
    const sign = Math.sign(x - this.read().x);
    this.set({ walk: sign * this.speed });
    let lag = 0;
    this.runOnGround(1e4, (now, before) => {
      lag = Math.max(0, lag + share * this.speed * this.dt - sign * (now.x - before.x));
      assert.ok(lag < 0.02 * this.halfWidth, `it was held back by ${lag} at ${now.x}`);
      return sign * (now.x - x) >= 0;
    });
  }
}

/** Runs `check` on every mix of shape, units and ground. SEEDS in the environment gives more. */
export function inEveryLevel(check) {
  const failures = [];
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 24); seed++) {
    const level = new Level(seed);
    try {
      check(level);
    } catch (error) {
      failures.push(`${level.name}: ${error.message}`);
    }
    level.sim?.dispose();
  }
  assert.ok(failures.length === 0, `${failures.length} failed\n${failures.slice(0, 6).join("\n")}`);
}

export function near(value, expected, within, what = "the value") {
  assert.ok(Math.abs(value - expected) <= within, `${what} is ${value}, not ${expected}`);
}
