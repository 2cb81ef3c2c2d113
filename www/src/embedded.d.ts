// Texts that tools/bundle.mjs puts inside the library.

declare module "embedded:unpacker" {
  /** The WebAssembly of tools/unpack.rs, in base64. */
  const wasm: string;
  export default wasm;
}

declare module "embedded:engine" {
  /** The engine's WebAssembly, packed by LZMA and in base64. */
  const packed: string;
  export default packed;
}

declare module "embedded:worker" {
  /** A script that runs worker/serve.ts. */
  const source: string;
  export default source;
}

declare module "*.css" {
  const text: string;
  export default text;
}
