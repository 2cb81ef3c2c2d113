//! The bounding-box trees of the queries. They are made when a query needs them, and no step reads
//! them.

use super::Placed;
use super::path::Path;
use crate::bodies::{Bodies, BodyId};
use crate::error::{Result, push};
use crate::geometry::{Aabb, AabbTree, StillTree};
use crate::math::Vector;
use std::sync::{Mutex, PoisonError};

/// The most bodies that may be added or edited before their tree is given up.
const MAX_LOOSE: usize = 256;

/// It is behind a lock, since queries only read their simulation.
#[derive(Default)]
pub(crate) struct QueryIndex<V>(Mutex<Trees<V>>);

#[derive(Default)]
struct Trees<V> {
    still: StillTree<V>,
    /// The other bodies, by id.
    moving: AabbTree<V>,
    /// The id of the first body made after `moving`; `None` if that is out of date.
    first_new: Option<BodyId>,
    /// The bodies that have been edited since.
    edited: Vec<BodyId>,
    /// The queries since `moving` went out of date, and those of the last such period that had any.
    queries: u32,
    earlier_queries: u32,
}

impl<V: Vector> QueryIndex<V> {
    fn trees(&mut self) -> &mut Trees<V> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Call this when any of the bodies that are not still may have moved.
    pub fn note_motion(&mut self) {
        self.trees().forget_moving();
    }

    /// Call this when one body may have changed.
    pub fn note_edit(&mut self, id: BodyId) {
        let trees = self.trees();
        if trees.first_new.is_some()
            && (trees.edited.len() == MAX_LOOSE || push(&mut trees.edited, id).is_err())
        {
            trees.forget_moving();
        }
    }

    /// In order, the rows of all bodies that `path` may meet, and perhaps of a few more.
    pub(super) fn rows_near(&self, bodies: &Bodies<V>, path: &Path<V>) -> Result<Vec<usize>> {
        let trees = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let aabb_of =
            |row| Placed::of(bodies, row).aabb::<V>().shifted(bodies.positions[row]).padded();
        trees.refresh(bodies, &aabb_of)?;

        let (mut rows, mut outcome) = (Vec::new(), Ok(()));
        let mut test = |row: usize| {
            if path.may_meet(&aabb_of(row)) && outcome.is_ok() {
                outcome = push(&mut rows, row as u64);
            }
        };
        if trees.first_new.is_none() {
            bodies.moving_rows().for_each(&mut test);
        }
        let visit: &mut dyn FnMut(BodyId) = &mut |id| bodies.ids.find(id).map_or((), &mut test);
        let passes = |aabb: &Aabb<V>| path.may_meet(aabb);
        if let Some(first_new) = trees.first_new {
            trees.edited.iter().copied().chain(first_new..bodies.ids.next()).for_each(&mut *visit);
            trees.moving.search(passes, &mut *visit);
        }
        trees.still.search(passes, visit);
        outcome?;
        rows.sort_unstable();
        rows.dedup();
        Ok(rows.into_iter().map(|row| row as usize).collect())
    }
}

impl<V: Vector> Trees<V> {
    fn forget_moving(&mut self) {
        if self.queries > 0 {
            self.earlier_queries = std::mem::take(&mut self.queries);
        }
        self.first_new = None;
        self.edited.clear();
    }

    fn refresh(&mut self, bodies: &Bodies<V>, aabb_of: &dyn Fn(usize) -> Aabb<V>) -> Result<()> {
        self.still.refresh(bodies, aabb_of)?;
        if self.first_new.is_some_and(|first| (bodies.ids.next() - first) as usize > MAX_LOOSE) {
            self.forget_moving();
        }
        // A tree costs about as much as a pass over the bodies for every two of its levels. It is
        // built if that many queries have come, or came last time. So one query a step among a
        // million stars pays for no tree.
        let levels = (bodies.len() - bodies.still_count()).max(1).ilog2();
        self.queries = self.queries.saturating_add(1);
        if self.first_new.is_none() && self.queries.max(self.earlier_queries) > levels / 2 {
            let aabb_of = |id| bodies.ids.find(id).map_or(Aabb::empty(), aabb_of);
            self.moving.set_items(bodies.moving_rows().map(|row| bodies.id(row)), &aabb_of)?;
            self.first_new = Some(bodies.ids.next());
        }
        Ok(())
    }
}
