//! Traces the contours of values on a grid, by marching squares.
//!
//! Along a ridge or at a saddle, a contour can be narrower than a cell, and straight interpolation
//! would break it into pieces. Such cells are divided, and filled in by parabolas.

use glam::{DVec2, dvec2};

const CORNERS: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
/// The parts along each side of a cell that is divided.
const PARTS: usize = 4;
/// A cell is left whole if that moves its contours by less than about this share of its side.
const TOLERANCE: f64 = 0.03;
/// With more contours than this in a cell, as near a pole, they are too close to tell apart.
const MAX_LEVELS: usize = 3;

/// Calls `segment` with each piece of the contours at `levels`, which are in order. Places are in
/// columns and rows.
pub(super) fn trace(
    nodes: &[f64],
    columns: usize,
    levels: &[f64],
    segment: &mut dyn FnMut(DVec2, DVec2),
) {
    let (rows, mut below) = (nodes.len() / columns, 0);
    for y in 0..rows - 1 {
        // A sag needs a node beyond each end.
        let down = |at: usize| if y > 0 && y + 2 < rows { sag(nodes, at, columns) } else { 0.0 };
        let mut right = down(y * columns);
        for x in 0..columns - 1 {
            let first = y * columns + x;
            let across = |at: usize| if x > 0 && x + 2 < columns { sag(nodes, at, 1) } else { 0.0 };
            let left = std::mem::replace(&mut right, down(first + 1));
            let cell = Cell {
                upper: dvec2(nodes[first], nodes[first + 1]),
                lower: dvec2(nodes[first + columns], nodes[first + columns + 1]),
                row_sags: dvec2(across(first), across(first + columns)),
                column_sags: dvec2(left, right),
            };
            let ([least, most], slack) = (cell.range(), cell.slack());
            // Most cells lie between the same two levels as the last one.
            while below > 0 && levels[below - 1] >= least - slack {
                below -= 1;
            }
            below += levels[below..].iter().take_while(|&&level| level < least - slack).count();
            let count = levels[below..].iter().take_while(|&&level| level < most + slack).count();
            if (1..=MAX_LEVELS).contains(&count) {
                cell.trace(dvec2(x as f64, y as f64), &levels[below..below + count], segment);
            }
        }
    }
}

/// The values at a cell's corners, and the [`sag`] of each side, from the left or from the top.
struct Cell {
    upper: DVec2,
    lower: DVec2,
    row_sags: DVec2,
    column_sags: DVec2,
}

impl Cell {
    /// The least and the greatest value at a corner.
    #[inline]
    fn range(&self) -> [f64; 2] {
        [self.upper.min(self.lower).min_element(), self.upper.max(self.lower).max_element()]
    }

    /// The most that the values within it lie outside that range.
    #[inline]
    fn slack(&self) -> f64 {
        self.row_sags.abs().max_element() + self.column_sags.abs().max_element()
    }

    /// The value at shares `u` of the way across and `v` of the way down.
    #[inline]
    fn at(&self, u: f64, v: f64) -> f64 {
        let mix = |ends: DVec2, share: f64| ends.x + (ends.y - ends.x) * share;
        mix(dvec2(mix(self.upper, u), mix(self.lower, u)), v)
            - 4.0 * u * (1.0 - u) * mix(self.row_sags, v)
            - 4.0 * v * (1.0 - v) * mix(self.column_sags, u)
    }

    #[inline(never)]
    fn trace(&self, origin: DVec2, levels: &[f64], segment: &mut dyn FnMut(DVec2, DVec2)) {
        let ([least, most], rises) = (self.range(), self.lower - self.upper);
        let is_flat = self.slack() + 0.25 * (rises.y - rises.x).abs() < TOLERANCE * (most - least);
        let (parts, mut values) = (if is_flat { 1 } else { PARTS }, [[0.0; PARTS + 1]; PARTS + 1]);
        let side = 1.0 / parts as f64;
        for (y, row) in values[..=parts].iter_mut().enumerate() {
            for (x, value) in row[..=parts].iter_mut().enumerate() {
                *value = self.at(x as f64 * side, y as f64 * side);
            }
        }
        for y in 0..parts {
            for x in 0..parts {
                let corners =
                    [values[y][x], values[y][x + 1], values[y + 1][x + 1], values[y + 1][x]];
                let place = |within: DVec2| origin + (dvec2(x as f64, y as f64) + within) * side;
                for &level in levels {
                    march(corners, level, |from, to| segment(place(from), place(to)));
                }
            }
        }
    }
}

/// How far the values fall below a straight line, half way from node `first` to the one a `step`
/// on. It takes the lesser of the curvatures at the two, or none if they differ in sign (the minmod
/// limiter), so that a pole makes no ripples.
#[inline]
fn sag(nodes: &[f64], first: usize, step: usize) -> f64 {
    let curvature = |at: usize| nodes[at - step] - 2.0 * nodes[at] + nodes[at + step];
    let (here, next) = (curvature(first), curvature(first + step));
    let lesser = if here.abs() < next.abs() { here } else { next };
    if here * next > 0.0 { lesser / 8.0 } else { 0.0 }
}

/// Joins the points at which a level crosses the sides of a unit square.
#[inline]
fn march(corners: [f64; 4], level: f64, mut segment: impl FnMut(DVec2, DVec2)) {
    let mut crossings = (0..4).filter_map(|side| {
        let (from, to) = (corners[side], corners[(side + 1) % 4]);
        let share = ((from > level) != (to > level)).then(|| (level - from) / (to - from))?;
        share.is_finite().then(|| CORNERS[side].lerp(CORNERS[(side + 1) % 4], share))
    });
    while let Some((from, to)) = crossings.next().zip(crossings.next()) {
        segment(from, to);
    }
}
