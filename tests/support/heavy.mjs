// Scenes whose steps are heavy enough for a second worker, and ways to watch that worker.
import { setTimeout as delay } from "node:timers/promises";

/**
 * A red ball that drifts right from (0, 2) at speed 0.1, in a picture that is 16 wide. Below it
 * `count` specks take the direct sum, and bounce off the walls.
 */
export function heavyScene(count = 6000) {
  const body = { color: "#446", draggable: false };
  return {
    forces: [
      { type: "gravity", solver: "direct", constant: 1e-9, softening: 0.1 },
      { type: "damping", name: "air", rate: 0 },
    ],
    bounds: { min: [-8, -6], max: [8, 6] },
    bodies: [{ name: "ball", position: [0, 2], velocity: [0.1, 0], radius: 0.5, color: "#f00" }],
    populations: [{ type: "scatter", count, min: [-8, -6], max: [8, -5], speed: 0.05, body }],
    view: { center: [0, 0], width: 16, background: "#000" },
  };
}

/** Runs in a page, before its scripts: the machine has this many cores. */
export function claimCores(value) {
  Object.defineProperty(navigator, "hardwareConcurrency", { value });
}

/** Waits until `holds`, which may be async, is true. */
export async function eventually(holds) {
  for (let tries = 0; tries < 2400; tries++) {
    if (await holds()) return;
    await delay(25);
  }
  throw new Error(`never met ${holds}`);
}

/** Runs in a worker: the batches of steps that it has sent since the first call. */
function batchesSent() {
  if (globalThis.batches === undefined) {
    globalThis.batches = 0;
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (message, transfer) {
      if (message?.update) globalThis.batches++;
      postMessage.call(this, message, transfer);
    };
  }
  return globalThis.batches;
}

/** Waits until `worker` has sent `count` more batches of steps. */
export async function untilBatches(worker, count = 2) {
  const before = await worker.evaluate(batchesSent);
  await eventually(async () => (await worker.evaluate(batchesSent)) >= before + count);
}

/** The second worker, once it takes the steps. The page has `others` besides it. */
export async function secondWorker(page, others = 1) {
  await eventually(() => page.workers().length > others);
  const worker = page.workers().at(-1);
  await untilBatches(worker);
  return worker;
}
