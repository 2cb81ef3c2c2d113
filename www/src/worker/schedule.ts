import type { Batch } from "./twin.js";

/** Milliseconds that a batch lasts. A longer one costs less a step, but blurs the motion more. */
const BATCH = { least: 16, most: 200 };
/** Within those, a batch lasts this many times what it costs to pass between the threads. */
const OVERHEADS_A_BATCH = 3;
/** The lag to have in hand on asking for a batch, in times of what is shown before it is back. */
const RESERVE = 1.6;
/** The weight of the newest timing in a running mean. */
const WEIGHT = 0.25;

/**
 * When a second worker is asked for steps, for how many, and how fast the picture follows. The
 * picture lags behind the steps, and uses up that lag at a steady rate. If the steps cannot keep up,
 * the rate falls so that some lag is always left. Times are in milliseconds, lags in steps, and
 * rates in steps a millisecond.
 */
export class Schedule {
  /** The means of one step, and of all else between asking for a batch and having it. */
  #step: number;
  #overhead = 0;
  #frame = 0;
  #wantedRate = 0;
  #mostRate = Number.POSITIVE_INFINITY;

  constructor(stepTime: number) {
    this.#step = Math.max(stepTime, 1);
  }

  /** The steps to show in a frame of this `duration`. */
  frame(duration: number, wantedRate: number): number {
    this.#frame = duration;
    this.#wantedRate = wantedRate;
    return duration * Math.min(wantedRate, this.#mostRate);
  }

  /** Asks for no steps until the next frame. */
  rest(): void {
    this.#wantedRate = 0;
  }

  /** The steps to ask for now, which are none while the `lag` will last. */
  nextBatch(lag: number): number {
    const wanted = this.#wantedRate;
    if (wanted === 0) return 0;
    const span = Math.min(Math.max(OVERHEADS_A_BATCH * this.#overhead, BATCH.least), BATCH.most);
    const steps = Math.min(Math.round(wanted * span) || 1, Math.ceil(span / this.#step));
    const wait = this.#overhead + steps * this.#step;
    const [pace, reserve] = [steps / wait, RESERVE * wait + this.#frame];
    // Between the pace of the steps and the rate that the lag affords, so it varies less than either.
    this.#mostRate = Math.sqrt((pace * lag) / reserve);
    // Without the bound by pace, a fast scene whose frames have stopped would run far ahead.
    return lag > Math.min(wanted, 2 * pace) * reserve ? 0 : steps;
  }

  noteBatch({ steps, stepping, waited }: Batch): void {
    // Browsers' clocks are coarse, so a short time counts as a millisecond.
    this.#step += WEIGHT * (Math.max(stepping, 1) / steps - this.#step);
    this.#overhead += WEIGHT * (Math.max(waited - stepping, 0) - this.#overhead);
  }
}
