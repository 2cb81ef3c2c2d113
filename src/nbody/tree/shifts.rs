//! Between the expansions of parents and children: M2M and L2L, sixteen children at a time.

use super::cell::{Cell, inverse};
use super::lanes::{LANES, Lanes};
use super::log2::two_to;
use super::store::{self, Places, Window};
use super::terms::{Registers, Terms};
use std::ops::Range;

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

/// M2M: shifts the multipoles of `children` to their parents' centres, from the last to the first.
#[inline(never)]
pub(super) fn m2m(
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
pub(super) fn l2l(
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
