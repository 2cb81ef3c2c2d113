// www/index.html, opened from a file as the README says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  accessibilityFaults,
  chromiumForTests,
  fileUrl,
  newPage,
  openPage,
  phone,
} from "../support/browser.mjs";
import { assertNear, Simulation } from "../support/library.mjs";
import { root } from "../support/paths.mjs";
import { misfits, smallPhone, touchScreen } from "../support/play.mjs";
import { drag } from "../support/playground.mjs";
import { publish, SCRIPT, untilLit } from "../support/post.mjs";

const browser = await chromiumForTests();

const INDEX = fileUrl("index.html");
const picture = (page) => page.$eval("canvas", (canvas) => canvas.toDataURL());
const stars = async (page) => Number((await page.textContent("#count + span")).replaceAll(",", ""));
const speed = (page) => page.getAttribute("#speed", "aria-valuetext");

/** Opens the page paused, with what it last drew in the globals `sim` and `renderer`. */
async function openPaused(t, options = { viewport: { width: 500, height: 600 } }) {
  const opened = await openPage(t, browser, INDEX, { reducedMotion: "reduce", ...options });
  await opened.page.waitForSelector("#strip");
  await opened.page.evaluate(() => {
    const { draw } = Starwheel.Renderer.prototype;
    Starwheel.Renderer.prototype.draw = function (sim) {
      draw.call(this, sim);
      Object.assign(globalThis, { sim, renderer: this });
    };
    dispatchEvent(new Event("resize"));
  });
  await opened.page.waitForFunction("globalThis.sim");
  return opened;
}

for (const [name, options] of Object.entries({ desktop: {}, phone })) {
  test(`on a ${name} the galaxy fills the window and turns, on the mesh solver`, async (t) => {
    const { page, errors } = await openPage(t, browser, INDEX, options);
    await page.getByText(/[\d.]+ ms a step · mesh solver/).waitFor();
    await untilLit(page, "canvas", 0.02);
    const { width, height } = page.viewportSize();
    assert.deepEqual(await page.locator("canvas").boundingBox(), { x: 0, y: 0, width, height });
    const strip = await page.locator("#strip").boundingBox();
    assert.ok(strip.x >= 0 && strip.x + strip.width <= width && strip.y + strip.height <= height);
    const before = await picture(page);
    await page.waitForFunction(
      (old) => document.querySelector("canvas").toDataURL() !== old,
      before,
    );
    await page.getByRole("button", { name: "Pause" }).click();
    assert.deepEqual([await accessibilityFaults(page), errors], [[], []]);
  });
}

test("the strip switches scene, count and speed, and pauses", async (t) => {
  const { page, errors } = await openPage(t, browser, INDEX, {
    viewport: { width: 500, height: 500 },
  });
  await page.getByRole("radio", { name: "Classic" }).check();
  await page.getByText("direct solver").waitFor();
  assert.deepEqual([await stars(page), await speed(page)], [50, "100×"]);
  await page.getByRole("slider", { name: "Stars" }).press("ArrowRight");
  await page.getByRole("slider", { name: "Speed" }).press("End");
  assert.deepEqual([await stars(page), await speed(page)], [100, "1000×"]);
  await page.getByRole("button", { name: "Pause" }).click();
  const paused = await picture(page);
  await page.waitForTimeout(200);
  assert.equal(await picture(page), paused);
  await page.getByRole("radio", { name: "Galaxy" }).check();
  await page.getByRole("slider", { name: "Stars" }).press("End");
  await untilLit(page, "canvas", 0.1);
  assert.deepEqual([await stars(page), errors], [1_000_000, []]);
});

test("a second click on Classic restarts it, and no reading outlives its scene", async (t) => {
  const { page } = await openPaused(t);
  await page.getByRole("radio", { name: "Classic" }).click();
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByText("direct solver").waitFor();
  await page.getByRole("button", { name: "Pause" }).click();
  assert.ok((await page.evaluate("sim.time")) > 0);
  // The global keeps the old simulation, which the click disposes of, until the next picture.
  await page.evaluate("void (globalThis.previous = sim)");
  await page.getByRole("radio", { name: "Classic" }).click();
  await page.waitForFunction("sim !== previous && sim.time === 0");
  assert.equal(await page.textContent("#timing"), "Paused");
});

