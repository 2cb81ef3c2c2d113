// Starwheel as a dependency. The git URLs install the last commit, and build it from nothing.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromiumForTests, openPage } from "../support/browser.mjs";
import { makeProject, PROGRAMS, packInto, STEPPED, TSC } from "../support/consumer.mjs";
import { root } from "../support/paths.mjs";
import { pageOf, untilLit, untilRunning } from "../support/post.mjs";

const browser = await chromiumForTests();

const REPOSITORY = pathToFileURL(root).href.replace(/\/$/, "");

const APP = {
  "index.html": pageOf(`
    <canvas></canvas>
    <starwheel-sim preset="galaxy" count="20000"></starwheel-sim>
    <script type="module" src="/main.js"></script>`),
  "main.js": `
    import { init, Renderer, Simulation } from "starwheel";
    import "starwheel/element";
    await init();
    const sim = Simulation.preset("galaxy", { count: 20000 });
    new Renderer(document.querySelector("canvas")).draw(sim);`,
};

async function assertShowsGalaxy(t, server) {
  try {
    const { page, errors } = await openPage(t, browser, server.resolvedUrls.local[0]);
    await untilLit(page, "canvas", 0.02);
    await untilRunning(page);
    await untilLit(page, "starwheel-sim", 0.02);
    assert.ok(await page.$eval("starwheel-sim", (element) => element.simulation.inWorker));
    assert.deepEqual(errors, []);
  } finally {
    await server.close();
  }
}

for (const [name, source] of Object.entries({
  tarball: packInto,
  "git URL": () => `git+${REPOSITORY}`,
})) {
  test(`from a ${name}, the package works in Node, TypeScript and Vite`, async (t) => {
    const project = makeProject(t, { ...PROGRAMS, ...APP, "public/favicon.ico": "" });
    project.run("npm", "install", "--allow-git=all", source(project), "vite@8");
    assert.equal(project.run(process.execPath, "step.js"), STEPPED);
    assert.equal(project.run(TSC), "");

    const vite = await import(createRequire(join(project.folder, "step.js")).resolve("vite"));
    const settings = { root: project.folder, logLevel: "error" };
    await assertShowsGalaxy(t, await (await vite.createServer(settings)).listen());
    await vite.build(settings);
    await assertShowsGalaxy(t, await vite.preview(settings));
  });
}

test("a Rust program that depends on the crate by git URL steps the galaxy", (t) => {
  const project = makeProject(t, {
    "Cargo.toml": `
      package = { name = "user", version = "0.1.0", edition = "2024" }
      dependencies.starwheel = { git = "${REPOSITORY}", default-features = false }`,
    "src/main.rs": `
      use starwheel::{PresetOptions, Simulation2};

      fn main() -> starwheel::Result<()> {
          let mut sim = Simulation2::preset("galaxy", &PresetOptions::new().count(5000))?;
          sim.step_by(10)?;
          let finite = sim.positions().iter().all(|position| position.is_finite());
          println!("{} {:.1} {finite}", sim.count(), sim.time());
          Ok(())
      }`,
  });
  assert.equal(project.run("cargo", "run", "--quiet"), STEPPED);
});
