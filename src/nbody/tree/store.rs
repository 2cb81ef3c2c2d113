//! One series for each cell, and its way in and out of the lanes.

use super::lanes::{LANES, Lanes};
use super::terms::Series;
use crate::error::{Result, resize};
use crate::math::lanes::sums;
use wide::f32x4;

#[derive(Default)]
pub(super) struct Store {
    values: Vec<f32x4>,
    /// Vectors in one cell's series.
    stride: usize,
}

impl Store {
    /// Forgets every series, and makes the next ones `terms` long.
    pub fn reset(&mut self, terms: usize) {
        self.values.clear();
        self.stride = terms.div_ceil(4);
    }

    /// Adds series of zeros until there is one for each of `cells`.
    pub fn grow(&mut self, cells: usize) -> Result<()> {
        resize(&mut self.values, cells * self.stride, f32x4::ZERO)
    }

    #[inline]
    pub fn get(&self, cell: usize) -> &[f32] {
        bytemuck::cast_slice(&self.values[cell * self.stride..][..self.stride])
    }

    /// Adds all four lanes of each quarter to the series of `cells[quarter]`.
    pub fn add_sums(&mut self, cells: [usize; 4], series: &Series) {
        for (quarter, cell) in cells.into_iter().enumerate() {
            for (sum, block) in self.of(cell).iter_mut().zip(series.0.as_chunks::<4>().0) {
                *sum += sums(quarter_of(block, quarter));
            }
        }
    }

    #[inline]
    fn of(&mut self, cell: usize) -> &mut [f32x4] {
        &mut self.values[cell * self.stride..][..self.stride]
    }

    /// Puts the series of `cells[lane]` in each lane.
    pub fn gather(&self, cells: &[u32; LANES], series: &mut Series) {
        let blocks = &mut series.0.as_chunks_mut::<4>().0[..self.stride];
        for (quarter, cells) in cells.as_chunks::<4>().0.iter().enumerate() {
            let row = |at: usize| &self.values[cells[at] as usize * self.stride..][..self.stride];
            let rows = [row(0), row(1), row(2), row(3)];
            for (at, block) in blocks.iter_mut().enumerate() {
                let terms = f32x4::transpose([rows[0][at], rows[1][at], rows[2][at], rows[3][at]]);
                for (lanes, term) in block.iter_mut().zip(terms) {
                    lanes.0[quarter] = term;
                }
            }
        }
    }

    /// Adds each lane to the series of `cells[lane]`. A cell may be named more than once.
    pub fn scatter(&mut self, cells: &[u32; LANES], series: &Series) {
        let blocks = &series.0.as_chunks::<4>().0[..self.stride];
        let values = std::cell::Cell::from_mut(&mut self.values[..]).as_slice_of_cells();
        for (quarter, cells) in cells.as_chunks::<4>().0.iter().enumerate() {
            let row = |at: usize| &values[cells[at] as usize * self.stride..][..self.stride];
            // One side of a batch is mostly one cell, whose four sums need only one write.
            if *cells == [cells[0]; 4] {
                for (sum, block) in row(0).iter().zip(blocks) {
                    sum.set(sum.get() + sums(quarter_of(block, quarter)));
                }
                continue;
            }
            let rows = [row(0), row(1), row(2), row(3)];
            for (at, block) in blocks.iter().enumerate() {
                for (row, value) in rows.iter().zip(f32x4::transpose(quarter_of(block, quarter))) {
                    row[at].set(row[at].get() + value);
                }
            }
        }
    }
}

/// The same four lanes of four terms.
#[inline(always)]
fn quarter_of(block: &[Lanes; 4], quarter: usize) -> [f32x4; 4] {
    [block[0].0[quarter], block[1].0[quarter], block[2].0[quarter], block[3].0[quarter]]
}
