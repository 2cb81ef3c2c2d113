import { resize } from "../canvas.js";
import type { Projection } from "../projection.js";
import { projectionOf, Renderer } from "../renderer.js";
import type { Simulation } from "../simulation.js";
import type { FrameRequest } from "./protocol.js";

/** Without a `timeScale`, a step is shown for this many seconds. */
const TICK = 0.025;

/** Plays a simulation on a canvas in real time, and in slow motion where it cannot keep up. */
export class Stage {
  readonly #canvas: HTMLCanvasElement | OffscreenCanvas;
  readonly #renderer: Renderer;
  #shown: Simulation | undefined;
  /** How many steps fit in a frame's budget, to judge by the last. */
  #affordable = 1;

  constructor(canvas: HTMLCanvasElement | OffscreenCanvas) {
    this.#canvas = canvas;
    this.#renderer = new Renderer(canvas);
  }

  frame(simulation: Simulation, request: FrameRequest): Projection | null {
    if (simulation !== this.#shown) this.#affordable = 1;
    this.#shown = simulation;
    const steps = request.seconds > 0 ? this.#play(simulation, request) : 0;
    if (steps === 0 && !request.redraw) return null;
    if (request.resolution && !("style" in this.#canvas)) {
      resize(this.#canvas, request.resolution);
      this.#renderer.pixelRatio = request.resolution.pixelRatio;
    }
    this.#renderer.draw(simulation);
    return projectionOf(this.#renderer);
  }

  #play(simulation: Simulation, { seconds, speed, budget }: FrameRequest): number {
    const timeScale = simulation.view.timeScale ?? simulation.dt / TICK;
    // More time than this would be dropped anyway, and might be too large a number.
    const most = (this.#affordable + 1) * simulation.dt;
    const duration = Math.min(seconds * speed * timeScale, most);
    const start = performance.now();
    const steps = simulation.advance(duration, { maxSteps: this.#affordable });
    if (steps > 0) {
      // Browsers' clocks are coarse, so a short time counts as a millisecond.
      const spent = Math.max(performance.now() - start, 1);
      this.#affordable = Math.max(1, Math.floor((steps * budget) / spent));
    }
    return steps;
  }

  dispose(): void {
    this.#renderer.dispose();
  }
}
