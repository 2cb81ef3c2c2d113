// Bundles www/src and the WebAssembly in target/bindings into www/dist.
// With --quick it leaves the engine unpacked, and the type declarations as they are.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";
import { pack, unpack } from "./pack.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const quick = process.argv.includes("--quick");
const common = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

function packEngine(wasm) {
  const packed = pack(wasm);
  if (!unpack(packed).equals(wasm)) throw new Error("The engine does not unpack as it was packed");
  return packed;
}

/**
 * Spells a byte as one of 80 letters, after another for its count of eighties if it has any. Unlike
 * base64 this keeps a repeat a repeat, so gzip takes a fifth more off the unpacker.
 */
function toLetters(bytes) {
  const codes = [...bytes].flatMap((byte) => (byte < 80 ? byte : [79 + byte / 80, byte % 80]));
  return Buffer.from(codes.map((code) => 40 + Math.floor(code))).toString();
}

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

/** The bindings are always handed a compiled module. At the mere name of these, Node loads fetch. */
const neverFetch = {
  name: "bindings",
  setup(plugin) {
    plugin.onLoad({ filter: /bindings.starwheel\.js$/ }, async ({ path }) => {
      const define = { Request: "undefined", Response: "undefined" };
      return { contents: (await transform(readFileSync(path), { define })).code };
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
  const unpacker = quick ? "" : toLetters(readFileSync("target/bindings/unpack.wasm"));
  return build({
    ...common,
    plugins: [
      virtualModule("embedded:unpacker", unpacker, "text"),
      styleAsText,
      neverFetch,
      ...plugins,
    ],
    ...options,
  });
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

const wasm = readFileSync("target/bindings/starwheel_bg.wasm");
const engine = quick ? wasm : packEngine(wasm);
await Promise.all([bundleScript(engine), bundleModule(engine), bundlePages()]);
if (!quick) declareTypes();
const kilobytes = gzipSync(readFileSync("www/dist/starwheel.js")).length / 1000;
console.error(`www/dist/starwheel.js is ${kilobytes.toFixed(1)} KB gzipped`);
