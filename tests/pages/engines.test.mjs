// A run gives the same bits natively, in Node, in Chromium and in Firefox; the pages work in both.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileUrl, launchChromium, launchFirefox, openPage } from "../support/browser.mjs";
import * as Starwheel from "../support/library.mjs";
import { root, textOf } from "../support/paths.mjs";
import { untilLit, untilRunning } from "../support/post.mjs";

const [chromium, firefox] = await Promise.all([launchChromium(), launchFirefox()]);
after(() => Promise.all([chromium.close(), firefox.close()]));
globalThis.Starwheel = Starwheel;

/** Runs in Node or in a page: the SHA-256 of the positions and velocities after a run. */
async function hashOfRun({ scene, steps }) {
  const { init, Simulation } = globalThis.Starwheel;
  await init();
  const sim = new Simulation(scene);
  sim.step(steps);
  // Adding zero drops the sign of a zero, which a table does not keep.
  const state = Float64Array.from([...sim.positions(), ...sim.velocities()], (x) => x + 0);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", state));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function hashesInWasm(t, run) {
  const hashes = { node: await hashOfRun(run) };
  for (const [name, browser] of Object.entries({ chromium, firefox })) {
    const { page } = await openPage(t, browser, fileUrl("embed.html?preset=classic&paused"));
    hashes[name] = await page.evaluate(hashOfRun, run);
  }
  return hashes;
}

// The native tests have built the command. `cargo run` would build it again, with other features.
execFileSync("cargo", ["test", "--quiet", "--no-run", "--test", "cli"], { cwd: root });
const COMMAND = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/starwheel");

/** What the command line prints, given `input`. */
function starwheel(words, input) {
  return execFileSync(COMMAND, words, { input, encoding: "utf8", maxBuffer: 2 ** 26 });
}

/** The same hash, from the table that the command line prints. */
function hashNatively({ scene, steps }, threads = 2) {
  const [header, ...rows] = starwheel(["run", "-", "--steps", steps, "--threads", threads], scene)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const columns = (...names) => {
    const present = names.map((name) => header.indexOf(name)).filter((index) => index >= 0);
    return rows.flatMap((row) => present.map((index) => row[index]));
  };
  const numbers = [...columns("x", "y", "z"), ...columns("vx", "vy", "vz")];
  return createHash("sha256")
    .update(Float64Array.from(numbers, (x) => +x + 0))
    .digest("hex");
}

const hasContacts = (sim) =>
  sim.events().filter(({ type }) => type === "contactBegin").length > 100;
const galaxy = Starwheel.Simulation.presetScene("galaxy", { count: 20_000 });

/** Each run's name, scene and steps, and what shows after 100 steps that it reaches its subject. */
const RUNS = [
  [
    "bodies that turn, with contacts, joints and sleep",
    textOf("tests/samples/rigid-v1.json"),
    2000,
    (sim) => hasContacts(sim) && sim.joints().length > 5 && sim.getBody(1).sleeping,
  ],
  [
    "the direct sum, the tree and contacts",
    textOf("tests/pages/mixed-run.json"),
    1000,
    hasContacts,
  ],
  ["the galaxy on the mesh", JSON.stringify(galaxy), 300, (sim) => sim.solver === "mesh"],
  [
    "the tree and contacts in 3D",
    textOf("tests/pages/space-run.json"),
    300,
    (sim) => sim.dimensions === 3 && sim.solver === "tree" && hasContacts(sim),
  ],
];

for (const [name, scene, steps, reachesItsSubject] of RUNS) {
  test(`a long run of ${name} has one hash everywhere`, async (t) => {
    const probe = new Starwheel.Simulation(scene);
    probe.step(100);
    assert.ok(reachesItsSubject(probe));
    const native = hashNatively({ scene, steps });
    const everywhere = { node: native, chromium: native, firefox: native };
    assert.deepEqual(await hashesInWasm(t, { scene, steps }), everywhere);
  });
}

const preset = (name, count) => Starwheel.Simulation.presetScene(name, { count });

function farGalaxies() {
  const scene = preset("galaxies", 60_000);
  scene.populations[0].position = [50, 30];
  return scene;
}

