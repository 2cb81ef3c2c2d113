import type uPlot from "uplot";
import { axis, chartIn, siteColor } from "../chart.js";
import { brief } from "../numbers.js";
import { find } from "../page.js";
import type { Player } from "./player.js";

/** Milliseconds between samples. The energy costs about a step, so it is not taken every frame. */
const INTERVAL = 200;
/** The samples that a plot holds. */
const LENGTH = 150;

/** The ends of a y axis that shows `values`. */
type Range = (values: number[]) => [number, number];

const wholeRange: Range = (values) => {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const margin = 0.08 * (most - least) || 1;
  return [least - margin, most + margin];
};

/** One slow step, such as the first, would otherwise flatten the rest. */
const usualRange: Range = (values) => {
  const usual = values.toSorted((a, b) => a - b)[Math.floor(0.8 * (values.length - 1))];
  return [0, 2 * (usual ?? 0) || 1];
};

/** A power of ten near the largest of `values`. */
function unitOf(values: number[]): number {
  return 10 ** Math.floor(Math.log10(Math.max(0, ...values.map(Math.abs)) || 1));
}

/** A chart of the last few samples against simulated time. */
class Trace {
  readonly #chart: uPlot;
  readonly #holder: HTMLElement;
  #samples: number[][] = [];
  /** uPlot finds no ticks for the energies of planets or of atoms, so it gets numbers near 1. */
  #units = { x: 1, y: 1 };

  constructor(holder: HTMLElement, colors: string[], range: Range) {
    this.#holder = holder;
    this.#chart = chartIn(holder, {
      padding: [8, 14, 0, 0],
      scales: {
        // With no range, as before the first sample, uPlot would drop the axis and its room.
        x: {
          time: false,
          range: (_, first, last) => (first < last ? [first, last] : [first ?? 0, first + 1]),
        },
        y: { range: ({ data }) => range(data.slice(1).flat() as number[]) },
      },
      axes: [
        axis((x) => brief(x * this.#units.x, 5), { size: 22, space: 80 }),
        axis((y) => brief(y * this.#units.y), { size: 56, space: 18 }),
      ],
      series: [
        {},
        ...colors.map((name) => ({ stroke: siteColor(name), width: 1.5, points: { show: false } })),
      ],
    });
    new ResizeObserver(() => this.#draw()).observe(holder);
  }

  clear(): void {
    this.#samples = [];
    this.#draw();
  }

  add(time: number, ...values: number[]): void {
    this.#samples = [...this.#samples.slice(1 - LENGTH), [time, ...values]];
    this.#draw();
  }

  #draw(): void {
    if (this.#holder.clientWidth === 0) return;
    const [times = [], ...lines] = this.#chart.series.map((_, index) =>
      this.#samples.map((sample) => sample[index] ?? 0),
    );
    this.#units = { x: unitOf(times), y: unitOf(lines.flat()) };
    const { x, y } = this.#units;
    this.#chart.setData([times.map((t) => t / x), ...lines.map((line) => line.map((v) => v / y))]);
  }
}

/** The live plots of energy and of the time that a step takes. */
export class Plots {
  readonly #player: Player;
  readonly #energy = new Trace(find("#energy-plot"), ["warm", "green", "accent"], wholeRange);
  readonly #timing = new Trace(find("#timing-plot"), ["accent"], usualRange);
  #totals = { steps: 0, milliseconds: 0, since: 0 };

  constructor(player: Player) {
    this.#player = player;
    player.on("start", () => {
      this.#energy.clear();
      this.#timing.clear();
      this.#totals = { steps: 0, milliseconds: 0, since: 0 };
      find("#timing").textContent = this.#bodiesAndSolver();
      this.#sampleEnergy();
    });
    player.on("stepped", (steps, milliseconds) => this.#onStepped(steps, milliseconds));
  }

  #onStepped(steps: number, milliseconds: number): void {
    const totals = this.#totals;
    totals.steps += steps;
    totals.milliseconds += milliseconds;
    const stepTime = totals.milliseconds / totals.steps;
    const isDue = performance.now() - totals.since > Math.max(INTERVAL, 20 * stepTime);
    if (!isDue && !this.#player.paused) return;
    this.#timing.add(this.#player.sim.time, stepTime);
    find("#timing").textContent = `${brief(stepTime)} · ${this.#bodiesAndSolver()}`;
    this.#sampleEnergy();
    this.#totals = { steps: 0, milliseconds: 0, since: performance.now() };
  }

  #bodiesAndSolver(): string {
    const { count, solver } = this.#player.sim;
    const bodies = `${count.toLocaleString("en")} ${count === 1 ? "body" : "bodies"}`;
    return solver ? `${bodies} · ${solver}` : bodies;
  }

  #sampleEnergy(): void {
    this.#player.diagnose(({ kineticEnergy, potentialEnergy }) => {
      const [{ time }, total] = [this.#player.sim, kineticEnergy + potentialEnergy];
      this.#energy.add(time, kineticEnergy, potentialEnergy, total);
      find("#energy").textContent = `${brief(total)} at t = ${brief(time)}`;
    });
  }
}
