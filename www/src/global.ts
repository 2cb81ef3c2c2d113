// The classic script: it defines the global `Starwheel` and the element. Run again without its
// engine, it is its own worker.
import engine from "embedded:engine";
import * as library from "./index.js";
import { PLUMBING, type Plumbing } from "./plumbing.js";
import { Runner } from "./worker/runner.js";
import { SecondWorker } from "./worker/second-worker.js";
import { serve } from "./worker/serve.js";

if (engine) {
  const scope = globalThis as { Starwheel?: Partial<typeof library> };
  // If the script is included twice, the first copy stays, with the simulations that it has made.
  if (!scope.Starwheel?.init) {
    const value: Plumbing = { Runner, SecondWorker };
    scope.Starwheel = Object.defineProperty(library, PLUMBING, { value });
  }
  scope.Starwheel.defineElement?.();
} else {
  serve();
}
