// The package that wasm-pack makes by itself, with none of www/src, runs the README's scene.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromiumForTests, newPage } from "../support/browser.mjs";
import { TSC } from "../support/consumer.mjs";
import { fenced } from "../support/manual.mjs";
import { root, textOf } from "../support/paths.mjs";
import { untilLit } from "../support/post.mjs";

const folder = mkdtempSync(join(tmpdir(), "starwheel-pkg-"));
after(() => rmSync(folder, { recursive: true }));
// The development profile shares its dependencies with `wasm-pack test`.
const options = ["--target", "web", "--dev", "--mode", "no-install", "--out-dir", folder];
execFileSync("wasm-pack", ["build", ...options], { cwd: root, stdio: "pipe" });

const browser = await chromiumForTests();

async function openReadmeScene(t) {
  const markup = fenced(textOf("README.md"), "html").find((code) => code.includes("<canvas"));
  const imports = 'import init, * as Starwheel from "./starwheel.js"; await init();';
  const html = markup
    .replace('<script src="starwheel.js"></script>', "")
    .replace("await Starwheel.init();", imports)
    .replace("setInterval(", "Object.assign(window, { Starwheel, sim }); setInterval(");
  writeFileSync(join(folder, "index.html"), `<!doctype html>${html}`);
  const opened = await newPage(t, browser);
  await opened.page.route("**/*", (route) =>
    route.fulfill({ path: join(folder, new URL(route.request().url()).pathname) }),
  );
  await opened.page.goto("http://localhost/index.html");
  await opened.page.waitForFunction(() => window.sim?.time > 0.5);
  return opened;
}

test("the README's scene runs and is drawn", async (t) => {
  const { page, errors } = await openReadmeScene(t);
  await untilLit(page, "canvas", 0.003);
  assert.equal(await page.$eval("canvas", (canvas) => canvas.width), 480);
  assert.deepEqual(errors, []);
});

test("step() takes one step, and errors have codes", async (t) => {
  const { page } = await openReadmeScene(t);
  const seen = await page.evaluate(() => {
    const { Simulation } = Starwheel;
    const coasting = new Simulation({ dt: 0.5, bodies: [{ velocity: [2, 0] }] });
    coasting.step();
    coasting.step(2);
    const refusals = [() => coasting.step(-1), () => coasting.getBody(9)].map((call) => {
      try {
        return call();
      } catch (error) {
        return error instanceof Error && error.code;
      }
    });
    const counts = [new Simulation().count, Simulation.preset("galaxy", { count: 100 }).count];
    return [[...coasting.positions()], counts, refusals];
  });
  assert.deepEqual(seen, [
    [3, 0],
    [0, 100],
    ["invalid-input", "unknown-body"],
  ]);
});

test("its types check a program", () => {
  const program = `
    import { Simulation } from "./starwheel.js";
    const sim = new Simulation({ forces: [{ type: "gravity" }] });
    sim.step();
    sim.positions(new Float32Array(2)) satisfies Float32Array;
    // @ts-expect-error: a misspelt key
    sim.addBody({ restituion: 1 });`;
  writeFileSync(join(folder, "typed.ts"), program);
  const flags = ["--strict", "--noEmit", "--target", "esnext", "--module", "nodenext"];
  assert.equal(execFileSync(TSC, [...flags, "typed.ts"], { cwd: folder, encoding: "utf8" }), "");
});
