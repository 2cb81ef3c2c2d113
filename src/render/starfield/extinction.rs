//! The optical depth of dust on a fine grid, and the dimming and reddening of pixels by it.

use super::bilinear::{self, splat_four};
use super::cloud_shapes::FourPoints;
use super::grid::{Grid, MARGIN};
use crate::error::{Result, resize};
use crate::math::lanes::{all, interleave, nearest};
use bytemuck::{cast, cast_slice};
use glam::{Mat3A, Vec3A};
use std::ops::Range;
use wide::{f32x4, i16x8, i32x4, u16x8};

/// The most cells in the picture.
const MAX_CELLS: f32 = 560_000.0;
/// The most cells in a scale length when the whole disc is in the picture, and in a close view.
const CELLS_PER_LENGTH: [f32; 2] = [56.0, 300.0];
/// Cells before the picture's first, along each axis.
const BORDER: usize = 4;
/// The share of red, of green and of blue that the thickest dust takes, out of 256.
const ABSORBED: [u16; 3] = [175, 213, 232];

/// A row of pixels' opacities, of 15 bits. Each is in both halves of its word.
#[derive(Default)]
struct Opacities {
    pixels: Vec<u32>,
    /// Outside these groups of four pixels, all are 0.
    dusty: Range<usize>,
}

#[derive(Default)]
pub(super) struct Extinction {
    /// The grid of the light, in whose coordinates clouds are given.
    pub grid: Grid,
    /// Pixels along the side of a cell of dust: a power of two.
    cell: usize,
    columns: usize,
    rows: usize,
    depths: Vec<u32>,
    /// One row of cells, blurred across the rows.
    line: Vec<f32>,
    /// The rows of cells above and below the next row of pixels, at full width.
    above: Opacities,
    below: Opacities,
    spare: Vec<u32>,
}

impl Extinction {
    /// Clears the grid for a picture in which a scale length spans `scale` pixels.
    pub fn start(&mut self, grid: &Grid, scale: f32) -> Result<()> {
        let affordable = ((grid.width * grid.height) as f32 / MAX_CELLS).sqrt();
        let per_length =
            (CELLS_PER_LENGTH[0] * grid.magnification(scale).sqrt()).min(CELLS_PER_LENGTH[1]);
        self.cell =
            (affordable.max(scale / per_length).ceil().min(64.0) as usize).next_power_of_two();
        let cells = |pixels: usize| pixels.div_ceil(self.cell).next_multiple_of(4) + 4 + 2 * BORDER;
        (self.grid, self.columns, self.rows) = (*grid, cells(grid.width), cells(grid.height));
        resize(&mut self.depths, self.columns * self.rows, 0)?;
        self.depths.fill(0);
        resize(&mut self.line, self.columns, 0.0)?;
        for row in [&mut self.above.pixels, &mut self.below.pixels, &mut self.spare] {
            resize(row, self.columns * self.cell, 0)?;
        }
        Ok(())
    }

    /// Splats a cloud with about as many of its points as it covers cells. `mass` is its optical depth
    /// times its area. All are in the coordinates of the light's grid.
    #[inline(never)]
    pub fn add(
        &mut self,
        shape: &[FourPoints],
        center: Vec3A,
        axes: Mat3A,
        sag: Vec3A,
        area: f32,
        mass: f32,
    ) {
        let finer = self.grid.cell as f32 / self.cell as f32;
        let shape = &shape[..((area * finer * finer / 4.0) as usize + 1).min(shape.len())];
        let (center, axes) = ((center - MARGIN as f32) * finer + BORDER as f32, axes * finer);
        let sag = sag * finer;
        let weight = all(mass * finer * finer / (4 * shape.len()) as f32);
        for &[along, across, up, share] in shape {
            let place = |axis: usize| {
                all(center[axis])
                    + along * (all(axes.x_axis[axis]) + along * all(sag[axis]))
                    + across * all(axes.y_axis[axis])
                    + up * all(axes.z_axis[axis])
            };
            let within = |place: f32x4, count: usize| {
                place.simd_ge(all(1.0)) & place.simd_lt(all(count as f32 - 2.0))
            };
            let (x, y) = (place(0), place(1));
            let is_on = within(x, self.columns) & within(y, self.rows);
            if is_on.any() {
                splat_four(
                    &mut self.depths,
                    self.columns,
                    x & is_on,
                    y & is_on,
                    (share * weight) & is_on,
                );
            }
        }
    }

