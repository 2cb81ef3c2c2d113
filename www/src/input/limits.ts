// The limits that must be checked before anything is copied into the engine, which checks the rest.
// A test holds them equal to those in src/limits.rs.
import { StarwheelError } from "../errors.js";

export const MAX_BODIES = 10_000_000;
export const MAX_TEXT_BYTES = 256 * 2 ** 20;
export const MAX_SNAPSHOT_BYTES = 2 ** 30;
export const MAX_NESTING = 32;
export const MAX_NUMBER = 1e60;
export const MAX_STEPS = 1e9;
export const MAX_MASK_SIDE = 4096;
export const MAX_PICTURE_PIXELS = 16_000_000;
export const MAX_PICTURE_SIDE = 16_384;

/** Refuses a `name` of more than `maxLength` bytes. */
export function checkSize(name: string, length: number, maxLength: number): void {
  if (length <= maxLength) return;
  const message = `${name} is over the limit of ${maxLength / 2 ** 20} MiB; use fewer bodies`;
  throw new StarwheelError("limit", message);
}

/** The error for a list that is longer than any simulation can hold. */
export function tooMany(name: string, length: number): StarwheelError {
  const message = `${name} has ${length} items; a simulation holds at most 10 million bodies`;
  return new StarwheelError("limit", message);
}
