//! What the broad phase stores, and how it hands on what it finds.

use crate::error::Result;
use crate::geometry::Aabb;
use crate::math::Vector;

/// A box, and the slot of its body.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry<V> {
    pub aabb: Aabb<V>,
    pub slot: u32,
    /// The grid's bucket for it.
    pub bucket: u32,
}

impl<V> Entry<V> {
    pub fn new(aabb: Aabb<V>, slot: u32) -> Self {
        Self { aabb, slot, bucket: 0 }
    }
}

/// Receives overlapping pairs of slots, some at a time.
pub(super) type PairSink<'a> = dyn FnMut(&[[u32; 2]]) -> Result<()> + 'a;

/// The answer to a query, with room for every box and one more.
#[derive(Default)]
pub(super) struct Hits {
    pub buffer: Vec<u32>,
    pub count: usize,
}

impl Hits {
    /// Appends those of `entries` that overlap `aabb`, without a branch to mispredict.
    #[inline(always)]
    pub fn collect<V: Vector>(&mut self, entries: &[Entry<V>], aabb: &Aabb<V>) {
        let (buffer, mut count) = (&mut self.buffer[..], self.count);
        for entry in entries {
            buffer[count] = entry.slot;
            count += usize::from(entry.aabb.overlaps(aabb));
        }
        self.count = count;
    }

    pub fn found(&self) -> &[u32] {
        &self.buffer[..self.count]
    }
}
