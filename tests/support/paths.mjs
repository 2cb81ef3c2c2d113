import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The top of the repository. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/** The text of a file, by its path from the top. */
export function textOf(path) {
  return readFileSync(join(root, path), "utf8");
}

/** The paths from the top of the files under `folder` whose names have that `ending`. */
export function filesIn(folder, ending) {
  const names = readdirSync(join(root, folder), { recursive: true });
  return names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
}
