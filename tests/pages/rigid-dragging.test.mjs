// Bodies of a rigid scene are pulled by the point where they are taken.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumForTests, openPage } from "../support/browser.mjs";
import { assertNear } from "../support/library.mjs";
import { middleOf } from "../support/play.mjs";
import { openPlayground, presentScene, redBall } from "../support/playground.mjs";
import { dragFinger, placeOf, publish, SCRIPT, simTag, until } from "../support/post.mjs";

const browser = await chromiumForTests();
const SIM = "starwheel-sim";

const plank = (position, size) => ({ position, shape: { type: "box", size }, angularDamping: 6 });
const ROOM = {
  dt: 1 / 60,
  rigid: {},
  forces: [{ type: "uniform", acceleration: [0, -10] }],
  bounds: { min: [-6, -4], max: [6, 4] },
  view: { center: [0, 0], width: 16 },
};

async function open(t, attributes, scene, options) {
  const url = await publish(t, SCRIPT + simTag(`style="width: 400px" ${attributes}`, scene));
  const { page, errors } = await openPage(t, browser, url, options);
  t.after(() => assert.deepEqual(errors, []));
  return page;
}

const bodyOf = (page, id) => page.$eval(SIM, ({ simulation }, id) => simulation.getBody(id), id);
const hasJoints = async ({ simulation }, count) => (await simulation.joints()).length === count;

test("a plank that is lifted by its end hangs from it, stops at a wall, and drops", async (t) => {
  const scene = { ...ROOM, bodies: [plank([0, -3.8], [3, 0.4])] };
  const page = await open(t, 'interact="drag"', scene);
  await page.mouse.move(...(await placeOf(page, SIM, [1.2, -3.8])));
  await page.mouse.down();
  await page.mouse.move(...(await placeOf(page, SIM, [2, 2])), { steps: 3 });
  await until(page, SIM, async ({ simulation }) => {
    const { position, orientation } = await simulation.getBody(0);
    return Math.hypot(position[0] - 2, position[1] - 0.8, Math.cos(orientation)) < 0.1;
  });
  await page.mouse.move(...(await placeOf(page, SIM, [7.5, 2])), { steps: 3 });
  await until(page, SIM, async ({ simulation }) => {
    const { position, velocity } = await simulation.getBody(0);
    return position[0] > 4.5 && Math.hypot(...velocity) < 0.1;
  });
  assert.ok((await bodyOf(page, 0)).position[0] < 5.82);
  await page.mouse.up();
  await until(page, SIM, hasJoints, 0);
  await until(page, SIM, async ({ simulation }) => (await simulation.positions())[1] < -2);
});

test("in a paused figure a finger poses a thin double pendulum, whose joints hold", async (t) => {
  const bodies = [plank([0, 2], [0.05, 2]), plank([0, 0], [0.05, 2])];
  const joints = [
    { type: "revolute", b: 0, anchor: [0, 3] },
    { type: "revolute", a: 0, b: 1, anchor: [0, 1] },
  ];
  const page = await open(
    t,
    'paused interact="drag"',
    { ...ROOM, bodies, joints },
    { hasTouch: true },
  );
  // The finger lands beside the tip, and goes to a place that is level with the hinge and out of reach.
  await dragFinger(page, await placeOf(page, SIM, [0.15, -1]), [125, -100]);
  await until(page, SIM, hasJoints, 2);
  const [upper, lower] = [await bodyOf(page, 0), await bodyOf(page, 1)];
  const end = ({ position: [x, y], orientation }, side) => [
    x - side * Math.sin(orientation),
    y + side * Math.cos(orientation),
  ];
  assertNear([...end(upper, 1), ...end(upper, -1)], [0, 3, ...end(lower, 1)], 0.005);
  assertNear(end(lower, -1), [4, 3], 0.3);
  assert.deepEqual([...upper.velocity, ...lower.velocity], [0, 0, 0, 0]);
});

test("in the playground a ball follows the mouse, and leaves no joint behind", async (t) => {
  const bodies = [{ position: [3, -3.5], radius: 0.5, color: "#f00" }];
  const { page, errors } = await openPlayground(t, browser, { ...ROOM, bodies });
  await page.click("#pause");
  await page.mouse.move(...(await redBall(page)).centre);
  await page.mouse.down();
  const middle = await middleOf(page, "#view");
  await page.mouse.move(...middle, { steps: 3 });
  const distance = async () => {
    const [x, y] = (await redBall(page)).centre;
    return Math.hypot(x - middle[0], y - middle[1]);
  };
  for (let tries = 0; tries < 300 && !((await distance()) < 3); tries++);
  assert.ok((await distance()) < 5);
  await page.mouse.up();
  for (let tries = 0; tries < 300 && (await distance()) < 50; tries++);
  assert.ok((await distance()) >= 50);
  assert.deepEqual([(await presentScene(page)).joints, errors], [undefined, []]);
});
