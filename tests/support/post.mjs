// Pages that embed the element, as a blog post would.
import { setTimeout as delay } from "node:timers/promises";
import { litShare } from "./browser.mjs";
import { serve } from "./server.mjs";

export const SCRIPT = '<script src="/dist/starwheel.js"></script>';
export const CONTROLS = '<script src="/dist/starwheel-controls.js"></script>';

/** A white ball that crosses the picture slowly. Its centre is at (3, 2) to begin with. */
export const BALL = {
  bodies: [{ position: [3, 2], velocity: [0.01, 0], radius: 1, color: "#fff" }],
  view: { center: [0, 0], width: 16, background: "#000" },
};

/** The markup of an element that holds `scene`. */
export function simTag(attributes = "", scene = BALL) {
  const json = `<script type="application/json">${JSON.stringify(scene)}</script>`;
  return `<starwheel-sim ${attributes}>${json}</starwheel-sim>`;
}

export function pageOf(body) {
  return `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
    <title>A post</title><main>${body}</main></html>`;
}

/** Serves `body` as a page beside www/ until the test `t` ends, and returns its address. */
export async function publish(t, body, { files, headers } = {}) {
  const server = await serve({ files: { "/post.html": pageOf(body), ...files }, headers });
  t.after(() => server.close());
  return `${server.url}/post.html`;
}

/** Waits until every element on the page is ready and has taken a step. */
export function untilRunning(page) {
  return page.evaluate(async () => {
    const elements = [...document.querySelectorAll("starwheel-sim")];
    if (elements.length === 0) throw new Error("the page has no element");
    for (const element of elements) {
      element.scrollIntoView();
      await element.ready;
      const start = element.time;
      await new Promise((resolve, reject) => {
        element.addEventListener("frame", () => element.time > start && resolve());
        element.addEventListener("error", ({ detail }) => reject(detail));
        setTimeout(() => reject(new Error("the element does not run")), 60_000);
      });
    }
  });
}

/** How many pictures the first element draws in 20 refreshes, once those on their way are done. */
export function framesDrawn(page) {
  return page.evaluate(async () => {
    const element = document.querySelector("starwheel-sim");
    const refreshes = async (count) => {
      for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
      await element.simulation?.forces();
    };
    await refreshes(6);
    let frames = 0;
    element.addEventListener("frame", () => frames++);
    await refreshes(20);
    return frames;
  });
}

/** Waits until the picture in `selector` shows something; a worker's arrives a moment late. */
export async function untilLit(page, selector, least) {
  let share = 0;
  for (let tries = 0; tries < 200; tries++) {
    share = await litShare(page, selector);
    if (share > least) return;
    await delay(50);
  }
  throw new Error(`only ${share} of ${selector} is lit`);
}

/** Where in the viewport an element draws a point of the world, or the body of that name. */
export function placeOf(page, selector, pointOrName) {
  return page.$eval(
    selector,
    async (element, what) => {
      await element.ready;
      const { simulation } = element;
      const body = typeof what === "string" && (await simulation.findBody(what));
      const [x, y] = element.toScreen(
        body === false ? what : (await simulation.getBody(body)).position,
      );
      const { left, top } = element.getBoundingClientRect();
      return [left + x, top + y];
    },
    pointOrName,
  );
}

/** Drags the mouse from a place in the viewport, by a step. */
export async function dragMouse(page, [x, y], [right, down]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: 4 });
  await page.mouse.up();
}

/** The same with a finger, in Chromium. It rests before it lifts, so the page does not coast. */
export async function dragFinger(page, [x, y], [right, down]) {
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  // Whether the finger is on a body is known once each figure has answered.
  await page.$$eval("starwheel-sim", (all) =>
    Promise.all(all.map((sim) => sim.simulation?.forces())),
  );
  for (const share of [0.25, 0.5, 0.75, 1]) {
    await touch("touchMove", { x: x + share * right, y: y + share * down });
  }
  await delay(100);
  await touch("touchEnd");
  await devtools.detach();
}

/** Waits until `holds`, which may be async, is true of the element that `selector` finds. */
export async function until(page, selector, holds, argument) {
  for (let tries = 0; tries < 600; tries++) {
    if (await page.$eval(selector, holds, argument)) return;
    await delay(50);
  }
  throw new Error(`${selector} never met ${holds}`);
}
