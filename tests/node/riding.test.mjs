// A character among other things: platforms, crates, one-way ledges, sensors and snapshots.
import assert from "node:assert/strict";
import { test } from "node:test";
import { box, floor, GRAVITY, inEveryLevel, near, terrain } from "../support/levels.mjs";
import { coded, Simulation } from "../support/library.mjs";

const law = (name, check) => test(name, () => inEveryLevel(check));
const crate = (x, side, mass) => box(x, 0, x + side, side, { fixed: false, mass });

law("it stays on its spot of a platform that reverses at once", (level) => {
  const keys = level.between(0, 1) < 0.5 ? { oneWay: [0, 1] } : {};
  level.start([box(-30, -0.2, 30, 0, keys)]);
  level.run(0.1);
  let spot = 0;
  for (let turn = 0; turn < 12; turn++) {
    const velocity = [level.between(-8, 8), (turn % 2 ? -1 : 1) * level.between(0, 12)];
    const { x, y } = level.read(1);
    const seek = { target: [x + velocity[0] / 9, y + velocity[1] / 9], speed: 9 };
    if (turn % 3 === 0) level.set({ velocity }, 1);
    if (turn % 3 === 1) level.set({ seek }, 1);
    if (turn % 3 === 2)
      level.sim.setBodies({ ids: [1], velocities: level.convert(velocity, "to") });
    const walk = turn % 4 === 3 ? level.speed : 0;
    level.set({ walk });
    level.runOnGround(0.3, (now) => {
      spot += walk * level.dt;
      near(now.x - level.read(1).x, spot, 0.002, "its place");
      near(now.feet, level.read(1).y + 0.1, 0.005, "its height");
    });
  }
});

law("asleep on a lift, it wakes when that drops", (level) => {
  level.start([box(-2, -0.2, 2, 0)]);
  assert.ok(level.run(2).sleeping);
  level.sim.setBodies({ ids: [1], velocities: level.convert([2, -9], "velocity") });
  level.runOnGround(0.5, ({ x }) => near(x, level.read(1).x, 0.002));
});

law("a jump from a moving platform comes down on the same spot", (level) => {
  level.start([box(-2, -0.2, 2, 0, { velocity: [4, -1] })], [0, 0], { velocity: [4, -1] });
  level.set({ velocity: [level.run(0.3).vx, 4] });
  assert.equal(level.run(0.5).ground, null);
  near(level.run(1).x, level.read(1).x, 0.002);
});

law("it rides a belt and a platform that turns", (level) => {
  level.start([floor({ surfaceSpeed: 2 })]);
  level.run(0.1);
  for (const walk of [0, -2, level.speed]) {
    level.set({ walk });
    level.runOnGround(1, (now, before) => near((now.x - before.x) / level.dt, 2 + walk, 1e-3));
  }
  level.start([box(-4, -0.1, 4, 0.1)], [3, 0.1]);
  level.run(0.1);
  for (const angularVelocity of [1, -1, -1, 1, 1, -1]) {
    level.set({ angularVelocity }, 1);
    level.runOnGround(0.4);
  }
  near(level.read().x, 3, 0.02);
});

law("a wall sweeps it off a platform, and a belt does not take it up a steep slope", (level) => {
  level.start([box(-9, -0.2, 9, 0, { velocity: [3, 0] }), box(1, 0.05, 2, 4)]);
  level.runOnGround(2);
  near(level.read().x, 1 - level.halfWidth, 0.01);
  const to = [2, Math.tan(level.maxSlope + 0.1)];
  const slope = { shape: { type: "polygon", points: [[1, 0], [2, 0], to] }, fixed: true };
  level.start([floor({ surfaceSpeed: 3 }), slope]);
  level.runOnGround(2, ({ feet }) => near(feet, 0, 0.01));
});

law("its weight tips a seesaw that it walks over", (level) => {
  const plank = box(-3, 0.5, 3, 0.58, { fixed: false, mass: level.mass * level.between(0.3, 3) });
  const joints = [{ type: "revolute", b: 2, anchor: [0, 0.54] }];
  level.start([floor(), plank], [-2, 0.58], {}, { joints });
  level.run(0.1);
  const rest = level.runOnGround(3);
  assert.ok(level.read(2).orientation * level.flip > 0.15);
  near(rest.x, -2, 0.2);
  level.walkTo(2, 0.3);
  level.set({ walk: 0 });
  level.runOnGround(3);
  assert.ok(level.read(2).orientation * level.flip < -0.15);
  level.walkTo(5, 0.3);
  level.walkTo(1.5, 0.3);
  assert.equal(level.read().ground.id, 2);
});

law("it crosses a hanging bridge, and rides on another character", (level) => {
  const [bodies, joints] = [[box(-5, -1, 1, 0), box(7, -1, 30, 0)], []];
  for (let i = 0; i < 12; i++) {
    bodies.push(box(1.02 + i / 2, -0.1, 1.48 + i / 2, 0, { fixed: false, mass: level.mass / 8 }));
    joints.push({ type: "revolute", a: i ? i + 2 : 1, b: i + 3, anchor: [1 + i / 2, -0.05] });
  }
  joints.push({ type: "revolute", a: 2, b: 14, anchor: [7, -0.05] });
  level.start(bodies, [0, 0], {}, { joints });
  level.speed = Math.max(level.speed, 3);
  level.walkTo(8, 0.5);

  level.start([floor(), { ...crate(-0.5, 1, level.mass), character: {} }], [0, 1]);
  level.run(0.2);
  level.set({ walk: 3 }, 2);
  near(level.runOnGround(1).x, level.read(2).x, 0.01);
});

