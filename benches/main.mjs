// Runs the benchmarks in suites/ and prints one table. Arguments choose benchmarks by any part of
// their "file/name". The rows are also written to target/bench.json, for plots.
//
// A suite's default export maps names to functions, which may be async. Each is given:
//   Starwheel       the library, ready to use
//   freshLibrary()  resolves to another copy with a memory of its own, to measure that memory
//   row(fields)     adds a row: {work, engine, ms, yardsticks, target, quality, bytes}, where
//                   `target` is a most in yardsticks or else words, and `bytes` is for one body.
//                   Other fields go to the JSON alone.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";

const COLUMNS = [
  { title: "work", cell: (row) => row.work },
  { title: "engine", cell: (row) => row.engine },
  { title: "ms", cell: (row) => figure(row.ms), numeric: true },
  { title: "yardsticks", cell: (row) => figure(row.yardsticks), numeric: true },
  { title: "target", cell: target },
  { title: "error or quality", cell: (row) => row.quality },
  { title: "bytes a body", cell: (row) => figure(row.bytes), numeric: true },
];

function figure(value) {
  return value?.toLocaleString("en", { maximumSignificantDigits: 3 });
}

function target(row) {
  if (typeof row.target !== "number") return row.target;
  return `${row.target}, ${row.yardsticks <= row.target ? "met" : "MISSED"}`;
}

/** The rows as a Markdown table that also lines up in a terminal. */
function table(rows) {
  const columns = COLUMNS.map(({ title, cell, numeric }) => {
    const cells = [title, ...rows.map((row) => cell(row) ?? "")];
    const width = Math.max(...cells.map((text) => text.length));
    const padded = cells.map((text) => (numeric ? text.padStart(width) : text.padEnd(width)));
    return padded.toSpliced(1, 0, "-".repeat(width - 1) + (numeric ? ":" : "-"));
  });
  return columns[0].map((_, line) => `| ${columns.map((cells) => cells[line]).join(" | ")} |`);
}

let copies = 0;

async function freshLibrary() {
  const library = await import(`../www/dist/starwheel.mjs?copy=${copies++}`);
  await library.init();
  return library;
}

async function findBenchmarks() {
  const folder = new URL("suites/", import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith(".mjs"));
  const found = [];
  for (const file of files.sort()) {
    const suite = await import(new URL(file, folder));
    for (const [name, run] of Object.entries(suite.default)) {
      found.push({ name: `${file.slice(0, -".mjs".length)}/${name}`, run });
    }
  }
  return found;
}

const filters = process.argv.slice(2);
const all = await findBenchmarks();
const chosen = all.filter(({ name }) => !filters.length || filters.some((f) => name.includes(f)));
if (chosen.length === 0) {
  console.error(`No benchmark matches. There are:\n${all.map(({ name }) => name).join("\n")}`);
  process.exit(1);
}

const Starwheel = await freshLibrary();
const rows = [];
for (const { name, run } of chosen) {
  console.error(`Running ${name}`);
  const row = (fields) => rows.push({ benchmark: name, engine: "Starwheel", ...fields });
  try {
    await run({ Starwheel, freshLibrary, row });
  } catch (error) {
    console.error(error);
    row({ work: name, quality: "FAILED" });
    process.exitCode = 1;
  }
}

const machine = `${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`;
console.log(`\n${table(rows).join("\n")}\n\n${machine}.`);
console.log(
  "A yardstick is one step of the article's loop for 1,000 stars, timed beside each row.",
  "A row uses one core unless it names two threads or workers.",
);
const output = new URL("../target/", import.meta.url);
mkdirSync(output, { recursive: true });
writeFileSync(new URL("bench.json", output), JSON.stringify({ machine, rows }, null, 2));
