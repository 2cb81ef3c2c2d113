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

test("the race times every runner in a worker, and can be stopped", async (t) => {
  const { page, errors } = await openPage(t, browser, fileUrl("benchmark.html"), phone);
  let workers = 0;
  page.on("worker", () => workers++);
  await page.tap("#race");
  await page.waitForSelector("tbody tr:nth-child(2)");
  await page.tap("#race");
  await page.locator("#progress").filter({ hasText: "Stopped" }).waitFor();

  const times = await page.locator("tbody tr:first-child td").allTextContents();
  assert.equal(times.filter((time) => Number(time) > 0).length, 4, `${times}`);
  assert.ok(workers >= 5, `${workers} workers`);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), phone.viewport.width);
  assert.deepEqual(await accessibilityFaults(page), []);
  assert.deepEqual(errors, []);
});
