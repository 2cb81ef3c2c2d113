// Heavy steps move to a second worker, and nothing else changes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumForTests, fileUrl, launchFirefox, newPage } from "../support/browser.mjs";
import {
  claimCores,
  eventually,
  heavyScene,
  secondWorker,
  untilBatches,
} from "../support/heavy.mjs";
import { assertNear, Simulation } from "../support/library.mjs";
import { DESKTOP, redBall, saved, showTab } from "../support/playground.mjs";
import {
  BALL,
  CONTROLS,
  framesDrawn,
  placeOf,
  publish,
  SCRIPT,
  simTag,
  until,
  untilLit,
  untilRunning,
} from "../support/post.mjs";

const browser = await chromiumForTests();

const SIM = "starwheel-sim";
const HEAVY = heavyScene();
const HASH = `#scene=${encodeURIComponent(JSON.stringify(HEAVY))}`;
const figure = (attributes = "", scene = HEAVY) =>
  SCRIPT + simTag(`id="f" style="width: 320px" ${attributes}`, scene);

async function open(t, url, cores = 2, options = undefined) {
  const opened = await newPage(t, browser, options);
  await opened.page.addInitScript(claimCores, cores);
  await opened.page.goto(url);
  return opened;
}

/** Opens a post, and waits until its element has a second worker. */
async function openSplit(t, body = figure()) {
  const opened = await open(t, await publish(t, body));
  return { ...opened, worker: await secondWorker(opened.page) };
}

function stepTo(sim, time) {
  while (sim.time < time) sim.step();
  return sim;
}

/** Runs in the page: pauses, and reads the state. */
async function pausedState(element) {
  element.pause();
  const positions = [...(await element.simulation.positions())];
  return { positions, time: element.time };
}

async function assertPlainRun(page, plain = new Simulation(HEAVY)) {
  const { positions, time } = await page.$eval(SIM, pausedState);
  assert.deepEqual(positions, [...stepTo(plain, time).positions()]);
}

/** Waits until the first element has taken `count` more steps. */
async function untilSteps(page, count) {
  const end = await page.$eval(SIM, (sim, count) => sim.time + count * sim.simulation.dt, count);
  await until(page, SIM, (sim, end) => sim.time >= end, end);
}

/** Runs in the page: whether the ball is shown more than a step behind, as only a twin makes it. */
async function lagsFar({ simulation }) {
  if (!simulation) return false;
  const reads = [simulation.interpolatedPositions(), simulation.positions()];
  const [[shown], [stepped]] = await Promise.all(reads);
  return stepped - shown > 1.1 * 0.1 * simulation.dt;
}

test("from file://, the ball moves on between steps, and the run has the same bits", async (t) => {
  const { page, errors } = await open(t, fileUrl(`embed.html${HASH}`));
  await secondWorker(page);
  const shown = await page.$eval(SIM, async (element) => {
    const seen = [];
    const isBetween = ({ time, x }, i) => time === seen[i - 1]?.time && x > seen[i - 1].x;
    while (seen.filter(isBetween).length < 5) {
      await new Promise((resolve) => element.addEventListener("frame", resolve, { once: true }));
      const { time } = element;
      seen.push({ time, x: (await element.simulation.interpolatedPositions())[0] });
    }
    return seen;
  });
  for (const [i, { x }] of shown.entries()) assert.ok(i === 0 || x >= shown[i - 1].x - 1e-12);
  await untilLit(page, SIM, 0.0005);
  await assertPlainRun(page);
  assert.deepEqual(errors, []);
});

