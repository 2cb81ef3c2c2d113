import { Renderer, type Scene, type Simulation, type View } from "starwheel";
import { Pacer, timeScaleOf } from "../pacer.js";
import { type Session, withView } from "./session.js";

/** After a longer gap between frames, the rest of it is skipped. In seconds. */
const LONGEST_GAP = 0.1;
/** Milliseconds of steps in one frame, which leaves room for the picture and the controls. */
const BUDGET = 10;
/** Milliseconds. Steps that take longer would leave the page dead, so it pauses after one. */
const LONGEST_STEP = 3000;

/** What a stage announces, and what it passes with each. */
interface Signals {
  /** Another session is on. */
  open: [];
  /** The session is at its beginning: just opened, or restarted. */
  start: [];
  /** The pause, the speed, the view, a force or a body was changed by the visitor. */
  change: [];
  /** A frame is about to play this much simulated time. */
  frame: [duration: number];
  stepped: [steps: number, milliseconds: number];
  fail: [error: unknown];
}

type Listeners = { [Name in keyof Signals]: ((...args: Signals[Name]) => void)[] };

/** Plays a session on a canvas. The rest of the playground listens to it. */
export class Stage {
  readonly canvas: HTMLCanvasElement;
  readonly renderer: Renderer;
  session: Session;
  #paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  #speed = 1;
  #pacer = new Pacer();
  /** Whether the picture no longer shows the simulation as it is. */
  #stale = true;
  #lastTime: number | undefined;
  readonly #listeners: Listeners = {
    open: [],
    start: [],
    change: [],
    frame: [],
    stepped: [],
    fail: [],
  };

  constructor(canvas: HTMLCanvasElement, session: Session) {
    this.canvas = canvas;
    this.renderer = new Renderer(canvas);
    this.session = session;
    new ResizeObserver(() => {
      this.#stale = true;
    }).observe(canvas);
    requestAnimationFrame((time) => this.#onRefresh(time));
  }

  on<Name extends keyof Signals>(name: Name, listener: (...args: Signals[Name]) => void): void {
    this.#listeners[name].push(listener);
  }

  #emit<Name extends keyof Signals>(name: Name, ...args: Signals[Name]): void {
    for (const listener of this.#listeners[name]) listener(...args);
  }

  get sim(): Simulation {
    return this.session.sim;
  }

  /** Puts on `session`, in place of the last. */
  open(session: Session): void {
    if (session !== this.session) this.sim.dispose();
    this.session = session;
    this.renderer.view = {};
    this.#speed = 1;
    this.#emit("open");
    this.#begin();
  }

  restart(): void {
    if (this.attempt(() => this.session.restart())) this.#begin();
  }

  #begin(): void {
    this.#pacer = new Pacer();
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

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    this.changed();
  }

  /** Multiplies the scene's own pace. */
  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    this.#speed = speed;
    this.changed();
  }

  /** The simulated time to a second on screen. */
  get timeScale(): number {
    return this.#speed * timeScaleOf(this.sim);
  }

  /** Changes some keys of the view. */
  look(changes: View): void {
    if (this.attempt(() => (this.renderer.view = { ...this.renderer.view, ...changes }))) {
      this.changed();
    }
  }

  /** Undoes panning, zooming and orbiting. */
  refit(): void {
    const { center, width, height, azimuth, elevation, ...rest } = this.renderer.view;
    this.renderer.view = rest;
    this.changed();
  }

  /** `scene` with the view and the speed that the visitor has chosen. */
  dressed(scene: Scene): Scene {
    const pace = this.#speed === 1 ? {} : { timeScale: this.timeScale };
    return withView(scene, { ...this.renderer.view, ...pace });
  }

  /** Pauses, and takes one step. */
  step(): void {
    this.paused = true;
    this.attempt(() => {
      this.#timed(() => {
        this.sim.step();
        return 1;
      });
    });
  }

  #timed(takeSteps: () => number): void {
    const start = performance.now();
    const steps = takeSteps();
    const spent = performance.now() - start;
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
    if (this.#paused && !this.#stale) return;
    const wentWell = this.attempt(() => {
      if (!this.#paused) this.#play(seconds * this.timeScale);
      this.#stale = false;
      this.renderer.draw(this.sim);
    });
    if (!wentWell && !this.#paused) this.paused = true;
  }

  #play(duration: number): void {
    this.#emit("frame", duration);
    this.#timed(() => this.#pacer.play(this.sim, duration, BUDGET));
  }
}
