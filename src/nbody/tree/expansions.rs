//! The upward pass, which forms the multipole expansions (P2M, M2M), and the downward pass, which
//! shifts and evaluates the local expansions (L2L, L2P).
//!
//! Every number here is of order 1, whatever the user's units. With `x` a body's offset from the
//! centre in cell radii, a cell's multipole moments are `Σ strength·xⁿ/n!` in its unit of strength.
//! Its local expansion holds the derivatives of the far bodies' potential with respect to `x`,
//! scaled so that the first derivatives are the field in the cell's unit of field.

use super::cell::{Cell, TRACERS, inverse};
use super::lanes::{LANES, Lanes};
use super::log2::two_to;
use super::parts::{Part, Partition, Pool};
use super::point::Point;
use super::store::{self, Places, Store};
use super::terms::{Registers, Terms};
use crate::error::Result;
use crate::math::lanes::after;
use crate::parallel;
use glam::DVec3;
use std::ops::Range;
use wide::f32x4;

#[derive(Default)]
pub(super) struct Expansions {
    pub terms: Terms,
    pub multipoles: Store,
    pub locals: Store,
    pub registers: Pool<Registers>,
}

/// The series of the cells from `first` on.
struct Window<'a> {
    values: &'a mut [f32x4],
    first: usize,
    stride: usize,
}

impl<'a> Window<'a> {
    fn whole(store: &'a mut Store) -> Self {
        Self { values: &mut store.values, first: 0, stride: store.stride }
    }

    /// One for each part.
    fn parts(
        store: &'a mut Store,
        partition: &'a Partition,
    ) -> impl Iterator<Item = (&'a Part, Self)> {
        let stride = store.stride;
        let shares = partition.parts.iter().zip(partition.by_cells(&mut store.values, stride));
        shares.map(move |(part, values)| (part, Self { values, first: part.cells.start, stride }))
    }

    #[inline]
    fn place(&self, cell: usize) -> usize {
        (cell - self.first) * self.stride
    }
}

/// Up to sixteen children, each relative to its parent. Spare lanes have no gain.
#[derive(Default)]
struct ChildBatch {
    cells: Places,
    parents: Places,
    offset: [Lanes; 4],
    /// The child's radius over the parent's.
    ratio: Lanes,
    /// The child's unit in terms of the parent's, or the reverse.
    gain: Lanes,
}

impl ChildBatch {
    fn new(
        cells: &[Cell],
        children: Range<usize>,
        window: &Window,
        gain: fn(&Cell, &Cell) -> i32,
    ) -> Self {
        let mut batch = Self::default();
        for (lane, index) in children.enumerate().take(LANES) {
            let child = &cells[index];
            let parent = &cells[child.parent as usize];
            let scale = inverse(parent.radius);
            let offset = (child.center - parent.center) * scale;
            batch.cells[lane] = window.place(index) as u32;
            batch.parents[lane] = window.place(child.parent as usize) as u32;
            for axis in 0..3 {
                *batch.offset[axis].lane(lane) = offset[axis] as f32;
            }
            *batch.ratio.lane(lane) = (child.radius * scale) as f32;
            *batch.gain.lane(lane) = two_to(gain(child, parent)) as f32;
        }
        batch
    }
}

/// Sixteen bodies, each in the units of its leaf. Every four share a leaf.
#[derive(Default)]
struct Group {
    /// Three offsets, and the strength.
    columns: [Lanes; 4],
    leaves: [usize; 4],
    bodies: [Range<usize>; 4],
}

/// Calls `work` with all the bodies of `leaves`. Packing fours from
/// several leaves keeps the lanes full.
fn in_groups(cells: &[Cell], leaves: &[u32], bodies: &[Point], work: &mut dyn FnMut(&Group)) {
    let (mut group, mut quarter) = (Group::default(), 0);
    for &leaf in leaves {
        let (index, cell) = (leaf as usize, &cells[leaf as usize]);
        let origin = Point::new(cell.center, 0.0);
        let scale = Point::new(DVec3::splat(inverse(cell.radius)), two_to(-cell.strength_unit));
        let Range { mut start, end } = cell.bodies();
        while start < end {
            let four = &bodies[start..end.min(start + 4)];
            let row = |at: usize| four[at.min(four.len() - 1)].narrow(origin, scale);
            let [x, y, z, strength] = f32x4::transpose([row(0), row(1), row(2), row(3)]);
            for (column, values) in
                group.columns.iter_mut().zip([x, y, z, strength & !after(four.len() - 1)])
            {
                column.0[quarter] = values;
            }
            (group.leaves[quarter], group.bodies[quarter]) = (index, start..start + four.len());
            (start, quarter) = (start + 4, (quarter + 1) % 4);
            if quarter == 0 {
                work(&group);
            }
        }
    }
    if quarter > 0 {
        for spare in quarter..4 {
            group.columns[3].0[spare] = f32x4::ZERO;
            (group.leaves[spare], group.bodies[spare]) =
                (group.leaves[0], group.bodies[0].start..group.bodies[0].start);
        }
        work(&group);
    }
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

    /// L2P: adds the field of the local expansions of `leaves` to their bodies. `field` starts at
    /// body `first`.
    #[inline(never)]
    pub fn l2p(
        &self,
        cells: &[Cell],
        leaves: &[u32],
        bodies: &[Point],
        field: &mut [Point],
        first: usize,
    ) {
        self.registers.lend(|registers| {
            in_groups(cells, leaves, bodies, &mut |group| {
                self.evaluate(registers, cells, group, field, first)
            });
        });
    }

    fn evaluate(
        &self,
        registers: &mut Registers,
        cells: &[Cell],
        group: &Group,
        field: &mut [Point],
        first: usize,
    ) {
        let ([monomials, gradient, ..], terms) = (&mut registers.series, &self.terms);
        monomials[0] = Lanes::ONE;
        terms.monomials(&group.columns, monomials);
        let local = |quarter: usize| &self.locals.get(group.leaves[quarter])[..terms.list.len()];
        let locals = [local(0), local(1), local(2), local(3)];
        gradient[2] = Lanes::ZERO;
        for axis in 0..terms.dimensions {
            let products = terms.products(1 + axis).iter().zip(&monomials.0);
            gradient[axis as u8] = products.fold(Lanes::ZERO, |sum, (&product, &monomial)| {
                let slope = |quarter: usize| f32x4::splat(locals[quarter][usize::from(product)]);
                sum + Lanes([slope(0), slope(1), slope(2), slope(3)]) * monomial
            });
        }
        for (quarter, bodies) in group.bodies.iter().enumerate() {
            let unit = two_to(cells[group.leaves[quarter]].field_unit());
            let axis = |axis: u8| gradient[axis].0[quarter];
            let rows = f32x4::transpose([axis(0), axis(1), axis(2), f32x4::ZERO]);
            for (field, row) in field[bodies.start - first..bodies.end - first].iter_mut().zip(rows)
            {
                field.add_scaled(row, unit);
            }
        }
    }
}

