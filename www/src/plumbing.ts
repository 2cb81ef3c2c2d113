// What our own pages need of the library besides its public names. The classic script keeps it under
// a symbol, so that no program comes to depend on it.
import type { Runner } from "./worker/runner.js";
import type { SecondWorker } from "./worker/second-worker.js";

export const PLUMBING = Symbol.for("starwheel.plumbing");

export interface Plumbing {
  Runner: typeof Runner;
  SecondWorker: typeof SecondWorker;
}

/** It throws if the script has not loaded. */
export function plumbing(): Plumbing {
  return Reflect.get(globalThis, "Starwheel")[PLUMBING];
}
