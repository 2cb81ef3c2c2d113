//! Ids that stay with their bodies while the bodies' places in the buffers change.

use crate::error::{Error, ErrorCode, Result, out_of_memory, reserve};
use rustc_hash::FxHashMap;

/// Names a body. Ids count from 0 in order of creation, and are never reused.
pub type BodyId = u32;

/// Names a joint, in the same way.
pub type JointId = u32;

/// The id of each body, and the way back from an id to its place.
#[derive(Clone, Default)]
pub(crate) struct Ids {
    by_index: Vec<BodyId>,
    /// The place of each body whose id differs from it. Only ever looked up, never iterated.
    displaced: FxHashMap<BodyId, u32>,
    next: BodyId,
}

impl Ids {
    pub fn as_slice(&self) -> &[BodyId] {
        &self.by_index
    }

    /// The id that the next new body gets.
    pub fn next(&self) -> BodyId {
        self.next
    }

    /// Makes sure that no new body gets an id below `next`.
    pub fn skip_to(&mut self, next: BodyId) {
        self.next = self.next.max(next);
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Option<usize> {
        if self.by_index.get(id as usize) == Some(&id) {
            return Some(id as usize);
        }
        self.displaced.get(&id).map(|&index| index as usize)
    }

    /// The place of a body that a user has named.
    pub fn index_of(&self, id: BodyId) -> Result<usize> {
        self.find(id).ok_or_else(|| {
            let cause = if id < self.next { "it was removed" } else { "none was made with it" };
            Error::new(ErrorCode::UnknownBody, format!(": no body has id {id}; {cause}"))
        })
    }

    /// Appends `id`, which must be new.
    pub fn push(&mut self, id: BodyId) -> Result<()> {
        if id == BodyId::MAX {
            return Err(Error::limit(format!(": ids must be below {id}; start a new simulation")));
        }
        if id < self.next && self.find(id).is_some() {
            return Err(Error::invalid(format!("must be unique, but {id} is taken")).at("id"));
        }
        reserve(&mut self.by_index, 1)?;
        let index = self.by_index.len() as u32;
        if id != index {
            self.displaced.try_reserve(1).map_err(|_| out_of_memory())?;
            self.displaced.insert(id, index);
        }
        self.by_index.push(id);
        self.skip_to(id + 1);
        Ok(())
    }

    /// Appends `count` new ids.
    pub(super) fn extend(&mut self, count: usize) -> Result<()> {
        reserve(&mut self.by_index, count)?;
        let end = u64::from(self.next) + count as u64;
        if self.next as usize != self.by_index.len() || end > u64::from(BodyId::MAX) {
            return (0..count).try_for_each(|_| self.push(self.next));
        }
        // Each is its own place, as in any scene that has lost no body.
        self.by_index.extend(self.next..end as BodyId);
        self.next = end as BodyId;
        Ok(())
    }

    /// Takes back the ids past the first `count`, and hands out `next` again.
    pub(super) fn rewind(&mut self, count: usize, next: BodyId) {
        for id in self.by_index.drain(count..) {
            self.displaced.remove(&id);
        }
        self.next = next;
    }

    pub(super) fn swap_remove(&mut self, index: usize) {
        self.displaced.remove(&self.by_index.swap_remove(index));
        if let Some(&moved) = self.by_index.get(index) {
            self.displaced.insert(moved, index as u32);
        }
    }
}