    /// Dims row `y` of the picture, which must follow the last one dimmed. `pixels` is the row
    /// rounded up to a multiple of four.
    #[inline(never)]
    pub fn dim_row(&mut self, y: usize, pixels: &mut [u32]) {
        if y == 0 {
            self.descend(BORDER);
        }
        if y.is_multiple_of(self.cell) {
            self.descend(BORDER + y / self.cell + 1);
        }
        let dusty = match (&self.above.dusty, &self.below.dusty) {
            (only, none) | (none, only) if none.is_empty() => only.clone(),
            (above, below) => above.start.min(below.start)..above.end.max(below.end),
        };
        let down = i16x8::splat((y % self.cell * 32_768 / self.cell) as i16);
        let [red, green, blue] = ABSORBED;
        let pairs = |low: u16, high: u16| cast::<_, u16x8>([[low, high]; 4]);
        let (above, below): (&[[u32; 4]], &[[u32; 4]]) =
            (cast_slice(&self.above.pixels), cast_slice(&self.below.pixels));
        let opacities = above[dusty.clone()].iter().zip(&below[dusty.clone()]);
        for (four, (&above, &below)) in
            pixels.as_chunks_mut::<4>().0[dusty].iter_mut().zip(opacities)
        {
            let (above, below): (i16x8, i16x8) = (cast(above), cast(below));
            let opacity = cast::<_, u16x8>(above + (below - above).mul_scale_round(down)) >> 7;
            let passed = |absorbed: u16x8| u16x8::splat(256) - ((opacity * absorbed) >> 8);
            // The low bytes of the halves of a pixel are red and blue, and the high ones green and alpha.
            let (old, low) = (cast::<_, u16x8>(*four), u16x8::splat(0xff));
            let (even, odd) =
                ((old & low) * passed(pairs(red, blue)), (old >> 8) * passed(pairs(green, 0)));
            *four = cast::<u16x8, _>((even >> 8) | (odd & !low));
        }
    }

    /// Moves on, to between `row` of the cells and the one above it.
    #[inline(never)]
    fn descend(&mut self, row: usize) {
        std::mem::swap(&mut self.above, &mut self.below);
        self.below.pixels.fill(0);
        self.below.dusty = 0..0;
        let fours =
            |row: usize| self.depths[row * self.columns..][..self.columns].as_chunks::<4>().0;
        let (above, own, below) = (fours(row - 1), fours(row), fours(row + 1));
        let has_dust = |group: &usize| {
            [above, own, below].iter().fold(0, |any, row| any | cast::<_, u128>(row[*group])) != 0
        };
        let Some((first, last)) = (0..own.len()).find(has_dust).zip((0..own.len()).rfind(has_dust))
        else {
            return;
        };
        // In groups of four cells, with a clear one on either side.
        let groups =
            first.saturating_sub(1).max(BORDER / 4)..(last + 2).min(own.len() - BORDER / 4);
        let line = self.line.as_chunks_mut::<4>().0;
        for group in groups.start - 1..groups.end + 1 {
            let [above, own, below] =
                [above[group], own[group], below[group]].map(bilinear::weights);
            line[group] = blur(above, own, below).to_array();
        }

        let shifted = |by: usize| {
            self.line[4 * groups.start - 1 + by..]
                .as_chunks::<4>()
                .0
                .iter()
                .map(|&four| f32x4::new(four))
        };
        let mut span = groups.start - BORDER / 4..groups.end - BORDER / 4;
        let pixels = &mut self.below.pixels;
        for (out, ((left, own), right)) in pixels.as_chunks_mut::<4>().0[span.clone()]
            .iter_mut()
            .zip(shifted(0).zip(shifted(1)).zip(shifted(2)))
        {
            let opacities: i32x4 = nearest(opacity(blur(left, own, right)) * all(32_767.0));
            *out = cast(opacities | opacities << 16);
        }
        for _ in 0..self.cell.ilog2() {
            self.spare.fill(0);
            double(&pixels[4 * span.start..], &mut self.spare[8 * span.start..8 * span.end]);
            std::mem::swap(pixels, &mut self.spare);
            span = 2 * span.start..2 * span.end;
        }
        // Past the row's end lies the next row, which must not be dimmed twice.
        pixels[self.grid.width..].fill(0);
        let end = span.end.min(self.grid.width.div_ceil(4));
        self.below.dusty = span.start.min(end)..end;
    }
}

/// Fills `out` with opacities, and the mean of each and the next.
#[inline(always)]
fn double(opacities: &[u32], out: &mut [u32]) {
    let pairs = opacities.as_chunks::<4>().0.iter().zip(opacities[1..].as_chunks::<4>().0);
    for (eight, (&own, &next)) in out.as_chunks_mut::<8>().0.iter_mut().zip(pairs) {
        let mean: u16x8 = (cast::<_, u16x8>(own) + cast::<_, u16x8>(next)) >> 1;
        *eight = cast(interleave(cast(own), cast(mean)));
    }
}

/// Enough of a blur that a strand keeps its look as it crosses the cells.
#[inline(always)]
fn blur(before: f32x4, own: f32x4, after: f32x4) -> f32x4 {
    own * all(0.7) + (before + after) * all(0.15)
}

/// The share of the light that is taken at an optical depth τ. It is (1 − e^−τ) for thin dust, and
/// saturates more slowly, as it does when stars are mixed with the dust.
#[inline(always)]
fn opacity(depth: f32x4) -> f32x4 {
    let passed = all(2.0) / (all(2.0) + depth);
    all(1.0) - passed * passed
}
