// The limits that are checked outside the engine: before a download, or with no engine running.
// A test holds them equal to those in src/limits.rs.
import { StarwheelError } from "../errors.js";

export const MAX_TEXT_BYTES = 256 * 2 ** 20;
export const MAX_SNAPSHOT_BYTES = 2 ** 30;
export const MAX_NUMBER = 1e60;
export const MAX_MASK_SIDE = 4096;

/** Refuses a `name` of more than `maxLength` bytes. */
export function checkSize(name: string, length: number, maxLength: number): void {
  if (length <= maxLength) return;
  const message = `${name} is over the limit of ${maxLength / 2 ** 20} MiB; use fewer bodies`;
  throw new StarwheelError("limit", message);
}
