// The package's exports. Importing them touches no DOM.
export { defineElement } from "./element/define.js";
export type * from "./element/types.js";
export { Renderer, Simulation } from "./engine.js";
export { type ErrorCode, StarwheelError } from "./errors.js";
export { init } from "./loader.js";
export { type MaskOptions, maskFromImageData, type Sprite } from "./mask.js";
/** Directions for games. Angles are compass bearings in radians: 0 is +y, growing toward +x. */
export * as math from "./math.js";
export type * from "./types/index.js";
export { WorkerSimulation } from "./worker/simulation.js";
