import { Renderer, type Simulation } from "../engine.js";
import { Pacer, timeScaleOf } from "../pacer.js";
import type { Projection } from "../projection.js";
import type { FrameRequest } from "./protocol.js";

/** Milliseconds. */
const QUICK_DRAW = 4;

/** Plays a simulation on a canvas in real time, and in slow motion where it cannot keep up. */
export class Stage {
  readonly #canvas: HTMLCanvasElement | OffscreenCanvas;
  readonly #renderer: Renderer;
  #shown: Simulation | undefined;
  #drawTime = 0;
  #pacer = new Pacer();

  constructor(canvas: HTMLCanvasElement | OffscreenCanvas) {
    this.#canvas = canvas;
    this.#renderer = new Renderer(canvas);
    // A browser that is short of memory may drop the pixels, and a paused scene draws no more.
    canvas.addEventListener(
      "contextrestored",
      () => this.#shown && this.#renderer.draw(this.#shown),
    );
  }

  frame(simulation: Simulation, request: FrameRequest): Projection | null {
    if (simulation !== this.#shown) this.#pacer = new Pacer();
    this.#shown = simulation;
    const duration = request.seconds * request.speed * timeScaleOf(simulation);
    const steps = duration > 0 ? this.#pacer.play(simulation, duration, request.budget) : 0;
    // Between steps the picture is interpolated, which is worth drawing only if that is quick.
    const glides = duration > 0 && this.#drawTime < QUICK_DRAW;
    if (steps === 0 && !glides && !request.redraw) return null;
    const { width, height, pixelRatio } = request.size;
    if (width * height > 0 && !("style" in this.#canvas)) {
      this.#renderer.resize(width, height, pixelRatio);
    }
    const start = performance.now();
    this.#renderer.draw(simulation);
    this.#drawTime = performance.now() - start;
    return this.#renderer.projection();
  }

  dispose(): void {
    this.#shown = undefined;
    this.#renderer.dispose();
  }
}
