import { Simulation } from "starwheel";
import { find } from "../page.js";

/** The notches of the two sliders for each scene, and where they start. */
const SCENES = {
  galaxy: {
    counts: [10_000, 20_000, 50_000, 100_000, 200_000, 300_000, 500_000, 750_000, 1_000_000],
    count: 200_000,
    speeds: [0.25, 0.5, 1, 2, 4],
    alt: "A spiral galaxy, turning under its own gravity",
  },
  classic: {
    counts: [2, 10, 20, 50, 100, 200, 500, 1000, 2000],
    count: 50,
    speeds: [1, 10, 30, 100, 300, 1000],
    alt: "Scattered stars, slowly falling together",
  },
};

type SceneName = keyof typeof SCENES;

/** Milliseconds. The first galaxy must step within this, to leave time for drawing it. */
const COMFORTABLE_STEP = 8;
/** Milliseconds of steps in one tick, past which a higher speed is not honoured. */
const TICK_BUDGET = 40;

/** A range input whose notches stand for `values`, with its reading beside it. */
class Slider {
  readonly input: HTMLInputElement;
  #values: number[] = [];
  readonly #format: (value: number) => string;

  constructor(input: HTMLInputElement, format: (value: number) => string) {
    this.input = input;
    this.#format = format;
    input.addEventListener("input", () => this.#show());
  }

  get value(): number {
    return this.#values[this.input.valueAsNumber] ?? 1;
  }

  /** Sets the notches, and moves to the highest that is not above `value`. */
  set(values: number[], value: number): void {
    this.#values = values;
    this.input.max = `${values.length - 1}`;
    this.input.valueAsNumber = Math.max(
      0,
      values.findLastIndex((notch) => notch <= value),
    );
    this.#show();
  }

  #show(): void {
    const text = this.#format(this.value);
    this.input.setAttribute("aria-valuetext", text);
    this.input.nextElementSibling?.replaceChildren(text);
  }
}

/** The best time of a few steps, in milliseconds. The first ones run while the code is warming. */
function stepTime(sim: Simulation): number {
  let best = Infinity;
  for (let i = 0; i < 5 && best > COMFORTABLE_STEP; i++) {
    const start = performance.now();
    sim.step();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

/** The controls under the galaxy. They choose the simulation, and how fast it goes. */
export class Strip {
  /** The simulation that the reader has chosen. */
  sim: Simulation;
  #scene: SceneName = "galaxy";
  readonly #count = new Slider(find("#count"), (count) => count.toLocaleString("en"));
  readonly #speed = new Slider(find("#speed"), (speed) => `${speed}×`);
  readonly #pause = find<HTMLButtonElement>("#pause");
  readonly #counts = { galaxy: SCENES.galaxy.count, classic: SCENES.classic.count };
  #paused = false;
  /** Whether the picture must be drawn again, though nothing has moved. */
  #stale = true;
  /** The part of a step that earlier ticks have left over. */
  #owed = 0;
  #stepTime = 0;
  #tally = { steps: 0, milliseconds: 0, since: -Infinity };

  constructor() {
    this.sim = this.#firstGalaxy();
    this.#showScene();
    this.#setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
    find("#scenes").addEventListener("change", ({ target }) => {
      this.#scene = (target as HTMLInputElement).value as SceneName;
      this.#showScene();
      this.#restart();
    });
    this.#count.input.addEventListener("change", () => {
      this.#counts[this.#scene] = this.#count.value;
      this.#restart();
    });
    this.#pause.addEventListener("click", () => this.#setPaused(!this.#paused));
    addEventListener("resize", () => {
      this.#stale = true;
    });
    find("#strip").hidden = false;
  }

  /** Whether this tick has nothing new to show. */
  get idle(): boolean {
    return document.hidden || (this.#paused && !this.#stale);
  }

  /** Calls `step` with the number of steps that this tick owes, and times it. */
  pace(step: (steps: number) => void): void {
    this.#stale = false;
    if (this.#paused) return;
    const affordable = this.#stepTime > 0 ? Math.max(1, TICK_BUDGET / this.#stepTime) : 1;
    this.#owed += Math.min(this.#speed.value, affordable);
    const steps = Math.floor(this.#owed);
    this.#owed -= steps;
    const start = performance.now();
    step(steps);
    this.#record(steps, performance.now() - start);
  }

  /** A device that is too slow for the usual galaxy starts with fewer stars. */
  #firstGalaxy(): Simulation {
    const usual = Simulation.preset("galaxy", { count: this.#counts.galaxy });
    const time = stepTime(usual);
    if (time <= COMFORTABLE_STEP) return usual;
    usual.dispose();
    this.#count.set(SCENES.galaxy.counts, (this.#counts.galaxy * COMFORTABLE_STEP) / time);
    this.#counts.galaxy = this.#count.value;
    return Simulation.preset("galaxy", { count: this.#counts.galaxy });
  }

  #showScene(): void {
    const { counts, speeds, alt } = SCENES[this.#scene];
    this.#count.set(counts, this.#counts[this.#scene]);
    this.#speed.set(speeds, 1);
    find("canvas").setAttribute("aria-label", alt);
  }

  #restart(): void {
    const next = Simulation.preset(this.#scene, { count: this.#counts[this.#scene] });
    this.sim.dispose();
    this.sim = next;
    this.#stale = true;
    this.#stepTime = 0;
    this.#tally = { steps: 0, milliseconds: 0, since: -Infinity };
  }

  #setPaused(paused: boolean): void {
    this.#paused = paused;
    this.#pause.textContent = paused ? "Play" : "Pause";
    if (paused) find("#timing").textContent ||= "Paused";
  }

  /** Shows the mean time of a step twice a second, which is as fast as it can be read. */
  #record(steps: number, milliseconds: number): void {
    const tally = this.#tally;
    tally.steps += steps;
    tally.milliseconds += milliseconds;
    const now = performance.now();
    if (tally.steps === 0 || now - tally.since < 500) return;
    // The clock is too coarse to see a very short step, but it cannot have taken no time.
    this.#stepTime = Math.max(tally.milliseconds / tally.steps, 0.001);
    const time = this.#stepTime.toFixed(this.#stepTime < 0.1 ? 3 : 1);
    find("#timing").textContent = `${time} ms a step · ${this.sim.solver} solver`;
    this.#tally = { steps: 0, milliseconds: 0, since: now };
  }
}
