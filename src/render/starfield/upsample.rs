//! Stretches the shaded grid to the picture's size, in 16-bit arithmetic.

use super::grid::{Grid, MARGIN};
use crate::error::{Result, resize};
use bytemuck::{cast, cast_slice};
use wide::{i16x8, u8x16, u64x2};

/// Red, green, blue and opacity, with [`FRACTION_BITS`] bits below the colour level.
pub(super) type Shade = [i16; 4];
pub(super) const FRACTION_BITS: u32 = 7;

/// Interpolates between the rows of cells, from the top down.
#[derive(Clone, Default)]
pub(super) struct Upsampler {
    /// The rows of cells above and below the next row of pixels, stretched to full width.
    above: Vec<Shade>,
    below: Vec<Shade>,
    /// The row of cells that `below` is from.
    reached: usize,
}

/// 1 over the side of a cell, with 15 bits of fraction.
fn per_pixel(grid: &Grid) -> i16x8 {
    i16x8::splat((i16::MAX as usize / grid.cell) as i16)
}

fn eights(row: &[Shade]) -> &[[[Shade; 2]; 4]] {
    cast_slice(row.as_chunks::<8>().0)
}

impl Upsampler {
    /// Makes ready to write from row `y` of the picture on.
    pub fn start(&mut self, grid: &Grid, y: usize) -> Result<()> {
        self.reached = MARGIN + y / grid.cell - 1;
        let len = (grid.columns - 2 * MARGIN) * grid.cell + 8;
        resize(&mut self.above, len, [0; 4])?;
        resize(&mut self.below, len, [0; 4])
    }

    /// Fills `pixels` with whole rows of the picture from `y` on, which must follow the last one written.
    pub fn write(&mut self, grid: &Grid, shades: &[Shade], mut y: usize, mut pixels: &mut [u32]) {
        while !pixels.is_empty() {
            while self.reached <= MARGIN + y / grid.cell {
                std::mem::swap(&mut self.above, &mut self.below);
                self.reached += 1;
                self.stretch(grid, shades, self.reached);
            }
            let (skipped, rows) = (y % grid.cell, grid.cell - y % grid.cell);
            let between;
            (between, pixels) = pixels.split_at_mut(pixels.len().min(rows * grid.width));
            self.interpolate(grid, skipped, between);
            y += rows;
        }
    }

    /// Fills rows of pixels that lie between `above` and `below`, eight columns at a time. The first
    /// is `skipped` rows under `above`.
    #[inline(never)]
    fn interpolate(&self, grid: &Grid, skipped: usize, pixels: &mut [u32]) {
        let (width, per_pixel, skipped) =
            (grid.width, per_pixel(grid), i16x8::splat(skipped as i16));
        let ends = eights(&self.above).iter().zip(eights(&self.below));
        for (x, (&above, &below)) in (0..width).step_by(8).zip(ends) {
            let (mut values, mut slopes): ([i16x8; 4], [i16x8; 4]) = (cast(above), cast(below));
            for pair in 0..4 {
                slopes[pair] = (slopes[pair] - values[pair]).mul_scale_round(per_pixel);
                values[pair] += slopes[pair] * skipped;
            }
            let mut next = || -> [u32; 8] {
                let four = |at: usize| {
                    u8x16::narrow_i16x8(
                        values[at] >> FRACTION_BITS,
                        values[at + 1] >> FRACTION_BITS,
                    )
                };
                let eight = cast([four(0), four(2)]);
                (0..4).for_each(|pair| values[pair] += slopes[pair]);
                eight
            };
            let mut start = x;
            if x + 8 <= width {
                while let Some(eight) =
                    pixels.get_mut(start..).and_then(|rest| rest.first_chunk_mut())
                {
                    (*eight, start) = (next(), start + width);
                }
            } else {
                for row in pixels.chunks_exact_mut(width) {
                    row[x..].copy_from_slice(&next()[..width - x]);
                }
            }
        }
    }

    /// Fills `below` from a row of cells, two pixels at a time.
    #[inline(never)]
    fn stretch(&mut self, grid: &Grid, shades: &[Shade], row: usize) {
        let cells = &shades[row * grid.columns..][MARGIN..=grid.columns - MARGIN];
        let per_pixel = per_pixel(grid);
        let second = i16x8::new([0, 0, 0, 0, -1, -1, -1, -1]);
        let mut start = 0;
        for pair in cells.windows(2) {
            let both = |shade: Shade| cast::<_, i16x8>(u64x2::splat(cast(shade)));
            let step = (both(pair[1]) - both(pair[0])).mul_scale_round(per_pixel);
            let (mut two, stride) = (both(pair[0]) + (step & second), step + step);
            // Writing four at a time may run into the next cell, which is written after.
            for pixel in (start..start + grid.cell).step_by(4) {
                if let Some(four) = self.below[pixel..].first_chunk_mut::<4>() {
                    *four = cast([two, two + stride]);
                }
                two += stride + stride;
            }
            start += grid.cell;
        }
    }
}