law("it stands still on a light crate, and both sleep", (level) => {
  level.start([floor(), crate(-0.6, 1.2, level.mass * level.between(0.05, 1))], [0.1, 1.3]);
  const landed = level.run(0.5);
  const end = level.runOnGround(3);
  assert.deepEqual([end.ground.id, end.sleeping], [2, true]);
  near(end.x, landed.x, 0.005);
});

law("it pushes a crate at its own speed, as far as a wall, but not a heavy one", (level) => {
  // A faster blow near the floor would overturn the crate.
  level.speed = Math.min(level.speed, 3);
  const [side, wall] = [1.4, 4 + 2 * level.speed];
  const light = crate(1, side, level.mass * level.between(0.2, 3));
  level.start([floor(), light, box(wall, 0, wall + 1, 4)], [0, 0], { walk: level.speed });
  level.runOnGround(0.7 + 1 / level.speed);
  level.runOnGround(0.3, ({ vx }) => near(vx, level.speed, 0.03 * level.speed, "its speed"));
  const end = level.runOnGround(2 + 3 / level.speed, ({ feet }) => near(feet, 0, 0.01));
  near(end.x, wall - side - level.halfWidth, 0.03, "its place");
  near(level.read(2).y, side / 2, 0.03, "the crate's height");
  level.walkTo(end.x - 1, 0.999);

  level.start([floor(), crate(1, side, level.mass * 100)], [0, 0], { walk: level.speed });
  level.runOnGround(3);
  near(level.read(2).x, 1 + side / 2, 0.01);
});

law("it jumps on to a crate that it has pushed to a wall, and the crate stays", (level) => {
  level.speed = Math.min(level.speed + 1, 4);
  level.start([floor(), crate(1, 1.4, level.mass), box(3, 0, 4, 9)], [0, 0], { walk: level.speed });
  level.runOnGround(2);
  level.set({ velocity: [0, 7] });
  const end = level.run(2.5);
  assert.equal(end.ground.id, 2);
  near(end.x, 3 - level.halfWidth, 0.01);
  near(level.read(2).x, 2.3, 0.03);
});

law("it jumps up through a one-way ledge, and drops through while it ignores it", (level) => {
  const line = { shape: { type: "segment", from: [-2, 2], to: [2, 2] }, fixed: true };
  const ledge = { ...(level.kind === "chain" ? line : box(-2, 1.9, 2, 2)), oneWay: [0, 1] };
  level.start([floor(), ledge], [0, 0], { velocity: [0, 7] });
  assert.equal(level.run(2, ({ ground }) => ground !== null).ground.id, 2);
  assert.ok(level.run(2).sleeping);
  near(level.read().feet, 2, 0.005);
  level.set({ ignore: [2] });
  level.run(0.15);
  level.set({ ignore: [] });
  assert.equal(level.run(1, ({ ground }) => ground !== null).ground.id, 1);
});

law("it takes coins at any speed, and its ground begins one contact", (level) => {
  const coin = { position: [7, level.halfHeight], radius: 0.02, fixed: true, sensor: true };
  level.start([floor(), coin, box(20, 0, 21, 3)], [0, 0], { walk: 10 * level.speed });
  level.runOnGround(0.1 + 2 / level.speed);
  const events = level.sim.events();
  const names = events.map(({ type, a, b }) => `${type} ${a + b - level.id}`);
  assert.deepEqual(names, ["contactBegin 1", "contactBegin 2", "contactEnd 2", "contactBegin 3"]);
  near(events[3].speed / level.unit, 10 * level.speed, 1e-6);
  near(events[3].point[0] / level.unit, 20, 0.01);
});

law("a run goes on bit for bit from a snapshot at any step, and alike from a scene", (level) => {
  const hills = terrain(
    [
      [-9, 3],
      [-4, 0],
      [2, 0],
      [2, 0.1],
      [4, 0.1],
      [5, 4],
    ],
    level.kind,
  );
  const lift = box(-3, 0.5, -1, 0.6, { velocity: [0.2, 0.1], oneWay: [0, 1] });
  const other = { position: [-5, 3], radius: 0.4, character: {}, walk: 1 };
  level.start([lift, crate(0.6, 0.7, 5), other, ...hills]);
  let twin = Simulation.restore(level.sim.snapshot());
  for (let step = 0; step < 300; step++) {
    const [choice, walk] = [level.between(0, 30), level.speed * Math.round(level.between(-1, 1))];
    const patch = [{ walk }, { walk }, { velocity: [0, 4] }, { ignore: walk ? [] : [1] }][
      choice | 0
    ];
    if (patch) for (const sim of [level.sim, twin]) sim.setBody(level.id, level.convert(patch));
    const saved = twin.snapshot();
    twin.dispose();
    twin = Simulation.restore(saved);
    assert.deepEqual(twin.getBody(level.id), level.sim.getBody(level.id));
    for (const sim of [level.sim, twin]) sim.step();
    assert.ok(Buffer.from(twin.snapshot()).equals(level.sim.snapshot()), `step ${step}`);
  }
  twin.dispose();

  level.start(
    terrain(
      [
        [-30, 15],
        [30, -15],
      ],
      level.kind,
    ),
    [0, 0.5],
  );
  level.run(1);
  level.set({ walk: level.speed });
  level.run(0.1);
  const copy = new Simulation(level.sim.toScene());
  level.runOnGround(0.5, (now) => {
    copy.step();
    assert.ok(copy.getBody(level.id).ground);
    near(copy.getBody(level.id).position[0] / level.unit, now.x, 0.002);
    level.sim.setBody(level.id, level.sim.getBody(level.id));
  });
});

