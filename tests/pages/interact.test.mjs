// www/src/interact in a page that scrolls, with commands that are answered late, as by a worker.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { chromiumForTests, openPage } from "../support/browser.mjs";
import { assertNear } from "../support/library.mjs";
import { root } from "../support/paths.mjs";
import { smallPhone, touchScreen } from "../support/play.mjs";
import { drag } from "../support/playground.mjs";
import { publish, SCRIPT } from "../support/post.mjs";

const browser = await chromiumForTests();
const { outputFiles } = await build({
  stdin: {
    contents: 'export * from "./input.ts"; export * from "./manipulator.ts"',
    resolveDir: join(root, "www/src/interact"),
  },
  bundle: true,
  globalName: "Interact",
  write: false,
});

/** Runs in the page. The picture is 400 pixels and 20 units wide, with a ball at (300, 200). */
async function setUp(modes) {
  await Starwheel.init();
  const canvas = document.querySelector("canvas");
  const view = { center: [0, 0], width: 20 };
  const sim = new Starwheel.Simulation({ bodies: [{ position: [5, 0], radius: 1 }], view });
  // Like a worker's, this renderer knows nothing of the page.
  const renderer = new Starwheel.Renderer(new OffscreenCanvas(400, 400));
  const changed = () => renderer.draw(sim);
  changed();
  const manipulator = new Interact.Manipulator({ sim, renderer, timeScale: 0, changed });
  let queue = new Promise((resolve) => (globalThis.startAnswering = resolve));
  const late = (name, args) =>
    (queue = queue.then(() => manipulator[name](...structuredClone(args))));
  const events = [];
  Interact.connectInput(canvas, {
    commands: new Proxy(
      {},
      {
        get:
          (_, name) =>
          (...args) =>
            late(name, args),
      },
    ),
    allows: (mode) => modes.includes(mode),
    pageScrolls: true,
    onGrab: (id) => events.push(`grab ${id}`),
    onRelease: (id) => events.push(`release ${id}`),
    onError: reportError,
  });
  Object.assign(globalThis, { sim, renderer, events });
}

async function openFigure(t, modes, options = { viewport: { width: 400, height: 600 } }) {
  const body = `<style>body { margin: 0; height: 3000px }</style>
    <canvas style="display: block; width: 400px; height: 400px"></canvas>
    ${SCRIPT}<script src="/interact.js"></script>`;
  const url = await publish(t, body, { files: { "/interact.js": outputFiles[0].text } });
  const { page, errors } = await openPage(t, browser, url, options);
  await page.evaluate(setUp, modes);
  t.after(() => assert.deepEqual(errors, []));
  return page;
}

test("a drag that ends before its pick is answered still moves the body", async (t) => {
  const page = await openFigure(t, ["drag", "pan"]);
  await drag(page, [300, 200], [240, 160]);
  await page.evaluate("startAnswering()");
  await page.waitForFunction("events.length === 2 && !sim.getBody(0).fixed");
  assertNear(await page.evaluate("sim.getBody(0).position"), [2, 2], 1e-9);
  assert.deepEqual(await page.evaluate("[events, renderer.view]"), [["grab 0", "release 0"], {}]);
});

test("the wheel scrolls the page, and zooms only with Ctrl or the focus", async (t) => {
  const page = await openFigure(t, ["zoom"]);
  await page.evaluate("startAnswering()");
  await page.mouse.move(50, 50);
  await page.mouse.wheel(0, 100);
  await page.waitForFunction("scrollY === 100");
  assert.deepEqual(await page.evaluate("renderer.view"), {});
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -20);
  await page.keyboard.up("Control");
  await page.waitForFunction("renderer.camera.width < 20");
  await page.mouse.click(50, 50);
  await page.mouse.wheel(0, 200);
  await page.waitForFunction("renderer.camera.width > 20");
  // Without `pan` the middle stays where it is, and the arrows are left to the page.
  assert.deepEqual(await page.evaluate("[scrollY, renderer.camera.center]"), [100, [0, 0]]);
  await page.keyboard.press("ArrowDown");
  await page.waitForFunction("scrollY > 100");
});

test("a vertical swipe scrolls the page, unless it starts on a body; a pinch zooms", async (t) => {
  const page = await openFigure(t, ["drag", "zoom"], smallPhone(400, 600));
  const touch = await touchScreen(page);
  const swipeUp = async (x) => {
    for (const y of [200, 170, 140, 100]) await touch([x, y]);
    await touch();
  };
  await swipeUp(300);
  await page.evaluate("startAnswering()");
  await page.waitForFunction("events.length === 2 && !sim.getBody(0).fixed");
  assertNear(await page.evaluate("[scrollY, ...sim.getBody(0).position]"), [0, 5, 5], 1e-9);

  for (const reach of [40, 60, 80]) await touch([100, 200 - reach], [100, 200 + reach]);
  await touch();
  await page.waitForFunction("Math.abs(renderer.camera.width - 10) < 1e-9 && scrollY === 0");

  await swipeUp(100);
  await page.waitForFunction("scrollY > 0");
  assert.equal(await page.evaluate("events.length"), 2);
});

test("a pan in a turning frame changes followOffset, and the picture keeps to the pointer", async (t) => {
  const page = await openFigure(t, ["pan"]);
  await page.evaluate(() => {
    const other = sim.addBody({ position: [5, 3] });
    renderer.setView({ follow: 0, corotate: [0, other] });
    renderer.draw(sim);
    startAnswering();
  });
  await page.mouse.move(100, 100);
  await page.mouse.down();
  await page.mouse.move(140, 120, { steps: 4 });
  await page.mouse.up();
  await page.waitForFunction(() => renderer.toScreen([5, 0])[0] > 239);
  const seen = await page.evaluate(() => [renderer.view.followOffset, renderer.toScreen([5, 0])]);
  assertNear(seen.flat(), [-2, 1, 240, 220], 1e-6);
});
