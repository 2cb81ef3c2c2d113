import type { Color, Numbers, Patch, Point, Vector } from "./vectors.js";

/** Names a body. Ids count from 0 in order of creation, and are never reused. */
export type BodyId = number;

/** A box along the axes. */
export interface BoxShape {
  type: "box";
  /** The whole length of each side. */
  size: Vector;
}

/** A line with no thickness, for fixed bodies in 2D. Its ends are relative to the position. */
export interface SegmentShape {
  type: "segment";
  /** One end. */
  from: Vector;
  /** The other end. */
  to: Vector;
}

/** A grid of solid and empty pixels, in 2D. See {@link maskFromImageData}. */
export interface MaskShape {
  type: "mask";
  /** Rows of `#` (solid) and `.` (empty). The first has the least y. */
  rows: readonly string[];
  /** The side of one pixel. Default 1. */
  pixelSize?: number;
}

/** A body's outline, centred on its position. Shapes do not turn. */
export type Shape = BoxShape | SegmentShape | MaskShape;

/** An order to go straight to `target`, heeding contacts but no force, and to stop there. */
export interface Seek {
  /** Where to go. */
  target: Vector;
  /** Length per unit of time. */
  speed: number;
}

/** One body, in your own units. Every key is optional. */
export interface Body {
  /** Only a scene may choose a body's id. */
  id?: BodyId;
  /** Any text. */
  name?: string;
  /** Where its centre is. Default zero. */
  position?: Vector;
  /** Default zero. */
  velocity?: Vector;
  /** Default 1. Mass 0 is a tracer: it falls and bounces, but pulls and pushes nothing. */
  mass?: number;
  /** The radius of its circle or sphere. Default 0. Two bodies of no size never collide. */
  radius?: number;
  /** An outline to have instead of a radius. */
  shape?: Shape;
  /** Electric charge. It needs a mass. Default 0. */
  charge?: number;
  /** Whether it ignores forces and contacts. It still travels by `velocity` or `seek`. */
  fixed?: boolean;
  /** A force that lasts until it is changed. It needs a mass. Default zero. */
  thrust?: Vector;
  /** Where it is heading. On arrival it reports `arrive` and clears this. */
  seek?: Seek;
  /** The share of closing speed kept in a bounce, from 0 to 1. Default: the scene's. */
  restitution?: number;
  /** The coefficient of friction in contacts. Default: the scene's. */
  friction?: number;
  /** Multiplies the scene's `drag` forces for this body. Default 1. */
  drag?: number;
  /** Multiplies the scene's `damping` forces for this body. Default 1. */
  damping?: number;
  /** Whether it reports contacts and never pushes. */
  sensor?: boolean;
  /** The layers that it is on, as 32 bits. Default 1. */
  layer?: number;
  /**
   * The layers that it meets, as 32 bits. Both bodies must agree. Default: all. It is unsigned, so
   * write "all but layer 2" as `~2 >>> 0`.
   */
  collidesWith?: number;
  /** The colour that it is drawn in. */
  color?: Color;
  /** Set on the stars of a galaxy, so that a saved galaxy keeps its look. */
  star?: Star;
}

/** What a star of a galaxy remembers. */
export interface Star {
  /** The index of its galaxy in the scene's `galaxies`. */
  galaxy?: number;
  /** When it was born, in rotations of its galaxy since time 0. */
  born?: number;
  /** The density of its birthplace over the mean at that radius. */
  overdensity?: number;
  /** How far from the centre it was born, in units of its galaxy's `radius`. */
  birthRadius?: number;
}

type AlwaysKnown =
  | "id"
  | "mass"
  | "radius"
  | "charge"
  | "fixed"
  | "drag"
  | "damping"
  | "sensor"
  | "layer"
  | "collidesWith";

/** A body as {@link Simulation.getBody} reports it, with the defaults filled in. */
export interface BodyState extends Omit<Body, AlwaysKnown>, Required<Pick<Body, AlwaysKnown>> {
  /** Where its centre is. */
  position: Point;
  /** Length per unit of time. */
  velocity: Point;
  /** The lasting force on it. */
  thrust: Point;
}

/** The keys of a body to change. */
export type BodyPatch = Patch<Body>;

/** Many new bodies, as flat arrays. */
export interface NewBodies {
  /** `[x0, y0, x1, y1, …]`, with three numbers a body in 3D. It sets the number of bodies. */
  positions: Numbers;
  /** Laid out like `positions`. Default zero. */
  velocities?: Numbers;
  /** One a body. Default 1. */
  masses?: Numbers;
  /** One a body. Default 0. */
  charges?: Numbers;
  /** One a body. Default 0. */
  radii?: Numbers;
  /** Red, green, blue and opacity, from 0 to 255. */
  colors?: Numbers;
}

/** Changes to many bodies, as flat arrays. */
export interface BodyChanges {
  /** The bodies to change. Default: all, in the buffers' order. */
  ids?: Numbers;
  /** `[x0, y0, x1, y1, …]`, in the order of `ids`. */
  positions?: Numbers;
  /** Laid out like `positions`. */
  velocities?: Numbers;
  /** Forces of your own, which last until they are changed. */
  thrusts?: Numbers;
}
