// Times each runner on more and more stars.
import { RUNNERS, type Runner, type Stepper } from "./runners.js";

export const COUNTS = [100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
/** The article's time between steps. All times here are in milliseconds. */
export const TICK = 25;
/** A block of steps lasts at least this long, so that messages and a coarse clock do not count. */
const BLOCK = 50;
const BLOCKS = 3;
/** Each worker is new, and a browser compiles its best code only for what has run a while. */
const WARM_UP = 200;
/** A runner drops out before a step that would take longer. */
const LONGEST_STEP = 1000;

/** For each runner, the time of a step at each of {@link COUNTS} that it has reached. */
export type Results = Map<Runner, number[]>;

async function timeOf(stars: Stepper, steps: number, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const start = performance.now();
  await stars.step(steps);
  return performance.now() - start;
}

async function stepTime(runner: Runner, count: number, signal: AbortSignal): Promise<number> {
  const stars = await runner.start(count);
  try {
    let steps = 1;
    for (let spent = 0, time = 0; spent < WARM_UP || time < BLOCK; spent += time) {
      time = await timeOf(stars, steps, signal);
      if (time < BLOCK) steps *= 2;
    }
    let best = Infinity;
    for (let i = 0; i < BLOCKS; i++) best = Math.min(best, await timeOf(stars, steps, signal));
    return best / steps;
  } finally {
    await stars.dispose();
  }
}

function goesOn(runner: Runner, times: number[], round: number): boolean {
  if (round === 0) return true;
  const larger = (COUNTS[round] ?? 1) / (COUNTS[round - 1] ?? 1);
  return (times[round - 1] ?? Infinity) * larger ** runner.growth <= LONGEST_STEP;
}

/** Fills `results`, and calls `onTurn` before each measurement. */
export async function race(
  results: Results,
  onTurn: (runner: Runner, count: number) => void,
  signal: AbortSignal,
): Promise<void> {
  for (const runner of RUNNERS) results.set(runner, []);
  for (const [round, count] of COUNTS.entries()) {
    for (const [runner, times] of results) {
      if (!goesOn(runner, times, round)) continue;
      onTurn(runner, count);
      times.push(await stepTime(runner, count, signal));
    }
  }
}

/** How many stars step in a tick, on the straight line between two points of the log-log plot. */
export function starsInATick(times: number[]): number | null {
  const over = times.findIndex((time) => time > TICK);
  const [fast, slow, few, many] = [times[over - 1], times[over], COUNTS[over - 1], COUNTS[over]];
  if (!(fast && slow && few && many)) return null;
  return few * (many / few) ** (Math.log(TICK / fast) / Math.log(slow / fast));
}
