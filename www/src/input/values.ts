// Checks on single arguments. WebAssembly would silently coerce whatever it is given.
import { invalid, StarwheelError } from "../errors.js";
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

export function isFiniteNumber(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) <= MAX_NUMBER;
}

export function finite(name: string, value: unknown): number {
  if (isFiniteNumber(value)) return value;
  throw refuse(name, "a finite number of at most 1e60 in size", value);
}

export function positive(name: string, value: unknown): number {
  const number = finite(name, value);
  if (number > 0) return number;
  throw refuse(name, "more than 0", value);
}

export function isWhole(value: unknown, max: number): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= max;
}

export function whole(name: string, value: unknown, max: number): number {
  if (isWhole(value, max)) return value;
  throw refuse(name, `a whole number from 0 to ${max}`, value);
}

export function boolean(name: string, value: unknown): boolean {
  if (typeof value === "boolean") return value;
  throw refuse(name, "true or false", value);
}

/** A name from a list that the engine keeps. It is cut short, since no such name is long. */
export function word(name: string, value: unknown): string {
  if (typeof value === "string") return value.slice(0, 100);
  throw refuse(name, "text", value);
}

export const MAX_ID = 2 ** 32 - 1;

export function id(kind: "body" | "force", value: unknown, name = "id"): number {
  if (isWhole(value, MAX_ID)) return value;
  if (!Number.isInteger(value)) throw refuse(name, `the id of a ${kind}, a whole number`, value);
  throw new StarwheelError(`unknown-${kind}`, `no ${kind} has id ${value}; ids count from 0`);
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
