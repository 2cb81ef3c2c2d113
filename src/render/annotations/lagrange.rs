//! The Lagrange points of a corotating pair.

use crate::render::reference_frame::{Pair, ReferenceFrame};
use glam::DVec3;

/// L1 to L5. The first three are the greatest values of the effective `potential` along the pair's
/// line, and the others make equilateral triangles with the pair; L4 leads the lighter body.
pub(super) fn points(
    frame: &ReferenceFrame,
    pair: Pair,
    potential: &dyn Fn(DVec3) -> f64,
) -> [DVec3; 5] {
    let [mut heavy, mut light] = pair.positions;
    if heavy.distance(pair.barycenter) > light.distance(pair.barycenter) {
        (heavy, light) = (light, heavy);
    }
    let line = light - heavy;
    // The potential is concave between its poles, so a ternary search finds its greatest value.
    let summit = |mut low: f64, mut high: f64| {
        for _ in 0..45 {
            let third = (high - low) / 3.0;
            match potential(heavy + line * (low + third)) < potential(heavy + line * (high - third))
            {
                true => low += third,
                false => high -= third,
            }
        }
        heavy + line * low.midpoint(high)
    };
    let ahead = frame.angular_velocity.normalize_or_zero().cross(line) * 0.75f64.sqrt();
    let middle = heavy.midpoint(light);
    [summit(0.0, 1.0), summit(1.0, 3.0), summit(-2.0, 0.0), middle + ahead, middle - ahead]
}
