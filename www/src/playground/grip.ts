import { type BodyId, type BodyState, math, type Simulation } from "starwheel";
import { along } from "./camera.js";
import type { Stage } from "./stage.js";

/** A throw's velocity is the hand's mean over this many milliseconds before it lets go. */
const THROW_WINDOW = 100;

/** A body in the visitor's hand. While it is held it is fixed, so it shoves what it meets. */
export class Grip {
  readonly #stage: Stage;
  readonly #sim: Simulation;
  readonly #before: BodyState;
  #target: number[];
  #path: { time: number; target: number[] }[] = [];

  constructor(stage: Stage, id: BodyId) {
    this.#stage = stage;
    this.#sim = stage.sim;
    this.#before = stage.sim.getBody(id);
    this.#target = this.#before.position;
    stage.sim.setBody(id, { fixed: true, velocity: this.#stillness, seek: null });
    stage.session.handled = true;
  }

  get #stillness(): number[] {
    return this.#target.map(() => 0);
  }

  /** False once the body has merged or left, or the scene has been restarted or replaced. */
  get #isLive(): boolean {
    return this.#sim === this.#stage.sim && this.#sim.hasBody(this.#before.id);
  }

  /** Moves the hand by `offset` in the world, at the `time` of an input event. */
  moveBy(offset: number[], time: number): void {
    if (!this.#isLive) return;
    this.#target = along(this.#target, offset, 1);
    this.#path = this.#path.filter((past) => past.time > time - THROW_WINDOW);
    this.#path.push({ time, target: this.#target });
    if (this.#stage.paused) this.#sim.setBody(this.#before.id, { position: this.#withinWalls() });
    this.#stage.changed();
  }

  /** Sends the body to the hand over the coming frame, which lasts `duration`. */
  follow(duration: number): void {
    if (!this.#isLive) return;
    const { id } = this.#before;
    const target = this.#withinWalls();
    const distance = math.distance(this.#sim.getBody(id).position, target);
    const speed = distance / Math.max(duration, this.#sim.dt);
    if (speed > 0) this.#sim.setBody(id, { seek: { target, speed } });
  }

  /** Lets go at the `time` of an input event. With no time it is put down, and not thrown. */
  release(time = Infinity): void {
    if (!this.#isLive) return;
    const { id, fixed, velocity } = this.#before;
    // Moving a body in a paused scene arranges it, and leaves its motion alone.
    const keepsMotion = fixed || this.#stage.paused;
    this.#sim.setBody(id, {
      fixed,
      seek: null,
      position: this.#withinWalls(),
      velocity: keepsMotion ? velocity : this.#handVelocity(time),
    });
    this.#stage.changed();
  }

  #handVelocity(time: number): number[] {
    const first = this.#path.findIndex((past) => past.time > time - THROW_WINDOW);
    const from = this.#path[first];
    if (!from || time <= from.time) return this.#stillness;
    const duration = ((time - from.time) / 1000) * this.#stage.timeScale;
    return along(this.#target, from.target, -1).map((x) => x / duration);
  }

  /** Walls do not stop a fixed body, so the hand is kept inside those that bounce. */
  #withinWalls(): number[] {
    const bounds = this.#stage.session.origin.scene?.bounds;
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
