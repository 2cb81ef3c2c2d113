import type { Renderer, Simulation } from "../engine.js";
import type { BodyId, Bounds, View } from "../types/index.js";
import { addScaled, moved, orbited, withoutCamera, worldStep } from "./camera.js";
import { HeldBody } from "./held-body.js";
import { bodyAt } from "./picking.js";
import { PulledBody } from "./pulled-body.js";
import { type Commands, MIDDLE, type Offset } from "./types.js";

/** Among more bodies than this, it costs too much to look under a pointer that only hovers. */
const MOST_HOVERED = 5000;

/** What a manipulator acts on. It is read afresh at each command. */
export interface Playback {
  readonly sim: Simulation;
  readonly renderer: Renderer;
  /** The simulated time to a second on screen; 0 while paused. */
  readonly timeScale: number;
  /** The scene's walls, which a held body stays inside. */
  readonly bounds?: Bounds;
  /** The view or a body has changed, so the picture must be drawn again. */
  changed(): void;
}

/** Carries out input's commands, on the thread of the simulation. It touches no DOM. */
export class Manipulator implements Commands {
  readonly #playback: Playback;
  #lastHeld: HeldBody | PulledBody | undefined;
  /** Where the pointer last looked for a body, which is where a rigid one is taken hold of. */
  #picked = { place: MIDDLE, tolerance: Infinity };

  constructor(playback: Playback) {
    this.#playback = playback;
  }

  get #held(): HeldBody | PulledBody | undefined {
    return this.#lastHeld?.isIn(this.#playback.sim) ? this.#lastHeld : undefined;
  }

  /** Call it before steps are taken, with their simulated time, to bring a held body along. */
  beforeSteps(duration: number): void {
    this.#held?.follow(duration);
  }

  pick(place: Offset, tolerance: number): BodyId | null {
    this.#picked = { place, tolerance };
    return bodyAt(this.#playback.sim, this.#playback.renderer, place, tolerance);
  }

  hover(place: Offset, tolerance: number): boolean {
    return this.#playback.sim.count <= MOST_HOVERED && this.pick(place, tolerance) !== null;
  }

  grab(id: BodyId): void {
    this.release();
    const { sim, renderer, bounds } = this.#playback;
    if (!sim.hasBody(id)) return;
    this.#lastHeld = PulledBody.suits(sim, id)
      ? new PulledBody(sim, id, this.#gripOn(id), renderer.camera.width)
      : new HeldBody(sim, id, bounds);
  }

  /** The point that was picked, unless the keys picked it or the body has since moved away. */
  #gripOn(id: BodyId): number[] | undefined {
    const [{ sim, renderer }, { place, tolerance }] = [this.#playback, this.#picked];
    if (!Number.isFinite(tolerance)) return undefined;
    const point = addScaled(renderer.camera.center, worldStep(renderer, place), 1);
    const reach = Math.hypot(...worldStep(renderer, { x: tolerance, y: 0 }));
    return sim.queryPoint(point, reach).includes(id) ? point : undefined;
  }

  drag(by: Offset, time: number): void {
    const { renderer, timeScale } = this.#playback;
    this.#held?.moveBy(worldStep(renderer, by), time);
    if (timeScale === 0) this.#held?.place();
    this.#playback.changed();
  }

  release(time = Infinity): void {
    const held = this.#held;
    this.#lastHeld = undefined;
    held?.release(time, this.#playback.timeScale);
    this.#playback.changed();
  }

  moveCamera(from: Offset, to: Offset, zoom: number): void {
    this.#setView(moved(this.#playback.renderer, from, to, zoom));
  }

  orbitCamera(by: Offset, start: Offset): void {
    this.#setView(orbited(this.#playback.renderer, by, start));
  }

  resetCamera(): void {
    const { renderer } = this.#playback;
    renderer.view = withoutCamera(renderer.view);
    this.#playback.changed();
  }

  #setView(patch: View): void {
    this.#playback.renderer.setView(patch);
    this.#playback.changed();
  }
}
