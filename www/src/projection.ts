import { vector } from "./input/arrays.js";
import { finite } from "./input/values.js";
import type { Point } from "./types/index.js";

/** A rectangle in the viewport, in CSS pixels. */
export type Area = Pick<DOMRect, "left" | "top" | "width" | "height">;

/** Where a picture lies in the world. It is plain data, so a worker can send it to its page. */
export interface Projection {
  /** The point at the middle of the picture. */
  center: number[];
  /** From the left edge to the right. */
  across: number[];
  /** From the top edge to the bottom. */
  down: number[];
  /** The shares of its width and of its height by which a unit step along each axis moves a point. */
  shares: [number[], number[]];
  /** The axes that `followOffset` is given along. */
  axes: number[][];
}

/** Where a picture of the size of `area` shows a point of the world, from its top left corner. */
export function project(picture: Projection, area: Area, point: unknown): [number, number] {
  const { center, shares } = picture;
  const offset = vector("point", point, center.length).map((x, axis) => x - (center[axis] ?? 0));
  return [
    (0.5 + dot(offset, shares[0])) * area.width,
    (0.5 + dot(offset, shares[1])) * area.height,
  ];
}

export function dot(a: number[], b: number[]): number {
  return a.reduce((sum, x, axis) => sum + x * (b[axis] ?? 0), 0);
}

/** The point of the world that is shown at a point of the viewport, by a picture in `area`. */
export function unproject(
  picture: Projection,
  area: Area,
  clientX: unknown,
  clientY: unknown,
): Point {
  const x = (finite("clientX", clientX) - area.left) / area.width - 0.5;
  const y = (finite("clientY", clientY) - area.top) / area.height - 0.5;
  const { center, across, down } = picture;
  return center.map((c, axis) => c + x * (across[axis] ?? 0) + y * (down[axis] ?? 0)) as Point;
}
