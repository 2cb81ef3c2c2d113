// The messages between a page and the host of its simulation.
import type { Simulation } from "../engine.js";
import type { Commands as InputCommands } from "../interact/types.js";
import type { Projection } from "../projection.js";
import type * as T from "../types/index.js";

/** Where a simulation comes from. */
export type Origin =
  | { scene: T.SceneSource | undefined }
  | { preset: T.PresetName; options: T.PresetOptions | undefined }
  | { snapshot: T.Bytes };

/** The properties of a simulation, which every reply brings up to date. */
export type Status = Pick<
  Simulation,
  "count" | "dimensions" | "time" | "dt" | "solver" | "view" | "rigid"
>;

/** Those that can be set. */
export type Settable = Pick<Status, "dt" | "view">;

/** The methods of a simulation that can be called from afar. */
export type Method = Exclude<keyof Simulation, keyof Status | "dispose" | symbol>;

/** The methods that change a simulation, and after which a picture is out of date. */
export const CHANGES = /^(step|advance|add|set|remove|apply|load)/;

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

/** Where the last picture lies in the world. */
export interface Picture {
  projection: Projection;
  camera: T.Camera;
}

/** One of the commands that the reader's input gives. */
export interface Gesture {
  name: keyof InputCommands;
  args: unknown[];
  /** As in a {@link FrameRequest}; 0 while paused. */
  speed: number;
  /** The scene's walls, for a `grab`. */
  bounds: T.Bounds | undefined;
}

export interface GestureOutcome {
  value: unknown;
  /** Whether the picture must be drawn again. */
  changed: boolean;
}

/** What a host can be asked to do. */
export interface Commands {
  /** Replaces the simulation. For a preset it returns the scene. */
  load(origin: Origin): T.Scene | null;
  call(method: Method, args: unknown[]): unknown;
  set(properties: Partial<Settable>): void;
  attach(canvas: HTMLCanvasElement | OffscreenCanvas): void;
  /** Plays and draws. It returns null if there was nothing new to draw. */
  frame(request: FrameRequest): Picture | null;
  /** Does nothing but follow the last request that {@link Request.isGrouped}. */
  endGroup(): void;
  /** Waits for any steps that a second worker is taking, and asks it for no more. */
  rest(): void;
  /** Gives it the second worker that a {@link Reply.ticket} asked for. */
  connect(ticket: number, port: MessagePort | null): void;
  /** Steps toward `time` for about `budget` milliseconds, and returns whether it is there. */
  skipTo(time: number, budget: number): boolean;
  replaceView(view: T.View): void;
  setView(patch: T.ViewPatch): Picture;
  gesture(gesture: Gesture): GestureOutcome;
  /** Those of the last picture. */
  pixels(): ImageData;
}

export interface Request {
  id: number;
  command: keyof Commands;
  args: unknown[];
  /** Whether it waits for the next request, so that no step of a second worker comes between. */
  isGrouped: boolean;
}

/** Replies come in the order of their requests, but frames and camera moves may overtake. */
export interface Reply {
  /** That of its request. */
  id: number;
  /** Asks for a second worker, as `Runner.ticket` does. */
  ticket?: number | undefined;
  value?: unknown;
  error?: { code: string; message: string };
  status?: Status | undefined;
}

/** What a second worker is asked. All but an edit are answered, in order. */
export type TwinRequest =
  | { snapshot: Uint8Array }
  | { edit: string; args: unknown[] }
  | { read: Method; args: unknown[] }
  | { steps: number; spare: TwinReply["motion"] };

/** A read gives a value, and steps give the rest. */
export interface TwinReply {
  value?: unknown;
  update?: Uint8Array<ArrayBuffer>;
  motion?: Float64Array<ArrayBuffer> | undefined;
  /** The milliseconds that the steps took. */
  stepping?: number;
}
