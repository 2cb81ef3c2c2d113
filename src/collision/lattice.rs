//! Cuts all of space into a given number of cells, which cover most bodies evenly.

use super::broad::Aabb;
use super::lanes::{both_at_most, high, low};
use crate::math::Vector;
use crate::math::lanes::ROUNDER;

/// The most bodies that stand for a scene.
const SAMPLE: usize = 251;

/// Evenly spaced rows among `count`.
pub(super) fn sample(count: usize) -> impl Iterator<Item = usize> + Clone {
    (0..count).step_by(count / SAMPLE + 1)
}

/// Equal cells over the box of a sample of the bodies. The outer cells have no end.
#[derive(Clone, Copy)]
pub(super) struct Lattice<V> {
    /// The middle of the first cell.
    origin: V,
    cells_per_unit: V,
    last: V,
    lengths: [u32; 3],
}

impl<V: Vector> Lattice<V> {
    /// At least one cell and at most `most`, as near to square as they can be.
    #[inline(never)]
    pub fn new(positions: &[V], most: usize) -> Self {
        let points = sample(positions.len()).map(|row| Aabb::at(positions[row]));
        let hull = points.fold(Aabb::empty(), |hull, point| hull.union(&point));
        let (size, mut lengths) = (hull.max - hull.min, [1; 3]);
        loop {
            let width = |axis: usize| size[axis] / f64::from(lengths[axis]);
            let axis = (1..V::DIM).fold(0, |a, b| if width(b) > width(a) { b } else { a });
            let mut finer = lengths;
            finer[axis] += 1 + finer[axis] / 16;
            if finer.iter().product::<u32>() as usize > most {
                break;
            }
            lengths = finer;
        }
        let width = V::from_fn(|axis| size[axis] / f64::from(lengths[axis]) + f64::MIN_POSITIVE);
        Self {
            origin: hull.min + width * 0.5,
            cells_per_unit: V::from_fn(|axis| 1.0 / width[axis]),
            last: V::from_fn(|axis| f64::from(lengths[axis] - 1)),
            lengths,
        }
    }

    pub fn len(&self) -> usize {
        self.lengths.iter().product::<u32>() as usize
    }

    /// Where a point is, in cells from the middle of the first, but no farther out than the middles
    /// of the outer ones.
    #[inline(always)]
    fn place(&self, point: V) -> V {
        let at = V::from_fn(|axis| (point[axis] - self.origin[axis]) * self.cells_per_unit[axis]);
        low(high(at, V::ZERO), self.last)
    }

    /// The cell that holds a point, as whole numbers plus [`ROUNDER`].
    #[inline(always)]
    fn cell(&self, point: V) -> V {
        self.place(point) + V::splat(ROUNDER)
    }

    /// The number of the cell that holds a point. The first axis changes fastest, as it does in
    /// the broad phase's grid.
    #[inline(always)]
    pub fn number(&self, point: V) -> usize {
        let cell = self.cell(point);
        let next = |number, axis: usize| number * self.lengths[axis] + cell[axis].to_bits() as u32;
        (0..V::DIM).rev().fold(0, next) as usize
    }

    /// Half the sides, in cells, of the part of a cell that is `margin` and a `share` of its width
    /// away from any other.
    pub fn core(&self, margin: f64, share: f64) -> V {
        let half = |axis: usize| 0.5 - share - margin * self.cells_per_unit[axis];
        V::from_fn(|axis| if self.lengths[axis] > 1 { half(axis) } else { 0.5 })
    }

    /// The number of the cell that holds a point, and whether it is in that cell's `core`.
    #[inline(always)]
    pub fn locate(&self, point: V, core: V) -> (usize, bool) {
        let off_middle = self.place(point) - (self.cell(point) - V::splat(ROUNDER));
        (self.number(point), both_at_most([off_middle, core], [-core, off_middle]))
    }

    /// Lists the numbers of the cells that a box touches.
    #[inline(never)]
    pub fn touched(&self, aabb: &Aabb<V>, numbers: &mut Vec<usize>) {
        let spans = (self.cell(aabb.max) - self.cell(aabb.min)).to_3d().as_uvec3() + 1;
        let (first, [wide, high, _]) = (self.number(aabb.min), self.lengths);
        numbers.clear();
        for z in 0..spans.z {
            for y in 0..spans.y {
                let line = first + (wide * (y + high * z)) as usize;
                numbers.extend(line..line + spans.x as usize);
            }
        }
    }

    /// The box of a cell, with `margin` times its width more on each side.
    #[inline(never)]
    pub fn aabb(&self, number: usize, margin: f64) -> Aabb<V> {
        let (mut aabb, mut rest) = (Aabb::<V>::default(), number as u32);
        for axis in 0..V::DIM {
            let (place, length) = (rest % self.lengths[axis], self.lengths[axis]);
            let at = |cells: f64| self.origin[axis] + cells / self.cells_per_unit[axis];
            let middle = f64::from(place);
            aabb.min[axis] = if place == 0 { f64::NEG_INFINITY } else { at(middle - 0.5 - margin) };
            aabb.max[axis] =
                if place + 1 == length { f64::INFINITY } else { at(middle + 0.5 + margin) };
            rest /= length;
        }
        aabb
    }
}
