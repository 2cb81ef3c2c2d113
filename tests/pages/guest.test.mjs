// The element is a good guest: it works only when watched, and leaves the page alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumForTests, newPage, openPage, phone } from "../support/browser.mjs";
import { framesDrawn, publish, SCRIPT, simTag, untilLit, untilRunning } from "../support/post.mjs";

const browser = await chromiumForTests(["--js-flags=--expose-gc"]);

const GAP = '<div style="height: 4000px"></div>';
const timeOf = (page) => page.$eval("starwheel-sim", (sim) => sim.time);

/** Runs in the page: puts the screen's refreshes in the test's hands, as `refresh(time)`. */
function takeOverRefreshes() {
  const waiting = new Map();
  let handle = 0;
  window.requestAnimationFrame = (callback) => waiting.set(++handle, callback) && handle;
  window.cancelAnimationFrame = (handle) => waiting.delete(handle);
  window.isAnimating = () => waiting.size > 0;
  window.refresh = async (time) => {
    const due = [...waiting.values()];
    waiting.clear();
    for (const callback of due) callback(time);
    await document.querySelector("starwheel-sim").simulation.forces();
  };
}

async function openByHand(t, attributes) {
  const { page } = await newPage(t, browser);
  await page.addInitScript(takeOverRefreshes);
  await page.goto(await publish(t, SCRIPT + simTag(`style="width: 80px" ${attributes}`)));
  await page.waitForFunction(() => isAnimating(), null, { polling: 20 });
  return page;
}

for (const [rate, speed] of [
  [60, 1],
  [144, 1],
  [240, 1],
  [60, 0.5],
]) {
  test(`a second at ${rate} Hz and speed ${speed} is ${40 * speed} steps`, async (t) => {
    const page = await openByHand(t, `speed="${speed}"`);
    await page.evaluate(async (rate) => {
      for (let i = 0; i <= rate; i++) await refresh((1000 * i) / rate);
    }, rate);
    assert.ok(Math.abs((await timeOf(page)) - speed) < 0.0251, `${await timeOf(page)}`);
  });
}

test("the view attribute's timeScale sets the pace", async (t) => {
  const page = await openByHand(t, `view='{"timeScale": 0.25}'`);
  await page.evaluate(async () => {
    for (let i = 0; i <= 10; i++) await refresh(100 * i);
  });
  assert.ok(Math.abs((await timeOf(page)) - 0.25) < 0.0251, `${await timeOf(page)}`);
});

test("after an hour with no refresh there is no burst, and it runs on", async (t) => {
  const page = await openByHand(t, "");
  await page.evaluate(async () => {
    for (const time of [0, 30, 60, 3_600_000]) await refresh(time);
  });
  const back = await timeOf(page);
  assert.ok(back < 0.3, `${back}`);
  await page.evaluate(() => refresh(3_600_030));
  assert.ok((await timeOf(page)) > back);
});

test("off screen it keeps its space and does no work", async (t) => {
  const { page } = await openPage(t, browser, await publish(t, SCRIPT + GAP + simTag()));
  assert.deepEqual([await framesDrawn(page), page.workers().length], [0, 0]);
  const reserved = (await page.locator("starwheel-sim").boundingBox()).height;
  await page.locator("starwheel-sim").scrollIntoViewIfNeeded();
  await page.waitForFunction(() => document.querySelector("starwheel-sim").time > 0);
  assert.ok(reserved > 300);
  assert.equal((await page.locator("starwheel-sim").boundingBox()).height, reserved);
  assert.ok((await framesDrawn(page)) > 0);
  await page.evaluate(() => scrollTo(0, 0));
  assert.equal(await framesDrawn(page), 0);
});

test("with reduced motion it is a still picture with a play button", async (t) => {
  const url = await publish(t, SCRIPT + simTag());
  const { page } = await openPage(t, browser, url, { reducedMotion: "reduce" });
  await untilLit(page, "starwheel-sim", 0.01);
  assert.deepEqual([await framesDrawn(page), await timeOf(page)], [0, 0]);
  await page.getByRole("button", { name: "Play" }).click();
  await untilRunning(page);
});

