// The tree: beside `particular` at equal error, from 100,000 to a million, and on awkward scenes.
import { awkwardDiscs, disc, measureError, simulate, sphere } from "../clouds.mjs";
import { describeError, race } from "../measure.mjs";
import { angleFor, particular } from "../particular/peer.mjs";

const COUNT = 100_000;
const TREE = { solver: "tree", tolerance: 0.005 };
const engine = "Starwheel, tree";

/** A whole step of ours against the peer's forces alone. */
function besideParticular(work, cloud, target, { Starwheel, row }) {
  const sim = simulate(Starwheel, cloud, TREE);
  const error = measureError(sim, cloud);
  const peer = particular(cloud);
  const theta = angleFor(peer, error.median);
  const { ours, theirs } = race({
    ours: () => sim.step(),
    theirs: { work: () => peer.solve(theta), calls: 1 },
  });
  row({ work, engine, ...ours, target, quality: describeError(error) });
  const quality = describeError(peer.error(theta));
  row({ work, engine: `particular 0.7, θ = ${theta.toFixed(2)}`, ...theirs, quality });
  sim.dispose();
}

export default {
  disc: (tools) => besideParticular("disc, 100,000", disc(COUNT), 4, tools),

  sphere: (tools) => besideParticular("Plummer sphere, 100,000", sphere(COUNT), 14, tools),

  "a million"({ Starwheel, row }) {
    for (const [name, make] of Object.entries({ disc, "Plummer sphere": sphere })) {
      const cloud = make(10 * COUNT);
      const sims = [make(COUNT), cloud].map((each) => simulate(Starwheel, each, TREE));
      const { small, large } = race(
        { small: () => sims[0].step(), large: { work: () => sims[1].step(), calls: 1 } },
        { blocks: 3 },
      );
      const growth = large.ms / small.ms;
      const target = `12 × 100,000, ${growth <= 12 ? "met" : "MISSED"}: ${growth.toFixed(1)} ×`;
      const quality = describeError(measureError(sims[1], cloud));
      row({ work: `${name}, a million`, engine, ...large, target, quality });
      for (const sim of sims) sim.dispose();
    }
  },

  "awkward scenes"({ Starwheel, row }) {
    const plainSim = simulate(Starwheel, disc(COUNT), TREE);
    for (const [name, cloud] of Object.entries(awkwardDiscs(COUNT))) {
      const sim = simulate(Starwheel, cloud, TREE);
      const error = describeError(measureError(sim, cloud));
      const { plain, awkward } = race(
        { plain: () => plainSim.step(), awkward: () => sim.step() },
        { calls: 3, blocks: 3 },
      );
      const quality = `${(awkward.ms / plain.ms).toFixed(2)} × the plain disc; ${error}`;
      row({ work: `100,000, ${name}`, engine, ...awkward, quality });
      sim.dispose();
    }
    plainSim.dispose();
  },
};
