// Finds the body under the pointer.
import type { Renderer, Simulation } from "../engine.js";
import type { BodyId } from "../types/index.js";
import { addScaled, worldStep } from "./camera.js";
import type { Offset } from "./types.js";

/** Among more bodies than this, tiny ones are not picked, or no place would be left to pan from. */
const CROWD = 500;
/** The radius under which a body is tiny, in pixels. */
const TINY = 1.5;

/** The draggable body whose edge is nearest to `place`, if that is within `tolerance` pixels. */
export function bodyAt(
  sim: Simulation,
  renderer: Renderer,
  place: Offset,
  tolerance: number,
): BodyId | null {
  const { dimensions, count } = sim;
  const { center, width } = renderer.camera;
  const [middleX, middleY] = renderer.toScreen(center);
  const pixel = width / (2 * middleX);
  // The projection is linear, so the picture of each axis gives that of every body.
  const axes = center.map((_, axis) => {
    const [x, y] = renderer.toScreen(center.map((c, i) => (i === axis ? c + width : c)));
    return { origin: center[axis] ?? 0, x: (x - middleX) / width, y: (y - middleY) / width };
  });
  const [positions, radii, ids] = [sim.interpolatedPositions(), sim.radii(), sim.ids()];
  const isDraggable = (id: BodyId | undefined): id is BodyId => {
    const body = id === undefined ? undefined : sim.getBody(id);
    return body !== undefined && !body.star && body.draggable !== false;
  };
  const leastRadius = count > CROWD && Number.isFinite(tolerance) ? TINY : 0;
  let nearest = { row: -1, rank: tolerance };
  for (let row = 0; row < count; row++) {
    const radius = (radii[row] ?? 0) / pixel;
    if (radius < leastRadius) continue;
    let [x, y] = [-place.x, -place.y];
    for (const [index, axis] of axes.entries()) {
      const along = (positions[row * dimensions + index] ?? 0) - axis.origin;
      x += along * axis.x;
      y += along * axis.y;
    }
    const gap = Math.hypot(x, y) - radius;
    // Of several bodies under the pointer the smallest wins, since it is the hardest to point at.
    const rank = gap < 0 ? -1 / radius : gap;
    // In a crowd it would take too long to ask each body, so only the winner is asked.
    if (rank < nearest.rank && (count > CROWD || isDraggable(ids[row]))) nearest = { row, rank };
  }
  // Shapes other than circles have no radius to go by.
  const maybeShape = dimensions === 2 && nearest.rank > 0 && (count <= CROWD || sim.rigid);
  const point = addScaled(center, worldStep(renderer, place), 1);
  const within = (pixels: number) =>
    maybeShape && Number.isFinite(pixels)
      ? sim.queryPoint(point, pixels * pixel).find(isDraggable)
      : undefined;
  // A finger may miss a thin rod, as it may a small ball.
  const id = within(TINY) ?? ids[nearest.row] ?? (sim.rigid ? within(tolerance) : undefined);
  return isDraggable(id) ? id : null;
}
