//! Smooths the splatted starlight: finely where stars are many, and widely where they are few.

use super::blur::{Gaussian, MAX_REACH};
use super::disc::Disc;
use super::grid::Grid;
use super::sample::sample_size;
use super::splat::splat_variance;
use crate::error::{Result, resize};
use crate::math::lanes::all;
use crate::math::quick::power;
use std::f32::consts::PI;
use wide::f32x4;

/// The wide blur works on a grid this many times coarser.
const COARSE: usize = 4;
/// With so many stars under the fine kernel, and under the wide one, each has half its greatest share.
const HALF_TRUST: [f32; 2] = [25.0, 10.0];
/// The fine kernel's greatest share of the old light and of the young, face on and edge on. The rest
/// is a halo about each bright thing, as in a photograph.
const MOST_FINE: [[f32; 2]; 2] = [[0.35, 0.7], [0.75, 0.85]];
/// The kernels' standard deviations for 100,000 stars seen face on, in scale lengths.
const FINE_SPREAD: f32 = 0.052;
const WIDE_SPREAD: f32 = 0.22;

/// The smooth light of all galaxies.
#[derive(Default)]
pub(super) struct Glow {
    pub splats: Vec<f32x4>,
    coarse: Vec<f32x4>,
    wide: Vec<f32x4>,
    widest: Vec<f32x4>,
    /// Room for one row of the coarse grid.
    line: Vec<f32x4>,
}

/// A blend of a fine blur of the splats and a wide one, which is worked out a row at a time.
pub(super) struct Blend<'a> {
    glow: &'a Glow,
    fine: Gaussian<f32x4>,
    /// The wide light at which the fine blur has half of its greatest share, and that share.
    half_trust: f32x4,
    most_fine: f32x4,
}

impl Glow {
    /// Makes the wide blur, and chooses kernels that suit `disc`. One body has added about `weight`
    /// to the first lane.
    #[inline(never)]
    pub fn smooth(&mut self, grid: &Grid, disc: &Disc, weight: f32) -> Result<Blend<'_>> {
        // An inclined disc has its stars closer together in the picture.
        let length = disc.cells_per_length * (0.3 + 0.7 * disc.flatness);
        let sparseness = power(1e5 / sample_size(disc, grid), 0.26);
        let spread = (FINE_SPREAD * sparseness).min(0.15) * length;
        // Upsampling spreads light by a sixth of a cell squared. With no blur at all, cells show.
        let own = splat_variance(disc) + 1.0 / 6.0;
        let variance = (spread * spread - own).clamp(0.3, 10.0);
        let fine = Gaussian::new(variance);
        let wide_spread = (WIDE_SPREAD * sparseness).clamp(WIDE_SPREAD, 0.4) * length;
        self.blur_wide(grid, wide_spread / COARSE as f32, weight)?;

        // The kernel's area is 4π times its variance.
        let half_trust = all(HALF_TRUST[0] * weight / (4.0 * PI * (variance + own)));
        let [face_on, edge_on] = MOST_FINE.map(|[old, young]| f32x4::new([old, old, young, old]));
        let most_fine = edge_on + (face_on - edge_on) * disc.flatness.sqrt();
        Ok(Blend { glow: self, fine, half_trust, most_fine })
    }

    fn blur_wide(&mut self, grid: &Grid, spread: f32, weight: f32) -> Result<()> {
        let (columns, len) = (grid.columns / COARSE, grid.len() / (COARSE * COARSE));
        resize(&mut self.line, columns + 2 * MAX_REACH, f32x4::ZERO)?;
        resize(&mut self.coarse, len, f32x4::ZERO)?;
        bytemuck::fill_zeroes(&mut self.coarse);
        resize(&mut self.wide, len, f32x4::ZERO)?;
        for (y, row) in self.splats.chunks_exact(grid.columns).enumerate() {
            for (sum, &[a, b, c, d]) in
                self.coarse[y / COARSE * columns..].iter_mut().zip(row.as_chunks().0)
            {
                *sum += ((a + b) + (c + d)) * all(1.0 / 16.0);
            }
        }
        // Summing and interpolating spread the light by a quarter of a coarse cell squared.
        let variance = (spread * spread - 0.25).clamp(0.3, 10.0);
        let kernel = Gaussian::new(variance);
        for (y, row) in self.wide.chunks_exact_mut(columns).enumerate() {
            kernel.blur_row(&self.coarse, y, &mut self.line, row);
        }
        // In a tidal tail even that kernel holds too few stars, and gives way to a wider one.
        resize(&mut self.widest, len, f32x4::ZERO)?;
        let kernel = Gaussian::new(6.0 * variance);
        for (y, row) in self.widest.chunks_exact_mut(columns).enumerate() {
            kernel.blur_row(&self.wide, y, &mut self.line, row);
        }
        let half_trust =
            all(HALF_TRUST[1] * weight / (4.0 * PI * (variance + 0.25) * (COARSE * COARSE) as f32));
        for (wide, &widest) in self.wide.iter_mut().zip(&self.widest) {
            let stars = all(widest.as_array()[0]);
            *wide = widest + (*wide - widest) * (stars / (stars + half_trust));
        }
        Ok(())
    }
}

impl Blend<'_> {
    /// Writes row `y`, which is not in the margin, to `glow`. `padded` is room for the blur.
    #[inline(never)]
    pub fn row(&self, grid: &Grid, y: usize, padded: &mut [f32x4], glow: &mut [f32x4]) {
        let Self { glow: Glow { splats, wide, .. }, half_trust, most_fine, .. } = *self;
        let (columns, last) = (grid.columns / COARSE, grid.rows / COARSE - 1);
        self.fine.blur_row(splats, y, padded, glow);
        let (top, within) = ((y - COARSE / 2) / COARSE, (y - COARSE / 2) % COARSE);
        let (above, below) = (&wide[top * columns..], &wide[last.min(top + 1) * columns..]);
        let down = all((within as f32 + 0.5) / COARSE as f32);
        // The wide light and the fine blur's share, at each coarse cell along the row.
        let mut samples = above.iter().zip(below).map(|(&above, &below)| {
            let wide = above + (below - above) * down;
            let stars = all(wide.as_array()[0]);
            (wide, most_fine * stars / (stars + half_trust))
        });
        let mut left = samples.next().unwrap_or_default();
        for (four, right) in glow[COARSE / 2..].as_chunks_mut::<COARSE>().0.iter_mut().zip(samples)
        {
            for (cell, across) in four.iter_mut().zip([0.125, 0.375, 0.625, 0.875]) {
                let wide = left.0 + (right.0 - left.0) * all(across);
                *cell = wide + (*cell - wide) * (left.1 + (right.1 - left.1) * all(across));
            }
            left = right;
        }
    }
}
