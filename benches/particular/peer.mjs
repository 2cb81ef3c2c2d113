// The crate `particular`, built for wasm with SIMD on first use, and tuned to match an error.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gravityError } from "../measure.mjs";

const TARGET = "wasm32-unknown-unknown";
const SEARCH_ROUNDS = 5;

function load() {
  const folder = fileURLToPath(new URL("../../target/particular", import.meta.url));
  const options = ["--quiet", "--release", "--target", TARGET, "--target-dir", folder];
  execFileSync("cargo", ["build", ...options], {
    cwd: new URL(".", import.meta.url),
    stdio: "inherit",
  });
  const bytes = readFileSync(`${folder}/${TARGET}/release/particular_peer.wasm`);
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
}

/** The same points with neighbours side by side, in which order a Barnes–Hut walk is fastest. */
function inSpatialOrder({ positions, dimensions }) {
  const points = Array.from({ length: positions.length / dimensions }, (_, i) => [
    ...positions.subarray(i * dimensions, (i + 1) * dimensions),
  ]);
  const halve = (part, axis) => {
    if (part.length <= 8) return part;
    part.sort((a, b) => a[axis] - b[axis]);
    const halves = [part.slice(0, part.length >> 1), part.slice(part.length >> 1)];
    return halves.flatMap((half) => halve(half, (axis + 1) % dimensions));
  };
  return Float64Array.from(halve(points, 0).flat());
}

/** `particular` on a cloud of equal masses: `solve(theta)` and the `error(theta)` that it makes. */
export function particular(cloud) {
  const { dimensions, masses, softening } = cloud;
  const wasm = load();
  const positions = inSpatialOrder(cloud);
  const view = (address) => new Float32Array(wasm.memory.buffer, address, positions.length);
  view(wasm.positions(positions.length)).set(positions);
  const solve = (theta) => view(wasm.accelerations(dimensions, theta, softening));
  const error = (theta) =>
    gravityError({ positions, masses, softening, accelerations: solve(theta) });
  return { solve, error };
}

/** The opening angle at which the peer's median error comes down to `median`, from above. */
export function angleFor(peer, median) {
  let [tight, loose] = [0.1, 1.2];
  for (let round = 0; round < SEARCH_ROUNDS; round++) {
    const theta = Math.sqrt(tight * loose);
    if (peer.error(theta).median > median) loose = theta;
    else tight = theta;
  }
  return loose;
}
