//! Stretches the shaded grid to the picture's size, in 16-bit arithmetic.

use super::grid::{Grid, MARGIN};
use crate::error::{Result, resize};
use bytemuck::{cast, cast_slice};
use wide::{i16x8, u8x16, u64x2};

/// Red, green, blue and opacity, with [`FRACTION_BITS`] bits below the colour level.
pub(super) type Shade = [i16; 4];
pub(super) const FRACTION_BITS: u32 = 7;

/// Interpolates between the rows of cells, one row of pixels after another.
#[derive(Default)]
pub(super) struct Upsampler {
    /// The rows of cells above and below the next row of pixels, stretched to full width.
    above: Vec<Shade>,
    below: Vec<Shade>,
    /// The change from one row of pixels to the next, between them.
    slopes: Vec<Shade>,
}

/// 1 over the side of a cell, with 15 bits of fraction.
fn per_pixel(grid: &Grid) -> i16x8 {
    i16x8::splat((i16::MAX as usize / grid.cell) as i16)
}

fn fours(row: &[Shade]) -> &[[[Shade; 2]; 2]] {
    cast_slice(row)
}

impl Upsampler {
    pub fn start(&mut self, grid: &Grid, shades: &[Shade]) -> Result<()> {
        let len = (grid.columns - 2 * MARGIN) * grid.cell + 4;
        for row in [&mut self.above, &mut self.below, &mut self.slopes] {
            resize(row, len, [0; 4])?;
        }
        self.stretch(grid, shades, MARGIN);
        Ok(())
    }

    /// Writes row `y` of the picture, which must follow the last one written. `pixels` is the
    /// row rounded up to a multiple of four.
    #[inline(never)]
    pub fn write_row(&mut self, grid: &Grid, shades: &[Shade], y: usize, pixels: &mut [u32]) {
        if y.is_multiple_of(grid.cell) {
            self.descend(grid, shades, MARGIN + y / grid.cell + 1);
        }
        let steps = i16x8::splat((y % grid.cell) as i16);
        let level = |above: [Shade; 2], slope: [Shade; 2]| {
            (cast::<_, i16x8>(above) + cast::<_, i16x8>(slope) * steps) >> FRACTION_BITS
        };
        let sources = fours(&self.above).iter().zip(fours(&self.slopes));
        for (out, (above, slopes)) in pixels.as_chunks_mut::<4>().0.iter_mut().zip(sources) {
            *out =
                cast(u8x16::narrow_i16x8(level(above[0], slopes[0]), level(above[1], slopes[1])));
        }
    }

    /// Moves on, to between `row` of the cells and the one above it.
    fn descend(&mut self, grid: &Grid, shades: &[Shade], row: usize) {
        std::mem::swap(&mut self.above, &mut self.below);
        self.stretch(grid, shades, row);
        let per_pixel = per_pixel(grid);
        let ends = self.above.as_chunks::<2>().0.iter().zip(self.below.as_chunks::<2>().0);
        for (slope, (&above, &below)) in self.slopes.as_chunks_mut::<2>().0.iter_mut().zip(ends) {
            *slope = cast(
                (cast::<_, i16x8>(below) - cast::<_, i16x8>(above)).mul_scale_round(per_pixel),
            );
        }
    }

    /// Fills `below` from a row of cells, two pixels at a time.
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
