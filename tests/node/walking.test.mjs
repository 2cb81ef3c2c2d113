// A character on fixed ground: slopes, steps, seams, corners and jumps.
import assert from "node:assert/strict";
import { test } from "node:test";
import { box, floor, GRAVITY, inEveryLevel, near, radians, terrain } from "../support/levels.mjs";

const law = (name, check) => test(name, () => inEveryLevel(check));
/** Level ground, then a slope from x = 0 up to a `height`, then level ground. */
const ramp = (slope, height) => {
  const end = height / Math.tan(slope);
  return [
    [-20, 0],
    [0, 0],
    [end / 2, height / 2],
    [end, height],
    [end + 20, height],
  ];
};

law("it walks over hills and back without leaving the ground or slowing", (level) => {
  const points = [
    [-3, 0],
    [1, 0],
  ];
  while (points.length < 12) {
    const [[x, y], run] = [points.at(-1), level.between(0.3, 2)];
    const slope = level.maxSlope * Math.max(-1, Math.min(1, level.between(-1.3, 1.3)));
    points.push([x + run, y + run * Math.tan(slope)]);
  }
  const [x, y] = points.at(-1);
  // Slopes need no steps.
  if (level.between(0, 1) < 0.3) level.stepHeight = 0;
  level.start(terrain([...points, [x + 3, y]], level.kind));
  level.walkTo(x + 1, 0.97 * Math.cos(level.maxSlope));
  near(level.read().feet, y, 0.01);
  level.walkTo(0, 0.97 * Math.cos(level.maxSlope));
});

law("its speed along a slope is its walk, and it stands still there", (level) => {
  const slope = level.maxSlope * level.between(0.1, 1);
  const x = 15 / Math.tan(slope);
  level.start(terrain(ramp(slope, 30), level.kind), [x, 16.5]);
  near(level.run(1).x, x, 0.01, "where it lands");
  for (const walk of [level.speed, 0, -level.speed, 0]) {
    level.set({ walk });
    const [from, time] = [level.read(), level.sim.time];
    const to = level.runOnGround(1);
    const length = walk * (level.sim.time - time);
    near(to.x - from.x, length * Math.cos(slope), 0.002);
    near(to.y - from.y, length * Math.sin(slope), 0.004);
    near(Math.hypot(to.vx, to.vy), Math.abs(walk), 1e-6);
    near(to.ground.normal[0], -Math.sin(slope), 1e-6);
  }
  assert.ok(level.runOnGround(1).sleeping);
});

law("it walks up and down stairs", (level) => {
  const points = [[-3, 0]];
  let [x, y] = [1, 0];
  for (const sign of [1, 1, 1, 1, -1, -1, 1, -1, -1, -1]) {
    const rise = sign * level.stepHeight * Math.min(1, level.between(0.05, 1.4));
    points.push([x, y], [x, y + rise]);
    [x, y] = [x + (sign > 0 ? level.between(0.25, 1.5) : level.between(1.1, 1.5)), y + rise];
  }
  level.start(terrain([...points, [x + 3, y]], level.kind));
  level.walkTo(x + 1, 0.95);
  near(level.read().feet, y, 0.01);
  level.walkTo(0, 0.95);
});

law("it walks over a step with a slanted front, and over a log", (level) => {
  const height = 0.9 * level.stepHeight;
  const slope = level.between(level.maxSlope + 0.1, 1.5);
  const log = { position: [3, height], radius: 0.7 * height, fixed: true };
  level.start([...terrain(ramp(slope, height), level.kind), log], [-1, 0]);
  level.walkTo(5, 0.4);
  level.walkTo(-1, 0.4);
});

law("a step that is too high stops it, and it falls from one", (level) => {
  const height = level.stepHeight * level.between(1.05, 2);
  const ground = terrain(
    [
      [-9, 0],
      [1, 0],
      [1, height],
      [9, height],
    ],
    level.kind,
  );
  level.start(ground, [0, 0], { walk: level.speed });
  const end = level.runOnGround(4, ({ feet }) => near(feet, 0, 0.01, "its height"));
  assert.ok(end.x < 1 && end.x > 0.99 - level.halfWidth);
  near(end.vx, 0, 1e-3);

  level.start(
    terrain(
      [
        [-40, -2],
        [1, -2],
        [1, 0],
        [9, 0],
      ],
      level.kind,
    ),
    [1.2, 0],
  );
  level.set({ walk: -level.speed });
  assert.equal(level.run(4, ({ ground }) => !ground).ground, null);
  near(level.run(2).feet, -2, 0.01);
});

law("it cannot climb past maxSlope, by walking or by jumping", (level) => {
  const slope = Math.min(level.maxSlope + radians(level.between(0.5, 30)), 1.55);
  level.start(terrain(ramp(slope, 10), level.kind), [-1, 0], { walk: level.speed });
  level.runOnGround(4, ({ feet }) => near(feet, 0, 0.01, "its height"));
  for (let jump = 0; jump < 4; jump++) {
    level.set({ position: [-level.halfWidth - jump * 0.2 * level.speed, level.halfHeight] });
    level.set({ velocity: [level.speed, 5] });
    let highest = 0;
    const end = level.run(3, ({ feet, ground }) => {
      highest = Math.max(highest, feet);
      return ground !== null;
    });
    near(highest, 25 / (2 * GRAVITY), 0.03, "its jump");
    near(end.feet, 0, 0.01, "where it lands");
  }
});

