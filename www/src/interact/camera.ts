// The changes to a renderer's view that pan, zoom and orbit.
import type { Renderer } from "../engine.js";
import { dot, type Projection } from "../projection.js";
import type { View } from "../types/index.js";
import type { Offset } from "./types.js";

/** Radians of orbit for a pixel of drag. */
const RADIANS_PER_PIXEL = 0.006;
/** Zooming stops before the view is too narrow or too wide for the engine's numbers. */
const WIDTHS = { least: 1e-30, most: 1e30 };

/** The keys of a view that these functions set. */
const CAMERA_KEYS = [
  "center",
  "followOffset",
  "width",
  "height",
  "azimuth",
  "elevation",
  "tilt",
  "roll",
] as const;

/** `point + factor · offset`. */
export function addScaled(point: readonly number[], offset: number[], factor: number): number[] {
  return point.map((x, axis) => x + factor * (offset[axis] ?? 0));
}

/** The step in the world that a step on the screen stands for, in the last picture. */
export function worldStep(renderer: Renderer, { x, y }: Offset): number[] {
  return addScaled(renderer.toWorld(x, y), renderer.toWorld(0, 0), -1);
}

/**
 * The view in which what lies at `from` lies at `to`, magnified by `zoom`. Several moves may come
 * between two pictures, so it starts from the view that was last set, and not the last one drawn.
 */
export function moved(renderer: Renderer, from: Offset, to: Offset, zoom: number): View {
  const { camera, view } = renderer;
  const [halfWidth, halfHeight] = renderer.toScreen(camera.center);
  const aspect = halfHeight / halfWidth;
  const before = view.width ? Math.max(view.width, (view.height ?? 0) / aspect) : camera.width;
  const width = Math.min(Math.max(before / zoom, WIDTHS.least), WIDTHS.most);
  const toAnchor = addScaled(
    camera.center.map(() => 0),
    worldStep(renderer, from),
    before / camera.width,
  );
  const shift = addScaled(toAnchor, worldStep(renderer, to), -width / camera.width);
  const size = { width, height: width * aspect };
  if (!camera.followOffset)
    return { center: addScaled([...(view.center ?? camera.center)], shift, 1), ...size };
  const { axes }: Projection = renderer.projection();
  const turned = axes.map((axis) => dot(axis, shift));
  return {
    followOffset: addScaled([...(view.followOffset ?? camera.followOffset)], turned, 1),
    ...size,
  };
}

function withinQuarterTurn(angle: number): number {
  return Math.min(Math.max(angle, -Math.PI / 2), Math.PI / 2);
}

/** The view after a drag that began at `start`. A 3D scene orbits, and a 2D one tilts and rolls. */
export function orbited(renderer: Renderer, by: Offset, start: Offset): View {
  const present: View = { ...renderer.camera, ...renderer.view };
  const { azimuth, elevation = 0, tilt = 0, roll = 0, yDown } = present;
  const across = by.x * RADIANS_PER_PIXEL;
  const raise = by.y * RADIANS_PER_PIXEL * (yDown ? -1 : 1);
  if (azimuth !== undefined) {
    return { azimuth: azimuth + across, elevation: withinQuarterTurn(elevation + raise) };
  }
  // The half of the picture that was pressed follows the pointer.
  return { tilt: withinQuarterTurn(tilt - raise), roll: roll + (start.y < 0 ? -across : across) };
}

/** `view` without the keys that panning, zooming and orbiting set. */
export function withoutCamera(view: View): View {
  const rest = { ...view };
  for (const key of CAMERA_KEYS) delete rest[key];
  return rest;
}
