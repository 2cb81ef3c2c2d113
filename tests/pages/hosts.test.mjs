// The one script works on pages that we do not control.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { transform } from "esbuild";
import { chromiumForTests, fileUrl, newPage, openPage } from "../support/browser.mjs";
import { root } from "../support/paths.mjs";
import { BALL, pageOf, publish, SCRIPT, simTag, untilLit, untilRunning } from "../support/post.mjs";

const browser = await chromiumForTests();

const inWorker = (page) => page.$eval("starwheel-sim", (sim) => sim.simulation.inWorker);

async function openUnderPolicy(t, scripts) {
  const headers = { "content-security-policy": `default-src 'self'; script-src ${scripts}` };
  return openPage(t, browser, await publish(t, SCRIPT + simTag(), { headers }));
}

test("it runs in a worker from file://", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "starwheel-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const script = `<script src="${fileUrl("dist/starwheel.js")}"></script>`;
  writeFileSync(join(folder, "post.html"), pageOf(script + simTag()));
  const { page, errors } = await openPage(t, browser, `${pathToFileURL(folder)}/post.html`);
  await untilRunning(page);
  await untilLit(page, "starwheel-sim", 0.01);
  assert.deepEqual([await inWorker(page), errors], [true, []]);
});

test("it runs pasted inline, on about:blank and in a sandboxed iframe", async (t) => {
  const source = readFileSync(join(root, "www/dist/starwheel.js"), "utf8");
  const html = pageOf(`${simTag()}<script>${source}</script>`);
  const { page, errors } = await newPage(t, browser);
  await page.setContent(html);
  await untilRunning(page);
  await page.evaluate((srcdoc) => {
    const frame = Object.assign(document.createElement("iframe"), {
      sandbox: "allow-scripts",
      srcdoc,
    });
    document.body.replaceChildren(frame);
    return new Promise((resolve) => frame.addEventListener("load", resolve));
  }, html);
  await untilRunning(await (await page.$("iframe")).contentFrame());
  assert.deepEqual(errors, []);
});

test("several elements run, with the script included twice, and fetch no wasm file", async (t) => {
  const tags = '<starwheel-sim preset="classic"></starwheel-sim><starwheel-sim src="ball.json">';
  const files = { "/ball.json": JSON.stringify(BALL) };
  const url = await publish(t, SCRIPT + simTag() + SCRIPT + tags, { files });
  const { page, errors } = await newPage(t, browser);
  const fetched = new Set();
  page.on("request", (request) => request.url().startsWith("http") && fetched.add(request.url()));
  await page.goto(url);
  await untilRunning(page);
  const counts = await page.$$eval("starwheel-sim", (all) =>
    all.map((sim) => sim.simulation.count),
  );
  assert.deepEqual([counts, errors], [[1, 50, 1], []]);
  const paths = [...fetched].map((address) => new URL(address).pathname);
  assert.deepEqual(paths, ["/post.html", "/dist/starwheel.js", "/ball.json"]);
});

test("the ES module works in a browser", async (t) => {
  const script = '<script type="module" src="/dist/element.mjs"></script>';
  const { page, errors } = await openPage(t, browser, await publish(t, script + simTag()));
  await untilRunning(page);
  assert.deepEqual([await inWorker(page), errors], [true, []]);
});

test("under a strict policy it runs on the page's thread, with its styles", async (t) => {
  for (const more of ["", "; require-trusted-types-for 'script'"]) {
    const { page, errors } = await openUnderPolicy(t, `'self' 'wasm-unsafe-eval'${more}`);
    await untilRunning(page);
    await untilLit(page, "starwheel-sim", 0.01);
    assert.equal(await inWorker(page), false);
    assert.ok((await page.locator("starwheel-sim").boundingBox()).height > 300);
    // The browser itself logs its refusal of the worker.
    assert.deepEqual(
      errors.filter((error) => !/worker|TrustedScriptURL/i.test(error)),
      [],
    );
  }
});

test("under the policy that the manual gives, it runs in a worker with no complaint", async (t) => {
  const { page, errors } = await openUnderPolicy(t, "'self' 'wasm-unsafe-eval'; worker-src blob:");
  await untilRunning(page);
  assert.deepEqual([await inWorker(page), errors], [true, []]);
});

test("without 'wasm-unsafe-eval', the message names that", async (t) => {
  const { page } = await openUnderPolicy(t, "'self'");
  assert.match(await page.getByRole("alert").textContent(), /'wasm-unsafe-eval'/);
  assert.equal(
    await page.evaluate(() => Starwheel.init().catch(({ code }) => code)),
    "unsupported",
  );
});

test("`using` works where the browser has no Symbol.dispose", async (t) => {
  const hide = `<script>
    window.Symbol = Object.assign(Symbol.bind(), Object.fromEntries(
      Object.getOwnPropertyNames(Symbol)
        .filter((key) => !/dispose|name|length/i.test(key)).map((key) => [key, Symbol[key]])));
    window.wasMissing = !Symbol.dispose</script>`;
  const { page } = await openPage(t, browser, await publish(t, hide + SCRIPT));
  const program = `(async () => {
    await Starwheel.init();
    const sims = [new Starwheel.Simulation(), await Starwheel.WorkerSimulation.create()];
    for (const sim of sims) { using _ = sim; }
    return Promise.all(sims.map(async (sim) => sim.step()).map((step) => step.catch((e) => e.code)));
  })()`;
  const { code } = await transform(program, { target: "es2022" });
  assert.deepEqual(await page.evaluate(code), ["disposed", "disposed"]);
  assert.ok(await page.evaluate("wasMissing"));
});
