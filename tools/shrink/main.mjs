// Rewrites a WebAssembly file: node tools/shrink/main.mjs PASS INPUT OUTPUT
import { readFileSync, writeFileSync } from "node:fs";
import { renumberLocals } from "./locals.mjs";
import { stripPanics } from "./panics.mjs";

const [pass, input, output] = process.argv.slice(2);
const rewrite = { "strip-panics": stripPanics, "renumber-locals": renumberLocals }[pass];
const wasm = rewrite(readFileSync(input));
// This throws if the result is not valid.
new WebAssembly.Module(wasm);
writeFileSync(output, wasm);
