// What a visitor downloads, and how long the engine takes to start.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { quantile, race } from "../measure.mjs";

const dist = (name) => new URL(`../../www/dist/${name}`, import.meta.url);

/** Milliseconds of `init()` in a new process, where nothing is loaded or compiled yet. */
function coldStart() {
  const program = `
    const { init } = await import("${dist("starwheel.mjs")}");
    const start = performance.now();
    await init();
    console.log(performance.now() - start);`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", program]));
}

export default {
  bundle({ row }) {
    const kilobytes = gzipSync(readFileSync(dist("starwheel.js")), { level: 9 }).length / 1000;
    const quality = `${kilobytes.toFixed(0)} KB`;
    const target = `620 KB, ${kilobytes <= 620 ? "met" : "MISSED"}`;
    row({ work: "starwheel.js, gzipped", target, quality, kilobytes });
  },

  init({ row }) {
    const starts = [];
    const { run } = race({ run: () => starts.push(coldStart()) }, { calls: 1, blocks: 8 });
    const ms = quantile(starts, 0.5);
    const yardsticks = (ms * run.yardsticks) / run.ms;
    row({
      work: "init() in Node",
      ms,
      yardsticks,
      target: 12,
      quality: "the median of 9 processes",
    });
  },
};
