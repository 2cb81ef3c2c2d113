// The element's pictures in Chromium, with a second worker and without.
import { launchChromium } from "../../tests/support/browser.mjs";
import { claimCores, heavyScene } from "../../tests/support/heavy.mjs";
import { pageOf, SCRIPT, simTag, untilRunning } from "../../tests/support/post.mjs";
import { serve } from "../../tests/support/server.mjs";
import { quantile, race, verdict } from "../measure.mjs";

const SIZE = 'style="width: 900px; height: 900px"';
/** Milliseconds: until the second worker has started, and of a measurement. */
const [SETTLING, WATCHING] = [4000, 5000];
const ROUNDS = 2;
/** Motion is even if its speed over each thirtieth of a second is within this rms share of the mean. */
const EVEN = 0.25;

/** Runs in the page: the rates of pictures and steps, and if asked, the ball's x at each refresh. */
async function watch(element, { duration, tracksBall }) {
  const { simulation, time } = element;
  const [start, path] = [performance.now(), []];
  let [pictures, x] = [0, undefined];
  element.addEventListener("frame", async () => {
    pictures++;
    if (tracksBall) [x] = await simulation.interpolatedPositions();
  });
  while (performance.now() - start < duration) {
    const at = await new Promise(requestAnimationFrame);
    if (x !== undefined) path.push({ at, x });
  }
  const seconds = (performance.now() - start) / 1000;
  const steps = (element.time - time) / simulation.dt;
  return { pictures: pictures / seconds, steps: steps / seconds, path };
}

/**
 * Watches `tag` on a page that is told of one core and on one that is told of two, in turn, and
 * returns the round of each with the most pictures. The browser has the whole machine in both.
 */
async function onOneCoreAndTwo(tag, tracksBall = false) {
  const server = await serve({ files: { "/post.html": pageOf(SCRIPT + tag) } });
  const browser = await launchChromium();
  const best = [{ pictures: -1 }, { pictures: -1 }];
  try {
    for (let run = 0; run < 2 * ROUNDS; run++) {
      const page = await browser.newPage({ viewport: { width: 1000, height: 1000 } });
      await page.addInitScript(claimCores, 1 + (run % 2));
      await page.goto(`${server.url}/post.html`);
      await untilRunning(page);
      await page.waitForTimeout(SETTLING);
      const seen = await page.$eval("starwheel-sim", watch, { duration: WATCHING, tracksBall });
      const workers = page.workers().length;
      if (seen.pictures > best[run % 2].pictures) best[run % 2] = { ...seen, workers };
      await page.close();
    }
  } finally {
    await browser.close();
    server.close();
  }
  return best;
}

/** The rms departure of the speed from its mean, as a share of it, and the longest standstill. */
function evennessOf(path) {
  const speedOf = (from, to) => (to.x - from.x) / (to.at - from.at);
  const mean = speedOf(path[0], path.at(-1));
  const misses = path.flatMap((from) => {
    const to = path.find(({ at }) => at - from.at > 1000 / 30 - 1);
    return to ? [speedOf(from, to) / mean - 1] : [];
  });
  const moves = path.filter(({ x }, i) => x !== path[i - 1]?.x);
  const waits = moves.slice(1).map(({ at }, i) => at - moves[i].at);
  return { uneven: Math.hypot(...misses) / Math.sqrt(misses.length), longest: quantile(waits, 1) };
}

/** A scene of the direct sum whose step takes about `ms`. */
function sceneOfStep({ Simulation }, ms) {
  const count = 6000;
  const sim = new Simulation(heavyScene(count));
  const { step } = race({ step: () => sim.step() }, { calls: 2, blocks: 3 });
  sim.dispose();
  return heavyScene(Math.round(count * Math.sqrt(ms / step.ms)));
}

function fieldsOf({ pictures, steps, workers }, more = "") {
  return {
    engine: `Starwheel, in Chromium, ${workers === 1 ? "one worker" : "two workers"}`,
    ms: 1000 / pictures,
    quality: `${pictures.toFixed(1)} pictures and ${steps.toFixed(1)} steps a second${more}`,
  };
}

export default {
  async "a million stars"({ row }) {
    const tag = `<starwheel-sim preset="galaxy" count="1000000" ${SIZE}></starwheel-sim>`;
    const [one, two] = await onOneCoreAndTwo(tag);
    const work = "the element, 1,000,000 stars: a picture at 900²";
    const gain = two.pictures / one.pictures;
    row({ work, ...fieldsOf(one) });
    row({ work, ...fieldsOf(two), target: verdict("1.3 × one worker", gain, gain >= 1.3) });
  },

  async "a slow step"({ Starwheel, row }) {
    const runs = await onOneCoreAndTwo(simTag(SIZE, sceneOfStep(Starwheel, 100)), true);
    for (const [index, run] of runs.entries()) {
      const { uneven, longest } = evennessOf(run.path);
      const target = [
        verdict("30 a second", run.pictures, run.pictures >= 30),
        verdict(`speed even to ${EVEN} rms`, uneven, uneven <= EVEN),
      ].join("; ");
      const motion = `; speed uneven by ${uneven.toFixed(2)}, still for at most ${longest.toFixed(0)} ms`;
      const work = "the element, a step of 100 ms: a picture at 900²";
      row({ work, ...fieldsOf(run, motion), target: index === 1 ? target : undefined });
    }
  },
};
