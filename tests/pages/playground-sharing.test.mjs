// Getting scenes into the playground and out of it: the editor, files, links and embed code.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromiumForTests, openPage } from "../support/browser.mjs";
import { assertNear, Simulation } from "../support/library.mjs";
import { textOf } from "../support/paths.mjs";
import { middleOf } from "../support/play.mjs";
import {
  copied,
  DESKTOP,
  drag,
  openPlayground,
  PAIR,
  presentScene,
  redBall,
  saved,
  showTab,
} from "../support/playground.mjs";
import { serve } from "../support/server.mjs";

const browser = await chromiumForTests();
const folder = mkdtempSync(join(tmpdir(), "starwheel-"));
after(() => rmSync(folder, { recursive: true }));

function fileOf(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

async function runText(page, text) {
  await showTab(page, "edit");
  await page.click(".cm-line");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await page.keyboard.press("ControlOrMeta+Enter");
}

async function dropFile(page, name, contents) {
  const devtools = await page.context().newCDPSession(page);
  const [x, y] = await middleOf(page, "#view");
  const data = { items: [], files: [fileOf(name, contents)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x, y, data });
  }
  await page.locator("#title, #notice").filter({ hasText: name }).waitFor();
}

/** The scene that `code` runs when it is all that an HTML file holds. */
async function sceneEmbeddedBy(t, code) {
  const url = pathToFileURL(fileOf("pasted.html", code)).href;
  const { page, errors } = await openPage(t, browser, url, { reducedMotion: "reduce" });
  const scene = await page.$eval("starwheel-sim", async (element) => {
    await element.ready;
    return element.simulation.toScene();
  });
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(errors, []);
  return scene;
}

test("the editor marks a fault where it is, and leaves the scene running", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  const faults = [
    ['{"bodies": [\n{"mass": 1},\n{"mass": -7}\n]}', "-7", /^Line 3: bodies\[1\]\.mass/],
    ['{"collisions": {\n"restituion": 1}}', '"restituion"', /^Line 2: .*"restitution"/],
    ['{"dt": 1,\n"seed": 2,\n"time" 3}', "3", /^Line 3: /],
  ];
  for (const [text, marked, message] of faults) {
    await runText(page, text);
    assert.equal(await page.textContent(".cm-lintRange-error"), marked);
    assert.match(await page.textContent("#fault"), message);
  }
  assert.equal((await presentScene(page)).bodies.length, 2);
  await runText(page, '{"bodies": [{"mass": 7}]}');
  assert.equal(await page.textContent("#fault"), "");
  assert.equal((await presentScene(page)).bodies[0].mass, 7);
});

test("embed code and the link hold the text, sliders, dragged bodies and view", async (t) => {
  const name = '</script><img src=x onerror="alert(1)"><!-- é ☄ 🪐';
  const { page } = await openPlayground(t, browser, "#preset=figure-eight");
  await runText(page, JSON.stringify({ ...PAIR, bodies: [{ ...PAIR.bodies[0], name }] }));
  await showTab(page, "tune");
  await page.getByLabel("acceleration y").fill("-0.25");
  const { centre } = await redBall(page);
  await drag(page, centre, await middleOf(page, "#view"));
  await page.keyboard.press("+");
  const [code, link] = [await copied(page, "embed"), await copied(page, "link")];

  const shared = await openPlayground(t, browser, new URL(link).hash);
  assert.ok(link.startsWith(page.url().split("#")[0]));
  for (const scene of [await sceneEmbeddedBy(t, code), await presentScene(shared.page)]) {
    assert.equal(scene.bodies[0].name, name);
    assertNear([...scene.bodies[0].position, scene.view.width], [0, 0, 16 / 1.25], 0.03);
    assert.deepEqual(scene.forces[0].acceleration, [0, -0.25]);
  }
});

