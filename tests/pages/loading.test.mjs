// What each page says while the library is on its way, and when it does not come.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromiumForTests, fileUrl, newPage } from "../support/browser.mjs";
import { serve } from "../support/server.mjs";

const browser = await chromiumForTests();
const server = await serve();
after(() => server.close());

const PAGES = [
  "index.html",
  "playground.html",
  "benchmark.html",
  "embed.html",
  "examples/lander.html",
];

/** The alert that each page shows at `addressOf(page)`, when `answer` stands in for the library. */
async function alerts(t, addressOf, answer) {
  const { page } = await newPage(t, browser);
  await page.route("**/dist/starwheel.js", answer);
  const texts = [];
  for (const name of PAGES) {
    await page.goto(addressOf(name));
    texts.push(await page.getByRole("alert").textContent());
  }
  return texts;
}

const onHost = (name) => `${server.url}/${name}`;

test("before the build, a page opened from a file says which command to run", async (t) => {
  for (const text of await alerts(t, fileUrl, (route) => route.abort())) {
    assert.match(text, /\.\/build\.sh run/);
  }
});

test("on a host, a failed or damaged download gets a message for a visitor", async (t) => {
  for (const text of await alerts(t, onHost, (route) => route.fulfill({ status: 404 }))) {
    assert.match(text, /^Starwheel could not be downloaded/);
  }
  for (const text of await alerts(t, onHost, (route) => route.fulfill({ body: "(function(" }))) {
    assert.match(text, /^Starwheel could not start\. Reload/);
  }
});

test("a slow download shows a sign of loading, which goes when the page is ready", async (t) => {
  const { page, errors } = await newPage(t, browser, { reducedMotion: "reduce" });
  await page.route("**/dist/starwheel.js", async (route) => {
    await page.getByRole("status").filter({ hasText: "Loading" }).waitFor();
    await route.continue();
  });
  for (const name of PAGES) {
    await page.goto(`${onHost(name)}?preset=cradle`);
    await page.waitForSelector("#loading[hidden]", { state: "attached" });
  }
  assert.deepEqual(errors, []);
});

test("with WebAssembly switched off, a page says so", async (t) => {
  const { page } = await newPage(t, browser);
  await page.addInitScript("delete globalThis.WebAssembly");
  for (const name of PAGES) {
    await page.goto(onHost(name));
    assert.match(await page.getByRole("alert").textContent(), /cannot run: WebAssembly/, name);
  }
});
