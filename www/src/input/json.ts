// Scenes, bodies and forces cross into the engine as JSON, and the engine judges their content.
// Here we refuse only what JSON cannot carry, or would silently change: NaN would become null.
import { allocate, invalid, StarwheelError } from "../errors.js";
import { bytes, isBytes, isList } from "./arrays.js";
import { checkSize, MAX_BODIES, MAX_NESTING, MAX_TEXT_BYTES, tooMany } from "./limits.js";
import { classOf, finite, refuse } from "./values.js";

/** One pass over a value, before it is turned into text. */
class Survey {
  hasTypedArrays = false;
  readonly #name: string;
  readonly #keys: (string | number)[] = [];
  readonly #parents: object[] = [];
  /** Large parts are measured once, or parts that share parts could take exponential time. */
  readonly #sizes = new Map<object, number>();

  constructor(name: string) {
    this.#name = name;
  }

  /** The fewest bytes that `value` can take as JSON. */
  size(value: unknown): number {
    if (typeof value === "number") {
      if (!Number.isFinite(value)) finite(this.#place(), value);
      return 1;
    }
    if (typeof value === "string") return value.length + 2;
    if (typeof value === "boolean" || value === null) return 4;
    if (!isList(value) && classOf(value) !== "Object") {
      throw refuse(this.#place(), "a number, text, an array or a plain object", value);
    }
    return this.#sizes.get(value as object) ?? this.#sizeOfContainer(value as object);
  }

  #sizeOfContainer(container: object): number {
    if (this.#parents.includes(container)) throw invalid(`${this.#place()} contains itself`);
    if (this.#parents.push(container) > MAX_NESTING) {
      const message = `${this.#place()} is nested more than ${MAX_NESTING} deep; flatten it`;
      throw new StarwheelError("limit", message);
    }
    const size = isList(container) ? this.#sizeOfList(container) : this.#sizeOfObject(container);
    this.#parents.pop();
    if (size > 256) this.#sizes.set(container, size);
    return size;
  }

  #sizeOfList(items: ArrayLike<unknown>): number {
    if (items.length > MAX_BODIES) throw tooMany(this.#place(), items.length);
    this.hasTypedArrays ||= !Array.isArray(items);
    let size = 1;
    for (let i = 0; i < items.length; i++) size += this.#sizeAt(i, items[i]) + 1;
    return size;
  }

  #sizeOfObject(object: object): number {
    let size = 1;
    for (const key of Object.keys(object)) {
      const value = (object as Record<string, unknown>)[key];
      if (value !== undefined) size += key.length + 4 + this.#sizeAt(key, value);
    }
    return size;
  }

  #sizeAt(key: string | number, value: unknown): number {
    this.#keys.push(key);
    const size = this.size(value);
    this.#keys.pop();
    return size;
  }

  /** The place as the engine would name it, such as `bodies[3].mass`. */
  #place(): string {
    const steps = this.#keys.map((key) =>
      typeof key === "number" ? `[${key}]` : `.${key.slice(0, 40)}`,
    );
    return steps.join("").replace(/^\./, "") || this.#name;
  }
}

const encoder = new TextEncoder();

function utf8(name: string, text: string): Uint8Array {
  checkSize(name, text.length, MAX_TEXT_BYTES);
  const encoded = allocate(() => encoder.encode(text));
  checkSize(name, encoded.length, MAX_TEXT_BYTES);
  return encoded;
}

function plainArrays(_key: string, value: unknown): unknown {
  return ArrayBuffer.isView(value) && isList(value) ? Array.from(value) : value;
}

/** The object `value` as JSON, with typed arrays written as plain ones. */
function jsonText(name: string, value: unknown): string {
  if (classOf(value) !== "Object") throw refuse(name, "an object", value);
  const survey = new Survey(name);
  try {
    checkSize(name, survey.size(value), MAX_TEXT_BYTES);
    // A replacer makes stringify several times slower, so it is used only when needed.
    const replacer = survey.hasTypedArrays ? plainArrays : undefined;
    return allocate(() => JSON.stringify(value, replacer) ?? "null");
  } catch (cause) {
    if (cause instanceof StarwheelError) throw cause;
    throw new StarwheelError("invalid-input", `${name} must be plain data`, { cause });
  }
}

/** The object `value` as JSON in UTF-8. */
export function json(name: string, value: unknown): Uint8Array {
  return utf8(name, jsonText(name, value));
}

/** Text, or the bytes of a text file in any encoding that the engine reads. */
export function textFile(name: string, value: unknown): Uint8Array {
  if (typeof value === "string") return utf8(name, value);
  if (isBytes(value)) return bytes(name, value, MAX_TEXT_BYTES);
  throw refuse(name, "text, or the bytes of a file", value);
}

/** A scene given as an object, as JSON text, or as the bytes of a file. */
export function sceneFile(scene: unknown): Uint8Array {
  return typeof scene === "string" || isBytes(scene)
    ? textFile("the scene", scene)
    : json("the scene", scene);
}
