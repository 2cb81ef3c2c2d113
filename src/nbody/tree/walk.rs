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
use std::ops::Range;

/// A list that is written without branches: store always, and count only when wanted.
#[derive(Default)]
struct List<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> List<T> {
    /// Room for `more` items past the end.
    #[inline]
    fn spare(&mut self, more: usize) -> Result<&mut [T]> {
        if self.items.len() < self.len + more {
            resize(&mut self.items, self.len + more, T::default())?;
        }
        Ok(&mut self.items[self.len..])
    }

    fn extend(&mut self, items: &[T]) -> Result<()> {
        self.spare(items.len())?[..items.len()].copy_from_slice(items);
        self.len += items.len();
        Ok(())
    }
}

struct Visit {
    cell: u32,
    /// The part of `Walk::pending` that it inherits.
    inherited: Range<usize>,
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
    /// The lists that cells on the present path have left to their children.
    pending: List<u32>,
    candidates: List<u32>,
    next: List<u32>,
    accepted: List<[u32; 2]>,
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
        (self.pending.len, self.accepted.len, self.energy) = (0, 0, 0.0);
        self.visits.clear();
        self.singles.clear();
        self.pending.extend(&[SOURCES as u32])?;
        if ground.cells[TRACERS].count > 0 && !ground.job.wants_energy {
            self.visits.push(Visit { cell: TRACERS as u32, inherited: 0..1, with_itself: false });
        }
        self.visits.push(Visit { cell: SOURCES as u32, inherited: 1..1, with_itself: true });
        while let Some(visit) = self.visits.pop() {
            self.visit(visit, ground)?;
            self.sum_accepted(ground, LANES);
        }
        self.sum_accepted(ground, 1);
        Ok(self.energy)
    }

    fn visit(
        &mut self,
        Visit { cell: index, inherited, with_itself }: Visit,
        ground: &mut Ground,
    ) -> Result<()> {
        let cell = ground.cells[index as usize];
        let first = inherited.end;
        (self.pending.len, self.candidates.len) = (first, 0);
        self.candidates.extend(&self.pending.items[inherited])?;
        // Children come in pairs, and the one with the even index meets the other.
        if with_itself && index != SOURCES as u32 && index.is_multiple_of(2) {
            self.candidates.extend(&[index + 1])?;
        }
        self.lopsided.clear();
        while self.candidates.len > 0 {
            self.sift(index, ground)?;
            while let Some(wide) = self.lopsided.pop_if(|_| !cell.is_leaf()) {
                for single in self.open(wide, ground)? {
                    self.candidates.extend(&[single])?;
                }
            }
        }
        let kept = first..self.pending.len;
        if !cell.is_leaf() {
            let children = [cell.child + 1, cell.child];
            self.visits.extend(children.map(|cell| Visit {
                cell,
                inherited: kept.clone(),
                with_itself,
            }));
            return Ok(());
        }
        if with_itself || !kept.is_empty() {
            let group = (index, &self.pending.items[kept.clone()]);
            let Ground { job, cells, bodies, field, .. } = ground;
            self.energy += self.near.interact(job, cells, group, with_itself, bodies, field)?;
        }
        if !self.lopsided.is_empty() {
            self.pending.extend(&self.lopsided)?;
            let inherited = kept.end..self.pending.len;
            for cell in self.open(index, ground)? {
                self.visits.push(Visit { cell, inherited: inherited.clone(), with_itself: false });
            }
        }
        Ok(())
    }

    /// Sorts the candidates into accepted, pending, and the candidates of the next round.
    #[inline(never)]
    fn sift(&mut self, index: u32, ground: &Ground) -> Result<()> {
        let (cells, criterion) = (&ground.cells[..], Criterion::new(ground.job));
        let cell = cells[index as usize];
        let candidates = &self.candidates.items[..self.candidates.len];
        self.next.len = 0;
        let accepted = self.accepted.spare(candidates.len())?;
        let pending = self.pending.spare(candidates.len())?;
        let next = self.next.spare(2 * candidates.len())?;
        let (mut far, mut kept, mut split) = (0, 0, 0);
        let size = if cell.is_leaf() { -1.0 } else { cell.radius };
        let crowd = 4 * ground.job.leaf as u32;
        for &candidate in candidates {
            let other = &cells[candidate as usize];
            let accepts = criterion.accepts(&cell, other);
            if (cell.count > crowd) | (other.count > crowd) && !accepts && is_lopsided(&cell, other)
            {
                self.lopsided.push(candidate);
                continue;
            }
            let splits = !other.is_leaf() & (other.radius > size);
            accepted[far] = [index, candidate];
            pending[kept] = candidate;
            next[split..split + 2].copy_from_slice(&[other.child, other.child + 1]);
            far += usize::from(accepts);
            kept += usize::from(!accepts & !splits);
            split += 2 * usize::from(!accepts & splits);
        }
        self.accepted.len += far;
        self.pending.len += kept;
        self.next.len = split;
        std::mem::swap(&mut self.candidates, &mut self.next);
        Ok(())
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
        while self.accepted.len >= least {
            let rest = self.accepted.len.saturating_sub(LANES);
            let pairs = &self.accepted.items[rest..self.accepted.len];
            self.energy += far::interact(ground.job, ground.cells, pairs, ground.expansions);
            self.accepted.len = rest;
        }
    }
}

/// Whether one cell is a leaf, and much wider than the other.
#[inline]
fn is_lopsided(a: &Cell, b: &Cell) -> bool {
    let (leaf, other) = if a.is_leaf() { (a, b) } else { (b, a) };
    leaf.is_leaf() && leaf.radius > other.radius
}
