// Loading takes time in proportion to the bodies, and a load past a limit is refused at once.
import { race } from "../measure.mjs";

const COUNTS = [30_000, 300_000];

const scatter = (count, body) => ({ type: "scatter", count, min: [0, 0], max: [1, 1], body });

/** A benchmark of `load(Simulation, file)`, on the files that `save(sim)` makes. */
function loading(format, save, load) {
  return ({ Starwheel: { Simulation }, row }) => {
    const files = COUNTS.map((count) => {
      const sim = new Simulation({ populations: [{ ...scatter(count), speed: 1 }] });
      const file = save(sim);
      sim.dispose();
      return file;
    });
    const [few, many] = files.map((file) => () => load(Simulation, file).dispose());
    const times = race({ few: { work: few, calls: 10 }, many }, { calls: 1, blocks: 3 });
    const ratio = times.many.ms / times.few.ms;
    row({
      work: `load ${COUNTS[1].toLocaleString("en")} bodies from ${format}`,
      ...times.many,
      target: `12 × a tenth, ${ratio <= 12 ? "met" : "MISSED"}`,
      quality: `${ratio.toFixed(1)} times a tenth of the bodies`,
      bytes: files[1].length / COUNTS[1],
    });
  };
}

/** For each limit that takes work to find, a function that prepares a call past it. */
const EXCESSES = {
  "a scene of 10,000,001 bodies": (Simulation) => {
    const text = `{"bodies":[${"{},".repeat(1e7)}{}]}`;
    return () => new Simulation(text);
  },
  "a table of 10,000,001 bodies": (Simulation) => {
    const text = `x,y\n${"0,0\n".repeat(1e7 + 1)}`;
    return () => new Simulation().addBodiesFromCsv(text);
  },
  "100,000 bodies that all touch": (Simulation) => {
    const sim = new Simulation({ collisions: {}, populations: [scatter(1e5, { radius: 1 })] });
    return () => sim.step();
  },
  "a direct sum of 200,000": (Simulation) => {
    const forces = [{ type: "gravity", solver: "direct" }];
    return () => new Simulation({ forces, populations: [scatter(2e5)] }).step();
  },
  "a million orbits in one adaptive step": (Simulation) => {
    const bodies = [{}, { position: [1, 0], velocity: [0, 1], mass: 0 }];
    const forces = [{ type: "gravity" }];
    const sim = new Simulation({ integrator: "adaptive", dt: 2e6 * Math.PI, forces, bodies });
    return () => sim.step();
  },
};

function codeOf(call) {
  try {
    call();
  } catch (error) {
    return error.code;
  }
}

export default {
  "load JSON": loading(
    "JSON",
    (sim) => JSON.stringify(sim.toScene()),
    (Simulation, text) => new Simulation(text),
  ),
  "load CSV": loading(
    "CSV",
    (sim) => sim.toCsv(),
    (Simulation, text) => {
      const sim = new Simulation();
      sim.addBodiesFromCsv(text);
      return sim;
    },
  ),
  "load a snapshot": loading(
    "a snapshot",
    (sim) => sim.snapshot(),
    (Simulation, bytes) => Simulation.restore(bytes),
  ),
  async refusals({ freshLibrary, row }) {
    for (const [excess, prepare] of Object.entries(EXCESSES)) {
      const { Simulation } = await freshLibrary();
      const witness = new Simulation({ bodies: [{}] });
      const memory = () => witness.positionsView().buffer.byteLength / 2 ** 20;
      const call = prepare(Simulation);
      const [before, start] = [memory(), performance.now()];
      const code = codeOf(call);
      const ms = performance.now() - start;
      row({
        work: `refuse ${excess}`,
        ms,
        target: `a second, ${code === "limit" && ms < 1000 ? "met" : "MISSED"}`,
        quality: `${code ?? "accepted"}, with ${Math.round(memory() - before)} MiB more memory`,
      });
    }
  },
};
