// A galaxy's sliders act on its halo and bulge as forces, in the scene's units. A scene gives them
// as keys of the population, in units of the galaxy's mass and radius and of G.
import type { ForceState, Scene } from "starwheel";

/** An attractor may be a point, but a bulge must have a size. */
const LEAST_BULGE_RADIUS = 1e-6;

/** Drops the rounding error of a change of units. */
function rounded(value: number): number {
  return Number(value.toPrecision(14));
}

/** `scene`, with galaxies that make `forces`: a halo and an attractor for each, in their order. */
export function withGalaxyForces(scene: Scene, forces: ForceState[]): Scene {
  const halos = forces.filter((force) => force.type === "halo");
  const bulges = forces.filter((force) => force.type === "attractor");
  const constant = scene.forces?.find((force) => force.type === "gravity")?.constant ?? 1;
  const populations = scene.populations?.map((galaxy) => {
    if (galaxy.type !== "galaxy" || galaxy.count === 0 || galaxy.live) return galaxy;
    const [halo, bulge] = [halos.shift(), bulges.shift()];
    const { mass = 1, radius = 1 } = galaxy;
    const strength = constant * mass;
    if (!halo || !bulge || strength <= 0) return galaxy;
    return {
      ...galaxy,
      halo: {
        speed: rounded(halo.speed / Math.sqrt(strength / radius)),
        coreRadius: rounded(halo.coreRadius / radius),
      },
      bulge: {
        mass: rounded(bulge.strength / strength),
        radius: rounded((bulge.softening ?? 0) / radius) || LEAST_BULGE_RADIUS,
      },
    };
  });
  return { ...scene, populations };
}
