// The element's attributes, members and events, and embed.html, which passes them on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { accessibilityFaults, chromiumForTests, fileUrl, openPage } from "../support/browser.mjs";
import { textOf } from "../support/paths.mjs";
import { BALL, publish, SCRIPT, simTag, untilLit, untilRunning } from "../support/post.mjs";
import { assertKept, ELEMENT, EXPORTS } from "../support/released.mjs";

const browser = await chromiumForTests();

const open = async (t, body, options) =>
  openPage(t, browser, await publish(t, SCRIPT + body), options);
const withElement = (page, work, argument) =>
  page.locator("starwheel-sim").evaluate(work, argument);

test("the released attributes, members and globals are all there", async (t) => {
  const { page } = await open(t, "");
  const found = await page.evaluate(() => {
    const { observedAttributes, prototype } = customElements.get("starwheel-sim");
    const members = Object.getOwnPropertyNames(prototype);
    return { attributes: observedAttributes, members, exports: Object.keys(Starwheel) };
  });
  assertKept(found.attributes, ELEMENT.attributes);
  assertKept(found.members, ELEMENT.members);
  assertKept(found.exports, EXPORTS);
});

test("preset, count and seed give the scene that Simulation.preset gives", async (t) => {
  const { page } = await open(t, '<starwheel-sim preset="classic" count="7" seed="3" paused>');
  const [shown, wanted] = await withElement(page, async (element) => {
    await Promise.all([element.ready, Starwheel.init()]);
    const same = Starwheel.Simulation.preset("classic", { count: 7, seed: 3 });
    return [[...(await element.simulation.positions())], [...same.positions()]];
  });
  assert.equal(shown.length, 14);
  assert.deepEqual(shown, wanted);
});

test("the last scene set is the one shown, and reset starts it again", async (t) => {
  const { page, errors } = await open(t, simTag());
  await untilRunning(page);
  const seen = await withElement(page, async (element) => {
    const { simulation } = element;
    let loads = 0;
    element.addEventListener("load", () => loads++);
    element.pause();
    for (const dt of [1, 2, 3]) element.scene = { ...element.scene, dt };
    await element.ready;
    await simulation.step(2);
    const stepped = element.time;
    element.reset();
    await element.ready;
    return { loads, stepped, reset: element.time, paused: element.paused, dt: element.scene.dt };
  });
  assert.deepEqual([seen, errors], [{ loads: 2, stepped: 6, reset: 0, paused: true, dt: 3 }, []]);
});

test("a change through `simulation` is drawn even while paused", async (t) => {
  const { page } = await open(t, simTag("paused"));
  await withElement(page, async (element) => {
    await element.ready;
    await element.simulation.setBody(0, { radius: 5 });
  });
  await untilLit(page, "starwheel-sim", 0.3);
});

test("moved, it runs on; put back later, it starts again", async (t) => {
  const { page, errors } = await open(t, simTag());
  await untilRunning(page);
  const kept = await withElement(page, async (element) => {
    const { simulation } = element;
    const sameAfterAppending = async () => {
      document.body.append(element);
      await new Promise((resolve) => setTimeout(resolve));
      await element.ready;
      return element.simulation === simulation;
    };
    const moved = await sameAfterAppending();
    element.remove();
    await new Promise((resolve) => setTimeout(resolve));
    return [moved, await sameAfterAppending()];
  });
  await untilRunning(page);
  await untilLit(page, "starwheel-sim", 0.01);
  assert.deepEqual([kept, errors], [[true, false], []]);
});

test("a scene set before the script has loaded is kept", async (t) => {
  const early = `<script>document.querySelector("starwheel-sim").scene = { dt: 7 }</script>`;
  const url = await publish(t, `<starwheel-sim></starwheel-sim>${early}${SCRIPT}`);
  const { page } = await openPage(t, browser, url);
  assert.equal(await withElement(page, (sim) => sim.ready.then(() => sim.simulation.dt)), 7);
});

