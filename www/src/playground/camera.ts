// Panning, zooming and orbiting. Distances and places are in the CSS pixels of pointer events.
import type { Stage } from "./stage.js";

/** Radians of orbit for a pixel of drag. */
const TURN = 0.006;
/** Zooming stops before the view is too narrow or too wide for the engine's numbers. */
const WIDTHS = { least: 1e-30, most: 1e30 };

/** A place in the viewport. */
export interface Spot {
  x: number;
  y: number;
}

/** `point + factor · offset`. */
export function along(point: number[], offset: number[], factor: number): number[] {
  return point.map((x, axis) => x + factor * (offset[axis] ?? 0));
}

/** The middle of the picture. */
export function middleOf({ canvas }: Stage): Spot {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** The step in the world that a step on the screen stands for, in the last picture. */
export function worldStep(stage: Stage, dx: number, dy: number): number[] {
  const { x, y } = middleOf(stage);
  return along(stage.renderer.toWorld(x + dx, y + dy), stage.renderer.toWorld(x, y), -1);
}

/**
 * Makes what lies under `from` lie under `to`, magnified by `zoom`. Several moves may come between
 * two pictures, so it starts from the view that was last asked for, and not the last one drawn.
 */
export function moveCamera(stage: Stage, from: Spot, to: Spot, zoom = 1): void {
  const { camera, view } = stage.renderer;
  const aspect = stage.canvas.clientHeight / stage.canvas.clientWidth;
  const before = view.width ? Math.max(view.width, (view.height ?? 0) / aspect) : camera.width;
  const width = Math.min(Math.max(before / zoom, WIDTHS.least), WIDTHS.most);
  const middle = middleOf(stage);
  const reach = ({ x, y }: Spot) => worldStep(stage, x - middle.x, y - middle.y);
  const held = along([...(view.center ?? camera.center)], reach(from), before / camera.width);
  const center = along(held, reach(to), -width / camera.width);
  stage.look({ center, width, height: width * aspect });
}

/** Turns a 3D scene as if it were dragged by the side that faces the visitor. */
export function orbitCamera(stage: Stage, dx: number, dy: number): void {
  const { camera, view } = stage.renderer;
  const { azimuth = 0, elevation = 0 } = { ...camera, ...view };
  const raised = elevation + dy * TURN * (camera.yDown ? -1 : 1);
  stage.look({
    azimuth: azimuth + dx * TURN,
    elevation: Math.min(Math.max(raised, -Math.PI / 2), Math.PI / 2),
  });
}
