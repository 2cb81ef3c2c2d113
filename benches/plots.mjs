// Measures the solvers and draws the two plots of docs/solvers.md. Run it after `./build.sh bench`.
import { writeFileSync } from "node:fs";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import * as Starwheel from "../www/dist/starwheel.mjs";
import { disc, measureError, simulate, sphere } from "./clouds.mjs";
import { race } from "./measure.mjs";
import { particular } from "./particular/peer.mjs";

const COUNTS = [100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6];
const TOLERANCES = [1e-2, 5e-3, 2e-3, 1e-3, 3e-4, 1e-4, 3e-5, 1e-5];
const COLORS = {
  direct: "#666666",
  tree: "#0072b2",
  "tree, 3D": "#56a0d8",
  mesh: "#d55e00",
  particular: "#009e73",
};
/** A block of calls lasts about this long. */
const BLOCK_MS = 100;

function yardsticks(work) {
  work();
  const start = performance.now();
  work();
  const calls = Math.min(1000, Math.ceil(BLOCK_MS / (performance.now() - start)));
  return race({ work }, { calls, blocks: 3 }).work.yardsticks;
}

/** One point of a line: the time of a step, and the median error if `withError`. */
function measure(line, cloud, settings, withError) {
  const sim = simulate(Starwheel, cloud, settings);
  const error = withError ? measureError(sim, cloud).median : undefined;
  const point = { line, count: sim.count, error, time: yardsticks(() => sim.step()) };
  sim.dispose();
  return point;
}

function timeAgainstCount() {
  return COUNTS.flatMap((count) => [
    ...(count <= 3e4 ? [measure("direct", disc(count), { solver: "direct" })] : []),
    measure("tree", disc(count), { solver: "tree" }),
    measure("tree, 3D", sphere(count), { solver: "tree" }),
    ...(count >= 1e3 ? [measure("mesh", disc(count), { solver: "mesh" })] : []),
  ]);
}

function errorAgainstTime() {
  const [flat, round] = [disc(1e5), sphere(1e5)];
  const peer = particular(flat);
  const peerAt = (theta) => ({
    line: "particular",
    error: peer.error(theta).median,
    time: yardsticks(() => peer.solve(theta)),
  });
  const ours = TOLERANCES.flatMap((tolerance) => [
    measure("tree", flat, { solver: "tree", tolerance }, true),
    measure("tree, 3D", round, { solver: "tree", tolerance }, true),
    ...(tolerance >= 2e-3 ? [measure("mesh", flat, { solver: "mesh", tolerance }, true)] : []),
  ]);
  return [...ours, ...[0.7, 0.5, 0.35, 0.25, 0.18].map(peerAt)];
}

/** Writes `points` as labelled lines on logarithmic axes, which `x` and `y` give a key and a label. */
function draw(file, points, x, y, selectEnd) {
  const at = { x: x.key, y: y.key, z: "line" };
  const axis = ({ label }) => ({
    label,
    type: "log",
    grid: true,
    ticks: 4,
    tickFormat: (value) => value.toLocaleString("en", { maximumSignificantDigits: 1 }),
  });
  const label = {
    ...at,
    text: "line",
    fill: "line",
    textAnchor: "start",
    dx: 8,
    fontWeight: "bold",
  };
  const svg = Plot.plot({
    document: parseHTML("<!doctype html><html><body></body></html>").document,
    width: 680,
    height: 400,
    margin: 44,
    marginLeft: 70,
    marginRight: 84,
    x: axis(x),
    y: axis(y),
    color: { domain: Object.keys(COLORS), range: Object.values(COLORS) },
    marks: [
      Plot.line(points, { ...at, stroke: "line", strokeWidth: 2 }),
      Plot.dot(points, { ...at, fill: "line" }),
      Plot.text(points, selectEnd(label)),
    ],
  });
  svg.setAttribute("style", "background: white; color: #222; font-size: 13px");
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  const rounded = svg.outerHTML.replace(/(\.\d\d)\d{6,}/g, "$1");
  writeFileSync(new URL(`../docs/images/${file}`, import.meta.url), `${rounded}\n`);
}

await Starwheel.init();
const time = { key: "time", label: "Time of a step, in yardsticks" };
draw(
  "solvers-time.svg",
  timeAgainstCount(),
  { key: "count", label: "Bodies" },
  time,
  Plot.selectLast,
);
const error = { key: "error", label: "Median relative error" };
draw("solvers-error.svg", errorAgainstTime(), time, error, Plot.selectFirst);
