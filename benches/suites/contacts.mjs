// A gas and a pit of balls, beside Rapier and matter-js. Every engine starts from the same state,
// takes 600 steps, has its quality measured, and is then timed. Nothing sleeps.
import plainRapier from "@dimforge/rapier2d-compat";
import simdRapier from "@dimforge/rapier2d-simd-compat";
import Matter from "matter-js";
import { quantile, race, verdict } from "../measure.mjs";

const DT = 1 / 60;
const STEPS = 600;
/** matter-js's pile collapses, and its 600 steps would take many minutes. */
const MATTER_PATIENCE_MS = 30_000;
const RADIUS = 0.5;

/** Seeded numbers from 0 to 1 (the Park-Miller generator). */
function randomNumbers() {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Balls that cover a fifth of a square, each at speed 10. */
export function gas(count) {
  const random = randomNumbers();
  const width = Math.sqrt((count * Math.PI * RADIUS ** 2) / 0.2);
  const columns = Math.ceil(Math.sqrt(count));
  const balls = Array.from({ length: count }, (_, i) => {
    const [x, y] = [i % columns, Math.floor(i / columns)].map(
      (at) => ((at + 0.5) * width) / columns,
    );
    const angle = 2 * Math.PI * random();
    return { x, y, vx: 10 * Math.cos(angle), vy: 10 * Math.sin(angle) };
  });
  return { balls, width, height: width, gravity: 0, restitution: 1 };
}

/** The same gas, with its balls listed in a random order. Memory is then read at its worst. */
function shuffledGas(count) {
  const [scene, random] = [gas(count), randomNumbers()];
  const ranked = scene.balls.map((ball) => ({ ball, rank: random() }));
  return { ...scene, balls: ranked.sort((a, b) => a.rank - b.rank).map(({ ball }) => ball) };
}

/** A loose grid of balls over a box in which they lie 40 deep. */
export function pit(count) {
  const random = randomNumbers();
  const width = count / 40;
  const columns = Math.floor(width / 1.1);
  const balls = Array.from({ length: count }, (_, i) => {
    const x = ((i % columns) + 0.5) * (width / columns) + 0.08 * (random() - 0.5);
    return { x, y: 1.1 * (Math.floor(i / columns) + 0.5), vx: 0, vy: 0 };
  });
  return { balls, width, height: 100, gravity: 50, restitution: 0 };
}

/** The centres and half sizes of four thick walls round a scene. */
function walls({ width, height }) {
  const half = 10;
  return [
    [width / 2, -half, width / 2 + 2 * half, half],
    [width / 2, height + half, width / 2 + 2 * half, half],
    [-half, height / 2, half, height / 2],
    [width + half, height / 2, half, height / 2],
  ];
}

// Each engine gives `step()`, `read()` for the balls' present state, and `free()`.
export function starwheel(Starwheel, { balls, width, height, gravity, restitution }) {
  const sim = new Starwheel.Simulation({
    dt: DT,
    forces: gravity ? [{ type: "uniform", acceleration: [0, -gravity] }] : [],
    bounds: { min: [0, 0], max: [width, height], restitution },
    collisions: { restitution },
    bodies: balls.map(({ x, y, vx, vy }) => ({
      position: [x, y],
      velocity: [vx, vy],
      radius: RADIUS,
    })),
  });
  const read = () => {
    const [p, v] = [sim.positions(), sim.velocities()];
    return balls.map((_, i) => ({ x: p[2 * i], y: p[2 * i + 1], vx: v[2 * i], vy: v[2 * i + 1] }));
  };
  return { sim, step: () => sim.step(), read, free: () => sim.dispose() };
}

async function rapier(Rapier, scene) {
  await Rapier.init();
  const world = new Rapier.World({ x: 0, y: -scene.gravity });
  world.timestep = DT;
  const smooth = (collider) => collider.setRestitution(scene.restitution).setFriction(0);
  for (const [x, y, halfX, halfY] of walls(scene)) {
    world.createCollider(smooth(Rapier.ColliderDesc.cuboid(halfX, halfY).setTranslation(x, y)));
  }
  const bodies = scene.balls.map(({ x, y, vx, vy }) => {
    const awake = Rapier.RigidBodyDesc.dynamic().setCanSleep(false);
    const body = world.createRigidBody(awake.setTranslation(x, y).setLinvel(vx, vy));
    world.createCollider(smooth(Rapier.ColliderDesc.ball(RADIUS)), body);
    return body;
  });
  const read = () =>
    bodies.map((body) => ({ ...body.translation(), vx: body.linvel().x, vy: body.linvel().y }));
  return { step: () => world.step(), read, free: () => world.free() };
}

/** matter-js is tuned for pixels and milliseconds, and gives velocities for a 60th of a second. */
function matter(scene) {
  const pixels = 20;
  const engine = Matter.Engine.create({
    gravity: { x: 0, y: -scene.gravity, scale: pixels / 1e6 },
  });
  const smooth = { restitution: scene.restitution, friction: 0, frictionStatic: 0, frictionAir: 0 };
  const sides = walls(scene).map(([x, y, halfX, halfY]) =>
    Matter.Bodies.rectangle(x * pixels, y * pixels, 2 * halfX * pixels, 2 * halfY * pixels, {
      isStatic: true,
    }),
  );
  const bodies = scene.balls.map(({ x, y, vx, vy }) => {
    const body = Matter.Bodies.circle(x * pixels, y * pixels, RADIUS * pixels, {
      ...smooth,
      inertia: Number.POSITIVE_INFINITY,
    });
    Matter.Body.setVelocity(body, { x: vx * pixels * DT, y: vy * pixels * DT });
    return body;
  });
  Matter.Composite.add(engine.world, [...sides, ...bodies]);
  const read = () =>
    bodies.map(({ position: { x, y }, velocity }) => ({
      x: x / pixels,
      y: y / pixels,
      vx: velocity.x / pixels / DT,
      vy: velocity.y / pixels / DT,
    }));
  return {
    step: () => Matter.Engine.update(engine, 1000 * DT),
    read,
    free: () => Matter.Engine.clear(engine),
    patience: MATTER_PATIENCE_MS,
  };
}

const meanSquareSpeed = (balls) =>
  balls.reduce((sum, { vx, vy }) => sum + vx * vx + vy * vy, 0) / balls.length;

function escapes({ width, height }, balls) {
  return `${balls.filter(({ x, y }) => !(x > 0 && x < width && y > 0 && y < height)).length} escaped`;
}

function gasQuality(scene, balls) {
  const kept = (100 * meanSquareSpeed(balls)) / meanSquareSpeed(scene.balls);
  return `keeps ${kept.toFixed(3)}% of its energy, ${escapes(scene, balls)}`;
}

function pitQuality(scene, balls) {
  const sorted = balls.toSorted((a, b) => a.x - b.x);
  const overlaps = [];
  sorted.forEach(({ x, y }, i) => {
    for (let j = i + 1; sorted[j]?.x < x + 2 * RADIUS; j++) {
      const overlap = 2 * RADIUS - Math.hypot(sorted[j].x - x, sorted[j].y - y);
      if (overlap > 0) overlaps.push(overlap);
    }
  });
  const [median, worst] = [0.5, 1].map((share) => quantile(overlaps, share).toPrecision(2));
  const speed = Math.sqrt(meanSquareSpeed(balls)).toPrecision(2);
  const firm = median <= 0.035 && worst <= 0.25 && speed <= 0.05 ? "firm" : "NOT FIRM";
  return `${firm}: overlap ${median}, at worst ${worst}; rms speed ${speed}; ${escapes(scene, balls)}`;
}

/** Takes the 600 steps on each engine, then times them side by side. */
function measure(entries, calls) {
  const works = {};
  const qualities = {};
  for (const [name, { engine, scene, quality, slower = 1 }] of Object.entries(entries)) {
    const deadline = performance.now() + (engine.patience ?? Number.POSITIVE_INFINITY);
    let steps = 0;
    for (; steps < STEPS && performance.now() < deadline; steps++) engine.step();
    const early = steps < STEPS ? `stopped at step ${steps}: ` : "";
    qualities[name] = early + quality(scene, engine.read());
    works[name] = { work: engine.step, calls: Math.ceil(calls / slower) };
  }
  const results = race(works);
  for (const [name, { engine }] of Object.entries(entries)) {
    results[name].quality = qualities[name];
    engine.free();
  }
  return results;
}

function besidePeers(name, makeScene, quality, { lead, calls }) {
  return async ({ Starwheel, row }) => {
    const scene = makeScene(10_000);
    const results = measure(
      {
        Starwheel: { engine: starwheel(Starwheel, scene), scene, quality },
        "Rapier, SIMD": { engine: await rapier(simdRapier, scene), scene, quality, slower: 4 },
        Rapier: { engine: await rapier(plainRapier, scene), scene, quality, slower: 4 },
        "matter-js": { engine: matter(scene), scene, quality, slower: 10 },
      },
      calls,
    );
    const ratio = Math.min(results.Rapier.ms, results["Rapier, SIMD"].ms) / results.Starwheel.ms;
    results.Starwheel.target = verdict(`${lead} times as fast as Rapier`, ratio, ratio >= lead);
    for (const [engine, result] of Object.entries(results)) {
      row({ work: `${name} of 10,000`, engine, ...result });
    }
  };
}

function tenTimesAsMany(name, makeScene, quality, { most, calls }) {
  return ({ Starwheel, row }) => {
    const entry = (scene, slower) => ({
      engine: starwheel(Starwheel, scene),
      scene,
      quality,
      slower,
    });
    const { few, many } = measure(
      { few: entry(makeScene(10_000), 1), many: entry(makeScene(100_000), 10) },
      calls,
    );
    const ratio = many.ms / few.ms;
    row({ work: `${name} of 10,000`, ...few });
    row({
      work: `${name} of 100,000`,
      ...many,
      target: verdict(`at most ${most} times 10,000`, ratio, ratio <= most),
    });
  };
}

export default {
  "gas of 10,000": besidePeers("gas", gas, gasQuality, { lead: 5, calls: 40 }),
  "pit of 10,000": besidePeers("pit", pit, pitQuality, { lead: 2.5, calls: 12 }),
  "gas of 100,000": tenTimesAsMany("gas", gas, gasQuality, { most: 24, calls: 50 }),
  "shuffled gas": tenTimesAsMany("shuffled gas", shuffledGas, gasQuality, { most: 24, calls: 50 }),
  "pit of 100,000": tenTimesAsMany("pit", pit, pitQuality, { most: 12, calls: 20 }),
};
