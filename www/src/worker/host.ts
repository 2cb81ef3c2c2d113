import { Simulation } from "../engine.js";
import { coded, disposed } from "../errors.js";
import { refuse } from "../input/values.js";
import type * as T from "../types/index.js";
import type {
  Commands,
  FrameRequest,
  Gesture,
  GestureOutcome,
  Method,
  Origin,
  Picture,
  Reply,
  Request,
  Settable,
} from "./protocol.js";
import { Stage } from "./stage.js";

/** A reader would give up long before more steps than this were taken. */
const MOST_SKIPPED_STEPS = 1e6;

/** Owns a simulation and answers requests about it: in a worker, or where those are barred, not. */
export class Host implements Commands {
  #simulation: Simulation | undefined;
  #stage: Stage | undefined;

  /** Carries out a request. It never throws. */
  answer({ command, args }: Request): Reply {
    const reply: Reply = {};
    try {
      reply.value = Reflect.apply(this[command], this, args);
    } catch (thrown) {
      const { code, message } = coded(thrown);
      reply.error = { code, message };
    }
    // After a trap the simulation can no longer be read.
    if (this.#simulation && reply.error?.code !== "internal") {
      const { count, dimensions, time, dt, solver, view, rigid } = this.#simulation;
      reply.status = { count, dimensions, time, dt, solver, view, rigid };
    }
    return reply;
  }

  get #loaded(): Simulation {
    if (this.#simulation) return this.#simulation;
    throw disposed("simulation");
  }

  get #attached(): Stage {
    if (this.#stage) return this.#stage;
    throw disposed("renderer");
  }

  load(origin: Origin): T.Scene | null {
    const scene = "preset" in origin ? Simulation.presetScene(origin.preset, origin.options) : null;
    const next =
      "snapshot" in origin
        ? Simulation.restore(origin.snapshot)
        : new Simulation("scene" in origin ? origin.scene : (scene ?? undefined));
    this.#simulation?.dispose();
    this.#simulation = next;
    return scene;
  }

  call(method: Method, args: unknown[]): unknown {
    return Reflect.apply(this.#loaded[method], this.#loaded, args);
  }

  set(properties: Partial<Settable>): void {
    Object.assign(this.#loaded, properties);
  }

  attach(canvas: HTMLCanvasElement | OffscreenCanvas): void {
    this.#stage = new Stage(canvas, () => this.#loaded);
  }

  frame(request: FrameRequest): Picture | null {
    return this.#attached.frame(request);
  }

  skipTo(time: number, budget: number): boolean {
    const simulation = this.#loaded;
    let steps = Math.round((time - simulation.time) / simulation.dt);
    if (steps < 0 || steps > MOST_SKIPPED_STEPS) {
      const last = simulation.time + MOST_SKIPPED_STEPS * simulation.dt;
      throw refuse("the attribute start", `from ${simulation.time} to ${last}`, time);
    }
    const deadline = performance.now() + budget;
    for (; steps > 0 && performance.now() < deadline; steps--) simulation.step();
    return steps === 0;
  }

  replaceView(view: T.View): void {
    this.#attached.replaceView(view);
  }

  setView(patch: T.ViewPatch): Picture {
    return this.#attached.setView(patch);
  }

  gesture(gesture: Gesture): GestureOutcome {
    return this.#attached.gesture(gesture);
  }

  pixels(): ImageData {
    return this.#attached.pixels();
  }

  dispose(): void {
    this.#stage?.dispose();
    this.#simulation?.dispose();
  }
}
