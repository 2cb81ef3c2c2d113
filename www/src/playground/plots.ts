import type uPlot from "uplot";
import { axis, chartIn, siteColor } from "../chart.js";
import { brief, find } from "../page.js";
import type { Stage } from "./stage.js";

/** Milliseconds between samples. The energy costs about a step, so it is not taken every frame. */
const INTERVAL = 200;
/** The samples that a plot holds. */
const LENGTH = 150;

/** A chart of the last few samples against simulated time. */
class Trace {
  readonly #chart: uPlot;
  readonly #holder: HTMLElement;
  #samples: number[][] = [];

  constructor(holder: HTMLElement, colors: string[], y: uPlot.Scale) {
    this.#holder = holder;
    this.#chart = chartIn(holder, {
      padding: [8, 14, 0, 0],
      scales: { x: { time: false }, y },
      axes: [axis(brief, { size: 22, space: 80 }), axis(brief, { size: 56, space: 24 })],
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
    const column = (index: number) => this.#samples.map((sample) => sample[index] ?? 0);
    this.#chart.setData([column(0), ...this.#chart.series.slice(1).map((_, i) => column(i + 1))]);
  }
}

/** The live plots of energy and of the time that a step takes. */
export class Plots {
  readonly #stage: Stage;
  readonly #energy = new Trace(find("#energy-plot"), ["warm", "green", "accent"], {});
  readonly #timing = new Trace(find("#timing-plot"), ["accent"], {
    range: (_, __, most) => [0, 1.2 * most || 1],
  });
  #tally = { steps: 0, milliseconds: 0, since: 0 };

  constructor(stage: Stage) {
    this.#stage = stage;
    stage.on("start", () => {
      this.#energy.clear();
      this.#timing.clear();
      this.#tally = { steps: 0, milliseconds: 0, since: 0 };
      find("#timing").textContent = this.#census();
      stage.attempt(() => this.#sampleEnergy());
    });
    stage.on("stepped", (steps, milliseconds) => this.#onStepped(steps, milliseconds));
  }

  #onStepped(steps: number, milliseconds: number): void {
    const tally = this.#tally;
    tally.steps += steps;
    tally.milliseconds += milliseconds;
    const stepTime = tally.milliseconds / tally.steps;
    const isDue = performance.now() - tally.since > Math.max(INTERVAL, 20 * stepTime);
    if (!isDue && !this.#stage.paused) return;
    this.#timing.add(this.#stage.sim.time, stepTime);
    find("#timing").textContent = `${brief(stepTime)} · ${this.#census()}`;
    this.#sampleEnergy();
    this.#tally = { steps: 0, milliseconds: 0, since: performance.now() };
  }

  #census(): string {
    const { count, solver } = this.#stage.sim;
    const bodies = `${count.toLocaleString("en")} ${count === 1 ? "body" : "bodies"}`;
    return solver ? `${bodies} · ${solver}` : bodies;
  }

  #sampleEnergy(): void {
    const { sim } = this.#stage;
    const { kineticEnergy, potentialEnergy } = sim.diagnostics();
    const total = kineticEnergy + potentialEnergy;
    this.#energy.add(sim.time, kineticEnergy, potentialEnergy, total);
    find("#energy").textContent = `${brief(total)} at t = ${brief(sim.time)}`;
  }
}
