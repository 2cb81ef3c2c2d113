//! Separable Gaussian blurs of grids.

use crate::math::quick::exponential;
use std::ops::{Add, Mul};

/// The most cells that a blur reaches to either side.
pub(super) const MAX_REACH: usize = 8;

/// One side of a Gaussian kernel whose weights sum to 1.
pub(super) struct Gaussian<Cell> {
    weights: [Cell; MAX_REACH + 1],
    reach: usize,
}

impl<Cell: Copy + From<f32> + Add<Output = Cell> + Mul<Output = Cell>> Gaussian<Cell> {
    /// The curve of a `variance` in cells squared.
    #[inline(never)]
    pub fn new(variance: f32) -> Self {
        let mut weights = [0.0; MAX_REACH + 1];
        let variance = variance.clamp(0.0, 10.0);
        let reach = if variance <= 0.55 {
            // Samples of so narrow a curve have the wrong variance; three taps can have it exactly.
            weights[..2].copy_from_slice(&[1.0 - variance, 0.5 * variance]);
            1
        } else {
            let reach = ((2.6 * variance.sqrt() + 0.5) as usize).min(MAX_REACH);
            for (offset, weight) in weights[..=reach].iter_mut().enumerate() {
                *weight = exponential(-0.5 * (offset * offset) as f32 / variance);
            }
            reach
        };
        let total = 2.0 * weights.iter().sum::<f32>() - weights[0];
        Self { weights: weights.map(|weight| Cell::from(weight / total)), reach }
    }

    /// Writes row `y` of the blurred `grid` to `out`, which is as long as a row. Beyond the grid
    /// all is dark. `padded` is room for a row and [`MAX_REACH`] cells on either side.
    pub fn blur_row(&self, grid: &[Cell], y: usize, padded: &mut [Cell], out: &mut [Cell]) {
        let columns = out.len();
        let (before, rest) = padded.split_at_mut(MAX_REACH);
        let (middle, after) = rest.split_at_mut(columns);
        before.fill(Cell::from(0.0));
        after[..MAX_REACH].fill(Cell::from(0.0));
        // Edge rows stand in for those beyond, which only the margins can see.
        let last = grid.len() / columns - 1;
        let row = |y: usize| &grid[y.min(last) * columns..][..columns];
        self.gather(middle, |offset| (row(y.saturating_sub(offset)), row(y + offset)));
        self.gather(out, |offset| (&padded[MAX_REACH - offset..], &padded[MAX_REACH + offset..]));
    }

    /// Sums the weighted pairs of lines that lie at each offset.
    fn gather<'a>(&self, out: &mut [Cell], pair: impl Fn(usize) -> (&'a [Cell], &'a [Cell]))
    where
        Cell: 'a,
    {
        let (center, (low, high)) = (pair(0).0, pair(1));
        let [own, next, ..] = self.weights;
        for (((out, &center), &low), &high) in out.iter_mut().zip(center).zip(low).zip(high) {
            *out = center * own + (low + high) * next;
        }
        for offset in 2..=self.reach {
            let ((low, high), weight) = (pair(offset), self.weights[offset]);
            for ((out, &low), &high) in out.iter_mut().zip(low).zip(high) {
                *out = *out + (low + high) * weight;
            }
        }
    }
}
