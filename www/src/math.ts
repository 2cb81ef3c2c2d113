// Directions for games. They repeat src/math/angles.rs so that they work before init(), and beside a
// WorkerSimulation; both are held to the cases in tests/laws/angles.json.
// Angles are compass bearings in radians: 0 is +y, growing toward +x.
import { vector } from "./input/arrays.js";
import { boolean, finite, keyed } from "./input/values.js";
import type { Point, Vector } from "./types/index.js";

/** Which way the y axis points. A bearing of 0 is up the screen either way. */
export interface AxisOptions {
  /** Whether y grows down the screen, as on a canvas. Default false. */
  yDown?: boolean;
}

function north(options: unknown): number {
  const { yDown = false } = keyed("options", options, ["yDown"]);
  return boolean("yDown", yDown) ? -1 : 1;
}

/** Adding zero turns −0 into +0, which atan2 would otherwise take for due south. */
function bearing(x: number, y: number): number {
  return Math.atan2(x + 0, y + 0);
}

function offset(from: number[], to: number[]): number[] {
  return to.map((x, axis) => x - (from[axis] ?? 0));
}

/** Converts degrees to radians. */
export function radians(degrees: number): number {
  return finite("degrees", degrees) * (Math.PI / 180);
}

/** Converts radians to degrees. */
export function degrees(radians: number): number {
  return finite("radians", radians) * (180 / Math.PI);
}

/** The vector of length `distance` on the bearing `angle`: 0 is +y, growing toward +x. */
export function fromPolar(
  distance: number,
  angle: number,
  options: AxisOptions = {},
): [number, number] {
  finite("distance", distance);
  finite("angle", angle);
  return [distance * Math.sin(angle), north(options) * distance * Math.cos(angle)];
}

/** The length of a 2D vector, and its bearing from −π to π. The zero vector's bearing is 0. */
export function toPolar(
  point: Vector,
  options: AxisOptions = {},
): { distance: number; angle: number } {
  const [x = 0, y = 0] = vector("vector", point, 2);
  return { distance: Math.hypot(x, y), angle: bearing(x, north(options) * y) };
}

/** The vector of length `distance` on the bearing `azimuth`, raised by `elevation` toward +z. */
export function fromSpherical(
  distance: number,
  azimuth: number,
  elevation: number,
): [number, number, number] {
  const level = finite("distance", distance) * Math.cos(finite("elevation", elevation));
  return [...fromPolar(level, finite("azimuth", azimuth)), distance * Math.sin(elevation)];
}

/** The length of a 3D vector, its bearing from −π to π, and its elevation from −π/2 to π/2. */
export function toSpherical(point: Vector): {
  distance: number;
  azimuth: number;
  elevation: number;
} {
  const [x = 0, y = 0, z = 0] = vector("vector", point, 3);
  const elevation = Math.atan2(z, Math.hypot(x, y));
  return { distance: Math.hypot(x, y, z), azimuth: bearing(x, y), elevation };
}

/** The distance between two points, in 2D or 3D. */
export function distance(a: Vector, b: Vector): number {
  const start = vector("a", a);
  return Math.hypot(...offset(start, vector("b", b, start.length)));
}

/** The velocity that heads from `from` to `to` at `speed`. It is zero on arrival. */
export function velocityToward(from: Vector, to: Vector, speed: number): Point {
  const start = vector("from", from);
  const way = offset(start, vector("to", to, start.length));
  const length = Math.hypot(...way);
  finite("speed", speed);
  return way.map((x) => (length > 0 ? (x / length) * speed : 0)) as Point;
}
