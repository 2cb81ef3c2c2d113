// Prints the TypeScript types of scenes, from the JSON Schema that the Rust types give.
import { readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const schema = JSON.parse(readFileSync(new URL("../www/scene.schema.json", import.meta.url)));
const { definitions } = schema;

/** Types that are named otherwise in TypeScript, where Rust's name is taken or says too little. */
const NAMES = {
  Solver: "SolverChoice",
  Response: "ContactResponse",
  Toggle: "NumberToggle",
  Toggle2: "FieldToggle",
  Toggle3: "BodyToggle",
  Toggle4: "PairToggle",
  Toggle5: "UnitToggle",
};

/** Types that a schema cannot state. */
const KEY_TYPES = {
  spin: "1 | -1",
  rows: "readonly string[]",
  ground: "{ id: number | null; normal: number[] } | null",
};

/** An absent key is `undefined` and never null. Defaults go in the comment, for editors to show. */
function simplify(key, node) {
  if (Array.isArray(node?.type)) node.type = node.type.filter((type) => type !== "null");
  if (node?.anyOf) node.anyOf = node.anyOf.filter(({ type }) => type !== "null");
  if (node?.description && "default" in node) {
    if (node.default.length !== 0) node.description += ` Default ${JSON.stringify(node.default)}.`;
    delete node.default;
  }
  if (key in KEY_TYPES) node.tsType = KEY_TYPES[key];
  return node;
}

definitions.Vector = {
  description: "A vector that you give: one number for each dimension.",
  tsType: "readonly number[] | Float32Array | Float64Array",
};
for (const [name, definition] of Object.entries(definitions)) {
  definition.title = NAMES[name] ?? name;
  // The force whose `type` is "gravity" is a GravityForce.
  for (const variant of definition.oneOf ?? []) {
    const tag = variant.properties?.type.const;
    if (tag) variant.title = tag[0].toUpperCase() + tag.slice(1) + name;
  }
}

const bannerComment = "// Generated from the Rust types by `./build.sh schema`.";
const simplified = JSON.parse(JSON.stringify(schema), simplify);
const types = await compile(simplified, "Scene", { bannerComment, ignoreMinAndMaxItems: true });
// An interface could not be read as a record of strings, as an edge always could.
const compatible = types.replace("interface Sides", "type Sides =");
process.stdout.write(compatible.replace(/\/\*\*\n *\* (.*)\n *\*\//g, "/** $1 */"));
