// The slingshot is won and lost with real input, on a clock that the test winds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumForTests } from "../support/browser.mjs";
import { gauges, openGame, PHONE } from "../support/games.mjs";
import { assertNear } from "../support/library.mjs";
import { smallPhone, touchScreen } from "../support/play.mjs";

const browser = await chromiumForTests();

/** Where a stone starts, its speed at full power, and gravity. */
const [SLING, SPEED, GRAVITY] = [[3.6, 5], 20, 9.81];

/** Plays on for some tenths of a second, a frame for each. */
async function wait(page, tenths) {
  for (let i = 0; i < tenths; i++) await page.clock.fastForward(100);
}

/** The angle in degrees of the flatter parabola through the nearest star, at full power. */
async function angleToStar(page) {
  const stars = await page.evaluate(() =>
    [...sim.ids()].map((id) => sim.getBody(id)).filter(({ name }) => name === "star"),
  );
  const [x, y] = stars
    .map(({ position }) => position.map((part, axis) => part - SLING[axis]))
    .reduce((a, b) => (b[0] < a[0] ? b : a));
  const root = Math.sqrt(SPEED ** 4 - GRAVITY * (GRAVITY * x * x + 2 * y * SPEED ** 2));
  return (Math.atan2(SPEED ** 2 - root, GRAVITY * x) * 180) / Math.PI;
}

/** Shoots at one star after another, until the game ends. */
async function playToWin(page, shoot) {
  let now = await gauges(page);
  while (now.stars > 0 && now.stones > 0) {
    await shoot(await angleToStar(page));
    await wait(page, 25);
    const { stones } = now;
    now = await gauges(page);
    // The last star may fall while the next stone is aimed.
    if (now.stars > 0) assert.equal(now.stones, stones - 1);
  }
  assert.match(now.message, /^You win/, JSON.stringify(now));
}

/** The places of a drag that gives this angle. A quarter of the picture is full power. */
async function pullFor(page, degrees, share = 0.3) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const [from, angle] = [[x + width / 2, y + height / 3], (degrees * Math.PI) / 180];
  return [
    from,
    [from[0] - share * width * Math.cos(angle), from[1] + share * width * Math.sin(angle)],
  ];
}

test("the keys aim and win", async (t) => {
  const page = await openGame(t, browser, "slingshot");
  await page.keyboard.down("ArrowRight");
  await wait(page, 14);
  await page.keyboard.up("ArrowRight");
  await playToWin(page, async (angle) => {
    // The aim turns by 30° a second.
    const turn = angle - (await gauges(page)).angle;
    const key = turn > 0 ? "ArrowUp" : "ArrowDown";
    await page.keyboard.down(key);
    await wait(page, Math.floor(Math.abs(turn) / 3));
    await page.clock.runFor(Math.round((Math.abs(turn) % 3) / 0.03));
    await page.keyboard.up(key);
    const now = await gauges(page);
    assertNear([now.angle, now.power], [angle, 100], 1.5);
    await page.keyboard.press("Space");
  });
});

test("a finger wins, on a phone that is held sideways", async (t) => {
  const page = await openGame(t, browser, "slingshot", smallPhone(740, 360));
  const touch = await touchScreen(page);
  await playToWin(page, async (angle) => {
    for (const place of await pullFor(page, angle)) await touch(place);
    await touch();
  });
});

test("the towers stand while the mouse wastes every stone, and Restart begins again", async (t) => {
  const page = await openGame(t, browser, "slingshot", PHONE);
  const start = await gauges(page);
  const drag = async (from, ...path) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    for (const place of path) await page.mouse.move(...place);
    await page.mouse.up();
    await wait(page, 11);
  };
  const [from, to] = await pullFor(page, 80);
  await drag(from, to, from);
  assert.equal((await gauges(page)).stones, 4, "a drag back to its start throws nothing");

  const towers = await page.evaluate(() => [...sim.positions()]);
  const steep = await pullFor(page, 85, 0.05);
  for (let stones = 4; stones > 0; stones--) await drag(...steep);
  for (let i = 0; i < 9 && (await gauges(page)).message === start.message; i++)
    await wait(page, 10);
  const { stones, stars, message } = await gauges(page);
  assert.deepEqual([stones, stars, message], [0, 3, "Out of stones. Restart to try again."]);
  assertNear(
    await page.evaluate((length) => [...sim.positions()].slice(0, length), towers.length),
    towers,
    0.01,
  );

  await page.tap('[value="restart"]');
  await wait(page, 1);
  assert.deepEqual(await gauges(page), { ...start, angle: 85, power: 20 });
});
