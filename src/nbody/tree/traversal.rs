//! The dual tree traversal, which covers every pair of bodies once, in the largest cells that the
//! acceptance criterion allows.
//!
//! Each cell inherits from its parent an interaction list of the cells that were too near. It
//! accepts some for M2L, replaces the larger ones by their children, and leaves the rest to its own
//! children. What remains at a leaf is summed by P2P.
//!
//! Each part walks from the roots down to its own bodies. Where several parts pass through a cell,
//! all find its list, and the one with its first body sums what it accepts.

use super::acceptance::AcceptanceCriterion;
use super::cell::SOURCES;
use super::interaction_lists::InteractionLists;
use super::lanes::LANES;
use super::m2l::M2l;
use super::p2p::P2p;
use super::point::Point;
use super::sums::Sums;
use super::terms::Registers;
use super::view::TreeView;
use crate::error::{Result, push};
use std::ops::Range;
use wide::f32x4;

struct Visit {
    cell: u32,
    /// Which stack of the interaction lists holds the list that it inherits, and where.
    stack: usize,
    inherited: Range<usize>,
    /// The top of the other stack, where it leaves the list for its children.
    top: usize,
    /// Whether the pairs among its own bodies remain to be summed.
    with_itself: bool,
}

impl Visit {
    fn child(&self, cell: u32, inherited: Range<usize>, with_itself: bool) -> Self {
        Self { cell, stack: 1 - self.stack, inherited, top: self.inherited.end, with_itself }
    }
}

/// What one part's traversal writes.
pub(super) struct Output<'a> {
    /// The part's bodies.
    pub bodies: Range<usize>,
    pub field: &'a mut Sums<Point>,
    pub locals: &'a mut Sums<f32x4>,
    /// The energy instead, if the parameters ask for that.
    pub energy: &'a mut f64,
    /// Pairs of a wide leaf and a populous cell, which are left out. The visited one is first.
    pub unbalanced: &'a mut Vec<[u32; 2]>,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct Traversal {
    visits: Vec<Visit>,
    lists: InteractionLists,
    p2p: P2p,
    m2l: M2l,
    registers: Registers,
}

impl Traversal {
    /// Sums the part's share of the pairs that `cell` makes with `others`, and with itself if it is
    /// the root of the sources and there are none. Some accepted pairs wait for [`Self::finish`].
    #[inline(never)]
    pub fn run(
        &mut self,
        tree: &TreeView,
        cell: u32,
        others: &[u32],
        output: &mut Output,
    ) -> Result<()> {
        let criterion = AcceptanceCriterion::new(tree.params, tree.terms.list.len());
        let part = output.bodies.clone();
        self.lists.make_room(others.len(), tree.cells.len())?;
        self.lists.stacks[0][..others.len()].copy_from_slice(others);
        let with_itself = others.is_empty();
        self.visits.push(Visit { cell, stack: 0, inherited: 0..others.len(), top: 0, with_itself });
        while let Some(visit) = self.visits.pop() {
            let bodies = tree.cells[visit.cell as usize].bodies();
            if bodies.start < part.end && part.start < bodies.end {
                let waiting = self.lists.waiting();
                self.visit(&visit, &criterion, tree, output)?;
                if bodies.start < part.start {
                    self.lists.forget_since(waiting);
                }
                self.sum_accepted(tree, LANES, output)?;
            }
        }
        Ok(())
    }

    /// Forgets what a traversal that failed has left.
    pub fn start(&mut self) {
        self.lists.clear();
        self.visits.clear();
    }

    pub fn finish(&mut self, tree: &TreeView, output: &mut Output) -> Result<()> {
        self.sum_accepted(tree, 1, output)
    }

    fn visit(
        &mut self,
        visit: &Visit,
        criterion: &AcceptanceCriterion,
        tree: &TreeView,
        output: &mut Output,
    ) -> Result<()> {
        let &Visit { cell: index, stack, top, with_itself, .. } = visit;
        let mut unread = visit.inherited.clone();
        self.lists.make_room(top.max(unread.end), tree.cells.len())?;
        // Children come in pairs, and the one with the even index lists the other.
        self.lists.stacks[stack][unread.end] = index + 1;
        unread.end +=
            usize::from(with_itself & (index != SOURCES as u32) & index.is_multiple_of(2));
        let kept = top..self.lists.classify(criterion, tree.cells, index, stack, unread, top);
        while let Some(other) = self.lists.unbalanced.pop() {
            push(output.unbalanced, [index, other])?;
        }
        if kept.is_empty() && !with_itself {
            return Ok(());
        }
        let child = tree.cells[index as usize].child;
        if child != 0 {
            self.visits.push(visit.child(child + 1, kept.clone(), with_itself));
            self.visits.push(visit.child(child, kept, with_itself));
        } else {
            let leaves = (index, &self.lists.stacks[1 - stack][kept]);
            *output.energy += self.p2p.interact(tree, leaves, with_itself, output.field)?;
        }
        Ok(())
    }

    /// Sums the accepted pairs in batches, while at least `least` remain.
    #[inline]
    fn sum_accepted(&mut self, tree: &TreeView, least: usize, output: &mut Output) -> Result<()> {
        while let Some(batch) = self.lists.take_batch(least) {
            *output.energy += self.m2l.interact(tree, batch, &mut self.registers, output.locals)?;
        }
        Ok(())
    }
}
