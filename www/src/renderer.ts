import type { Painter } from "#bindings";
import { type Area, Fitter, pictureArea, resolutionFor } from "./canvas.js";
import { disposed, guard, invalid } from "./errors.js";
import { json } from "./input/json.js";
import { classOf, positive, refuse } from "./input/values.js";
import { type Projection, project, unproject } from "./projection.js";
import { wasm } from "./runtime.js";
import { engineOf, Simulation } from "./simulation.js";
import type { Camera, Point, Vector, View } from "./types/index.js";

/** @internal Where a renderer's last picture lies in the world. */
export let projectionOf: (renderer: Renderer) => Projection;

function contextOf(canvas: HTMLCanvasElement | OffscreenCanvas): CanvasRenderingContext2D {
  if (!["HTMLCanvasElement", "OffscreenCanvas"].includes(classOf(canvas))) {
    throw refuse("canvas", "an HTMLCanvasElement or an OffscreenCanvas", canvas);
  }
  try {
    // The two kinds of context are alike in the one method that the engine calls.
    const context = (canvas as HTMLCanvasElement).getContext("2d");
    if (context) return context;
  } catch {
    // It has been transferred to a worker, which has the same cure.
  }
  throw invalid("canvas is in use by another kind of context, or by a worker; use a new one");
}

/**
 * Draws simulations on a canvas. A canvas on a page is kept at the screen's resolution, whatever
 * its size in CSS; an `OffscreenCanvas` is drawn at the size that it has.
 *
 * @example
 * const renderer = new Renderer(document.querySelector("canvas"), { trails: true });
 * setInterval(() => { sim.step(); renderer.draw(sim); }, 25);
 */
export class Renderer {
  readonly #canvas: HTMLCanvasElement | OffscreenCanvas;
  readonly #context: CanvasRenderingContext2D;
  readonly #fitter: Fitter | undefined;
  #painter: Painter | null;
  #pixelRatio: number | null = null;
  /** The simulation and the pixel ratio of the last picture. */
  #last: { simulation: WeakRef<Simulation>; pixelRatio: number } | undefined;

  static {
    projectionOf = (renderer) => renderer.#projection();
  }

  /** The keys of `view` override those of each scene's own view. */
  constructor(canvas: HTMLCanvasElement | OffscreenCanvas, view: View = {}) {
    const { Painter } = wasm();
    this.#context = contextOf(canvas);
    this.#canvas = canvas;
    this.#fitter = "style" in canvas ? new Fitter(canvas) : undefined;
    this.#painter = guard(() => new Painter(json("view", view)));
  }

  #use<Result>(work: (painter: Painter) => Result): Result {
    const painter = this.#painter;
    if (!painter) throw disposed("renderer");
    return guard(() => work(painter));
  }

  /** A copy of the keys that override the scene's view. Setting it replaces them all. */
  get view(): View {
    return JSON.parse(this.#use((painter) => painter.view()));
  }

  set view(view: View) {
    this.#use((painter) => painter.setView(json("view", view)));
  }

  /**
   * Canvas pixels to a CSS pixel. Null, the default, follows the screen, and means 1 on an
   * `OffscreenCanvas`. A lower ratio draws faster.
   */
  get pixelRatio(): number | null {
    return this.#pixelRatio;
  }

  set pixelRatio(ratio: number | null) {
    this.#pixelRatio = ratio === null ? null : positive("pixelRatio", ratio);
  }

  /** What the last picture shows, after fitting. Pan and zoom by changing it into {@link view}. */
  get camera(): Camera {
    return JSON.parse(this.#aimed((painter) => painter.camera()));
  }

  /** Draws `simulation` as it is now. After {@link Simulation.advance} it draws between steps. */
  draw(simulation: Simulation): void {
    this.#use((painter) => {
      const engine = engineOf(simulation);
      const fitted = this.#fitter?.fit(this.#pixelRatio ?? devicePixelRatio);
      const pixelRatio = fitted?.pixelRatio ?? this.#pixelRatio ?? 1;
      const canvas = this.#canvas;
      if (canvas.width === 0 || canvas.height === 0) return;
      if (this.#last?.simulation.deref() !== simulation) painter.reset();
      const { width, height, pixelRatio: shrink } = resolutionFor(canvas.width, canvas.height, 1);
      painter.draw(engine, this.#context, width, height, pixelRatio * shrink);
      if (width < canvas.width || height < canvas.height) this.#stretch(width, height);
      this.#last = { simulation: new WeakRef(simulation), pixelRatio };
    });
  }

  /** Spreads a picture that was too large to draw in full over the whole canvas. */
  #stretch(width: number, height: number): void {
    const [canvas, context] = [this.#canvas, this.#context];
    context.save();
    context.resetTransform();
    context.globalCompositeOperation = "copy";
    context.drawImage(canvas, 0, 0, width, height, 0, 0, canvas.width, canvas.height);
    context.restore();
  }

  /** The point of the world under a pointer event's `clientX` and `clientY`. */
  toWorld(clientX: number, clientY: number): Point {
    return unproject(this.#projection(), this.#area(), clientX, clientY);
  }

  /** Where a point of the world is drawn, in CSS pixels from the picture's top left corner. */
  toScreen(point: Vector): [number, number] {
    return project(this.#projection(), this.#area(), point);
  }

  #projection(): Projection {
    const [center, across, down] = JSON.parse(this.#aimed((painter) => painter.projection()));
    return { center, across, down };
  }

  /** Like `#use`. A pointer may move before the first picture, and then sees an empty space. */
  #aimed<Result>(work: (painter: Painter) => Result): Result {
    if (!this.#last) {
      const empty = new Simulation({ dimensions: this.view.center?.length === 3 ? 3 : 2 });
      this.draw(empty);
      empty.dispose();
    }
    return this.#use(work);
  }

  #area(): Area {
    const canvas = this.#canvas;
    const ratio = this.#last?.pixelRatio ?? 1;
    const own = { left: 0, top: 0, width: canvas.width / ratio, height: canvas.height / ratio };
    return ("style" in canvas && pictureArea(canvas)) || own;
  }

  /** Frees the memory, and leaves the last picture on the canvas. It is safe to repeat. */
  dispose(): void {
    const painter = this.#painter;
    this.#painter = null;
    guard(() => painter?.free());
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal With this it does not pass for plain data, in our own checks or in Vue's. */
  get [Symbol.toStringTag](): string {
    return "Renderer";
  }
}
