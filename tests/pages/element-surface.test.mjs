// What a reader sees of the element: its size, its buttons, its fallback and its messages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumForTests, litShare, newPage, openPage } from "../support/browser.mjs";
import { BALL, publish, SCRIPT, simTag, untilLit, untilRunning } from "../support/post.mjs";

const browser = await chromiumForTests();

const SMALL = { viewport: { width: 400, height: 400 } };
const open = async (t, body) => openPage(t, browser, await publish(t, SCRIPT + body), SMALL);

test("it fills its column, and has a natural width where its parent shrinks to fit", async (t) => {
  const tag = simTag("paused");
  const { page } = await open(
    t,
    `<div style="height: 4000px"></div>${tag}
    <div style="display: flex; justify-content: center">${tag}</div>
    <div style="display: flex; flex-direction: column; align-items: center">${tag}</div>
    <div style="display: grid; place-items: center">${tag}</div>
    <table style="border-spacing: 0"><td style="padding: 0">${tag}</table>
    <div style="float: left">${tag}</div>`,
  );
  for (const [column, natural] of [
    [1000, 640],
    [300, 300],
  ]) {
    await page.setViewportSize({ width: column + 16, height: 400 });
    const sizes = await page.$$eval("starwheel-sim", (all) =>
      all.map(({ offsetWidth, offsetHeight }) => [offsetWidth, offsetHeight]),
    );
    const widths = [column, ...Array(5).fill(natural)];
    assert.deepEqual(
      sizes,
      widths.map((width) => [width, 0.75 * width]),
    );
  }
});

test("its buttons keep their clicks, name their picture, and cover no floor or message", async (t) => {
  const long = { ["a wrong key ".repeat(20)]: 1 };
  const { page } = await open(
    t,
    simTag('controls alt="A ball"') + simTag('controls alt="Bad" style="height: 90px"', long),
  );
  await page.$eval("starwheel-sim", (sim) => {
    window.heard = [];
    for (const type of ["pointerdown", "click"]) sim.addEventListener(type, () => heard.push(type));
    return sim.ready;
  });
  await page.getByRole("button", { name: "Pause: A ball" }).click();
  await page.getByRole("button", { name: "Restart: A ball" }).click();
  assert.deepEqual(await page.evaluate(() => heard), []);
  await page.mouse.click(30, 290);
  assert.deepEqual(await page.evaluate(() => heard), ["pointerdown", "click"]);

  const textEnd = await page.getByRole("alert").evaluate((message) => {
    const range = new Range();
    range.selectNodeContents(message);
    return range.getBoundingClientRect().right;
  });
  assert.ok(textEnd <= (await page.getByRole("button", { name: ": Bad" }).boundingBox()).x);
});

test("a src that never answers shows the fallback, and blocks no later scene", async (t) => {
  const { page, errors } = await newPage(t, browser, SMALL);
  await page.route("**/slow.json", () => {});
  const asked = page.waitForRequest("**/slow.json");
  await page.goto(await publish(t, `${SCRIPT}<starwheel-sim src="slow.json"><i>A still</i>`));
  await asked;
  assert.ok(await page.getByText("A still").isVisible());
  await page.$eval("starwheel-sim", (sim, scene) => Reflect.set(sim, "scene", scene), BALL);
  await untilRunning(page);
  assert.deepEqual([await page.getByText("A still").isVisible(), errors], [false, []]);
});

test("an old browser gets a message, and the fallback", async (t) => {
  const old =
    "<script>delete window.DecompressionStream; delete AbortSignal.prototype.throwIfAborted";
  const { page } = await open(t, `${old}</script><starwheel-sim><i>A still</i>`);
  assert.match(await page.getByRole("alert").textContent(), /too old; use Chrome 120/);
  await page.getByText("A still").click({ trial: true });
});

test("it survives a lost context, a move to another document, and dispose()", async (t) => {
  const { page, errors } = await open(t, `${simTag("paused")}<iframe></iframe>`);
  await untilLit(page, "starwheel-sim", 0.01);

  // No page can make a browser drop a context, so this does to the canvas what the browser would.
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const { putImageData } = prototype;
    prototype.putImageData = function (...args) {
      self.context = this;
      putImageData.apply(this, args);
    };
  });
  await page.$eval("starwheel-sim", async (sim) => {
    await sim.simulation.step();
    await new Promise((resolve) => sim.addEventListener("frame", resolve));
  });
  await worker.evaluate(() => context.reset());
  while ((await litShare(page, "starwheel-sim")) > 0);
  await worker.evaluate(() => context.canvas.dispatchEvent(new Event("contextrestored")));
  await untilLit(page, "starwheel-sim", 0.01);

  await page.$eval("starwheel-sim", async (sim) => {
    await sim.simulation.dispose();
    sim.reset();
    sim.play();
  });
  await untilRunning(page);
  await untilLit(page, "starwheel-sim", 0.01);

  const frame = await (await page.$("iframe")).contentFrame();
  await page.$eval("starwheel-sim", (sim) => frames[0].document.body.append(sim));
  await untilRunning(frame);
  const ratio = await frame.$eval("starwheel-sim", (sim) => sim.offsetWidth / sim.offsetHeight);
  assert.deepEqual([ratio.toFixed(2), errors], ["1.33", []]);
});
