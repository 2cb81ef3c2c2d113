//! A grid for boxes of like size.
//!
//! Each box is filed under the cell of its least corner, and no box is wider than a cell. Cells
//! are numbered line after line, modulo the number of buckets, so space has no edge, and the
//! neighbours of any cell lie at the same few distances in memory.

use super::entry::{Entry, Hits, PairSink};
use crate::error::{Result, resize};
use crate::geometry::Aabb;
use crate::math::Vector;
use crate::math::lanes::ROUNDER;
use glam::DVec3;
use std::ops::Range;

/// The bucket of an entry that is not for the grid.
pub(super) const ELSEWHERE: u32 = u32::MAX;
/// How far, in cells, a box may move before it must be filed anew.
const SLACK: f64 = 0.2;
/// Pairs gathered before they are handed on.
const BATCH: usize = 2048;

#[derive(Default)]
pub(super) struct Grid<V> {
    /// In the order of their buckets.
    pub entries: Vec<Entry<V>>,
    /// Where each bucket begins among the entries, and then where the last one ends.
    starts: Vec<u32>,
    /// By entry, the cell that it was filed under.
    cells: Vec<V>,

    cells_per_unit: f64,
    /// The step in bucket for one cell along each axis.
    strides: [u32; 3],
    /// One less than the number of buckets, which is a power of two.
    mask: u32,
    count: usize,
}

impl<V: Vector> Grid<V> {
    /// Chooses the numbering for `count` boxes whose least corners lie in `corners`.
    pub fn lay_out(&mut self, cell: f64, corners: &Aabb<V>, count: usize) {
        self.count = count;
        // A little over, so that rounding cannot put neighbours two cells apart.
        self.cells_per_unit = 0.999 / cell;
        let buckets = (count + count / 2).next_power_of_two().max(128) as u32;
        self.mask = buckets - 1;
        let cells = V::from_fn(|axis| {
            ((corners.max[axis] - corners.min[axis]) * self.cells_per_unit).floor().max(0.0) + 3.0
        });
        let fits = (0..V::DIM).map(|axis| cells[axis]).product::<f64>() <= f64::from(buckets);
        let side = f64::from(1u32 << (buckets.ilog2() / V::DIM as u32)) + 1.0;
        let length = |axis: usize| if fits { cells[axis] } else { cells[axis].min(side) } as u32;
        self.strides = [1, length(0), length(0) * length(1)];
    }

    /// The cell that lies `shift` cells on from `point`, as whole numbers plus [`ROUNDER`]. Boxes
    /// have a margin for rounding, so none is more than about 1e13 cells from the origin.
    #[inline(always)]
    fn cell(&self, point: V, shift: f64) -> V {
        point * self.cells_per_unit + V::splat(shift) + V::splat(ROUNDER)
    }

    #[inline(always)]
    fn bucket(&self, cell: V) -> u32 {
        let step = |axis: usize| (cell[axis].to_bits() as u32).wrapping_mul(self.strides[axis]);
        (0..V::DIM).map(step).fold(0, u32::wrapping_add) & self.mask
    }

