//! Indexes bodies in groups, so that a heap of bodies which cannot meet each other costs no pairs.

use super::entry::Entry;
use super::index::Index;
use crate::bodies::Filter;
use crate::error::{Result, push, resize};
use crate::geometry::Aabb;
use crate::math::Vector;

/// The only group whose members may meet each other.
pub(super) const GENERAL: usize = 0;
/// Bodies with no size. In each later group, no member's layers meet another's.
const POINTS: usize = 1;
pub(super) const GROUPS: usize = 8;

#[derive(Default)]
pub(super) struct Groups<V> {
    pub indexes: [Index<V>; GROUPS],
    /// By group, the union of its members' layers.
    layers: [u32; GROUPS],
    /// By group, the union of the layers that its members meet.
    masks: [u32; GROUPS],
    /// By group, a bit for each group that it may meet.
    partners: [u8; GROUPS],
    /// By slot, its group, unless it can meet nothing.
    membership: Vec<Option<u8>>,
}

impl<V: Vector> Groups<V> {
    pub fn clear(&mut self, slots: usize) -> Result<()> {
        self.indexes.iter_mut().for_each(|index| index.entries.clear());
        (self.layers, self.masks) = ([0; GROUPS], [0; GROUPS]);
        self.membership.clear();
        resize(&mut self.membership, slots, None)
    }

    #[inline(always)]
    pub fn insert(&mut self, slot: usize, aabb: Aabb<V>, size: f64, filter: &Filter) -> Result<()> {
        let Filter { layer, collides_with, .. } = *filter;
        let stays_inert = |&group: &usize| {
            (self.layers[group] | layer) & (self.masks[group] | collides_with) == 0
        };
        let group = if size == 0.0 {
            POINTS
        } else if layer & collides_with != 0 {
            GENERAL
        } else {
            (POINTS + 1..GROUPS).find(stays_inert).unwrap_or(GENERAL)
        };
        self.layers[group] |= layer;
        self.masks[group] |= collides_with;
        self.membership[slot] = Some(group as u8);
        push(&mut self.indexes[group].entries, Entry::new(aabb, slot as u32))
    }

    /// Builds the index of each group that can meet anything.
    pub fn build(&mut self) -> Result<()> {
        let mut cell = 0.0;
        // Points come last, since their cells are as wide as the boxes that will look for them.
        for group in (0..GROUPS).filter(|&group| group != POINTS).chain([POINTS]) {
            let meets = |&other: &usize| {
                (other != group || group == GENERAL)
                    && self.layers[group] & self.masks[other] != 0
                    && self.layers[other] & self.masks[group] != 0
            };
            self.partners[group] = (0..GROUPS).filter(meets).map(|other| 1 << other).sum();
            let index = &mut self.indexes[group];
            if self.partners[group] == 0 {
                index
                    .entries
                    .drain(..)
                    .for_each(|entry| self.membership[entry.slot as usize] = None);
                continue;
            }
            index.build(self.membership.len(), if group == POINTS { cell } else { 0.0 })?;
            if self.layers[POINTS] != 0 {
                cell = index.median_width().max(cell);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn group_of(&self, slot: u32) -> Option<usize> {
        self.membership[slot as usize].map(usize::from)
    }

    /// The groups that members of `group` may meet.
    #[inline]
    pub fn partners(&self, group: usize) -> impl Iterator<Item = usize> + use<V> {
        let bits = self.partners[group];
        (0..(u8::BITS - bits.leading_zeros()) as usize).filter(move |other| bits >> other & 1 == 1)
    }
}
