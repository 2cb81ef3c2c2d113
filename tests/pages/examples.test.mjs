// Each example is played with real input. The games run on a clock that the test winds.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  accessibilityFaults,
  chromiumForTests,
  fileUrl,
  newPage,
  openPage,
  phone,
} from "../support/browser.mjs";
import { assertNear } from "../support/library.mjs";
import { blobOf, middleOf, touchScreen } from "../support/play.mjs";
import { untilRunning } from "../support/post.mjs";

const browser = await chromiumForTests();

const SMALL = { viewport: { width: 360, height: 640 } };
const PHONE = { ...phone, deviceScaleFactor: 1 };

async function openGame(t, name, options = SMALL) {
  const { page, errors } = await newPage(t, browser, options);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.addInitScript(() => {
    let state = 1;
    Math.random = () => {
      state = (state * 48_271) % 2_147_483_647;
      return state / 2_147_483_647;
    };
  });
  await page.goto(fileUrl(`examples/${name}.html`));
  await page.evaluate("Starwheel.init()");
  await page.clock.runFor(50);
  t.after(() => assert.deepEqual(errors, []));
  return page;
}

/** The numbers under a game, and its message. */
function gauges(page) {
  return page.evaluate(() => {
    const numbers = [...document.querySelectorAll(".gauges b")].map((b) => [b.id, +b.textContent]);
    return {
      ...Object.fromEntries(numbers),
      message: document.querySelector("#message").textContent,
    };
  });
}

test("Red Ball goes to a click, to a tap, and along the arrows", async (t) => {
  const page = await openGame(t, "red-ball", PHONE);
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const spot = (east, north) => [x + (east / 16) * width, y + (1 - north / 12) * height];
  const moves = [
    [() => page.mouse.click(...spot(6, 10)), 6, 10],
    [() => page.keyboard.press("ArrowLeft"), 5, 10],
    [() => page.touchscreen.tap(...spot(2, 3)), 2, 3],
  ];
  for (const [move, east, north] of moves) {
    await move();
    await page.clock.runFor(1000);
    assertNear((await blobOf(page, [255, 59, 59])).centre, spot(east, north), 1.5);
    assert.match((await gauges(page)).message, /^Arrived/);
  }
});

test("the lander can be flown to its pad by the keys", async (t) => {
  const page = await openGame(t, "lander");
  const clamp = (value, most) => Math.min(Math.max(value, -most), most);
  const held = {};
  let now = await gauges(page);
  for (let turn = 0; turn < 400 && now.message.startsWith("Land upright"); turn++) {
    const isOverPad = Math.abs(now.offset) < 3;
    const drift = clamp(-0.35 * now.offset, 4);
    const tilt = now.height < 4 ? 0 : clamp(25 * (drift - now.drift), 30);
    const climb = isOverPad ? -1.2 - 0.2 * now.height : -0.2 * (now.height - 22);
    const keys = {
      ArrowUp: now.climb < climb,
      ArrowRight: now.tilt < tilt - 7,
      ArrowLeft: now.tilt > tilt + 7,
    };
    for (const [key, isDown] of Object.entries(keys)) {
      if (isDown !== Boolean(held[key])) await page.keyboard[isDown ? "down" : "up"](key);
    }
    Object.assign(held, keys);
    await page.clock.fastForward(100);
    now = await gauges(page);
  }
  assert.match(now.message, /^Landed at/, JSON.stringify(now));
});

test("the lander climbs under a finger, and crashes when left alone", async (t) => {
  const page = await openGame(t, "lander", PHONE);
  const touch = await touchScreen(page);
  await touch(await middleOf(page, '[value="thrust"]'));
  await page.clock.runFor(500);
  await touch();
  const { climb, fuel } = await gauges(page);
  assertNear([climb, fuel], [0.5 * 4.5 - 0.55 * 1.62, 19.5], 0.2);
  for (let i = 0; i < 90; i++) await page.clock.fastForward(100);
  assert.match((await gauges(page)).message, /^Crashed/);
  await page.tap('[value="restart"]');
  await page.clock.runFor(50);
  assert.equal((await gauges(page)).fuel, 20);
});

test("in Asteroids the keys fly the ship, and two thumbs turn and shoot", async (t) => {
  const page = await openGame(t, "asteroids", PHONE);
  const ship = async () => (await blobOf(page, [157, 184, 255])).centre;
  const [x, y] = await ship();
  await page.keyboard.down("ArrowUp");
  await page.clock.runFor(500);
  await page.keyboard.up("ArrowUp");
  const moved = await ship();
  assert.ok(Math.abs(moved[0] - x) < 2 && moved[1] < y - 10, `${moved} from ${[x, y]}`);

  const touch = await touchScreen(page);
  await touch(await middleOf(page, '[value="left"]'), await middleOf(page, '[value="fire"]'));
  // The shield is up for this long, so only shots can score.
  await page.clock.runFor(1800);
  await touch();
  const { score, lives } = await gauges(page);
  assert.ok(score > 0 && lives === 3, `score ${score}, lives ${lives}`);
  await page.clock.runFor(20);
  await page.keyboard.press("r");
  await page.clock.runFor(20);
  assert.deepEqual(await gauges(page), { score: 0, lives: 3, message: "Wave 1" });
});

test("the post's three figures run, and its slider sets the cannonball's speed", async (t) => {
  const { page, errors } = await openPage(t, browser, fileUrl("examples/blog-post.html"), SMALL);
  assert.equal(await page.locator("starwheel-sim").count(), 3);
  await untilRunning(page);
  await page.locator("#speed").press("End");
  const energy = await page.$eval("#launch", async (element) => {
    await element.ready;
    const { position, velocity } = await element.simulation.getBody(1);
    return Math.hypot(...velocity) ** 2 / 2 - 398_600 / Math.hypot(...position);
  });
  assertNear([energy], [11 ** 2 / 2 - 398_600 / 7371], 0.01);
  assert.equal(await page.textContent("output"), "11.0 km/s");
  assert.deepEqual(errors, []);
});

test("every example fits a phone, and has no serious accessibility fault", async (t) => {
  const { page } = await openPage(t, browser, fileUrl("examples/index.html"), PHONE);
  const links = await page.$$eval("h2 a", (anchors) => anchors.map(({ href }) => href));
  assert.equal(links.length, 4);
  for (const url of [page.url(), ...links]) {
    await page.goto(url);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390, url);
    assert.deepEqual(await accessibilityFaults(page), [], url);
  }
});
