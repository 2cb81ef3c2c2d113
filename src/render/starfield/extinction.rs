//! The optical depth of dust on a fine grid, and the dimming and reddening of pixels by it.

use super::bilinear::{Batch, Cell, fours, weigh};
use super::cloud_shapes::FourPoints;
use super::grid::{Grid, MARGIN};
use crate::error::{Result, resize};
use crate::math::lanes::{all, interleave, mean_bytes, nearest};
use bytemuck::{cast, cast_slice, cast_slice_mut, fill_zeroes};
use glam::{Vec2, Vec4};
use std::ops::Range;
use wide::{f32x4, i32x4, u8x16, u16x8};

/// The most cells in the picture.
const MAX_CELLS: f32 = 560_000.0;
/// The most cells in a scale length when the whole disc is in the picture, and in a close view.
const CELLS_PER_LENGTH: [f32; 2] = [56.0, 300.0];
/// Cells before the picture's first, along each axis.
const BORDER: usize = 4;
/// The share of red, of green and of blue that the thickest dust takes, out of 256.
const ABSORBED: [u16; 3] = [175, 213, 232];
/// What an optical depth of 1 adds to the cells.
const UNIT: f32 = 1_024.0;
/// The weights of a cell and of each neighbour, in twentieths. It is enough of a blur that a strand
/// keeps its look as it crosses the cells.
const BLUR: [i16; 2] = [14, 3];

/// For a row of pixels, the share of each channel that is absorbed, out of 256.
#[derive(Clone, Default)]
struct Absorption {
    /// Four pixels in each.
    groups: Vec<u8x16>,
    /// Outside these groups, all are 0.
    dusty: Range<usize>,
}

/// The dust in front of some rows of the picture.
#[derive(Clone, Default)]
pub(super) struct Extinction {
    /// The grid of the light, in whose coordinates clouds are given.
    grid: Grid,
    /// Pixels along the side of a cell of dust, which is a power of two, and such cells along one of light.
    cell: usize,
    finer: f32,
    /// Columns and rows for the whole picture, and the rows that `depths` holds.
    size: [usize; 2],
    held: Range<usize>,
    depths: Vec<Cell>,
    /// One row of cells, blurred across the rows.
    line: Vec<f32>,
    /// The rows of cells above and below the next row of pixels, at full width.
    above: Absorption,
    below: Absorption,
    /// The row of cells that `below` is from.
    reached: usize,
    spare: Vec<u8x16>,
}

