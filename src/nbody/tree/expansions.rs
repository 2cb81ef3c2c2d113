//! The upward pass, which forms the multipole expansions (P2M, M2M), and the downward pass, which
//! shifts and evaluates the local expansions (L2L, L2P).
//!
//! Every number here is of order 1, whatever the user's units. With `x` a body's offset from the
//! centre in cell radii, a cell's multipole moments are `Σ strength·xⁿ/n!` in its unit of strength.
//! Its local expansion holds the derivatives of the far bodies' potential with respect to `x`,
//! scaled so that the first derivatives are the field in the cell's unit of field.

use super::cell::{Cell, TRACERS};
use super::leaves::{l2p, p2m};
use super::parts::{Part, Partition, Pool};
use super::point::Point;
use super::shifts::{l2l, m2m};
use super::store::{Store, Window};
use super::terms::{Registers, Terms};
use crate::error::Result;
use crate::parallel;
use wide::f32x4;

#[derive(Default)]
pub(super) struct Expansions {
    pub terms: Terms,
    pub multipoles: Store,
    pub locals: Store,
    pub registers: Pool<Registers>,
}

impl Expansions {
    /// Finds every cell's multipole moments, and clears the local expansions of the top.
    #[inline(never)]
    pub fn upward_pass(
        &mut self,
        cells: &[Cell],
        partition: &Partition,
        leaves: &[u32],
        bodies: &[Point],
    ) -> Result<()> {
        self.resize(cells.len())?;
        let Self { terms, multipoles, locals, registers } = self;
        let sources = |part: &Part| {
            let leaves = &leaves[part.leaves.clone()];
            &leaves[..leaves
                .partition_point(|&leaf| cells[leaf as usize].start < cells[TRACERS].start)]
        };
        parallel::for_each(Window::parts(multipoles, partition), |(part, mut multipoles)| {
            multipoles.values.fill(f32x4::ZERO);
            registers.lend(|registers| {
                p2m(terms, registers, cells, sources(part), bodies, &mut multipoles);
                m2m(terms, registers, cells, part.below_roots..part.cells.end, &mut multipoles);
            });
        });
        let Partition { top, parts } = partition;
        for store in [&mut *multipoles, locals] {
            store.values[..top.cells.end * store.stride].fill(f32x4::ZERO);
        }
        let mut multipoles = Window::whole(multipoles);
        registers.lend(|registers| {
            p2m(terms, registers, cells, sources(top), bodies, &mut multipoles);
            for part in parts {
                m2m(terms, registers, cells, part.cells.start..part.below_roots, &mut multipoles);
            }
            m2m(terms, registers, cells, top.below_roots..top.cells.end, &mut multipoles);
        });
        Ok(())
    }

    /// Gives expansions to `leaves` that were added after the upward pass.
    pub fn add_leaves(&mut self, cells: &[Cell], leaves: &[u32], bodies: &[Point]) -> Result<()> {
        self.resize(cells.len())?;
        let mut multipoles = Window::whole(&mut self.multipoles);
        self.registers
            .lend(|registers| p2m(&self.terms, registers, cells, leaves, bodies, &mut multipoles));
        Ok(())
    }

    fn resize(&mut self, cells: usize) -> Result<()> {
        self.multipoles.resize(self.terms.multipoles(), cells)?;
        self.locals.resize(self.terms.list.len(), cells)
    }

    /// Shifts the local expansions down to the leaves.
    #[inline(never)]
    pub fn downward_pass(&mut self, cells: &[Cell], partition: &Partition) {
        let (Self { terms, locals, registers, .. }, Partition { top, parts }) = (self, partition);
        registers.lend(|registers| {
            let mut locals = Window::whole(locals);
            l2l(terms, registers, cells, top.below_roots..top.cells.end, &mut locals);
            for part in parts {
                l2l(terms, registers, cells, part.cells.start..part.below_roots, &mut locals);
            }
        });
        parallel::for_each(Window::parts(locals, partition), |(part, mut locals)| {
            let children = part.below_roots..part.cells.end;
            registers.lend(|registers| l2l(terms, registers, cells, children, &mut locals));
        });
    }

    /// Does [`l2p`].
    pub fn l2p(
        &self,
        cells: &[Cell],
        leaves: &[u32],
        bodies: &[Point],
        field: &mut [Point],
        first: usize,
    ) {
        let Self { terms, locals, .. } = self;
        self.registers
            .lend(|registers| l2p(terms, registers, cells, leaves, bodies, locals, (field, first)));
    }
}
