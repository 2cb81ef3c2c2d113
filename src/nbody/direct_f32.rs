//! The direct sum at a few points in `f32`, for judging a solver that is far less exact than that.
//!
//! It is several times as quick as in `f64`, which matters once: a million stars wait for this sum
//! before their first step.

use super::{Kernel, Particles};
use crate::math::lanes::{all, greater, sums};
use glam::{DVec2, DVec3};
use wide::f32x4;

/// The least tolerance that it may judge. It is itself right to about a hundredth of this.
pub(super) const FINEST_TOLERANCE: f64 = 1e-3;
/// How far apart the points may be, in softenings, for a neighbour's place to be exact enough.
const SPREADS: std::ops::Range<f64> = 1.0..256.0;
/// The farthest body, in softenings, and the ratio of the strongest to the weakest source.
const RANGE: f64 = 1e9;
/// Bodies that are converted at once, and summed in `f32`.
const BLOCK: usize = 256;

/// The field at each of `points`, if the scene is flat, softened and within the range of `f32`.
#[inline(never)]
pub(super) fn field_at(
    particles: &Particles,
    kernel: &Kernel,
    points: &[DVec3],
) -> Option<Vec<DVec3>> {
    let (origin, scale) = (points.first()?.truncate(), 1.0 / kernel.softening_squared.sqrt());
    let place = |point: DVec3| (point.truncate() - origin) * scale;
    let size = |at: DVec2| greater(at.x.abs(), at.y.abs());
    let spread = points.iter().fold(0.0, |most, &point| greater(most, size(place(point))));
    let is_plain = kernel.softening_squared > kernel.min_distance_squared;
    if particles.dimensions != 2 || !is_plain || !SPREADS.contains(&spread) {
        return None;
    }
    let known = if particles.is_uniform { &particles.strengths[..1] } else { particles.strengths };
    let unit = known.iter().fold(0.0, |most, strength| greater(most, strength.abs()));
    let [positions, velocities] = particles.planar();

    let mut fields = vec![DVec3::ZERO; points.len()];
    for start in (0..particles.len()).step_by(BLOCK) {
        let mut block = [[0.0; BLOCK]; 3];
        for (index, &strength) in particles.strengths[start..].iter().take(BLOCK).enumerate() {
            let position =
                positions[start + index] + velocities[start + index] * particles.drift_time;
            // The reciprocal of a subnormal unit would overflow.
            let (at, strength) = (place(position.extend(0.0)), strength / unit);
            if !(size(at) < RANGE && (strength == 0.0 || strength.abs() * RANGE > 1.0)) {
                return None;
            }
            (block[0][index], block[1][index]) = (at.x as f32, at.y as f32);
            block[2][index] = strength as f32;
        }
        let block = block.map(bytemuck::cast::<_, [f32x4; BLOCK / 4]>);
        for (&point, field) in points.iter().zip(&mut fields) {
            *field += pull(&block, place(point)).extend(0.0);
        }
    }
    fields.iter_mut().for_each(|field| *field = *field * (scale * scale) * unit);
    Some(fields)
}

/// The field of a block's x, y and strengths at a point, with a softening of 1.
#[inline(never)]
fn pull([xs, ys, strengths]: &[[f32x4; BLOCK / 4]; 3], point: DVec2) -> DVec2 {
    let (from, mut sum) = ([all(point.x as f32), all(point.y as f32)], [f32x4::ZERO; 4]);
    for ((&x, &y), &strength) in xs.iter().zip(ys).zip(strengths) {
        let (x, y) = (x - from[0], y - from[1]);
        let s2 = x * x + y * y + all(1.0);
        let weight = strength / (s2 * s2.sqrt());
        (sum[0], sum[1]) = (sum[0] + x * weight, sum[1] + y * weight);
    }
    let [x, y, ..] = sums(sum).to_array();
    DVec2::new(x.into(), y.into())
}
