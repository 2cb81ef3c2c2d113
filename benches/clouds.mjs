// Seeded clouds of bodies for the gravity benchmarks, as flat arrays.
import { gravityError } from "./measure.mjs";

/** Numbers between 0 and 1 from a Lehmer generator, which is plenty for placing bodies. */
function dice() {
  let state = 20_240_229;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** `count` bodies that share a mass of 1, each where `place(random)` says. */
function cloud(count, dimensions, softening, place) {
  const random = dice();
  const positions = new Float64Array(count * dimensions);
  for (let i = 0; i < count; i++) positions.set(place(random), i * dimensions);
  return { dimensions, softening, positions, masses: new Float64Array(count).fill(1 / count) };
}

function onCircle(radius, random) {
  const angle = 2 * Math.PI * random();
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** Surface density e^(−r), cut at 6. */
export function disc(count) {
  return cloud(count, 2, 0.05, (random) => {
    let radius = Number.POSITIVE_INFINITY;
    while (radius > 6) radius = -Math.log(random() * random());
    return onCircle(radius, random);
  });
}

/** A Plummer sphere of scale 1, with no edge. */
export function sphere(count) {
  return cloud(count, 3, 0.01, (random) => {
    const radius = 1 / Math.sqrt(random() ** (-2 / 3) - 1);
    const height = 2 * random() - 1;
    return [...onCircle(radius * Math.sqrt(1 - height * height), random), radius * height];
  });
}

/** By name, the disc made awkward in one way each. */
export function awkwardDiscs(count) {
  const plain = disc(count);
  const random = dice();
  const moved = (move) => ({
    ...plain,
    positions: plain.positions.map((x, at) => move(x, at >> 1, at & 1)),
  });
  const weighed = (weigh) => ({ ...plain, masses: plain.masses.map(weigh) });
  return {
    "no softening": { ...plain, softening: 0 },
    "a uniform box": moved(() => 6 * random()),
    "a line": moved((x, _, axis) => (axis ? 0 : x)),
    "four clumps 1e8 apart": moved((x, body, axis) => x + 1e8 * ((body >> axis) & 1)),
    "half at the origin": moved((x, body) => (body % 2 ? x : 0)),
    "all at the origin": moved(() => 0),
    "a body at 1e23": moved((x, body) => (body ? x : 1e23)),
    "masses across ten orders": weighed((mass) => mass * 1e-10 ** random()),
    "99% tracers": weighed((mass, body) => (body % 100 ? 0 : 100 * mass)),
    "SI units": {
      ...moved((x) => x * 1e20),
      masses: plain.masses.map((mass) => mass * 1e41),
      softening: 5e18,
    },
    "a neutral mix of charges": {
      ...weighed((mass, body) => (body % 2 ? mass : -mass)),
      charged: true,
    },
  };
}

/** The cloud at rest. The step is short, so that the scene timed is the scene described. */
export function simulate(
  Starwheel,
  { dimensions, softening, positions, masses, charged },
  settings,
) {
  // Like charges attract under a negative constant, so each feels its charge times gravity's field.
  const law = charged ? { type: "electric", constant: -1 } : { type: "gravity" };
  const sim = new Starwheel.Simulation({
    dimensions,
    dt: 1e-4,
    forces: [{ ...law, softening, ...settings }],
  });
  sim.addBodies(charged ? { positions, charges: masses } : { positions, masses });
  return sim;
}

/** The error of a simulation of `cloud` as it now stands, over so many `samples` if given. */
export function measureError(sim, { dimensions, softening, masses, charged }, samples) {
  const field = (part, at) => (charged ? part / masses[Math.floor(at / dimensions)] : part);
  const accelerations = sim.accelerations().map(field);
  return gravityError({ positions: sim.positions(), masses, softening, accelerations, samples });
}
