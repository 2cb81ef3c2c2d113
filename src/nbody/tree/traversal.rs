//! The dual tree traversal, which covers every pair of bodies once, in the largest cells that the
//! acceptance criterion allows.
//!
//! Each cell inherits from its parent an interaction list of the cells that were too near. It
//! accepts some for M2L, replaces the larger ones by their children, and leaves the rest to its own
//! children. What remains at a leaf is summed by P2P.

use super::acceptance::AcceptanceCriterion;
use super::cell::{Cell, SOURCES, TRACERS};
use super::expansions::Expansions;
use super::interaction_lists::InteractionLists;
use super::lanes::LANES;
use super::m2l::M2l;
use super::p2p::P2p;
use super::params::Params;
use super::point::Point;
use super::scratch::lengthen;
use crate::error::{Result, reserve};
use std::ops::Range;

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

/// The parts of the tree that a traversal reads and writes.
pub(super) struct TreeState<'a> {
    pub params: &'a Params,
    pub cells: &'a mut Vec<Cell>,
    pub leaves: &'a mut Vec<u32>,
    pub expansions: &'a mut Expansions,
    pub bodies: &'a [Point],
    pub field: &'a mut [Point],
}

#[derive(Default)]
pub(super) struct Traversal {
    visits: Vec<Visit>,
    /// By leaf, the first of the cells of its single bodies, or 0 if it has none.
    singles: Vec<u32>,
    lists: InteractionLists,
    p2p: P2p,
    m2l: M2l,
    energy: f64,
}

impl Traversal {
    /// Adds the near field to the bodies and the far field to the cells' local expansion, or returns
    /// the energy if `params` asks for that.
    pub fn run(&mut self, tree: &mut TreeState) -> Result<f64> {
        let criterion = AcceptanceCriterion::new(tree.params, tree.expansions.terms.list.len());
        self.energy = 0.0;
        self.lists.clear();
        self.visits.clear();
        self.singles.clear();
        self.lists.make_room(0, tree.cells.len())?;
        self.lists.stacks[0][0] = SOURCES as u32;
        let root = |cell: usize, inherited| Visit {
            cell: cell as u32,
            stack: 0,
            inherited,
            top: 0,
            with_itself: cell == SOURCES,
        };
        if tree.cells[TRACERS].count > 0 && !tree.params.wants_energy {
            self.visits.push(root(TRACERS, 0..1));
        }
        self.visits.push(root(SOURCES, 1..1));
        while let Some(visit) = self.visits.pop() {
            self.visit(&visit, &criterion, tree)?;
            self.sum_accepted(tree, LANES);
        }
        self.sum_accepted(tree, 1);
        Ok(self.energy)
    }

    fn visit(
        &mut self,
        visit: &Visit,
        criterion: &AcceptanceCriterion,
        tree: &mut TreeState,
    ) -> Result<()> {
        let &Visit { cell: index, stack, top, with_itself, .. } = visit;
        let mut unread = visit.inherited.clone();
        self.lists.make_room(top.max(unread.end), tree.cells.len())?;
        // Children come in pairs, and the one with the even index lists the other.
        self.lists.stacks[stack][unread.end] = index + 1;
        unread.end +=
            usize::from(with_itself & (index != SOURCES as u32) & index.is_multiple_of(2));
        let mut kept = top..self.lists.classify(criterion, tree.cells, index, stack, unread, top);
        let child = tree.cells[index as usize].child;
        if child == 0 {
            return self.finish_leaf(visit, kept, tree);
        }
        while let Some(wide) = self.lists.unbalanced.pop() {
            let singles = self.open(wide, tree)?;
            let unread = visit.inherited.end..visit.inherited.end + singles.len();
            self.lists.make_room(kept.end.max(unread.end), tree.cells.len())?;
            for (slot, single) in self.lists.stacks[stack][unread.clone()].iter_mut().zip(singles) {
                *slot = single;
            }
            kept.end = self.lists.classify(criterion, tree.cells, index, stack, unread, kept.end);
        }
        self.visits.push(visit.child(child + 1, kept.clone(), with_itself));
        self.visits.push(visit.child(child, kept, with_itself));
        Ok(())
    }

    /// Sums a leaf with the leaves that were `kept`, and leaves any populous cells to its single
    /// bodies.
    fn finish_leaf(
        &mut self,
        visit: &Visit,
        kept: Range<usize>,
        tree: &mut TreeState,
    ) -> Result<()> {
        let for_children = &mut self.lists.stacks[1 - visit.stack];
        if visit.with_itself || !kept.is_empty() {
            let TreeState { params, cells, bodies, field, .. } = tree;
            let leaves = (visit.cell, &for_children[kept]);
            self.energy +=
                self.p2p.interact(params, cells, leaves, visit.with_itself, bodies, field)?;
        }
        if !self.lists.unbalanced.is_empty() {
            let populous = visit.top..visit.top + self.lists.unbalanced.len();
            for_children[populous.clone()].copy_from_slice(&self.lists.unbalanced);
            self.lists.unbalanced.clear();
            for single in self.open(visit.cell, tree)? {
                self.visits.push(visit.child(single, populous.clone(), false));
            }
        }
        Ok(())
    }

    /// Cells for the bodies of a leaf, one each. Without them, a few scattered bodies around a
    /// dense cell would be summed directly with every body in it.
    #[cold]
    fn open(&mut self, index: u32, tree: &mut TreeState) -> Result<Range<u32>> {
        let leaf = tree.cells[index as usize];
        lengthen(&mut self.singles, tree.cells.len())?;
        let first = &mut self.singles[index as usize];
        if *first == 0 {
            *first = tree.cells.len() as u32;
            reserve(tree.cells, leaf.count as usize)?;
            tree.cells.extend(leaf.bodies().map(|body| leaf.single(body, tree.bodies[body])));
            reserve(tree.leaves, leaf.count as usize)?;
            let known = tree.leaves.len();
            tree.leaves.extend(*first..*first + leaf.count);
            tree.expansions.p2m(tree.cells, &tree.leaves[known..], tree.bodies)?;
        }
        Ok(*first..*first + leaf.count)
    }

    /// Sums the accepted pairs in batches, while at least `least` remain.
    fn sum_accepted(&mut self, tree: &mut TreeState, least: usize) {
        while let Some((pairs, len)) = self.lists.take_batch(least) {
            self.energy += self.m2l.interact(tree.params, tree.cells, pairs, len, tree.expansions);
        }
    }
}
