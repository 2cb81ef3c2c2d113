// Gives editors and the type check the global that dist/starwheel.js defines.
import * as library from "../src/index.js";

export = library;
export as namespace Starwheel;
