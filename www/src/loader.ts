// Decompresses and compiles the WebAssembly that is embedded in the library.
import engine from "embedded:engine";
import { fromBase64 } from "./base64.js";
import { instantiate } from "./engine.js";
import { StarwheelError } from "./errors.js";

let compilation: Promise<WebAssembly.Module> | undefined;

/** The compiled engine, which workers share. */
export function compile(): Promise<WebAssembly.Module> {
  compilation ??= decompressAndCompile().catch(async (cause) => {
    throw new StarwheelError("unsupported", await obstacle(), { cause });
  });
  return compilation;
}

async function decompressAndCompile(): Promise<WebAssembly.Module> {
  // A `Response` would gather the parts too, but Node takes longer to load it than all of this.
  const parts: BlobPart[] = [];
  await new Blob([fromBase64(engine)])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeTo(new WritableStream({ write: (part) => void parts.push(part) }));
  return WebAssembly.compile(await new Blob(parts).arrayBuffer());
}

/** Browsers word their refusals differently, so this tells the causes apart by experiment. */
async function obstacle(): Promise<string> {
  if (typeof WebAssembly !== "object") return "WebAssembly is switched off in this browser";
  const emptyModule = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
  return WebAssembly.compile(emptyModule).then(
    () => "this browser is too old; use Chrome 120, Firefox 121, Safari 17.2 or later",
    () =>
      "this page's content security policy bars WebAssembly; add 'wasm-unsafe-eval' to its script-src",
  );
}

/**
 * Starts the engine. Await it once before using {@link Simulation} or {@link Renderer}; further
 * calls do nothing.
 */
export async function init(): Promise<void> {
  instantiate(await compile());
}
