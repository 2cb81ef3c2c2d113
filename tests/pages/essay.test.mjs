// The essay's six figures, handled as a reader would.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  accessibilityFaults,
  fileUrl,
  launchChromium,
  launchFirefox,
  newPage,
  openPage,
  phone,
} from "../support/browser.mjs";
import { textOf } from "../support/paths.mjs";
import { dragFinger, dragMouse, placeOf, until } from "../support/post.mjs";
import { serve } from "../support/server.mjs";

const [chromium, firefox] = await Promise.all([launchChromium(), launchFirefox()]);
const [, policy] = textOf("docs/embedding.md").match(/^Content-Security-Policy: (.*)$/m);
const server = await serve({ headers: { "content-security-policy": policy } });
after(() => Promise.all([chromium.close(), firefox.close(), server.close()]));

const FIGURES = ["#galaxy", "#merger", "#moon", "#trojans", "#ball", "#charges"];
const ADDRESSES = {
  "file://": fileUrl("examples/essay.html"),
  "the strict policy": `${server.url}/examples/essay.html`,
};

/** Scrolls to a figure, and returns a place in it that is clear of bodies and buttons. */
function visit(page, figure) {
  return page.$eval(figure, async (sim) => {
    sim.scrollIntoView({ block: "center" });
    await sim.ready;
    const { left, bottom } = sim.getBoundingClientRect();
    return [left + 30, bottom - 30];
  });
}

/** Asserts that the camera's `key` changes by what `act` does. */
async function assertMoves(page, figure, key, act) {
  const place = await visit(page, figure);
  const before = await page.$eval(figure, (sim, key) => sim.camera[key], key);
  await act(place);
  await until(page, figure, (sim, [key, before]) => sim.camera[key] !== before, [key, before]);
}

/** Asserts that the body `name` of a paused figure goes where `drag` takes it. */
async function assertDrags(page, figure, name, drag) {
  await visit(page, figure);
  const [x, y] = await placeOf(page, figure, name);
  await drag(page, [x, y], [40, -40]);
  const isThere = async (sim, [name, x, y]) => {
    const { position } = await sim.simulation.getBody(await sim.simulation.findBody(name));
    const [[right, down], { left, top }] = [sim.toScreen(position), sim.getBoundingClientRect()];
    return Math.hypot(left + right - x, top + down - y) < 2;
  };
  await until(page, figure, isThere, [name, x + 40, y - 40]);
}

async function pressOn(page, selector, part, ...keys) {
  await page.$eval(
    selector,
    ({ shadowRoot }, part) => shadowRoot.querySelector(part).focus(),
    part,
  );
  for (const key of keys) await page.keyboard.press(key);
}

/** Runs in the page: the messages that figures and controls show. */
function messages() {
  const all = [...document.querySelectorAll("starwheel-sim, starwheel-slider, starwheel-plot")];
  return all.flatMap(
    ({ shadowRoot }) => shadowRoot.querySelector("[role=alert]").textContent || [],
  );
}

for (const [name, browser] of Object.entries({ Chromium: chromium, Firefox: firefox })) {
  for (const [host, url] of Object.entries(ADDRESSES)) {
    test(`in ${name}, under ${host}, the figures run and answer mouse and keys`, async (t) => {
      const { page, errors } = await newPage(t, browser);
      await page.goto(url);
      for (const figure of FIGURES) {
        await page.mouse.move(...(await visit(page, figure)));
        await until(page, figure, (sim) => sim.time > 0 && !sim.pause());
        const before = await page.evaluate(() => scrollY);
        await (browser === firefox ? page.mouse.wheel({ deltaY: -40 }) : page.mouse.wheel(0, -40));
        await until(page, "html", (_, before) => scrollY <= before - 39, before);
      }
      await assertMoves(page, "#galaxy", "tilt", (from) => dragMouse(page, from, [0, -40]));
      await assertMoves(page, "#merger", "azimuth", (from) => dragMouse(page, from, [40, 0]));
      await assertMoves(page, "#moon", "width", () => pressOn(page, "#moon", "canvas", "+"));
      await assertMoves(page, "#trojans", "width", () => pressOn(page, "#trojans", "canvas", "-"));
      await assertDrags(page, "#ball", "ball", dragMouse);
      await assertDrags(page, "#charges", "red", dragMouse);
      assert.ok(await page.$eval("#charges", async (sim) => (await sim.toBlob()).size > 10_000));

      await visit(page, "#galaxy");
      await pressOn(page, "[bind='halo.speed']", "input", "Home", "ArrowRight");
      await until(page, "#galaxy", async ({ simulation }) =>
        (await simulation.forces()).some(({ speed }) => speed === 0.012),
      );
      // The plot's last ring then has next to no speed from the halo.
      await until(page, "[y=rotationCurve]", ({ shadowRoot }) => {
        const chart = shadowRoot.querySelector("[role=img]");
        chart.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
        return /halo 0\.011/.test(shadowRoot.querySelector("[role=status]").textContent);
      });
      assert.deepEqual([await page.evaluate(messages), errors], [[], []]);
    });
  }
}

test("on a phone, from the old address, a finger handles the figures and scrolls past", async (t) => {
  const options = { ...phone, deviceScaleFactor: 1, reducedMotion: "reduce" };
  const { page, errors } = await openPage(t, chromium, fileUrl("examples/blog-post.html"), options);
  await page.waitForURL(ADDRESSES["file://"]);
  for (const figure of FIGURES) {
    const place = await visit(page, figure);
    const before = await page.evaluate(() => scrollY);
    await dragFinger(page, place, [0, 80]);
    await until(page, "html", (_, before) => scrollY < before - 30, before);
  }
  await assertMoves(page, "#merger", "azimuth", (from) => dragFinger(page, from, [80, 0]));
  await assertDrags(page, "#ball", "ball", dragFinger);
  await assertDrags(page, "#charges", "blue", dragFinger);
  await page.getByRole("slider", { name: "Second charge" }).tap();
  await until(page, "#charges", async (sim) => (await sim.simulation.charges())[1] === 0);

  const scripts = await page.$$eval("script:not([type])", (all) => all.map(({ src }) => src));
  assert.deepEqual(scripts, ["dist/starwheel.js", "dist/starwheel-controls.js"].map(fileUrl));
  assert.deepEqual([await accessibilityFaults(page), errors], [[], []]);
});
