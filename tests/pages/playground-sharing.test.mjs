// Getting scenes into the playground and out of it: the editor, files, links and embed code.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromiumForTests, fileUrl, openPage } from "../support/browser.mjs";
import { assertNear, Simulation } from "../support/library.mjs";
import { textOf } from "../support/paths.mjs";
import { middleOf } from "../support/play.mjs";
import {
  copied,
  DESKTOP,
  drag,
  openFile,
  openPlayground,
  PAIR,
  presentScene,
  redBall,
  runText,
  saved,
  showTab,
  typeText,
} from "../support/playground.mjs";
import { serve } from "../support/server.mjs";

const browser = await chromiumForTests();
const folder = mkdtempSync(join(tmpdir(), "starwheel-"));
after(() => rmSync(folder, { recursive: true }));

function fileOf(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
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
  const { height } = await page.locator("starwheel-sim").boundingBox();
  assert.ok(height > 300 && height < page.viewportSize().height, `${height} pixels high`);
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

/** The scene that embed.html runs for the part of an address from its "?" or "#" on. */
async function sceneInEmbedPage(t, rest) {
  const url = fileUrl(`embed.html${rest}`);
  const { page, errors } = await openPage(t, browser, url, { reducedMotion: "reduce" });
  await page.waitForSelector("#loading", { state: "hidden" });
  const scene = await page.locator("starwheel-sim").evaluate(async (element) => {
    await element.ready;
    return element.simulation.toScene();
  });
  assert.deepEqual(errors, []);
  return scene;
}

test("a link with every slider moved gives embed.html the same forces, step and look", async (t) => {
  const scene = Simulation.presetScene("galaxies", { count: 400 });
  Object.assign(scene.populations[0], { mass: 3, radius: 1.5 });
  const { page } = await openPlayground(t, browser, scene);
  const before = await presentScene(page);
  await showTab(page, "tune");
  for (const slider of await page.locator(".lil-slider").all()) {
    const { width, height } = await slider.boundingBox();
    await slider.click({ position: { x: 0.83 * width, y: height / 2 } });
  }
  await page.getByLabel("trails").check();
  const tuned = await presentScene(page);
  await page.check("#from-start");
  const link = await copied(page, "link");
  assert.doesNotMatch(link, /tuning/);

  const numbers = ({ dt, forces }) => [
    dt,
    ...forces.flatMap((force) =>
      ["constant", "softening", "speed", "coreRadius", "strength"].flatMap(
        (key) => force[key] ?? [],
      ),
    ),
  ];
  assert.equal(numbers(tuned).filter((x, i) => x !== numbers(before)[i]).length, 11);
  const embedded = await sceneInEmbedPage(t, new URL(link).hash);
  assertNear(numbers(embedded), numbers(tuned), 1e-9);
  assert.deepEqual(embedded.view, tuned.view);
});

test("embed.html opens a released link with its tuning, and keys after either sign", async (t) => {
  const { forces } = await sceneInEmbedPage(t, textOf("tests/samples/tuned-link-v1.txt").trim());
  assert.deepEqual([forces[0].softening, forces[1].coreRadius], [0.3, 1]);
  const named = '{"bodies":[{"name":"a&b=c","mass":1e+2}]}';
  const counts = {
    "#preset=cradle": 10,
    "?preset=cradle#preset=classic&count=7": 7,
    [`?scene=${textOf("tests/samples/link-v1.txt").trim()}`]: 1,
    [`?controls&scene=${encodeURIComponent(named)}`]: 1,
    [`#scene=${named}&paused&view={"width":3}`]: 1,
  };
  for (const [rest, count] of Object.entries(counts)) {
    assert.equal((await sceneInEmbedPage(t, rest)).bodies.length, count, rest);
  }
  const { page } = await openPage(t, browser, fileUrl("embed.html#presett=cradle"));
  assert.match(await page.getByRole("alert").textContent(), /#preset=/);
});

test("the playground reads the same keys as embed.html", async (t) => {
  const { page } = await openPlayground(t, browser, "?preset=classic&count=7&speed=42");
  assert.equal(await page.inputValue("#speed"), "42");
  assert.equal((await presentScene(page)).bodies.length, 7);
});

test("text that has not been run is what is shared, unless it is faulty", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  await typeText(page, '{"bodies": [{"mass": 7}]}');
  assert.match(await copied(page, "embed"), /"mass":7/);
  await typeText(page, '{"bodies": [{"mass": -7}]}');
  await showTab(page, "share");
  await page.click("#copy-link");
  assert.match(await page.locator("#fault:visible").textContent(), /mass/);
  await showTab(page, "share");
  assert.equal(await page.isVisible("#copied textarea"), false);
});

test("a link to this moment and a snapshot show what was on screen", async (t) => {
  const bodies = [{ ...PAIR.bodies[0], velocity: [-1, 0] }, PAIR.bodies[1]];
  const { page } = await openPlayground(t, browser, { dt: 2, bodies });
  await page.click("#step");
  const placeIn = async (page) => Object.values(await redBall(page)).flat();
  await showTab(page, "share");
  await page.check("#from-now");
  const shared = await openPlayground(t, browser, new URL(await copied(page, "link")).hash);
  assertNear(await placeIn(shared.page), await placeIn(page), 0.5);

  await page.press("#view", "+");
  await page.press("#view", "ArrowLeft");
  await openFile(shared.page, "a.snapshot", (await saved(page, "snapshot")).buffer);
  assertNear(await placeIn(shared.page), await placeIn(page), 0.5);
});

test("a scene that is too large for Firefox's address is offered as a file", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  const name = randomBytes(800_000).toString("base64");
  await openFile(page, "large.json", JSON.stringify({ bodies: [{ name }] }));
  await showTab(page, "share");
  await page.click("#copy-link");
  const [file] = await Promise.all([page.waitForEvent("download"), page.click("#save-instead")]);
  assert.match(await page.textContent("#copied p"), /too large/);
  assert.equal(JSON.parse(readFileSync(await file.path())).bodies[0].name, name);
  assert.equal(new URL(page.url()).hash, "");
});

