import { Simulation } from "../engine.js";
import { coded, disposed } from "../errors.js";
import type { Projection } from "../projection.js";
import type * as T from "../types/index.js";
import type {
  Commands,
  FrameRequest,
  Method,
  Origin,
  Reply,
  Request,
  Settable,
} from "./protocol.js";
import { Stage } from "./stage.js";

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
      const { count, dimensions, time, dt, solver, view } = this.#simulation;
      reply.status = { count, dimensions, time, dt, solver, view };
    }
    return reply;
  }

  get #loaded(): Simulation {
    if (this.#simulation) return this.#simulation;
    throw disposed("simulation");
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
    this.#stage = new Stage(canvas);
  }

  frame(request: FrameRequest): Projection | null {
    return this.#stage?.frame(this.#loaded, request) ?? null;
  }

  dispose(): void {
    this.#stage?.dispose();
    this.#simulation?.dispose();
  }
}