/// P2M: finds the multipole moments of `leaves`.
#[inline(never)]
fn p2m(
    terms: &Terms,
    registers: &mut Registers,
    cells: &[Cell],
    leaves: &[u32],
    bodies: &[Point],
    multipoles: &mut Window,
) {
    let monomials = &mut *registers.series[0];
    in_groups(cells, leaves, bodies, &mut |group| {
        monomials[0] = group.columns[3];
        terms.monomials(&group.columns, monomials);
        let places = group.leaves.map(|leaf| multipoles.place(leaf));
        store::add_sums(multipoles.values, multipoles.stride, places, monomials);
    });
}

/// M2M: shifts the multipoles of `children` to their parents' centres, from the last to the first.
#[inline(never)]
fn m2m(
    terms: &Terms,
    registers: &mut Registers,
    cells: &[Cell],
    mut children: Range<usize>,
    multipoles: &mut Window,
) {
    let Registers { series: [shift, old, new, ..], powers } = registers;
    while let Some(last) = children.clone().last() {
        // A batch must not hold the parent of one of its own members.
        let start = children
            .end
            .saturating_sub(LANES)
            .max(cells[last].parent as usize + 1)
            .max(children.start);
        let share = |child: &Cell, parent: &Cell| child.strength_unit - parent.strength_unit;
        let batch = ChildBatch::new(cells, start..children.end, multipoles, share);
        children.end = start;
        shift[0] = Lanes::ONE;
        terms.monomials(&batch.offset, shift);
        powers[0].fill(0, terms.order - 1, batch.gain, batch.ratio);
        store::gather(multipoles.values, multipoles.stride, &batch.cells, old);
        new.0[..terms.multipoles().next_multiple_of(4)].fill(Lanes::ZERO);
        for (index, term) in terms.list[..terms.multipoles()].iter().enumerate() {
            let moment = old[index as u8] * powers[0].of(term);
            let reach = terms.below[terms.order - usize::from(term.degree)];
            for (&product, &shift) in terms.products(index)[..reach].iter().zip(&shift.0) {
                new[product] = new[product] + moment * shift;
            }
        }
        store::scatter(multipoles.values, multipoles.stride, &batch.parents, new);
    }
}

/// L2L: shifts their parents' local expansions to the centres of `children`, from the first on.
#[inline(never)]
fn l2l(
    terms: &Terms,
    registers: &mut Registers,
    cells: &[Cell],
    mut children: Range<usize>,
    locals: &mut Window,
) {
    let Registers { series: [shift, old, new, ..], powers } = registers;
    while !children.is_empty() {
        let (start, ready) = (children.start, cells[children.clone()].iter().take(LANES));
        children.start += ready.take_while(|cell| (cell.parent as usize) < start).count();
        debug_assert!(start < children.start, "a parent comes before its children");
        let gain = |child: &Cell, parent: &Cell| parent.field_unit() - child.field_unit();
        let batch = ChildBatch::new(cells, start..children.start, locals, gain);
        shift[0] = Lanes::ONE;
        terms.monomials(&batch.offset, shift);
        powers[0].fill(1, terms.order, batch.gain, batch.ratio);
        store::gather(locals.values, locals.stride, &batch.parents, old);
        for (index, term) in terms.list.iter().enumerate().skip(1) {
            let products = terms.products(index).iter().zip(&shift.0);
            let sum =
                products.fold(Lanes::ZERO, |sum, (&product, &shift)| sum + old[product] * shift);
            new[index as u8] = sum * powers[0].of(term);
        }
        store::scatter(locals.values, locals.stride, &batch.cells, new);
    }
}
