// Each example is played with real input. The games run on a clock that the test winds.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  accessibilityFaults,
  chromiumForTests,
  fileUrl,
  newPage,
  openPage,
} from "../support/browser.mjs";
import { gauges, openGame, PHONE } from "../support/games.mjs";
import { assertNear } from "../support/library.mjs";
import { blobOf, middleOf, misfits, smallPhone, touchScreen } from "../support/play.mjs";

const browser = await chromiumForTests();

test("Red Ball goes to a click, to a tap, and along the arrows, and restarts", async (t) => {
  const page = await openGame(t, browser, "red-ball", PHONE);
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
  await page.tap('[value="restart"]');
  await page.clock.runFor(50);
  assertNear((await blobOf(page, [255, 59, 59])).centre, spot(3, 6), 1.5);
});

test("the lander can be flown to its pad by the keys", async (t) => {
  const page = await openGame(t, browser, "lander");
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
  const page = await openGame(t, browser, "lander", PHONE);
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

test("the lander waits for its pilot, is marked above the picture, and heeds its drift", async (t) => {
  const page = await openGame(t, browser, "lander");
  const before = await gauges(page);
  await page.clock.runFor(500);
  assert.deepEqual(await gauges(page), before);
  const placeShip = async (position, velocity) => {
    await page.keyboard.press("r");
    await page.clock.runFor(50);
    await page.keyboard.press("ArrowLeft");
    await page.evaluate((state) => sim.setBody(sim.count - 1, state), { position, velocity });
    await page.clock.runFor(200);
  };

  await placeShip([20, 90], [0, 0]);
  const { x, y, width } = await page.locator("canvas").boundingBox();
  assertNear((await blobOf(page, [255, 106, 213])).centre, [x + width / 4, y + 12], 4);
  await placeShip([54, 10.05], [0.5, -1]);
  assert.match((await gauges(page)).message, /^Landed at 1\.2 m/);
  await placeShip([54, 10.05], [4, -1]);
  assert.match((await gauges(page)).message, /^Crashed: 4\.1 m/);
});

test("in Asteroids, losing the last life to the last rock ends the game", async (t) => {
  const page = await openGame(t, browser, "asteroids");
  // Three rocks split into 18 more. Shots take all but three of the 21, and the ship takes those.
  await page.evaluate(() => {
    let hits = 0;
    const { prototype } = Starwheel.Simulation;
    prototype.events = function () {
      const bodies = [...this.ids()].map((id) => this.getBody(id));
      const rock = bodies.find(({ sensor }) => !sensor);
      const ship = bodies.find(({ id, collidesWith }) => id === 0 && collidesWith);
      const other = hits < 18 ? bodies.find(({ id, sensor }) => id > 0 && sensor) : ship;
      if (!rock || !other) return [];
      hits++;
      return [{ type: "contactBegin", a: rock.id, b: other.id }];
    };
  });
  await page.keyboard.down("Space");
  for (let i = 0; i < 130; i++) await page.clock.fastForward(100);
  const { lives, score, message } = await gauges(page);
  assert.deepEqual([lives, score], [0, 3 * 10 + 6 * 20 + 12 * 30]);
  assert.match(message, /^Game over/);
});

test("a game and its buttons fit a small screen, and the labels fit the buttons", async (t) => {
  const screens = [
    smallPhone(568, 320),
    smallPhone(320, 568),
    { viewport: { width: 375, height: 667 } },
  ];
  for (const screen of screens) {
    const { page } = await newPage(t, browser, screen);
    for (const name of ["lander", "asteroids", "slingshot", "red-ball"]) {
      await page.goto(fileUrl(`examples/${name}.html`));
      await page.waitForSelector("#message:not(:empty)");
      assert.deepEqual(await misfits(page, "canvas, button"), [], name);
      const gaps = await page.$$eval("button", (buttons) =>
        buttons.map((button) => {
          const label = new Range();
          label.selectNodeContents(button);
          return (button.offsetWidth - label.getBoundingClientRect().width) / 2;
        }),
      );
      assert.ok(Math.min(...gaps) >= 3, `${name}: ${gaps}`);
    }
  }
});

test("in Asteroids the keys fly the ship, and two thumbs turn and shoot", async (t) => {
  const page = await openGame(t, browser, "asteroids", PHONE);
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

test("every example fits a phone, and has no serious accessibility fault", async (t) => {
  const { page } = await openPage(t, browser, fileUrl("examples/index.html"), PHONE);
  const links = await page.$$eval("h2 a", (anchors) => anchors.map(({ href }) => href));
  assert.equal(links.length, 7);
  for (const url of [page.url(), ...links]) {
    await page.goto(url);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390, url);
    assert.deepEqual(await accessibilityFaults(page), [], url);
  }
});
