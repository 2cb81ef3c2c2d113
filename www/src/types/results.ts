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
  a: BodyId;
  b: BodyId;
}

/** A body bounced off a wall, reached the target of its `seek`, or left the bounds. */
export interface BodyEvent extends AnyEvent {
  type: "wall" | "arrive" | "remove";
  a: BodyId;
  b: null;
}

/** Older events were dropped, because nobody read them. */
export interface OverflowEvent extends AnyEvent {
  type: "overflow";
  a: null;
  b: null;
  /** How many. */
  count: number;
}

/** Something that happened during a step. Later releases may add types. */
export type SimulationEvent = PairEvent | BodyEvent | OverflowEvent;

/** Where a ray first meets a body. */
export interface RayHit {
  id: BodyId;
  /** From the ray's origin. */
  distance: number;
  point: Point;
  /** The unit vector out of the body's surface. */
  normal: Point;
}

/** The totals that physics conserves. */
export interface Diagnostics {
  kineticEnergy: number;
  /** Of every conservative force. */
  potentialEnergy: number;
  momentum: Point;
  /** About the origin: a number in 2D, and a vector in 3D. */
  angularMomentum: number | [number, number, number];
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
  center: Point;
  width: number;
  yDown: boolean;
  /** In 3D only. */
  azimuth?: number;
  /** In 3D only. */
  elevation?: number;
}
