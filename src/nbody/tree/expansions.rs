//! Moments up the tree, and potentials down it.
//!
//! Every number here is of order 1, whatever the user's units. With `x` a body's offset from
//! the centre in cell radii, a cell's moments are `Σ strength·xⁿ/n!` in its unit of strength. Its
//! local series holds the derivatives of the far bodies' potential with respect to `x`, scaled so
//! that the first derivatives are the field in the cell's unit of field.

use super::cell::{Cell, ROOTS, inverse};
use super::lanes::{LANES, Lanes, Point, sums};
use super::level::{level, two_to};
use super::store::Store;
use super::terms::{Powers, Series, Terms};
use crate::error::Result;
use glam::DVec3;
use std::ops::Range;
use wide::f32x4;

pub(super) struct Expansions {
    pub terms: Terms,
    pub moments: Store,
    pub locals: Store,
    /// Scratch, shared with the far field.
    pub series: [Box<Series>; 5],
    pub powers: Box<[Powers; 2]>,
    pub batch: super::far::Batch,
}

impl Default for Expansions {
    fn default() -> Self {
        Self {
            terms: Terms::default(),
            moments: Store::default(),
            locals: Store::default(),
            series: std::array::from_fn(|_| Series::boxed()),
            powers: Box::default(),
            batch: Default::default(),
        }
    }
}

/// Up to sixteen children, each as its parent sees it. Spare lanes have no gain.
#[derive(Default)]
struct Family {
    children: [u32; LANES],
    parents: [u32; LANES],
    offset: [Lanes; 4],
    /// The child's radius over the parent's.
    ratio: Lanes,
    /// The child's unit in terms of the parent's, or the reverse.
    gain: Lanes,
}

impl Family {
    fn new(cells: &[Cell], children: Range<usize>, gain: fn(&Cell, &Cell) -> i32) -> Self {
        let mut family = Self::default();
        for (lane, index) in children.enumerate().take(LANES) {
            let child = &cells[index];
            let parent = &cells[child.parent as usize];
            let scale = inverse(parent.radius);
            let offset = (child.center - parent.center) * scale;
            (family.children[lane], family.parents[lane]) = (index as u32, child.parent);
            for axis in 0..3 {
                *family.offset[axis].lane(lane) = offset[axis] as f32;
            }
            *family.ratio.lane(lane) = (child.radius * scale) as f32;
            *family.gain.lane(lane) = two_to(gain(child, parent)) as f32;
        }
        family
    }
}

/// Up to sixteen `bodies` in the units of `cell`: three offsets and the strength.
fn load(cell: &Cell, bodies: &[Point]) -> [Lanes; 4] {
    let origin = Point::new(cell.center, 0.0);
    let scale = Point::new(DVec3::splat(inverse(cell.radius)), two_to(-cell.strength_unit));
    let mut rows = [f32x4::ZERO; LANES];
    for (row, body) in rows.iter_mut().zip(bodies) {
        *row = body.narrow(origin, scale);
    }
    let mut columns = [Lanes::ZERO; 4];
    for (quarter, rows) in rows.as_chunks::<4>().0.iter().enumerate() {
        for (column, values) in columns.iter_mut().zip(f32x4::transpose(*rows)) {
            column.0[quarter] = values;
        }
    }
    columns
}

impl Expansions {
    /// Finds every cell's moments, and clears its local series.
    pub fn ascend(&mut self, cells: &[Cell], bodies: &[Point]) -> Result<()> {
        self.moments.reset(cells.len(), self.terms.moments())?;
        self.locals.reset(cells.len(), self.terms.list.len())?;
        for (index, cell) in cells.iter().enumerate() {
            if cell.is_leaf() && cell.pull > level(0.0) {
                self.sum_moments(index, cell, bodies);
            }
        }
        let mut end = cells.len();
        while end > ROOTS {
            // A batch must not hold the parent of one of its own members.
            let start =
                end.saturating_sub(LANES).max(cells[end - 1].parent as usize + 1).max(ROOTS);
            let share = |child: &Cell, parent: &Cell| child.strength_unit - parent.strength_unit;
            self.shift_moments(&Family::new(cells, start..end, share));
            end = start;
        }
        Ok(())
    }

    /// Makes room for a leaf that was added after [`Self::ascend`].
    pub fn add_leaf(&mut self, index: usize, cell: &Cell, bodies: &[Point]) -> Result<()> {
        self.moments.grow(index + 1)?;
        self.locals.grow(index + 1)?;
        self.sum_moments(index, cell, bodies);
        Ok(())
    }

