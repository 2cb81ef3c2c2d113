//! What one part adds up. An interaction is mutual, so a part also finds terms for the cells of other
//! parts. It keeps those in ghost cells, which are added to the real ones in the order of the parts.

use super::scratch::lengthen;
use crate::error::{Result, push, reserve, resize};
use bytemuck::Zeroable;
use std::ops::{Add, Range};

const NOWHERE: u32 = u32::MAX;

/// A run of values for each cell: first for the part's own, and then for ghosts as they are met.
#[derive(Default)]
pub(super) struct Sums<T> {
    pub values: Vec<T>,
    /// By cell, where its run starts.
    places: Vec<u32>,
    own: Range<usize>,
    ghosts: Vec<u32>,
}

/// The runs of a part's ghosts, one after another.
#[derive(Default)]
pub(super) struct Ghosts<T> {
    cells: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Zeroable> Sums<T> {
    /// Starts from `len` zeros for the `own` cells, each at its `place`, in a tree of so many `cells`.
    pub fn start(
        &mut self,
        cells: usize,
        own: Range<usize>,
        len: usize,
        place: impl Fn(usize) -> usize,
    ) -> Result<()> {
        self.places[self.own.clone()].fill(NOWHERE);
        for ghost in self.ghosts.drain(..) {
            self.places[ghost as usize] = NOWHERE;
        }
        if self.places.len() < cells {
            resize(&mut self.places, cells, NOWHERE)?;
        }
        self.own = own.clone();
        own.for_each(|cell| self.places[cell] = place(cell) as u32);
        self.values.clear();
        lengthen(&mut self.values, len)
    }

    /// Where the `len` values of `cell` start.
    #[inline(always)]
    pub fn place(&mut self, cell: u32, len: usize) -> Result<u32> {
        match self.places[cell as usize] {
            NOWHERE => self.add_ghost(cell, len),
            place => Ok(place),
        }
    }

    #[inline(never)]
    fn add_ghost(&mut self, cell: u32, len: usize) -> Result<u32> {
        let place = self.values.len();
        lengthen(&mut self.values, place + len)?;
        push(&mut self.ghosts, cell)?;
        self.places[cell as usize] = place as u32;
        Ok(place as u32)
    }

    /// Copies the sums out, over what was there.
    pub fn finish(&self, own: &mut [T], ghosts: &mut Ghosts<T>) -> Result<()> {
        let (ours, theirs) = self.values.split_at(own.len());
        own.copy_from_slice(ours);
        replace(&mut ghosts.cells, &self.ghosts)?;
        replace(&mut ghosts.values, theirs)
    }
}

fn replace<T: Copy>(list: &mut Vec<T>, items: &[T]) -> Result<()> {
    list.clear();
    reserve(list, items.len())?;
    list.extend_from_slice(items);
    Ok(())
}

impl<T: Copy + Add<Output = T>> Ghosts<T> {
    /// Adds each run to the `place` of its cell among `totals`.
    pub fn add_to(&self, totals: &mut [T], place: impl Fn(usize) -> Range<usize>) {
        let mut values = self.values.iter();
        for &cell in &self.cells {
            for (total, &value) in totals[place(cell as usize)].iter_mut().zip(&mut values) {
                *total = *total + value;
            }
        }
    }
}
