// The classic script: it defines the global `Starwheel` and the element.
import * as library from "./index.js";

const scope = globalThis as { Starwheel?: Partial<typeof library> };

// If the script is included twice, the first copy stays, with the simulations that it has made.
if (!scope.Starwheel?.init) scope.Starwheel = library;
scope.Starwheel.defineElement?.();
