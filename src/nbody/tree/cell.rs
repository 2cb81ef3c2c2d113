//! The tree's cells, and their centres, radii and strengths.

use super::log2::{Log2, OCTAVE, log2, octaves};
use super::parts::{Part, Partition};
use super::point::Point;
use super::scratch::lengthen;
use crate::error::Result;
use crate::math::lanes::greater;
use crate::parallel;
use bytemuck::{Pod, Zeroable, cast_ref};
use glam::DVec3;
use std::ops::Range;
use wide::{f64x2, i32x4};

/// The root of the bodies that have a strength.
pub(super) const SOURCES: usize = 0;
/// The root of the tracers. Their tree interacts only with that of the sources.
pub(super) const TRACERS: usize = 1;
/// The index of the first cell that has a parent.
pub(super) const ROOTS: usize = 2;

/// A run of the sorted bodies. A part's cells are stored level by level, and siblings side by side.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Cell {
    /// The mean of the bodies' positions, weighted by the size of their strengths.
    pub center: DVec3,
    /// No body is farther than this from the centre.
    pub radius: f64,
    /// The strength that this cell's errors scale with, given that opposite charges cancel.
    pub effective_strength: Log2,
    /// How much an error here matters: the sensitivity, and more for each body that shares it.
    pub error_weight: Log2,
    /// The first of two children, or 0 in a leaf.
    pub child: u32,
    pub count: u32,
    /// The cell's unit of strength is 2 to this power.
    pub strength_unit: i32,
    /// The reciprocal of the typical field here. Its whole octaves give the cell's unit of field.
    pub sensitivity: Log2,
    pub start: u32,
    pub parent: u32,
}

impl Cell {
    #[inline]
    pub fn bodies(&self) -> Range<usize> {
        self.start as usize..(self.start + self.count) as usize
    }

    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.child == 0
    }

    /// The centre and the radius.
    #[inline(always)]
    pub fn sphere(&self) -> [f64x2; 2] {
        let [xy, zr, ..] = cast_ref::<_, [f64x2; 4]>(self);
        [*xy, *zr]
    }

    /// `effective_strength`, `error_weight`, `child` and `count`.
    #[inline(always)]
    pub fn acceptance_fields(&self) -> i32x4 {
        cast_ref::<_, [i32x4; 4]>(self)[2]
    }

    /// `strength_unit`, `sensitivity`, `start` and `parent`.
    #[inline(always)]
    pub fn units(&self) -> i32x4 {
        cast_ref::<_, [i32x4; 4]>(self)[3]
    }

    /// The cell's unit of field is 2 to this power.
    #[inline]
    pub fn field_unit(&self) -> i32 {
        -(self.sensitivity >> OCTAVE.ilog2())
    }

    fn set_effective_strength(&mut self, effective_strength: f64) {
        self.effective_strength = log2(effective_strength);
        self.strength_unit = octaves(self.effective_strength);
    }

    /// A cell of the one body `index`, which lies in this one.
    pub fn single(&self, index: usize, body: Point) -> Self {
        let mut single =
            Self { center: body.vector(), radius: 0.0, count: 1, start: index as u32, ..*self };
        single.set_effective_strength(body.strength().abs());
        single
    }
}

/// What a cell passes up to its parent, beyond its own fields.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Summary {
    low: Point,
    high: Point,
    /// The sum of the strengths.
    pub net: f64,
    /// The sum of their sizes.
    pub abs_strength: f64,
    effective_strength: f64,
    /// Set by the field estimate.
    pub elongation: Log2,
}

/// `1 / value`, or 0 where there is nothing to scale.
#[inline]
pub(super) fn inverse(value: f64) -> f64 {
    if value > 1e-300 { 1.0 / value } else { 0.0 }
}

/// Gives every cell its centre, radius and strengths, from the leaves up.
pub(super) fn measure(
    cells: &mut [Cell],
    partition: &Partition,
    leaves: &[u32],
    summaries: &mut Vec<Summary>,
    bodies: &[Point],
) -> Result<()> {
    lengthen(summaries, cells.len())?;
    let shares = partition.by_cells(cells, 1).zip(partition.by_cells(summaries, 1));
    parallel::for_each(partition.parts.iter().zip(shares), |(part, (cells, summaries))| {
        measure_part(part, cells, leaves, summaries, bodies);
    });
    measure_part(&partition.top, cells, leaves, summaries, bodies);
    Ok(())
}