law("nor can it jump its way up a steep slope of many short links", (level) => {
  const slope = Math.min(level.maxSlope + level.between(0.02, 0.5), 1.45);
  const [link, points] = [level.between(0.05, 0.8), [[-30, 0]]];
  for (let y = 0; y < 3; y += link) points.push([y / Math.tan(slope), y]);
  level.start(terrain(points, level.kind), [-1, 0], { walk: level.speed });
  let highest = 0;
  level.run(4, ({ feet, ground, vx }) => {
    highest = Math.max(highest, feet);
    if (ground) level.set({ velocity: [vx, 5] });
  });
  near(highest, 25 / (2 * GRAVITY), 0.04, "its jump");
});

law("it slides down a steep slope as without friction, however it walks", (level) => {
  const slope = level.maxSlope + 0.1;
  level.start(terrain(ramp(slope, 30), level.kind), [25 / Math.tan(slope), 26.2]);
  const from = level.run(0.7);
  level.set({ walk: level.speed });
  const time = level.sim.time;
  const to = level.run(1, ({ ground }) => assert.equal(ground, null));
  near((from.vy - to.vy) / (level.sim.time - time), GRAVITY * Math.sin(slope) ** 2, 0.2);
});

law("it passes the seams of tiles and of a mask, under a ceiling that it just fits", (level) => {
  const side = level.between(0.1, 1);
  const row = (y) =>
    Array.from({ length: Math.ceil(6 / side) }, (_, i) =>
      box(i * side - 1, y, (i + 1) * side - 1, y + side),
    );
  const shape = { type: "mask", rows: ["########", "#.##.#.#", "########"], pixelSize: 1 };
  const mask = { position: [-5, -1.5], shape, fixed: true };
  level.start([...row(-side), ...row(2 * level.halfHeight), mask]);
  level.walkTo(4, 0.999);
  level.walkTo(-6, 0.999);
  near(level.read().feet, 0, 0.005);
});

law("it stops in a corner, and leaves it at once", (level) => {
  const top = 2 * level.halfHeight;
  const roof = { shape: { type: "segment", from: [0, top + 0.5], to: [-4, 0] }, fixed: true };
  level.start([floor(), box(2, 0, 3, 5), roof], [1, 0]);
  for (const sign of [1, -1]) {
    level.set({ walk: sign * level.speed });
    const stopped = level.runOnGround(0.5 + 5 / level.speed);
    if (sign > 0) near(stopped.x, 2 - level.halfWidth, 0.005);
    level.runOnGround(1, ({ x, feet }) => near(Math.hypot(x - stopped.x, feet), 0, 0.005));
    level.walkTo(1, 0.999);
  }
});

law("a wall of tiles takes nothing from a jump, and a ceiling does not hold it", (level) => {
  const wall = Array.from({ length: 20 }, (_, i) => box(1, i * 0.3, 2, (i + 1) * 0.3));
  level.start([floor(), ...wall], [1 - level.halfWidth, 0], { walk: level.speed });
  level.run(0.2);
  level.set({ velocity: [0, 6] });
  const start = level.sim.time;
  level.run(1.1, ({ feet, ground }) => {
    const time = level.sim.time - start;
    near(feet, 6 * time - (GRAVITY * time * time) / 2, 0.01);
    assert.equal(ground, null);
  });
  const top = 2 * level.halfHeight + 0.2;
  level.start([floor(), box(-60, top, 60, top + 1)], [0, 0], { walk: level.speed });
  level.run(0.1);
  level.set({ velocity: [0, 6] });
  const end = level.run(0.25 + 2 * level.dt, ({ vx }) => near(vx, level.speed, 1e-3));
  assert.ok(end.ground);
});

law("it is steered in the air, and keeps the speed that it is thrown with", (level) => {
  level.start([floor()], [0, 0], { walk: level.speed });
  level.run(0.1);
  level.sim.applyImpulse(level.id, level.convert([0, 8 * level.mass], "velocity"));
  for (const walk of [level.speed, 0, -level.speed, 0]) {
    level.set({ walk });
    near(level.run(0.2).vx, walk, 1e-9);
  }
  level.set({ velocity: [3, 2] });
  near(level.run(0.3).vx, 3, 1e-9);
  assert.ok(level.run(2).ground);
  near(level.read().vx, 0, 1e-9);
});

law("wedged between steep slopes, it has ground to jump from", (level) => {
  const height = 3 * Math.tan(level.maxSlope + 0.2);
  level.start(
    terrain(
      [
        [-3, height],
        [0, 0],
        [3, height],
      ],
      level.kind,
    ),
    [0.1, 3],
  );
  level.run(2);
  const rest = level.runOnGround(1);
  level.set({ velocity: [0, 4] });
  near(level.run(1, ({ vy }) => vy <= 0).y - rest.y, 0.8, 0.02);
});
