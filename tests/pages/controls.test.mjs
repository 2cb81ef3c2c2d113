// <starwheel-slider> and <starwheel-plot>.
import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityFaults, chromiumForTests, openPage } from "../support/browser.mjs";
import { CONTROLS, publish, SCRIPT, simTag, until } from "../support/post.mjs";
import { assertKept, CONTROL_ATTRIBUTES } from "../support/released.mjs";

const browser = await chromiumForTests();

const SIM = "starwheel-sim";
/** The ball has mass 2 and speed 5, at height 10 in a field of 10: energies of 25 and 200. */
const THROW = {
  dt: 0.125,
  forces: [
    { type: "uniform", acceleration: [0, -10] },
    { type: "damping", name: "the air", rate: 0 },
  ],
  bodies: [{ name: "St. Ball", mass: 2, position: [0, 10], velocity: [3, 4], radius: 1 }],
};
const figure = (more = "") => simTag(`id="f" paused style="width: 200px" ${more}`, THROW);
const slider = (id, more) =>
  `<starwheel-slider id="${id}" for="f" ${more}>${id}</starwheel-slider>`;
const plot = (id, more) => `<starwheel-plot id="${id}" for="f" ${more}></starwheel-plot>`;

const open = async (t, body) => openPage(t, browser, await publish(t, body));
const sliderValue = (page, id) => page.$eval(id, ({ value }) => value);
const ballOf = (page) => page.$eval(SIM, (sim) => sim.ready.then(() => sim.simulation.getBody(0)));

test("a slider starts at the scene's value, and its own survives a restart", async (t) => {
  const sliders = [
    slider("air", 'bind="the air.rate" min="0" max="2" unit="<i>/s</i>"'),
    slider("speed", 'bind="St. Ball.speed"'),
    slider("tilt", 'bind="view.tilt" min="0" max="1.5" step="0.5"'),
  ];
  // The controls come before their figure, and their script before the engine's.
  const body = CONTROLS + sliders.join("") + figure('interact="orbit"') + SCRIPT;
  const { page, errors } = await open(t, body);
  await until(page, "#tilt", ({ value }) => value === 0);
  assert.deepEqual([await sliderValue(page, "#air"), await sliderValue(page, "#speed")], [0, 5]);

  await page.evaluate(() =>
    addEventListener("change", ({ target }) => (window.changed = target.id)),
  );
  await page.getByRole("slider", { name: "air" }).press("PageUp");
  await page.getByRole("slider", { name: "tilt" }).press("ArrowRight");
  await page.$eval("#speed", (slider) => Reflect.set(slider, "value", 10));
  const holds = async ({ simulation, camera, ready }) => {
    await ready;
    const [[, air], { velocity }] = [await simulation.forces(), await simulation.getBody(0)];
    return `${[air.rate, camera.tilt, velocity]}` === "0.2,0.5,6,8";
  };
  await until(page, SIM, holds);
  await page.$eval(SIM, (sim) => sim.simulation.step(3).then(() => sim.reset()));
  await page.$eval(SIM, (sim) => sim.ready);
  assert.ok(await page.$eval(SIM, holds));
  const spoken = await page.getByRole("slider", { name: "air" }).getAttribute("aria-valuetext");
  assert.deepEqual([spoken, await page.evaluate("changed")], ["0.2 <i>/s</i>", "tilt"]);

  await page.locator("canvas").press("ArrowUp");
  await until(page, "#tilt", ({ value }) => value !== 0.5);
  assert.deepEqual([await accessibilityFaults(page), errors], [[], []]);
  for (const [tag, names] of Object.entries(CONTROL_ATTRIBUTES)) {
    assertKept(
      await page.evaluate((tag) => customElements.get(tag).observedAttributes, tag),
      names,
    );
  }
});

test("with `restart`, the value holds from the first step", async (t) => {
  const tag = slider("vx", 'bind="St. Ball.velocity.0" min="0" max="8" value="1" restart');
  const { page, errors } = await open(t, SCRIPT + CONTROLS + figure('start="1"') + tag);
  await until(page, SIM, async (sim) => (await sim.simulation?.positions())?.[0] === 1);
  await page.getByRole("slider").press("End");
  assert.deepEqual([(await ballOf(page)).position, errors], [[8, 9], []]);
});

