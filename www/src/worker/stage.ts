import { Renderer, type Simulation } from "../engine.js";
import { StarwheelError } from "../errors.js";
import { Manipulator } from "../interact/manipulator.js";
import { timeScaleOf } from "../pacer.js";
import type { Bounds, View, ViewPatch } from "../types/index.js";
import type { FrameRequest, Gesture, GestureOutcome, Picture } from "./protocol.js";
import { Runner } from "./runner.js";
import { patched } from "./view-patch.js";

/** Milliseconds. */
const QUICK_DRAW = 4;

/**
 * Plays a simulation on a canvas in real time, and in slow motion where it cannot keep up. It is
 * also the `Playback` that the reader's gestures act on.
 */
export class Stage {
  readonly renderer: Renderer;
  readonly runner = new Runner(this);
  bounds: Bounds | undefined;
  readonly #canvas: HTMLCanvasElement | OffscreenCanvas;
  readonly #loaded: () => Simulation;
  readonly #manipulator = new Manipulator(this);
  /** The keys of the renderer's view that the page has set, without the reader's camera moves. */
  #pageView: View = {};
  #hasPicture = false;
  #speed = 0;
  #hasChanged = false;
  #drawTime = 0;

  constructor(canvas: HTMLCanvasElement | OffscreenCanvas, loaded: () => Simulation) {
    this.#canvas = canvas;
    this.#loaded = loaded;
    this.renderer = new Renderer(canvas);
    // A browser that is short of memory may drop the pixels, and a paused scene draws no more.
    canvas.addEventListener("contextrestored", () => this.#hasPicture && this.#draw());
  }

  get sim(): Simulation {
    return this.#loaded();
  }

  get timeScale(): number {
    return this.#speed * (this.#pageView.timeScale ?? timeScaleOf(this.sim));
  }

  changed(): void {
    this.#hasChanged = true;
  }

  beforeSteps(duration: number): void {
    this.#manipulator.beforeSteps(duration);
  }

  frame({ seconds, speed, budget, size, redraw }: FrameRequest): Picture | null {
    this.#hasPicture = true;
    this.#speed = speed;
    const { timeScale } = this;
    const progress = seconds * timeScale > 0 && this.runner.play(seconds, timeScale, budget);
    // A picture between steps that are taken on this thread is worth drawing only if that is quick.
    const hasMoved =
      progress && (progress.steps > 0 || progress.glided || this.#drawTime < QUICK_DRAW);
    if (!hasMoved && !redraw) return null;
    const { width, height, pixelRatio } = size;
    if (width * height > 0 && !("style" in this.#canvas)) {
      this.renderer.resize(width, height, pixelRatio);
    }
    return this.#draw();
  }

  #draw(): Picture {
    const { renderer } = this;
    const start = performance.now();
    renderer.draw(this.sim);
    this.#drawTime = performance.now() - start;
    return { projection: renderer.projection(), camera: renderer.camera };
  }

  replaceView(view: View): void {
    this.renderer.view = view;
    this.#pageView = view;
  }

  /** Only drawing shows whether a key suits the scene. If it does not, the view stays as it was. */
  setView(patch: ViewPatch): Picture {
    const before = this.renderer.view;
    this.renderer.setView(patch);
    try {
      const picture = this.#draw();
      this.#pageView = patched(this.#pageView, patch);
      return picture;
    } catch (error) {
      this.renderer.view = before;
      throw error;
    }
  }

  gesture({ name, args, speed, bounds }: Gesture): GestureOutcome {
    if (name === "resetCamera") {
      this.renderer.view = this.#pageView;
      return { value: undefined, changed: true };
    }
    this.#speed = speed;
    this.bounds = bounds;
    this.#hasChanged = false;
    const value = Reflect.apply(this.#manipulator[name], this.#manipulator, args);
    return { value, changed: this.#hasChanged };
  }

  pixels(): ImageData {
    // Firefox refuses a second `getContext` on a page's canvas in a worker, so a copy is read.
    const { width, height } = this.#canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    if (!copy) throw new StarwheelError("limit", "out of memory; make the picture smaller");
    copy.drawImage(this.#canvas, 0, 0);
    return copy.getImageData(0, 0, width, height);
  }

  dispose(): void {
    this.#hasPicture = false;
    this.runner.reset();
    this.renderer.dispose();
  }
}
