import type { StarwheelError } from "../errors.js";
import type {
  BodyId,
  Camera,
  Point,
  Scene,
  SceneSource,
  Vector,
  View,
  ViewPatch,
} from "../types/index.js";
import type { WorkerSimulation } from "../worker/simulation.js";

/** What a `setup` event carries. */
export interface SetupDetail {
  /** The scene as it was loaded. */
  simulation: WorkerSimulation;
  /** Holds back the first step and the first picture until `change` is done. Call it at once. */
  waitUntil(change: Promise<unknown>): void;
}

/** The events of `<starwheel-sim>`. None of them bubbles. */
export interface StarwheelEventMap extends Omit<HTMLElementEventMap, "error"> {
  /** A scene is about to start, or to start again. Changes made now precede its first step. */
  setup: CustomEvent<SetupDetail>;
  /** The reader has picked up a body. */
  grab: CustomEvent<{ id: BodyId }>;
  /** The reader has let go of a body. */
  release: CustomEvent<{ id: BodyId }>;
  /** A scene has loaded, and its first picture is drawn. */
  load: Event;
  /** A picture has been drawn. */
  frame: Event;
  /** A scene failed to load or to step. The element shows the message too. */
  error: CustomEvent<StarwheelError>;
}

/** What `<starwheel-sim>` adds to an `HTMLElement`. */
export interface StarwheelMembers {
  /**
   * Resolves once the present scene is loaded and drawn, and rejects if it is bad. An element
   * loads when it is first seen, or when this is read.
   */
  readonly ready: Promise<void>;
  /** The scene that is shown, as it began. Setting it overrides the attributes; null undoes that. */
  get scene(): Scene | null;
  set scene(scene: SceneSource | null);
  /** The running simulation, for sliders and plots; null until {@link ready}. */
  readonly simulation: WorkerSimulation | null;
  /** Whether it is held, by the `paused` attribute or because the reader prefers reduced motion. */
  paused: boolean;
  /** The simulated time. */
  readonly time: number;
  /** The keys that override the scene's view: the attribute's, and {@link setView}'s. */
  get view(): View;
  set view(view: View | string | null);
  /** What the last picture shows, after fitting and the reader's moves; null until {@link ready}. */
  readonly camera: Camera | null;
  /** Changes the keys of {@link view} that `patch` gives. It resolves once that is drawn. */
  setView(patch: ViewPatch): Promise<void>;
  /** Lets it run whenever it is on screen. */
  play(): void;
  /** Holds it until {@link play}. */
  pause(): void;
  /** Starts the scene again. */
  reset(): void;
  /** The point of the world under a pointer event's `clientX` and `clientY`. */
  toWorld(clientX: number, clientY: number): Point;
  /** Where a point of the world is drawn, in CSS pixels from the picture's top left corner. */
  toScreen(point: Vector): [number, number];
  /** A PNG of the picture. */
  toBlob(): Promise<Blob>;
  /** A video of the next `seconds` on screen, at most 600, as WebM or MP4 by the browser's choice. */
  record(seconds: number): Promise<Blob>;
}

/** Listeners that know the types of the element's events. */
export interface StarwheelListeners {
  /** As on any element. */
  addEventListener<Type extends keyof StarwheelEventMap>(
    type: Type,
    listener: (event: StarwheelEventMap[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  /** As on any element. */
  removeEventListener<Type extends keyof StarwheelEventMap>(
    type: Type,
    listener: (event: StarwheelEventMap[Type]) => void,
    options?: boolean | EventListenerOptions,
  ): void;
}

/**
 * `<starwheel-sim>`. Its attributes are `preset`, `count`, `seed`, `src`, `scene`, `view`,
 * `interact`, `start`, `speed`, `paused`, `controls` and `alt`; a child
 * `<script type="application/json">` may hold the scene instead.
 */
export type StarwheelElement = StarwheelMembers & StarwheelListeners & HTMLElement;

declare global {
  interface HTMLElementTagNameMap {
    "starwheel-sim": StarwheelElement;
  }
}