test("calls keep their order, and no edit or event is lost as second workers come and go", async (t) => {
  const { page, errors } = await open(t, await publish(t, figure()));
  await page.$eval(SIM, async (element) => {
    await element.ready;
    const { simulation } = element;
    const round = async (n) => {
      const calls = [
        ["getBody", 0],
        ["addBody", { position: [n % 7, 4], velocity: [0, 1] }],
        ["applyImpulse", 0, [0, 0.01]],
        ["getBody", 0],
        ["diagnostics"],
        ["removeBody", n + 1],
        ["setForce", 1, { rate: n / 100 }],
        ["events"],
        // A step of the page's own ends the second worker.
        ...(window.wantsStep ? [["step"]] : []),
      ];
      window.wantsStep = false;
      const call = async ([name, ...args]) => {
        const value = await simulation[name](...args);
        window.log.push({ n, name, args, value, time: simulation.time });
      };
      await Promise.all(calls.map(call));
      return calls.map(([name]) => name);
    };
    Object.assign(window, { log: [], sent: [] });
    window.rounds = (async () => {
      for (let n = 0; !element.paused; n++) {
        window.sent.push(...(await round(n)));
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    })();
  });
  const first = await secondWorker(page);
  await page.evaluate("wantsStep = true");
  await eventually(() => !page.workers().includes(first));
  await secondWorker(page);
  await page.$eval(SIM, (sim) => sim.pause());
  const { log, sent } = await page.evaluate("rounds.then(() => ({ log, sent }))");
  assert.deepEqual(
    log.map(({ name }) => name),
    sent,
  );
  const plain = new Simulation(HEAVY);
  for (const [index, { n, name, args, value, time }] of log.entries()) {
    // No step comes between calls that were made together.
    if (n !== log[index - 1]?.n) stepTo(plain, time);
    assert.deepEqual([value, time], [plain[name](...args), plain.time], name);
  }
  assert.ok(log.some(({ name, value }) => name === "events" && value.length > 0));
  await assertPlainRun(page, plain);
  assert.deepEqual(errors, []);
});

test("paused, off screen or hidden, it shows the true state and takes no steps", async (t) => {
  const { page, errors, worker } = await openSplit(t, `${figure()}<p style="height: 300vh">`);
  const hide = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  const scrollAway = (away) =>
    new Promise((resolve) => {
      scrollTo(0, away ? 1000 : 0);
      const done = () => setTimeout(resolve);
      new IntersectionObserver(done).observe(document.querySelector("starwheel-sim"));
    });
  const pause = (paused) => Reflect.set(document.querySelector("starwheel-sim"), "paused", paused);
  const read = async ({ simulation }) => {
    const [shown, stepped] = [
      await simulation.interpolatedPositions(),
      await simulation.positions(),
    ];
    return { time: simulation.time, lag: stepped[0] - shown[0] };
  };
  for (const stop of [pause, scrollAway, hide]) {
    await page.evaluate(stop, true);
    const { time } = await page.$eval(SIM, read);
    // This waits for any steps that are on their way.
    await page.$eval(SIM, (sim) => sim.simulation.diagnostics());
    assert.equal(await framesDrawn(page), 0);
    assert.deepEqual(await page.$eval(SIM, read), { time, lag: 0 });
    await page.evaluate(stop, false);
    await untilBatches(worker);
  }
  await assertPlainRun(page);
  assert.deepEqual(errors, []);
});

test("a reset starts afresh, a light scene ends the second worker, and removal ends both", async (t) => {
  const { page, errors, worker } = await openSplit(t);
  const start = await page.$eval(SIM, (sim) => {
    sim.reset();
    return sim.ready.then(() => sim.time);
  });
  assert.equal(start, 0);
  await eventually(() => !page.workers().includes(worker));
  await secondWorker(page);
  await page.$eval(SIM, (sim) =>
    sim.simulation.ids().then((ids) => sim.simulation.removeBodies(ids.slice(1))),
  );
  await eventually(() => page.workers().length === 1);
  await untilSteps(page, 5);
  await page.$eval(SIM, (sim) => sim.reset());
  await secondWorker(page);
  await page.$eval(SIM, (sim) => sim.remove());
  await eventually(() => page.workers().length === 0);
  assert.deepEqual(errors, []);
});

test("dragging, the camera, sliders, plots, trails and resizing keep the second worker", async (t) => {
  const controls = `${CONTROLS}<starwheel-plot for="f" y="energy"></starwheel-plot>
    <starwheel-slider for="f" bind="air.rate" min="0" max="1">air</starwheel-slider>`;
  const { page, errors, worker } = await openSplit(t, figure('interact="drag zoom"') + controls);
  const [from, to] = [await placeOf(page, SIM, "ball"), await placeOf(page, SIM, [-4, 4])];
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await until(page, SIM, async ({ simulation }) => {
    const { position, fixed } = await simulation.getBody(0);
    return fixed && Math.hypot(position[0] + 4, position[1] - 4) < 0.6;
  });
  await page.mouse.up();
  await until(page, SIM, async ({ simulation }) => !(await simulation.getBody(0)).fixed);

  await page.$eval(SIM, (sim) => {
    sim.setAttribute("view", '{ "trails": true }');
    sim.setAttribute("speed", "2");
    sim.style.width = "400px";
    sim.simulation.dt = 0.05;
  });
  await page.locator(`${SIM} canvas`).press("+");
  await page.getByRole("slider").press("End");
  await until(page, SIM, async ({ simulation, camera, shadowRoot }) => {
    const [, air] = await simulation.forces();
    return air.rate === 1 && camera.width < 16 && shadowRoot.querySelector("canvas").width === 400;
  });
  const legend = () => page.locator("starwheel-plot ul").textContent();
  const before = await legend();
  await eventually(async () => (await legend()) !== before);

  // The twin has had every edit if it takes the steps that a copy takes.
  const pausedSnapshot = async (sim) => {
    sim.pause();
    return [...(await sim.simulation.snapshot())];
  };
  const copy = Simulation.restore(Uint8Array.from(await page.$eval(SIM, pausedSnapshot)));
  await page.$eval(SIM, (sim) => sim.play());
  await untilBatches(worker);
  await assertPlainRun(page, copy);
  assert.deepEqual(errors, []);
});

test("a zoom is not undone by an earlier change of view that waits for a step", async (t) => {
  const { page, errors } = await openSplit(t, figure('interact="zoom"'));
  const width = await page.$eval(SIM, async (sim) => {
    const slowCall = sim.simulation.diagnostics();
    await Promise.resolve();
    sim.setAttribute("view", '{ "width": 10 }');
    const canvas = sim.shadowRoot.querySelector("canvas");
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
    await slowCall;
    await sim.setView({ trails: false });
    return sim.camera.width;
  });
  assertNear([width], [10 / 1.25], 1e-9);
  assert.deepEqual(errors, []);
});

/** Runs in a worker: the engine's next copy of an array ends as a trap does. */
function causeTrap() {
  Uint8Array.prototype.set = () => {
    delete Uint8Array.prototype.set;
    throw new WebAssembly.RuntimeError("unreachable");
  };
}

function crash() {
  setTimeout(() => {
    throw new Error("a planned crash");
  });
}

for (const [fault, cause] of Object.entries({ traps: causeTrap, crashes: crash })) {
  test(`if the second worker ${fault}, the first goes on with the same run`, async (t) => {
    const { page, worker } = await openSplit(t);
    await worker.evaluate(cause);
    await eventually(() => page.workers().length === 1);
    await untilSteps(page, 8);
    assert.deepEqual([page.workers().length, await page.getByRole("alert").count()], [1, 0]);
    await assertPlainRun(page);
  });

  test(`if the first worker ${fault}, the element says so, the second ends, and reset mends it`, async (t) => {
    const { page, worker } = await openSplit(t);
    await page.workers()[0].evaluate(cause);
    assert.match(await page.getByRole("alert").textContent(), /cannot run/);
    await eventually(() => !page.workers().includes(worker));
    await page.$eval(SIM, (sim) => sim.reset());
    await untilRunning(page);
  });
}

test("a step that fails in the second worker gives the error that it gives alone", async (t) => {
  const { page } = await openSplit(t, figure("", { ...HEAVY, bounds: undefined }));
  const { error, snapshot, time } = await page.$eval(SIM, async (element) => {
    const failure = new Promise((resolve) => element.addEventListener("error", resolve));
    element.simulation.addForce({ type: "spring", a: 0, b: 1, length: 1, stiffness: 1e60 });
    const snapshot = [...(await element.simulation.snapshot())];
    const { code, message } = (await failure).detail;
    return { error: { code, message }, snapshot, time: element.time };
  });
  const plain = Simulation.restore(Uint8Array.from(snapshot));
  assert.throws(() => plain.step(100), error);
  assert.equal(time, plain.time);
  await eventually(() => page.workers().length === 1);
});

test("a light scene, one core and a policy that bars workers each get no second worker", async (t) => {
  const headers = { "content-security-policy": "script-src 'self' 'wasm-unsafe-eval'" };
  for (const [scene, cores, options, workers] of [
    [BALL, 2, {}, 1],
    [HEAVY, 1, {}, 1],
    [HEAVY, 2, { headers }, 0],
  ]) {
    const { page, errors } = await open(t, await publish(t, figure("", scene), options), cores);
    await untilRunning(page);
    await untilSteps(page, 15);
    assert.equal(page.workers().length, workers);
    await assertPlainRun(page, new Simulation(scene));
    // The browser itself logs its one refusal.
    assert.equal(errors.length, 1 - workers, `${errors}`);
  }
});

test("in Firefox the element uses a second worker, with the same bits", async (t) => {
  const firefox = await launchFirefox();
  const { page, errors } = await newPage(t, firefox);
  t.after(() => firefox.close());
  await page.evaluateOnNewDocument(claimCores, 2);
  await page.goto(fileUrl(`embed.html${HASH}`));
  await page.waitForSelector(SIM);
  await until(page, SIM, lagsFar);
  await assertPlainRun(page);
  assert.deepEqual(errors, []);
});

test("the playground steps in a worker, with the same bits, and can step and restart", async (t) => {
  const { page, errors } = await open(t, fileUrl(`playground.html${HASH}`), 2, DESKTOP);
  const worker = await secondWorker(page, 0);
  const energy = await page.textContent("#energy");
  await eventually(async () => (await page.textContent("#energy")) !== energy);
  const early = Simulation.restore((await saved(page, "snapshot")).buffer);
  await untilBatches(worker);
  await page.click("#step");
  // The step ends the worker.
  await eventually(() => page.workers().length === 0);
  const late = Simulation.restore((await saved(page, "snapshot")).buffer);
  const plain = new Simulation(HEAVY);
  for (const sim of [early, late]) {
    assert.deepEqual(sim.positions(), stepTo(plain, sim.time).positions());
  }
  await page.click("#pause");
  const next = await secondWorker(page, 0);
  await page.click("#restart");
  await eventually(() => !page.workers().includes(next));
  assert.deepEqual(errors, []);
});

test("in the playground, a drag and a slider reach the worker", async (t) => {
  const { page, errors } = await open(t, fileUrl(`playground.html${HASH}`), 2, DESKTOP);
  const worker = await secondWorker(page, 0);
  await showTab(page, "tune");
  await page.getByLabel("rate").fill("1000");
  await untilBatches(worker);
  const { centre, radius } = await redBall(page);
  const target = [centre[0] - 8 * radius, centre[1] - 2 * radius];
  await page.mouse.move(...centre);
  await page.mouse.down();
  await page.mouse.move(...target, { steps: 3 });
  await eventually(async () => Math.abs((await redBall(page)).centre[0] - target[0]) < 2);
  await page.mouse.up();
  await untilBatches(worker);
  // The air has stopped the ball.
  assertNear((await redBall(page)).centre, target, 3);
  assert.deepEqual(errors, []);
});
