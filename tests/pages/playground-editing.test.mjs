// Making a scene of one's own in the playground, and never losing it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityFaults, chromiumForTests, fileUrl } from "../support/browser.mjs";
import { assertNear, Simulation } from "../support/library.mjs";
import {
  openFile,
  openPlayground,
  PAIR,
  presentScene,
  redBall,
  runText,
  showTab,
  typeText,
} from "../support/playground.mjs";

const browser = await chromiumForTests();

const OWN = '{"bodies":   [{"mass": 7}]}';
const UNFINISHED = '{"bodies": [{"mass": 8';
const textIn = (page) => page.locator(".cm-content:visible").innerText();
const untilTitled = (page, title) => page.locator("#title").filter({ hasText: title }).waitFor();

test("a scene that was run is in the address, and survives a reload and the gallery", async (t) => {
  const { page, errors } = await openPlayground(t, browser, "#preset=cradle");
  await runText(page, OWN);
  await page.waitForURL(/#scene=1\./);
  const elsewhere = await openPlayground(t, browser, new URL(page.url()).hash);
  assert.equal((await presentScene(elsewhere.page)).bodies[0].mass, 7);
  await page.reload();
  assert.equal(await textIn(page), OWN);

  await showTab(page, "scenes");
  await page.click('#gallery [value="dipole"]');
  assert.match(page.url(), /#preset=dipole$/);
  await page.goBack();
  await untilTitled(page, "Your scene");
  assert.equal(await textIn(page), OWN);
  assert.equal((await presentScene(page)).bodies[0].mass, 7);
  assert.deepEqual(errors, []);
});

test("unfinished text survives a reload, other scenes, other text, and leaving", async (t) => {
  const { page, errors } = await openPlayground(t, browser, "#preset=cradle");
  await typeText(page, UNFINISHED);
  await page.reload();
  assert.equal(await textIn(page), UNFINISHED);
  await showTab(page, "scenes");
  await page.click('#gallery [value="dipole"]');
  await typeText(page, OWN);

  await page.goto(fileUrl("examples/index.html"));
  await page.goto(fileUrl("playground.html#preset=wires"));
  await page.getByRole("button", { name: /^Cradle, edited/ }).click();
  assert.equal(await textIn(page), UNFINISHED);
  assert.match(await page.textContent("#fault"), /^Line 1/);
  await showTab(page, "scenes");
  await page.getByRole("button", { name: /^Dipole, edited/ }).click();
  assert.equal(await textIn(page), OWN);

  await showTab(page, "scenes");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: /^Delete Cradle/ }).click();
  assert.deepEqual(await page.locator("#drafts strong").allTextContents(), ["Dipole, edited"]);
  assert.deepEqual(errors, []);
});

test("where the browser cannot keep the text, the page says so", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await runText(page, OWN);
  assert.match(await page.textContent("#notice"), /cannot keep your text/);
});

test("an opened file survives a reload", async (t) => {
  const { page } = await openPlayground(t, browser, "#preset=cradle");
  await openFile(page, "mine.json", OWN);
  await page.waitForURL(/#scene=1\./);
  await page.reload();
  await untilTitled(page, "mine.json");
  assert.equal((await presentScene(page)).bodies[0].mass, 7);
});

test("Run keeps the zoom, trails, speed and sliders, but for what the text changes", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  await typeText(page, JSON.stringify({ ...PAIR, dt: 0.5 }));
  await showTab(page, "tune");
  await page.getByLabel("acceleration y").fill("-0.25");
  await page.getByLabel("trails").check();
  await page.selectOption("#speed", "3");
  await page.press("#view", "+");
  const zoomed = await redBall(page);
  await showTab(page, "edit");
  await page.click("#run");
  assert.deepEqual([await redBall(page), await page.inputValue("#speed")], [zoomed, "3"]);
  const { dt, forces, view } = await presentScene(page);
  assert.deepEqual([dt, forces[0].acceleration, view.trails], [0.5, [0, -0.25], true]);

  await runText(page, JSON.stringify({ ...PAIR, view: { center: [0, 0], width: 32 } }));
  assertNear([(await redBall(page)).radius], [zoomed.radius / 2.5], 0.5);
});

test("Run keeps a galaxy's sliders, and gravity's leaves its bulge alone", async (t) => {
  const scene = Simulation.presetScene("galaxy", { count: 500 });
  const { page } = await openPlayground(t, browser, scene);
  const bulge = (await presentScene(page)).forces[2];
  await showTab(page, "tune");
  await page.getByLabel("constant").fill("2");
  await page.getByLabel("coreRadius").fill("1");
  await showTab(page, "edit");
  await page.click("#run");
  const { forces } = await presentScene(page);
  assert.deepEqual([forces[0].constant, forces[1].coreRadius], [2, 1]);
  assertNear([forces[2].strength], [bulge.strength], 1e-12);
});

test("a new scene takes a body and every force, and its keys are listed", async (t) => {
  const { page, errors } = await openPlayground(t, browser, "#preset=cradle");
  await page.click("#new");
  const kinds = await page.$$eval("#add option", (options) => options.map(({ value }) => value));
  const forces = kinds.filter((kind) => kind !== "body" && kind !== "gravity");
  for (const kind of ["body", ...forces]) {
    await page.selectOption("#add select", kind);
    await page.click("#add button");
  }
  await page.click("#show-keys");
  const keys = await page.locator("#key-list dt").allTextContents();
  for (const key of ["dt", "mass", "stiffness", "trails", "edge"])
    assert.ok(keys.includes(key), key);
  assert.deepEqual(await accessibilityFaults(page), []);
  await page.keyboard.press("Escape");

  const scene = await presentScene(page);
  assert.deepEqual(
    scene.forces.map(({ type }) => type),
    ["gravity", ...forces],
  );
  const [sun, , { position, velocity }] = scene.bodies;
  const circularSpeed = Math.sqrt(sun.mass / Math.hypot(...position));
  assertNear([Math.hypot(...velocity) / circularSpeed], [1], 1e-3);
  new Simulation(scene).step(500);
  assert.deepEqual(errors, []);
});
