//! Stretches the shaded grid to the picture's size, in 16-bit arithmetic.

use super::grid::{Grid, MARGIN};
use crate::error::{Result, resize};
use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::{i16x8, u8x16};

/// Red, green, blue and opacity, with [`FRACTION_BITS`] bits below the colour level.
pub(super) type Shade = [i16; 4];
pub(super) const FRACTION_BITS: u32 = 7;

/// Interpolates between the rows of cells, one row of pixels after another.
#[derive(Default)]
pub(super) struct Enlarger {
    /// The rows of cells above and below the next row of pixels, stretched to full width.
    above: Vec<Shade>,
    below: Vec<Shade>,
}

impl Enlarger {
    pub fn start(&mut self, grid: &Grid, shades: &[Shade]) -> Result<()> {
        let len = grid.columns * grid.cell + 4;
        resize(&mut self.above, len, [0; 4])?;
        resize(&mut self.below, len, [0; 4])?;
        self.stretch(grid, shades, MARGIN);
        Ok(())
    }

    /// Writes row `y` of the picture, which must follow the last one written. `pixels` is the
    /// row rounded up to a multiple of four.
    pub fn write_row(&mut self, grid: &Grid, shades: &[Shade], y: usize, pixels: &mut [u32]) {
        if y.is_multiple_of(grid.cell) {
            std::mem::swap(&mut self.above, &mut self.below);
            self.stretch(grid, shades, MARGIN + y / grid.cell + 1);
        }
        let share = i16x8::splat((((y % grid.cell) << 15) / grid.cell) as i16);
        let between = |above: [Shade; 2], below: [Shade; 2]| {
            let (above, below): (i16x8, i16x8) = (cast(above), cast(below));
            (above + (below - above).mul_scale_round(share)) >> FRACTION_BITS
        };
        let fours = |row| cast_slice::<Shade, [[Shade; 2]; 2]>(row);
        let sources =
            fours(&self.above[..pixels.len()]).iter().zip(fours(&self.below[..pixels.len()]));
        for (out, (above, below)) in cast_slice_mut::<_, [u32; 4]>(pixels).iter_mut().zip(sources) {
            *out =
                cast(u8x16::narrow_i16x8(between(above[0], below[0]), between(above[1], below[1])));
        }
    }

    /// Fills `below` from a row of cells, two pixels at a time.
    fn stretch(&mut self, grid: &Grid, shades: &[Shade], row: usize) {
        let cells = &shades[row * grid.columns..][MARGIN..=grid.columns - MARGIN];
        let per_pixel = i16x8::splat((i16::MAX as usize / grid.cell) as i16);
        let second = i16x8::new([0, 0, 0, 0, -1, -1, -1, -1]);
        for (index, pair) in cells.windows(2).enumerate() {
            let (left, right): (i16x8, i16x8) = (cast([pair[0]; 2]), cast([pair[1]; 2]));
            let step = (right - left).mul_scale_round(per_pixel);
            let mut two = left + (step & second);
            let span = &mut self.below[index * grid.cell..][..grid.cell.next_multiple_of(2)];
            for out in span.as_chunks_mut::<2>().0 {
                *out = cast(two);
                two += step + step;
            }
        }
    }
}
