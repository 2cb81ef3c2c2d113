// The list of a scene's keys, made from the JSON Schema so that it cannot fall behind the engine.
import sceneSchema from "../../scene.schema.json";
import { append, find } from "../page.js";

/** The parts of JSON Schema that the list shows. */
interface Schema {
  description?: string;
  default?: unknown;
  const?: unknown;
  $ref?: string;
  properties?: Record<string, Schema>;
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  definitions?: Record<string, Schema>;
}

const ROOT = sceneSchema as unknown as Schema;
const DEFINITIONS = ROOT.definitions ?? {};
/** These are listed first, and the other definitions after them. */
const FIRST = ["Body", "Force", "Population", "View", "Bounds", "Collisions", "Shape"];

/** The words that a key takes, if it is a choice among some. */
function wordsOf(schema: Schema): string[] {
  if (typeof schema.const === "string") return [`"${schema.const}"`];
  const named = DEFINITIONS[schema.$ref?.split("/").at(-1) ?? ""];
  return (named ? [named] : (schema.oneOf ?? schema.anyOf ?? schema.allOf ?? [])).flatMap(wordsOf);
}

function describe(schema: Schema): string {
  const words = wordsOf(schema);
  const hasDefault = ["number", "string", "boolean"].includes(typeof schema.default);
  return [
    // The descriptions are Rust's doc comments, with their links and code marks.
    schema.description?.split("\n\n")[0]?.replace(/\[`|`\]|`/g, ""),
    words.length > 0 && `One of ${words.join(", ")}.`,
    hasDefault && `Default ${JSON.stringify(schema.default)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function addSection(parent: Element, name: string, schema: Schema): void {
  const { type, $schema, ...keys } = schema.properties ?? {};
  if (Object.keys(keys).length === 0) return;
  const section = append(parent, "details");
  section.open = schema === ROOT;
  append(section, "summary", type ? `${name}, "type": ${wordsOf(type).join(" or ")}` : name);
  if (type) append(section, "p", describe(schema));
  const list = append(section, "dl");
  for (const [key, value] of Object.entries(keys)) {
    append(list, "dt", key);
    append(list, "dd", describe(value));
  }
}

export function connectKeyList(): void {
  const list = find("#key-list div");
  addSection(list, "Scene", ROOT);
  for (const name of new Set([...FIRST, ...Object.keys(DEFINITIONS)])) {
    const schema = DEFINITIONS[name] ?? {};
    for (const variant of schema.oneOf ?? [schema]) addSection(list, name, variant);
  }
  find("#show-keys").onclick = () => find<HTMLDialogElement>("#key-list").showModal();
}
