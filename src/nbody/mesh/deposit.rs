//! The cloud in cell (CIC) deposit, which shares each body among the four nodes around it (Hockney
//! and Eastwood 1988).

use super::locator::{BATCH, CellCoords, Locator, padded};
use crate::error::{Result, reserve};
use crate::math::lanes::{advanced, interleave, narrow, pair_halves, shuffle};
use crate::nbody::Particles;
use bytemuck::{Zeroable, cast};
use glam::DVec2;
use wide::{f32x4, f64x2, i32x4};

/// The cells of four bodies, and what each adds to its moments.
#[derive(Clone, Copy, Zeroable)]
struct CicBatch {
    slots: [u32; 4],
    moments: [f32x4; 4],
}

impl CicBatch {
    /// Bodies of strength 1.
    #[inline(always)]
    fn of_units(CellCoords { slots, fractions: [low, high] }: CellCoords, ones: f32x4) -> Self {
        let products = shuffle::<0, 2, 4, 6>(low, high) * shuffle::<1, 3, 5, 7>(low, high);
        let rest = interleave(products, ones);
        Self { slots, moments: cast([pair_halves(low, rest[0]), pair_halves(high, rest[1])]) }
    }

    #[inline(always)]
    fn of(CellCoords { slots, fractions: [low, high] }: CellCoords, s: f32x4) -> Self {
        let (x, y) = (shuffle::<0, 2, 4, 6>(low, high), shuffle::<1, 3, 5, 7>(low, high));
        Self { slots, moments: f32x4::transpose([s * x, s * y, s * x * y, s]) }
    }

    #[inline(always)]
    fn accumulate(&self, cells: &mut [f32x4]) {
        for body in 0..4 {
            cells[self.slots[body] as usize] += self.moments[body];
        }
    }
}

/// What the loop of the deposit needs.
struct CicDeposit<'a> {
    locator: &'a Locator,
    drift_time: f64x2,
    per_unit: f64x2,
    ones: f32x4,
    cells: &'a mut [f32x4],
}

/// Adds each body to its cell's moments `Σ s·[x, y, x·y, 1]`, which takes one access to memory
/// where its four nodes would take four, and lists the bodies that lie outside. Returns the factor
/// that puts the moments in multiples of `unit`.
pub(super) fn deposit(
    particles: &Particles,
    locator: &Locator,
    unit: f64,
    cells: &mut [f32x4],
    outliers: &mut Vec<u32>,
) -> Result<f32> {
    let (drift_time, per_unit) = (particles.drift_time.into(), (1.0 / unit).into());
    let mut pending = [CicBatch::zeroed(); BATCH];
    let mut cic = CicDeposit { locator, drift_time, per_unit, ones: f32x4::ONE, cells };
    let deposit_batches = if particles.is_uniform {
        CicDeposit::deposit_batches::<true>
    } else {
        CicDeposit::deposit_batches::<false>
    };
    let ([positions, velocities], mut first) = (particles.planar(), 0);
    while first < particles.len() {
        let left = particles.len() - first;
        let count = if left < 4 { left } else { (left / 4).min(BATCH) * 4 };
        let rows = first..first + count;
        let (p, v, s) =
            (&positions[rows.clone()], &velocities[rows.clone()], &particles.strengths[rows]);
        let batches = &mut pending[..count.div_ceil(4)];
        let all_inside = if count < 4 {
            let strengths = std::array::from_fn(|at| s[at.min(count - 1)]);
            deposit_batches(&mut cic, &[padded(p)], &[padded(v)], &[strengths], batches)
        } else {
            deposit_batches(&mut cic, p.as_chunks().0, v.as_chunks().0, s.as_chunks().0, batches)
        };
        if !all_inside {
            reserve(outliers, count)?;
            for at in (0..count).filter(|at| pending[at / 4].slots[at % 4] == 0) {
                outliers.push((first + at) as u32);
            }
        }
        first += count;
    }
    pending.iter().for_each(|batch| batch.accumulate(cic.cells));
    let strength = particles.strengths.first().filter(|_| particles.is_uniform);
    Ok(strength.map_or(1.0, |strength| (strength / unit) as f32))
}

impl CicDeposit<'_> {
    /// Makes a batch of each four bodies, and says whether all lie inside. It accumulates each
    /// `pending` batch as it replaces it, which hides the latency of memory. If the strengths are
    /// `UNIFORM`, it counts the bodies and reads no strength.
    #[inline(never)]
    fn deposit_batches<const UNIFORM: bool>(
        &mut self,
        positions: &[[DVec2; 4]],
        velocities: &[[DVec2; 4]],
        strengths: &[[f64; 4]],
        pending: &mut [CicBatch],
    ) -> bool {
        let Self { locator: &locator, drift_time, per_unit, ones, .. } = *self;
        let (cells, mut least) = (&mut *self.cells, i32x4::ONE);
        let bodies = positions.iter().zip(velocities).zip(strengths);
        for (((position, velocity), strength), batch) in bodies.zip(pending) {
            batch.accumulate(cells);
            let coords = locator.find(advanced(cast(*position), cast(*velocity), drift_time));
            least = least.min(cast(coords.slots));
            *batch = if UNIFORM {
                CicBatch::of_units(coords, ones)
            } else {
                let [low, high]: [f64x2; 2] = cast(*strength);
                CicBatch::of(coords, narrow(low * per_unit, high * per_unit))
            };
        }
        least == i32x4::ONE
    }
}

/// Shares each cell's moments, times `factor`, among its four nodes.
#[inline(never)]
pub(super) fn moments_to_nodes(cells: &[f32x4], width: usize, factor: f32, density: &mut [f32]) {
    debug_assert!(width.is_multiple_of(4) && cells.len() == density.len());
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
