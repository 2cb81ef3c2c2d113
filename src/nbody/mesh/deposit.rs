//! The cloud in cell (CIC) deposit, which shares each body among the four nodes around it (Hockney
//! and Eastwood 1988).

use super::convolution::band_rows;
use super::locator::{BATCH, CellCoords, Locator, padded};
use super::marks::Marks;
use crate::error::{Result, reserve, resize};
use crate::math::lanes::{advanced, interleave, narrow, pair_halves, shuffle};
use crate::nbody::Particles;
use crate::parallel;
use bytemuck::{Zeroable, cast};
use glam::DVec2;
use std::ops::Range;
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

/// The most parts of the bodies. Each has moments of its own, which cost memory and a sum.
const MAX_PARTS: usize = 4;
/// The fewest bodies in a part, for each cell of the mesh.
const BODIES_A_CELL: usize = 3;

/// What one part of the bodies has put on the mesh.
#[derive(Clone)]
#[repr(align(128))]
struct Part {
    cells: Vec<f32x4>,
    outliers: Vec<u32>,
    outcome: Result<()>,
}

/// The scratch space of the deposit.
#[derive(Default)]
pub(super) struct Deposit {
    parts: Vec<Part>,
}

impl Deposit {
    /// Sets each of `cells` to the moments `Σ s·[x, y, x·y, 1]` of its bodies, which takes one
    /// access to memory where its four nodes would take four, and lists the bodies that lie outside.
    /// The strengths are in multiples of `unit`, but for [`moment_factor`].
    pub fn run(
        &mut self,
        particles: &Particles,
        locator: &Locator,
        unit: f64,
        cells: &mut Vec<f32x4>,
        outliers: &mut Vec<u32>,
    ) -> Result<()> {
        let (count, slots) = (particles.len(), cells.len());
        let parts = 1 << (count / (BODIES_A_CELL * slots)).clamp(1, MAX_PARTS).ilog2();
        let len = count.div_ceil(parts).max(parallel::part_len(count));
        let empty = Part { cells: Vec::new(), outliers: Vec::new(), outcome: Ok(()) };
        resize(&mut self.parts, count.div_ceil(len).max(1), empty)?;
        std::mem::swap(cells, &mut self.parts[0].cells);
        parallel::for_each(self.parts.iter_mut().enumerate(), |(index, part)| {
            let rows = index * len..count.min((index + 1) * len);
            part.cells.clear();
            part.outliers.clear();
            part.outcome = resize(&mut part.cells, slots, f32x4::ZERO).and_then(|()| {
                deposit(particles, rows, locator, unit, &mut part.cells, &mut part.outliers, None)
            });
        });
        std::mem::swap(cells, &mut self.parts[0].cells);

        outliers.clear();
        for part in &self.parts {
            part.outcome.clone()?;
            reserve(outliers, part.outliers.len())?;
            outliers.extend_from_slice(&part.outliers);
        }
        let others = &self.parts[1..];
        let len = slots.div_ceil(self.parts.len());
        parallel::for_each(cells.chunks_mut(len).enumerate(), |(index, sums)| {
            for part in others {
                sums.iter_mut().zip(&part.cells[index * len..]).for_each(|(sum, &own)| *sum += own);
            }
        });
        Ok(())
    }
}

/// The factor that puts the moments of a deposit in multiples of `unit`.
pub(super) fn moment_factor(particles: &Particles, unit: f64) -> f32 {
    let strength = particles.strengths.first().filter(|_| particles.is_uniform);
    strength.map_or(1.0, |strength| (strength / unit) as f32)
}

/// Adds the bodies of `rows` to the moments of their cells, which it may mark, or to the outliers.
#[inline(never)]
pub(super) fn deposit(
    particles: &Particles,
    rows: Range<usize>,
    locator: &Locator,
    unit: f64,
    cells: &mut [f32x4],
    outliers: &mut Vec<u32>,
    mut marks: Option<&mut Marks>,
) -> Result<()> {
    let (drift_time, per_unit) = (particles.drift_time.into(), (1.0 / unit).into());
    let mut pending = [CicBatch::zeroed(); BATCH];
    let mut cic = CicDeposit { locator, drift_time, per_unit, ones: f32x4::ONE, cells };
    let deposit_batches = if particles.is_uniform {
        CicDeposit::deposit_batches::<true>
    } else {
        CicDeposit::deposit_batches::<false>
    };
    let ([positions, velocities], mut first) = (particles.planar(), rows.start);
    while first < rows.end {
        let left = rows.end - first;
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
        if let Some(marks) = &mut marks {
            batches.iter().for_each(|batch| batch.slots.iter().for_each(|&at| marks.mark_cell(at)));
        }
        if !all_inside {
            reserve(outliers, count)?;
            for at in (0..count).filter(|at| pending[at / 4].slots[at % 4] == 0) {
                outliers.push((first + at) as u32);
            }
        }
        first += count;
    }
    pending.iter().for_each(|batch| batch.accumulate(cic.cells));
    Ok(())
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
pub(super) fn moments_to_nodes(
    cells: &[f32x4],
    shape: [usize; 2],
    factor: f32,
    density: &mut [f32],
) {
    debug_assert!(shape[0].is_multiple_of(4) && cells.len() == density.len());
    let (row, len) = (shape[0] / 4, band_rows(shape) * shape[0] / 4);
    let (cells, density) = (cells.as_chunks::<4>().0, density.as_chunks_mut::<4>().0);
    parallel::for_each(density.chunks_mut(len).enumerate(), |(band, nodes)| {
        // The last row of cells is spare, and so stands for the empty one below the first.
        let below = if band == 0 { cells.len() - row } else { band * len - row };
        Spread::new(factor).band(
            &cells[below..][..row],
            &cells[band * len..][..nodes.len()],
            nodes,
        );
    });
}

/// Shares out the moments of a row of cells, four at a time.
pub(super) struct Spread {
    factor: f32x4,
    /// What the last four cells gave to the nodes on their right, below and above. The last cells
    /// of each row are spare, so nothing spills past an edge.
    before: [f32x4; 2],
}

impl Spread {
    pub fn new(factor: f32) -> Self {
        Self { factor: factor.into(), before: [f32x4::ZERO; 2] }
    }

    /// Writes the `nodes` of some rows of `cells`, and of the row of cells `below` them.
    #[inline(never)]
    fn band(mut self, below: &[[f32x4; 4]], cells: &[[f32x4; 4]], nodes: &mut [[f32; 4]]) {
        for (&cells, nodes) in below.iter().zip(&mut *nodes) {
            *nodes = self.next(cells)[1].to_array();
        }
        for (group, &cells) in cells.iter().enumerate() {
            let [lower, upper] = self.next(cells);
            nodes[group] = (f32x4::new(nodes[group]) + lower).to_array();
            if let Some(above) = nodes.get_mut(group + below.len()) {
                *above = upper.to_array();
            }
        }
    }

    /// What the nodes at the lower left and the upper left of four cells get from their row.
    #[inline(always)]
    pub fn next(&mut self, cells: [f32x4; 4]) -> [f32x4; 2] {
        let [right, upper, upper_right, all] = f32x4::transpose(cells);
        let (lower_right, [lower_before, upper_before]) = (right - upper_right, self.before);
        let lower = all - upper - lower_right + shuffle::<3, 4, 5, 6>(lower_before, lower_right);
        let upper = upper - upper_right + shuffle::<3, 4, 5, 6>(upper_before, upper_right);
        self.before = [lower_right, upper_right];
        [lower * self.factor, upper * self.factor]
    }
}
