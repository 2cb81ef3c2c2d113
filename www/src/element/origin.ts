// Finds the scene that an element's markup asks for.
import { numberAttribute } from "../custom-element.js";
import { invalid, messageOf } from "../errors.js";
import { checkSize, MAX_TEXT_BYTES } from "../input/limits.js";
import { quoted } from "../input/values.js";
import type { Origin } from "../worker/protocol.js";
import { jsonAttribute } from "./attributes.js";

async function download(src: string, signal: AbortSignal): Promise<ArrayBuffer> {
  const fail = (reason: string): never => {
    throw invalid(`src: cannot load ${quoted(src)}: ${reason}`);
  };
  const unreachable = (error: unknown) =>
    fail(
      location.protocol === "file:"
        ? 'a page opened from a file cannot fetch; put the scene in a <script type="application/json"> inside the element'
        : messageOf(error),
    );
  const response = await fetch(src, { signal }).catch(unreachable);
  if (!response.ok) fail(`the server answered ${response.status}`);
  checkSize("src", Number(response.headers.get("content-length")), MAX_TEXT_BYTES);
  return response.arrayBuffer().catch(unreachable);
}

/** The scene by `src`, else by `preset`, else in `scene` or a child script, else the galaxy. */
export async function originOf(element: Element, signal: AbortSignal): Promise<Origin> {
  const src = element.getAttribute("src");
  if (src) return { scene: await download(src, signal) };
  const preset = element.getAttribute("preset");
  if (preset === null) {
    const scene = jsonAttribute(element, "scene");
    if (scene) return { scene };
    // The parser makes an element before its children.
    if (document.readyState === "loading") {
      await new Promise((parsed) =>
        document.addEventListener("readystatechange", parsed, { once: true }),
      );
    }
    const script = element.querySelector(':scope > script[type="application/json"]');
    if (script) return { scene: script.textContent ?? "" };
  }
  const options = {
    count: numberAttribute(element, "count"),
    seed: numberAttribute(element, "seed"),
  };
  return { preset: preset ?? "galaxy", options };
}
