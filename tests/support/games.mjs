// Opens the example games on a clock that the test winds.
import assert from "node:assert/strict";
import { fileUrl, newPage, phone } from "./browser.mjs";

const SMALL = { viewport: { width: 360, height: 640 } };
export const PHONE = { ...phone, deviceScaleFactor: 1 };

/** Opens a game, with the simulation that it last advanced or drew in the global `sim`. */
export async function openGame(t, browser, name, options = SMALL) {
  const { page, errors } = await newPage(t, browser, options);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.addInitScript(() => {
    let state = 1;
    Math.random = () => {
      state = (state * 48_271) % 2_147_483_647;
      return state / 2_147_483_647;
    };
  });
  await page.goto(fileUrl(`examples/${name}.html`));
  await page.evaluate(async () => {
    await Starwheel.init();
    const { advance } = Starwheel.Simulation.prototype;
    const { draw } = Starwheel.Renderer.prototype;
    Starwheel.Simulation.prototype.advance = function (...args) {
      globalThis.sim = this;
      return advance.apply(this, args);
    };
    Starwheel.Renderer.prototype.draw = function (sim) {
      globalThis.sim = sim;
      draw.call(this, sim);
    };
  });
  await page.clock.runFor(50);
  t.after(() => assert.deepEqual(errors, []));
  return page;
}

/** The numbers under a game, and its message. */
export function gauges(page) {
  return page.evaluate(() => {
    const numbers = [...document.querySelectorAll(".gauges b")].map((b) => [b.id, +b.textContent]);
    return {
      ...Object.fromEntries(numbers),
      message: document.querySelector("#message").textContent,
    };
  });
}
