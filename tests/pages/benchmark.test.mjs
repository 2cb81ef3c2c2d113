import assert from "node:assert/strict";
import { test } from "node:test";
import {
  accessibilityFaults,
  chromiumForTests,
  fileUrl,
  openPage,
  phone,
} from "../support/browser.mjs";

const browser = await chromiumForTests();

test("the race times every runner in a worker, can be stopped, and names the winner", async (t) => {
  const { page, errors } = await openPage(t, browser, fileUrl("benchmark.html"), phone);
  let workers = 0;
  page.on("worker", () => workers++);
  await page.dblclick("#race");
  await page.waitForSelector("tbody tr:nth-child(2)");
  await page.tap("#race");
  await page.locator("#progress").filter({ hasText: "Stopped" }).waitFor();

  const times = await page.locator("tbody tr:first-child td").allTextContents();
  assert.equal(times.filter((time) => Number(time) > 0).length, 4, `${times}`);
  // The verdict leaves out the galaxy, which is another problem.
  const names = await page.locator("thead th").allTextContents();
  const verdict = await page.textContent("#verdict");
  const [, winner, stars, margin] = /^“(.*?)” wins.* same (\S+) stars it is (\S+) times/.exec(
    verdict,
  );
  const row = page.locator("tbody tr", { has: page.getByText(stars, { exact: true }) });
  const rivals = (await row.locator("td").allTextContents()).slice(0, 3).map(Number);
  const [best, worst] = [Math.min(...rivals), Math.max(...rivals)];
  assert.equal(rivals[names.indexOf(winner) - 1], best, verdict);
  assert.ok(Math.abs(margin / (worst / best) - 1) < 0.07, `${verdict} ${rivals}`);
  assert.doesNotMatch(verdict, /galaxy/);
  assert.ok(workers >= 5, `${workers} workers`);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), phone.viewport.width);
  assert.deepEqual(await accessibilityFaults(page), []);
  assert.deepEqual(errors, []);
});
