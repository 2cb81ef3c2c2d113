//! The direct sum at a few points in `f32`, for judging a solver that is far less exact than that.
//!
//! It is several times as quick as in `f64`. A million stars wait for this sum before their first
//! step, and for one point of it every so many steps.

use super::{Kernel, Particles};
use crate::math::lanes::{advanced, all, greater, narrow, shuffle, sums};
use bytemuck::cast;
use glam::{DVec2, DVec3};
use wide::{f32x4, f64x2};

/// The least tolerance that it may judge. It is itself right to about a hundredth of this.
pub(super) const FINEST_TOLERANCE: f64 = 1e-3;
/// How far apart the points may be, in softenings, for a neighbour's place to be exact enough.
const SPREADS: std::ops::Range<f64> = 1.0..256.0;
/// The farthest body, in softenings, and the ratio of the strongest to the weakest source.
const RANGE: f32 = 1e9;
/// Groups of four bodies that are converted at once, and summed in `f32`.
const BLOCK: usize = 64;

/// The x, y and strengths of four bodies.
type Four = [f32x4; 3];

/// Writes the field at each of `points`, and says whether it could: the scene must be flat,
/// softened and within the range of `f32`.
#[inline(never)]
pub(super) fn field_at(
    particles: &Particles,
    kernel: &Kernel,
    points: &[DVec3],
    fields: &mut [DVec3],
) -> bool {
    let (origin, scale) = (points[0].truncate(), 1.0 / kernel.softening_squared.sqrt());
    let place = |point: DVec3| (point.truncate() - origin) * scale;
    let size = |at: DVec2| greater(at.x.abs(), at.y.abs());
    let spread = points.iter().fold(0.0, |most, &point| greater(most, size(place(point))));
    let is_plain = kernel.softening_squared > kernel.min_distance_squared;
    if particles.dimensions != 2 || !is_plain || points.len() > 1 && !SPREADS.contains(&spread) {
        return false;
    }
    let known = if particles.is_uniform { &particles.strengths[..1] } else { particles.strengths };
    let unit = known.iter().fold(0.0, |most, strength| greater(most, strength.abs()));
    if unit == 0.0 {
        return false;
    }

    let (whole, mut block) = (particles.len() / 4 * 4, [[f32x4::ZERO; 3]; BLOCK]);
    fields.fill(DVec3::ZERO);
    for first in (0..whole).step_by(4 * BLOCK) {
        let bodies = particles.slice(first..whole.min(first + 4 * BLOCK));
        let block = &mut block[..bodies.len() / 4];
        if !convert(&bodies, origin, [scale, unit], block) {
            return false;
        }
        for (&point, field) in points.iter().zip(&mut *fields) {
            *field += pull(block, place(point)).extend(0.0);
        }
    }
    fields.iter_mut().for_each(|field| *field = *field * (scale * scale) * unit);
    super::direct::field_at(&particles.slice(whole..particles.len()), kernel, points, fields);
    true
}

/// Scales the bodies' offsets from `origin`, divides their strengths by `unit`, whose reciprocal
/// may overflow, and says whether all are in range.
#[inline(never)]
fn convert(bodies: &Particles, origin: DVec2, [scale, unit]: [f64; 2], block: &mut [Four]) -> bool {
    let ([positions, velocities], origin) = (bodies.planar(), cast::<_, f64x2>(origin));
    let [time, scale] = [bodies.drift_time, scale].map(f64x2::splat);
    let mut farthest = f32x4::ZERO;
    let states = positions.as_chunks::<4>().0.iter().zip(velocities.as_chunks::<4>().0);
    let same = f32x4::splat((bodies.strengths[0] / unit) as f32);
    for ((&x, &v), four) in states.zip(&mut *block) {
        let [a, b, c, d] = advanced::<4>(cast(x), cast(v), time);
        let low = narrow((a - origin) * scale, (b - origin) * scale);
        let high = narrow((c - origin) * scale, (d - origin) * scale);
        farthest = farthest.fast_max(low.abs().fast_max(high.abs()));
        *four = [shuffle::<0, 2, 4, 6>(low, high), shuffle::<1, 3, 5, 7>(low, high), same];
    }
    let mut are_strong = true;
    if !bodies.is_uniform {
        for (&strengths, four) in bodies.strengths.as_chunks::<4>().0.iter().zip(block) {
            let [low, high]: [f64x2; 2] = cast(strengths);
            four[2] = narrow(low / unit, high / unit);
            if four[2].abs().simd_lt(all(1.0 / RANGE)).any() {
                let is_strong =
                    |own: &f64| *own == 0.0 || own.abs() / unit * f64::from(RANGE) > 1.0;
                are_strong &= strengths.iter().all(is_strong);
            }
        }
    }
    are_strong && farthest.simd_lt(all(RANGE)).all()
}

/// The field of a block at a point, with a softening of 1.
#[inline(never)]
fn pull(block: &[Four], point: DVec2) -> DVec2 {
    let (from, mut sum) = ([all(point.x as f32), all(point.y as f32)], [f32x4::ZERO; 4]);
    for &[x, y, strength] in block {
        let (x, y) = (x - from[0], y - from[1]);
        let s2 = x * x + y * y + all(1.0);
        let weight = strength / (s2 * s2.sqrt());
        (sum[0], sum[1]) = (sum[0] + x * weight, sum[1] + y * weight);
    }
    let [x, y, ..] = sums(sum).to_array();
    DVec2::new(x.into(), y.into())
}
