// Finds the text in a scene that one of the engine's messages is about.
import { jsonLanguage } from "@codemirror/lang-json";
import type { Text } from "@codemirror/state";

type Node = ReturnType<typeof jsonLanguage.parser.parse>["topNode"];

/** A stretch of the text, by the offsets of its ends. */
export interface Range {
  from: number;
  to: number;
}

const VALUES = ["Object", "Array", "String", "Number", "True", "False", "Null"];

/** Where `message` points: to a line and column, or along a path such as `bodies[3].mass`. */
export function locate(message: string, doc: Text): Range {
  const text = doc.toString();
  const [, line, column] = /^[^"]*line (\d+),? column (\d+)/.exec(message) ?? [];
  if (line) {
    const { from, to } = doc.line(Math.min(Math.max(Number(line), 1), doc.lines));
    const start = Math.max(from, Math.min(from + Number(column), to) - 1);
    return { from: start, to: Math.min(start + 1, to) };
  }

  const path = /^[\w$.[\]]+/.exec(message)?.[0].match(/[\w$]+/g) ?? [];
  const unknownKey = /unknown key "([^"]*)"/.exec(message)?.[1];
  let node = jsonLanguage.parser.parse(text).topNode.firstChild;
  if (!node) return { from: 0, to: 0 };
  for (const step of path) {
    const next: Node | null | undefined = childOf(node, step, text);
    if (!next) break;
    node = next;
  }
  const key = unknownKey === undefined ? null : propertyOf(node, unknownKey, text)?.firstChild;
  const { from, to } = key ?? node;
  // Of a long value, the first line is enough.
  return { from, to: Math.min(to, doc.lineAt(from).to) };
}

function propertyOf(object: Node, key: string, text: string): Node | undefined {
  return object.getChildren("Property").find(({ from }) => text.startsWith(`"${key}"`, from));
}

function childOf(node: Node, step: string, text: string): Node | null | undefined {
  if (node.name !== "Array") return propertyOf(node, step, text)?.lastChild;
  let index = 0;
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (VALUES.includes(child.name) && `${index++}` === step) return child;
  }
  return null;
}
