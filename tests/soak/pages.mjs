// The pages under load, and for a long time. SOAK_MINUTES shortens the ten minutes.
import assert from "node:assert/strict";
import { on } from "node:events";
import { test } from "node:test";
import { chromiumForTests, fileUrl, newPage, openPage } from "../support/browser.mjs";
import { claimCores, secondWorker } from "../support/heavy.mjs";
import { publish, SCRIPT, untilLit, untilRunning } from "../support/post.mjs";

const browser = await chromiumForTests();

const MINUTES = Number(process.env.SOAK_MINUTES ?? 10);
const MEBIBYTE = 2 ** 20;

/** Runs in the page: keeps hold of the simulation that it draws, as `drawn`. */
function watchDrawing() {
  const { prototype } = Starwheel.Renderer;
  const { draw } = prototype;
  prototype.draw = function (sim) {
    window.drawn = sim;
    draw.call(this, sim);
  };
}

/** Runs in the page: the strongest trailing spiral of 2 to 4 arms, as docs/galaxy.md defines it. */
function spiralStrength() {
  const positions = drawn.positions();
  const stars = [];
  for (let i = 0; i < Math.min(positions.length, 2e6); i += 10) {
    const radius = Math.hypot(positions[i], positions[i + 1]);
    if (radius > 1 && radius < 4)
      stars.push([Math.atan2(positions[i + 1], positions[i]), Math.log(radius)]);
  }
  const strength = (arms, pitch) => {
    const winding = arms / Math.tan((pitch * Math.PI) / 180);
    const mean = (wave) =>
      stars.reduce((sum, [angle, log]) => sum + wave(arms * angle + winding * log), 0) /
      stars.length;
    return Math.hypot(mean(Math.cos), mean(Math.sin));
  };
  const pitches = Array.from({ length: 16 }, (_, i) => 10 + 2 * i);
  return Math.max(...[2, 3, 4].flatMap((arms) => pitches.map((pitch) => strength(arms, pitch))));
}

test(`index.html runs for ${MINUTES} minutes with flat memory, and still shows a spiral`, async (t) => {
  const { page, errors } = await openPage(t, browser, fileUrl("index.html"));
  await page.evaluate(watchDrawing);
  const devtools = await page.context().newCDPSession(page);
  const samples = [];
  for (let sample = 0; sample < 10; sample++) {
    await page.waitForTimeout(MINUTES * 6000);
    await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize } = await devtools.send("Runtime.getHeapUsage");
    const engine = await page.evaluate(() => drawn.positionsView().buffer.byteLength);
    samples.push({ heap: usedSize, engine, time: await page.evaluate(() => drawn.time) });
  }
  const [first, last] = [samples[1], samples.at(-1)];
  const spiral = await page.evaluate(spiralStrength);
  t.diagnostic(JSON.stringify({ first, last, spiral }));
  assert.ok(last.time > first.time);
  assert.ok(last.engine - first.engine <= 2 * MEBIBYTE, "the engine's memory grew");
  assert.ok(last.heap - first.heap <= MEBIBYTE, "JavaScript's heap grew");
  assert.ok(spiral >= 0.07);
  await untilLit(page, "canvas", 0.02);
  assert.deepEqual(errors, []);
});

/**
 * Runs in a worker: the bytes of its engine's memory, from the next view that is taken of it.
 * Chromium crashes if the inspector looks for that memory with `Runtime.queryObjects`.
 */
function engineBytes() {
  return new Promise((resolve) => {
    Uint8Array.prototype.subarray = function (start, end) {
      delete Uint8Array.prototype.subarray;
      resolve(this.buffer.byteLength);
      return this.subarray(start, end);
    };
  });
}

/** The bytes that a worker holds after a collection: in its heap, and in arrays. */
async function memoryOf(devtools, { targetId }) {
  const { sessionId } = await devtools.send("Target.attachToTarget", { targetId });
  const send = async (method, params) => {
    const messages = on(devtools, "Target.receivedMessageFromTarget");
    const message = JSON.stringify({ id: 1, method, params });
    await devtools.send("Target.sendMessageToTarget", { sessionId, message });
    for await (const [received] of messages) {
      const { id, result, error } = JSON.parse(received.message);
      assert.equal(error, undefined, method);
      if (id) return result;
    }
  };
  await send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await send("Runtime.getHeapUsage");
  await devtools.send("Target.detachFromTarget", { sessionId });
  return { heap: usedSize, arrays: backingStorageSize };
}

test(`a million stars in the element: ${MINUTES} minutes with flat memory, and no task over 50 ms`, async (t) => {
  const { page, errors } = await newPage(t, browser);
  await page.addInitScript(claimCores, 2);
  await page.goto(await publish(t, `${SCRIPT}<starwheel-sim preset="galaxy" count="1000000">`));
  await untilRunning(page);
  await page.$eval("starwheel-sim", (element) => {
    window.seen = { frames: 0, longTasks: [] };
    element.addEventListener("frame", () => seen.frames++);
    new PerformanceObserver((list) => {
      seen.longTasks.push(...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
  });
  await secondWorker(page);
  const devtools = await page.context().newCDPSession(page);
  const samples = [];
  for (let sample = 0; sample < 10; sample++) {
    await page.waitForTimeout(MINUTES * 6000);
    const { targetInfos } = await devtools.send("Target.getTargets");
    const workers = targetInfos.filter(({ type }) => type === "worker");
    assert.equal(workers.length, 2);
    const total = { heap: 0, arrays: 0, engine: 0 };
    for (const worker of workers) {
      const memory = await memoryOf(devtools, worker);
      for (const key of Object.keys(memory)) total[key] += memory[key];
    }
    for (const worker of page.workers()) total.engine += await worker.evaluate(engineBytes);
    assert.ok(total.engine > 2 * 32e6, "each engine holds the stars");
    samples.push({ ...total, time: await page.$eval("starwheel-sim", ({ time }) => time) });
  }
  const [first, last] = [samples[1], samples.at(-1)];
  const { frames, longTasks } = await page.evaluate("seen");
  t.diagnostic(JSON.stringify({ first, last, frames }));
  assert.ok(last.time > first.time && frames > 10);
  assert.ok(last.engine - first.engine <= 4 * MEBIBYTE, "the engines' memory grew");
  assert.ok(last.heap - first.heap <= 2 * MEBIBYTE, "the workers' heaps grew");
  // One array of the stars' motion, 32 MB, passes between the two. A sample may see it in both, or neither.
  assert.ok(last.arrays - first.arrays <= 64e6 + MEBIBYTE, "the workers' arrays grew");
  assert.deepEqual([longTasks, errors], [[], []]);
});
