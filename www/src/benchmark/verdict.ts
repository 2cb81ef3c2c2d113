// Says who won. Only runners that had the article's own problem are compared with it.
import { brief } from "../numbers.js";
import { COUNTS, type Results } from "./race.js";
import { RUNNERS } from "./runners.js";

/** It compares at the most stars that they all reached, and is empty if there is no such count. */
export function verdict(results: Results): string {
  const rivals = RUNNERS.filter((runner) => runner.hasArticleProblem);
  const round = Math.min(...rivals.map((runner) => results.get(runner)?.length ?? 0)) - 1;
  const ranking = rivals
    .map((runner) => ({ name: runner.name, time: results.get(runner)?.[round] ?? 0 }))
    .sort((a, b) => a.time - b.time);
  const [winner, ...others] = ranking;
  const count = COUNTS[round]?.toLocaleString("en");
  if (!winner || !count) return "";
  const margins = others
    .reverse()
    .map(({ name, time }) => `${brief(time / winner.time, 2)} times as fast as “${name}”`);
  return `“${winner.name}” wins. On the same ${count} stars it is ${margins.join(", and ")}.`;
}
