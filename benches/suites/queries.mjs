// A frame's queries in a game, with the making of their index.
import { race } from "../measure.mjs";
import { gas, starwheel } from "./contacts.mjs";

const COUNT = 200;

/** 200 short rays and 200 point queries among a gas of 5,000. */
export function frameOfQueries(library) {
  const { sim } = starwheel(library, gas(5000));
  const positions = sim.positions();
  const step = () => {
    // As after a step, every body may have moved.
    sim.setBodies({ positions });
    for (let index = 0; index < COUNT; index++) {
      const from = [positions[50 * index] + 0.7, positions[50 * index + 1]];
      sim.raycast(from, [Math.cos(index), Math.sin(index)], 5);
      sim.queryPoint(from, 1);
    }
  };
  return { sim, step, free: () => sim.dispose() };
}

function besideAStep({ Starwheel, row }) {
  const frame = frameOfQueries(Starwheel);
  const { queries, step } = race({ queries: frame.step, step: () => frame.sim.step() });
  const quality = `as long as ${(queries.ms / step.ms).toFixed(1)} steps`;
  row({ work: "200 rays and 200 point queries among 5,000", ...queries, quality });
  frame.free();
}

export default { "beside a step": besideAStep };
