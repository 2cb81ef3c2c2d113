// Bundles www/src and the WebAssembly in target/bindings into www/dist.
// With --quick it compresses lightly and leaves the type declarations as they are.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { deflateSync, gzipSync } from "node:zlib";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const quick = process.argv.includes("--quick");
const common = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

/** Zopfli takes seconds to beat zlib by a few per cent, so its result is kept. */
async function deflate(bytes) {
  if (quick) return deflateSync(bytes);
  const kept = `target/bindings/${createHash("sha256").update(bytes).digest("hex")}.zlib`;
  if (!existsSync(kept)) {
    const { zlibAsync } = (await import("@gfx/zopfli")).default;
    writeFileSync(kept, await zlibAsync(bytes, { numiterations: 15, blocksplittingmax: 0 }));
  }
  return readFileSync(kept);
}

/** A plugin that answers imports of `name` with `contents`. */
function virtualModule(name, contents, loader) {
  const filter = new RegExp(`^${name}$`);
  return {
    name,
    setup(plugin) {
      plugin.onResolve({ filter }, ({ path }) => ({ path, namespace: "virtual" }));
      plugin.onLoad({ filter, namespace: "virtual" }, () => ({ contents, loader }));
    },
  };
}

async function bundleLibrary() {
  const wasm = await deflate(readFileSync("target/bindings/starwheel_bg.wasm"));
  const worker = await build({ ...common, entryPoints: ["www/src/worker/entry.ts"], write: false });
  const plugins = [
    virtualModule("embedded:wasm", wasm, "base64"),
    virtualModule("embedded:worker", worker.outputFiles[0].text, "text"),
  ];
  const library = { ...common, plugins, loader: { ".css": "text" } };
  await build({ ...library, entryPoints: ["www/src/global.ts"], outfile: "www/dist/starwheel.js" });
  await build({
    ...library,
    entryPoints: ["www/src/index.ts"],
    outfile: "www/dist/starwheel.mjs",
    format: "esm",
    minify: false,
  });
  writeFileSync(
    "www/dist/element.mjs",
    'import { defineElement } from "./starwheel.mjs";\n\ndefineElement();\n',
  );
}

/** Each www/src/NAME/main.ts is a page's script, and finds the library in the global. */
async function bundlePages() {
  const entryPoints = readdirSync("www/src")
    .map((name) => ({ in: `www/src/${name}/main.ts`, out: name }))
    .filter((entry) => existsSync(entry.in));
  const library = virtualModule("starwheel", "module.exports = globalThis.Starwheel ?? {}", "js");
  await build({ ...common, entryPoints, outdir: "www/dist", plugins: [library] });
}

function declareTypes() {
  rmSync("www/dist/types", { recursive: true, force: true });
  execFileSync("node_modules/.bin/tsc", ["-p", "tools/tsconfig.types.json"], { stdio: "inherit" });
  const libraries = '/// <reference lib="dom" />\n/// <reference lib="esnext.disposable" />\n';
  writeFileSync("www/dist/starwheel.d.mts", `${libraries}export * from "./types/index.js";\n`);
  writeFileSync("www/dist/element.d.mts", 'import "./starwheel.mjs";\n');
}

await bundleLibrary();
await bundlePages();
if (!quick) declareTypes();
const kilobytes = gzipSync(readFileSync("www/dist/starwheel.js")).length / 1000;
console.error(`www/dist/starwheel.js is ${kilobytes.toFixed(1)} KB gzipped`);
