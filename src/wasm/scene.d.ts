// Generated from the Rust types by `./build.sh schema`.

/** A CSS colour, by name or in hex. */
export type Color = string;
/** A vector that you give: one number for each dimension. */
export type Vector = readonly number[] | Float32Array | Float64Array;
/** A body's id, or its name. Of several bodies with one name, it is the first. */
export type BodyRef = number | string;
/** A body's outline, about its position. Shapes turn only in a rigid scene. */
export type Shape = BoxShape | SegmentShape | MaskShape | PolygonShape | CapsuleShape | ChainShape | CompoundShape;
/** What the sides of the [`Bounds`] do. */
export type Edges = Edge | Sides;
/** What one side of the [`Bounds`] does to a body. */
export type Edge = "bounce" | "wrap" | "remove" | "open";
/** What two bodies do when they meet. */
export type ContactResponse = "bounce" | "merge" | "report";
/** How the values of a contact's two sides make one. */
export type CombineRule = "max" | "min" | "mean" | "product";
/** Any force. Make one from its description with `into()`. */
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
/** A way to sum the inverse-square law over all pairs. */
export type SolverChoice = "auto" | "direct" | "tree" | "mesh";
/** The value of a uniform magnetic field. */
export type MagneticField = number | Vector;
/** A rule for advancing positions and velocities by `dt`. */
export type Integrator = "euler" | "leapfrog" | "adaptive";
/** The kinds of [`Joint`]. */
export type JointKind = "revolute" | "prismatic" | "distance" | "weld" | "wheel" | "mouse";
/** A generator of bodies. The scene's `seed` decides where each one goes. */
export type Population = ScatterPopulation | PlummerPopulation | GalaxyPopulation;
/** What an arrow on a body shows. */
export type ArrowKind = "velocity" | "acceleration" | "forces";
/** A feature that is switched on or off, or is on with a setting. */
export type UnitToggle = boolean | DisplayUnit;
/** A feature that is switched on or off, or is on with a setting. */
export type PairToggle = boolean | BodyRef[];
/** A feature that is switched on or off, or is on with a setting. */
export type FieldToggle = boolean | FieldKind;
/** A field that can be probed and drawn. */
export type FieldKind = "gravity" | "electric" | "magnetic";
/** A feature that is switched on or off, or is on with a setting. */
export type BodyToggle = boolean | BodyRef;
/** A feature that is switched on or off, or is on with a setting. */
export type NumberToggle = boolean | number;

