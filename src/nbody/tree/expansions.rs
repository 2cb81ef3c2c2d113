//! The upward pass, which forms the multipole expansions (P2M, M2M), and the downward pass, which
//! shifts and evaluates the local expansions (L2L, L2P).
//!
//! Every number here is of order 1, whatever the user's units. With `x` a body's offset from the
//! centre in cell radii, a cell's multipole moments are `Σ strength·xⁿ/n!` in its unit of strength.
//! Its local expansion holds the derivatives of the far bodies' potential with respect to `x`,
//! scaled so that the first derivatives are the field in the cell's unit of field.

use super::cell::{Cell, ROOTS, inverse};
use super::lanes::{LANES, Lanes};
use super::log2::two_to;
use super::point::Point;
use super::store::Store;
use super::terms::{Powers, Series, Terms};
use crate::error::Result;
use crate::math::lanes::after;
use bytemuck::Zeroable;
use glam::DVec3;
use std::ops::Range;
use wide::f32x4;

pub(super) struct Expansions {
    pub terms: Terms,
    pub multipoles: Store,
    pub locals: Store,
    /// Scratch, shared with M2L.
    pub series: [Box<Series>; 5],
    pub powers: Box<[Powers; 2]>,
}

impl Default for Expansions {
    fn default() -> Self {
        Self {
            terms: Terms::default(),
            multipoles: Store::default(),
            locals: Store::default(),
            series: std::array::from_fn(|_| Series::boxed()),
            powers: Box::new(Zeroable::zeroed()),
        }
    }
}

/// Up to sixteen children, each relative to its parent. Spare lanes have no gain.
#[derive(Default)]
struct ChildBatch {
    cells: [u32; LANES],
    parents: [u32; LANES],
    offset: [Lanes; 4],
    /// The child's radius over the parent's.
    ratio: Lanes,
    /// The child's unit in terms of the parent's, or the reverse.
    gain: Lanes,
}

impl ChildBatch {
    fn new(cells: &[Cell], children: Range<usize>, gain: fn(&Cell, &Cell) -> i32) -> Self {
        let mut batch = Self::default();
        for (lane, index) in children.enumerate().take(LANES) {
            let child = &cells[index];
            let parent = &cells[child.parent as usize];
            let scale = inverse(parent.radius);
            let offset = (child.center - parent.center) * scale;
            (batch.cells[lane], batch.parents[lane]) = (index as u32, child.parent);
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
            (group.columns[3].0[spare], group.bodies[spare]) = (f32x4::ZERO, 0..0);
        }
        work(&group);
    }
}

impl Expansions {
    /// Finds every cell's multipole moments, and clears its local expansion.
    #[inline(never)]
    pub fn upward_pass(&mut self, cells: &[Cell], leaves: &[u32], bodies: &[Point]) -> Result<()> {
        self.multipoles.reset(self.terms.multipoles());
        self.locals.reset(self.terms.list.len());
        self.p2m(cells, leaves, bodies)?;
        let mut end = cells.len();
        while end > ROOTS {
            // A batch must not hold the parent of one of its own members.
            let start =
                end.saturating_sub(LANES).max(cells[end - 1].parent as usize + 1).max(ROOTS);
            debug_assert!(start < end);
            let share = |child: &Cell, parent: &Cell| child.strength_unit - parent.strength_unit;
            self.m2m(&ChildBatch::new(cells, start..end, share));
            end = start;
        }
        Ok(())
    }

    /// P2M: makes room for every cell, and finds the multipole moments of `leaves`.
    #[inline(never)]
    pub fn p2m(&mut self, cells: &[Cell], leaves: &[u32], bodies: &[Point]) -> Result<()> {
        self.multipoles.grow(cells.len())?;
        self.locals.grow(cells.len())?;
        let monomials = &mut *self.series[0];
        in_groups(cells, leaves, bodies, &mut |group| {
            monomials[0] = group.columns[3];
            self.terms.monomials(&group.columns, monomials);
            self.multipoles.add_sums(group.leaves, monomials);
        });
        Ok(())
    }

    /// M2M: shifts the children's multipoles to their parents' centres.
    fn m2m(&mut self, children: &ChildBatch) {
        let ([shift, old, new, ..], terms) = (&mut self.series, &self.terms);
        shift[0] = Lanes::ONE;
        terms.monomials(&children.offset, shift);
        self.powers[0].fill(0, terms.order - 1, children.gain, children.ratio);
        self.multipoles.gather(&children.cells, old);
        new.0[..terms.multipoles().next_multiple_of(4)].fill(Lanes::ZERO);
        for (index, term) in terms.list[..terms.multipoles()].iter().enumerate() {
            let moment = old[index as u8] * self.powers[0].of(term);
            let reach = terms.below[terms.order - usize::from(term.degree)];
            for (&product, &shift) in terms.products(index)[..reach].iter().zip(&shift.0) {
                new[product] = new[product] + moment * shift;
            }
        }
        self.multipoles.scatter(&children.parents, new);
    }

    /// Shifts the local expansions down to the leaves.
    #[inline(never)]
    pub fn downward_pass(&mut self, cells: &[Cell]) {
        let mut start = ROOTS;
        while start < cells.len() {
            let ready = cells[start..].iter().take(LANES);
            let end = start + ready.take_while(|cell| (cell.parent as usize) < start).count();
            debug_assert!(start < end, "a parent comes before its children");
            let gain = |child: &Cell, parent: &Cell| parent.field_unit() - child.field_unit();
            self.l2l(&ChildBatch::new(cells, start..end, gain));
            start = end;
        }
    }

    /// L2P: adds the field of the local expansions of `leaves` to their bodies.
    pub fn l2p(&mut self, cells: &[Cell], leaves: &[u32], bodies: &[Point], field: &mut [Point]) {
        in_groups(cells, leaves, bodies, &mut |group| self.evaluate(cells, group, field));
    }

    /// L2L: shifts the parents' local expansions to their children's centres.
    fn l2l(&mut self, children: &ChildBatch) {
        let ([shift, old, new, ..], terms) = (&mut self.series, &self.terms);
        shift[0] = Lanes::ONE;
        terms.monomials(&children.offset, shift);
        self.powers[0].fill(1, terms.order, children.gain, children.ratio);
        self.locals.gather(&children.parents, old);
        for (index, term) in terms.list.iter().enumerate().skip(1) {
            let products = terms.products(index).iter().zip(&shift.0);
            let sum =
                products.fold(Lanes::ZERO, |sum, (&product, &shift)| sum + old[product] * shift);
            new[index as u8] = sum * self.powers[0].of(term);
        }
        self.locals.scatter(&children.cells, new);
    }

    fn evaluate(&mut self, cells: &[Cell], group: &Group, field: &mut [Point]) {
        let ([monomials, gradient, ..], terms) = (&mut self.series, &self.terms);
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
            for (field, row) in field[bodies.clone()].iter_mut().zip(rows) {
                field.add_scaled(row, unit);
            }
        }
    }
}
