// The manual's recipes for React, three.js, Markdown and WordPress, with the real libraries.
import assert from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import markdownIt from "markdown-it";
import { chromiumForTests, openPage } from "../support/browser.mjs";
import { makeProject, TSC } from "../support/consumer.mjs";
import { fenced } from "../support/manual.mjs";
import { root, textOf } from "../support/paths.mjs";
import { BALL, pageOf, publish, SCRIPT, untilRunning } from "../support/post.mjs";

const browser = await chromiumForTests(["--enable-unsafe-swiftshader"]);

const MANUAL = textOf("docs/embedding.md");
const SMALL = { viewport: { width: 400, height: 400 } };
const MODULE = '<script type="module" src="/app.js"></script>';

/** Bundles a user's program, in which "starwheel" is this checkout. */
async function bundle(contents, options) {
  const stdin = { contents, loader: "jsx", resolveDir: root };
  const settings = { stdin, bundle: true, write: false, format: "esm", jsx: "automatic" };
  return (await build({ ...settings, ...options })).outputFiles[0].text;
}

const sceneOf = (page) => page.$eval("starwheel-sim", (sim) => sim.ready.then(() => sim.scene));

for (const [version, suffix] of [
  [18, "-18"],
  [19, ""],
]) {
  const alias = { react: `react${suffix}`, "react-dom": `react-dom${suffix}` };
  const [figure] = fenced(MANUAL, "jsx");
  const first = `<Figure scene={${JSON.stringify(BALL)}} paused={false} />`;

  test(`React ${version} renders the example on a server, hydrates it and updates it`, async (t) => {
    const server = `${figure}
      import "starwheel/controls";
      import { renderToString } from "react-dom/server";
      export const html = renderToString(${first});
      export { version } from "react";`;
    const project = makeProject(t, {
      "server.cjs": await bundle(server, { alias, platform: "node", format: "cjs" }),
    });
    const rendered = createRequire(import.meta.url)(join(project.folder, "server.cjs"));
    assert.equal(Number.parseInt(rendered.version, 10), version);
    const client = `${figure}
      import { flushSync } from "react-dom";
      import { hydrateRoot } from "react-dom/client";
      const root = hydrateRoot(document.querySelector("#root"), ${first});
      window.render = (props) => flushSync(() => root.render(<Figure {...props} />));`;
    const files = { "/app.js": await bundle(client, { alias }) };
    const url = await publish(t, `<div id="root">${rendered.html}</div>${MODULE}`, { files });
    const { page, errors } = await openPage(t, browser, url, SMALL);
    await untilRunning(page);
    assert.deepEqual(await sceneOf(page), BALL);

    const scene = { ...BALL, dt: 0.01 };
    await page.evaluate((scene) => render({ scene, paused: true }), scene);
    await page.getByRole("button", { name: "Play" }).waitFor();
    assert.deepEqual(await sceneOf(page), scene);
    await page.evaluate((scene) => render({ scene, paused: false }), scene);
    await untilRunning(page);
    await page.getByRole("button", { name: "Pause" }).click();
    assert.deepEqual([await page.$eval("starwheel-sim", (sim) => sim.paused), errors], [true, []]);
  });

  test(`the tags have JSX types in React ${version}`, (t) => {
    const project = makeProject(t, {
      "node_modules/@types/.keep": "",
      "tsconfig.json": JSON.stringify({
        compilerOptions: { strict: true, noEmit: true, jsx: "react-jsx", module: "preserve" },
        files: ["figure.tsx"],
      }),
      "figure.tsx": `
        import { useRef } from "react";
        import type { StarwheelElement } from "starwheel";
        import "starwheel/element";
        import "starwheel/controls";
        document.querySelector("starwheel-slider")?.value.toFixed();
        export function Figure() {
          const ref = useRef<StarwheelElement>(null);
          return <>
            <starwheel-sim ref={ref} key="a" preset="gas" count={9} paused={false}
              style={{ width: 300 }} onClick={(click) => ref.current?.toWorld(click.clientX, 0)}>
              <img src="still.png" alt="" />
            </starwheel-sim>
            <starwheel-slider for="a" bind="view.tilt" max={1} restart>Tilt</starwheel-slider>
            <starwheel-plot for="a" y="energy" />
            {/* @ts-expect-error: a slider needs a path */}
            <starwheel-slider for="a" />
            {/* @ts-expect-error: a misspelt attribute */}
            <starwheel-sim prest="gas" />
          </>;
        }`,
    });
    const modules = join(project.folder, "node_modules");
    symlinkSync(join(root, `node_modules/@types/react${suffix}`), join(modules, "@types/react"));
    for (const path of ["package.json", "www/dist"]) {
      cpSync(join(root, path), join(modules, "starwheel", path), { recursive: true });
    }
    assert.equal(project.run(TSC), "");
  });
}

test("the three.js example draws the stars, and moves them", async (t) => {
  const [example] = fenced(MANUAL, "js three");
  const app = await bundle(`${example}; Object.assign(window, { renderer, positions, sim });`);
  const url = await publish(t, `<canvas></canvas>${MODULE}`, { files: { "/app.js": app } });
  const { page, errors } = await openPage(t, browser, url, SMALL);
  await page.waitForFunction(() => window.sim?.time > 2 * window.sim?.dt);
  const [drawn, count, shown, actual] = await page.evaluate(() => [
    renderer.info.render.points,
    sim.count,
    positions.getZ(7),
    Math.fround(sim.positions()[3 * 7 + 2]),
  ]);
  assert.deepEqual([drawn, shown, errors], [count, actual, []]);
});

test("the Markdown example keeps its scene through a CommonMark processor", async (t) => {
  const [post] = fenced(MANUAL, "markdown");
  const render = (text) => markdownIt({ html: true, typographer: true }).render(text);
  const { page } = await openPage(t, browser, await publish(t, SCRIPT + render(post)), SMALL);
  assert.equal((await sceneOf(page)).bodies[0].name, "*the* ball");
  assert.deepEqual(await page.locator("main > p").allTextContents(), [
    "A ball falls.",
    "It never lands.",
  ]);
  assert.match(render(post.replace("\n\n", "\n")), /<p>[^/]*<starwheel-sim/);
});

test("the WordPress example works at a post's own path", async (t) => {
  const block = fenced(MANUAL, "html").find((markup) => markup.includes("wp-content"));
  const files = {
    "/2026/01/falling/index.html": pageOf(block),
    "/wp-content/uploads/starwheel.js": textOf("www/dist/starwheel.js"),
  };
  const url = new URL("/2026/01/falling/index.html", await publish(t, "", { files }));
  const { page, errors } = await openPage(t, browser, url.href, SMALL);
  await untilRunning(page);
  assert.deepEqual(errors, []);
});
