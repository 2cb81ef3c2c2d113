// The galaxy and the merger: a step, a step with its picture, start-up, memory and scaling.
import { readFileSync } from "node:fs";
import { launchChromium } from "../../tests/support/browser.mjs";
import { root } from "../../tests/support/paths.mjs";
import { serve } from "../../tests/support/server.mjs";
import { describeError, gravityError, quantile, race, verdict } from "../measure.mjs";

const MILLION = 1_000_000;
/** Steps in a block: enough that every block pays for its share of the periodic audit. */
const CALLS = 64;
/** Steps of the merger until its galaxies first overlap. */
const FIRST_PASSAGE = 250;
const CHROMIUM = "Starwheel, in Chromium";
/** Where the page finds this build, and that of the checkout that BASELINE names. */
const LIBRARY = "/www/dist/starwheel.mjs";
const EARLIER = "/baseline.mjs";
const TILTED = { tilt: Math.PI / 3 };

const stars = (count) => `${count.toLocaleString("en")} stars`;
const drawing = (count) => `galaxy, ${stars(count)}: step and draw at 900²`;
const longestTick = ({ longest }) => `longest tick ${longest.toFixed(1)} ms`;

/** The error of the stars' own gravity. It takes the scene's other forces away. */
function selfGravityError(sim) {
  const forces = sim.forces();
  const { softening } = forces.find(({ type }) => type === "gravity");
  for (const { id, type } of forces) if (type !== "gravity") sim.removeForce(id);
  const [positions, masses, accelerations] = [sim.positions(), sim.masses(), sim.accelerations()];
  return gravityError({ positions, masses, accelerations, softening });
}

/**
 * Runs in the page. Races a simulation of its own for each of `runs`, which are `{library, view}`.
 * Each result also has `ticks`, the time of every tick.
 */
async function stepAndDraw({ preset, count, runs, calls, blocks, skip = 0 }) {
  const { race } = await import("/benches/measure.mjs");
  const start = async ({ library, view = {} }, index) => {
    const { init, Renderer, Simulation } = await import(`${library}?${index}`);
    await init();
    const sim = Simulation.preset(preset, { count });
    sim.step(skip);
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style = "width: 900px; height: 900px";
    const renderer = new Renderer(canvas, view);
    const ticks = [];
    const work = () => {
      const before = performance.now();
      sim.step();
      renderer.draw(sim);
      ticks.push(performance.now() - before);
    };
    return { work, ticks };
  };
  const started = await Promise.all(runs.map(start));
  const timings = race(started, { calls, blocks });
  return started.map(({ ticks }, index) => ({ ...timings[index], ticks }));
}

/** Times ticks at 900² in a new Chromium, with the options of `stepAndDraw`. */
async function inChromium(options) {
  const files = { "/bench.html": "<!doctype html><body>" };
  const { BASELINE } = process.env;
  if (BASELINE) files[EARLIER] = readFileSync(BASELINE + LIBRARY);
  const server = await serve({ folder: root, files });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1900, height: 1900 } });
    await page.goto(`${server.url}/bench.html`);
    return await page.evaluate(stepAndDraw, { calls: CALLS, blocks: 6, ...options });
  } finally {
    await browser.close();
    server.close();
  }
}

/** Adds the rows of a galaxy face on, beside the baseline if there is one. Returns each view's timing. */
async function beside(row, { count, leastGain, views }) {
  const runs = views.map((view) => ({ library: LIBRARY, view }));
  if (process.env.BASELINE) runs.push({ library: EARLIER });
  const timings = await inChromium({ preset: "galaxy", count, runs });
  const [now, before, work] = [timings[0], timings[views.length], drawing(count)];
  let target;
  if (before) {
    row({ work, engine: "the baseline, in Chromium", ...before, quality: longestTick(before) });
    const gain = before.ms / now.ms;
    const rule = `${leastGain.toPrecision(3)} × as fast as the baseline`;
    target = verdict(rule, gain, gain >= leastGain);
  }
  row({ work, engine: CHROMIUM, ...now, target, quality: longestTick(now), count });
  return timings;
}

/**
 * The longest tick over the median, after a block to warm up. Three copies of one run do the same
 * work at each tick, so the quickest of them shows that work, and not a busy spell of the machine.
 */
async function evenness(work, view) {
  const runs = Array(3).fill({ library: LIBRARY, view });
  const copies = await inChromium({ preset: "galaxy", count: MILLION, runs, blocks: 5 });
  const quickest = (_, tick) => Math.min(...copies.map(({ ticks }) => ticks[tick]));
  const ticks = copies[0].ticks.map(quickest).slice(CALLS);
  const [longest, median] = [quantile(ticks, 1), quantile(ticks, 0.5)];
  return {
    work: `${work}: the longest of ${ticks.length} ticks`,
    engine: CHROMIUM,
    ms: longest,
    target: verdict("1.3 × the median", longest / median, longest <= 1.3 * median),
    quality: `median ${median.toFixed(1)} ms`,
  };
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
        quality: `${describeError(error)}; ${longestTick(timings[count])}`,
        count,
        error,
      });
      sim.dispose();
    }
    row({
      work: "galaxy, from 100,000 stars to a million",
      quality: `${(timings[MILLION].ms / timings[100_000].ms).toFixed(1)} times the time`,
    });
  },

  async "step and draw"({ row }) {
    await beside(row, { count: 200_000, leastGain: 1 / 1.05, views: [{}] });
    const views = [{}, TILTED];
    const [faceOn, tilted] = await beside(row, { count: MILLION, leastGain: 1.2, views });
    const [work, ratio] = [`${drawing(MILLION)}, tilted by 60°`, tilted.ms / faceOn.ms];
    const target = verdict("1.25 × face on", ratio, ratio <= 1.25);
    row({ work, engine: CHROMIUM, ...tilted, target, quality: longestTick(tilted) });
  },

  async "even ticks"({ row }) {
    row(await evenness(drawing(MILLION), {}));
    row(await evenness(`${drawing(MILLION)}, tilted by 60°`, TILTED));
  },

  async merger({ Starwheel, row }) {
    const sim = Starwheel.Simulation.preset("merger");
    const { count } = sim;
    const name = `merger, ${count.toLocaleString("en")} live bodies`;
    sim.step(FIRST_PASSAGE);
    const { step } = race({ step: () => sim.step() }, { calls: 20 });
    row({ work: `${name}: step`, engine: `Starwheel, ${sim.solver}`, ...step, target: 2, count });
    sim.dispose();
    const runs = [{ library: LIBRARY }];
    const options = { preset: "merger", count, runs, skip: FIRST_PASSAGE, calls: 20, blocks: 3 };
    const [tick] = await inChromium(options);
    const quality = longestTick(tick);
    row({ work: `${name}: step and draw at 900²`, engine: CHROMIUM, ...tick, quality });
  },

  async "start-up and memory"({ freshLibrary, row }) {
    const start = performance.now();
    const { Simulation } = await freshLibrary();
    const sim = Simulation.preset("galaxy", { count: MILLION });
    sim.step();
    const ms = performance.now() - start;
    sim.step(300);
    const bytes = sim.positionsView().buffer.byteLength / MILLION;
    row({
      work: `galaxy, ${stars(MILLION)}: load, create and take a first step`,
      ms,
      target: verdict("at most 100 bytes", bytes, bytes <= 100),
      quality: "bytes are all of the wasm memory after 300 steps",
      bytes,
    });
    sim.dispose();
  },
};
