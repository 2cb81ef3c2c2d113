// The galaxy on the mesh: a step, a step with its picture, start-up, memory and scaling.
import { launchChromium } from "../../tests/support/browser.mjs";
import { root } from "../../tests/support/paths.mjs";
import { serve } from "../../tests/support/server.mjs";
import { describeError, gravityError, race } from "../measure.mjs";

const MILLION = 1_000_000;
/** Steps in a block: enough that every block pays for its share of the periodic audit. */
const CALLS = 64;

const stars = (count) => `${count.toLocaleString("en")} stars`;
const longestTick = ({ longest }) => `longest tick ${longest.toFixed(1)} ms`;

/** The error of the stars' own gravity. It takes the scene's other forces away. */
function selfGravityError(sim) {
  const forces = sim.forces();
  const { softening } = forces.find(({ type }) => type === "gravity");
  for (const { id, type } of forces) if (type !== "gravity") sim.removeForce(id);
  const [positions, masses, accelerations] = [sim.positions(), sim.masses(), sim.accelerations()];
  return gravityError({ positions, masses, accelerations, softening });
}

/** Runs in the page. */
async function stepAndDraw({ count, calls }) {
  const { race } = await import("/benches/measure.mjs");
  const { init, Renderer, Simulation } = await import("/www/dist/starwheel.mjs");
  await init();
  const sim = Simulation.preset("galaxy", { count });
  const renderer = new Renderer(document.querySelector("canvas"));
  const tick = () => {
    sim.step();
    renderer.draw(sim);
  };
  const timing = race({ tick }, { calls, blocks: 3 }).tick;
  renderer.dispose();
  sim.dispose();
  return timing;
}

export default {
  step({ Starwheel, row }) {
    const counts = [10_000, 100_000, 200_000, MILLION];
    const sims = counts.map((count) => Starwheel.Simulation.preset("galaxy", { count }));
    const works = Object.fromEntries(sims.map((sim) => [sim.count, () => sim.step()]));
    const timings = race(works, { calls: CALLS });
    for (const sim of sims) {
      const { count, solver } = sim;
      const error = selfGravityError(sim);
      row({
        work: `galaxy, ${stars(count)}: step`,
        engine: `Starwheel, ${solver}`,
        ...timings[count],
        target: count === MILLION ? 2 : undefined,
        quality: `${describeError(error)}; ${longestTick(timings[count])}`,
        count,
        error,
      });
      sim.dispose();
    }
    row({
      work: "galaxy, from 100,000 stars to a million",
      target: "12 times",
      quality: `${(timings[MILLION].ms / timings[100_000].ms).toFixed(1)} times the time`,
    });
  },

  async "step and draw"({ row }) {
    const html = '<!doctype html><canvas style="width: 900px; height: 900px"></canvas>';
    const server = await serve({ folder: root, files: { "/bench.html": html } });
    const browser = await launchChromium();
    try {
      const page = await browser.newPage({ viewport: { width: 1000, height: 1000 } });
      await page.goto(`${server.url}/bench.html`);
      for (const [count, target] of [
        [200_000, 1.7],
        [MILLION, 3.8],
      ]) {
        const timing = await page.evaluate(stepAndDraw, { count, calls: CALLS });
        const work = `galaxy, ${stars(count)}: step and draw at 900²`;
        const quality = longestTick(timing);
        row({ work, engine: "Starwheel, in Chromium", ...timing, target, quality, count });
      }
    } finally {
      await browser.close();
      server.close();
    }
  },

  async "start-up and memory"({ freshLibrary, row }) {
    const start = performance.now();
    const { Simulation } = await freshLibrary();
    const sim = Simulation.preset("galaxy", { count: MILLION });
    sim.step();
    const ms = performance.now() - start;
    sim.step(300);
    row({
      work: `galaxy, ${stars(MILLION)}: load, create and take a first step`,
      ms,
      target: "1,000 ms, 100 bytes",
      quality: "bytes are all of the wasm memory after 300 steps",
      bytes: sim.positionsView().buffer.byteLength / MILLION,
    });
    sim.dispose();
  },
};