test("a plot reads the figure, by sight and by keyboard, and clears at a restart", async (t) => {
  const plots =
    plot("energy", 'y="energy"') +
    plot("path", 'y="St. Ball.position.1 St. Ball.speed" x="St. Ball.position.0"');
  const body = `${SCRIPT + CONTROLS + figure()}<div style="color: #060">${plots}</div>`;
  const { page, errors } = await open(t, body);
  const legend = (id, hasText) => page.locator(`${id} ul`).filter({ hasText }).waitFor();
  await legend("#energy", "total 225kinetic 25potential 200");
  await page.$eval(SIM, (sim) => sim.simulation.step(8));
  await legend("#energy", "total 225kinetic 45potential 180");
  await legend("#path", "St. Ball.position.1 9St. Ball.speed 6.71");
  const spoken = async (key) => {
    await page.locator("#path").getByRole("img").press(key);
    return page.locator("#path").getByRole("status").textContent();
  };
  assert.equal(
    await spoken("Home"),
    "St. Ball.position.0 0, St. Ball.position.1 10, St. Ball.speed 5",
  );
  assert.match(await spoken("ArrowRight"), /^St. Ball.position.0 3,/);

  // The total is a level line across the plot, in the page's colour.
  const longestRun = await page.$eval("#energy canvas", (canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const rows = new Array(height).fill(0);
    for (let i = 0; i < width * height; i++) {
      if (`${data.slice(4 * i, 4 * i + 4)}` === "0,102,0,255") rows[Math.floor(i / width)]++;
    }
    return Math.max(...rows) / width;
  });
  assert.ok(longestRun > 0.9, `${longestRun}`);
  assert.deepEqual(await accessibilityFaults(page), []);

  await page.$eval(SIM, (sim) => sim.reset());
  await legend("#path", "St. Ball.speed 5");
  assert.match(await spoken("End"), /^St. Ball.position.0 0,/);
  assert.deepEqual(errors, []);
});

test("a wrong name, key or range says why in place, as text, and the figure runs", async (t) => {
  const cases = [
    [
      slider,
      'bind="<b>bal</b>.speed"',
      /"<b>bal<\/b>.speed" names no force or body.*the air, St. Ball/,
    ],
    [slider, 'bind="St. Ball.velocity.2"', /is no number.*velocity.1/],
    [slider, 'bind="uniform.sped" value="1"', /sped/],
    [slider, 'bind="view.tlit"', /view.tlit.*tilt/],
    [slider, 'bind="St. Ball.mass" min="-2" value="-1"', /mass must be 0 or more/],
    [slider, 'bind="St. Ball.mass" min="2" max="1"', /min must be less than max/],
    [plot, 'y="enrgy"', /"energy", "rotationCurve" or paths.*"enrgy"/],
    [plot, 'y="rotationCurve"', /galax/],
    [plot, 'y="St. Ball.colour"', /is no number/],
  ];
  const tags = cases.map(([make, more], index) => make(`c${index}`, more)).join("");
  const lost = '<starwheel-plot id="lost" for="g" y="energy"></starwheel-plot>';
  const { page, errors } = await open(t, SCRIPT + CONTROLS + figure() + tags + lost);
  for (const [index, [, , message]] of cases.entries()) {
    assert.match(await page.locator(`#c${index}`).getByRole("alert").textContent(), message);
  }
  assert.match(await page.locator("#lost").getByRole("alert").textContent(), /has the id "g"/);
  await page.$eval("#c0", (slider) => slider.setAttribute("bind", "uniform.acceleration.1"));
  await until(page, "#c0", ({ value }) => value === -10);
  const left = [
    await page.locator("#c0").getByRole("alert").count(),
    await page.locator("b").count(),
  ];
  assert.deepEqual([(await ballOf(page)).mass, left, errors], [2, [0, 0], []]);
});