impl Extinction {
    /// Makes room for these `rows` of a picture in which a scale length spans `scale` pixels.
    pub fn start(&mut self, grid: &Grid, scale: f32, rows: Range<usize>) -> Result<()> {
        let affordable = ((grid.width * grid.height) as f32 / MAX_CELLS).sqrt();
        let per_length =
            (CELLS_PER_LENGTH[0] * grid.magnification(scale).sqrt()).min(CELLS_PER_LENGTH[1]);
        let cell =
            (affordable.max(scale / per_length).ceil().min(64.0) as usize).next_power_of_two();
        let cells = |pixels: usize| pixels.div_ceil(cell).next_multiple_of(4) + 4 + 2 * BORDER;
        let columns = cells(grid.width);
        (self.grid, self.size) = (*grid, [columns, cells(grid.height)]);
        (self.cell, self.finer) = (cell, grid.cell as f32 / cell as f32);
        self.reached = BORDER + rows.start / cell - 1;
        self.held = self.reached - 1..BORDER + rows.end.div_ceil(cell) + 2;
        resize(&mut self.depths, columns * self.held.len(), [0; 2])?;
        resize(&mut self.line, columns, 0.0)?;
        for row in [&mut self.above.groups, &mut self.below.groups, &mut self.spare] {
            resize(row, columns / 4 * cell, u8x16::ZERO)?;
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        fill_zeroes(&mut self.depths);
    }

    /// A coordinate on the grid of the light, as one on this.
    #[inline(always)]
    fn refined(&self, place: f32) -> f32 {
        (place - MARGIN as f32) * self.finer + BORDER as f32
    }

    /// Whether points within `reach` of row `y` of the light's grid may fall on these rows.
    #[inline]
    pub fn is_reached(&self, y: f32, reach: f32) -> bool {
        (self.refined(y + reach) > self.held.start as f32 - 2.0)
            & (self.refined(y - reach) < self.held.end as f32 + 2.0)
    }

    /// Splats a cloud with about as many of its points as it covers cells. `mass` is its optical depth
    /// times its area. All are in the coordinates of the light's grid.
    #[inline(never)]
    pub fn add(
        &mut self,
        shape: &[FourPoints],
        (center, axes): (Vec2, [Vec4; 2]),
        area: f32,
        mass: f32,
        batch: &mut Batch,
    ) {
        let finer = self.finer;
        let mut shape = &shape[..((area * finer * finer / 4.0) as usize + 1).min(shape.len())];
        let weight = all(mass * finer * finer * UNIT / (4 * shape.len()) as f32);
        let center = [all(self.refined(center.x)), all(self.refined(center.y))];
        let axes = [axes[0] * finer, axes[1] * finer];
        while !shape.is_empty() {
            let taken;
            (taken, shape) = shape.split_at(shape.len().min(batch.room()));
            let groups = taken.iter().map(|&[along, across, up, share]| {
                let place = |at: usize| {
                    let axes = axes[at];
                    center[at]
                        + along * (all(axes.x) + along * all(axes.w))
                        + (across * all(axes.y) + up * all(axes.z))
                };
                [place(0), place(1), share * weight]
            });
            batch.extend(self.size, groups);
            if batch.room() == 0 {
                self.flush(batch);
            }
        }
    }

    #[inline]
    pub fn flush(&mut self, batch: &mut Batch) {
        batch.flush(&mut self.depths, self.held.start * self.size[0]);
    }

    /// Dims row `y` of the picture, which must follow the last one dimmed.
    #[inline(never)]
    pub fn dim_row(&mut self, y: usize, pixels: &mut [u32]) {
        while self.reached <= BORDER + y / self.cell {
            self.descend();
        }
        let dusty = match (&self.above.dusty, &self.below.dusty) {
            (only, none) | (none, only) if none.is_empty() => only.clone(),
            (above, below) => above.start.min(below.start)..above.end.max(below.end),
        };
        // Each binary digit of the way down, from the last, goes half way to one of the two rows.
        let row = |digit: u32| {
            &(if y >> digit & 1 == 0 { &self.above } else { &self.below }).groups[dusty.clone()]
        };
        let (mut near, mut far, mixed) = (
            &self.above.groups[dusty.clone()],
            &self.above.groups[dusty.clone()],
            &mut self.spare[dusty.clone()],
        );
        if let Some(last) = self.cell.ilog2().checked_sub(1) {
            far = row(last);
            if last > 0 {
                mixed.copy_from_slice(near);
                for digit in 0..last {
                    mixed
                        .iter_mut()
                        .zip(row(digit))
                        .for_each(|(own, &to)| *own = mean_bytes(*own, to));
                }
                near = mixed;
            }
        }
        let (fours, rest) = pixels[4 * dusty.start..].as_chunks_mut::<4>();
        for (four, (&near, &far)) in fours.iter_mut().zip(near.iter().zip(far)) {
            *four = dimmed(*four, mean_bytes(near, far));
        }
        if let Some((&near, &far)) = near.get(fours.len()).zip(far.get(fours.len())) {
            for (lane, pixel) in rest.iter_mut().enumerate() {
                *pixel = dimmed([*pixel; 4], mean_bytes(near, far))[lane];
            }
        }
    }

    /// Moves on by a row of cells.
    #[inline(never)]
    fn descend(&mut self) {
        std::mem::swap(&mut self.above, &mut self.below);
        fill_zeroes(&mut self.below.groups);
        self.below.dusty = 0..0;
        self.reached += 1;
        let (columns, top) = (self.size[0], self.reached - 2 - self.held.start);
        let row = |down: usize| fours(&self.depths[(top + down) * columns..][..columns]);
        let rows = [row(0), row(1), row(2), row(3)];
        let has_dust =
            |group: &usize| rows.iter().fold(0, |any, row| any | cast::<_, u128>(row[*group])) != 0;
        let Some((first, last)) =
            (0..columns / 4).find(has_dust).zip((0..columns / 4).rfind(has_dust))
        else {
            return;
        };
        // In groups of four cells, with a clear one on either side.
        let groups =
            first.saturating_sub(1).max(BORDER / 4)..(last + 2).min((columns - BORDER) / 4);
        let (line, [own, next]) = (self.line.as_chunks_mut::<4>().0, BLUR);
        for group in groups.start - 1..groups.end + 1 {
            let sums = (weigh(rows[0][group], [0, next]) + weigh(rows[1][group], [next, own]))
                + (weigh(rows[2][group], [own, next]) + weigh(rows[3][group], [next, 0]));
            line[group] = f32x4::from_i32x4(sums).to_array();
        }

        let shifted = |by: usize| self.line[4 * groups.start - 1 + by..].as_chunks::<4>().0.iter();
        let weight = |twentieths: i16| all(f32::from(twentieths) / (400.0 * UNIT));
        let mut span = groups.start - BORDER / 4..groups.end - BORDER / 4;
        let pixels = &mut self.below.groups;
        for (out, ((&left, &middle), &right)) in
            pixels[span.clone()].iter_mut().zip(shifted(0).zip(shifted(1)).zip(shifted(2)))
        {
            let sides = f32x4::new(left) + f32x4::new(right);
            *out = absorption(opacity(f32x4::new(middle) * weight(own) + sides * weight(next)));
        }
        for _ in 0..self.cell.ilog2() {
            fill_zeroes(&mut self.spare);
            double(&pixels[span.start..], &mut self.spare[2 * span.start..2 * span.end]);
            std::mem::swap(pixels, &mut self.spare);
            span = 2 * span.start..2 * span.end;
        }
        let end = span.end.min(self.grid.width.div_ceil(4));
        self.below.dusty = if span.start < end { span.start..end } else { 0..0 };
    }
}

/// Fills `out` with the pixels of `groups`, and the mean of each and the next.
#[inline(always)]
fn double(groups: &[u8x16], out: &mut [u8x16]) {
    let next = cast_slice::<_, u32>(groups)[1..].as_chunks::<4>().0;
    for (eight, (&own, &next)) in
        cast_slice_mut::<_, [f32x4; 2]>(out).iter_mut().zip(groups.iter().zip(next))
    {
        *eight = interleave(cast(own), cast(mean_bytes(own, cast(next))));
    }
}

/// The products of the even bytes and of the odd ones, over 256. The even bytes of a pixel are red and
/// blue, and the odd ones green and alpha.
#[inline(always)]
fn products(even: [u16x8; 2], odd: [u16x8; 2]) -> u8x16 {
    cast::<u16x8, _>((even[0] * even[1]) >> 8 | (odd[0] * odd[1]) & u16x8::splat(0xff00))
}

/// The share of each channel that four opacities absorb.
#[inline(always)]
fn absorption(opacities: f32x4) -> u8x16 {
    let (levels, [red, green, blue]): (i32x4, _) = (nearest(opacities * all(256.0)), ABSORBED);
    let levels: u16x8 = cast(levels | levels << 16);
    products([levels, cast([[red, blue]; 4])], [levels, cast([[green, 0]; 4])])
}

#[inline(always)]
fn dimmed(four: [u32; 4], absorption: u8x16) -> [u32; 4] {
    let (old, shares, low): (u16x8, u16x8, _) = (cast(four), cast(absorption), u16x8::splat(0xff));
    cast(cast::<_, u8x16>(four) - products([old & low, shares & low], [old >> 8, shares >> 8]))
}

/// The share of the light that is taken at an optical depth τ. It is (1 − e^−τ) for thin dust, and
/// saturates more slowly, as it does when stars are mixed with the dust.
#[inline(always)]
fn opacity(depth: f32x4) -> f32x4 {
    let passed = all(2.0) / (all(2.0) + depth);
    all(1.0) - passed * passed
}