// Each is large enough to be divided among threads.
for (const [name, scene, solver] of [
  ["a galaxy on the mesh", preset("galaxy", 150_000), "mesh"],
  ["two galaxies on the mesh", preset("galaxies", 150_000), "mesh"],
  ["two far galaxies on a mesh of several levels", farGalaxies(), "mesh"],
  ["a cluster on the tree in 3D", preset("cluster", 40_000), "tree"],
]) {
  test(`${name}: one hash for 1, 2, 3 and 8 threads, and for wasm`, async () => {
    const run = { scene: JSON.stringify(scene), steps: 8 };
    const probe = new Starwheel.Simulation(scene);
    probe.step();
    assert.deepEqual([probe.solver, probe.dimensions], [solver, solver === "mesh" ? 2 : 3]);
    probe.dispose();
    const inWasm = await hashOfRun(run);
    for (const threads of [1, 2, 3, 8]) assert.equal(hashNatively(run, threads), inWasm, threads);
  });
}

/** Runs in a page: how many channels of the picture of `scene` are lit, and how many differ from `png`. */
async function compareWithPicture({ scene, png }) {
  const { init, Renderer, Simulation } = globalThis.Starwheel;
  await init();
  const image = await createImageBitmap(
    new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt())]),
  );
  const [native, wasm] = [0, 1].map(() => new OffscreenCanvas(image.width, image.height));
  native.getContext("2d").drawImage(image, 0, 0);
  new Renderer(wasm).draw(new Simulation(scene));
  const [expected, found] = [native, wasm].map(
    (canvas) => canvas.getContext("2d").getImageData(0, 0, image.width, image.height).data,
  );
  return {
    lit: found.filter((channel) => channel > 30 && channel < 225).length,
    different: found.filter((channel, i) => channel !== expected[i]).length,
  };
}

for (const [name, count, view] of [
  ["galaxy", 600_000, { tilt: 1, roll: 0.3 }],
  ["galaxies", 30_000, { background: "#ffffff" }],
  ["merger", 12_000, { darkMatter: true }],
]) {
  test(`the star field of ${name} has the same pixels natively and in wasm`, async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "starwheel-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const described = preset(name, count);
    const scene = JSON.stringify({ ...described, view: { ...described.view, ...view } });
    const file = join(folder, "native.png");
    starwheel(
      ["render", "-", "--width", 1001, "--height", 803, "--threads", 3, "--out", file],
      scene,
    );
    const { page } = await openPage(t, chromium, fileUrl("embed.html?preset=classic&paused"));
    const png = readFileSync(file, "base64");
    const { lit, different } = await page.evaluate(compareWithPicture, { scene, png });
    assert.ok(lit > 10_000, `${lit} channels are lit`);
    assert.equal(different, 0);
  });
}

test("in Firefox the element runs in a worker", async (t) => {
  const { page, errors } = await openPage(t, firefox, fileUrl("embed.html?count=20000&controls"));
  await page.waitForSelector("starwheel-sim");
  await untilRunning(page);
  await untilLit(page, "starwheel-sim", 0.02);
  assert.ok(await page.$eval("starwheel-sim", (element) => element.simulation.inWorker));
  assert.deepEqual(errors, []);
});

test("in Firefox index.html shows the galaxy", async (t) => {
  const { page, errors } = await openPage(t, firefox, fileUrl("index.html"));
  await page.waitForFunction(() => document.querySelector("#timing").textContent.includes("mesh"));
  await untilLit(page, "canvas", 0.02);
  assert.deepEqual(errors, []);
});

test("in Firefox the playground runs, and plots the energy", async (t) => {
  const { page, errors } = await openPage(
    t,
    firefox,
    fileUrl("playground.html#preset=figure-eight"),
  );
  await page.waitForFunction(() => {
    const text = (selector) => document.querySelector(selector).textContent;
    return text("#timing").includes("direct") && !text("#energy").endsWith("t = 0");
  });
  await untilLit(page, "#view", 0.0002);
  assert.deepEqual(errors, []);
});
