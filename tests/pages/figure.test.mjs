// The element as a figure: its view, its starting time, the reader's input, stills and video.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumForTests, openPage } from "../support/browser.mjs";
import {
  BALL,
  dragFinger,
  dragMouse,
  placeOf,
  publish,
  SCRIPT,
  simTag,
  until,
} from "../support/post.mjs";

const browser = await chromiumForTests();

const SIM = "starwheel-sim";
const GAP = '<div style="height: 4000px"></div>';
/** The picture is 400 by 300, so a unit of BALL's is 25 pixels. */
const SMALL = { viewport: { width: 416, height: 400 }, hasTouch: true };

async function open(t, body) {
  const opened = await openPage(t, browser, await publish(t, SCRIPT + body + GAP), SMALL);
  await opened.page.$eval(SIM, (sim) => sim.ready.catch(() => {}));
  return opened;
}

function assertNear(found, wanted, within = 1e-6) {
  const gap = Math.hypot(...wanted.map((x, axis) => x - found[axis]));
  assert.ok(gap < within, `${found} is not ${wanted}`);
}

/** Runs in the page: the size of the element's PNG, and the colour at a point of the world. */
async function stillAt(sim, point) {
  const blob = await sim.toBlob();
  const image = await createImageBitmap(blob);
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return [blob.type, image.width, ...context.getImageData(...sim.toScreen(point), 1, 1).data];
}

test("view and setView change only their keys, and outlast a restart", async (t) => {
  const { page, errors } = await open(t, simTag(`paused view='{"background": "#f00"}'`));
  assert.deepEqual(await page.$eval(SIM, stillAt, [0, 0]), ["image/png", 400, 255, 0, 0, 255]);
  const seen = await page.$eval(SIM, async (sim) => {
    await sim.setView({ width: 8, tilt: Math.PI / 3 });
    const refusal = await sim.setView({ widht: 1 }).catch(({ message }) => message);
    sim.reset();
    await sim.ready;
    return { refusal, view: sim.view, width: sim.camera.width, place: sim.toScreen([3, 2]) };
  });
  assert.match(seen.refusal, /widht/);
  assert.deepEqual(seen.view, { background: "#f00", width: 8, tilt: Math.PI / 3 });
  assertNear([seen.width, ...seen.place], [8, 200 + 3 * 50, 150 - 2 * 50 * Math.cos(Math.PI / 3)]);
  assert.deepEqual((await page.$eval(SIM, stillAt, [3, 2])).slice(2), [255, 255, 255, 255]);

  await page.$eval(SIM, async (sim) => {
    await sim.simulation.step(4);
    sim.view = { center: Float64Array.of(3, 2) };
  });
  await until(page, SIM, (sim) => sim.camera.center[0] === 3 && sim.camera.width === 16);
  assert.deepEqual([await page.$eval(SIM, (sim) => sim.time), errors], [0.1, []]);

  const kept = await page.$eval(SIM, async (sim) => {
    Object.assign(sim, { view: null, scene: { dimensions: 3 } });
    const refusal = await sim.setView({ tilt: 1 }).catch(({ code }) => code);
    return [refusal, sim.view, (await sim.toBlob()).type];
  });
  assert.deepEqual(kept, ["invalid-input", {}, "image/png"]);
});

test("a wrong view, interact or start says why in place, until it is mended", async (t) => {
  const { page, errors } = await open(t, simTag("paused"));
  for (const [name, value, message] of [
    ["view", "{width: 1}", /view must be JSON/],
    ["view", '{"<b>tlit</b>": 1}', /<b>tlit<\/b>/],
    ["interact", "drag spin", /one of drag, pan, zoom, orbit, got "spin"/],
    ["start", "soon", /start.*"soon"/],
    ["start", "1e30", /start must be from 0 to 25000/],
  ]) {
    await page.$eval(SIM, (sim, pair) => sim.setAttribute(...pair), [name, value]);
    await page.getByRole("alert").filter({ hasText: message }).waitFor();
    await page.$eval(SIM, (sim, name) => sim.removeAttribute(name), name);
    await page.getByRole("alert").waitFor({ state: "hidden" });
  }
  assert.deepEqual(errors, []);
});

test("it opens at `start`, after the changes that `setup` makes", async (t) => {
  const { page } = await open(t, simTag('paused start="10"'));
  const state = (sim) =>
    sim.ready.then(() => sim.simulation.positions()).then((at) => [sim.time, ...at]);
  assertNear(await page.$eval(SIM, state), [10, 3.1, 2]);
  await page.$eval(SIM, (sim) => {
    sim.addEventListener("setup", ({ detail: { simulation, waitUntil } }) =>
      waitUntil(simulation.forces().then(() => simulation.setBody(0, { velocity: [0, 1] }))),
    );
    sim.reset();
  });
  assertNear(await page.$eval(SIM, state), [10, 3, 12]);
});

