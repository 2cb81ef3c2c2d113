// Real browsers for the page tests: Chromium through Playwright, Firefox through Puppeteer.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "./paths.mjs";

/** The program named in the environment variable `setting`, or the first of `names` on PATH. */
function findProgram(setting, names) {
  const folders = process.env.PATH.split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[setting] ?? candidates.find(existsSync);
  assert.ok(found, `${names[0]} is not on PATH; set ${setting}, or run ./build.sh test`);
  return found;
}

/** Starts a headless Chromium, as a Playwright `Browser`. */
export async function launchChromium(extraArgs = []) {
  const { chromium } = await import("playwright-core");
  const { args } = JSON.parse(readFileSync(join(root, "webdriver.json")))["goog:chromeOptions"];
  return chromium.launch({
    executablePath: findProgram("CHROME", ["chromium", "chromium-browser", "google-chrome"]),
    args: [...args, "--disable-gpu", ...extraArgs],
  });
}

/** Like `launchChromium`, and closes it after the last test of the file. */
export async function chromiumForTests(extraArgs) {
  const browser = await launchChromium(extraArgs);
  after(() => browser.close());
  return browser;
}

/** Starts a headless Firefox, as a Puppeteer `Browser`. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    timeout: 120_000,
  });
}

/** The file:// address of a page in www/, such as "embed.html?preset=gas". */
export function fileUrl(page) {
  return new URL(page, pathToFileURL(join(root, "www/"))).href;
}

/** Playwright's settings for a phone. */
export const phone = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
};

/**
 * A blank page in either browser, closed when the test `t` ends. `errors` gathers the text of its
 * console errors and uncaught exceptions. `options` are Playwright's, for Chromium.
 */
export async function newPage(t, browser, options) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  t.after(() => page.close());
  return { page, errors };
}

/** Like `newPage`, and loads `url`. */
export async function openPage(t, browser, url, options) {
  const opened = await newPage(t, browser, options);
  await opened.page.goto(url);
  return opened;
}

/** The serious and critical faults that axe-core finds on the page, one line each. */
export async function accessibilityFaults(page) {
  await page.evaluate(
    readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"),
  );
  const { violations } = await page.evaluate("axe.run({ preload: false })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join(", ")}`);
}

/** The share of pixels that are not near black, on a canvas or in a `<starwheel-sim>`. */
export function litShare(page, selector = "canvas") {
  return page.evaluate((selector) => {
    const found = document.querySelector(selector);
    const canvas = found.shadowRoot?.querySelector("canvas") ?? found;
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    let lit = 0;
    for (let i = 0; i < data.length; i += 4) if (data[i] + data[i + 1] + data[i + 2] > 120) lit++;
    return lit / (width * height);
  }, selector);
}
