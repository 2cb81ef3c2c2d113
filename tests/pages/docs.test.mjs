// The examples in the README and the manual run. A fence marked "fragment" is left out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumForTests, openPage } from "../support/browser.mjs";
import { fenced, PAGES } from "../support/manual.mjs";
import { textOf } from "../support/paths.mjs";
import { publish, SCRIPT, simTag } from "../support/post.mjs";

const browser = await chromiumForTests();

const SMALL = { viewport: { width: 400, height: 300 } };

/** Lets timers and frames that an example has started come round. */
function settle(page) {
  return page.evaluate(async () => {
    await Starwheel.init();
    await Promise.all([...document.querySelectorAll("starwheel-sim")].map(({ ready }) => ready));
    await new Promise((resolve) => setTimeout(resolve, 60));
    await new Promise(requestAnimationFrame);
  });
}

/** Runs a document's scripts one after another in one scope, as a console would. */
async function runScripts(t, scripts) {
  const url = await publish(t, `${SCRIPT}<canvas></canvas>${simTag()}`);
  const { page, errors } = await openPage(t, browser, url, SMALL);
  await page.evaluate(() => Starwheel.init());
  const devtools = await page.context().newCDPSession(page);
  for (const script of scripts) {
    const expression = script
      .replace(
        /^import (\{[^}]*\}) from "starwheel"/gm,
        'const $1 = await import("/dist/starwheel.mjs")',
      )
      .replace(/^import "starwheel\/element"/gm, 'await import("/dist/element.mjs")');
    const outcome = await devtools.send("Runtime.evaluate", { expression, replMode: true });
    assert.equal(outcome.exceptionDetails?.exception.description, undefined, script);
  }
  await settle(page);
  assert.deepEqual(errors, []);
}

async function openMarkup(t, markup) {
  const served = markup.replace(/src="[^"]*(starwheel[-\w]*\.js)"/g, 'src="/dist/$1"');
  const { page, errors } = await openPage(t, browser, await publish(t, served), SMALL);
  await settle(page);
  assert.deepEqual([errors, await page.getByRole("alert").allTextContents()], [[], []], markup);
  await page.goto("about:blank");
}

for (const name of PAGES) {
  const markdown = textOf(name);
  const scripts = fenced(markdown, "js");
  const pages = fenced(markdown, "html").filter((markup) => markup.includes('starwheel.js"'));
  if (scripts.length + pages.length === 0) continue;
  test(`the examples in ${name} run`, async (t) => {
    if (scripts.length > 0) await runScripts(t, scripts);
    for (const markup of pages) await openMarkup(t, markup);
  });
}
