import type { Body } from "./bodies.js";
import type { Force, ForceId } from "./forces.js";
import type { FieldKind } from "./results.js";
import type { Bytes, Color, Region, Vector } from "./vectors.js";

/** What a side of the bounds does. Walls act on a body's surface, the others on its centre. */
export type Edge = "bounce" | "wrap" | "remove" | "open";

/** The box that the bodies live in. */
export interface Bounds extends Region {
  /** For every side, or for some by name, the rest bouncing. Default "bounce". */
  edge?: Edge | { [side in "minX" | "maxX" | "minY" | "maxY" | "minZ" | "maxZ"]?: Edge };
  /** The share of closing speed kept in a bounce off a wall, from 0 to 1. Default 0.9. */
  restitution?: number;
  /** The walls' coefficient of friction. Default 0. */
  friction?: number;
}

/** What bodies do when they meet. */
export interface Collisions {
  /** Default "bounce". "report" gives events and changes nothing. */
  response?: "bounce" | "merge" | "report";
  /** The share of closing speed kept in a bounce, for bodies that set none. Default 0.9. */
  restitution?: number;
  /** The coefficient of friction, for bodies that set none. Default 0. */
  friction?: number;
}

/** Copies of one body, scattered over a box. */
export interface ScatterPopulation extends Region {
  type: "scatter";
  /** The number of bodies. */
  count: number;
  /** Added to each body's velocity, in a random direction. Default 0. */
  speed?: number;
  /** The body to copy. Default: a point of mass 1. */
  body?: Body;
}

/** A star cluster in equilibrium, in 3D. */
export interface PlummerPopulation {
  type: "plummer";
  /** The number of bodies. */
  count: number;
  /** Of the whole cluster. Default 1. */
  mass?: number;
  /** Plummer's scale length. Default 1. */
  radius?: number;
  /** The body to copy. Its position and velocity are the cluster's. */
  body?: Body;
}

/** A spiral galaxy, with its own halo and bulge. */
export interface GalaxyPopulation {
  type: "galaxy";
  /** The number of bodies: the stars, and the core of a galaxy that is not pinned. */
  count: number;
  /** Of its centre. Default zero. */
  position?: Vector;
  /** Of its centre. Default zero. */
  velocity?: Vector;
  /** Of all its stars. The halo and the bulge are scaled to it. Default 1. */
  mass?: number;
  /** The scale length of its disc, which reaches 5.5 times as far. Default 1. */
  radius?: number;
  /** 1 is counter-clockwise, and −1 clockwise. */
  spin?: 1 | -1;
  /** The axis of the disc, in 3D. Default +z. */
  normal?: Vector;
  /** Whether its halo and bulge stay where they are. By default a lone galaxy at rest is pinned. */
  pinned?: boolean;
  /** Whether its stars are reborn. Default true; without that, the arms fade. */
  rebirth?: boolean;
}

/** A galaxy in a saved scene. */
export interface Galaxy {
  /** The id of its `halo` force, whose centre is the galaxy's. */
  halo?: ForceId;
  /** The id of the `attractor` that is its bulge. */
  bulge?: ForceId;
  /** The scale length of its disc. */
  radius?: number;
  /** The mass that each star is taken to have when new orbits are worked out. */
  starMass?: number;
  /** The time of one rotation. */
  period?: number;
  /** 1 is counter-clockwise, and −1 clockwise. */
  spin?: 1 | -1;
  /** The axis of the disc, in 3D. */
  normal?: Vector;
  /** Whether its stars are reborn. */
  rebirth?: boolean;
}

/** Many bodies, made from the scene's seed. */
export type Population = ScatterPopulation | PlummerPopulation | GalaxyPopulation;

/** How a scene is shown. It has no effect on the physics. */
export interface View {
  /** The point at the middle of the picture. Default: fitted to the first frame. */
  center?: Vector;
  /** The least length that the picture spans from left to right. Default: fitted likewise. */
  width?: number;
  /** The least length that it spans from top to bottom. */
  height?: number;
  /** Whether y grows down the screen. */
  yDown?: boolean;
  /** In 3D, the camera's bearing, in radians. */
  azimuth?: number;
  /** In 3D, the camera's angle above the plane z = 0, in radians. */
  elevation?: number;
  /** In 3D, how fast the azimuth grows, in radians per unit of simulated time. */
  orbit?: number;
  /** The colour behind everything. It may be light, or clear. */
  background?: Color;
  /** Whether bodies leave trails, or the simulated time for which a trail lasts. */
  trails?: boolean | number;
  /** Whether field lines are drawn, or the field whose lines are. */
  fieldLines?: boolean | FieldKind;
  /** The least radius at which a body is drawn, in CSS pixels. */
  minPixelRadius?: number;
  /** Simulated time to a second on screen. Default: one step every 25 ms. */
  timeScale?: number;
}

/** Everything that a simulation starts from. Every key is optional; units are your own. */
export interface Scene {
  /** The address of the JSON Schema, for editors. */
  $schema?: string;
  /** Of the format. Default 1. */
  version?: number;
  /** Default 2. */
  dimensions?: 2 | 3;
  /** The length of a step. Default 0.025. */
  dt?: number;
  /** Default "leapfrog". "adaptive" divides each step as close encounters need. */
  integrator?: "euler" | "leapfrog" | "adaptive";
  /** Seeds the populations and the rebirth of stars: a whole number below 2⁵³. Default 1. */
  seed?: number;
  /** The time at the start. Default 0. */
  time?: number;
  /** Without any, bodies coast. */
  forces?: Force[];
  /** Without them, space is open. */
  bounds?: Bounds;
  /** Without them, bodies pass through each other. */
  collisions?: Collisions;
  /** They get ids 0, 1, … in their order, unless they name their own. */
  bodies?: Body[];
  /** Created after `bodies`. */
  populations?: Population[];
  /** How the scene asks to be shown. */
  view?: View;
  /** The galaxies whose stars are among `bodies`. A saved scene has these. */
  galaxies?: Galaxy[];
  /** The least id that a body added later may get, so that a removed one's is not reused. */
  nextBodyId?: number;
  /** The same for forces. */
  nextForceId?: number;
}

/** A scene as an object, as JSON text, or as the bytes of a JSON file. */
export type SceneSource = Scene | string | Bytes;

/** The name of a built-in scene. {@link Simulation.presets} lists them. */
export type PresetName =
  | "galaxy"
  | "galaxies"
  | "classic"
  | "cluster"
  | "solar-system"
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
