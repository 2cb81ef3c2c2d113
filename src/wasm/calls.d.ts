// The types of arguments and results that are no part of a scene.

/** A vector that you get: `[x, y]`, or `[x, y, z]` in 3D. */
export type Point = [number, number] | [number, number, number];

/** A flat array that you give, such as `[x0, y0, x1, y1]`. Any typed array of numbers will do. */
export type Numbers = ArrayLike<number>;

/** A buffer of your own, to be filled. It may be longer than needed. */
export type FloatArray = Float32Array | Float64Array;

/** A buffer of your own, for colours. It may be longer than needed. */
export type ByteArray = Uint8Array | Uint8ClampedArray;

/** The content of a file. */
export type Bytes = ArrayBuffer | ArrayBufferView;

/** A box along the axes, by its least and its greatest corner. */
export interface Region {
  /** The corner with the least coordinates. */
  min: Vector;
  /** The opposite corner. */
  max: Vector;
}

/** Some of the keys of `T`, to be changed. Null puts an optional key back to its default. */
export type Patch<T> = T extends unknown
  ? { [Key in Exclude<keyof T, "id">]?: undefined extends T[Key] ? T[Key] | null : T[Key] }
  : never;

/** Names a body. Ids count from 0 in order of creation, and are never reused. */
export type BodyId = number;

/** Names a force. A scene's forces have ids 0, 1, … in their order. */
export type ForceId = number;

/** Names a joint. A scene's joints have ids 0, 1, … in their order. */
export type JointId = number;

/** A joint as {@link Simulation.getJoint} reports it, in its bodies' own frames. */
export interface JointState extends Joint {
  /** Its id. */
  id: JointId;
  /** The force that it put on `b` in the last step. */
  force: Point;
  /** The torque that it put on `b` about the anchor in the last step. */
  torque: number;
}

/** The keys of a joint to change. */
export type JointPatch = Patch<Joint>;

/** The ways to sum the pulls between all pairs of bodies. */
export type Solver = Exclude<SolverChoice, "auto">;

/** What every force has. */
export type AnyForce = Pick<Force, "id" | "name">;

/** An inverse-square force between every two bodies. */
export type PairForce = Omit<GravityForce, "type">;

/** A force toward a fixed `position`, or toward a `body`, which takes the reaction. */
export type CentralForce = Pick<HaloForce, "id" | "name" | "position" | "body">;

/** A force as {@link Simulation.forces} reports it. */
export type ForceState = Force & { id: ForceId };

/** The keys of a force to change. */
export type ForcePatch = Patch<Force>;

type AlwaysKnown =
  | "id"
  | "mass"
  | "radius"
  | "charge"
  | "fixed"
  | "drag"
  | "damping"
  | "gravityScale"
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
  /** The keys that they all share, such as a shape. Each array takes the place of its key. */
  body?: Omit<Body, "id" | "orbit">;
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

/** How to read a table. */
export interface TableOptions {
  /** The name of each column in turn, which overrides any headings. Null or "-" skips one. */
  columns?: readonly (string | null)[];
}

/** What {@link Simulation.inspectCsv} finds in a table. */
export interface TableReport {
  /** The number of bodies that it gives. */
  rows: number;
  /** For each heading that is used, the key that it gives, as in `{ "X (km)": "x" }`. */
  columns: Record<string, string>;
  /** The other headings. */
  ignored: string[];
}

/** A scene as an object, as JSON text, or as the bytes of a JSON file. */
export type SceneSource = Scene | string | Bytes;

/** The name of a built-in scene. {@link Simulation.presets} lists them. */
export type PresetName =
  | "galaxy"
  | "galaxies"
  | "barred"
  | "whirlpool"
  | "andromeda"
  | "merger"
  | "classic"
  | "cluster"
  | "solar-system"
  | "earth-moon"
  | "trojans"
  | "figure-eight"
  | "three-body"
  | "dipole"
  | "wires"
  | "cyclotron"
  | "red-ball"
  | "ball-pit"
  | "gas"
  | "cradle"
  | "cannon"
  | "cloth"
  | "accretion"
  | "double-pendulum"
  | "ramp"
  | "pyramid"
  | "dominoes"
  | "bridge"
  | "car"
  | "ragdoll"
  | (string & {});

/** Variations on a built-in scene. */
export interface PresetOptions {
  /** The exact number of bodies. A preset with a fixed cast, such as the planets, ignores it. */
  count?: number;
  /** Of its random numbers. */
  seed?: number;
  /** The width of the scene's box, where it has one. */
  width?: number;
  /** The height of the scene's box, where it has one. */
  height?: number;
}

/** A scene as {@link Simulation.toScene} writes it. */
export interface SavedScene extends Scene {
  /** Every force, with its id. */
  forces: Force[];
  /** Every body, with its id. Populations have been expanded. */
  bodies: Body[];
}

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

