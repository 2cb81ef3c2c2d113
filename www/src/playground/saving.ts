// Writes scenes, embed code and files.
import compact from "json-stringify-pretty-compact";
import type { Scene } from "starwheel";
import { MOST_LISTED } from "./session.js";

/** A scene as JSON, laid out to be read unless it is too long for anyone to. */
export function sceneText(scene: Scene): string {
  const isLong = (scene.bodies?.length ?? 0) > MOST_LISTED;
  return isLong ? JSON.stringify(scene) : compact(scene, { maxLength: 56 });
}

// Both escapes leave only ASCII, since the page that gets the code may not declare its encoding.
function escapeAttribute(text: string): string {
  return text.replace(/[&<>"]|[^ -~]/gu, (sign) => `&#${sign.codePointAt(0)};`);
}

/** JSON has "<" only in strings, where an escape means the same and cannot end the script. */
function escapeJson(json: string): string {
  return json.replace(
    /<|[^ -~]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The markup that plays `scene` on another page, with the library at the address `library`. */
export function embedCode(scene: Scene, alt: string, library: string): string {
  // These are the playground's own modes, in which a drag pans a 2D scene.
  const interact = `drag pan zoom${scene.dimensions === 3 ? " orbit" : ""}`;
  return `<script src="${escapeAttribute(library)}"></script>
<starwheel-sim controls interact="${interact}" style="width: 100%; max-height: 80vh" alt="${escapeAttribute(alt)}">
<script type="application/json">${escapeJson(JSON.stringify(scene))}</script>
</starwheel-sim>
`;
}

/** Offers `contents` as a file to be saved. */
export function download(contents: Blob, name: string): void {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
