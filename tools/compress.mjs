// Gzips the WebAssembly in www/src/bindings. For a release, Zopfli takes some seconds to make it a
// twentieth smaller than zlib does.
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { gzipAsync } from "@gfx/zopfli";

const path = new URL("../www/src/bindings/starwheel_bg.wasm", import.meta.url);
const module = readFileSync(path);
const compressed =
  process.argv[2] === "release"
    ? await gzipAsync(module, { numiterations: 5, blocksplittingmax: 0 })
    : gzipSync(module);
writeFileSync(new URL(`${path}.gz`), compressed);
