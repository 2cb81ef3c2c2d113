//! Bounding boxes of which most never change, so that a change costs no pass over them all.

use super::{Aabb, AabbTree};
use crate::error::{Result, out_of_memory, push};
use crate::math::Vector;
use rustc_hash::FxHashMap;

/// The bulk is built anew once the recent items have cost this many times as much as that does.
const REBUILD_COST_RATIO: usize = 4;

/// A large tree that stays as it was built, and a small one of the items that have changed since.
#[derive(Default)]
pub(crate) struct TwoLevelTree<V> {
    bulk: AabbTree<V>,
    /// The items for which the bulk does not count, and whether each is among the recent ones. It
    /// is only ever looked up.
    changed: FxHashMap<u32, bool>,
    recent: AabbTree<V>,
    recent_items: Vec<u32>,
    /// How many were recent from the start.
    under_way: usize,
    /// How many more items may be handled by updates before the whole should be built anew.
    budget: usize,
}

impl<V: Vector> TwoLevelTree<V> {
    /// Replaces the items. `aabb_of` gives the box of each. Those that are `under_way` will soon
    /// change, and are left out of the bulk.
    pub fn set_items(
        &mut self,
        items: &mut dyn Iterator<Item = u32>,
        under_way: &dyn Fn(u32) -> bool,
        aabb_of: &dyn Fn(u32) -> Aabb<V>,
    ) -> Result<()> {
        self.changed.clear();
        self.recent_items.clear();
        self.budget = 0;
        let mut settled = Vec::new();
        for item in items {
            if under_way(item) {
                self.changed.try_reserve(1).map_err(|_| out_of_memory())?;
                self.changed.insert(item, true);
                push(&mut self.recent_items, item)?;
            } else {
                push(&mut settled, item)?;
            }
        }
        self.bulk.set_items(settled.iter().copied(), aabb_of)?;
        self.recent.set_items(self.recent_items.iter().copied(), aabb_of)?;
        self.under_way = self.recent_items.len();
        self.budget = REBUILD_COST_RATIO * (settled.len() + self.under_way) + 64;
        Ok(())
    }

    /// Whether [`Self::set_items`] is due, in the place of an update.
    pub fn needs_rebuild(&self) -> bool {
        self.budget == 0
    }

    /// Takes in the items that were added, moved or removed. `holds` says whether one now belongs.
    pub fn update(
        &mut self,
        changed: &mut dyn Iterator<Item = u32>,
        holds: &dyn Fn(u32) -> bool,
        aabb_of: &dyn Fn(u32) -> Aabb<V>,
    ) -> Result<()> {
        // A failure leaves the tree in need of a rebuild.
        let (budget, known) = (std::mem::take(&mut self.budget), self.recent_items.len());
        let (mut changes, mut has_same_items) = (0, true);
        for item in changed {
            let was_recent = self.changed.get(&item) == Some(&true);
            let is_recent = holds(item);
            if !(was_recent && is_recent) {
                self.changed.try_reserve(1).map_err(|_| out_of_memory())?;
                self.changed.insert(item, is_recent);
            }
            if is_recent != was_recent {
                push(&mut self.recent_items, item)?;
                has_same_items = false;
            }
            changes += 1;
        }
        if has_same_items {
            self.recent.update(changes, aabb_of);
        } else {
            self.recent_items.retain(|&item| holds(item));
            self.recent_items.sort_unstable();
            self.recent_items.dedup();
            self.recent.set_items(self.recent_items.iter().copied(), aabb_of)?;
        }
        // Items that keep changing would be back among the recent ones at once.
        let idle = if changes > 0 { known.saturating_sub(changes.max(self.under_way)) } else { 0 };
        self.budget = budget.saturating_sub(idle + usize::from(!has_same_items));
        Ok(())
    }

    /// Visits every item whose box overlaps `aabb`. The order depends on the tree's history.
    #[inline]
    pub fn query(&self, aabb: &Aabb<V>, visit: impl FnMut(u32)) {
        self.search(|other| other.overlaps(aabb), visit);
    }

    /// The same for every item whose box passes a test, as in [`AabbTree::search`].
    #[inline]
    pub fn search(&self, passes: impl Fn(&Aabb<V>) -> bool + Copy, mut visit: impl FnMut(u32)) {
        for (tree, is_bulk) in [(&self.bulk, true), (&self.recent, false)] {
            tree.search(passes, |item| {
                if !(is_bulk && self.changed.contains_key(&item)) {
                    visit(item);
                }
            });
        }
    }
}
