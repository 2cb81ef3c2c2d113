// The messages between a page and the host of its simulation.
import type { Simulation } from "../engine.js";
import type { Projection } from "../projection.js";
import type * as T from "../types/index.js";

/** Where a simulation comes from. */
export type Origin =
  | { scene: T.SceneSource | undefined }
  | { preset: T.PresetName; options: T.PresetOptions | undefined }
  | { snapshot: T.Bytes };

/** The properties of a simulation, which every reply brings up to date. */
export type Status = Pick<Simulation, "count" | "dimensions" | "time" | "dt" | "solver" | "view">;

/** Those that can be set. */
export type Settable = Pick<Status, "dt" | "view">;

/** The methods of a simulation that can be called from afar. */
export type Method = Exclude<keyof Simulation, keyof Status | "dispose" | symbol>;

/** What the element asks for on each refresh of the screen. */
export interface FrameRequest {
  /** Real time to play. */
  seconds: number;
  /** Multiplies the scene's `timeScale`. */
  speed: number;
  /** Milliseconds that the steps may take. */
  budget: number;
  /** The picture's size in CSS pixels, which is 0 while it is not laid out. */
  size: { width: number; height: number; pixelRatio: number };
  /** Whether to draw even if no step is due. */
  redraw: boolean;
}

/** What a host can be asked to do. */
export interface Commands {
  /** Replaces the simulation. For a preset it returns the scene. */
  load(origin: Origin): T.Scene | null;
  call(method: Method, args: unknown[]): unknown;
  set(properties: Partial<Settable>): void;
  attach(canvas: HTMLCanvasElement | OffscreenCanvas): void;
  /** Plays and draws. It returns null if there was nothing new to draw. */
  frame(request: FrameRequest): Projection | null;
}

export interface Request {
  command: keyof Commands;
  args: unknown[];
}

/** Replies come in the order of their requests. */
export interface Reply {
  value?: unknown;
  error?: { code: string; message: string };
  status?: Status | undefined;
}
