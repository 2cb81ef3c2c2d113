import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeProject, PROGRAMS, packInto, STEPPED, TSC } from "../support/consumer.mjs";
import { TYPES } from "../support/released.mjs";

const everyType = `\nexport type { ${TYPES.join(", ")} } from "starwheel";`;

test("the tarball installs alone, steps in Node, and satisfies strict TypeScript", (t) => {
  const project = makeProject(t, { ...PROGRAMS, "typed.ts": PROGRAMS["typed.ts"] + everyType });
  project.run("npm", "install", "--offline", packInto(project));
  const installed = readdirSync(join(project.folder, "node_modules"));
  assert.deepEqual(
    installed.filter((name) => !name.startsWith(".")),
    ["starwheel"],
  );
  const readme = join(project.folder, "node_modules/starwheel/README.md");
  for (const [, path] of readFileSync(readme, "utf8").matchAll(/(?:\]\(|src=")(docs\/[\w./-]+)/g)) {
    assert.ok(existsSync(join(readme, "..", path)), `the README links to ${path}`);
  }
  assert.equal(project.run(process.execPath, "step.js"), STEPPED);
  assert.equal(project.run(TSC), "");
});