test("it opens face on; a drag tilts and turns, and the wheel and a pinch zoom", async (t) => {
  const { page, errors } = await openPaused(t, smallPhone(500, 600));
  const camera = async () => {
    const { tilt, roll, width, center } = await page.evaluate(async () => {
      await new Promise((drawn) => setTimeout(drawn, 30));
      return renderer.camera;
    });
    return [tilt, roll, width, ...center];
  };
  const start = await camera();
  assert.deepEqual(start.slice(0, 2), [0, 0]);
  // The lower half is pushed up and to the right, which turns the picture counter-clockwise.
  await drag(page, [250, 350], [300, 200]);
  assertNear(await camera(), [0.9, 0.3, start[2], 0, 0], 1e-6);
  const touch = await touchScreen(page);
  for (const reach of [40, 60, 80]) await touch([150 - reach, 200], [150 + reach, 200]);
  await touch();
  assertNear(await camera(), [0.9, 0.3, start[2] / 2, 0, 0], 1e-6);
  await page.mouse.wheel(0, 200);
  await page.waitForFunction((width) => renderer.camera.width > 0.7 * width, start[2]);
  await page.getByRole("radio", { name: "Galaxy" }).click();
  assert.deepEqual([await camera(), errors], [start, []]);
});

test("each scene on offer is its preset, with the stars that the slider reads", async (t) => {
  const { page, errors } = await openPaused(t);
  const names = await page.$$eval("#scenes input", (inputs) => inputs.map(({ value }) => value));
  assert.deepEqual(names, ["galaxy", "barred", "whirlpool", "andromeda", "merger", "classic"]);
  for (const name of names) {
    await page.evaluate("sim = null");
    await page.click(`[value="${name}"]`);
    await page.waitForFunction("sim");
    const [count, view] = await page.evaluate("[sim.count, sim.view]");
    assert.deepEqual([count, view], [await stars(page), Simulation.presetScene(name).view], name);
  }
  assert.deepEqual(errors, []);
});

test("a speed that the device cannot reach is shown with the true one", async (t) => {
  const { page } = await openPaused(t);
  await page.getByRole("radio", { name: "Classic" }).click();
  for (const name of ["Stars", "Speed"]) await page.getByRole("slider", { name }).press("End");
  await page.getByRole("button", { name: "Play" }).click();
  // That would be two billion pairs in each 25 ms.
  const reading = await page.getByText(/× of 1000×/).textContent();
  assert.ok(Number.parseFloat(reading) < 200, reading);
});

test("on small phones the links and controls fit, clear of the core and the notch", async (t) => {
  const { page } = await openPaused(t, smallPhone(568, 320));
  const devtools = await page.context().newCDPSession(page);
  for (const [width, height, side] of [
    [568, 320, 0],
    [320, 568, 0],
    [812, 375, 44],
  ]) {
    await page.setViewportSize({ width, height });
    await devtools.send("Emulation.setSafeAreaInsetsOverride", {
      insets: { left: side, right: side },
    });
    assert.deepEqual(await misfits(page, "nav a, #strip, #strip label, #pause"), []);
    const [picture, panel, title, links] = await Promise.all(
      ["canvas", "#strip", "h1", "nav"].map((part) => page.locator(part).boundingBox()),
    );
    const [x, y] = [picture.x + picture.width / 2, picture.y + picture.height / 2];
    assert.ok(x > panel.x + panel.width + 60 || y < panel.y - 60, `the core at ${width}`);
    assert.ok(Math.min(panel.x, title.x, width - links.x - links.width) >= side);
  }
});

test("a slow device starts with fewer stars", async (t) => {
  const counts = [];
  for (const millisecondsPerStep of [1, 40]) {
    const { page } = await newPage(t, browser, { reducedMotion: "reduce" });
    await page.addInitScript((tick) => {
      let readings = 0;
      performance.now = () => tick * readings++;
    }, millisecondsPerStep);
    await page.goto(INDEX);
    await page.getByRole("button", { name: "Play" }).waitFor();
    counts.push(await stars(page));
  }
  assert.deepEqual(counts, [200_000, 20_000]);
});

test("classic follows the article's rules, in plain JavaScript, to rounding", async (t) => {
  const files = { "/article.mjs": readFileSync(join(root, "benches/article.mjs")) };
  const { page } = await openPage(t, browser, await publish(t, SCRIPT, { files }));
  const { start, engine, plain } = await page.evaluate(async () => {
    const [{ starsAt, stepStars }] = await Promise.all([import("/article.mjs"), Starwheel.init()]);
    const sim = Starwheel.Simulation.preset("classic");
    const start = [...sim.positions()];
    const stars = starsAt(start);
    for (let step = 0; step < 1000; step++) stepStars(stars);
    sim.step(1000);
    return { start, engine: [...sim.positions()], plain: stars.flatMap(({ x, y }) => [x, y]) };
  });
  assert.ok(
    plain.some((x, i) => Math.abs(x - start[i]) > 0.1),
    "the stars have moved",
  );
  assertNear(engine, plain, 1e-9);
});
