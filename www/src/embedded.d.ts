// Texts that tools/bundle.mjs puts inside the library.

declare module "embedded:unpacker" {
  /** The WebAssembly of tools/packer, as letters. It is empty if the engine is not packed. */
  const wasm: string;
  export default wasm;
}

declare module "embedded:engine" {
  /** The engine's WebAssembly, packed and in base64. */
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
