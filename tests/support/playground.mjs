// Opening the playground, and reading what it holds through its own controls.
import { readFileSync } from "node:fs";
import { fileUrl, openPage } from "./browser.mjs";
import { blobOf } from "./play.mjs";

export const DESKTOP = { viewport: { width: 1000, height: 620 } };

/** A red ball at (2, 1) and a small blue one, in a picture that is 16 wide. */
export const PAIR = {
  forces: [{ type: "uniform", acceleration: [0, 0] }],
  bodies: [
    { position: [2, 1], radius: 0.5, color: "#f00" },
    { position: [-4, -2], radius: 0.25, color: "#00f" },
  ],
  view: { center: [0, 0], width: 16 },
};

/** Opens a scene, or an address that starts with "?" or "#". It starts paused, for reduced motion. */
export async function openPlayground(t, browser, scene, options = DESKTOP) {
  const hash =
    typeof scene === "string" ? scene : `#scene=${encodeURIComponent(JSON.stringify(scene))}`;
  const url = fileUrl(`playground.html${hash}`);
  const opened = await openPage(t, browser, url, { reducedMotion: "reduce", ...options });
  await opened.page.waitForSelector("#title:not(:empty)");
  return opened;
}

export function showTab(page, name) {
  return page.check(`#tabs [value="${name}"]`);
}

/** The red ball, once the picture is up to date. */
export async function redBall(page) {
  await page.evaluate(async () => {
    for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
  });
  return blobOf(page, [255, 0, 0]);
}

/** What "Copy share link" ("link") or "Copy embed code" ("embed") gives. */
export async function copied(page, what) {
  await showTab(page, "share");
  await page.$eval("#copied textarea", (field) => (field.value = ""));
  await page.click(`#copy-${what}`);
  await page.waitForFunction(() => document.querySelector("#copied textarea").value);
  return page.inputValue("#copied textarea");
}

/** The file that one of the Save buttons gives. */
export async function saved(page, kind) {
  await showTab(page, "share");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.click(`#saves [value="${kind}"]`),
  ]);
  return { name: file.suggestedFilename(), buffer: readFileSync(await file.path()) };
}

/** The scene as it is now. */
export async function presentScene(page) {
  await showTab(page, "share");
  await page.check("#from-now");
  return JSON.parse((await saved(page, "scene")).buffer);
}

/** Drags the mouse between two [x, y] places. */
export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

/** Replaces the editor's text. */
export async function typeText(page, text) {
  await showTab(page, "edit");
  await page.click(".cm-line");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function runText(page, text) {
  await typeText(page, text);
  await page.keyboard.press("ControlOrMeta+Enter");
}

/** Gives the file dialog a file, and waits for the page to name it. */
export async function openFile(page, name, contents) {
  await page.setInputFiles("#file", { name, mimeType: "", buffer: Buffer.from(contents) });
  await page.locator("#title, #notice").filter({ hasText: name }).waitFor();
}
