// Checks on vectors, files and buffers, for the calls that do not reach the engine on this thread.
import { invalid } from "../errors.js";
import { classOf, finite, refuse } from "./values.js";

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
  return Array.from(value, (x, axis) => finite(`${name}[${axis}]`, x));
}

/** Whether `value` is a buffer, or a view of one. */
export function isBytes(value: unknown): value is ArrayBuffer | ArrayBufferView {
  return ArrayBuffer.isView(value) || classOf(value) === "ArrayBuffer";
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
  return out;
}
