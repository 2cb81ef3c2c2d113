import {
  type Bounds,
  type Diagnostics,
  Renderer,
  type Scene,
  type Simulation,
  type View,
} from "starwheel";
import type { Playback } from "../interact/manipulator.js";
import { timeScaleOf } from "../pacer.js";
import { prefersReducedMotion } from "../page.js";
import { plumbing } from "../plumbing.js";
import { openingSpeed } from "../preset-playback.js";
import type { Runner } from "../worker/runner.js";
import type { SecondWorker } from "../worker/second-worker.js";
import { mergeViews, type Session } from "./session.js";

/** After a longer gap between frames, the rest of it is skipped. In seconds. */
const LONGEST_GAP = 0.1;
/** Milliseconds of steps in one frame, which leaves room for the picture and the controls. */
const BUDGET = 10;
/** Milliseconds. Steps that take longer would freeze the page, so it pauses after one. */
const LONGEST_STEP = 3000;

/** The events of a player, and their arguments. */
interface Events {
  /** Another session has been opened. */
  open: [];
  /** The session is at its beginning: just opened, or restarted. */
  start: [];
  /** The pause, the speed, the view, a force or a body was changed by the visitor. */
  change: [];
  /** Steps of this much simulated time are about to be taken. */
  stepping: [duration: number];
  stepped: [steps: number, milliseconds: number];
  fail: [error: unknown];
}

type Listeners = { [Name in keyof Events]: ((...args: Events[Name]) => void)[] };

/** How a session is shown when it opens. */
export interface Settings {
  /** The keys that override the scene's view. */
  view?: View;
  speed?: number;
  paused?: boolean;
}

/** Plays a session on a canvas. The rest of the playground listens to it. */
export class Player implements Playback {
  readonly canvas: HTMLCanvasElement;
  readonly renderer: Renderer;
  session: Session;
  #paused = true;
  #speed = 1;
  readonly #runner: Runner;
  readonly #secondWorker: SecondWorker;
  /** Whether the picture no longer shows the simulation as it is. */
  #stale = true;
  #lastTime: number | undefined;
  readonly #listeners: Listeners = {
    open: [],
    start: [],
    change: [],
    stepping: [],
    stepped: [],
    fail: [],
  };

  constructor(canvas: HTMLCanvasElement, session: Session) {
    this.canvas = canvas;
    this.renderer = new Renderer(canvas);
    this.session = session;
    const { Runner, SecondWorker } = plumbing();
    this.#runner = new Runner(this);
    this.#secondWorker = new SecondWorker((ticket, port) => this.#runner.connect(ticket, port));
    new ResizeObserver(() => {
      this.#stale = true;
    }).observe(canvas);
    requestAnimationFrame((time) => this.#onRefresh(time));
  }

  on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => void): void {
    this.#listeners[name].push(listener);
  }

  #emit<Name extends keyof Events>(name: Name, ...args: Events[Name]): void {
    for (const listener of this.#listeners[name]) listener(...args);
  }

  get sim(): Simulation {
    return this.session.sim;
  }

  get bounds(): Bounds | undefined {
    return this.session.origin.scene?.bounds;
  }

  /** Plays `session`, in place of the last. */
  open(session: Session, { view = {}, speed, paused }: Settings = {}): void {
    this.#runner.reset();
    if (session !== this.session) this.sim.dispose();
    this.session = session;
    this.renderer.view = view;
    this.#speed = speed ?? openingSpeed(session.label.preset);
    this.#paused = paused || prefersReducedMotion();
    this.#emit("open");
    this.#begin();
  }

  restart(): void {
    this.#runner.reset();
    if (this.attempt(() => this.session.restart())) this.#begin();
  }

  #begin(): void {
    // Drawn at once, so that the pointer and the sliders never see the last scene's camera.
    this.attempt(() => this.renderer.draw(this.sim));
    this.#emit("start");
    this.changed();
  }

  /** Announces a change to the simulation, and has it drawn even if it is paused. */
  changed(): void {
    this.#stale = true;
    this.#emit("change");
  }

  /** Runs `work`, and tells the visitor if it fails. Returns whether it went well. */
  attempt(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      this.#emit("fail", error);
      return false;
    }
  }

  /** Has `work` change the simulation: at once, or after the steps that a second worker is taking. */
  edit(work: () => void): void {
    this.#runner.edit(() => {
      if (this.attempt(work)) this.changed();
    });
  }

  /** Measures the simulation, in the second worker if there is one. */
  diagnose(then: (diagnostics: Diagnostics) => void): void {
    this.#runner.measure("diagnostics", [], (result) => {
      this.attempt(() => then(result() as Diagnostics));
    });
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    this.changed();
    if (paused) this.edit(() => this.#runner.rest());
  }

  /** Multiplies the scene's own pace. */
  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    this.#speed = speed;
    this.changed();
  }

  /** The simulated time to a second on screen; 0 while paused. */
  get timeScale(): number {
    return this.#paused ? 0 : this.#speed * timeScaleOf(this.sim);
  }

  /** Changes some keys of the view. */
  setView(changes: View): void {
    if (this.attempt(() => this.renderer.setView(changes))) this.changed();
  }

  /** The scene's view, with the visitor's changes and speed. */
  chosenView(): View {
    const pace = this.#speed === 1 ? {} : { timeScale: this.#speed * timeScaleOf(this.sim) };
    return mergeViews(this.sim.view, { ...this.renderer.view, ...pace });
  }

  /** Like {@link chosenView}, for a save of this moment, which would be fitted differently. */
  presentView(): View {
    const view = this.chosenView();
    const { center, width } = this.renderer.camera;
    const height = (width * this.canvas.clientHeight) / this.canvas.clientWidth;
    return { center, ...(!view.width && !view.height && { width, height }), ...view };
  }

  /** Every body as it is now, and as the visitor sees it. */
  presentScene(): Scene {
    return { ...this.sim.toScene(), view: this.presentView() };
  }

  /** Pauses, and takes one step. */
  step(): void {
    this.paused = true;
    this.edit(() => {
      const start = performance.now();
      this.sim.step();
      this.#onSteps(1, performance.now() - start);
    });
  }

  #onSteps(steps: number, spent: number): void {
    if (steps === 0) return;
    this.#emit("stepped", steps, spent);
    if (spent / steps > LONGEST_STEP && !this.#paused) {
      const seconds = Math.round(spent / steps / 1000);
      throw new Error(
        `Paused, since a step takes ${seconds} s. Use fewer bodies, or the solver "auto".`,
      );
    }
  }

  #onRefresh(time: number): void {
    requestAnimationFrame((next) => this.#onRefresh(next));
    const seconds = Math.min((time - (this.#lastTime ?? time)) / 1000, LONGEST_GAP);
    this.#lastTime = time;
    this.#secondWorker.follow(this.#runner.ticket);
    if (this.#paused && !this.#stale) return;
    const wentWell = this.attempt(() => {
      if (!this.#paused) this.#play(seconds);
      this.#stale = false;
      this.renderer.draw(this.sim);
    });
    if (!wentWell && !this.#paused) this.paused = true;
  }

  #play(seconds: number): void {
    const { steps, milliseconds } = this.#runner.play(seconds, this.timeScale, BUDGET);
    this.#onSteps(steps, milliseconds);
  }

  beforeSteps(duration: number): void {
    this.#emit("stepping", duration);
  }
}
