// The manual is whole: its links lead somewhere, its JSON loads, and every public type is described.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Simulation } from "../support/library.mjs";
import { fenced, PAGES } from "../support/manual.mjs";
import { filesIn, root, textOf } from "../support/paths.mjs";

function anchorsOf(page) {
  const headings = Array.from(textOf(page).matchAll(/^#+ (.*)$/gm), ([, words]) => words);
  return headings.map((words) =>
    words
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link leads to a file, and to a heading if it names one", () => {
  for (const page of PAGES) {
    for (const [link, file, anchor] of textOf(page).matchAll(
      /\]\((?!https?:)([^)#]*)#?([^)]*)\)/g,
    )) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(root, target)), `${page}: ${link}`);
      assert.ok(!anchor || anchorsOf(target).includes(anchor), `${page}: ${link}`);
    }
  }
});

test("the README lists every page of the manual", () => {
  const readme = textOf("README.md");
  for (const page of filesIn("docs", ".md")) assert.ok(readme.includes(`](${page})`), page);
});

test("every example in JSON is a scene or a force that runs", () => {
  const examples = PAGES.flatMap((page) => fenced(textOf(page), "json")).map(JSON.parse);
  assert.ok(examples.length > 0);
  for (const example of examples) {
    new Simulation("type" in example ? { forces: [example] } : example).step();
  }
});

/** The exports of a declaration file, and members of its classes and interfaces, with no comment. */
function uncommented(path) {
  const lines = textOf(path).split("\n");
  const bare = [];
  let hasMembers = false;
  for (const [at, line] of lines.entries()) {
    if (/^\w/.test(line)) hasMembers = /^export (interface|declare class) /.test(line);
    const isExport = /^export (declare|interface|type \w)/.test(line);
    // A `type` key only tells the variants apart, and a setter shares its getter's comment.
    const isMember = hasMembers && /^(?: {2}| {4})(?!type:|set |private )[\w$[]/.test(line);
    if ((isExport || isMember) && !lines[at - 1]?.endsWith("*/")) bare.push(`${path}: ${line}`);
  }
  return bare;
}

test("every public declaration, and each of its members, has a comment", () => {
  const index = textOf("www/dist/types/index.d.ts");
  const modules = Array.from(index.matchAll(/from "\.\/(.*)\.js"/g), ([, name]) => name);
  const paths = modules.map((name) => `www/dist/types/${name}.d.ts`);
  const bare = [...paths, "www/dist/types/bindings/starwheel.d.ts"].flatMap(uncommented);
  assert.deepEqual(bare, []);
});
