// Reads and checks the attributes of `<starwheel-sim>` that do not choose its scene.
import { numberAttribute } from "../custom-element.js";
import { invalid, messageOf } from "../errors.js";
import { classOf, refuse } from "../input/values.js";
import type { Mode } from "../interact/types.js";
import type { View } from "../types/index.js";

const MODES: Mode[] = ["drag", "pan", "zoom", "orbit"];

/** The text of an attribute that holds JSON, or null. */
export function jsonAttribute(element: Element, name: string): string | null {
  const text = element.getAttribute(name);
  if (text !== "[object Object]") return text;
  throw invalid(`the attribute ${name} was given an object; pass JSON.stringify(${name})`);
}

export function speedOf(element: Element): number {
  const speed = numberAttribute(element, "speed") ?? 1;
  if (speed < 0) throw refuse("the attribute speed", "0 or more", speed);
  return speed;
}

/** The renderer checks the keys. */
export function viewOf(element: Element): View {
  const text = jsonAttribute(element, "view") || "{}";
  let view: unknown;
  try {
    view = JSON.parse(text);
  } catch (error) {
    throw invalid(`the attribute view must be JSON, such as {"width": 10}: ${messageOf(error)}`);
  }
  if (classOf(view) === "Object") return view as View;
  throw refuse("the attribute view", "a JSON object", view);
}

export function modesOf(element: Element): Mode[] {
  const text = element.getAttribute("interact");
  const words: string[] = text?.match(/[^\s,]+/g) ?? [];
  const stranger = words.find((word) => !MODES.includes(word as Mode));
  if (stranger === undefined) return words as Mode[];
  throw refuse("each word of the attribute interact", `one of ${MODES.join(", ")}`, stranger);
}
