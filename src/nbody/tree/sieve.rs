//! Sorts the cells that one cell must meet, four at a time and with no branch on the outcome.

use super::cell::Cell;
use super::criterion::{Criterion, Verdicts};
use super::far::Pairs;
use super::lanes::LANES;
use super::scratch::lengthen;
use crate::error::Result;
use crate::math::lanes::{after, interleave};
use bytemuck::cast;
use std::ops::Range;
use wide::{i8x16, i32x4};

/// Lists are written four or eight at a time, whatever is then counted, so they need this slack.
const SLACK: usize = 2 * LANES;

#[derive(Default)]
pub(super) struct Sieve {
    /// The lists along the present path. Generations take turns, so that a cell can extend the
    /// list that it reads while it writes another.
    pub stacks: [Vec<u32>; 2],
    /// Cells that were set aside because a wide leaf faces a crowd.
    pub lopsided: Vec<u32>,
    /// Both sides of the pairs that wait for a full batch.
    accepted: [Vec<u32>; 2],
    waiting: usize,
}

impl Sieve {
    pub fn clear(&mut self) {
        self.waiting = 0;
        self.lopsided.clear();
    }

    /// No list is longer than there are `cells`, so with this room above `top` none runs out.
    #[inline]
    pub fn make_room(&mut self, top: usize, cells: usize) -> Result<()> {
        let room = top + cells + SLACK;
        if self.stacks[1].len() < room {
            for list in self.accepted.iter_mut().chain(&mut self.stacks) {
                lengthen(list, room + room / 8)?;
            }
        }
        Ok(())
    }

    /// Judges the `unread` cells of one stack against cell `index`. Each is accepted, or has its
    /// children join the unread, or is put on the other stack at `kept`. Returns the new `kept`.
    #[inline(never)]
    pub fn sift(
        &mut self,
        criterion: &Criterion,
        cells: &[Cell],
        index: u32,
        stack: usize,
        mut unread: Range<usize>,
        mut kept: usize,
    ) -> usize {
        let cell = &cells[index as usize];
        let [even, odd] = &mut self.stacks;
        let (list, bequest) =
            if stack == 0 { (&mut even[..], &mut odd[..]) } else { (&mut odd[..], &mut even[..]) };
        let [ours, theirs] = &mut self.accepted;
        let (ours, theirs, mut waiting) = (&mut ours[..], &mut theirs[..], self.waiting);
        while !unread.is_empty() {
            let len = unread.len().min(4);
            let candidates =
                cast::<_, i32x4>(*four(list, unread.start)) & !cast::<_, i32x4>(after(len - 1));
            unread.start += len;
            let (indices, live) = (candidates.to_array(), (1 << len) - 1);
            let other = |at: usize| &cells[indices[at] as usize];
            let verdicts = criterion.judge(cell, [other(0), other(1), other(2), other(3)]);
            let (mut accepted, mut refused) = (live & verdicts.accepted, live & !verdicts.accepted);
            if (live & verdicts.doubtful) | (refused & verdicts.lopsided) != 0 {
                (accepted, refused) = settle(
                    criterion,
                    cells,
                    cell,
                    &candidates.to_array()[..len],
                    // A copy made here lets the original stay in registers.
                    Verdicts { ..verdicts },
                    &mut self.lopsided,
                );
            }
            let (split, keep) = (refused & verdicts.splits, refused & !verdicts.splits);
            *four(ours, waiting) = [index; 4];
            *four(theirs, waiting) = cast(compress(candidates, accepted));
            *four(bequest, kept) = cast(compress(candidates, keep));
            let children = compress(verdicts.children, split);
            let [first, second] = interleave(cast(children), cast(children + i32x4::ONE));
            *four(list, unread.end) = cast(first);
            *four(list, unread.end + 4) = cast(second);
            waiting += accepted.count_ones() as usize;
            kept += keep.count_ones() as usize;
            unread.end += 2 * split.count_ones() as usize;
        }
        self.waiting = waiting;
        kept
    }

    /// Takes up to sixteen accepted pairs, and their number, if at least `least` wait.
    #[inline]
    pub fn take_batch(&mut self, least: usize) -> Option<(Pairs<'_>, usize)> {
        let len = Some(self.waiting.min(LANES)).filter(|&len| len >= least)?;
        self.waiting -= len;
        let pairs = self.accepted.each_mut().map(|side| {
            let side = &mut side[self.waiting..].as_chunks_mut::<LANES>().0[0];
            // Spare lanes repeat a real pair, so that their numbers stay finite.
            let first = side[0];
            side[len..].fill(first);
            &*side
        });
        Some((pairs, len))
    }
}

/// Decides the rare cases one by one, and sets the lopsided `aside`. Returns the masks of the
/// accepted and of the other refused.
#[inline(never)]
fn settle(
    criterion: &Criterion,
    cells: &[Cell],
    cell: &Cell,
    others: &[i32],
    verdicts: Verdicts,
    aside: &mut Vec<u32>,
) -> (u32, u32) {
    let (mut accepted, mut refused) = (0, 0);
    for (lane, &other) in others.iter().enumerate() {
        let bit = 1 << lane;
        let mut accepts = verdicts.accepted & bit != 0;
        if verdicts.doubtful & bit != 0 {
            accepts = criterion.accepts_with_care(cell, &cells[other as usize], accepts);
        }
        if accepts {
            accepted |= bit;
        } else if verdicts.lopsided & bit != 0 {
            aside.push(other as u32);
        } else {
            refused |= bit;
        }
    }
    (accepted, refused)
}

#[inline(always)]
fn four(list: &mut [u32], at: usize) -> &mut [u32; 4] {
    &mut list[at..at + 4].as_chunks_mut().0[0]
}

/// Moves the lanes that `mask` names to the front.
#[inline(always)]
fn compress(values: i32x4, mask: u32) -> i32x4 {
    static BYTES: [[u32; 4]; 16] = {
        let mut table = [[0; 4]; 16];
        let mut at = 0;
        while at < 64 {
            let (mask, lane) = (at / 4, at % 4);
            let place = (mask & ((1 << lane) - 1) as usize).count_ones() as usize;
            table[mask][place] = 0x0302_0100 + 0x0404_0404 * lane as u32;
            at += 1;
        }
        table
    };
    cast(cast::<_, i8x16>(values).shuffle_zeroing(cast(BYTES[mask as usize & 15])))
}
