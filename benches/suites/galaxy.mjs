// The galaxy and the merger: a step, a step with its picture, start-up, memory and scaling.
import { launchChromium } from "../../tests/support/browser.mjs";
import { root } from "../../tests/support/paths.mjs";
import { serve } from "../../tests/support/server.mjs";
import { describeError, gravityError, race } from "../measure.mjs";

const MILLION = 1_000_000;
/** Steps in a block: enough that every block pays for its share of the periodic audit. */
const CALLS = 64;
/** Steps of the merger until its galaxies first overlap. */
const FIRST_PASSAGE = 250;
const CHROMIUM = "Starwheel, in Chromium";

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
async function stepAndDraw({ preset, count, views, calls, skip = 0 }) {
  const { race } = await import("/benches/measure.mjs");
  const { init, Renderer, Simulation } = await import("/www/dist/starwheel.mjs");
  await init();
  const sim = Simulation.preset(preset, { count });
  sim.step(skip);
  const canvases = document.querySelectorAll("canvas");
  const renderers = views.map((view, index) => new Renderer(canvases[index], view));
  const tick = (renderer) => () => {
    sim.step();
    renderer.draw(sim);
  };
  const timings = race(renderers.map(tick), { calls, blocks: 3 });
  for (const renderer of renderers) renderer.dispose();
  sim.dispose();
  return Object.values(timings);
}

/** Calls `work` with a function that times ticks in Chromium, at 900² for each of some views. */
async function inChromium(work) {
  const html = `<!doctype html>${'<canvas style="width: 900px; height: 900px"></canvas>'.repeat(2)}`;
  const server = await serve({ folder: root, files: { "/bench.html": html } });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1900, height: 1000 } });
    await page.goto(`${server.url}/bench.html`);
    await work((options) => page.evaluate(stepAndDraw, { views: [{}], calls: CALLS, ...options }));
  } finally {
    await browser.close();
    server.close();
  }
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

  "step and draw": ({ row }) =>
    inChromium(async (time) => {
      const report = (work, timing, more) =>
        row({ work, engine: CHROMIUM, ...timing, quality: longestTick(timing), ...more });
      const work = (count) => `galaxy, ${stars(count)}: step and draw at 900²`;
      const [usual] = await time({ preset: "galaxy", count: 200_000 });
      report(work(200_000), usual, { target: 1.7, count: 200_000 });
      const views = [{}, { tilt: Math.PI / 3 }];
      const [faceOn, tilted] = await time({ preset: "galaxy", count: MILLION, views });
      report(work(MILLION), faceOn, { target: 3.8, count: MILLION });
      const ratio = tilted.ms / faceOn.ms;
      const target = `1.25 × face on: ${ratio.toFixed(2)}, ${ratio <= 1.25 ? "met" : "MISSED"}`;
      report(`${work(MILLION)}, tilted by 60°`, tilted, { target });
    }),

  async merger({ Starwheel, row }) {
    const sim = Starwheel.Simulation.preset("merger");
    const [count, budget] = [sim.count, (1000 * sim.dt) / sim.view.timeScale];
    const name = `merger, ${count.toLocaleString("en")} live bodies`;
    sim.step(FIRST_PASSAGE);
    const { step } = race({ step: () => sim.step() }, { calls: 20 });
    row({ work: `${name}: step`, engine: `Starwheel, ${sim.solver}`, ...step, target: 2, count });
    sim.dispose();
    await inChromium(async (time) => {
      const [tick] = await time({ preset: "merger", count, skip: FIRST_PASSAGE, calls: 20 });
      const target = `its own pace, ${budget} ms: ${tick.ms <= budget ? "met" : "MISSED"}`;
      const quality = longestTick(tick);
      row({ work: `${name}: step and draw at 900²`, engine: CHROMIUM, ...tick, target, quality });
    });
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
