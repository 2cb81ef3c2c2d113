import type { Simulation } from "../engine.js";
import type { BodyId, BodyState, Bounds } from "../types/index.js";
import { addScaled } from "./camera.js";

/** A throw's velocity is the pointer's mean over this many milliseconds before the release. */
const THROW_WINDOW = 100;

/** A body that is being dragged. While it is held it is fixed, so it pushes what it meets. */
export class HeldBody {
  readonly #sim: Simulation;
  readonly #bounds: Bounds | undefined;
  readonly #before: BodyState;
  #target: number[];
  #path: { time: number; target: number[] }[] = [];

  constructor(sim: Simulation, id: BodyId, bounds: Bounds | undefined) {
    this.#sim = sim;
    this.#bounds = bounds;
    this.#before = sim.getBody(id);
    this.#target = this.#before.position;
    sim.setBody(id, { fixed: true, velocity: this.#zero, seek: null });
  }

  get #zero(): number[] {
    return this.#target.map(() => 0);
  }

  /** False once the body has merged or left, or the scene has been restarted or replaced. */
  isIn(sim: Simulation): boolean {
    return sim === this.#sim && sim.hasBody(this.#before.id);
  }

  /** Moves the target by `offset` in the world, at the `time` of an input event. */
  moveBy(offset: number[], time: number): void {
    this.#target = addScaled(this.#target, offset, 1);
    this.#path = this.#path.filter((past) => past.time > time - THROW_WINDOW);
    this.#path.push({ time, target: this.#target });
  }

  /** Puts the body on the target at once. */
  place(): void {
    this.#sim.setBody(this.#before.id, { position: this.#withinWalls() });
  }

  /** Sends the body to the target over the coming steps, which last `duration`. */
  follow(duration: number): void {
    const { id } = this.#before;
    const target = this.#withinWalls();
    const distance = Math.hypot(...addScaled(target, this.#sim.getBody(id).position, -1));
    const speed = distance / Math.max(duration, this.#sim.dt);
    if (speed > 0) this.#sim.setBody(id, { seek: { target, speed } });
  }

  /** Lets go at the `time` of an input event. A second on screen is `timeScale` in the scene. */
  release(time: number, timeScale: number): void {
    const { id, fixed, velocity } = this.#before;
    // Moving a body in a paused scene arranges it, and leaves its motion alone.
    const keepsMotion = fixed || timeScale === 0;
    this.#sim.setBody(id, {
      fixed,
      seek: null,
      position: this.#withinWalls(),
      velocity: keepsMotion ? velocity : this.#throwVelocity(time, timeScale),
    });
  }

  #throwVelocity(time: number, timeScale: number): number[] {
    const from = this.#path.find((past) => past.time > time - THROW_WINDOW);
    if (!from || time <= from.time) return this.#zero;
    const duration = ((time - from.time) / 1000) * timeScale;
    return addScaled(this.#target, from.target, -1).map((x) => x / duration);
  }

  /** Walls do not stop a fixed body, so the target is kept inside those that bounce. */
  #withinWalls(): number[] {
    const bounds = this.#bounds;
    if (!bounds) return this.#target;
    const { radius, shape } = this.#before;
    const { edge = "bounce" } = bounds;
    const sides: Record<string, string | undefined> = typeof edge === "string" ? {} : edge;
    const bounces = (side: string) =>
      (typeof edge === "string" ? edge : (sides[side] ?? "bounce")) === "bounce";
    return this.#target.map((x, axis) => {
      const half = shape?.type === "box" ? (shape.size[axis] ?? 0) / 2 : radius;
      const least = bounces(`min${"XYZ"[axis]}`) ? (bounds.min[axis] ?? 0) + half : -Infinity;
      const most = bounces(`max${"XYZ"[axis]}`) ? (bounds.max[axis] ?? 0) - half : Infinity;
      return Math.min(Math.max(x, least), most);
    });
  }
}