test("a bad scene shows its message in place, and a good one clears it", async (t) => {
  const { page, errors } = await open(t, simTag("", { bodies: [{ mass: -1 }] }));
  assert.match(await page.getByRole("alert").textContent(), /bodies\[0\]\.mass must be 0 or more/);
  const codes = await withElement(page, async (element) => {
    const event = new Promise((resolve) => element.addEventListener("error", resolve));
    element.setAttribute("preset", "galxy");
    return [await element.ready.catch(({ code }) => code), (await event).detail.code];
  });
  assert.deepEqual(codes, ["invalid-input", "invalid-input"]);
  await withElement(page, (element, scene) => Reflect.set(element, "scene", scene), BALL);
  await untilRunning(page);
  assert.deepEqual([await page.getByRole("alert").count(), errors], [0, []]);
});

test("a missing file, a bad attribute and a run that diverges each say so", async (t) => {
  const spring = { type: "spring", a: 0, b: 1, length: 1, stiffness: 1e20 };
  for (const [tag, message] of [
    ['<starwheel-sim src="gone.json">', /gone\.json.*404/],
    ['<starwheel-sim preset="gas" count="many">', /count.*"many"/],
    [simTag('speed="-1"'), /speed/],
    [simTag("", { bodies: [{}, { position: [2, 0] }], forces: [spring] }), /body \d/],
  ]) {
    const { page } = await open(t, tag);
    assert.match(await page.getByRole("alert").textContent(), message);
  }
});

test("at pixel ratio 1.5 and scaled by CSS, it is sharp and toWorld is true", async (t) => {
  const style = 'style="width: 400px; transform: scale(0.5); transform-origin: 0 0" paused';
  const { page } = await open(t, simTag(style), { deviceScaleFactor: 1.5 });
  await withElement(page, (element) => element.ready);
  await untilLit(page, "starwheel-sim", 0.01);
  const { x, y } = await page.locator("starwheel-sim").boundingBox();
  const point = await withElement(page, (element, at) => element.toWorld(...at), [x + 150, y + 50]);
  assert.ok(Math.hypot(point[0] - 4, point[1] - 2) < 1e-6, `${point}`);
  assert.equal(await page.locator("canvas").evaluate((canvas) => canvas.width), 300);
});

const embed = (t, rest) => openPage(t, browser, fileUrl(`embed.html${rest}`));

test("embed.html takes the element's attributes, and is accessible", async (t) => {
  const { page, errors } = await embed(
    t,
    "?preset=classic&count=9&controls&paused=false&alt=Stars",
  );
  const picture = await page.getByRole("img", { name: "Stars" }).boundingBox();
  assert.deepEqual(picture, { x: 0, y: 0, ...page.viewportSize() });
  await untilRunning(page);
  assert.equal(await withElement(page, (element) => element.simulation.count), 9);
  assert.deepEqual([await accessibilityFaults(page), errors], [[], []]);
});

test("embed.html opens the sample link, and plain JSON", async (t) => {
  const sample = textOf("tests/samples/link-v1.txt").trim();
  for (const text of [sample, encodeURIComponent(JSON.stringify(BALL))]) {
    const { page } = await embed(t, `#scene=${text}`);
    assert.deepEqual(await withElement(page, (sim) => sim.ready.then(() => sim.scene)), BALL);
  }
});

test("a link that is cut short, newer or too large says so", async (t) => {
  const pack = (text) => `1.${deflateSync(text).toString("base64url")}`;
  for (const [text, message] of [
    [pack(JSON.stringify(BALL)).slice(0, 30), /cut short/],
    ["2.AAAA", /newer/],
    [pack(`{${" ".repeat(2 ** 25)}}`), /32 MiB/],
  ]) {
    const { page, errors } = await embed(t, `#scene=${text}`);
    assert.match(await page.getByRole("alert").textContent(), message);
    assert.deepEqual(errors, []);
  }
});

test("markup in an alt or in a link stays text", async (t) => {
  const markup = "<img src=x>";
  const scene = encodeURIComponent(JSON.stringify({ [markup]: 1 }));
  const { page } = await embed(t, `?alt=${encodeURIComponent(markup)}#scene=${scene}`);
  assert.ok((await page.getByRole("alert").textContent()).includes(markup));
  assert.equal(await page.locator("canvas").getAttribute("aria-label"), markup);
  assert.equal(await page.locator("img").count(), 0);
});
