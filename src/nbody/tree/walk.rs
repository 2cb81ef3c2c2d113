//! Meets every pair of bodies once, in the largest cells that the criterion accepts.
//!
//! Each cell inherits from its parent a list of the cells that were too near. It accepts some,
//! replaces the larger ones by their children, and leaves the rest to its own children. What
//! remains at a leaf is summed body by body.

use super::cell::{Cell, SOURCES, TRACERS};
use super::criterion::Criterion;
use super::expansions::Expansions;
use super::lanes::{LANES, Point};
use super::near::Near;
use super::{Job, far};
use crate::error::{Result, reserve, resize};
use crate::nbody::lanes::interleave;
use bytemuck::cast;
use std::ops::Range;
use wide::{i8x16, i32x4};

/// Lists are written four or eight at a time, whatever is then counted, so they need this slack.
const SLACK: usize = 2 * LANES;

struct Visit {
    cell: u32,
    /// Which of the two stacks holds the list that it inherits, and where.
    stack: usize,
    inherited: Range<usize>,
    /// The top of the other stack, where it leaves the list for its children.
    top: usize,
    /// Whether its bodies have yet to meet each other.
    with_itself: bool,
}

/// The tree, as a walk changes it.
pub(super) struct Ground<'a> {
    pub job: &'a Job,
    pub cells: &'a mut Vec<Cell>,
    pub expansions: &'a mut Expansions,
    pub bodies: &'a [Point],
    pub field: &'a mut [Point],
}

#[derive(Default)]
pub(super) struct Walk {
    visits: Vec<Visit>,
    /// The lists along the present path. Generations take turns, so that a cell can extend the
    /// list that it reads while it writes another.
    stacks: [Vec<u32>; 2],
    /// Both sides of the pairs that wait for a full batch.
    accepted: [Vec<u32>; 2],
    waiting: usize,
    /// Cells that met the present one where a wide leaf faces a crowd.
    lopsided: Vec<u32>,
    /// By leaf, the first of the cells of its single bodies, or 0 if it has none.
    singles: Vec<u32>,
    near: Near,
    energy: f64,
}

impl Walk {
    /// Adds the near field to the bodies and the far field to the cells' local series, or returns
    /// the energy if the job asks for that.
    pub fn run(&mut self, ground: &mut Ground) -> Result<f64> {
        let criterion = Criterion::new(ground.job);
        (self.waiting, self.energy) = (0, 0.0);
        self.visits.clear();
        self.singles.clear();
        self.make_room(0, ground)?;
        self.stacks[0][0] = SOURCES as u32;
        let root = |cell: usize, inherited| Visit {
            cell: cell as u32,
            stack: 0,
            inherited,
            top: 0,
            with_itself: cell == SOURCES,
        };
        if ground.cells[TRACERS].count > 0 && !ground.job.wants_energy {
            self.visits.push(root(TRACERS, 0..1));
        }
        self.visits.push(root(SOURCES, 1..1));
        while let Some(visit) = self.visits.pop() {
            self.visit(&visit, &criterion, ground)?;
            self.sum_accepted(ground, LANES);
        }
        self.sum_accepted(ground, 1);
        Ok(self.energy)
    }