test("a crowd is shared by its recipe, with the sliders' changes", async (t) => {
  const recipe = Simulation.presetScene("galaxy", { count: 6000 });
  const { page } = await openPlayground(t, browser, recipe);
  await showTab(page, "tune");
  await page.getByLabel("softening").first().fill("0.3");
  // The halo is the galaxy's own, and has no place in the recipe.
  await page.getByLabel("coreRadius").fill("1");
  const [code, link] = [await copied(page, "embed"), await copied(page, "link")];
  assert.ok(code.length < 1000 && (await page.isDisabled("#from-now")));
  const { bodies, forces } = await sceneEmbeddedBy(t, code);
  assert.deepEqual([bodies.length, forces[0].softening, forces[1].coreRadius], [6000, 0.3, 1]);

  const shared = await openPlayground(t, browser, new URL(link).hash);
  const reading = (label) => shared.page.getByLabel(label).first().inputValue();
  assert.deepEqual([await reading("softening"), await reading("coreRadius")], ["0.3", "1"]);
});

test("a released link opens with its sliders' changes", async (t) => {
  const hash = textOf("tests/samples/tuned-link-v1.txt").trim();
  const { page } = await openPlayground(t, browser, hash);
  const { bodies, forces } = await presentScene(page);
  assert.deepEqual([bodies.length, forces[0].softening, forces[1].coreRadius], [500, 0.3, 1]);
});

test("on a host, the clipboard gets embed code that names that host", async (t) => {
  const server = await serve();
  t.after(() => server.close());
  const options = { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] };
  const { page } = await openPage(
    t,
    browser,
    `${server.url}/playground.html#preset=dipole`,
    options,
  );
  const code = await copied(page, "embed");
  assert.ok(code.startsWith(`<script src="${server.url}/dist/starwheel.js">`));
  assert.equal(await page.evaluate("navigator.clipboard.readText()"), code);
});

test("a saved scene, table or snapshot can be dropped back, and a picture is a PNG", async (t) => {
  const { page, errors } = await openPlayground(t, browser, "#preset=figure-eight");
  await page.click("#step");
  const motion = ({ bodies }) => bodies.map(({ position, velocity }) => [position, velocity]);
  const before = motion(await presentScene(page));
  const files = [];
  for (const kind of ["scene", "table", "snapshot"]) files.push(await saved(page, kind));
  for (const { name, buffer } of files) {
    await page.click("#step");
    await dropFile(page, name, buffer);
    assert.deepEqual(motion(await presentScene(page)), before, name);
  }
  const { buffer } = await saved(page, "picture");
  assert.equal(buffer.toString("latin1", 1, 4), "PNG");
  assert.equal(buffer.readUInt32BE(16), await page.$eval("#view", ({ width }) => width));
  assert.deepEqual(errors, []);
});

test("the file dialog opens a 3D table, and a scene in UTF-16", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  const files = {
    "planets.csv": "x;y;z;Mass (kg)\n0;0;0;2e30\n1,5e11;0;7;6e24\n",
    "wide.json": Buffer.from('\ufeff{"bodies": [{}, {"position": [5, 7]}]}', "utf16le"),
  };
  for (const [name, contents] of Object.entries(files)) {
    await showTab(page, "scenes");
    const [dialog] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open")]);
    await dialog.setFiles(fileOf(name, contents));
    await page.locator("#title").filter({ hasText: name }).waitFor();
    assert.equal((await presentScene(page)).bodies[1].position.at(-1), 7);
  }
});

test("a bad link or file is explained, and the playground goes on", async (t) => {
  const { page, errors } = await openPlayground(t, browser, PAIR);
  await page.evaluate("location.hash = 'scene=1.AAAA'");
  await page.locator("#notice").filter({ hasText: "damaged" }).waitFor();
  await dropFile(page, "cut.snapshot", new Simulation(PAIR).snapshot().subarray(0, 40));
  await dropFile(page, "<b>typo.csv", "x,y,mas\n1,2,3\n");
  assert.match(await page.textContent("#notice"), /^<b>typo\.csv cannot be opened: .*mass/);
  await dropFile(page, "bad.json", '{"dt": -1}');
  assert.equal(await page.textContent(".cm-lintRange-error"), "-1");
  assert.equal((await presentScene(page)).bodies.length, 2);
  assert.deepEqual(errors, []);
});