    /// Sorts the entries that are not [`ELSEWHERE`] into buckets, and notes each slot's place.
    pub fn fill(&mut self, entries: &mut [Entry<V>], places: &mut [u32]) -> Result<()> {
        resize(&mut self.entries, self.count, Entry::default())?;
        resize(&mut self.cells, self.count, V::ZERO)?;
        self.starts.clear();
        if self.count == 0 {
            return Ok(());
        }
        resize(&mut self.starts, self.mask as usize + 3, 0)?;
        for entry in entries.iter_mut().filter(|entry| entry.bucket != ELSEWHERE) {
            entry.bucket = self.bucket(self.cell(entry.aabb.min, 0.0));
            self.starts[entry.bucket as usize + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for entry in entries.iter().filter(|entry| entry.bucket != ELSEWHERE) {
            let next = &mut self.starts[entry.bucket as usize + 1];
            self.entries[*next as usize] = *entry;
            places[entry.slot as usize] = *next;
            *next += 1;
        }
        for place in 0..self.count {
            self.cells[place] = self.cell(self.entries[place].aabb.min, 0.0);
        }
        Ok(())
    }

    /// The entries of `count` buckets from `first`: those before the numbering starts over, and
    /// those after.
    #[inline]
    fn span(&self, first: u32, count: u32) -> [Range<usize>; 2] {
        let start = |bucket: u32| self.starts[bucket as usize] as usize;
        let first = first & self.mask;
        match (first + count).checked_sub(self.mask + 1) {
            None => [start(first)..start(first + count), 0..0],
            Some(over) => [start(first)..self.count, 0..start(over)],
        }
    }

    /// About how many tests [`pairs`](Self::pairs) makes.
    pub fn crowding(&self) -> f64 {
        let sample = self.entries.iter().step_by(16);
        sample.map(|entry| 64.0 * self.span(entry.bucket, 1)[0].len() as f64).sum()
    }

    /// Hands on each overlapping pair once, by looking only ahead of each box's own cell.
    pub fn pairs(&self, batch: &mut Vec<[u32; 2]>, sink: &mut PairSink) -> Result<()> {
        let [_, y, z] = self.strides;
        let ahead = [0, y, z.wrapping_sub(y), z, z + y];
        resize(batch, BATCH + self.count + 1, [0; 2])?;
        let mut found = 0;
        for (place, entry) in self.entries.iter().enumerate() {
            let mut test = |places: Range<usize>| {
                // Without a branch, since whether two neighbours overlap cannot be predicted.
                for other in &self.entries[places] {
                    batch[found] = [entry.slot, other.slot];
                    found += usize::from(entry.aabb.overlaps(&other.aabb));
                }
            };
            let [own, over] = self.span(entry.bucket, 2);
            test(place + 1..own.end);
            test(over);
            for step in &ahead[1..3 * V::DIM - 4] {
                let [line, over] = self.span(entry.bucket + step - 1, 3);
                test(line);
                test(over);
            }
            if found >= BATCH {
                sink(&batch[..std::mem::take(&mut found)])?;
            }
        }
        sink(&batch[..found])
    }

    /// The first cell, and the number of cells on each axis, that may hold a box over `aabb`.
    #[inline(always)]
    fn block(&self, aabb: &Aabb<V>) -> (V, DVec3) {
        let first = self.cell(aabb.min, -1.0 - SLACK);
        (first, (self.cell(aabb.max, SLACK) - first).to_3d() + 1.0)
    }

    /// About how many tests [`query`](Self::query) makes.
    pub fn query_cost(&self, aabb: &Aabb<V>) -> f64 {
        self.block(aabb).1.element_product().min(self.count as f64)
    }

    /// Appends the slots of the boxes that overlap `aabb`.
    pub fn query(&self, aabb: &Aabb<V>, slots: &mut Hits) {
        let (first, cells @ DVec3 { x, y, z }) = self.block(aabb);
        if cells.element_product() >= self.count as f64 || self.count == 0 {
            return slots.collect(&self.entries, aabb);
        }
        // A wide block meets some buckets twice, in different lines of cells.
        let [_, stride_y, stride_z] = self.strides;
        let distinct = x <= f64::from(stride_y)
            && (z == 1.0 || y * f64::from(stride_y) <= f64::from(stride_z))
            && y * f64::from(stride_y) + (z - 1.0) * f64::from(stride_z) <= f64::from(self.mask);
        let (width, lines) = (x as u32, y as u32);
        for layer in 0..z as u32 {
            for line in 0..lines {
                let cell = first + V::from_3d(DVec3::new(0.0, line.into(), layer.into()));
                let [before, after] = self.span(self.bucket(cell), width);
                if distinct && after.is_empty() {
                    slots.collect(&self.entries[before], aabb);
                    continue;
                }
                for place in before.chain(after) {
                    if (1..V::DIM).all(|axis| self.cells[place][axis] == cell[axis]) {
                        slots.collect(&self.entries[place..=place], aabb);
                    }
                }
            }
        }
    }

    /// Whether queries would still find the entry at `place`, were its box `aabb`.
    #[inline]
    pub fn can_hold(&self, place: usize, aabb: &Aabb<V>) -> bool {
        let reach =
            Aabb { min: self.cell(aabb.max, -1.0 - SLACK), max: self.cell(aabb.min, SLACK) };
        self.cells.get(place).is_some_and(|&cell| reach.contains(&Aabb::at(cell)))
    }
}
