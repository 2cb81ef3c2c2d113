//! The interaction lists of a traversal. Candidates are classified four at a time, with no branch
//! on the outcome.

use super::acceptance::{AcceptanceCriterion, Outcomes};
use super::cell::Cell;
use super::lanes::LANES;
use super::m2l::Pairs;
use super::scratch::lengthen;
use crate::error::Result;
use crate::math::lanes::interleave;
use bytemuck::cast;
use std::ops::Range;
use wide::{i8x16, i32x4, u32x4};

/// Lists are written four or eight at a time, whatever is then counted, so they need this slack.
const SLACK: usize = 2 * LANES;

#[derive(Default)]
pub(super) struct InteractionLists {
    /// The lists along the present path. Depths of the tree use the two stacks alternately, so that
    /// a cell can extend the list that it reads while it writes another.
    pub stacks: [Vec<u32>; 2],
    /// Cells that were set aside because one of the pair is a wide leaf and the other populous.
    pub unbalanced: Vec<u32>,
    /// Both sides of the pairs that wait for a full batch.
    accepted: [Vec<u32>; 2],
    waiting: usize,
}

impl InteractionLists {
    pub fn clear(&mut self) {
        self.waiting = 0;
        self.unbalanced.clear();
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

    /// Tests the `unread` cells of one stack against cell `index`. Each is accepted, or is replaced
    /// by its children, or is put on the other stack at `kept`. Returns the new `kept`.
    #[inline(never)]
    pub fn classify(
        &mut self,
        criterion: &AcceptanceCriterion,
        cells: &[Cell],
        index: u32,
        stack: usize,
        mut unread: Range<usize>,
        mut kept: usize,
    ) -> usize {
        debug_assert!(stack < 2 && unread.end <= self.stacks[stack].len());
        let cell = &cells[index as usize];
        let [even, odd] = &mut self.stacks;
        let (list, for_children) =
            if stack == 0 { (&mut even[..], &mut odd[..]) } else { (&mut odd[..], &mut even[..]) };
        let [ours, theirs] = &mut self.accepted;
        let (theirs, ours, mut waiting) = (&mut theirs[..ours.len()], &mut ours[..], self.waiting);
        let (test, last) = (criterion.test_for(cell), u32x4::splat(cells.len() as u32 - 1));
        while !unread.is_empty() {
            let len = unread.len().min(4);
            // Spare lanes hold any number.
            let candidates: i32x4 = cast(u32x4::from(*run::<4>(list, unread.start)).min(last));
            unread.start += len;
            let (indices, live) = (candidates.to_array(), (1 << len) - 1);
            let other = |at: usize| &cells[indices[at] as usize];
            let outcomes = test.of([other(0), other(1), other(2), other(3)]);
            let (mut accepted, mut rejected) =
                (live & outcomes.accepted, live & !outcomes.accepted);
            if live & outcomes.rare != 0 {
                (accepted, rejected) = classify_rare(
                    criterion,
                    cells,
                    cell,
                    &candidates.to_array()[..len],
                    // A copy made here lets the original stay in registers.
                    Outcomes { ..outcomes },
                    &mut self.unbalanced,
                );
            }
            let (split, keep) = (rejected & outcomes.splits, rejected & !outcomes.splits);
            *run::<4>(ours, waiting) = [index; 4];
            *run::<4>(theirs, waiting) = cast(compress(candidates, accepted));
            *run::<4>(for_children, kept) = cast(compress(candidates, keep));
            let children = compress(outcomes.children, split);
            let [first, second] = interleave(cast(children), cast(children + i32x4::ONE));
            *run::<8>(list, unread.end) = cast([first, second]);
            waiting += accepted.count_ones() as usize;
            kept += keep.count_ones() as usize;
            unread.end += 2 * split.count_ones() as usize;
        }
        self.waiting = waiting;
        kept
    }

    /// The number of accepted pairs that wait.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// Forgets the pairs that were accepted since `waiting` of them waited.
    pub fn forget_since(&mut self, waiting: usize) {
        self.waiting = waiting;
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

/// Decides the rare cases one by one, and sets the unbalanced `aside`. Returns the masks of the
/// accepted and of the other rejected.
#[inline(never)]
fn classify_rare(
    criterion: &AcceptanceCriterion,
    cells: &[Cell],
    cell: &Cell,
    others: &[i32],
    outcomes: Outcomes,
    aside: &mut Vec<u32>,
) -> (u32, u32) {
    let (mut accepted, mut rejected) = (0, 0);
    for (lane, &other) in others.iter().enumerate() {
        let bit = 1 << lane;
        let mut accepts = outcomes.accepted & bit != 0;
        if outcomes.needs_check & bit != 0 {
            accepts = criterion.accepts_exactly(cell, &cells[other as usize], accepts);
        }
        if accepts {
            accepted |= bit;
        } else if criterion.is_unbalanced(cell, &cells[other as usize]) {
            aside.push(other as u32);
        } else {
            rejected |= bit;
        }
    }
    (accepted, rejected)
}

#[inline(always)]
fn run<const LEN: usize>(list: &mut [u32], at: usize) -> &mut [u32; LEN] {
    // This shows the compiler that the end cannot overflow, which saves a check.
    let at = at & (usize::MAX >> 2);
    &mut list[at..at + LEN].as_chunks_mut().0[0]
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
