// Texts that tools/bundle.mjs puts inside the library.

declare module "embedded:engine" {
  /** The engine's WebAssembly, gzipped and in base64. */
  const gzipped: string;
  export default gzipped;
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
