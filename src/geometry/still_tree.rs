//! The bounding boxes of the bodies that stand still, kept from step to step.

use super::{Aabb, TwoLevelTree};
use crate::bodies::{Bodies, BodyId, EditMark};
use crate::error::Result;
use crate::math::Vector;

#[derive(Default)]
pub(crate) struct StillTree<V> {
    /// Its items are ids, since the rows of still bodies change when others are removed.
    tree: TwoLevelTree<V>,
    seen: EditMark,
}

impl<V: Vector> StillTree<V> {
    /// Takes in the edits since the last call. `aabb_of` gives the box of the body in a row.
    pub fn refresh(
        &mut self,
        bodies: &Bodies<V>,
        aabb_of: &dyn Fn(usize) -> Aabb<V>,
    ) -> Result<()> {
        let row_of = |id| bodies.ids.find(id).filter(|&row| bodies.is_still(row));
        let aabb_of = &|id| row_of(id).map_or(Aabb::empty(), aabb_of);
        match bodies.still_edits(std::mem::take(&mut self.seen)) {
            Some([]) => {}
            Some(edits) if !self.tree.needs_rebuild() => {
                let mut ids = edits.iter().filter(|edit| !edit.is_new_row).map(|edit| edit.id);
                self.tree.update(&mut ids, &|id| row_of(id).is_some(), aabb_of)?
            }
            _ => self.tree.set_items(
                &mut bodies.still_rows().map(|row| bodies.id(row)),
                &|_| false,
                aabb_of,
            )?,
        }
        self.seen = bodies.edit_mark();
        Ok(())
    }

    /// Visits every still body whose box overlaps `aabb`. The order depends on the tree's history.
    #[inline]
    pub fn query(&self, aabb: &Aabb<V>, visit: impl FnMut(BodyId)) {
        self.tree.query(aabb, visit);
    }

    /// The same for every one whose box passes a test, as in [`super::AabbTree::search`].
    #[inline]
    pub fn search(&self, passes: impl Fn(&Aabb<V>) -> bool + Copy, visit: impl FnMut(BodyId)) {
        self.tree.search(passes, visit);
    }
}
