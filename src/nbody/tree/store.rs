//! One series for each cell, and its way in and out of the lanes.

use super::lanes::{LANES, Lanes};
use super::parts::{Part, Partition};
use super::terms::Series;
use crate::error::{Result, resize};
use crate::math::lanes::sums;
use std::cell::Cell;
use wide::{f32x4, u32x4};

/// For each lane, where its series starts among the values of a store.
pub(super) type Places = [u32; LANES];

#[derive(Default)]
pub(super) struct Store {
    pub values: Vec<f32x4>,
    /// Vectors in one cell's series.
    pub stride: usize,
}

impl Store {
    /// Makes room for series of so many `terms` for `cells`. What it held before stays.
    pub fn resize(&mut self, terms: usize, cells: usize) -> Result<()> {
        self.stride = terms.div_ceil(4);
        resize(&mut self.values, cells * self.stride, f32x4::ZERO)
    }

    #[inline]
    pub fn get(&self, cell: usize) -> &[f32] {
        bytemuck::cast_slice(&self.values[cell * self.stride..][..self.stride])
    }
}

/// The series of the cells from `first` on.
pub(super) struct Window<'a> {
    pub values: &'a mut [f32x4],
    first: usize,
    pub stride: usize,
}

impl<'a> Window<'a> {
    pub fn whole(store: &'a mut Store) -> Self {
        Self { values: &mut store.values, first: 0, stride: store.stride }
    }

    /// One for each part.
    pub fn parts(
        store: &'a mut Store,
        partition: &'a Partition,
    ) -> impl Iterator<Item = (&'a Part, Self)> {
        let stride = store.stride;
        let shares = partition.parts.iter().zip(partition.by_cells(&mut store.values, stride));
        shares.map(move |(part, values)| (part, Self { values, first: part.cells.start, stride }))
    }

    #[inline]
    pub fn place(&self, cell: usize) -> usize {
        (cell - self.first) * self.stride
    }
}

/// Adds all four lanes of each quarter to the series at `places[quarter]`.
pub(super) fn add_sums(values: &mut [f32x4], stride: usize, places: [usize; 4], series: &Series) {
    for (quarter, place) in places.into_iter().enumerate() {
        for (sum, block) in values[place..][..stride].iter_mut().zip(series.0.as_chunks::<4>().0) {
            *sum += sums(quarter_of(block, quarter));
        }
    }
}

/// Puts the series at `places[lane]` in each lane.
pub(super) fn gather(values: &[f32x4], stride: usize, places: &Places, series: &mut Series) {
    let blocks = &mut series.0.as_chunks_mut::<4>().0[..stride];
    for (quarter, places) in places.as_chunks::<4>().0.iter().enumerate() {
        let row = |at: usize| &values[places[at] as usize..][..stride];
        let rows = [row(0), row(1), row(2), row(3)];
        for (at, block) in blocks.iter_mut().enumerate() {
            let terms = f32x4::transpose([rows[0][at], rows[1][at], rows[2][at], rows[3][at]]);
            for (lanes, term) in block.iter_mut().zip(terms) {
                lanes.0[quarter] = term;
            }
        }
    }
}

/// Adds each lane to the series at `places[lane]`. A place may be named more than once.
pub(super) fn scatter(values: &mut [f32x4], stride: usize, places: &Places, series: &Series) {
    let blocks = &series.0.as_chunks::<4>().0[..stride];
    let values = Cell::from_mut(values).as_slice_of_cells();
    for (quarter, places) in places.as_chunks::<4>().0.iter().enumerate() {
        let row = |at: usize| &values[places[at] as usize..][..stride];
        // One side of a batch is mostly one cell, whose four sums need only one write.
        if u32x4::from(*places).simd_eq(u32x4::splat(places[0])).all() {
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

/// The same four lanes of four terms.
#[inline(always)]
fn quarter_of(block: &[Lanes; 4], quarter: usize) -> [f32x4; 4] {
    [block[0].0[quarter], block[1].0[quarter], block[2].0[quarter], block[3].0[quarter]]
}