    /// No list is longer than there are cells, so with this room none is checked as it grows.
    fn make_room(&mut self, top: usize, ground: &Ground) -> Result<()> {
        let room = top + ground.cells.len() + SLACK;
        if self.stacks[1].len() < room {
            for list in self.accepted.iter_mut().chain(&mut self.stacks) {
                resize(list, room + room / 8, 0)?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, visit: &Visit, criterion: &Criterion, ground: &mut Ground) -> Result<()> {
        let &Visit { cell: index, stack, top, with_itself, .. } = visit;
        let cell = ground.cells[index as usize];
        let mut unread = visit.inherited.clone();
        self.make_room(top.max(unread.end), ground)?;
        // Children come in pairs, and the one with the even index meets the other.
        self.stacks[stack][unread.end] = index + 1;
        unread.end +=
            usize::from(with_itself & (index != SOURCES as u32) & index.is_multiple_of(2));
        self.lopsided.clear();
        let mut kept = top..self.sift(visit, unread, top, criterion, ground);
        let heir = |cell, inherited, with_itself| Visit {
            cell,
            stack: 1 - stack,
            inherited,
            top: visit.inherited.end,
            with_itself,
        };
        if !cell.is_leaf() {
            while let Some(wide) = self.lopsided.pop() {
                let singles = self.open(wide, ground)?;
                let unread = visit.inherited.end..visit.inherited.end + singles.len();
                self.make_room(kept.end.max(unread.end), ground)?;
                self.stacks[stack][unread.clone()]
                    .iter_mut()
                    .zip(singles)
                    .for_each(|(slot, single)| *slot = single);
                kept.end = self.sift(visit, unread, kept.end, criterion, ground);
            }
            self.visits.push(heir(cell.child + 1, kept.clone(), with_itself));
            self.visits.push(heir(cell.child, kept, with_itself));
            return Ok(());
        }
        if with_itself || !kept.is_empty() {
            let group = (index, &self.stacks[1 - stack][kept]);
            let Ground { job, cells, bodies, field, .. } = ground;
            self.energy += self.near.interact(job, cells, group, with_itself, bodies, field)?;
        }
        if !self.lopsided.is_empty() {
            let crowds = top..top + self.lopsided.len();
            self.stacks[1 - stack][crowds.clone()].copy_from_slice(&self.lopsided);
            for single in self.open(index, ground)? {
                self.visits.push(heir(single, crowds.clone(), false));
            }
        }
        Ok(())
    }

    /// Sorts the `unread` cells, four at a time, into the accepted, those whose children join the
    /// unread, and those kept for the heirs from `kept` on. Returns where the last list ends.
    #[inline(never)]
    fn sift(
        &mut self,
        visit: &Visit,
        mut unread: Range<usize>,
        mut kept: usize,
        criterion: &Criterion,
        ground: &Ground,
    ) -> usize {
        let cells = &ground.cells[..];
        let cell = &cells[visit.cell as usize];
        let [even, odd] = &mut self.stacks;
        let (list, bequest) = if visit.stack == 0 {
            (&mut even[..], &mut odd[..])
        } else {
            (&mut odd[..], &mut even[..])
        };
        let [ours, theirs] = &mut self.accepted;
        let (ours, theirs, mut waiting) = (&mut ours[..], &mut theirs[..], self.waiting);
        // So many bodies cost more to meet one by one than through a series.
        let crowd = 10 * ground.expansions.terms.list.len() as i32;
        let all_if = |condition: bool| 15 * u32::from(condition);
        let (is_leaf, is_crowd) = (all_if(cell.is_leaf()), all_if(cell.count as i32 > crowd));
        let can_open = is_leaf & all_if(cell.count > 1);
        while !unread.is_empty() {
            let len = unread.len().min(4);
            let live = (1 << len) - 1;
            let candidates = cast::<_, i32x4>(*four(list, unread.start))
                & i32x4::splat(len as i32).simd_gt(i32x4::from([0, 1, 2, 3]));
            unread.start += len;
            let indices = candidates.to_array();
            let other = |at: usize| &cells[indices[at] as usize];
            let verdicts = criterion.judge(cell, [other(0), other(1), other(2), other(3)]);
            let leaves = verdicts.children.simd_eq(i32x4::ZERO).to_bitmask();
            let crowds = verdicts.counts.simd_gt(i32x4::splat(crowd)).to_bitmask();
            let lopsided =
                (is_crowd & leaves & verdicts.wider) | (can_open & crowds & !verdicts.wider);
            let (mut accepted, mut refused) = (live & verdicts.accepted, live & !verdicts.accepted);
            let unusual = (live & verdicts.doubtful) | (refused & lopsided);
            if unusual != 0 {
                (accepted, refused) = settle(
                    criterion,
                    cells,
                    cell,
                    indices,
                    [live, accepted, verdicts.doubtful, lopsided],
                    &mut self.lopsided,
                );
            }
            let split = refused & !leaves & (verdicts.wider | is_leaf);
            *four(ours, waiting) = [visit.cell; 4];
            *four(theirs, waiting) = cast(compress(candidates, accepted));
            *four(bequest, kept) = cast(compress(candidates, refused & !split));
            let children = compress(verdicts.children, split);
            let [first, second] = interleave(cast(children), cast(children + i32x4::ONE));
            *four(list, unread.end) = cast(first);
            *four(list, unread.end + 4) = cast(second);
            waiting += accepted.count_ones() as usize;
            kept += (refused & !split).count_ones() as usize;
            unread.end += 2 * split.count_ones() as usize;
        }
        self.waiting = waiting;
        kept
    }

    /// Cells for the bodies of a leaf, one each. Without them, a few stragglers that surround a
    /// crowd would meet every body in it.
    #[cold]
    fn open(&mut self, index: u32, ground: &mut Ground) -> Result<Range<u32>> {
        let leaf = ground.cells[index as usize];
        resize(&mut self.singles, ground.cells.len(), 0)?;
        let first = &mut self.singles[index as usize];
        if *first == 0 {
            *first = ground.cells.len() as u32;
            reserve(ground.cells, leaf.count as usize)?;
            for body in leaf.bodies() {
                let single = leaf.single(body, ground.bodies[body]);
                ground.expansions.add_leaf(ground.cells.len(), &single, ground.bodies)?;
                ground.cells.push(single);
            }
        }
        Ok(*first..*first + leaf.count)
    }

    /// Sums the accepted pairs in batches, while at least `least` remain.
    fn sum_accepted(&mut self, ground: &mut Ground, least: usize) {
        while self.waiting >= least {
            let len = self.waiting.min(LANES);
            self.waiting -= len;
            let pairs = self.accepted.each_mut().map(|side| {
                let side = &mut side[self.waiting..].as_chunks_mut::<LANES>().0[0];
                // Spare lanes repeat a real pair, so that their numbers stay finite.
                let first = side[0];
                side.iter_mut().skip(len).for_each(|spare| *spare = first);
                &*side
            });
            self.energy += far::interact(ground.job, ground.cells, pairs, len, ground.expansions);
        }
    }
}

#[inline(never)]
fn settle(
    criterion: &Criterion,
    cells: &[Cell],
    cell: &Cell,
    indices: [i32; 4],
    [live, mut accepted, doubtful, lopsided]: [u32; 4],
    aside: &mut Vec<u32>,
) -> (u32, u32) {
    let mut refused = 0;
    for (lane, index) in indices.into_iter().enumerate() {
        let bit = live & 1 << lane;
        if doubtful & bit != 0 {
            let accepts =
                criterion.accepts_with_care(cell, &cells[index as usize], accepted & bit != 0);
            accepted = accepted & !bit | if accepts { bit } else { 0 };
        }
        if lopsided & bit & !accepted != 0 {
            aside.push(index as u32);
        } else {
            refused |= bit & !accepted;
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
