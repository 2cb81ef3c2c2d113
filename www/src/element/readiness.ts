import type { StarwheelError } from "../errors.js";

/** The promise behind `ready`. */
export class Readiness {
  settled = false;
  settle: (error?: StarwheelError) => void = () => {};
  readonly promise = new Promise<void>((resolve, reject) => {
    this.settle = (error) => {
      this.settled = true;
      if (error) reject(error);
      else resolve();
    };
  });

  constructor() {
    // The element shows its own errors, so a page need not handle them.
    this.promise.catch(() => {});
  }
}
