// Bodies that turn, beside Box2D 3, Rapier and matter-js. Every engine starts from the same state,
// takes 600 steps, has its quality measured, and is then timed. Nothing sleeps.
import { race, verdict } from "../measure.mjs";
import { box2d, matter, rapier, starwheel } from "../rigid/engines.mjs";
import { SCENES } from "../rigid/scenes.mjs";

const STEPS = 600;
/** matter-js's piles collapse, and its 600 steps would take minutes. */
const MATTER_PATIENCE_MS = 15_000;

/** Takes the steps, or as many as there is patience for, and returns how many. */
function settle(engine, patience = Number.POSITIVE_INFINITY) {
  const deadline = performance.now() + patience;
  let steps = 0;
  for (; steps < STEPS && performance.now() < deadline; steps++) engine.step();
  return steps;
}

/** Adds a row for each engine, and returns Starwheel's speed over Box2D's. */
async function compare(name, { Starwheel, row }) {
  const scene = SCENES[name]();
  const engines = {
    Starwheel: starwheel(Starwheel, scene),
    "Box2D 3, SIMD": await box2d(scene),
    "Rapier, SIMD": await rapier(scene),
    "matter-js": matter(scene),
  };
  const [works, qualities, notes] = [{}, {}, {}];
  for (const [label, engine] of Object.entries(engines)) {
    const isSlow = label === "matter-js";
    const steps = settle(engine, isSlow ? MATTER_PATIENCE_MS : undefined);
    qualities[label] = scene.quality(engine.read());
    notes[label] = steps < STEPS ? `stopped at step ${steps}: ` : "";
    works[label] = { work: engine.step, calls: isSlow ? 2 : 10 };
  }
  const results = race(works);
  const lead = results["Box2D 3, SIMD"].ms / results.Starwheel.ms;
  const isAsGood = qualities.Starwheel <= qualities["Box2D 3, SIMD"];
  const rule = "0.8 times as fast as Box2D, at no worse quality";
  results.Starwheel.target = verdict(rule, lead, lead >= 0.8 && isAsGood);
  for (const [engine, result] of Object.entries(results)) {
    const quality = `${notes[engine]}${scene.measure} ${Number(qualities[engine].toPrecision(2))}`;
    row({ work: `rigid ${name}`, engine, ...result, quality });
    engines[engine].free();
  }
  return lead;
}

async function besidePeers(context) {
  const leads = [];
  for (const name of Object.keys(SCENES)) leads.push(await compare(name, context));
  const mean = leads.reduce((product, lead) => product * lead) ** (1 / leads.length);
  const target = verdict("as fast as Box2D", mean, mean >= 1);
  context.row({ work: "rigid, geometric mean of the four", target });
}

/** A single ball that still rolls can decide the quality of one heap, so this takes several. */
async function severalHeaps({ Starwheel, row }) {
  const seeds = [0, 1, 2, 3, 4, 5];
  const means = [0, 0];
  for (const scene of seeds.map(SCENES.heap)) {
    [starwheel(Starwheel, scene), await box2d(scene)].forEach((engine, index) => {
      settle(engine);
      means[index] += scene.quality(engine.read()) / seeds.length;
      engine.free();
    });
  }
  ["Starwheel", "Box2D 3, SIMD"].forEach((engine, index) => {
    const quality = `rms speed ${means[index].toPrecision(2)}`;
    row({ work: `rigid heap, the mean of ${seeds.length} starts`, engine, quality });
  });
}

function asleep({ Starwheel, row }) {
  const engines = [false, true].map((sleep) => starwheel(Starwheel, SCENES.pyramid(), { sleep }));
  for (const engine of engines) settle(engine);
  const { awake, resting } = race({ awake: engines[0].step, resting: engines[1].step });
  const share = resting.ms / awake.ms;
  const isMet = engines[1].sim.getBody(0).sleeping && share < 0.05;
  const target = verdict("under 0.05 of its waking step", share, isMet);
  row({ work: "rigid pyramid, asleep", ...resting, target });
  for (const engine of engines) engine.free();
}

export default { "beside peers": besidePeers, "several heaps": severalHeaps, asleep };
