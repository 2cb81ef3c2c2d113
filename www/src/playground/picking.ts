// Finds the body under the pointer.
import type { BodyId } from "starwheel";
import { type Spot, worldStep } from "./camera.js";
import type { Stage } from "./stage.js";

/** Among more bodies than this, specks are not picked, or no place would be left to pan from. */
const CROWD = 500;
/** The radius of a speck, in pixels. */
const SPECK = 1.5;
/** Pixels by which a pointer may miss a body. */
export const SLACK = { mouse: 10, touch: 22 };

/** The body whose edge is nearest to `spot` on the screen, if that is within `slack` pixels. */
export function bodyAt(stage: Stage, spot: Spot, slack: number): BodyId | null {
  const { sim, renderer } = stage;
  const { dimensions, count } = sim;
  const point = renderer.toWorld(spot.x, spot.y);
  const [right, down] = [worldStep(stage, 1, 0), worldStep(stage, 0, 1)];
  const pixel = Math.hypot(...right);
  const [positions, radii] = [sim.positions(), sim.radii()];
  const leastRadius = count > CROWD && Number.isFinite(slack) ? SPECK * pixel : 0;
  let nearest = { row: -1, rank: slack * pixel };
  for (let row = 0; row < count; row++) {
    const radius = radii[row] ?? 0;
    if (radius < leastRadius) continue;
    const offsetAlong = (step: number[]) =>
      point.reduce(
        (sum, x, i) => sum + ((positions[row * dimensions + i] ?? 0) - x) * (step[i] ?? 0),
        0,
      );
    const gap = Math.hypot(offsetAlong(right), offsetAlong(down)) / pixel - radius;
    // Of several bodies under the pointer the smallest wins, since it has the least else to hold.
    const rank = gap < 0 ? -1 / radius : gap;
    if (rank < nearest.rank) nearest = { row, rank };
  }
  // Boxes, segments and masks have no radius to go by.
  const shaped = dimensions === 2 && nearest.rank > 0 && count <= CROWD;
  const inside = shaped ? sim.queryPoint(point, SPECK * pixel)[0] : undefined;
  return inside ?? (nearest.row < 0 ? null : (sim.ids()[nearest.row] ?? null));
}
