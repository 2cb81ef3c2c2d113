//! The tree's cells, and their measures.

use super::lanes::Point;
use super::level::{Level, level};
use crate::error::{Result, resize};
use glam::DVec3;
use std::ops::Range;

/// The root of the bodies that pull.
pub(super) const SOURCES: usize = 0;
/// The root of the bodies that only feel. They have a tree of their own, which never meets itself.
pub(super) const TRACERS: usize = 1;
/// The index of the first cell that has a parent.
pub(super) const ROOTS: usize = 2;

/// A run of the sorted bodies. Cells are stored level by level, and siblings side by side.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Cell {
    /// The mean of the bodies' positions, weighted by the size of their strengths.
    pub center: DVec3,
    /// No body is farther than this from the centre.
    pub radius: f64,
    /// The strength that this cell's errors scale with, given that opposite charges cancel.
    pub pull: Level,
    /// The reciprocal of the typical field here.
    pub sensitivity: Level,
    /// The first of two children, or 0 in a leaf.
    pub child: u32,
    pub count: u32,
    pub start: u32,
    pub parent: u32,
    /// The sum of the sizes of the strengths.
    pub weight: f64,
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

    /// A cell of the one body `index`, which lies in this one.
    pub fn single(&self, index: usize, body: Point) -> Self {
        let weight = body.strength().abs();
        let (center, pull) = (body.vector(), level(weight));
        Self { center, radius: 0.0, pull, count: 1, start: index as u32, weight, ..*self }
    }
}

/// What a cell passes up to its parent, beyond its own fields.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    low: DVec3,
    high: DVec3,
    /// The sum of the strengths.
    pub net: f64,
    pull: f64,
}

/// `1 / value`, or 0 where there is nothing to scale.
#[inline]
pub(super) fn inverse(value: f64) -> f64 {
    if value > 1e-300 { 1.0 / value } else { 0.0 }
}

/// Gives every cell its centre, radius and strengths, from the leaves up.
pub(super) fn measure(
    cells: &mut [Cell],
    summaries: &mut Vec<Summary>,
    bodies: &[Point],
) -> Result<()> {
    resize(summaries, cells.len(), Summary::default())?;
    for index in (0..cells.len()).rev() {
        let (above, below) = cells.split_at_mut(index + 1);
        let cell = &mut above[index];
        let summary = if cell.is_leaf() {
            measure_leaf(cell, &bodies[cell.bodies()])
        } else {
            let child = cell.child as usize;
            measure_branch(cell, &below[child - index - 1..][..2], &summaries[child..][..2])
        };
        cell.pull = level(summary.pull);
        summaries[index] = summary;
    }
    Ok(())
}

fn measure_leaf(cell: &mut Cell, bodies: &[Point]) -> Summary {
    let Some(&first) = bodies.first() else { return Summary::default() };
    let ([mut low, mut high], mut moment) = ([first; 2], DVec3::ZERO);
    let (mut weight, mut net) = (0.0, 0.0);
    for body in bodies {
        for half in 0..2 {
            low.0[half] = low.0[half].fast_min(body.0[half]);
            high.0[half] = high.0[half].fast_max(body.0[half]);
        }
        // Offsets from a member keep the centre of a tiny cell inside it.
        moment += (body.vector() - first.vector()) * body.strength().abs();
        weight += body.strength().abs();
        net += body.strength();
    }
    let strongest = high.strength().max(-low.strength());
    let (low, high) = (low.vector(), high.vector());
    cell.weight = weight;
    cell.center =
        if weight > 0.0 { first.vector() + moment * inverse(weight) } else { (low + high) * 0.5 };
    let distances = bodies.iter().map(|body| body.vector().distance_squared(cell.center));
    cell.radius = distances.fold(0.0, greater).sqrt();
    Summary {
        low,
        high,
        net,
        pull: greater(net.abs(), weight * (strongest * inverse(weight)).sqrt()),
    }
}

fn measure_branch(cell: &mut Cell, children: &[Cell], summaries: &[Summary]) -> Summary {
    let ([left, right], [a, b]) = ([&children[0], &children[1]], [&summaries[0], &summaries[1]]);
    let (low, high) = (a.low.min(b.low), a.high.max(b.high));
    cell.weight = left.weight + right.weight;
    // Start from the heavier child, whose precision a light and distant one must not spoil.
    let (heavy, light) = if left.weight < right.weight { (right, left) } else { (left, right) };
    let unit = inverse(cell.weight);
    cell.center = if cell.weight > 0.0 {
        heavy.center + (light.center - heavy.center) * (light.weight * unit)
    } else {
        (low + high) * 0.5
    };
    let reach = |child: &Cell, summary: &Summary| {
        let corner = (cell.center - summary.low).max(summary.high - cell.center).length();
        let sphere = child.center.distance(cell.center) + child.radius;
        if corner < sphere { corner } else { sphere }
    };
    cell.radius = greater(reach(left, a), reach(right, b));
    // Like charges add, and unlike ones add as noise does.
    let noise = glam::dvec2(a.pull * unit, b.pull * unit).length() * cell.weight;
    let net = a.net + b.net;
    Summary { low, high, net, pull: greater(net.abs(), noise) }
}

/// The greater of two numbers, without the care for NaN that makes `f64::max` a call in wasm.
#[inline(always)]
pub(super) fn greater(a: f64, b: f64) -> f64 {
    if a < b { b } else { a }
}