test("paused by hand, it stays paused and drawn through scrolling and resizing", async (t) => {
  const { page } = await openPage(t, browser, await publish(t, SCRIPT + simTag("controls") + GAP));
  await untilRunning(page);
  await page.getByRole("button", { name: "Pause" }).press("Space");
  assert.equal(await framesDrawn(page), 0);
  const pausedAt = await timeOf(page);
  await page.evaluate(() => scrollTo(0, 4000));
  await framesDrawn(page);
  await page.evaluate(() => scrollTo(0, 0));
  await page.setViewportSize({ width: 516, height: 600 });
  await page.waitForFunction(
    () => document.querySelector("starwheel-sim").shadowRoot.querySelector("canvas").width === 500,
  );
  await untilLit(page, "starwheel-sim", 0.01);
  assert.deepEqual([await framesDrawn(page), await timeOf(page)], [0, pausedAt]);
  await page.getByRole("button", { name: "Play" }).press("Enter");
  await untilRunning(page);
});

test("the wheel and a finger scroll the page past it", async (t) => {
  const url = await publish(t, SCRIPT + simTag("controls") + GAP);
  const { page } = await openPage(t, browser, url, phone);
  await untilRunning(page);
  const devtools = await page.context().newCDPSession(page);
  for (const [step, y] of [250, 200, 150, 100, 50, null].entries()) {
    const type = step === 0 ? "touchStart" : y ? "touchMove" : "touchEnd";
    await devtools.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: y ? [{ x: 200, y }] : [],
    });
  }
  await page.waitForFunction(() => scrollY > 100);

  const desktop = (await openPage(t, browser, url)).page;
  await untilRunning(desktop);
  await desktop.mouse.move(200, 200);
  await desktop.mouse.wheel(0, 300);
  await desktop.waitForFunction(() => scrollY > 200);
});

/** Runs in the page: keeps the workers and the animation frames that are alive in `alive`. */
function countResources() {
  const [workers, animations] = [new Set(), new Set()];
  const { Worker, requestAnimationFrame, cancelAnimationFrame } = window;
  window.alive = { workers, animations };
  window.Worker = class extends Worker {
    counted = workers.add(this);
    terminate() {
      workers.delete(this);
      super.terminate();
    }
  };
  window.requestAnimationFrame = (callback) => {
    const handle = requestAnimationFrame((time) => animations.delete(handle) && callback(time));
    return animations.add(handle) && handle;
  };
  window.cancelAnimationFrame = (handle) =>
    animations.delete(handle) && cancelAnimationFrame(handle);
}

/** Runs in the page: mounts and removes elements, and returns what is left of them. */
async function mountAndRemove() {
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const mount = async (round) => {
    const element = document.createElement("starwheel-sim");
    element.setAttribute("preset", "classic");
    element.style.width = "80px";
    document.body.append(element);
    // Every fifth loads and runs; the others go at various moments while they load.
    const { ready } = element;
    await (round % 5 === 4 ? ready.then(() => pause(20)) : pause(2 * (round % 5)));
    element.remove();
    return new WeakRef(element);
  };
  const references = [];
  for (let round = 0; round < 200; round++) references.push(await mount(round));
  const elements = () => references.filter((reference) => reference.deref()).length;
  for (let tries = 0; tries < 100 && alive.workers.size + elements() > 0; tries++) {
    await pause(50);
    await gc({ type: "major", execution: "async" });
  }
  return { workers: alive.workers.size, animations: alive.animations.size, elements: elements() };
}

test("mounted and removed 200 times, it leaves no worker, timer or element behind", async (t) => {
  const { page, errors } = await openPage(t, browser, await publish(t, SCRIPT));
  await page.evaluate(countResources);
  assert.deepEqual(await page.evaluate(mountAndRemove), { workers: 0, animations: 0, elements: 0 });
  assert.deepEqual(errors, []);
});
