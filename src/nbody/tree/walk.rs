//! Meets every pair of bodies once, in the largest cells that the criterion accepts.
//!
//! Each cell inherits from its parent a list of the cells that were too near. It accepts some,
//! replaces the larger ones by their children, and leaves the rest to its own children. What
//! remains at a leaf is summed body by body.

use super::cell::{Cell, SOURCES, TRACERS};
use super::criterion::Criterion;
use super::expansions::Expansions;
use super::far::Batch;
use super::job::Job;
use super::lanes::LANES;
use super::near::Near;
use super::point::Point;
use super::scratch::lengthen;
use super::sieve::Sieve;
use crate::error::{Result, reserve};
use std::ops::Range;

struct Visit {
    cell: u32,
    /// Which of the sieve's stacks holds the list that it inherits, and where.
    stack: usize,
    inherited: Range<usize>,
    /// The top of the other stack, where it leaves the list for its children.
    top: usize,
    /// Whether its bodies have yet to meet each other.
    with_itself: bool,
}

impl Visit {
    fn heir(&self, cell: u32, inherited: Range<usize>, with_itself: bool) -> Self {
        Self { cell, stack: 1 - self.stack, inherited, top: self.inherited.end, with_itself }
    }
}

/// The tree, as a walk changes it.
pub(super) struct Ground<'a> {
    pub job: &'a Job,
    pub cells: &'a mut Vec<Cell>,
    pub leaves: &'a mut Vec<u32>,
    pub expansions: &'a mut Expansions,
    pub bodies: &'a [Point],
    pub field: &'a mut [Point],
}

#[derive(Default)]
pub(super) struct Walk {
    visits: Vec<Visit>,
    /// By leaf, the first of the cells of its single bodies, or 0 if it has none.
    singles: Vec<u32>,
    sieve: Sieve,
    near: Near,
    far: Batch,
    energy: f64,
}

impl Walk {
    /// Adds the near field to the bodies and the far field to the cells' local series, or returns
    /// the energy if the job asks for that.
    pub fn run(&mut self, ground: &mut Ground) -> Result<f64> {
        let criterion = Criterion::new(ground.job, ground.expansions.terms.list.len());
        self.energy = 0.0;
        self.sieve.clear();
        self.visits.clear();
        self.singles.clear();
        self.sieve.make_room(0, ground.cells.len())?;
        self.sieve.stacks[0][0] = SOURCES as u32;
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

    fn visit(&mut self, visit: &Visit, criterion: &Criterion, ground: &mut Ground) -> Result<()> {
        let &Visit { cell: index, stack, top, with_itself, .. } = visit;
        let mut unread = visit.inherited.clone();
        self.sieve.make_room(top.max(unread.end), ground.cells.len())?;
        // Children come in pairs, and the one with the even index meets the other.
        self.sieve.stacks[stack][unread.end] = index + 1;
        unread.end +=
            usize::from(with_itself & (index != SOURCES as u32) & index.is_multiple_of(2));
        let mut kept = top..self.sieve.sift(criterion, ground.cells, index, stack, unread, top);
        let child = ground.cells[index as usize].child;
        if child == 0 {
            return self.finish_leaf(visit, kept, ground);
        }
        while let Some(wide) = self.sieve.lopsided.pop() {
            let singles = self.open(wide, ground)?;
            let unread = visit.inherited.end..visit.inherited.end + singles.len();
            self.sieve.make_room(kept.end.max(unread.end), ground.cells.len())?;
            for (slot, single) in self.sieve.stacks[stack][unread.clone()].iter_mut().zip(singles) {
                *slot = single;
            }
            kept.end = self.sieve.sift(criterion, ground.cells, index, stack, unread, kept.end);
        }
        self.visits.push(visit.heir(child + 1, kept.clone(), with_itself));
        self.visits.push(visit.heir(child, kept, with_itself));
        Ok(())
    }

    /// Sums a leaf with the leaves that were `kept`, and leaves any crowds to its single bodies.
    fn finish_leaf(
        &mut self,
        visit: &Visit,
        kept: Range<usize>,
        ground: &mut Ground,
    ) -> Result<()> {
        let bequest = &mut self.sieve.stacks[1 - visit.stack];
        if visit.with_itself || !kept.is_empty() {
            let Ground { job, cells, bodies, field, .. } = ground;
            let leaves = (visit.cell, &bequest[kept]);
            self.energy +=
                self.near.interact(job, cells, leaves, visit.with_itself, bodies, field)?;
        }
        if !self.sieve.lopsided.is_empty() {
            let crowds = visit.top..visit.top + self.sieve.lopsided.len();
            bequest[crowds.clone()].copy_from_slice(&self.sieve.lopsided);
            self.sieve.lopsided.clear();
            for single in self.open(visit.cell, ground)? {
                self.visits.push(visit.heir(single, crowds.clone(), false));
            }
        }
        Ok(())
    }

    /// Cells for the bodies of a leaf, one each. Without them, a few stragglers that surround a
    /// crowd would meet every body in it.
    #[cold]
    fn open(&mut self, index: u32, ground: &mut Ground) -> Result<Range<u32>> {
        let leaf = ground.cells[index as usize];
        lengthen(&mut self.singles, ground.cells.len())?;
        let first = &mut self.singles[index as usize];
        if *first == 0 {
            *first = ground.cells.len() as u32;
            reserve(ground.cells, leaf.count as usize)?;
            ground.cells.extend(leaf.bodies().map(|body| leaf.single(body, ground.bodies[body])));
            reserve(ground.leaves, leaf.count as usize)?;
            let known = ground.leaves.len();
            ground.leaves.extend(*first..*first + leaf.count);
            ground.expansions.add_leaves(ground.cells, &ground.leaves[known..], ground.bodies)?;
        }
        Ok(*first..*first + leaf.count)
    }

    /// Sums the accepted pairs in batches, while at least `least` remain.
    fn sum_accepted(&mut self, ground: &mut Ground, least: usize) {
        while let Some((pairs, len)) = self.sieve.take_batch(least) {
            self.energy +=
                self.far.interact(ground.job, ground.cells, pairs, len, ground.expansions);
        }
    }
}
