import { type Renderer, Simulation } from "starwheel";
import { connectInput } from "../interact/input.js";
import { Manipulator, type Playback } from "../interact/manipulator.js";
import { timeScaleOf } from "../pacer.js";
import { find, prefersReducedMotion } from "../page.js";
import { CHECK_INTERVAL, hasLeftView, MOST_CHECKED, openingSpeed } from "../preset-playback.js";
import { SCENES, type SceneName } from "./scenes.js";
import { Slider } from "./slider.js";

/** Milliseconds between the calls of index.html's shim. */
const TICK = 25;
/** Milliseconds. The first galaxy must step within this, to leave time for drawing it. */
const COMFORTABLE_STEP = 8;
/** Milliseconds of steps in one tick, past which a higher speed is not honoured. */
const TICK_BUDGET = 40;
/** Milliseconds between readings, which is as fast as they can be read. */
const READING_INTERVAL = 500;
/** Below this share of the speed that was asked for, the true speed is shown too. */
const SHORTFALL = 0.8;

/** The best time of a few steps, in milliseconds. The first ones run before the code is optimised. */
function stepTime(sim: Simulation): number {
  let best = Infinity;
  for (let i = 0; i < 5 && best > COMFORTABLE_STEP; i++) {
    const start = performance.now();
    sim.step();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

function usualCount(scene: SceneName): number {
  const { populations = [] } = Simulation.presetScene(scene);
  return populations.reduce((sum, { count }) => sum + count, 0);
}

/** The front page's controls. They choose the simulation, its speed and the view. */
export class Strip implements Playback {
  /** The simulation that the reader has chosen. */
  sim: Simulation;
  readonly renderer: Renderer;
  #scene: SceneName = "galaxy";
  readonly #canvas = find<HTMLCanvasElement>("canvas");
  readonly #count = new Slider(find("#count"), (count) => count.toLocaleString("en"));
  readonly #speed = new Slider(find("#speed"), (speed) => `${speed}×`);
  readonly #pause = find<HTMLButtonElement>("#pause");
  /** The counts that the reader has chosen. */
  readonly #counts = new Map<SceneName, number>();
  /** The share of a galaxy's usual stars that this device starts with. */
  #share = 1;
  #paused = prefersReducedMotion();
  /** Whether the picture must be drawn again, though nothing has moved. */
  #stale = true;
  /** The part of a step that earlier ticks have left over. */
  #remainder = 0;
  #lastTick = 0;
  #stepTime = 0;
  /** The steps since the last reading, and the time of the tick before the first of them. */
  #totals: { steps: number; milliseconds: number; since: number } | undefined;

  constructor(renderer: Renderer) {
    this.renderer = renderer;
    this.sim = this.#firstGalaxy();
    this.#showPaused();
    // A click, unlike a change, also comes from the scene that is already chosen.
    find("#scenes").addEventListener("click", ({ target }) => {
      if (target instanceof HTMLInputElement) this.#choose(target.value as SceneName);
    });
    this.#count.input.addEventListener("change", () => {
      this.#counts.set(this.#scene, this.#count.value);
      this.#restart();
    });
    this.#speed.input.addEventListener("input", () => (this.#totals = undefined));
    document.addEventListener("visibilitychange", () => (this.#totals = undefined));
    this.#pause.addEventListener("click", () => {
      this.#paused = !this.#paused;
      this.#showPaused();
    });
    connectInput(this.#canvas, {
      commands: new Manipulator(this),
      allows: (mode) => mode === "orbit" || mode === "zoom",
      onError: pageLoading.fail,
    });
    addEventListener("resize", () => (this.#stale = true));
    setInterval(() => this.#restartIfOutOfView(), CHECK_INTERVAL);
    find("#strip").hidden = find("#hint").hidden = false;
    pageLoading.done();
  }

  /** Whether this tick has nothing new to show. */
  get idle(): boolean {
    return document.hidden || (this.#paused && !this.#stale);
  }

  get timeScale(): number {
    return this.#paused ? 0 : this.#speed.value * timeScaleOf(this.sim);
  }

  /** The reader has moved the camera, and so needs no more telling how. */
  changed(): void {
    this.#stale = true;
    find("#hint").hidden = true;
  }

  /** Calls `step` with the number of steps for this tick, and times it. */
  pace(step: (steps: number) => void): void {
    this.#stale = false;
    if (this.#paused) return;
    const affordable = this.#stepTime > 0 ? Math.max(1, TICK_BUDGET / this.#stepTime) : 1;
    const start = performance.now();
    // A scene of less than a step a tick makes up for late ticks, by stepping in more of them.
    const wanted = this.#stepsPerTick;
    const due = Math.min((wanted * (start - this.#lastTick)) / TICK, 1);
    this.#lastTick = start;
    this.#remainder += Math.min(Math.max(wanted, due), affordable);
    const steps = Math.floor(this.#remainder);
    this.#remainder -= steps;
    step(steps);
    this.#record(steps, start, performance.now() - start);
  }

  get #stepsPerTick(): number {
    return (this.timeScale * TICK) / 1000 / this.sim.dt;
  }

  /** A device that is too slow for the usual galaxy starts with fewer stars. */
  #firstGalaxy(): Simulation {
    const usual = Simulation.preset("galaxy");
    this.#share = Math.min(1, COMFORTABLE_STEP / stepTime(usual));
    this.#showScene();
    if (this.#count.value === usual.count) return usual;
    usual.dispose();
    return Simulation.preset("galaxy", { count: this.#count.value });
  }

  #choose(scene: SceneName): void {
    if (scene !== this.#scene) {
      this.#scene = scene;
      this.#showScene();
    }
    this.renderer.view = {};
    this.#restart();
  }

  #showScene(): void {
    const scene = this.#scene;
    const { counts, speeds } = SCENES[scene];
    const share = scene === "classic" ? 1 : this.#share;
    this.#count.set(counts, this.#counts.get(scene) ?? share * usualCount(scene));
    this.#speed.set(speeds, openingSpeed(scene));
    this.#canvas.setAttribute("aria-label", Simulation.describePreset(scene));
  }

  #restart(): void {
    const next = Simulation.preset(this.#scene, { count: this.#count.value });
    this.sim.dispose();
    this.sim = next;
    this.#stale = true;
    this.#stepTime = 0;
    this.#showPaused();
  }

  #restartIfOutOfView(): void {
    const { sim } = this;
    if (this.#paused || this.renderer.view.width || sim.count > MOST_CHECKED) return;
    if (hasLeftView(sim.view, this.#canvas, sim.positions(), sim.velocities())) this.#restart();
  }

  /** Shows whether it is paused, and clears the readings, which no longer hold. */
  #showPaused(): void {
    this.#pause.textContent = this.#paused ? "Play" : "Pause";
    find("#timing").textContent = this.#paused ? "Paused" : "";
    this.#speed.show();
    this.#totals = undefined;
  }

  /** Shows the mean time of a step, and the true speed if it is less than was asked for. */
  #record(steps: number, start: number, milliseconds: number): void {
    const totals = this.#totals;
    if (!totals) {
      // The clock is too coarse to see a very short step, but it cannot have taken no time.
      if (steps > 0) this.#stepTime = Math.max(milliseconds / steps, 0.01);
      this.#totals = { steps: 0, milliseconds: 0, since: start };
      return;
    }
    totals.steps += steps;
    totals.milliseconds += milliseconds;
    if (totals.steps === 0 || start - totals.since < READING_INTERVAL) return;
    this.#stepTime = Math.max(totals.milliseconds / totals.steps, 0.001);
    const time = this.#stepTime.toFixed(this.#stepTime < 0.1 ? 3 : 1);
    find("#timing").textContent = `${time} ms a step · ${this.sim.solver} solver`;
    const share = (totals.steps * TICK) / (start - totals.since) / this.#stepsPerTick;
    const reached = share * this.#speed.value;
    this.#speed.show(
      share < SHORTFALL ? Number(reached.toPrecision(reached < 1 ? 1 : 2)) : undefined,
    );
    this.#totals = { steps: 0, milliseconds: 0, since: start };
  }
}
