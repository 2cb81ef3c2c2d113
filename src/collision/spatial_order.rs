//! Gives each body a slot, so that bodies which are near in space are near in memory.
//!
//! Rows keep the order in which the bodies were made, which says nothing of where they now are.
//! Contacts work by slot instead, and so pass through memory from one end to the other.

use crate::bodies::Runs;
use crate::error::{Result, resize};
use crate::geometry::Aabb;
use crate::geometry::lanes::{high, low};
use crate::math::Vector;
use crate::math::lanes::ROUNDER;

/// The most bodies that are sampled for the extent of a scene.
const SAMPLE: usize = 251;

#[derive(Default)]
pub(super) struct SpatialOrder {
    /// By slot, the body's row.
    pub rows: Vec<u32>,
    /// By row, the body's slot.
    slots: Vec<u32>,
    /// By cell, its next free slot.
    next: Vec<u32>,
}

impl SpatialOrder {
    /// Sorts the bodies in `runs` by where they are.
    pub fn sort<V: Vector>(&mut self, positions: &[V], runs: Runs) -> Result<()> {
        let count = runs.clone().map(|rows| rows.len()).sum::<usize>();
        let sample = runs.clone().flatten().step_by(count / SAMPLE + 1).map(|row| positions[row]);
        let hull = sample.fold(Aabb::empty(), |hull, point| hull.union(&Aabb::at(point)));
        let lattice = Lattice::new(&hull, count / 2);
        resize(&mut self.slots, positions.len(), 0)?;
        resize(&mut self.rows, count, 0)?;
        self.next.clear();
        resize(&mut self.next, lattice.len(), 0)?;
        for rows in runs.clone() {
            for (cell, &position) in self.slots[rows.clone()].iter_mut().zip(&positions[rows]) {
                *cell = lattice.number(position) as u32;
                self.next[*cell as usize] += 1;
            }
        }
        self.assign(runs);
        Ok(())
    }

    /// The slot of a row, if it was among those sorted.
    #[inline]
    pub fn slot(&self, row: usize) -> Option<usize> {
        let (slot, has_all) = (self.slots[row] as usize, self.rows.len() == self.slots.len());
        (has_all || self.rows.get(slot) == Some(&(row as u32))).then_some(slot)
    }

    /// Turns each row's cell into its slot, given the number of bodies in each cell.
    fn assign(&mut self, runs: Runs) {
        counts_to_starts(&mut self.next);
        for rows in runs {
            for (row, slot) in rows.clone().zip(&mut self.slots[rows]) {
                let next = &mut self.next[*slot as usize];
                *slot = std::mem::replace(next, *next + 1);
                self.rows[*slot as usize] = row as u32;
            }
        }
    }
}

/// The middle of a counting sort: turns the size of each group into where it starts. Returns the total.
pub(super) fn counts_to_starts(counts: &mut [u32]) -> u32 {
    counts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total))
}

/// Equal cells over the box of a sample of the bodies. The outer cells have no end.
struct Lattice<V> {
    /// The middle of the first cell.
    origin: V,
    cells_per_unit: V,
    last: V,
    lengths: [u32; 3],
}

impl<V: Vector> Lattice<V> {
    /// At least one cell and at most `most`, as near to square as they can be.
    fn new(hull: &Aabb<V>, most: usize) -> Self {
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

    fn len(&self) -> usize {
        self.lengths.iter().product::<u32>() as usize
    }

    /// The number of the cell that holds a point. The first axis changes fastest, as it does in
    /// the broad phase's grid.
    #[inline(always)]
    fn number(&self, point: V) -> usize {
        let at = V::from_fn(|axis| (point[axis] - self.origin[axis]) * self.cells_per_unit[axis]);
        let cell = low(high(at, V::ZERO), self.last) + V::splat(ROUNDER);
        let next = |number, axis: usize| number * self.lengths[axis] + cell[axis].to_bits() as u32;
        (0..V::DIM).rev().fold(0, next) as usize
    }
}