law("drag and bouncy scenes leave it alone, and a thrust or a springboard lifts it", (level) => {
  const forces = [
    { type: "uniform", acceleration: [0, -GRAVITY] },
    { type: "damping", rate: 2 },
  ];
  level.start([floor()], [0, 1], {}, { forces, collisions: { restitution: 0.8 } });
  level.run(2, ({ ground }) => ground !== null);
  level.walkTo(3, 0.999);
  level.set({ thrust: [0, 2 * GRAVITY * level.mass] });
  assert.ok(level.run(0.5).feet > 0.5);
  level.start([floor({ restitution: 1 })], [0, 2]);
  level.run(0.7);
  near(level.run(1, ({ vy }) => vy <= 0).feet, 2, 0.02);
});

const room = {
  dt: 1 / 60,
  rigid: {},
  forces: [{ type: "uniform", acceleration: [0, -10] }],
  bounds: { min: [-5, 0], max: [5, 9] },
};

test("walls are ground with no id, and the defaults follow from the body", () => {
  const player = { position: [0, 1], shape: { type: "box", size: [1, 2] }, character: {} };
  for (const [height, end] of [
    [0.5, 4.5],
    [0.53, 1.5],
  ]) {
    const sim = new Simulation({ ...room, bodies: [{ ...player, walk: 4 }, box(2, 0, 3, height)] });
    assert.equal(sim.getBody(0).ground, null);
    sim.step(120);
    assert.deepEqual(sim.getBody(0).ground, { id: null, normal: [0, 1] });
    near(sim.getBody(0).position[0], end, 0.005);
  }
});

test("it walks round a planet, and stays upright on it", () => {
  const sim = new Simulation({
    ...{ dt: 1 / 60, rigid: {}, forces: [{ type: "gravity", constant: 1 }] },
    bodies: [
      { radius: 5, mass: 300, fixed: true },
      { position: [0, 5.5], shape: { type: "box", size: [0.5, 1] }, character: {}, walk: 3 },
    ],
  });
  for (let step = 0; step < 700; step++) {
    sim.step();
    const { position, orientation, ground } = sim.getBody(1);
    assert.equal(ground?.id, 0);
    near(Math.sin(orientation - Math.atan2(-position[0], position[1])), 0, 0.03);
  }
  near(sim.getBody(1).orientation, -35 / 5.25, 0.4);
});

test("ids of removed bodies leave ignore and ground, and other ids are refused", () => {
  const player = { position: [0, 1.5], radius: 0.5, character: {}, ignore: [2] };
  const sim = new Simulation({ ...room, bodies: [player, box(-1, 0, 1, 1), box(-1, 1, 1, 3)] });
  sim.step(60);
  assert.equal(sim.getBody(0).ground.id, 1);
  for (const id of [1, 2]) sim.removeBody(id);
  assert.deepEqual([sim.getBody(0).ground, sim.getBody(0).ignore], [null, []]);
  sim.setBody(0, { ignore: [2] });
  assert.throws(() => sim.setBody(0, { ignore: [3] }), coded("unknown-body", "ignore"));
  assert.throws(
    () => new Simulation({ ...room, bodies: [player] }),
    coded("invalid-input", "ignore"),
  );
});

test("bad characters are refused, and other scenes have none of their keys", () => {
  const refuses = (scene, body, ...words) =>
    assert.throws(() => new Simulation(scene).addBody(body), coded("invalid-input", ...words));
  refuses(room, { radius: 1, character: { maxSlope: 45 } }, "character.maxSlope", "radians");
  refuses(room, { radius: 1, character: { stepHeight: -1 } }, "character.stepHeight");
  refuses(room, { radius: 1, walk: 1 }, "walk", "character");
  refuses(room, { character: {} }, "character", "shape");
  for (const keys of [{ character: {} }, { walk: 1 }, { ignore: [0] }]) {
    refuses({ bodies: [{}] }, { radius: 1, ...keys }, Object.keys(keys)[0], '"rigid"');
  }
  const body = new Simulation({ bodies: [{}] }).getBody(0);
  for (const key of ["character", "walk", "ground", "ignore"]) assert.ok(!(key in body));
});
