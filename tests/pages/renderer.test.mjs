// The renderer follows its canvas's size and the screen's pixel ratio.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumForTests, openPage } from "../support/browser.mjs";
import { assertNear } from "../support/library.mjs";
import { BALL, publish, SCRIPT } from "../support/post.mjs";

const browser = await chromiumForTests();

/** Runs in the page: draws a few times, and finds the ball's centre among the canvas's pixels. */
async function drawBall(scene) {
  await Starwheel.init();
  const canvas = document.querySelector("canvas");
  window.renderer = new Starwheel.Renderer(canvas);
  window.sim = new Starwheel.Simulation(scene);
  for (let i = 0; i < 3; i++) renderer.draw(sim);
  const { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  let [light, x, y] = [0, 0, 0];
  for (let i = 0; i < width * height; i++) {
    light += data[4 * i];
    x += data[4 * i] * ((i % width) + 0.5);
    y += data[4 * i] * (Math.floor(i / width) + 0.5);
  }
  return { size: [width, height], ball: [x / light / width, y / light / height] };
}

async function openCanvas(t, attributes, deviceScaleFactor) {
  const body = `${SCRIPT}<canvas ${attributes}></canvas><style>body { margin: 0 }</style>`;
  const { page } = await openPage(t, browser, await publish(t, body), { deviceScaleFactor });
  return { page, ...(await page.evaluate(drawBall, BALL)) };
}

/** Each canvas shows a picture 400 by 300 CSS pixels in size, at this distance from the corner. */
const canvases = [
  ['width="400" height="300"', 0],
  ['style="width: 400px; height: 300px"', 0],
  ['width="40" height="30" style="width: 400px"', 0],
  ['style="width: 400px; height: 300px; border: 7px solid; padding: 3px"', 10],
  ['style="width: 200px; height: 150px; transform: scale(2); transform-origin: 0 0"', 0],
];

for (const [index, [attributes, inset]] of canvases.entries()) {
  const ratio = index % 2 ? 1.5 : 2;
  test(`<canvas ${attributes}> at ratio ${ratio} is sharp, and the pointer is true`, async (t) => {
    const { page, size, ball } = await openCanvas(t, attributes, ratio);
    assertNear(size, [400 * ratio, 300 * ratio], 0);
    assertNear([(await page.locator("canvas").boundingBox()).width], [400 + 2 * inset], 0);
    const drawnAt = [400 * ball[0], 300 * ball[1]];
    assertNear(drawnAt, [275, 100], 0.1);
    assertNear(await page.evaluate(() => renderer.toScreen([3, 2])), drawnAt, 0.1);
    const pointer = drawnAt.map((pixels) => pixels + inset);
    assertNear(await page.evaluate((at) => renderer.toWorld(...at), pointer), [3, 2], 0.01);
  });
}

test("its view overrides the scene's key by key, and a bad one changes nothing", async (t) => {
  const { page } = await openCanvas(t, 'width="400" height="300"', 1);
  await page.evaluate(() => Reflect.set(renderer, "view", { yDown: true }));
  await assert.rejects(
    page.evaluate(() => Reflect.set(renderer, "view", { width: -1 })),
    /width/,
  );
  const seen = await page.evaluate(() => {
    renderer.draw(sim);
    return [renderer.view, renderer.camera.width, renderer.toScreen([3, 2]).map(Math.round)];
  });
  assert.deepEqual(seen, [{ yDown: true }, 16, [275, 200]]);
});

test("an OffscreenCanvas past 16 million pixels is drawn smaller and scaled", async (t) => {
  const { page } = await openCanvas(t, "", 1);
  const seen = await page.evaluate(() => {
    const canvas = new OffscreenCanvas(4800, 3600);
    const large = new Starwheel.Renderer(canvas);
    large.draw(sim);
    const pixel = (x, y) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
    return [large.toScreen([3, 2]), pixel(3300, 1200), pixel(4790, 3590)];
  });
  assertNear(seen.flat(), [3300, 1200, 255, 255, 255, 255, 0, 0, 0, 255], 1);
});

test("setView changes only the keys given, and the pointer is true under a tilt", async (t) => {
  const { page } = await openCanvas(t, 'width="400" height="300"', 1);
  const [view, camera, drawnAt, under] = await page.evaluate(() => {
    renderer.view = { background: "#ffffff", height: 99, trails: true };
    renderer.setView({ tilt: Math.PI / 3, roll: Math.PI / 2, width: 16 });
    renderer.setView({ height: null, trails: undefined });
    renderer.draw(sim);
    return [renderer.view, renderer.camera, renderer.toScreen([3, 2]), renderer.toWorld(175, 75)];
  });
  const [tilt, roll] = [Math.PI / 3, Math.PI / 2];
  assert.deepEqual(view, { background: "#ffffff", trails: true, width: 16, tilt, roll });
  assertNear([camera.tilt, camera.roll, ...drawnAt, ...under], [tilt, roll, 175, 75, 3, 2], 1e-9);
  await assert.rejects(
    page.evaluate(() => renderer.setView({ tlit: null })),
    /tlit.*tilt/,
  );
});

test("the canvas draws the clock, as text", async (t) => {
  const { page } = await openCanvas(t, 'width="400" height="300"', 2);
  const [without, short, long] = await page.evaluate(() =>
    [false, true, { unit: "<b>years</b>" }].map((clock) => {
      renderer.setView({ clock });
      renderer.draw(sim);
      const context = document.querySelector("canvas").getContext("2d");
      const { data } = context.getImageData(0, 0, 400, 70);
      return data.filter((level, index) => index % 4 === 0 && level > 128).length;
    }),
  );
  assert.ok(without === 0 && short > 50 && long > 2 * short, `${without}, ${short}, ${long}`);
});
