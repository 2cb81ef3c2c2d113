// The platformer is won and lost with real input, on a clock that the test winds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityFaults, chromiumForTests } from "../support/browser.mjs";
import { openGame } from "../support/games.mjs";
import { blobOf, middleOf, misfits, smallPhone, touchScreen } from "../support/play.mjs";

const browser = await chromiumForTests();
const KEYS = { left: "ArrowLeft", right: "ArrowRight", drop: "ArrowDown", jump: "Space" };
/** The milliseconds between two looks at the game, each of which is one frame. */
const FRAME = 60;

/** Opens the game. `hold` keeps exactly the named controls down, by keys or by fingers. */
async function openPlatformer(t, options) {
  const page = await openGame(t, browser, "platformer", options);
  const touch = options.hasTouch && (await touchScreen(page));
  let held = [];
  async function hold(controls) {
    if (String(controls) === String(held)) return;
    if (touch) {
      if (held.length > 0) await touch();
      const places = await Promise.all(controls.map((it) => middleOf(page, `[value="${it}"]`)));
      if (places.length > 0) await touch(...places);
    } else {
      for (const it of held) if (!controls.includes(it)) await page.keyboard.up(KEYS[it]);
      for (const it of controls) if (!held.includes(it)) await page.keyboard.down(KEYS[it]);
    }
    held = controls;
  }

  const look = () =>
    page.evaluate(() => {
      const { position, ground } = sim.getBody(0);
      const text = (id) => document.getElementById(id).textContent;
      globalThis.lifts ??= [...sim.ids()].filter((id) => sim.getBody(id).shape?.size?.[0] === 2.5);
      return {
        ...{ x: position[0], feet: position[1] - 0.55, ground, message: text("message") },
        ...{ coins: Number(text("coins")), lives: Number(text("lives")) },
        lifts: lifts.map((id) => sim.getBody(id).position),
      };
    });

  /** Holds the `controls` until the game is in a state that `isDone` accepts, and returns that. */
  async function play(controls, isDone) {
    await hold(controls);
    let now;
    for (let frame = 0; frame < 250; frame++) {
      await page.clock.fastForward(FRAME);
      now = await look();
      if (isDone(now)) return now;
    }
    assert.fail(`${controls} never led to ${isDone}: ${JSON.stringify(now)}`);
  }
  const runTo = (x) => play(["right"], (now) => now.x >= x);
  async function jump(...controls) {
    await play(["jump", ...controls], (now) => !now.ground);
    const landed = await play(["jump", ...controls], (now) => now.ground);
    await hold(controls);
    return landed;
  }
  return { page, look, play, runTo, jump };
}

async function win({ play, runTo, jump }) {
  // Over the hill and the steps, and across the first gap.
  await runTo(18.3);
  await jump("right");
  // The cliff is too high without the crate.
  await runTo(28.3);
  await jump("right");
  await play([], () => true);
  assert.ok((await jump("right")).feet > 3);

  await runTo(37.6);
  await play([], ({ lifts }) => lifts[0][0] > 41);
  await play([], ({ lifts }) => lifts[0][0] < 40.4);
  await runTo(39.8);
  await play([], ({ x, lifts }) => lifts[0][0] > 47.6 && x > 46);
  await runTo(53);
  await play([], ({ feet }) => feet > 6.4);

  await runTo(57.3);
  await jump("right");
  await runTo(64.3);
  await jump("right");
  await runTo(74.6);
  await play([], ({ lifts }) => lifts[2][0] > 78);
  await play([], ({ lifts }) => lifts[2][0] < 77.4);
  await runTo(76.8);
  await play([], ({ lifts }) => lifts[2][0] > 81.6);
  const end = await play(["right"], ({ message }) => message.startsWith("You made it"));
  assert.equal(end.lives, 3);
  assert.ok(end.coins >= 10 && end.message.includes(`${end.coins} coins`), end.message);
}

async function lose({ play }) {
  const end = await play(["right"], ({ message }) => message.startsWith("Game over"));
  assert.equal(end.lives, 0);
}

test("by the keys, the platformer is won and restarted", async (t) => {
  const game = await openPlatformer(t, { viewport: { width: 360, height: 640 } });
  await win(game);
  await game.page.keyboard.press("r");
  const start = await game.play([], () => true);
  assert.deepEqual([start.x, start.coins, start.lives], [0, 0, 3]);
});

test("by touch, it is lost on a phone held sideways", async (t) => {
  const game = await openPlatformer(t, smallPhone(568, 320));
  assert.deepEqual(await misfits(game.page, "canvas, button, .gauges li"), []);
  await lose(game);
});

test("by touch on an upright phone, a ledge is jumped through and dropped from", async (t) => {
  const { page, play, runTo, jump } = await openPlatformer(t, smallPhone(320, 568));
  assert.deepEqual(await misfits(page, "canvas, button, .gauges li"), []);
  const before = await blobOf(page, [255, 122, 89]);
  await runTo(8.5);
  await play([], () => true);
  assert.equal((await jump()).feet.toFixed(1), "3.2");
  assert.ok((await blobOf(page, [255, 122, 89])).centre[1] < before.centre[1] - 10);
  await play(["drop"], ({ ground }) => !ground);
  assert.equal((await play([], ({ ground }) => ground)).feet.toFixed(1), "1.5");
  await page.clock.resume();
  assert.deepEqual(await accessibilityFaults(page), []);
});
