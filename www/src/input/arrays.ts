// Checks on vectors, flat arrays, files, and the buffers that callers give us to fill.
import { allocate, invalid } from "../errors.js";
import { isEngineMemory } from "../runtime.js";
import { checkSize, MAX_BODIES, tooMany } from "./limits.js";
import {
  classOf,
  finite,
  id,
  isFiniteNumber,
  isWhole,
  keyed,
  MAX_ID,
  refuse,
  whole,
} from "./values.js";

/** Whether `value` is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** A vector of `dimensions` finite numbers, or of 2 or 3 where either will do. */
export function vector(name: string, value: unknown, dimensions?: number): number[] {
  const rule = `an array of ${dimensions ?? "2 or 3"} numbers`;
  if (!isList(value)) throw refuse(name, rule, value);
  const { length } = value;
  if (dimensions ? length !== dimensions : length !== 2 && length !== 3) {
    throw invalid(`${name} must be ${rule}, but has ${length}`);
  }
  return Array.from(value, (x, axis) => (isFiniteNumber(x) ? x : finite(`${name}[${axis}]`, x)));
}

/** A flat array of coordinates as a list of vectors. Anything else is left for the engine to judge. */
export function nested(value: unknown, dimensions: number): unknown {
  if (!isList(value) || typeof value[0] !== "number" || value.length > MAX_BODIES) return value;
  const flat = Array.from(value);
  const length = Math.ceil(flat.length / dimensions);
  return Array.from({ length }, (_, i) => flat.slice(i * dimensions, (i + 1) * dimensions));
}

function list(name: string, value: unknown, perBody: number): ArrayLike<number> {
  if (!isList(value)) throw refuse(name, "a flat array of numbers", value);
  if (value.length > perBody * MAX_BODIES) throw tooMany(name, value.length);
  return value as ArrayLike<number>;
}

/** Lets `complain` throw for the first of `items` that is not `acceptable`. */
function checkEach(
  name: string,
  items: ArrayLike<unknown>,
  acceptable: (item: unknown) => boolean,
  complain: (name: string, item: unknown) => unknown,
): void {
  for (let i = 0; i < items.length; i++) {
    if (!acceptable(items[i])) complain(`${name}[${i}]`, items[i]);
  }
}

/** A flat array with `perBody` numbers for each body. The engine checks their values. */
function floats(name: string, value: unknown, perBody: number): Float64Array {
  const items = list(name, value, perBody);
  const type = classOf(items);
  // A view of the engine's memory would die as the engine made room for the copy.
  const usable = type === "Float64Array" && !isEngineMemory(items as Float64Array);
  if (usable && items.length > 0) return items as Float64Array;
  if (!type.startsWith("Float")) checkEach(name, items, isFiniteNumber, finite);
  return copy(Float64Array, items);
}

/** A flat array of RGBA bytes. */
function colors(name: string, value: unknown): Uint8Array {
  const items = list(name, value, 4);
  checkEach(
    name,
    items,
    (item) => isWhole(item, 255),
    (place, item) => whole(place, item, 255),
  );
  return copy(Uint8Array, items);
}

/** A list of the ids of bodies. */
function bodyIds(name: string, value: unknown): Uint32Array {
  const items = list(name, value, 1);
  checkEach(
    name,
    items,
    (item) => isWhole(item, MAX_ID),
    (place, item) => id("body", item, place),
  );
  return copy(Uint32Array, items);
}

function copy<T>(Type: new (items: ArrayLike<number>) => T, items: ArrayLike<number>): T {
  // A detached array has no items, and throws when it is read as a whole.
  return allocate(() => new Type(items.length > 0 ? items : []));
}

/** Whether `value` is a buffer, or a view of one. */
export function isBytes(value: unknown): value is ArrayBuffer | ArrayBufferView {
  return ArrayBuffer.isView(value) || classOf(value) === "ArrayBuffer";
}

/** The content of a file of at most `maxLength` bytes. */
export function bytes(name: string, value: unknown, maxLength: number): Uint8Array {
  if (!isBytes(value)) throw refuse(name, "a Uint8Array or an ArrayBuffer", value);
  checkSize(name, value.byteLength, maxLength);
  if (value.byteLength === 0) return new Uint8Array();
  if (!ArrayBuffer.isView(value)) return new Uint8Array(value);
  const view = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return isEngineMemory(view) ? copy(Uint8Array, view) : view;
}

/** The caller's array for the `length` items of the buffer `name`. */
export function destination<T>(out: T, length: number, name: string): T {
  const classes =
    name === "colors" ? ["Uint8Array", "Uint8ClampedArray"] : ["Float32Array", "Float64Array"];
  if (!ArrayBuffer.isView(out) || !isList(out) || !classes.includes(classOf(out))) {
    throw refuse("out", `a ${classes.join(" or a ")}`, out);
  }
  if (out.length < length) {
    throw invalid(`out must have room for ${length} numbers, but has ${out.length}`);
  }
  if (isEngineMemory(out)) throw invalid("out must be an array of your own, not positionsView()");
  return out;
}

/** The array under `key`, if there is one, as `read` gives it. */
function optional<T>(
  given: Record<string, unknown>,
  key: string,
  read: (name: string, value: unknown, perBody: number) => T,
  perBody = 1,
): T | undefined {
  return given[key] === undefined ? undefined : read(key, given[key], perBody);
}

/** The argument of `addBodies`, in the order that the engine takes it. */
export function newBodies(value: unknown, dimensions: number) {
  const keys = ["positions", "velocities", "masses", "charges", "radii", "colors"] as const;
  const given = keyed("bodies", value, keys);
  return [
    floats("positions", given.positions, dimensions),
    optional(given, "velocities", floats, dimensions),
    optional(given, "masses", floats),
    optional(given, "charges", floats),
    optional(given, "radii", floats),
    optional(given, "colors", colors),
  ] as const;
}

/** The argument of `setBodies`, in the order that the engine takes it. */
export function bodyChanges(value: unknown, dimensions: number) {
  const given = keyed("changes", value, ["ids", "positions", "velocities", "thrusts"]);
  return [
    optional(given, "ids", bodyIds),
    optional(given, "positions", floats, dimensions),
    optional(given, "velocities", floats, dimensions),
    optional(given, "thrusts", floats, dimensions),
  ] as const;
}
