// Checks on single arguments, for the calls that do not reach the engine on this thread.
import { invalid, type StarwheelError } from "../errors.js";
import { MAX_NUMBER } from "./limits.js";

/** The built-in class of `value`, such as "Float64Array", whichever frame it comes from. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** A user's text in quotes, cut short so that a message stays readable. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

function describe(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (value == null || typeof value === "number" || typeof value === "boolean") return `${value}`;
  const name = classOf(value);
  return `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
}

/** The error for a `value` that is not what `name` must be. */
export function refuse(name: string, rule: string, value: unknown): StarwheelError {
  return invalid(`${name} must be ${rule}, got ${describe(value)}`);
}

export function finite(name: string, value: unknown): number {
  if (typeof value === "number" && Math.abs(value) <= MAX_NUMBER) return value;
  throw refuse(name, "a finite number of at most 1e60 in size", value);
}

export function positive(name: string, value: unknown): number {
  const number = finite(name, value);
  if (number > 0) return number;
  throw refuse(name, "more than 0", value);
}

export function whole(name: string, value: unknown, max: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= max) {
    return value;
  }
  throw refuse(name, `a whole number from 0 to ${max}`, value);
}

export function boolean(name: string, value: unknown): boolean {
  if (typeof value === "boolean") return value;
  throw refuse(name, "true or false", value);
}

/** An object with no keys but the `known` ones. */
export function keyed<Key extends string>(
  name: string,
  value: unknown,
  known: readonly Key[],
): { [key in Key]?: unknown } {
  if (classOf(value) !== "Object") throw refuse(name, "an object", value);
  const stranger = Object.keys(value as object).find((key) => !known.includes(key as Key));
  if (stranger === undefined) return value as object;
  throw invalid(`${name}: unknown key ${quoted(stranger)}; use one of ${known.join(", ")}`);
}
