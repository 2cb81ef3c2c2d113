// The schedule of a second worker's steps, on a clock of our own with 60 frames a second.
import assert from "node:assert/strict";
import { test } from "node:test";
import { transform } from "esbuild";
import { textOf } from "../support/paths.mjs";

const { code } = await transform(textOf("www/src/worker/schedule.ts"), { loader: "ts" });
const { Schedule } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

const FRAME = 1000 / 60;

/**
 * Plays for 20 s at `wanted` steps a second, and shows `frames` of them. Steps take `step` ms, give or
 * take a fifth. Returns, from the third second on, each frame's steps a second and the greatest lag.
 */
function play({ step, overhead, wanted, frames = 1200 }) {
  const schedule = new Schedule(step);
  const seen = { rates: [], mostLag: 0 };
  let [lag, batches, batch] = [0, 0, undefined];
  const ask = (now) => {
    const steps = schedule.nextBatch(lag);
    const stepping = steps * step * (1 + 0.2 * Math.sin(2 * batches++));
    const waited = stepping + overhead;
    batch = steps > 0 ? { steps, stepping, waited, due: now + waited } : undefined;
  };
  for (let frame = 0; frame < 1200; frame++) {
    while (batch?.due <= frame * FRAME) {
      lag += batch.steps;
      if (frame >= 120) seen.mostLag = Math.max(seen.mostLag, lag);
      schedule.noteBatch(batch);
      ask(batch.due);
    }
    if (frame >= frames) continue;
    const shown = Math.min(schedule.frame(FRAME, wanted / 1000), lag);
    lag -= shown;
    if (frame >= 120) seen.rates.push((1000 * shown) / FRAME);
    if (!batch) ask(frame * FRAME);
  }
  return seen;
}

function assertRates({ rates }, wanted, within) {
  const [least, most] = [Math.min(...rates), Math.max(...rates)];
  assert.ok(least >= wanted * (1 - within) && most <= wanted * (1 + within), `${least} to ${most}`);
}

test("steps that can keep up are shown at their own pace, and soon after they are taken", () => {
  const seen = play({ step: 9, overhead: 2, wanted: 60 });
  assertRates(seen, 60, 0.01);
  assert.ok(seen.mostLag < 4, `${seen.mostLag}`);
  assertRates(play({ step: 100, overhead: 2, wanted: 3 }), 3, 0.01);
});

test("steps that are costly to pass between the threads keep up in batches", () => {
  assertRates(play({ step: 14, overhead: 30, wanted: 40 }), 40, 0.01);
});

test("steps that cannot keep up are shown as fast as they come, and more evenly", () => {
  for (const step of [30, 100, 400]) {
    assertRates(play({ step, overhead: 2, wanted: 4000 }), 1000 / (step + 2), 0.18);
  }
});

test("when the frames stop, so do the steps", () => {
  const { mostLag } = play({ step: 100, overhead: 2, wanted: 4000, frames: 200 });
  assert.ok(mostLag < 6, `${mostLag}`);
});
