//! Where a galaxy is, how it moves, and which way it faces.

use super::description::Galaxy;
use super::potential::{Anchor, Potential};
use super::star_ranges::StarRange;
use crate::bodies::Bodies;
use crate::math::Vector;
use glam::DVec3;

/// The most bodies that are read to find a centre or a normal.
const SAMPLE: usize = 2048;

/// A galaxy's present place, motion and orientation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GalaxyState<V> {
    /// The centre of its halo. That of a live galaxy is the densest part of its bulge, and that of
    /// a galaxy with neither is the densest part of its disc.
    pub center: V,
    /// The velocity of that centre.
    pub velocity: V,
    /// The unit vector across its disc; +z in 2D. That of a live galaxy is measured from its stars.
    pub normal: DVec3,
}

impl GalaxyState<DVec3> {
    /// `position` gives that of the body in a row. A galaxy of which nothing is left is at rest at
    /// the origin.
    pub(super) fn of<V: Vector>(
        galaxy: &Galaxy,
        potential: Potential,
        range: &StarRange,
        bodies: &Bodies<V>,
        position: &dyn Fn(usize) -> DVec3,
    ) -> Self {
        let motion = |row: usize| [position(row), bodies.velocities[row].to_3d()];
        let stars = || range.disc_rows(bodies).take(SAMPLE).map(motion);
        let bulge = || range.bulge.iter().cloned().flatten().take(SAMPLE).map(motion);
        let [center, velocity] = match potential.anchor(bodies) {
            Some(Anchor::Point(point)) => [point, DVec3::ZERO],
            Some(Anchor::Row(row)) => motion(row),
            None if range.bulge.is_empty() => densest(&stars, galaxy.radius),
            None => densest(&bulge, 0.5 * galaxy.radius),
        };
        let mut normal = galaxy.unit_normal();
        if galaxy.live.is_some() {
            let moments = stars().map(|[x, v]| {
                let offset = (x - center) / (4.0 * galaxy.radius);
                offset.cross(v - velocity) * window(offset)
            });
            normal = (moments.sum::<DVec3>() * galaxy.spin).normalize_or(normal);
        }
        Self { center, velocity, normal }
    }
}

/// The weight of a body at an offset, in widths of the window.
fn window(offset: DVec3) -> f64 {
    let root = 1.0 / (1.0 + Vector::length_squared(offset));
    root * root * root
}

/// The position and the mean velocity of the densest part of some bodies, by the shrinking sphere
/// (Power et al. 2003). The sphere has a soft edge, so that the result moves smoothly.
fn densest<I: Iterator<Item = [DVec3; 2]>>(
    bodies: &impl Fn() -> I,
    least_width: f64,
) -> [DVec3; 2] {
    const SHRINKAGE: f64 = 0.7;
    const FINAL_ITERATIONS: usize = 6;
    let mean = |center: DVec3, width: f64| {
        let (mut sums, mut total) = ([DVec3::ZERO; 2], 0.0);
        for [x, v] in bodies() {
            let weight = window((x - center) / width);
            (sums, total) =
                ([sums[0] + (x - center) * weight, sums[1] + v * weight], total + weight);
        }
        (total > 0.0).then(|| [center + sums[0] / total, sums[1] / total])
    };
    let Some(mut found) = mean(DVec3::ZERO, f64::INFINITY) else { return [DVec3::ZERO; 2] };
    let farthest = bodies().map(|[x, _]| (x - found[0]).abs().max_element()).fold(0.0, f64::max);
    let widths = std::iter::successors(Some(farthest), |width| Some(width * SHRINKAGE));
    let shrinking = widths.take_while(|&width| width > least_width.max(f64::MIN_POSITIVE));
    for width in shrinking.chain([least_width; FINAL_ITERATIONS]) {
        let Some(next) = mean(found[0], width) else { break };
        found = next;
    }
    found
}
