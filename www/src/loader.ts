// Unpacks and compiles the WebAssembly that is embedded in the library.

import { StarwheelError } from "./errors.js";
import { instantiate } from "./runtime.js";
import { unpackEngine } from "./unpack.js";

let compilation: Promise<WebAssembly.Module> | undefined;

/** The compiled engine, which workers share. */
export function compile(): Promise<WebAssembly.Module> {
  compilation ??= unpackAndCompile().catch(async (cause) => {
    throw new StarwheelError("unsupported", await obstacle(), { cause });
  });
  return compilation;
}

async function unpackAndCompile(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await unpackEngine());
}

/** Browsers word their refusals differently, so this tells the causes apart by experiment. */
async function obstacle(): Promise<string> {
  if (typeof WebAssembly !== "object") return "WebAssembly is switched off in this browser";
  const emptyModule = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
  return WebAssembly.compile(emptyModule).then(
    () => "this browser lacks WebAssembly SIMD; use Chrome 96, Firefox 105, Safari 16.4 or later",
    () =>
      "this page's content security policy bars WebAssembly; add 'wasm-unsafe-eval' to its script-src",
  );
}

/**
 * Starts the engine. Await it once before using {@link Simulation} or {@link Renderer}; further
 * calls do nothing.
 */
export async function init(): Promise<void> {
  await instantiate(await compile());
}
