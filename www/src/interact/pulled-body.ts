import type { Simulation } from "../engine.js";
import type { BodyId, JointId } from "../types/index.js";
import { addScaled } from "./camera.js";
import { pose } from "./posing.js";

/** The pull answers in this many steps, so that it feels the same at any `dt`. */
const STEPS_A_SWING = 12;
/** The pull is no stronger than it is when the pointer is this share of the picture away. */
const FULL_PULL = 0.05;

/**
 * A body of a rigid scene that is being dragged. A mouse joint pulls it by the point where it was
 * taken, so it swings from there, is stopped by what it meets, and keeps its speed when let go.
 */
export class PulledBody {
  readonly #sim: Simulation;
  readonly #id: BodyId;
  readonly #joint: JointId;
  readonly #width: number;
  #target: number[];
  /** The target when the body was last moved to it, by the joint or by hand. */
  #reached: number[];

  /** Whether a joint can move this body. */
  static suits(sim: Simulation, id: BodyId): boolean {
    const { fixed, mass } = sim.getBody(id);
    return sim.rigid && !fixed && mass > 0;
  }

  /** `width` is the length that the picture spans. Without a `point`, it is held at its position. */
  constructor(sim: Simulation, id: BodyId, point: number[] | undefined, width: number) {
    const { position, mass } = sim.getBody(id);
    const anchor = point ?? position;
    const frequency = 1 / (STEPS_A_SWING * sim.dt);
    this.#sim = sim;
    this.#id = id;
    this.#width = width;
    this.#target = this.#reached = anchor;
    this.#joint = sim.addJoint({
      type: "mouse",
      b: id,
      anchor,
      spring: { frequency, dampingRatio: 1 },
      maxForce: mass * (2 * Math.PI * frequency) ** 2 * FULL_PULL * width,
    });
  }

  /** False once the body has left, or the scene has been restarted or replaced. */
  isIn(sim: Simulation): boolean {
    return sim === this.#sim && sim.hasBody(this.#id);
  }

  /** Moves the target by `offset` in the world. */
  moveBy(offset: number[]): void {
    this.#target = addScaled(this.#target, offset, 1);
    this.#sim.setJoint(this.#joint, { target: this.#target });
  }

  /** In a paused scene no joint acts. A lone body is moved as far as the target has. */
  place(): void {
    const offset = addScaled(this.#target, this.#reached, -1);
    this.#reached = this.#target;
    if (pose(this.#sim, this.#joint, this.#width)) return;
    const position = addScaled(this.#sim.getBody(this.#id).position, offset, 1);
    this.#sim.setBody(this.#id, { position });
  }

  /** The joint does the following. */
  follow(duration: number): void {
    if (duration > 0) this.#reached = this.#target;
  }

  release(): void {
    this.#sim.removeJoint(this.#joint);
  }
}
