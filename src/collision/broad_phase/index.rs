//! A spatial index: which of a set of boxes overlap.
//!
//! Boxes of like size go in a grid. The wider ones, or all of them where sizes differ too much
//! for any one cell, go to sweep and prune. Every overlapping pair is found exactly once.

use super::entry::{Entry, Hits, PairSink};
use super::grid::{self, Grid};
use super::sweep_and_prune::SweepAndPrune;
use crate::error::{Result, push, reserve, resize};
use crate::geometry::Aabb;
use crate::math::Vector;
use crate::math::lanes::greater;

/// Fewer boxes than this are not worth a grid.
const MIN_FOR_GRID: usize = 24;
/// A cell holds boxes up to this many times as wide as the median.
const CELL_TO_MEDIAN: f64 = 2.5;

/// Finds overlaps among a set of boxes, which may move after it is built.
#[derive(Default)]
pub(super) struct Index<V> {
    /// The boxes that [`build`](Self::build) takes.
    pub entries: Vec<Entry<V>>,
    grid: Grid<V>,
    sweep: SweepAndPrune<V>,
    /// Boxes that have moved too far for their old places. Every query tests them all.
    displaced: Vec<Entry<V>>,
    /// Tests of displaced boxes since the last build.
    displaced_tests: u64,
    /// By slot, its place among the grid's, the sweep's and the displaced entries, counted in turn.
    places: Vec<u32>,
    least_cell: f64,
    slots: Hits,
    batch: Vec<[u32; 2]>,
}

impl<V: Vector> Index<V> {
    /// Indexes `entries`, whose slots are below `slots`, in cells no narrower than `least_cell`.
    pub fn build(&mut self, slots: usize, least_cell: f64) -> Result<()> {
        resize(&mut self.places, if self.entries.is_empty() { 0 } else { slots }, 0)?;
        resize(&mut self.slots.buffer, self.entries.len() + 1, 0)?;
        self.least_cell = least_cell;
        self.displaced.clear();
        self.displaced_tests = 0;
        let widest = CELL_TO_MEDIAN * self.median_width().max(least_cell);
        let for_grid = self.entries.len() >= MIN_FOR_GRID && widest > 0.0;
        self.divide(if for_grid { widest } else { -1.0 })?;
        // A sweep makes about n^1.5 tests on boxes spread over a plane.
        let count = self.entries.len() as f64;
        let crowding = if least_cell > 0.0 { 0.0 } else { self.grid.crowding() };
        let wide = self.sweep.entries.iter().map(|entry| self.grid.query_cost(&entry.aabb));
        if for_grid && crowding + wide.sum::<f64>() > 2.0 * count * count.sqrt() {
            self.divide(-1.0)?;
        }
        self.sweep.sort()?;
        for (place, entry) in self.sweep.entries.iter().enumerate() {
            self.places[entry.slot as usize] = (self.grid.entries.len() + place) as u32;
        }
        Ok(())
    }

    /// The median width of a sample of `entries`.
    pub fn median_width(&self) -> f64 {
        const SAMPLE: usize = 31;
        let mut widths = [0.0; SAMPLE];
        let count = self.entries.len().min(SAMPLE);
        for (index, width) in widths[..count].iter_mut().enumerate() {
            *width = self.entries[index * self.entries.len() / count].aabb.width();
        }
        let at_most = |width: f64| widths[..count].iter().filter(|&&other| other <= width).count();
        let upper_half = widths[..count].iter().filter(|&&width| 2 * at_most(width) >= count);
        upper_half.copied().reduce(f64::min).unwrap_or(0.0)
    }

    /// Puts the boxes up to `widest` in the grid, and the rest in the sweep.
    fn divide(&mut self, widest: f64) -> Result<()> {
        self.sweep.entries.clear();
        let (mut cell, mut corners) = (self.least_cell, Aabb::empty());
        for entry in &mut self.entries {
            let width = entry.aabb.width();
            if width <= widest {
                entry.bucket = 0;
                cell = greater(cell, width);
                corners = corners.union(&Aabb::at(entry.aabb.min));
            } else {
                entry.bucket = grid::ELSEWHERE;
                push(&mut self.sweep.entries, *entry)?;
            }
        }
        self.grid.lay_out(cell, &corners, self.entries.len() - self.sweep.entries.len());
        self.grid.fill(&mut self.entries, &mut self.places)
    }

    /// Hands every overlapping pair to `sink`. No box may have moved since the build.
    pub fn pairs(&mut self, sink: &mut PairSink) -> Result<()> {
        self.grid.pairs(&mut self.batch, sink)?;
        for (place, entry) in self.sweep.entries.iter().enumerate() {
            self.slots.count = 0;
            self.sweep.later_overlaps(place, &mut self.slots);
            self.grid.query(&entry.aabb, &mut self.slots);
            self.batch.clear();
            reserve(&mut self.batch, self.slots.count)?;
            self.batch.extend(self.slots.found().iter().map(|&other| [entry.slot, other]));
            sink(&self.batch)?;
        }
        Ok(())
    }

    /// The slots of the boxes that overlap `aabb`.
    pub fn query(&mut self, aabb: &Aabb<V>) -> Result<&[u32]> {
        if self.displaced_tests > 64 * self.entries.len() as u64 {
            self.rebuild()?;
        }
        self.slots.count = 0;
        self.grid.query(aabb, &mut self.slots);
        self.sweep.query(aabb, &mut self.slots);
        self.slots.collect(&self.displaced, aabb);
        self.displaced_tests += self.displaced.len() as u64;
        Ok(self.slots.found())
    }

    /// Builds anew, once testing the displaced boxes has cost as much as that does.
    fn rebuild(&mut self) -> Result<()> {
        self.entries.clear();
        for entries in [&self.grid.entries, &self.sweep.entries, &self.displaced] {
            self.entries.extend(entries.iter().filter(|entry| entry.aabb.min[0] != f64::INFINITY));
        }
        self.build(self.places.len(), self.least_cell)
    }

    /// The box of a slot, which must be in the index.
    #[inline]
    pub fn aabb(&mut self, slot: u32) -> &mut Aabb<V> {
        let place = self.places[slot as usize] as usize;
        let (in_grid, in_sweep) = (self.grid.entries.len(), self.sweep.entries.len());
        match place.checked_sub(in_grid) {
            None => &mut self.grid.entries[place].aabb,
            Some(place) if place < in_sweep => &mut self.sweep.entries[place].aabb,
            Some(place) => &mut self.displaced[place - in_sweep].aabb,
        }
    }

    /// Makes the box of a slot cover `aabb`.
    pub fn update(&mut self, slot: u32, aabb: &Aabb<V>) -> Result<()> {
        debug_assert!(aabb.min.min(aabb.max) == aabb.min, "the box is inside out");
        let place = self.places[slot as usize] as usize;
        let first_displaced = self.grid.entries.len() + self.sweep.entries.len();
        if self.aabb(slot).contains(aabb) {
            return Ok(());
        }
        if place >= first_displaced || self.grid.can_hold(place, aabb) {
            *self.aabb(slot) = *aabb;
            return Ok(());
        }
        reserve(&mut self.displaced, 1)?;
        *self.aabb(slot) = Aabb::empty();
        self.places[slot as usize] = (first_displaced + self.displaced.len()) as u32;
        self.displaced.push(Entry::new(*aabb, slot));
        Ok(())
    }
}

#[cfg(test)]
mod tests;
