// Makes a scene of a table, which has bodies but no forces and no step.
import { type Scene, Simulation } from "starwheel";
import { brief } from "../numbers.js";
import { originFrom, Session } from "./session.js";

/** A table whose masses add up to more than this is taken to be in kilograms and metres. */
const PLANETARY_MASS = 1e15;
const SI_GRAVITY = 6.6743e-11;
/** More bodies than this are softened. Fewer get the adaptive integrator for their close passes. */
const CROWD = 100;

/** The bodies of a table, in 2D unless it has depth. */
function readTable(table: Uint8Array, scene: Scene = {}): Simulation {
  const sim = new Simulation(scene);
  try {
    sim.addBodiesFromCsv(table);
    return sim;
  } catch (error) {
    sim.dispose();
    const hasDepth = scene.dimensions !== 3 && /"dimensions": 3/.test(`${error}`);
    if (hasDepth) return readTable(table, { ...scene, dimensions: 3 });
    throw error;
  }
}

/** Gives a table gravity, and a step at which it plays at about the pace of a preset. */
export function tableSession(table: Uint8Array, title: string): Session {
  let sim = readTable(table);
  const isCrowd = sim.count > CROWD;
  if (!isCrowd) {
    sim.dispose();
    sim = readTable(table, { integrator: "adaptive" });
  }
  const mass = sim.masses().reduce((sum, each) => sum + each, 0);
  const constant = mass > PLANETARY_MASS ? SI_GRAVITY : 1;
  const radius = medianRadius(sim);
  const crossingTime = Math.sqrt(radius ** 3 / (constant * mass));
  // A pair that happens to be close now must not slow the rest to a standstill.
  const step = isCrowd
    ? crossingTime / 80
    : Math.max(Math.min(shortestPairTime(sim, constant), 2 * crossingTime), crossingTime / 16) / 20;
  const dt = Number(step.toPrecision(1));
  if (dt > 1e-60 && dt < 1e60) sim.dt = dt;
  const softening = isCrowd ? Number((radius / 25).toPrecision(1)) : 0;
  sim.addForce({ type: "gravity", constant, softening });
  const about = `A table has no forces, so it was given gravity, with G = ${brief(constant)}. Change that under Tune.`;
  return new Session(originFrom(sim), { title, about });
}

/** The distance of the body in `row` from `point`. */
function distance(positions: Float64Array, row: number, point: ArrayLike<number>): number {
  const start = row * point.length;
  return Math.hypot(...Array.from(point, (x, axis) => x - (positions[start + axis] ?? 0)));
}

/** The median distance of the bodies from their centre of mass. */
function medianRadius(sim: Simulation): number {
  const [positions, { centerOfMass }] = [sim.positions(), sim.diagnostics()];
  const distances = sim.masses().map((_, row) => distance(positions, row, centerOfMass));
  return distances.sort()[sim.count >> 1] || 1;
}

/** The least time in which a pair on a circular orbit, at its present distance, turns a radian. */
function shortestPairTime(sim: Simulation, constant: number): number {
  const [positions, masses, { dimensions }] = [sim.positions(), sim.masses(), sim];
  let shortest = Infinity;
  for (const [a, massA] of masses.entries()) {
    const point = positions.subarray(a * dimensions, (a + 1) * dimensions);
    for (const [b, massB] of masses.subarray(0, a).entries()) {
      const time = Math.sqrt(distance(positions, b, point) ** 3 / (constant * (massA + massB)));
      if (time < shortest) shortest = time;
    }
  }
  return shortest;
}