test("mouse, finger and keys each drag a body, and say so", async (t) => {
  const { page, errors } = await open(t, simTag('paused interact="drag"'));
  await page.$eval(SIM, (sim) => {
    window.heard = [];
    for (const type of ["grab", "release"]) {
      sim.addEventListener(type, ({ detail }) => heard.push(`${type} ${detail.id}`));
    }
  });
  const positionAfter = async (drags) => {
    await page.waitForFunction((count) => heard.length === count, 2 * drags);
    return page.$eval(SIM, async (sim) => [...(await sim.simulation.positions())]);
  };
  await dragMouse(page, await placeOf(page, SIM, [3, 2]), [-100, 50]);
  assertNear(await positionAfter(1), [-1, 0]);
  await dragFinger(page, await placeOf(page, SIM, [-1, 0]), [0, -100]);
  assertNear(await positionAfter(2), [-1, 4]);
  for (const key of ["Enter", "ArrowDown", "Enter"]) await page.locator("canvas").press(key);
  assertNear(await positionAfter(3), [-1, 4 - 24 / 25]);
  const [heard, scrolled] = await page.evaluate(() => [heard, scrollY]);
  assert.deepEqual([heard.slice(0, 2), scrolled, errors], [["grab 0", "release 0"], 0, []]);
});

test("keys that come before the worker has picked a body still move it", async (t) => {
  const { page, errors } = await open(t, simTag('paused interact="drag"'));
  const position = await page.$eval(SIM, async (sim) => {
    const canvas = sim.shadowRoot.querySelector("canvas");
    const released = new Promise((resolve) => sim.addEventListener("release", resolve));
    for (const key of ["Enter", "ArrowDown", "Enter", "Enter", "ArrowDown", "Escape"]) {
      canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }
    await released;
    await new Promise((resolve) => sim.addEventListener("release", resolve));
    return [...(await sim.simulation.positions())];
  });
  assertNear(position, [3, 2 - (2 * 24) / 25]);
  assert.deepEqual(errors, []);
});

test("while it runs, a held body follows the pointer as far as the wall", async (t) => {
  const room = { ...BALL, bounds: { min: [-5, -5], max: [5, 5] } };
  const { page, errors } = await open(t, simTag('interact="drag"', room));
  await page.mouse.move(...(await placeOf(page, SIM, [3, 2])));
  await page.mouse.down();
  await page.mouse.move(...(await placeOf(page, SIM, [-7, 0])), { steps: 3 });
  await until(page, SIM, async ({ simulation }) => (await simulation.positions())[0] < -3.999);
  const held = await page.$eval(SIM, ({ simulation }) => simulation.getBody(0));
  assertNear(held.position, [-4, 0], 0.01);
  await page.mouse.up();
  await until(page, SIM, async ({ simulation }) => !(await simulation.getBody(0)).fixed);
  assert.deepEqual(errors, []);
});

test("the wheel zooms only with Ctrl or the focus, and Restart undoes the reader's moves", async (t) => {
  const tag = simTag(`paused controls interact="pan zoom" view='{"width": 20}'`);
  const { page, errors } = await open(t, tag);
  const widthOf = () => page.$eval(SIM, (sim) => sim.ready.then(() => sim.camera.width));
  await page.mouse.move(200, 200);
  await page.mouse.wheel(0, 50);
  await page.waitForFunction(() => scrollY === 50);
  assert.equal(await widthOf(), 20);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -50);
  await page.keyboard.up("Control");
  await until(page, SIM, (sim) => sim.camera.width < 19);
  const zoomed = await widthOf();
  await page.$eval(SIM, (sim) => sim.reset());
  assert.equal(await widthOf(), zoomed);
  await page.getByRole("button", { name: "Restart" }).click();
  assert.equal(await widthOf(), 20);
  await dragMouse(page, [200, 150], [40, 0]);
  await until(page, SIM, (sim) => Math.abs(sim.camera.center[0] + 2) < 1e-6);
  await page.keyboard.press("0");
  await until(page, SIM, ({ camera }) => camera.center[0] === 0 && camera.width === 20);
  assert.deepEqual(errors, []);
});

test("record gives a video of the moving picture, even off screen", async (t) => {
  const fast = { ...BALL, view: { ...BALL.view, background: "#00f" } };
  const { page, errors } = await open(t, GAP + simTag("", fast));
  const [type, width, blue, time, refusal] = await page.$eval(SIM, async (sim) => {
    const blob = await sim.record(1.5);
    const video = Object.assign(document.createElement("video"), { muted: true });
    video.src = URL.createObjectURL(blob);
    await video.play();
    await new Promise((resolve) => video.addEventListener("ended", resolve));
    const context = new OffscreenCanvas(9, 9).getContext("2d");
    context.drawImage(video, 0, 0);
    const refusal = await sim.record(-1).catch(({ code }) => code);
    return [
      blob.type,
      video.videoWidth,
      context.getImageData(4, 4, 1, 1).data[2],
      sim.time,
      refusal,
    ];
  });
  assert.match(type, /^video\//);
  assert.deepEqual(
    [width, blue > 230, time > 0, refusal, errors],
    [400, true, true, "invalid-input", []],
  );
});
