//! Runs the traversals of all parts, and adds up what they find.
//!
//! A few scattered bodies around a dense cell would be summed directly with every body in it. So
//! the first round leaves such pairs out, and a second takes the scattered bodies one by one.

use super::cell::{Cell, SOURCES, TRACERS};
use super::expansions::Expansions;
use super::params::Params;
use super::parts::{Part, Partition, Pool, try_each};
use super::point::Point;
use super::scratch::lengthen;
use super::sums::{Ghosts, Sums};
use super::traversal::{Output, Traversal};
use super::view::TreeView;
use crate::error::{Result, push, reserve};
use std::ops::Range;
use wide::f32x4;

/// The tree, with what the traversals write to.
pub(super) struct TreeState<'a> {
    pub params: &'a Params,
    pub partition: &'a Partition,
    pub cells: &'a mut Vec<Cell>,
    pub expansions: &'a mut Expansions,
    pub bodies: &'a [Point],
    pub field: &'a mut [Point],
}

/// What one part is to do in a round, and what it keeps apart until the round's end.
#[derive(Default)]
struct Share {
    /// Cells to visit, each with its list among `lists`.
    starts: Vec<(u32, Range<usize>)>,
    lists: Vec<u32>,
    field: Ghosts<Point>,
    locals: Ghosts<f32x4>,
    energy: f64,
    unbalanced: Vec<[u32; 2]>,
}

impl Share {
    /// Has each of `cells` meet all of the list from `first` on.
    fn visit(&mut self, cells: Range<u32>, first: usize) -> Result<()> {
        cells
            .into_iter()
            .try_for_each(|cell| push(&mut self.starts, (cell, first..self.lists.len())))
    }
}

#[derive(Default)]
struct ThreadSpace {
    traversal: Traversal,
    field: Sums<Point>,
    locals: Sums<f32x4>,
}

#[derive(Default)]
pub(super) struct Interactions {
    shares: Vec<Share>,
    threads: Pool<ThreadSpace>,
    /// By leaf, the first of the cells of its single bodies, or 0 if it has none.
    singles_of: Vec<u32>,
    /// The cells of single bodies. They follow all others, and have no parent to inherit from.
    pub singles: Vec<u32>,
}

impl Interactions {
    /// Gives the bodies their near field and the cells their local expansions, or
    /// returns the energy if the parameters ask for that.
    #[inline(never)]
    pub fn run(&mut self, tree: &mut TreeState) -> Result<f64> {
        self.singles.clear();
        self.singles_of.clear();
        let count = tree.partition.parts.len();
        if self.shares.len() < count {
            self.shares.resize_with(count, Share::default);
        }
        for share in &mut self.shares[..count] {
            share.starts.clear();
            share.lists.clear();
            if tree.cells[SOURCES].count > 0 {
                share.visit(SOURCES as u32..SOURCES as u32 + 1, 0)?;
                if !tree.params.wants_energy {
                    push(&mut share.lists, SOURCES as u32)?;
                    share.visit(TRACERS as u32..TRACERS as u32 + 1, 0)?;
                }
            }
        }
        let mut energy = self.round(tree, true)?;
        self.open_wide_leaves(tree)?;
        if !self.singles.is_empty() {
            tree.expansions.add_leaves(tree.cells, &self.singles, tree.bodies)?;
            energy += self.round(tree, false)?;
            debug_assert!(self.shares[..count].iter().all(|share| share.unbalanced.is_empty()));
        }
        Ok(energy)
    }

    /// The first round overwrites the parts' own sums. The second adds to few, so it takes every cell
    /// as a ghost.
    fn round(&mut self, tree: &mut TreeState, is_first: bool) -> Result<f64> {
        let TreeState { params, partition, cells, expansions, bodies, field } = tree;
        let Expansions { terms, multipoles, locals, .. } = expansions;
        let (view, stride) = (TreeView { params, cells, bodies, terms, multipoles }, locals.stride);
        let shares = &mut self.shares[..partition.parts.len()];
        let owned = partition.by_bodies(field).zip(partition.by_cells(&mut locals.values, stride));
        try_each(partition.parts.iter().zip(&mut *shares).zip(owned), |((part, share), owned)| {
            self.threads.lend(|space| space.traverse(&view, part, share, is_first.then_some(owned)))
        })?;
        for share in &*shares {
            share.field.add_to(field, |cell| cells[cell].bodies());
            share.locals.add_to(&mut locals.values, |cell| cell * stride..(cell + 1) * stride);
        }
        Ok(shares.iter().map(|share| share.energy).sum())
    }

    /// Turns the unbalanced pairs into the visits of the second round.
    fn open_wide_leaves(&mut self, tree: &mut TreeState) -> Result<()> {
        let Self { shares, singles_of, singles, .. } = self;
        let mut open = |index: u32| -> Result<Range<u32>> {
            let cell = tree.cells[index as usize];
            if !cell.is_leaf() {
                return Ok(index..index + 1);
            }
            lengthen(singles_of, tree.cells.len())?;
            let first = &mut singles_of[index as usize];
            if *first == 0 {
                *first = tree.cells.len() as u32;
                for body in cell.bodies() {
                    push(singles, tree.cells.len() as u32)?;
                    push(tree.cells, cell.single(body, tree.bodies[body]))?;
                }
            }
            Ok(*first..*first + cell.count)
        };
        for share in &mut shares[..tree.partition.parts.len()] {
            share.starts.clear();
            share.lists.clear();
            let unbalanced = std::mem::take(&mut share.unbalanced);
            for pairs in unbalanced.chunk_by(|a, b| a[0] == b[0]) {
                let first = share.lists.len();
                for &[_, other] in pairs {
                    let others = open(other)?;
                    reserve(&mut share.lists, others.len())?;
                    share.lists.extend(others);
                }
                share.visit(open(pairs[0][0])?, first)?;
            }
            share.unbalanced = unbalanced;
        }
        Ok(())
    }
}

impl ThreadSpace {
    /// One part's round. `owned` is its share of the field and of the local expansions.
    fn traverse(
        &mut self,
        tree: &TreeView,
        part: &Part,
        share: &mut Share,
        owned: Option<(&mut [Point], &mut [f32x4])>,
    ) -> Result<()> {
        let Self { traversal, field, locals } = self;
        let own = if owned.is_some() { part.cells.clone() } else { 0..0 };
        let (own_field, own_locals) = owned.unwrap_or_default();
        let (cells, stride) = (tree.cells, tree.terms.local_stride());
        field.start(cells.len(), own.clone(), own_field.len(), |cell| {
            cells[cell].start as usize - part.bodies.start
        })?;
        locals
            .start(cells.len(), own, own_locals.len(), |cell| (cell - part.cells.start) * stride)?;
        let Share { starts, lists, energy, unbalanced, .. } = share;
        unbalanced.clear();
        *energy = 0.0;
        let mut output = Output { bodies: part.bodies.clone(), field, locals, energy, unbalanced };
        traversal.start();
        for (cell, others) in &*starts {
            traversal.run(tree, *cell, &lists[others.clone()], &mut output)?;
        }
        traversal.finish(tree, &mut output)?;
        field.finish(own_field, &mut share.field)?;
        locals.finish(own_locals, &mut share.locals)
    }
}
