import type { BodyId } from "./bodies.js";
import type { Patch, Vector } from "./vectors.js";

/** Names a force. A scene's forces have ids 0, 1, … in their order. */
export type ForceId = number;

/** The ways to sum the pulls between all pairs of bodies. */
export type Solver = "direct" | "tree" | "mesh";

/** What every force has. */
export interface AnyForce {
  /** Only a scene may choose a force's id. */
  id?: ForceId;
}

/** An inverse-square force between every two bodies. */
export interface PairForce extends AnyForce {
  /** G, or Coulomb's k. Default 1. */
  constant?: number;
  /** Plummer softening: a length whose square is added to r². Default 0. */
  softening?: number;
  /** Bodies nearer than this count as this far apart. Default 0. */
  minDistance?: number;
  /** Default "auto", which picks the cheapest that keeps `tolerance`. */
  solver?: Solver | "auto";
  /** The median relative error allowed in the accelerations. Default 0.005. */
  tolerance?: number;
}

/** Masses attract. */
export interface GravityForce extends PairForce {
  type: "gravity";
}

/** Like charges repel, and unlike ones attract. */
export interface ElectricForce extends PairForce {
  type: "electric";
}

/** A uniform magnetic field, which turns charges and never changes their speed. */
export interface MagneticForce extends AnyForce {
  type: "magnetic";
  /** A number in 2D, along +z; a vector in 3D. */
  field: number | Vector;
}

/** The magnetic field of a straight current along +z. It bends paths in 3D only. */
export interface WireForce extends AnyForce {
  type: "wire";
  /** A point of the wire. Default: the origin. */
  position?: Vector;
  /** Positive along +z. */
  current: number;
  /** The field of unit current at unit distance. Default 1. */
  constant?: number;
  /** The radius inside which the field falls to zero. Default 0. */
  softening?: number;
}

/** The same acceleration everywhere. */
export interface UniformForce extends AnyForce {
  type: "uniform";
  /** Such as `[0, -9.81]`. */
  acceleration: Vector;
}

/** Gravity that weakens with the height above the origin. */
export interface PlanetForce extends AnyForce {
  type: "planet";
  /** At the surface. */
  acceleration: Vector;
  /** How far the planet's centre lies below the origin. */
  radius: number;
}

/** A force toward a fixed `position`, or toward a `body`, which takes the reaction. */
export interface CentralForce extends AnyForce {
  /** The centre, if it stays still. With neither this nor `body`, it is the origin. */
  position?: Vector;
  /** The body that carries the centre. */
  body?: BodyId;
}

/** The pull of one softened mass. */
export interface AttractorForce extends CentralForce {
  type: "attractor";
  /** G·M. */
  strength: number;
  /** The radius of its core. Default 0. */
  softening?: number;
}

/** The pull of a dark halo, in which far orbits all have the same speed. */
export interface HaloForce extends CentralForce {
  type: "halo";
  /** The speed of a far circular orbit. */
  speed: number;
  /** The radius inside which that speed falls to zero. */
  coreRadius: number;
}

/** Air resistance, which grows with the square of the speed. */
export interface DragForce extends AnyForce {
  type: "drag";
  /** Deceleration at unit speed. */
  coefficient: number;
  /** The air's velocity. Default zero. */
  wind?: Vector;
  /** The height over which the air thins by a factor of e. Default: it does not thin. */
  scaleHeight?: number;
  /** The direction of height. Default +y in 2D, and +z in 3D. */
  up?: Vector;
}

/** Speeds decay as e^(−rate·t). */
export interface DampingForce extends AnyForce {
  type: "damping";
  /** Per unit of time. A body's `damping` multiplies it. */
  rate: number;
}

/** Friction with a floor seen from above. It stops a body, and never reverses it. */
export interface GroundForce extends AnyForce {
  type: "ground";
  /** Length per unit of time squared. */
  deceleration: number;
}

/** A spring between the bodies `a` and `b`. */
export interface SpringForce extends AnyForce {
  type: "spring";
  /** The body at one end. It needs a mass. */
  a: BodyId;
  /** The body at the other end. It needs a mass. */
  b: BodyId;
  /** At rest. */
  length: number;
  /** Force per unit of stretch. */
  stiffness: number;
  /** Force per unit of speed along the spring. Default 0. */
  damping?: number;
}

/** Any force. */
export type Force =
  | GravityForce
  | ElectricForce
  | MagneticForce
  | WireForce
  | UniformForce
  | PlanetForce
  | AttractorForce
  | HaloForce
  | DragForce
  | DampingForce
  | GroundForce
  | SpringForce;

/** A force as {@link Simulation.forces} reports it. */
export type ForceState = Force & { id: ForceId };

/** The keys of a force to change. */
export type ForcePatch = Patch<Force>;
