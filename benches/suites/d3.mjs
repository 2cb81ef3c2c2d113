// d3-force's many-body force on the galaxy's stars. Its problem differs: its law is 1/r and has no
// softening, so its error is taken against the plain sum of that law. Its default opening angle
// already errs about as much as our default tolerance allows.
import { forceManyBody } from "d3-force";
import { describeError, gravityError, race } from "../measure.mjs";

const COUNT = 100_000;

export default {
  "galaxy's gravity"({ Starwheel, row }) {
    const sim = Starwheel.Simulation.preset("galaxy", { count: COUNT });
    const [positions, masses] = [sim.positions(), sim.masses()];
    sim.dispose();
    const nodes = Array.from(masses, (_, index) => {
      return { index, x: positions[2 * index], y: positions[2 * index + 1], vx: 0, vy: 0 };
    });
    const force = forceManyBody().strength(masses[0]).distanceMin(0);
    force.initialize(nodes, Math.random);
    const kick = () => {
      for (const node of nodes) node.vx = node.vy = 0;
      force(1);
    };
    const timing = race({ kick }, { calls: 1, blocks: 2 }).kick;
    const accelerations = nodes.flatMap(({ vx, vy }) => [vx, vy]);
    const scene = { positions, masses, accelerations, softening: 0, inverseLinear: true };
    const error = gravityError(scene);
    row({
      work: `galaxy, ${COUNT.toLocaleString("en")} stars: gravity alone`,
      engine: "d3-force, θ = 0.9",
      ...timing,
      quality: `its law is 1/r; ${describeError(error)}`,
      count: COUNT,
      error,
    });
  },
};
