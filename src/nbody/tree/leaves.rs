//! Between bodies and their leaves' expansions: P2M and L2P, sixteen bodies at a time.

use super::cell::{Cell, inverse};
use super::lanes::Lanes;
use super::log2::two_to;
use super::point::Point;
use super::store::{self, Store, Window};
use super::terms::{Registers, Terms};
use crate::math::lanes::after;
use glam::DVec3;
use std::ops::Range;
use wide::f32x4;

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

/// P2M: finds the multipole moments of `leaves`.
#[inline(never)]
pub(super) fn p2m(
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

/// L2P: adds the field of the local expansions of `leaves` to their bodies. `field` starts at body
/// `first`.
#[inline(never)]
pub(super) fn l2p(
    terms: &Terms,
    registers: &mut Registers,
    cells: &[Cell],
    leaves: &[u32],
    bodies: &[Point],
    locals: &Store,
    (field, first): (&mut [Point], usize),
) {
    let [monomials, gradient, ..] = &mut registers.series;
    in_groups(cells, leaves, bodies, &mut |group| {
        monomials[0] = Lanes::ONE;
        terms.monomials(&group.columns, monomials);
        let local = |quarter: usize| &locals.get(group.leaves[quarter])[..terms.list.len()];
        let slopes = [local(0), local(1), local(2), local(3)];
        gradient[2] = Lanes::ZERO;
        for axis in 0..terms.dimensions {
            let products = terms.products(1 + axis).iter().zip(&monomials.0);
            gradient[axis as u8] = products.fold(Lanes::ZERO, |sum, (&product, &monomial)| {
                let slope = |quarter: usize| f32x4::splat(slopes[quarter][usize::from(product)]);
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
    });
}
