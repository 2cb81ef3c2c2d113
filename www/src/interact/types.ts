// Interaction has two halves. `connectInput` listens to a canvas, and calls `Commands`. A
// `Manipulator` carries them out, beside the simulation and its renderer. Every argument and result
// is plain data, so the second half may be in a worker.
import type { BodyId } from "../types/index.js";

/** A step on the screen, in CSS pixels. A place is given as the step from the picture's middle. */
export interface Offset {
  x: number;
  y: number;
}

/** What the reader may do. */
export type Mode = "drag" | "pan" | "zoom" | "orbit";

type Awaitable<Value> = Value | Promise<Value>;

/** What input can ask for. Calls take effect in order. Times are those of input events. */
export interface Commands {
  /** The body within `tolerance` pixels of `place`, if one can be dragged. */
  pick(place: Offset, tolerance: number): Awaitable<BodyId | null>;
  /** Whether {@link pick} would find a body. It says no where looking would be slow. */
  hover(place: Offset, tolerance: number): Awaitable<boolean>;
  /** Picks up a body, if it still exists. */
  grab(id: BodyId): Awaitable<void>;
  /** Moves the held body. */
  drag(by: Offset, time: number): Awaitable<void>;
  /** Throws the held body. With no time it is put down instead. */
  release(time?: number): Awaitable<void>;
  /** Makes what lies at `from` lie at `to`, magnified by `zoom`. */
  moveCamera(from: Offset, to: Offset, zoom: number): Awaitable<void>;
  /** Turns the scene as a drag from `start` does. */
  orbitCamera(by: Offset, start: Offset): Awaitable<void>;
  /** Undoes panning, zooming and orbiting. */
  resetCamera(): Awaitable<void>;
}

/** The commands that change the simulation. */
export const EDITS: (keyof Commands)[] = ["grab", "drag", "release"];

/** How a page or an element takes input. */
export interface InputOptions {
  commands: Commands;
  /** Asked at each event. With both `orbit` and `pan`, a plain drag orbits. */
  allows(mode: Mode): boolean;
  /**
   * Whether the picture is in a page that scrolls. The wheel then zooms only with Ctrl or the
   * focus, and a vertical swipe that does not start on a body scrolls.
   */
  pageScrolls?: boolean;
  /** Aborting it removes the listeners. */
  signal?: AbortSignal;
  onGrab?(id: BodyId, by: "pointer" | "keyboard"): void;
  onRelease?(id: BodyId, by: "pointer" | "keyboard"): void;
  /** A press has ended where it began. */
  onTap?(clientX: number, clientY: number): void;
  /** A command has failed. */
  onError(error: unknown): void;
}

/** The middle of the picture. */
export const MIDDLE: Offset = { x: 0, y: 0 };
