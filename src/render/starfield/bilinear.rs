//! Bilinear splats: of single numbers, in fixed point, and of light.

use crate::math::lanes::{all, interleave, nearest};
use bytemuck::{Pod, Zeroable, cast, cast_slice};
use wide::{f32x4, i16x8, i32x4, u64x2};

/// A cell of single numbers: its own sum, and a part of that of the cell below it. So a splat adds
/// to two cells that lie side by side, as one word. The sums saturate, and come out the same in
/// any order.
pub(super) type Cell = [i16; 2];

/// Groups of four points in a [`Batch`].
const GROUPS: usize = 128;

/// Points that are waiting to be added to their cells. Browsers compile the arithmetic and the
/// scattering better as two loops than as one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Batch {
    firsts: [[u32; 4]; GROUPS],
    shares: [[[Cell; 2]; 4]; GROUPS],
    len: usize,
}

impl Batch {
    /// How many more groups of four it can take.
    #[inline(always)]
    pub fn room(&self) -> usize {
        GROUPS - self.len
    }

    /// Takes groups of points, for which there must be room, on a grid of `columns` by `rows`. Each
    /// has the points' columns and rows, and their weights, which are not negative.
    #[inline(always)]
    pub fn extend(
        &mut self,
        [columns, rows]: [usize; 2],
        groups: impl ExactSizeIterator<Item = [f32x4; 3]>,
    ) {
        let (start, stride) = (self.len, all(columns as f32));
        let limits = [all(columns as f32 - 2.0), all(rows as f32 - 2.0)];
        self.len += groups.len();
        let slots = self.firsts[start..self.len].iter_mut().zip(&mut self.shares[start..self.len]);
        for ((firsts, shares), [x, y, weights]) in slots.zip(groups) {
            let is_on =
                x.fast_min(y).simd_ge(all(1.0)) & x.simd_lt(limits[0]) & y.simd_lt(limits[1]);
            let (column, row) = (rounded(x - all(0.5)), rounded(y - all(0.5)));
            *firsts = cast(nearest(row * stride + column) | !cast::<_, i32x4>(is_on));
            let weights = weights.fast_min(all(i16::MAX.into()));
            let (right, down) = (weights * (x - column), y - row);
            let cells = |weights: f32x4| {
                let lower = weights * down;
                let halves = nearest(weights - lower) | nearest(lower) << 16;
                cast::<i32x4, f32x4>(halves)
            };
            *shares = cast(interleave(cells(weights - right), cells(right)));
        }
    }

    /// Adds its points to those of the grid's cells that `cells` holds, from number `start` on.
    #[inline(never)]
    pub fn flush(&mut self, cells: &mut [Cell], start: usize) {
        let len = std::mem::take(&mut self.len);
        // Those that are off the grid or before `start` come out past the end.
        for (&firsts, shares) in self.firsts[..len].iter().zip(&self.shares) {
            for lane in 0..4 {
                let first = (firsts[lane] as usize).wrapping_sub(start);
                if let Some(two) = cells.get_mut(first..).and_then(|rest| rest.first_chunk_mut()) {
                    let wide = |two: [Cell; 2]| cast::<_, i16x8>(u64x2::splat(cast(two)));
                    let sum = wide(*two).saturating_add(wide(shares[lane]));
                    *two = cast(cast::<_, u64x2>(sum).to_array()[0]);
                }
            }
        }
    }
}

/// Four cells at a time.
#[inline(always)]
pub(super) fn fours(cells: &[Cell]) -> &[[Cell; 4]] {
    cast_slice(cells)
}

/// For four cells, their own sums times the first weight, and those for the cells below times the
/// second.
#[inline(always)]
pub(super) fn weigh(cells: [Cell; 4], weights: [i16; 2]) -> i32x4 {
    cast::<_, i16x8>(cells).dot(cast([weights; 4]))
}

/// The nearest whole numbers, within ±2²².
#[inline(always)]
pub(super) fn rounded(values: f32x4) -> f32x4 {
    (values + all(12_582_912.0)) - all(12_582_912.0)
}

/// Shares light among the first two of `cells` and the two below them.
#[inline(always)]
pub(super) fn splat_light(
    light: f32x4,
    across: f32,
    down: f32,
    cells: &mut [f32x4],
    columns: usize,
) {
    let lower = light * all(down);
    for (light, start) in [(light - lower, 0), (lower, columns)] {
        let right = light * all(across);
        cells[start] += light - right;
        cells[start + 1] += right;
    }
}
