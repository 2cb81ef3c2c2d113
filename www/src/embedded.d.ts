// Texts that tools/bundle.mjs puts inside the library.

declare module "embedded:wasm" {
  /** The WebAssembly, deflated and in base64. */
  const packed: string;
  export default packed;
}

declare module "embedded:worker" {
  /** The bundle of worker/entry.ts. */
  const source: string;
  export default source;
}

declare module "*.css" {
  const text: string;
  export default text;
}
