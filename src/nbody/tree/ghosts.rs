//! Ghost cells. An interaction is mutual, so a part also finds terms for the cells of other parts.
//! It sums those in copies of its own, which are added to the real ones in the order of the parts.

use super::scratch::lengthen;
use crate::error::{Result, push};
use bytemuck::Zeroable;
use std::ops::{Add, Range};

/// One part's sums for the cells of others: a run of values for each.
#[derive(Default)]
pub(super) struct Ghosts<T> {
    /// Each cell, and where its run starts.
    runs: Vec<[u32; 2]>,
    pub values: Vec<T>,
}

impl<T: Copy + Zeroable + Add<Output = T>> Ghosts<T> {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.values.clear();
    }

    /// Adds each run to the `place` of its cell among `totals`.
    pub fn add_to(&self, totals: &mut [T], place: impl Fn(usize) -> Range<usize>) {
        for &[cell, start] in &self.runs {
            let values = &self.values[start as usize..];
            for (total, &value) in totals[place(cell as usize)].iter_mut().zip(values) {
                *total = *total + value;
            }
        }
    }
}

/// All that one part may add to. Places count through its own values, and then the ghosts'.
pub(super) struct Sums<'a, T> {
    pub own: &'a mut [T],
    /// Where `own` starts among the values of the whole tree.
    pub first: usize,
    pub ghosts: &'a mut Ghosts<T>,
    /// By cell, the number of its run. An entry counts only if that run names the cell, so this
    /// table is never cleared.
    pub run_of: &'a mut [u32],
}

impl<T: Zeroable> Sums<'_, T> {
    /// The place of the `len` values of `cell`, which in the whole tree are at `start`.
    #[inline(always)]
    pub fn place(&mut self, cell: u32, start: usize, len: usize) -> Result<usize> {
        let place = start.wrapping_sub(self.first);
        if place < self.own.len() {
            return Ok(place);
        }
        match self.ghosts.runs.get(self.run_of[cell as usize] as usize) {
            Some(&[owner, start]) if owner == cell => Ok(self.own.len() + start as usize),
            _ => self.add_ghost(cell, len),
        }
    }

    /// Both lists, for a loop that calls [`at`].
    #[inline(always)]
    pub fn lists(&mut self) -> [&mut [T]; 2] {
        [self.own, &mut self.ghosts.values]
    }

    #[inline(never)]
    fn add_ghost(&mut self, cell: u32, len: usize) -> Result<usize> {
        let Ghosts { runs, values } = self.ghosts;
        let start = values.len();
        self.run_of[cell as usize] = runs.len() as u32;
        push(runs, [cell, start as u32])?;
        lengthen(values, start + len)?;
        Ok(self.own.len() + start)
    }
}

/// The value at a place among a part's own values and its ghosts'.
#[inline(always)]
pub(super) fn at<'a, T>([own, ghosts]: &'a mut [&mut [T]; 2], place: u32) -> &'a mut T {
    let len = own.len();
    own.get_mut(place as usize).unwrap_or_else(|| &mut ghosts[place as usize - len])
}