/** Everything needed to start a simulation. Every key is optional, and units are the user's. */
export interface Scene {
  /** Where an editor finds the JSON Schema. The engine ignores it. */
  $schema?: string;
  /** The bodies. */
  bodies?: Body[];
  /** A box around the scene. Without it, space is open. */
  bounds?: Bounds;
  /** What bodies do when they meet. Without it, they pass through each other. */
  collisions?: Collisions;
  /** 2 or 3. Default 2. */
  dimensions?: 2 | 3;
  /** The length of a step. Default 0.025. */
  dt?: number;
  /** The forces. Without any, bodies coast. */
  forces?: Force[];
  /** The galaxies whose stars are among `bodies`. A saved scene has these. */
  galaxies?: Galaxy[];
  /** How a step is taken. Default "leapfrog". */
  integrator?: Integrator;
  /** What ties the bodies of a rigid scene together. */
  joints?: Joint[];
  /** The least id that a body added later may get, so that a removed one's is not reused. */
  nextBodyId?: number;
  /** The same for forces. */
  nextForceId?: number;
  /** The same for joints. */
  nextJointId?: number;
  /** Seeded generators of bodies, which are created after `bodies`. */
  populations?: Population[];
  /** Makes the bodies turn, collide, and take joints. It is for 2D. */
  rigid?: Rigid;
  /** Seeds the populations, and the rebirth of stars. Default 1. */
  seed?: number;
  /** The time at the start. Default 0. */
  time?: number;
  /** The version of the format. Default 1. */
  version?: number;
  /** How the scene asks to be shown. */
  view?: View;
}
/** One body, in the user's own units. Every key is optional. */
export interface Body {
  /** In a rigid scene: the rate at which its spin decays, per unit of time. */
  angularDamping?: number;
  /** In a rigid scene: radians counter-clockwise per unit of time. */
  angularVelocity?: number;
  /** In a rigid scene: makes it a player, which stays upright, walks and keeps to the ground. */
  character?: Character;
  /** Electric charge. It needs a mass. */
  charge?: number;
  /** The layers that it meets, as 32 bits. Both bodies must agree. */
  collidesWith?: number;
  /** The colour that it is drawn in. */
  color?: Color;
  /** Multiplies the scene's `damping` forces for this body. */
  damping?: number;
  /** In a rigid scene: mass per unit of area, instead of `mass`, which it sets. */
  density?: number;
  /** Multiplies the scene's `drag` forces for this body. */
  drag?: number;
  /** Whether a reader may pick it up, in a figure that allows dragging. */
  draggable?: boolean;
  /** Whether it ignores forces and contacts. It still travels at its own velocity. Move a lift by `velocity` or `seek`: one moved by setting its position drops its rider. */
  fixed?: boolean;
  /** In a rigid scene: whether it never turns. */
  fixedRotation?: boolean;
  /** The coefficient of friction in contacts. Without it, the scene's. */
  friction?: number;
  /** Multiplies the scene's `uniform` and `planet` forces for this body. At 0 it floats, and below 0 it rises. */
  gravityScale?: number;
  /** Read only: what a character stood on after the last step. */
  ground?: {id: number | null; normal: number[]} | null;
  /** The body's id. Only a scene may choose it. */
  id?: number;
  /** In a rigid scene: the ids of bodies that it passes through. */
  ignore?: number[];
  /** In a rigid scene: the moment of inertia about its centre of mass. Without it, its shape's. */
  inertia?: number;
  /** The layers that it is on, as 32 bits. */
  layer?: number;
  /** Mass 0 is a tracer: it falls and bounces, but pulls and pushes nothing. Default 1. */
  mass?: number;
  /** Any text. */
  name?: string;
  /** In a rigid scene: the outward direction of its only solid side, in its own frame. */
  oneWay?: Vector;
  /** An orbit to start on, in the place of a position and a velocity. */
  orbit?: Orbit;
  /** In a rigid scene: how far it is turned, in radians counter-clockwise. */
  orientation?: number;
  /** Where its centre is. */
  position?: Vector;
  /** The radius of its circle or sphere. */
  radius?: number;
  /** The share of closing speed kept in a bounce, from 0 to 1. Without it, the scene's. By default the greater of the two sides' values counts, so a body with 0 still bounces unless the other side has 0 too. `collisions.restitutionCombine` changes that rule. */
  restitution?: number;
  /** In a rigid scene: the torque against rolling, over the normal force times the radius. */
  rollingResistance?: number;
  /** A place to go straight to, stopped by contacts but moved by no force. */
  seek?: Seek;
  /** Whether it reports contacts and never pushes. No body holds it up, so a coin that is to stay in place must also be `fixed`. A fixed sensor reports other fixed bodies only in a rigid scene, and only those that move. */
  sensor?: boolean;
  /** An outline to have instead of a radius. */
  shape?: Shape;
  /** Read only, in a rigid scene: whether it has come to rest, and is not being stepped. */
  sleeping?: boolean;
  /** Set on the stars of a galaxy. */
  star?: Star;
  /** In a rigid scene: the speed at which its surface runs clockwise, as a belt does. */
  surfaceSpeed?: number;
  /** A force that lasts until it is changed. It needs a mass. */
  thrust?: Vector;
  /** In a rigid scene: a torque that lasts until it is changed. It needs a mass. */
  torque?: number;
  /** Length per unit of time. */
  velocity?: Vector;
  /** A character's speed along the ground and relative to it. Above 0 is toward its own +x. */
  walk?: number;
}
/** What makes a body of a rigid scene a player. Up is against gravity. */
export interface Character {
  /** The steepest slope that it can stand on and walk up, in radians. Default 0.8. */
  maxSlope?: number;
  /** The highest step that it walks up or down. Without it, a quarter of its own height. */
  stepHeight?: number;
}
/** A body's two-body orbit about another. Angles are in radians. */
export interface Orbit {
  /** The angle along the orbit from that node to the nearest point. Default 0. */
  argumentOfPeriapsis?: number;
  /** The body that it goes round. In a scene that must be an earlier one. */
  around: BodyRef;
  /** The angle from +x to where the body rises through the xy plane. Default 0. */
  ascendingNode?: number;
  /** 0 for a circle, under 1 for an ellipse, and over 1 for a hyperbola. Default 0. */
  eccentricity?: number;
  /** The angle to the xy plane. In 2D it is 0, or π for a clockwise orbit. Default 0. */
  inclination?: number;
  /** The time since the nearest point, as an angle: 2π is one period. Default 0. */
  meanAnomaly?: number;
  /** The time of one turn, which `orbitOf` gives for an ellipse. It is not read. */
  period?: number;
  /** Half the longest diameter of an ellipse. It is negative for a hyperbola. */
  semiMajorAxis: number;
}
/** An order to go straight to a place and stop there. */
export interface Seek {
  /** Length per unit of time. */
  speed: number;
  /** Where to go. */
  target: Vector;
}
/** A box along the axes. */
export interface BoxShape {
  /** The whole length of each side. */
  size: Vector;
  type: "box";
}
/** A line with no thickness, for fixed bodies in 2D. */
export interface SegmentShape {
  /** One end, relative to the body's position. */
  from: Vector;
  /** The other end. */
  to: Vector;
  type: "segment";
}
/** A grid of solid and empty pixels, in 2D. */
export interface MaskShape {
  /** The side of one pixel. Default 1. */
  pixelSize?: number;
  /** Rows of `#` (solid) and `.` (empty). The first has the least y. */
  rows: readonly string[];
  type: "mask";
}
/** A polygon, convex or not, in a rigid scene. */
export interface PolygonShape {
  /** Its corners, in either winding, relative to the body's position. */
  points: Vector[];
  type: "polygon";
}
/** A line with a thickness and round ends, in a rigid scene. */
export interface CapsuleShape {
  /** One end of the line, relative to the body's position. */
  from: Vector;
  /** Half its thickness. */
  radius: number;
  /** The other end. */
  to: Vector;
  type: "capsule";
}
/** A line through several points, for fixed bodies in a rigid scene. */
export interface ChainShape {
  /** Whether the last point is joined to the first. */
  closed?: boolean;
  /** The points, relative to the body's position. */
  points: Vector[];
  type: "chain";
}
/** Several shapes that move as one, in a rigid scene. */
export interface CompoundShape {
  /** The shapes. Where they overlap, their mass counts twice. */
  parts: Part[];
  type: "compound";
}
/** One shape of a compound. */
export interface Part {
  /** Where it is, relative to the body's position. */
  offset?: Vector;
  /** How far it is turned, in radians counter-clockwise. */
  orientation?: number;
  /** The radius of its circle. */
  radius?: number;
  /** An outline to have instead of a radius. It cannot be another compound. */
  shape?: Shape;
}
/** How a star of a galaxy was born, which sets how it shines. The numbers are kept roughly. */
export interface Star {
  /** How far from the centre it was born, in units of its galaxy's `radius`, up to 8. Default 0. */
  birthRadius?: number;
  /** When it was born, in rotations of its galaxy since time 0. Default 0. */
  born?: number;
  /** The index of its galaxy in the scene's `galaxies`. Default 0. */
  galaxy?: number;
  /** The density of its birthplace over the mean at that radius, up to 4. Default 0. */
  overdensity?: number;
}
/** A box around the scene. */
export interface Bounds {
  /** What the sides do to a body. Default "bounce". */
  edge?: Edges;
  /** The coefficient of friction of the walls. Default 0. */
  friction?: number;
  /** The opposite corner. */
  max: Vector;
  /** The corner with the least coordinates. */
  min: Vector;
  /** The share of closing speed kept in a bounce off a wall, from 0 to 1. A body's own `restitution` is combined with it by `collisions.restitutionCombine`. Default 0.9. */
  restitution?: number;
}
/** A choice for each side of the [`Bounds`]. Those left out bounce. */
export type Sides = {
  /** The side with the greatest x. */
  maxX?: Edge;
  /** The side with the greatest y. */
  maxY?: Edge;
  /** The side with the greatest z. */
  maxZ?: Edge;
  /** The side with the least x. */
  minX?: Edge;
  /** The side with the least y. */
  minY?: Edge;
  /** The side with the least z. */
  minZ?: Edge;
}
/** What bodies do when they meet. */
export interface Collisions {
  /** The coefficient of friction. Default 0. */
  friction?: number;
  /** Whether they bounce, merge or only report. Default "bounce". */
  response?: ContactResponse;
  /** The share of closing speed kept in a bounce between bodies, from 0 to 1, for each body that sets none. It does not reach the walls, which have their own in `bounds`. Default 0.9. */
  restitution?: number;
  /** How the restitutions of two bodies, or of a body and a wall, make that of their contact. */
  restitutionCombine?: CombineRule;
}
/** Every body attracts every other. */
export interface GravityForce {
  /** G, the constant of gravitation. Default 1. */
  constant?: number;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Softened distances below this count as this. Default 0. */
  minDistance?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** A length whose square is added to every squared distance. Default 0. */
  softening?: number;
  /** How the sum is done. Default "auto". */
  solver?: SolverChoice;
  /** The median relative error allowed; the 99th percentile may be ten times it. Default 0.005. */
  tolerance?: number;
  type: "gravity";
}
/** Charges push and pull each other. */
export interface ElectricForce {
  /** k, Coulomb's constant. Default 1. */
  constant?: number;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Softened distances below this count as this. Default 0. */
  minDistance?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** A length whose square is added to every squared distance. Default 0. */
  softening?: number;
  /** How the sum is done. Default "auto". */
  solver?: SolverChoice;
  /** The median relative error allowed; the 99th percentile may be ten times it. Default 0.005. */
  tolerance?: number;
  type: "electric";
}
/** A magnetic field that is the same everywhere. */
export interface MagneticForce {
  /** B: a number in 2D, and a vector in 3D. */
  field: MagneticField;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  type: "magnetic";
}
/** The magnetic field of a straight current. */
export interface WireForce {
  /** μ₀ / 2π in the scene's units. Default 1. */
  constant?: number;
  /** Charge per unit of time, along +z. */
  current: number;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** A point on the wire. */
  position?: Vector;
  /** The radius inside which the field falls to zero. Default 0. */
  softening?: number;
  type: "wire";
}
/** The same acceleration for every body. */
export interface UniformForce {
  /** Length per unit of time squared. */
  acceleration: Vector;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  type: "uniform";
}
/** Gravity that weakens with height. */
export interface PlanetForce {
  /** The acceleration at the surface. Height is measured against it. */
  acceleration: Vector;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** How far the planet's centre lies below the origin. */
  radius: number;
  type: "planet";
}
/** The pull of one softened mass. */
export interface AttractorForce {
  /** The body that carries the centre, and takes the reaction. */
  body?: number;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** The centre, if it stays still. With neither this nor `body`, it is the origin. */
  position?: Vector;
  /** The radius of its core. Default 0. */
  softening?: number;
  /** G·M. A negative strength repels. */
  strength: number;
  type: "attractor";
}
/** The pull of a dark halo. */
export interface HaloForce {
  /** The body that carries the centre, and takes the reaction. */
  body?: number;
  /** The radius inside which that speed falls to zero. */
  coreRadius: number;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** The centre, if it stays still. With neither this nor `body`, it is the origin. */
  position?: Vector;
  /** The speed of a circular orbit far outside the core. */
  speed: number;
  type: "halo";
}
/** Air resistance. */
export interface DragForce {
  /** Per unit of length, at height 0. A body's `drag` multiplies it. */
  coefficient: number;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** The height over which the air thins by a factor of e. Without it, it does not thin. */
  scaleHeight?: number;
  type: "drag";
  /** The direction of height: by default +y in 2D, and +z in 3D. */
  up?: Vector;
  /** The velocity of the air. */
  wind?: Vector;
}
/** Loss of speed at a steady rate. */
export interface DampingForce {
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** Per unit of time. A body's `damping` multiplies it. */
  rate: number;
  type: "damping";
}
/** Friction with ground that is seen from above. */
export interface GroundForce {
  /** Length per unit of time squared. */
  deceleration: number;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  type: "ground";
}
/** A spring between two bodies. */
export interface SpringForce {
  /** The id of the body at one end. */
  a: number;
  /** The id of the body at the other end. */
  b: number;
  /** Force per unit of speed along the spring. Default 0. */
  damping?: number;
  /** The force's id. Only a scene may choose it. */
  id?: number;
  /** Its length at rest. */
  length: number;
  /** Any text. A slider or an arrow knows the force by it. */
  name?: string;
  /** Force per unit of stretch. */
  stiffness: number;
  type: "spring";
}
/** A galaxy whose stars already exist, as a saved scene lists it. To make a new one, use a [`GalaxyPopulation`]. */
export interface Galaxy {
  /** The id of the `attractor` that is its bulge. With neither force, only a live galaxy has rebirth. */
  bulge?: number;
  /** The body that carries its halo and bulge. Without this, such a body takes no reaction. */
  core?: Core;
  /** The id of its `halo` force, whose centre is the galaxy's. */
  halo?: number;
  /** The bodies of its bulge and halo, if it is live. */
  live?: LiveBodies;
  /** In 3D, the direction across the disc. The default is +z. */
  normal?: Vector;
  /** The time of one rotation. A star lives for one and a half. Default 13.4. */
  period?: number;
  /** The scale length of its disc. Default 1. */
  radius?: number;
  /** Whether its stars are reborn. Default true. */
  rebirth?: boolean;
  /** No star is reborn from within this many scale lengths of the centre, or into them. */
  rebirthRadius?: number;
  /** 1 to turn counter-clockwise about the normal, or −1. Default 1. */
  spin?: 1 | -1;
  /** The mass that each star is taken to have when new orbits are worked out. Default 0. */
  starMass?: number;
}
/** The massless body that carries a galaxy's halo and bulge. */
export interface Core {
  /** Its id. */
  body: number;
  /** The mass with which it takes their reaction, and that of each rebirth. */
  inertia: number;
}
/** The bodies of a live galaxy that are not in its disc. Each pair is the first id, and one more than the last. */
export interface LiveBodies {
  /**
   * The ids of its bulge. Default [0,0].
   *
   * @minItems 2
   * @maxItems 2
   */
  bulge?: number[];
  /**
   * The ids of its halo. Default [0,0].
   *
   * @minItems 2
   * @maxItems 2
   */
  halo?: number[];
}
/** Ties body `b` to body `a`, or to the world. `docs/rigid.md` lists the keys of each kind.  Anchors and axes are in the world's coordinates, at the bodies' present poses. Each replaces its local form, which is the one that a simulation gives back. */
export interface Joint {
  /** The id of the first body. Without it, the world. */
  a?: number;
  /** Where the bodies are joined. Without it, at the position of `b`. */
  anchor?: Vector;
  /** Where a distance joint holds `a`. Without it, at that body's position. */
  anchorA?: Vector;
  /** The same for `b`. */
  anchorB?: Vector;
  /** Read only: its present angle. */
  angle?: number;
  /** The direction in which a prismatic or a wheel joint lets `b` travel. */
  axis?: Vector;
  /** The id of the second body. */
  b: number;
  /** The force past which the joint breaks. */
  breakForce?: number;
  /** Whether the two bodies still collide with each other. */
  collide?: boolean;
  /** Read only: the force that it put on `b` in the last step. */
  force?: Vector;
  /** The joint's id. Only a scene may choose it. */
  id?: number;
  /** The length of a distance joint. Without it, the present one. */
  length?: number;
  /**
   * The least and the greatest angle, travel or length.
   *
   * @minItems 2
   * @maxItems 2
   */
  limits?: number[];
  /** The anchor in the frame of `a`. */
  localAnchorA?: Vector;
  /** The anchor in the frame of `b`. */
  localAnchorB?: Vector;
  /** The axis in the frame of `a`. */
  localAxis?: Vector;
  /** The greatest force of a mouse joint. Without it, there is no limit. */
  maxForce?: number;
  /** Drives the joint. */
  motor?: Motor;
  /** Any text. */
  name?: string;
  /** The orientation of `b` less that of `a` when the joint's angle is 0. Without it, now. */
  referenceAngle?: number;
  /** Pulls the joint toward its angle or travel of 0, its length, or its target. */
  spring?: JointSpring;
  /** Where a mouse joint drags its anchor. Without it, where that is now. */
  target?: Vector;
  /** Read only: the torque that it put on `b` about the anchor in the last step. */
  torque?: number;
  /** Read only: its present travel along its axis, or the distance between its anchors. */
  translation?: number;
  /** What it does. */
  type: JointKind;
}
/** Drives a joint at a speed, as far as its strength allows. At speed 0 it is a brake. */
export interface Motor {
  /** The strength of a prismatic joint's motor. */
  maxForce?: number;
  /** The strength of a revolute or a wheel joint's motor. */
  maxTorque?: number;
  /** In radians or lengths per unit of time, of `b` against `a`. Default 0. */
  speed?: number;
}
/** A joint's spring, given by how it would move the joint's two bodies. */
export interface JointSpring {
  /** 0 swings for ever, and 1 comes to rest soonest. Default 0. */
  dampingRatio?: number;
  /** Swings per unit of time. */
  frequency: number;
}
/** Copies of one body, scattered over a box. */
export interface ScatterPopulation {
  /** The body to copy. Default {"mass":1}. */
  body?: Body;
  /** The number of bodies. */
  count: number;
  /** The opposite corner. */
  max: Vector;
  /** The corner of the box with the least coordinates. */
  min: Vector;
  /** Each body gets this speed in a random direction, on top of the velocity of `body`. */
  speed?: number;
  type: "scatter";
}
/** A star cluster in balance under its own gravity. */
export interface PlummerPopulation {
  /** The body to copy. Its position and velocity are the cluster's, and its mass is unused. Default {"mass":1}. */
  body?: Body;
  /** The number of stars. */
  count: number;
  /** The mass of them all. Default 1. */
  mass?: number;
  /** The radius of the core. Default 1. */
  radius?: number;
  type: "plummer";
}
/** A spiral galaxy. */
export interface GalaxyPopulation {
  /** The number of arms of the wave that it starts with; 2 by default. With 0 it starts smooth. */
  arms?: number;
  /** The half length of the bar that it starts with, in scale lengths; by default it has none. A bar lasts if the bulge is light and `rebirthRadius` is as long. */
  bar?: number;
  /** Its bulge. */
  bulge?: GalaxyBulge;
  /** The number of bodies: the stars, and the core or the live halo and bulge. */
  count: number;
  /** Its dark halo. */
  halo?: GalaxyHalo;
  /** In 3D, whether its halo and bulge are bodies too, with no force of their own and no core. */
  live?: boolean;
  /** The mass of all its stars. The halo and the bulge are scaled to it. Default 1. */
  mass?: number;
  /** In 3D, the direction across the disc. The default is +z. */
  normal?: Vector;
  /** Whether its halo and bulge stay where they are. If not, its first body is a massless core that carries them. By default a lone galaxy at rest is pinned. */
  pinned?: boolean;
  /** The pitch angle of that wave, in radians; 18° by default. */
  pitch?: number;
  /** Where its centre is. */
  position?: Vector;
  /** The scale length of its disc, which reaches 5.5 times as far. Default 1. */
  radius?: number;
  /** Whether its stars are reborn; the default is true unless it is live. Without that, the arms fade. */
  rebirth?: boolean;
  /** No star is reborn from within this many scale lengths of the centre, or into them. */
  rebirthRadius?: number;
  /** 1 to turn counter-clockwise about the normal, or −1. Default 1. */
  spin?: 1 | -1;
  type: "galaxy";
  /** The velocity of its centre. */
  velocity?: Vector;
}
/** A galaxy's bulge, which is a Plummer sphere. */
export interface GalaxyBulge {
  /** In units of the galaxy's `mass`. Default 0.7. */
  mass?: number;
  /** In units of the galaxy's `radius`. Default 0.3. */
  radius?: number;
}
/** A galaxy's dark halo, whose circular speed is speed·r / √(r² + coreRadius²). */
export interface GalaxyHalo {
  /** In units of the galaxy's `radius`. Default 2. */
  coreRadius?: number;
  /** That speed far out, in units of √(G·mass / radius). At 0 there is no dark matter. Default 0.62. */
  speed?: number;
}
/** Switches a 2D scene to bodies that turn. They then collide without `collisions`. */
export interface Rigid {
  /** Whether bodies that have come to rest stop being stepped until they are disturbed. Default true. */
  sleep?: boolean;
  /** The parts that a step is solved in. More make piles stiffer, and cost more. Default 4. */
  substeps?: number;
}
/** The camera and the look of a picture. Every key is optional. Without a `center`, or with neither `width` nor `height`, the first picture is fitted to the scene. */
export interface View {
  /** The kinds of arrow that are drawn on each body that can move. */
  arrows?: ArrowKind[];
  /** The bearing along which the camera looks in 3D, in radians from +y toward +x. */
  azimuth?: number;
  /** The colour behind everything. It may be light, or clear. */
  background?: Color;
  /** The point at the middle of the picture. */
  center?: Vector;
  /** Whether the time is shown, or the unit that it is shown in. */
  clock?: UnitToggle;
  /** Two bodies. The line from the first to the second stays along the picture's +x. */
  corotate?: PairToggle;
  /** Whether the bodies of live galaxies' halos are drawn. It needs a 3D scene. */
  darkMatter?: boolean;
  /** The camera's angle above the xy plane in 3D, in radians. */
  elevation?: number;
  /** Whether each body's present ellipse is drawn, about the body that rules it. */
  ellipses?: boolean;
  /** Whether equipotentials are drawn, or the field whose are. With `corotate`, those of gravity include the centrifugal term. */
  equipotentials?: FieldToggle;
  /** Whether field lines are drawn, or the field whose lines are. */
  fieldLines?: FieldToggle;
  /** The body that stays at the middle of the picture, or `"centerOfMass"`. It takes the place of `center`. If the body goes, the camera stays. */
  follow?: BodyToggle;
  /** From what is followed to the middle of the picture, along axes that turn with `corotate`. */
  followOffset?: Vector;
  /** The body that is drawn as a sun: brighter, with a halo, and at least twice the least radius. */
  glow?: BodyToggle;
  /** The length that it spans from top to bottom; more, if `width` needs it. */
  height?: number;
  /** Whether bodies' names are drawn. */
  labels?: boolean;
  /** The least radius that a body is drawn with, in CSS pixels. */
  minPixelRadius?: number;
  /** How fast the azimuth grows, in radians per unit of simulated time. */
  orbit?: number;
  /** How far the whole picture is turned counter-clockwise, in radians. */
  roll?: number;
  /** Whether a scale bar is shown, or the unit that it is shown in. */
  scaleBar?: UnitToggle;
  /** How far a 2D scene leans away from the viewer, about the picture's horizontal, in radians. π/2 is edge on. */
  tilt?: number;
  /** The simulated time to a second on screen. The default is one step every 25 ms. */
  timeScale?: number;
  /** Whether bodies leave trails, or the simulated time for which a trail lasts. */
  trails?: NumberToggle;
  /** The length that the picture spans from left to right; more, if `height` needs it. */
  width?: number;
  /** Whether y grows down the screen; in 3D, z. */
  yDown?: boolean;
}
/** The unit of a clock or a scale bar. */
export interface DisplayUnit {
  /** How many of the scene's units make one. Default 1. */
  per?: number;
  /** The name that is shown after the number. */
  unit?: string;
}
