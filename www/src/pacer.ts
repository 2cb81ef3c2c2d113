import type { Simulation } from "./engine.js";

/** Without a `timeScale`, a step is shown for this many seconds. */
const TICK = 0.025;

/** The simulated time to a second on screen. */
export function timeScaleOf(simulation: Pick<Simulation, "view" | "dt">): number {
  return simulation.view.timeScale ?? simulation.dt / TICK;
}

/** Keeps one simulation in real time, and in slow motion where the device cannot keep up. */
export class Pacer {
  /** How many steps fit in a frame's budget, to judge by the last. */
  #affordable = 1;

  /** Advances by `duration`, or as far as about `budget` milliseconds go. Returns the steps. */
  play(simulation: Simulation, duration: number, budget: number): number {
    // More time than this would be dropped anyway, and might be too large a number.
    const most = (this.#affordable + 1) * simulation.dt;
    const start = performance.now();
    const steps = simulation.advance(Math.min(duration, most), { maxSteps: this.#affordable });
    if (steps > 0) {
      // Browsers' clocks are coarse, so a short time counts as a millisecond.
      const spent = Math.max(performance.now() - start, 1);
      this.#affordable = Math.max(1, Math.floor((steps * budget) / spent));
    }
    return steps;
  }
}
