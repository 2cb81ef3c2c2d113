// The sources keep the shape that docs/architecture.md describes.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { filesIn, textOf } from "../support/paths.mjs";

const RUST_FILES = filesIn("src", ".rs");
const captures = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);
const rustCode = (path) => textOf(path).replace(/^\s*\/\/.*$/gm, "");

test("each Rust layer uses only those that lib.rs lists before it", () => {
  const lib = rustCode("src/lib.rs");
  const layers = captures(lib, /^(?:pub )?mod (\w+);/gm);
  // What lib.rs exports again belongs to the layer that it comes from.
  const homes = new Map([["with_simulation", "simulation"]]);
  for (const [, layer, names] of lib.matchAll(/^pub use (\w+)::([^;]+);/gm)) {
    for (const name of names.match(/\w+/g)) homes.set(name, layer);
  }
  for (const layer of layers) homes.set(layer, layer);

  const faults = filesIn("src", ".rs").flatMap((path) => {
    const own = layers.indexOf(path.split(/[/.]/)[1]);
    if (own < 0) return [];
    const paths = captures(rustCode(path), /(?<![\w$])crate::(\w+|\{[^;]*\})/g);
    const used = paths.flatMap((path) => captures(path, /(?<![:\w])(\w+)/g));
    const later = used.filter((name) => layers.indexOf(homes.get(name)) > own);
    return later.map((name) => `${path} uses ${name}`);
  });
  assert.ok(layers.length > 10);
  assert.deepEqual(faults, []);
});

test("only src/wasm knows the browser", () => {
  const others = filesIn("src", ".rs").filter((path) => !path.startsWith("src/wasm/"));
  const faults = others.filter((path) => /wasm_bindgen::|js_sys|web_sys/.test(rustCode(path)));
  assert.deepEqual(faults, []);
});

/** The files of www/src that `path` needs when it runs, and so not those of types alone. */
function importsOf(path) {
  const pattern = /^(?:import|export) (?!type\b)[^;]*?from "(\.[^"]*)\.js";/gm;
  const names = captures(textOf(path), pattern).filter((name) => !name.includes("bindings/"));
  return names.map((name) => join(dirname(path), `${name}.ts`));
}

/** The files beside a Rust file that it names by `super::`. */
function siblingsOf(path) {
  const names = captures(rustCode(path), /\bsuper::(\w+|\{[^;]*\})/g);
  const paths = names
    .flatMap((name) => name.match(/\w+/g))
    .map((name) => `${dirname(path)}/${name}.rs`);
  return path.endsWith("mod.rs")
    ? []
    : paths.filter((other) => other !== path && RUST_FILES.includes(other));
}

function assertNoCircle(paths, needs) {
  const cleared = new Set();
  const visit = (path, trail) => {
    assert.ok(!trail.includes(path), [...trail, path].join(" → "));
    if (!cleared.has(path)) for (const next of needs(path)) visit(next, [...trail, path]);
    cleared.add(path);
  };
  for (const path of paths) visit(path, []);
  assert.ok(paths.flatMap(needs).length > 50);
}

test("no TypeScript file imports itself, however indirectly", () => {
  assertNoCircle(filesIn("www/src", ".ts"), importsOf);
});

test("no Rust files of one folder use each other in a circle", () => {
  assertNoCircle(RUST_FILES, siblingsOf);
});

test("the limits that JavaScript checks first are the engine's", () => {
  const limits = (path) =>
    Array.from(textOf(path).matchAll(/const (MAX_\w+).* = (.*);/g), ([, name, formula]) => [
      name,
      new Function(`return ${formula}`)(),
    ]);
  const engine = new Map(limits("src/limits.rs"));
  const shared = limits("www/src/input/limits.ts");
  assert.equal(shared.length, textOf("www/src/input/limits.ts").match(/export const/g).length);
  for (const [name, value] of shared) assert.equal(value, engine.get(name), name);
});
