export type * from "./bodies.js";
export type * from "./forces.js";
export type * from "./results.js";
export type * from "./scene.js";
export type * from "./vectors.js";
