//! Shares each body among the four nodes around it (cloud in cell).

use super::locator::{BATCH, Locator, Places, padded};
use crate::error::{Result, reserve};
use crate::math::lanes::{advanced, interleave, narrow, pair_halves, shuffle};
use crate::nbody::Cloud;
use bytemuck::{Zeroable, cast};
use glam::DVec2;
use wide::{f32x4, f64x2, i32x4};

/// Four bodies on their way to their cells.
#[derive(Clone, Copy, Zeroable)]
struct Parcel {
    slots: [u32; 4],
    moments: [f32x4; 4],
}

impl Parcel {
    /// Bodies of strength 1.
    #[inline(always)]
    fn of_units(Places { slots, fractions: [low, high] }: Places, ones: f32x4) -> Self {
        let products = shuffle::<0, 2, 4, 6>(low, high) * shuffle::<1, 3, 5, 7>(low, high);
        let rest = interleave(products, ones);
        Self { slots, moments: cast([pair_halves(low, rest[0]), pair_halves(high, rest[1])]) }
    }

    #[inline(always)]
    fn of(Places { slots, fractions: [low, high] }: Places, s: f32x4) -> Self {
        let (x, y) = (shuffle::<0, 2, 4, 6>(low, high), shuffle::<1, 3, 5, 7>(low, high));
        Self { slots, moments: f32x4::transpose([s * x, s * y, s * x * y, s]) }
    }

    #[inline(always)]
    fn deliver(&self, cells: &mut [f32x4]) {
        for body in 0..4 {
            cells[self.slots[body] as usize] += self.moments[body];
        }
    }
}

/// Takes bodies to their cells, a batch at a time.
struct Courier<'a> {
    locator: &'a Locator,
    lead: f64x2,
    per_unit: f64x2,
    ones: f32x4,
    cells: &'a mut [f32x4],
}

/// Adds each body to its cell's moments `Σ s·[x, y, x·y, 1]`, which takes one access to memory
/// where its four nodes would take four, and lists the bodies that lie outside. Returns the factor
/// that puts the moments in multiples of `unit`.
pub(super) fn deposit(
    cloud: &Cloud,
    locator: &Locator,
    unit: f64,
    cells: &mut [f32x4],
    outsiders: &mut Vec<u32>,
) -> Result<f32> {
    let (lead, per_unit) = (cloud.lead.into(), (1.0 / unit).into());
    let mut parcels = [Parcel::zeroed(); BATCH];
    let mut courier = Courier { locator, lead, per_unit, ones: f32x4::ONE, cells };
    let carry = if cloud.is_uniform { Courier::carry::<true> } else { Courier::carry::<false> };
    let ([positions, velocities], mut first) = (cloud.planar(), 0);
    while first < cloud.len() {
        let left = cloud.len() - first;
        let count = if left < 4 { left } else { (left / 4).min(BATCH) * 4 };
        let rows = first..first + count;
        let (p, v, s) =
            (&positions[rows.clone()], &velocities[rows.clone()], &cloud.strengths[rows]);
        let batch = &mut parcels[..count.div_ceil(4)];
        let all_inside = if count < 4 {
            let strengths = std::array::from_fn(|at| s[at.min(count - 1)]);
            carry(&mut courier, &[padded(p)], &[padded(v)], &[strengths], batch)
        } else {
            carry(&mut courier, p.as_chunks().0, v.as_chunks().0, s.as_chunks().0, batch)
        };
        if !all_inside {
            reserve(outsiders, count)?;
            for at in (0..count).filter(|at| parcels[at / 4].slots[at % 4] == 0) {
                outsiders.push((first + at) as u32);
            }
        }
        first += count;
    }
    parcels.iter().for_each(|parcel| parcel.deliver(courier.cells));
    let strength = cloud.strengths.first().filter(|_| cloud.is_uniform);
    Ok(strength.map_or(1.0, |strength| (strength / unit) as f32))
}

impl Courier<'_> {
    /// Makes a parcel of each four bodies, and says whether all lie inside. It delivers the old
    /// `parcels` as it replaces them, which fills the wait for memory. If the strengths are
    /// `UNIFORM`, it counts the bodies and reads no strength.
    #[inline(never)]
    fn carry<const UNIFORM: bool>(
        &mut self,
        positions: &[[DVec2; 4]],
        velocities: &[[DVec2; 4]],
        strengths: &[[f64; 4]],
        parcels: &mut [Parcel],
    ) -> bool {
        let Self { locator: &locator, lead, per_unit, ones, .. } = *self;
        let (cells, mut least) = (&mut *self.cells, i32x4::ONE);
        let bodies = positions.iter().zip(velocities).zip(strengths);
        for (((position, velocity), strength), parcel) in bodies.zip(parcels) {
            parcel.deliver(cells);
            let places = locator.find(advanced(cast(*position), cast(*velocity), lead));
            least = least.min(cast(places.slots));
            *parcel = if UNIFORM {
                Parcel::of_units(places, ones)
            } else {
                let [low, high]: [f64x2; 2] = cast(*strength);
                Parcel::of(places, narrow(low * per_unit, high * per_unit))
            };
        }
        least == i32x4::ONE
    }
}

/// Shares each cell's moments, times `factor`, among its four nodes.
#[inline(never)]
pub(super) fn spread(cells: &[f32x4], width: usize, factor: f32, density: &mut [f32]) {
    let (cells, density) = (cells.as_chunks::<4>().0, density.as_chunks_mut::<4>().0);
    density[..width / 4].fill([0.0; 4]);
    // The last cells of each row, and the last rows, are spare, so nothing spills past an edge.
    let (mut lower_before, mut upper_before) = (f32x4::ZERO, f32x4::ZERO);
    for group in 0..cells.len() - width / 4 {
        let [right, upper, upper_right, all] =
            f32x4::transpose(cells[group]).map(|moment| moment * factor);
        let lower_right = right - upper_right;
        let lower = all - upper - lower_right + shuffle::<3, 4, 5, 6>(lower_before, lower_right);
        let upper = upper - upper_right + shuffle::<3, 4, 5, 6>(upper_before, upper_right);
        density[group] = (f32x4::new(density[group]) + lower).to_array();
        density[group + width / 4] = upper.to_array();
        (lower_before, upper_before) = (lower_right, upper_right);
    }
}