test("a saved table is marked as UTF-8 for Excel, and reopens at about its own pace", async (t) => {
  const { page } = await openPlayground(t, browser, { bodies: [{ name: "Cérès" }] });
  const { buffer } = await saved(page, "table");
  assert.deepEqual([...buffer.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
  await openFile(page, "named.csv", buffer);
  assert.equal((await presentScene(page)).bodies[0].name, "Cérès");

  const pace = ({ dt, view }) => view?.timeScale ?? dt / 0.025;
  for (const name of ["solar-system", "figure-eight", "three-body", "cluster"]) {
    const sim = Simulation.preset(name, { count: 300 });
    await openFile(page, `${name}.csv`, sim.toCsv());
    const ratio = pace(await presentScene(page)) / pace(sim);
    assert.ok(ratio > 1 / 3 && ratio < 3, `${name} plays ${ratio} times as fast`);
  }
});

test("a column of numbers that was ignored while the mass took its default is named", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  await openFile(page, "heft.csv", "x,y,vx,vy,heft\n0,0,0,0,5\n1,0,0,1,7\n");
  assert.match(await page.textContent("#notice.warning"), /heft".*mass|mass.*heft"/);
  await openFile(page, "whole.csv", "x,y,vx,vy,mass,albedo\n0,0,0,0,5,1\n1,0,0,1,7,1\n");
  assert.equal(await page.textContent("#notice"), "");
});

test("embed code shows the playground's view, and can be handled in the same way", async (t) => {
  const { page } = await openPlayground(t, browser, PAIR);
  await showTab(page, "tune");
  await page.getByLabel("tilt").fill("60");
  await page.press("#view", "+");
  const url = pathToFileURL(fileOf("handled.html", await copied(page, "embed"))).href;
  const pasted = (await openPage(t, browser, url, { reducedMotion: "reduce" })).page;
  const element = pasted.locator("starwheel-sim");
  const { tilt, width, from, to } = await element.evaluate(async (element) => {
    await element.ready;
    const { left, top } = element.getBoundingClientRect();
    const place = (point) => element.toScreen(point).map((x, axis) => x + [left, top][axis]);
    const { tilt, width } = element.simulation.view;
    element.addEventListener("release", () => element.setAttribute("data-released", ""));
    return { tilt, width, from: place([2, 1]), to: place([-1, 3]) };
  });
  assertNear([tilt, width], [Math.PI / 3, 16 / 1.25], 1e-9);
  await drag(pasted, from, to);
  await pasted.waitForSelector("[data-released]");
  const { position } = await element.evaluate(({ simulation }) => simulation.getBody(0));
  assertNear(position, [-1, 3], 0.05);
});

test("a video is recorded until it is stopped, and has the picture's size", async (t) => {
  const { page, errors } = await openPlayground(t, browser, PAIR);
  await showTab(page, "share");
  await page.getByRole("button", { name: /^Video/ }).click();
  await page.evaluate(async () => {
    for (let frame = 0; frame < 40; frame++) await new Promise(requestAnimationFrame);
  });
  const { name, buffer } = await saved(page, "video");
  const [recorded, shown] = await page.evaluate(
    async (bytes) => {
      const video = document.createElement("video");
      video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
      await new Promise((onloadeddata, onerror) => Object.assign(video, { onloadeddata, onerror }));
      const { width, height } = document.querySelector("#view");
      return [
        [video.videoWidth, video.videoHeight],
        [width, height],
      ];
    },
    [...buffer],
  );
  assertNear(recorded, shown, 1);
  assert.deepEqual([name, errors], ["shared-scene.webm", []]);
});