    fn sum_moments(&mut self, index: usize, cell: &Cell, bodies: &[Point]) {
        let monomials = &mut *self.series[0];
        for bodies in bodies[cell.bodies()].chunks(LANES) {
            let columns = load(cell, bodies);
            monomials[0] = columns[3];
            self.terms.monomials(&columns, monomials);
            for (sum, [a, b, c, d]) in
                self.moments.of(index).iter_mut().zip(monomials.0.as_chunks().0)
            {
                *sum += sums([a.fold(), b.fold(), c.fold(), d.fold()]);
            }
        }
    }

    fn shift_moments(&mut self, family: &Family) {
        let ([shift, old, new, ..], terms) = (&mut self.series, &self.terms);
        shift[0] = Lanes::ONE;
        terms.monomials(&family.offset, shift);
        self.powers[0].fill(0, terms.order - 1, family.gain, family.ratio);
        self.moments.gather(&family.children, old);
        new.0[..terms.moments().next_multiple_of(4)].fill(Lanes::ZERO);
        for (index, term) in terms.list[..terms.moments()].iter().enumerate() {
            let moment = old[index as u8] * self.powers[0].of(term);
            let reach = terms.below[terms.order - usize::from(term.degree)];
            for (&product, &shift) in terms.products(index)[..reach].iter().zip(&shift.0) {
                new[product] = new[product] + moment * shift;
            }
        }
        self.moments.scatter(&family.parents, new);
    }

    /// Hands the local series of the first `branching` cells down, and adds the far field to `field`.
    pub fn descend(
        &mut self,
        cells: &[Cell],
        branching: usize,
        bodies: &[Point],
        field: &mut [Point],
    ) {
        let mut start = ROOTS;
        while start < branching {
            let ready = cells[start..branching].iter().take(LANES);
            let end = start + ready.take_while(|cell| (cell.parent as usize) < start).count();
            let gain = |child: &Cell, parent: &Cell| parent.field_unit() - child.field_unit();
            self.shift_locals(&Family::new(cells, start..end, gain));
            start = end;
        }
        for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.is_leaf()) {
            self.evaluate(index, cell, &bodies[cell.bodies()], &mut field[cell.bodies()]);
        }
    }

    fn shift_locals(&mut self, family: &Family) {
        let ([shift, old, new, ..], terms) = (&mut self.series, &self.terms);
        shift[0] = Lanes::ONE;
        terms.monomials(&family.offset, shift);
        self.powers[0].fill(1, terms.order, family.gain, family.ratio);
        self.locals.gather(&family.parents, old);
        for (index, term) in terms.list.iter().enumerate().skip(1) {
            let products = terms.products(index).iter().zip(&shift.0);
            let sum =
                products.fold(Lanes::ZERO, |sum, (&product, &shift)| sum + old[product] * shift);
            new[index as u8] = sum * self.powers[0].of(term);
        }
        self.locals.scatter(&family.children, new);
    }

    fn evaluate(&mut self, index: usize, cell: &Cell, bodies: &[Point], field: &mut [Point]) {
        let (monomials, terms) = (&mut *self.series[0], &self.terms);
        let local: &[f32] = bytemuck::cast_slice(self.locals.of(index));
        let unit = two_to(cell.field_unit());
        for (bodies, field) in bodies.chunks(LANES).zip(field.chunks_mut(LANES)) {
            monomials[0] = Lanes::ONE;
            terms.monomials(&load(cell, bodies), monomials);
            let mut gradient = [Lanes::ZERO; 3];
            for (axis, slope) in gradient.iter_mut().enumerate().take(terms.dimensions) {
                let products = terms.products(1 + axis).iter().zip(&monomials.0);
                *slope = products.fold(Lanes::ZERO, |sum, (&product, &monomial)| {
                    sum + Lanes::splat(local[usize::from(product)]) * monomial
                });
            }
            let [x, y, z] = &gradient;
            let rows: [[f32x4; 4]; 4] = std::array::from_fn(|at| {
                f32x4::transpose([x.0[at], y.0[at], z.0[at], f32x4::ZERO])
            });
            for (field, &row) in field.iter_mut().zip(rows.as_flattened()) {
                field.add_scaled(row, unit);
            }
        }
    }
}
