import type { View, ViewPatch } from "../types/index.js";

/** What `Renderer.setView` makes of `view`. A width or a height replaces both. */
export function patched(view: View, patch: ViewPatch): View {
  const { width, height, ...unsized } = view;
  const kept = (patch.width ?? patch.height) == null ? view : unsized;
  const given = Object.entries(patch).filter(([, value]) => value !== undefined);
  const merged = Object.entries({ ...kept, ...Object.fromEntries(given) });
  return Object.fromEntries(merged.filter(([, value]) => value !== null));
}
