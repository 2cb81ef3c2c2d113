// This build beside an earlier one. BASELINE is the path of a checkout of that one, with its
// www/dist built.
import { pathToFileURL } from "node:url";
import { disc, measureError, simulate, sphere } from "../clouds.mjs";
import { describeError, race, verdict } from "../measure.mjs";
import { gas, pit, starwheel } from "./contacts.mjs";
import { frameOfQueries } from "./queries.mjs";

const TREE = { solver: "tree", tolerance: 0.005 };

const stepping = (sim) => ({ step: () => sim.step(), free: () => sim.dispose() });
const preset = (name, count) => (library) => stepping(library.Simulation.preset(name, { count }));

function settled(engine) {
  for (let step = 0; step < 600; step++) engine.step();
  return engine;
}

function loading(text) {
  return ({ Simulation }) => ({ step: () => new Simulation(text()).dispose(), free() {} });
}

let saved;
function savedScene() {
  const body = (_, i) => ({ position: [Math.sin(i), Math.cos(i)], velocity: [1 / (i + 1), 0] });
  saved ??= JSON.stringify({ bodies: Array.from({ length: 30_000 }, body) });
  return saved;
}

/** For each work: the calls in a block, how a library starts it, and the least gain in speed. */
const WORKS = {
  "the direct sum of 1,000": [40, preset("classic", 1000)],
  "a million stars": [32, preset("galaxy", 1_000_000)],
  "the gas of 10,000": [40, (library) => settled(starwheel(library, gas(10_000)))],
  "the pit of 10,000": [12, (library) => settled(starwheel(library, pit(10_000)))],
  "loading 30,000 bodies from JSON": [3, loading(savedScene)],
  "200 rays and 200 point queries among 5,000": [10, frameOfQueries, 5],
};

async function baselineLibrary(work) {
  const library = await import(
    `${pathToFileURL(process.env.BASELINE)}/www/dist/starwheel.mjs?${work}`
  );
  await library.init();
  return library;
}

function report(row, work, { before, now }, least) {
  const gain = before.ms / now.ms;
  const target = verdict(`${least.toPrecision(3)} × as fast as the baseline`, gain, gain >= least);
  row({ work, engine: "the baseline", ...before });
  row({ work, ...now, target });
}

function beside(work, [calls, start, least = 1 / 1.05]) {
  return async ({ freshLibrary, row }) => {
    const engines = [start(await baselineLibrary(work)), start(await freshLibrary())];
    const [before, now] = engines.map(({ step }) => step);
    report(row, work, race({ before, now }, { calls, blocks: 12 }), least);
    for (const { free } of engines) free();
  };
}

/** The tree's gain counts only if neither its median error nor its 99th percentile is worse. */
function tree(work, makeCloud, calls) {
  return async ({ freshLibrary, row }) => {
    const cloud = makeCloud(100_000);
    const libraries = [await baselineLibrary(work), await freshLibrary()];
    const sims = libraries.map((library) => simulate(library, cloud, TREE));
    const errors = sims.map((sim) => measureError(sim, cloud, 3000));
    const steps = sims.map((sim) => () => sim.step());
    const [before, now] = Object.values(race(steps, { calls, blocks: 12 })).map((time, at) => ({
      ...time,
      quality: describeError(errors[at]),
    }));
    const isAsExact = ["median", "p99"].every((key) => errors[1][key] <= errors[0][key]);
    const gain = before.ms / now.ms;
    const rule = "1.25 × as fast as the baseline, at no worse error";
    row({ work, engine: "the baseline", ...before });
    row({ work, ...now, target: verdict(rule, gain, gain >= 1.25 && isAsExact) });
    for (const sim of sims) sim.dispose();
  };
}

const TREE_WORKS = {
  "the tree, a disc of 100,000": [disc, 4],
  "the tree, a sphere of 100,000": [sphere, 2],
};

/** The error of gravity in a snapshot, without the other forces. */
function errorOfGravity({ Simulation }, snapshot) {
  const sim = Simulation.restore(snapshot);
  const { softening } = sim.forces().find(({ type }) => type === "gravity");
  const cloud = { dimensions: 2, softening, positions: sim.positions(), masses: sim.masses() };
  for (const { id, type } of sim.forces()) if (type !== "gravity") sim.removeForce(id);
  const error = describeError(measureError(sim, cloud));
  sim.dispose();
  return error;
}

const SPREADING = "two galaxies, the slowest 200 steps of the first 2,400";

/** Both builds run the baseline's scene. Every step counts, so a new layout of the mesh does too. */
async function spreading({ freshLibrary, row }) {
  const libraries = [await baselineLibrary(SPREADING), await freshLibrary()];
  const scene = libraries[0].Simulation.presetScene("galaxies");
  const sims = libraries.map(({ Simulation }) => new Simulation(scene));
  const slowest = sims.map(() => ({ ms: 0 }));
  for (let stretch = 0; stretch < 12; stretch++) {
    const totals = [0, 0];
    const [before, now] = sims.map((sim, at) => () => {
      const start = performance.now();
      sim.step();
      totals[at] += performance.now() - start;
    });
    const best = race({ before, now }, { calls: 50, blocks: 3 }).now;
    totals.forEach((total, at) => {
      const ms = total / 200;
      if (ms < slowest[at].ms) return;
      const yardsticks = (ms * best.yardsticks) / best.ms;
      slowest[at] = { ms, yardsticks, snapshot: sims[at].snapshot() };
    });
  }
  const [before, now] = slowest.map(({ snapshot, ...time }, at) => {
    sims[at].dispose();
    return { ...time, quality: errorOfGravity(libraries[at], snapshot) };
  });
  report(row, SPREADING, { before, now }, 2.5);
}

const rows = [
  ...Object.entries(WORKS).map(([work, how]) => [work, beside(work, how)]),
  ...Object.entries(TREE_WORKS).map(([work, how]) => [work, tree(work, ...how)]),
];
export default process.env.BASELINE ? { ...Object.fromEntries(rows), [SPREADING]: spreading } : {};
