// The native command line on two threads against one.
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { root } from "../../tests/support/paths.mjs";
import { simulate, sphere } from "../clouds.mjs";
import { race, verdict } from "../measure.mjs";

const COMMAND = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "release/starwheel");
const LEAST_GAIN = 1.6;
/** Steps that count as start-up, as they audit the solver and allocate its memory. */
const FIRST_STEPS = 2;

/**
 * Times a step of `source` as the difference between a run of the first steps and one of `steps`
 * more, which leaves out starting, loading and writing.
 */
function twoAgainstOne(row, { work, source, input, steps }) {
  const run = (threads, more) => () => {
    const options = `--format snapshot --threads ${threads} --steps ${FIRST_STEPS + more}`;
    const stdio = ["pipe", "ignore", "inherit"];
    execFileSync(COMMAND, ["run", ...source, ...options.split(" ")], { input, stdio });
  };
  const works = [1, 2].flatMap((threads) => [run(threads, 0), run(threads, steps)]);
  const times = race(works, { calls: 1, blocks: 4 });
  const [one, two] = [0, 2].map((at) => {
    const step = (unit) => (times[at + 1][unit] - times[at][unit]) / steps;
    return { ms: step("ms"), yardsticks: step("yardsticks") };
  });
  const gain = one.ms / two.ms;
  const target = verdict(`${LEAST_GAIN} × as fast as one thread`, gain, gain >= LEAST_GAIN);
  const quality = `on ${availableParallelism()} cores`;
  row({ work, engine: "Starwheel, native, one thread", ...one });
  row({ work, engine: "Starwheel, native, two threads", ...two, target, quality });
}

export default {
  "a million stars": ({ row }) =>
    twoAgainstOne(row, {
      work: "galaxy, 1,000,000 stars: step",
      source: ["galaxy", "--count", "1000000"],
      steps: 192,
    }),

  "the tree"({ Starwheel, row }) {
    const sim = simulate(Starwheel, sphere(100_000), { solver: "tree", tolerance: 0.005 });
    const input = sim.snapshot();
    sim.dispose();
    twoAgainstOne(row, { work: "Plummer sphere, 100,000", source: ["-"], input, steps: 20 });
  },
};