/// `cells` and `summaries` start with those of the part.
#[inline(never)]
fn measure_part(
    part: &Part,
    cells: &mut [Cell],
    leaves: &[u32],
    summaries: &mut [Summary],
    bodies: &[Point],
) {
    for &leaf in &leaves[part.leaves.clone()] {
        let index = leaf as usize - part.cells.start;
        let cell = &mut cells[index];
        summaries[index] = measure_leaf(cell, &bodies[cell.bodies()]);
    }
    for index in (0..part.cells.len()).rev() {
        if !cells[index].is_leaf() {
            let child = cells[index].child as usize - part.cells.start;
            let (above, children) = cells.split_at_mut(child);
            summaries[index] =
                measure_branch(&mut above[index], &children[..2], &summaries[child..][..2]);
        }
    }
}

fn measure_leaf(cell: &mut Cell, bodies: &[Point]) -> Summary {
    let first = bodies.first().copied().unwrap_or_default();
    let ([mut low, mut high], mut moment) = ([first; 2], Point::default());
    let (mut abs_strength, mut net) = (0.0, 0.0);
    for &body in bodies {
        (low, high) = (low.min(body), high.max(body));
        // Offsets from a member keep the centre of a tiny cell inside it.
        moment = moment + (body - first) * body.strength().abs();
        abs_strength += body.strength().abs();
        net += body.strength();
    }
    let center = if abs_strength > 0.0 {
        first + moment * inverse(abs_strength)
    } else {
        (low + high) * 0.5
    };
    cell.center = center.vector();
    cell.radius =
        bodies.iter().map(|&body| (body - center).length_squared()).fold(0.0, greater).sqrt();
    let noise = abs_strength.sqrt() * greater(high.strength(), -low.strength()).sqrt();
    summarize(cell, [low, high], net, abs_strength, noise)
}

fn measure_branch(cell: &mut Cell, children: &[Cell], summaries: &[Summary]) -> Summary {
    let (a, b) = (&summaries[0], &summaries[1]);
    let (low, high) = (a.low.min(b.low), a.high.max(b.high));
    let (net, abs_strength) = (a.net + b.net, a.abs_strength + b.abs_strength);
    let unit = inverse(abs_strength);
    let centers = [Point(children[0].sphere()), Point(children[1].sphere())];
    // Start from the heavier child, whose precision a light and distant one must not spoil.
    let heavy = usize::from(a.abs_strength < b.abs_strength);
    let center = if abs_strength > 0.0 {
        centers[heavy]
            + (centers[1 - heavy] - centers[heavy]) * (summaries[1 - heavy].abs_strength * unit)
    } else {
        (low + high) * 0.5
    };
    let corner = |child: &Summary| (center - child.low).max(child.high - center).length_squared();
    let corners = f64x2::from([corner(a), corner(b)]).sqrt();
    let gaps = f64x2::from(centers.map(|child| (child - center).length_squared())).sqrt();
    let [left, right] =
        corners.fast_min(gaps + f64x2::from([children[0].radius, children[1].radius])).to_array();
    (cell.center, cell.radius) = (center.vector(), greater(left, right));
    // Like charges add, and unlike ones add as noise does.
    let noise = glam::dvec2(a.effective_strength * unit, b.effective_strength * unit)
        .length_squared()
        .sqrt()
        * abs_strength;
    summarize(cell, [low, high], net, abs_strength, noise)
}

/// Sets the effective strength of `cell`: its net strength, or the `noise` left where that cancels.
#[inline]
fn summarize(
    cell: &mut Cell,
    [low, high]: [Point; 2],
    net: f64,
    abs_strength: f64,
    noise: f64,
) -> Summary {
    let effective_strength = greater(net.abs(), noise);
    cell.set_effective_strength(effective_strength);
    Summary { low, high, net, abs_strength, effective_strength, elongation: 0 }
}
