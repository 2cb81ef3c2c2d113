// This build beside an earlier one. BASELINE is the path of a checkout of that one, with its
// www/dist built.
import { pathToFileURL } from "node:url";
import { disc, simulate, sphere } from "../clouds.mjs";
import { race, verdict } from "../measure.mjs";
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
  "the tree, a disc of 100,000": [4, (library) => stepping(simulate(library, disc(1e5), TREE))],
  "the tree, a sphere of 100,000": [2, (library) => stepping(simulate(library, sphere(1e5), TREE))],
  "the gas of 10,000": [40, (library) => settled(starwheel(library, gas(10_000)))],
  "the pit of 10,000": [12, (library) => settled(starwheel(library, pit(10_000)))],
  "loading 30,000 bodies from JSON": [3, loading(savedScene)],
  "200 rays and 200 point queries among 5,000": [10, frameOfQueries, 5],
};

function beside(work, [calls, start, least = 1 / 1.05]) {
  return async ({ freshLibrary, row }) => {
    const earlier = await import(
      `${pathToFileURL(process.env.BASELINE)}/www/dist/starwheel.mjs?${work}`
    );
    await earlier.init();
    const engines = [start(earlier), start(await freshLibrary())];
    const [before, now] = engines.map(({ step }) => step);
    const times = race({ before, now }, { calls, blocks: 12 });
    const gain = times.before.ms / times.now.ms;
    const target = verdict(
      `${least.toPrecision(3)} × as fast as the baseline`,
      gain,
      gain >= least,
    );
    row({ work, engine: "the baseline", ...times.before });
    row({ work, ...times.now, target });
    for (const { free } of engines) free();
  };
}

const chosen = process.env.BASELINE ? Object.entries(WORKS) : [];
export default Object.fromEntries(chosen.map(([work, how]) => [work, beside(work, how)]));
