// A run gives the same bits natively, in Node, in Chromium and in Firefox; the pages work in both.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileUrl, launchChromium, launchFirefox, openPage } from "../support/browser.mjs";
import * as Starwheel from "../support/library.mjs";
import { root } from "../support/paths.mjs";
import { untilLit, untilRunning } from "../support/post.mjs";

const [chromium, firefox] = await Promise.all([launchChromium(), launchFirefox()]);
after(() => Promise.all([chromium.close(), firefox.close()]));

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
  globalThis.Starwheel = Starwheel;
  const hashes = { node: await hashOfRun(run) };
  for (const [name, browser] of Object.entries({ chromium, firefox })) {
    const { page } = await openPage(t, browser, fileUrl("embed.html?preset=classic&paused"));
    hashes[name] = await page.evaluate(hashOfRun, run);
  }
  return hashes;
}

/** The same hash, from the table that the command line prints. */
function hashNatively(file, steps) {
  const command = [
    "run",
    "--quiet",
    "--bin",
    "starwheel",
    "--",
    "run",
    file,
    "--steps",
    `${steps}`,
  ];
  const table = execFileSync("cargo", command, { cwd: root, encoding: "utf8" });
  const [header, ...rows] = table
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const columns = (...names) =>
    rows.flatMap((row) => names.map((name) => row[header.indexOf(name)]));
  const state = Float64Array.from([...columns("x", "y"), ...columns("vx", "vy")], (x) => +x + 0);
  return createHash("sha256").update(state).digest("hex");
}

test("a long run of the direct sum, the tree and contacts has one hash everywhere", async (t) => {
  const file = join(root, "tests/pages/mixed-run.json");
  const run = { scene: readFileSync(file, "utf8"), steps: 1000 };
  const probe = new Starwheel.Simulation(run.scene);
  probe.step(100);
  assert.ok(probe.events().filter(({ type }) => type === "contactBegin").length > 100);
  const native = hashNatively(file, run.steps);
  assert.deepEqual(await hashesInWasm(t, run), { node: native, chromium: native, firefox: native });
});

test("the galaxy has one hash in Node, Chromium and Firefox", async (t) => {
  const scene = Starwheel.Simulation.presetScene("galaxy", { count: 20_000 });
  const { node, ...browsers } = await hashesInWasm(t, { scene, steps: 300 });
  assert.deepEqual(browsers, { chromium: node, firefox: node });
});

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
