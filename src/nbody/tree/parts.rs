//! The division of the tree among threads. It depends on the bodies alone, and so do the results.

use crate::error::Result;
use crate::parallel;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Some cells that are stored together: the top of the tree, or all below some of its cells.
#[derive(Clone, Default)]
pub(super) struct Part {
    pub cells: Range<usize>,
    /// The first of those whose parent is in this part too.
    pub below_roots: usize,
    pub bodies: Range<usize>,
    /// Its leaves' places in the list of leaves, where they are in the order of their bodies.
    pub leaves: Range<usize>,
}

#[derive(Default)]
pub(super) struct Partition {
    /// The top of the tree, which one thread works on before or after the rest.
    pub top: Part,
    /// Each body is in one of these, in order.
    pub parts: Vec<Part>,
}

impl Partition {
    /// About how many of `count` bodies a part has. Smaller parts share the work more evenly, but
    /// more pairs then span two of them.
    pub fn part_len(count: usize) -> usize {
        (count / 8).clamp(6000, 32_768)
    }

    /// Each part's share of `items`, which has one for each body.
    pub fn by_bodies<'a, T>(&self, items: &'a mut [T]) -> impl Iterator<Item = &'a mut [T]> {
        let mut rest = items;
        self.parts.iter().map_while(move |part| rest.split_off_mut(..part.bodies.len()))
    }

    /// Each part's share of `items`, which has `stride` for each cell.
    pub fn by_cells<'a, T>(
        &self,
        items: &'a mut [T],
        stride: usize,
    ) -> impl Iterator<Item = &'a mut [T]> {
        let mut rest = &mut items[self.top.cells.end * stride..];
        self.parts.iter().map_while(move |part| rest.split_off_mut(..part.cells.len() * stride))
    }
}

/// Working space for each thread that is at work. What it holds from before changes no result.
#[derive(Default)]
pub(super) struct Pool<T>(Mutex<Vec<Box<T>>>);

impl<T: Default> Pool<T> {
    pub fn lend<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let free = lock(&self.0).pop();
        let mut space = free.unwrap_or_default();
        let result = work(&mut space);
        lock(&self.0).push(space);
        result
    }
}

/// [`parallel::for_each`] for work that can run out of memory.
pub(super) fn try_each<T: Send>(
    parts: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Send + Sync,
) -> Result<()> {
    let outcome = Mutex::new(Ok(()));
    parallel::for_each(parts, |part| {
        if let Err(error) = work(part) {
            *lock(&outcome) = Err(error);
        }
    });
    outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
