// Who takes part. Each runs in a worker of its own, and only one at a time.
import { type Scene, Simulation, WorkerSimulation } from "starwheel";
import { ArticleWorker } from "./article.js";

/** Stars that are ready to be stepped. */
export interface Stepper {
  step(steps: number): Promise<void>;
  dispose(): unknown;
}

export interface Runner {
  name: string;
  about: string;
  /** One of the colours of site.css. */
  color: string;
  /** Its time grows as this power of the number of stars. */
  growth: number;
  /** Whether it has the article's stars and law, and so can be compared with it. */
  hasArticleProblem: boolean;
  start(count: number): Promise<Stepper>;
}

function classic(count: number, solver: "direct" | "auto"): Scene {
  const scene = Simulation.presetScene("classic", { count });
  return { ...scene, forces: scene.forces?.map((force) => Object.assign(force, { solver })) };
}

export const RUNNERS: Runner[] = [
  {
    name: "The article",
    about: "every pair, in JavaScript",
    color: "fault",
    growth: 2,
    hasArticleProblem: true,
    start(count) {
      const same = new Simulation(classic(count, "direct"));
      const positions = same.positions();
      same.dispose();
      return ArticleWorker.create(positions);
    },
  },
  {
    name: "Starwheel, exact",
    about: "every pair, with SIMD",
    color: "warm",
    growth: 2,
    hasArticleProblem: true,
    start: (count) => WorkerSimulation.create(classic(count, "direct")),
  },
  {
    name: "Starwheel, auto",
    about: "the same stars, to 0.5%",
    color: "accent",
    growth: 1,
    hasArticleProblem: true,
    start: (count) => WorkerSimulation.create(classic(count, "auto")),
  },
  {
    name: "Starwheel, galaxy",
    about: "softened gravity, to 0.5%",
    color: "green",
    growth: 1,
    hasArticleProblem: false,
    start: (count) => WorkerSimulation.preset("galaxy", { count }),
  },
];
