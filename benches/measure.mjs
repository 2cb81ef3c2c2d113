// Timing against the yardstick, and error against the plain sum. It runs in Node and in browsers.
import { scatterStars, stepStars } from "./article.mjs";

const YARDSTICK_STEPS = 5;
const yardstickStars = scatterStars(1000);

/** The mean and the longest time of `calls` calls of `work`, in milliseconds. */
function timeBlock(work, calls) {
  let longest = 0;
  const start = performance.now();
  let before = start;
  for (let call = 0; call < calls; call++) {
    work();
    const now = performance.now();
    longest = Math.max(longest, now - before);
    before = now;
  }
  return { ms: (before - start) / calls, longest };
}

/**
 * Times each function of `works`, by name, in turn with the yardstick, so that a busy spell of the
 * machine falls on all alike. A work is a function, or `{work, calls}` for a block of another length.
 *
 * Each result has `ms` and `yardsticks`, the mean of a call in the best of `blocks` blocks, and
 * `longest`, the longest single call in that block. A first block warms the compiler up.
 */
export function race(works, { calls = 10, blocks = 5 } = {}) {
  const yardstick = { work: () => stepStars(yardstickStars), calls: YARDSTICK_STEPS };
  const entries = [yardstick, ...Object.values(works)];
  const best = entries.map(() => ({ ms: Number.POSITIVE_INFINITY }));
  for (let block = 0; block <= blocks; block++) {
    entries.forEach((entry, index) => {
      const timing = timeBlock(entry.work ?? entry, entry.calls ?? calls);
      if (block > 0 && timing.ms < best[index].ms) best[index] = timing;
    });
  }
  const [unit, ...timings] = best;
  const result = (timing) => ({ ...timing, yardsticks: timing.ms / unit.ms });
  return Object.fromEntries(Object.keys(works).map((name, i) => [name, result(timings[i])]));
}

/** The value that `share` of `values` lie below. */
export function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
}

/**
 * The median and 99th percentile of the relative error of `accelerations`, against the plain sum
 * of gravity with G = 1, over `samples` evenly spaced bodies. The arrays are flat. With
 * `inverseLinear` the law is 1/r instead of 1/r².
 */
export function gravityError(scene) {
  const { positions, masses, accelerations, softening, inverseLinear, samples = 500 } = scene;
  const count = masses.length;
  const dimensions = positions.length / count;
  const findings = Array.from({ length: Math.min(samples, count) }, (_, sample) => {
    const at = dimensions * Math.floor((sample * count) / Math.min(samples, count));
    const exact = [0, 0, 0];
    for (let j = 0, from = 0; j < count; j++, from += dimensions) {
      const dx = positions[from] - positions[at];
      const dy = positions[from + 1] - positions[at + 1];
      const dz = dimensions === 3 ? positions[from + 2] - positions[at + 2] : 0;
      const squared = dx * dx + dy * dy + dz * dz + softening * softening;
      const falloff = inverseLinear ? squared : squared * Math.sqrt(squared);
      const weight = squared > 0 ? masses[j] / falloff : 0;
      exact[0] += dx * weight;
      exact[1] += dy * weight;
      exact[2] += dz * weight;
    }
    const misses = exact.slice(0, dimensions).map((part, axis) => accelerations[at + axis] - part);
    return { miss: Math.hypot(...misses), size: Math.hypot(...exact) };
  });
  const sizes = findings.map(({ size }) => size);
  const floor = 0.1 * quantile(sizes, 0.5);
  const errors = findings.map(({ miss, size }) => miss && miss / Math.max(size, floor));
  return { median: quantile(errors, 0.5), p99: quantile(errors, 0.99) };
}

/** An error from `gravityError`, in words for the table. */
export function describeError({ median, p99 }) {
  const percent = (share) => `${Number((100 * share).toPrecision(2))}%`;
  return `error ${percent(median)}, 99th percentile ${percent(p99)}`;
}

/** A target, the figure that was reached, and whether that meets it, in words for the table. */
export function verdict(rule, figure, isMet) {
  return `${rule}: ${figure.toFixed(2)}, ${isMet ? "met" : "MISSED"}`;
}
