// The types of scenes, arguments and results, which come from src/wasm.
export type * from "../bindings/starwheel.js";
