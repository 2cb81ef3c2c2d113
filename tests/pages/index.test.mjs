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
import { assertNear } from "../support/library.mjs";
import { root } from "../support/paths.mjs";
import { publish, SCRIPT, untilLit } from "../support/post.mjs";

const browser = await chromiumForTests();

const INDEX = fileUrl("index.html");
const picture = (page) => page.$eval("canvas", (canvas) => canvas.toDataURL());
const stars = async (page) => Number((await page.textContent("#count + span")).replaceAll(",", ""));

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
  assert.equal(await stars(page), 50);
  await page.getByRole("slider", { name: "Stars" }).press("ArrowRight");
  await page.getByRole("slider", { name: "Speed" }).press("End");
  assert.deepEqual([await stars(page), await page.textContent("#speed + span")], [100, "1000×"]);
  await page.getByRole("button", { name: "Pause" }).click();
  const paused = await picture(page);
  await page.waitForTimeout(200);
  assert.equal(await picture(page), paused);
  await page.getByRole("radio", { name: "Galaxy" }).check();
  await page.getByRole("slider", { name: "Stars" }).press("End");
  await untilLit(page, "canvas", 0.1);
  assert.deepEqual([await stars(page), errors], [1_000_000, []]);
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

test("before the build, it says which command to run", async (t) => {
  const { page } = await newPage(t, browser);
  await page.route("**/dist/*", (route) => route.abort());
  await page.goto(INDEX);
  assert.match(await page.getByRole("alert").textContent(), /\.\/build\.sh run/);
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
