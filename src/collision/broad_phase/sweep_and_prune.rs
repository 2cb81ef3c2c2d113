//! Sweep and prune, for boxes of any mix of sizes.

use super::entry::{Entry, Hits};
use crate::error::{Result, reserve, resize};
use crate::geometry::Aabb;
use crate::math::{Vector, ordered_bits};
use std::ops::Range;

/// A query tests this many neighbouring entries without dividing them further.
const LEAF: usize = 16;

#[derive(Default)]
pub(super) struct SweepAndPrune<V> {
    /// After [`sort`](Self::sort), in the order of their least coordinate on `axis`.
    pub entries: Vec<Entry<V>>,
    axis: usize,
    /// An interval tree over the entries. The middle place of each range that halving gives
    /// holds the least and the greatest coordinate in that range.
    reaches: Vec<[f64; 2]>,
    order: Vec<(u64, u32)>,
    unsorted: Vec<Entry<V>>,
}

impl<V: Vector> SweepAndPrune<V> {
    /// Sorts the entries along the axis on which they are most spread.
    pub fn sort(&mut self) -> Result<()> {
        let count = self.entries.len();
        self.axis = self.clearest_axis();
        self.order.clear();
        reserve(&mut self.order, count)?;
        let keys = self.entries.iter().map(|entry| ordered_bits(entry.aabb.min[self.axis]));
        self.order.extend(keys.zip(0..));
        self.order.sort_unstable();
        std::mem::swap(&mut self.entries, &mut self.unsorted);
        self.entries.clear();
        reserve(&mut self.entries, count)?;
        self.entries.extend(self.order.iter().map(|&(_, from)| self.unsorted[from as usize]));
        resize(&mut self.reaches, count, [0.0; 2])?;
        if count > LEAF {
            self.measure(0..count);
        }
        Ok(())
    }

    /// The axis on which the fewest of a sample of pairs overlap. Unlike a variance, that count
    /// is not swayed by one far body.
    fn clearest_axis(&self) -> usize {
        let sample =
            || self.entries.iter().step_by(self.entries.len() / 32 + 1).map(|entry| entry.aabb);
        let overlaps = |&axis: &usize| -> usize {
            let within = |a: Aabb<V>| {
                sample().filter(move |b| (a.min[axis]..=a.max[axis]).contains(&b.min[axis]))
            };
            sample().map(|a| within(a).count()).sum()
        };
        if self.entries.len() > 2 * LEAF {
            (0..V::DIM).min_by_key(overlaps).unwrap_or(0)
        } else {
            0
        }
    }

    /// Fills in the tree over `places`, and returns their greatest coordinate.
    fn measure(&mut self, places: Range<usize>) -> f64 {
        if places.len() <= LEAF {
            let ends = self.entries[places].iter().map(|entry| entry.aabb.max[self.axis]);
            return ends.fold(f64::NEG_INFINITY, f64::max);
        }
        let middle = places.start + places.len() / 2;
        let end = self.measure(places.start..middle).max(self.measure(middle..places.end));
        self.reaches[middle] = [self.entries[places.start].aabb.min[self.axis], end];
        end
    }

    /// Appends the slots of the later entries that overlap the one at `place`.
    pub fn later_overlaps(&self, place: usize, slots: &mut Hits) {
        let (aabb, later) = (&self.entries[place].aabb, &self.entries[place + 1..]);
        let count = later.partition_point(|other| other.aabb.min[self.axis] <= aabb.max[self.axis]);
        slots.collect(&later[..count], aabb);
    }

    /// Appends the slots of the boxes that overlap `aabb`.
    #[inline]
    pub fn query(&self, aabb: &Aabb<V>, slots: &mut Hits) {
        if !self.entries.is_empty() {
            self.descend(0..self.entries.len(), aabb, slots);
        }
    }

    fn descend(&self, places: Range<usize>, aabb: &Aabb<V>, slots: &mut Hits) {
        if places.len() <= LEAF {
            return slots.collect(&self.entries[places], aabb);
        }
        let middle = places.start + places.len() / 2;
        let [start, end] = self.reaches[middle];
        if start <= aabb.max[self.axis] && aabb.min[self.axis] <= end {
            self.descend(places.start..middle, aabb, slots);
            self.descend(middle..places.end, aabb, slots);
        }
    }
}
