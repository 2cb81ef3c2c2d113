//! Runs the traversals of all parts, and adds up what they find.
//!
//! A few scattered bodies around a dense cell would be summed directly with every body in it. So
//! the first round leaves such pairs out, and a second takes the scattered bodies one by one.

use super::cell::{Cell, SOURCES, TRACERS};
use super::expansions::Expansions;
use super::ghosts::{Ghosts, Sums};
use super::params::Params;
use super::parts::{Partition, Pool, try_each};
use super::point::Point;
use super::scratch::lengthen;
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
    /// For the field and for the local expansions, [`Sums::run_of`].
    run_of: [Vec<u32>; 2],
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
    /// Adds the near field to the bodies and the far field to the cells' local expansions, or
    /// returns the energy if the parameters ask for that.
    #[inline(never)]
    pub fn run(&mut self, tree: &mut TreeState) -> Result<f64> {
        self.singles.clear();
        self.singles_of.clear();
        if tree.cells[SOURCES].count == 0 {
            return Ok(0.0);
        }
        let count = tree.partition.parts.len();
        if self.shares.len() < count {
            self.shares.resize_with(count, Share::default);
        }
        for share in &mut self.shares[..count] {
            share.starts.clear();
            share.lists.clear();
            share.visit(SOURCES as u32..SOURCES as u32 + 1, 0)?;
            if !tree.params.wants_energy {
                push(&mut share.lists, SOURCES as u32)?;
                share.visit(TRACERS as u32..TRACERS as u32 + 1, 0)?;
            }
        }
        let mut energy = self.round(tree)?;
        self.open_wide_leaves(tree)?;
        if !self.singles.is_empty() {
            tree.expansions.add_leaves(tree.cells, &self.singles, tree.bodies)?;
            energy += self.round(tree)?;
            debug_assert!(self.shares[..count].iter().all(|share| share.unbalanced.is_empty()));
        }
        Ok(energy)
    }

    fn round(&mut self, tree: &mut TreeState) -> Result<f64> {
        let TreeState { params, partition, cells, expansions, bodies, field } = tree;
        let Expansions { terms, multipoles, locals, .. } = expansions;
        let (view, stride) = (TreeView { params, cells, bodies, terms, multipoles }, locals.stride);
        let shares = &mut self.shares[..partition.parts.len()];
        let owned = partition.by_bodies(field).zip(partition.by_cells(&mut locals.values, stride));
        try_each(partition.parts.iter().zip(&mut *shares).zip(owned), |((part, share), owned)| {
            let firsts = [part.bodies.start, part.cells.start * stride];
            self.threads.lend(|space| traverse(&view, share, space, owned, firsts))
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

/// One part's round. Its own field and local expansions start at `firsts` among those of the tree.
fn traverse(
    tree: &TreeView,
    share: &mut Share,
    ThreadSpace { traversal, run_of }: &mut ThreadSpace,
    (own_field, own_locals): (&mut [Point], &mut [f32x4]),
    firsts: [usize; 2],
) -> Result<()> {
    let Share { starts, lists, field, locals, energy, unbalanced } = share;
    field.clear();
    locals.clear();
    unbalanced.clear();
    *energy = 0.0;
    for table in &mut *run_of {
        lengthen(table, tree.cells.len())?;
    }
    let [field_runs, local_runs] = run_of;
    let mut output = Output {
        field: Sums { own: own_field, first: firsts[0], ghosts: field, run_of: field_runs },
        locals: Sums { own: own_locals, first: firsts[1], ghosts: locals, run_of: local_runs },
        energy,
        unbalanced,
    };
    traversal.start();
    for (cell, others) in &*starts {
        traversal.run(tree, *cell, &lists[others.clone()], &mut output)?;
    }
    traversal.finish(tree, &mut output)
}
