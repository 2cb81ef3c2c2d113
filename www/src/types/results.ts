import type { BodyId } from "./bodies.js";
import type { Numbers, Point, Region, Vector } from "./vectors.js";

/** What every event has. */
export interface AnyEvent {
  /** When, in simulated time. */
  time: number;
  /** Where. */
  point: Point;
  /** The unit vector from `a` to `b`, or inward from a wall; otherwise zero. */
  normal: Point;
  /** The closing speed along `normal`. */
  speed: number;
}

/** Two bodies met or parted. In a contact `a` < `b`; in a merge `a` survives. */
export interface PairEvent extends AnyEvent {
  type: "contactBegin" | "contactEnd" | "merge";
  /** The lower id, or the survivor of a merge. */
  a: BodyId;
  /** The other body. It may be gone by now; ask {@link Simulation.hasBody}. */
  b: BodyId;
}

/** A body bounced off a wall, reached the target of its `seek`, or left the bounds. */
export interface BodyEvent extends AnyEvent {
  type: "wall" | "arrive" | "remove";
  /** The body. */
  a: BodyId;
  /** There is no second body. */
  b: null;
}

/** Older events were dropped, because nobody read them. */
export interface OverflowEvent extends AnyEvent {
  type: "overflow";
  /** It concerns no body. */
  a: null;
  /** It concerns no body. */
  b: null;
  /** How many. */
  count: number;
}

/** Something that happened during a step. Later releases may add types. */
export type SimulationEvent = PairEvent | BodyEvent | OverflowEvent;

/** Where a ray first meets a body. */
export interface RayHit {
  /** The body. */
  id: BodyId;
  /** From the ray's origin. */
  distance: number;
  /** Where the ray enters the body. */
  point: Point;
  /** The unit vector out of the body's surface. */
  normal: Point;
}

/** The totals that physics conserves. */
export interface Diagnostics {
  /** Σ ½·m·v², over all bodies, fixed ones too. */
  kineticEnergy: number;
  /** Of every conservative force. */
  potentialEnergy: number;
  /** Σ m·v. */
  momentum: Point;
  /** About the origin: a number in 2D, and a vector in 3D. */
  angularMomentum: number | [number, number, number];
  /** Σ m·r / Σ m; the origin if nothing has mass. */
  centerOfMass: Point;
}

/** The fields that can be probed and traced. */
export type FieldKind = "gravity" | "electric" | "magnetic";

/** Which field lines to trace. */
export interface FieldLineOptions {
  /** Points that lines must pass through: a list of vectors, or one flat array. */
  seeds?: readonly Vector[] | Numbers;
  /** Without seeds, about how many lines to spread over the sources. */
  count?: number;
  /** Where lines stop. */
  bounds?: Region;
}

/** Limits on {@link Simulation.advance}. */
export interface AdvanceOptions {
  /** The most steps to take; time beyond them is dropped. Default 8. */
  maxSteps?: number;
}

/** The part of the world that a picture shows. Every key is also a key of {@link View}. */
export interface Camera {
  /** The point at the middle of the picture. */
  center: Point;
  /** The length that the picture spans from left to right. */
  width: number;
  /** Whether y grows down the screen. */
  yDown: boolean;
  /** In 3D only: the camera's bearing, in radians. */
  azimuth?: number;
  /** In 3D only: the camera's angle above the plane z = 0, in radians. */
  elevation?: number;
}
