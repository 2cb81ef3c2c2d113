// Bundles www/src, with the WebAssembly in www/src/bindings, into www/dist.
import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// The oldest browsers that the manual and the loader's message name.
const target = ["es2022", "chrome120", "firefox121", "safari17.2"];
const common = { bundle: true, minify: true, target, logLevel: "warning" };

/** Style sheets come in as minified text. */
const styleAsText = {
  name: "style",
  setup(plugin) {
    plugin.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...common, entryPoints: [path], write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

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

function bundleLibrary(plugins, options) {
  return build({ ...common, plugins: [styleAsText, ...plugins], ...options });
}

/** The script is one function, whose own text is its worker's source and so is not sent twice. */
function bundleScript(engine) {
  const plugins = [
    virtualModule("embedded:engine", "export default starwheelEngine", "js"),
    virtualModule("embedded:worker", 'export default "(" + starwheel + ")()"', "js"),
  ];
  return bundleLibrary(plugins, {
    entryPoints: ["www/src/global.ts"],
    outfile: "www/dist/starwheel.js",
    banner: { js: `/*! Starwheel | MIT OR Apache-2.0 */\n(function starwheel(starwheelEngine) {` },
    footer: { js: `})("${engine.toString("base64")}");` },
  });
}

/** Users' bundlers rewrite the module's code, so its worker is a separate text. */
async function bundleModule(engine) {
  const stdin = {
    contents: 'import { serve } from "./serve.ts"; serve()',
    resolveDir: "www/src/worker",
  };
  const worker = await build({ ...common, stdin, write: false });
  const plugins = [
    virtualModule("embedded:engine", engine, "base64"),
    virtualModule("embedded:worker", worker.outputFiles[0].text, "text"),
  ];
  await bundleLibrary(plugins, {
    entryPoints: ["www/src/index.ts"],
    outfile: "www/dist/starwheel.mjs",
    format: "esm",
    minify: false,
  });
  const element = 'import { defineElement } from "./starwheel.mjs";\n\ndefineElement();\n';
  writeFileSync("www/dist/element.mjs", element);
}

/** The slider and the plot are a second file, so that a plain figure does not pay for uPlot. */
async function bundleControls() {
  const controls = { entryPoints: ["www/src/controls/index.ts"] };
  const banner = { js: "/*! Starwheel | MIT OR Apache-2.0. Includes uPlot | MIT */" };
  await bundleLibrary([], { ...controls, banner, outfile: "www/dist/starwheel-controls.js" });
  const outfile = "www/dist/controls.mjs";
  await bundleLibrary([], { ...controls, banner, outfile, format: "esm", minify: false });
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
  // The library replaces wasm-bindgen's `free` with `dispose`.
  const bindings = readFileSync("www/src/bindings/starwheel.d.ts", "utf8")
    .replace(/^ *free\(\): void;$/gm, "    /** The same as {@link dispose}, for `using`. */")
    // Nor does it export the functions that only it calls.
    .replace(/^\/\*\*\n \* @internal .*\n \*\/\nexport function .*\n/gm, "")
    .replace(/^export type InitInput.*/ms, "");
  mkdirSync("www/dist/types/bindings");
  writeFileSync("www/dist/types/bindings/starwheel.d.ts", bindings);
  const libraries = '/// <reference lib="dom" />\n/// <reference lib="esnext.disposable" />\n';
  writeFileSync("www/dist/starwheel.d.mts", `${libraries}export * from "./types/index.js";\n`);
  for (const folder of ["element", "controls"]) {
    copyFileSync(`www/src/${folder}/jsx.d.ts`, `www/dist/types/${folder}/jsx.d.ts`);
    const imports = `import "./starwheel.mjs";\nimport "./types/${folder}/jsx.js";\n`;
    const types = folder === "controls" ? 'export * from "./types/controls/types.js";\n' : "";
    writeFileSync(`www/dist/${folder}.d.mts`, imports + types);
  }
}

const engine = readFileSync("www/src/bindings/starwheel_bg.wasm.gz");
await Promise.all([bundleScript(engine), bundleModule(engine), bundleControls(), bundlePages()]);
declareTypes();
const kilobytes = gzipSync(readFileSync("www/dist/starwheel.js")).length / 1000;
console.error(`www/dist/starwheel.js is ${kilobytes.toFixed(1)} KB gzipped`);