/** A joint bore more than its `breakForce`, and is gone. */
export interface JointEvent extends AnyEvent {
  type: "jointBreak";
  /** The joint. */
  joint: JointId;
  /** Its first body; null for the world. */
  a: BodyId | null;
  /** Its second body. */
  b: BodyId;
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
export type SimulationEvent = PairEvent | BodyEvent | JointEvent | OverflowEvent;

/** An orbit as {@link Simulation.orbitOf} reports it. A hyperbola has no `period`. */
export type OrbitState = Required<Omit<Orbit, "period">> & { around: BodyId; period?: number };

/** Which bodies a query sees. By default it sees them all. */
export interface QueryFilter {
  /** The layers that it sees, as 32 bits. */
  collidesWith?: number;
  /** Whether it sees sensors. Default true. */
  sensors?: boolean;
  /** Bodies that it does not see. They need not exist any longer. */
  ignore?: Numbers;
}

/** The shape of a cast. With neither a radius nor a shape it is a point. */
export interface QueryShape {
  /** The radius of a circle or a sphere. */
  radius?: number;
  /** An outline to have instead of a radius. */
  shape?: Shape | null;
  /** In 2D: how far it is turned, in radians counter-clockwise. */
  orientation?: number;
}

/** One face on which a body touches another, or a wall. */
export interface Contact {
  /** The other body; null for a wall. */
  other: BodyId | null;
  /** The middle of what touches. */
  point: Point;
  /** The unit vector from the other toward the body that was asked about. */
  normal: Point;
  /** The normal force on this face at the end of the last step, times `dt`. */
  impulse: number;
}

/** Where a ray or a moving shape first meets a body. */
export interface RayHit {
  /** The body. */
  id: BodyId;
  /** How far the ray or the shape has gone. */
  distance: number;
  /** On the body's surface. */
  point: Point;
  /** The unit vector out of the body's surface. */
  normal: Point;
}

/** The totals that physics conserves. */
export interface Diagnostics {
  /** Σ ½·m·v², and ½·I·ω² in a rigid scene, over all bodies, fixed ones too. */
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

/** A galaxy as {@link Simulation.galaxies} reports it. */
export interface GalaxyState {
  /** The centre of its halo, or the densest part of a live galaxy's bulge. */
  center: Point;
  /** The velocity of that centre. */
  velocity: Point;
  /** The unit vector across its disc; `[0, 0, 1]` in 2D. */
  normal: [number, number, number];
}

/** What may be changed in a running galaxy. */
export interface GalaxyChanges {
  /** Whether its stars are reborn. With no rebirth they age and redden. */
  rebirth?: boolean;
}

/** How a rotation curve is sampled. */
export interface RotationCurveOptions {
  /** The number of rings from the centre to the disc's edge. Default 24. */
  bins?: number;
}

/** Speeds around a galaxy's centre, one for each ring. */
export interface RotationCurve {
  /** The middle of each ring. */
  radius: Float64Array;
  /** The mean speed of the disc's stars around the centre; 0 in a ring with none. */
  measured: Float64Array;
  /** The circular speed that the disc alone would give. */
  disc: Float64Array;
  /** The circular speed that the bulge alone would give. */
  bulge: Float64Array;
  /** The circular speed that the halo alone would give. */
  halo: Float64Array;
}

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
  /** In 2D only: how far the scene leans away from the viewer, in radians. */
  tilt?: number;
  /** How far the picture is turned counter-clockwise, in radians. */
  roll?: number;
  /** Only while it follows: from what is followed to the middle of the picture. */
  followOffset?: Point;
}

/** Keys of a view to change. Null removes one. */
export type ViewPatch = { [Key in keyof View]?: View[Key] | null };

/** The buffers that can be written into an array of your own. */
export interface Simulation {
  /** `[x0, y0, x1, y1, …]`, with three numbers a body in 3D: a new array, or written into `out`. */
  positions<Out extends FloatArray = Float64Array>(out?: Out): Out;
  /** Like {@link positions}, between the last two steps by {@link advance}'s remainder. */
  interpolatedPositions<Out extends FloatArray = Float64Array>(out?: Out): Out;
  /** The velocities, laid out like {@link positions}. */
  velocities<Out extends FloatArray = Float64Array>(out?: Out): Out;
  /** Like {@link positions}, the accelerations by every force but contacts. It costs about a step. */
  accelerations<Out extends FloatArray = Float64Array>(out?: Out): Out;
  /** One a body, in radians counter-clockwise, never wrapped: a new array, or written into `out`. */
  orientations<Out extends FloatArray = Float64Array>(out?: Out): Out;
  /** Like {@link orientations}, at the moment of {@link interpolatedPositions}. */
  interpolatedOrientations<Out extends FloatArray = Float64Array>(out?: Out): Out;
  /** The angular velocities, laid out like {@link orientations}. */
  angularVelocities<Out extends FloatArray = Float64Array>(out?: Out): Out;
  /** RGBA bytes, white for a body that sets no colour: a new array, or written into `out`. */
  colors<Out extends ByteArray = Uint8Array>(out?: Out): Out;
}
