import type { Batch } from "./twin.js";

/** Milliseconds. Steps this slow move to a second worker, and steps this quick move back. */
const STEP = { heavy: 8, light: 4 };
/** The frames of heavy steps in a row that ask for a worker. Each one that ends doubles it. */
const HEAVY_FRAMES = { first: 3, most: 200 };
/** So many batches in a row that were light, or cost more to take in than to take, end it. */
const POOR_BATCHES = 5;

/** Judges from timings whether a simulation gains by a second worker. */
export class Demand {
  /** Above 0 while one is wanted. Each new number asks for a new one. */
  ticket = 0;
  #tickets = 0;
  #framesNeeded = HEAVY_FRAMES.first;
  #streaks = { heavy: 0, light: 0, costly: 0 };

  /** Notes a frame whose steps were taken on this thread, and the milliseconds of each. */
  noteFrame(stepTime: number): void {
    const streaks = this.#streaks;
    streaks.heavy = stepTime >= STEP.heavy ? streaks.heavy + 1 : 0;
    if (streaks.heavy >= this.#framesNeeded) this.ticket ||= ++this.#tickets;
  }

  /** Notes a batch from the second worker, and withdraws the ticket if that no longer gains. */
  noteBatch({ steps, stepping, takingIn }: Batch): void {
    const streaks = this.#streaks;
    streaks.light = stepping / steps < STEP.light ? streaks.light + 1 : 0;
    streaks.costly = takingIn > stepping ? streaks.costly + 1 : 0;
    if (Math.max(streaks.light, streaks.costly) >= POOR_BATCHES) this.withdraw();
  }

  /** Wants no worker for a while, or if it has `failed`, until the next {@link reset}. */
  withdraw(failed = false): void {
    const doubled = Math.min(2 * this.#framesNeeded, HEAVY_FRAMES.most);
    this.reset();
    this.#framesNeeded = failed ? Number.POSITIVE_INFINITY : doubled;
  }

  reset(): void {
    this.ticket = 0;
    this.#framesNeeded = HEAVY_FRAMES.first;
    this.#streaks = { heavy: 0, light: 0, costly: 0 };
  }
}
