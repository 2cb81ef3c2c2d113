// How our pages keep a built-in scene worth watching. The presets themselves know nothing of it.
import type { View } from "starwheel";

/** Milliseconds between checks that a scene is still in view. */
export const CHECK_INTERVAL = 1000;
/** A scene of more bodies is not checked. Crowds stay, and their buffers are slow to copy. */
export const MOST_CHECKED = 5000;
/** A scene is over when less than this share of its moving bodies is left. */
const LEAST_SHARE = 0.1;

/** The speed that a preset opens at. At the article's pace a classic star moves a pixel a minute. */
export function openingSpeed(preset: string | undefined): number {
  return preset === "classic" ? 100 : 1;
}

/**
 * Whether the bodies that move have left the scene's own `view`, on a picture of the size `picture`.
 * It tests the circle through the picture's corners, which holds however the view is turned.
 */
export function hasLeftView(
  { center, width = 0, height = 0 }: View,
  picture: { clientWidth: number; clientHeight: number },
  positions: Float64Array,
  velocities: Float64Array,
): boolean {
  const scale = Math.max(width / picture.clientWidth, height / picture.clientHeight);
  const reach = (scale * Math.hypot(picture.clientWidth, picture.clientHeight)) / 2;
  if (!center || !(reach > 0)) return false;
  let [moving, inside] = [0, 0];
  for (let start = 0; start < positions.length; start += center.length) {
    if (velocities.subarray(start, start + center.length).every((v) => v === 0)) continue;
    moving++;
    const offset = Array.from(center, (x, axis) => x - (positions[start + axis] ?? 0));
    if (Math.hypot(...offset) < reach) inside++;
  }
  return inside < LEAST_SHARE * moving;
}
