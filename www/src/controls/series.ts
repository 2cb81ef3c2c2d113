// What a plot can show, and how each kind is read from a figure.
import { invalid } from "../errors.js";
import { refuse } from "../input/values.js";
import type { Figure } from "./control.js";
import { resolvePath, splitPaths } from "./path.js";

/** A value of x, and then one for each line. Null is a gap. */
export type Row = (number | null)[];

export interface Source {
  /** The name of x, and then of each line. */
  names: string[];
  /** Whether its rows add to a history, or replace the whole plot. */
  isHistory: boolean;
  read(): Promise<Row[]>;
}

function rotationCurve({ simulation }: Figure): Source {
  return {
    names: ["radius", "measured", "disc", "bulge", "halo"],
    isHistory: false,
    async read() {
      const { radius, measured, disc, bulge, halo } = await simulation.rotationCurve(0);
      return Array.from(radius, (r, ring) => [
        r,
        // A ring with no stars reports 0.
        measured[ring] || null,
        ...[disc, bulge, halo].map((speeds) => speeds[ring] ?? null),
      ]);
    },
  };
}

/** The lines that one word of `y` stands for. */
async function linesOf(figure: Figure, word: string) {
  if (word !== "energy") {
    const quantity = await resolvePath(figure, word);
    return { names: [word], read: async () => [await quantity.get()] };
  }
  return {
    names: ["total", "kinetic", "potential"],
    async read() {
      const { kineticEnergy, potentialEnergy } = await figure.simulation.diagnostics();
      return [kineticEnergy + potentialEnergy, kineticEnergy, potentialEnergy];
    },
  };
}

/** The source that the attributes `y` and `x` ask for. */
export async function sourceOf(figure: Figure, y: string, x: string | null): Promise<Source> {
  const isTime = !x || x === "time";
  if (y === "rotationCurve") {
    if (isTime) return rotationCurve(figure);
    throw invalid("a rotationCurve is drawn against the radius; leave out x");
  }
  const words = y === "energy" ? [y] : splitPaths(y);
  if (!words.every((word) => word === "energy" || word.includes(".")) || words.length === 0) {
    throw refuse("y", '"energy", "rotationCurve" or paths such as "ball.speed"', y);
  }
  const lines = await Promise.all(words.map((word) => linesOf(figure, word)));
  const across = isTime ? undefined : await resolvePath(figure, x);
  return {
    names: [isTime ? "time" : x, ...lines.flatMap(({ names }) => names)],
    isHistory: true,
    async read() {
      // These are all asked for at once, so no step comes between them.
      const [at, ...values] = await Promise.all([
        across?.get(),
        ...lines.map(({ read }) => read()),
      ]);
      return [[at === undefined ? figure.simulation.time : at, ...values.flat()]];
    },
  };
}
