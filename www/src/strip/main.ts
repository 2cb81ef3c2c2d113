// index.html's shim finds the strip under this name.
import { Strip } from "./strip.js";

Object.assign(globalThis, { Strip });
