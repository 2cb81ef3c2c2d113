//! The split of the force among the levels of a mesh, and each level's short-range part of it.
//!
//! Level `l` stands for the force smoothed within a radius that about doubles from level to level. What
//! it has beyond the next level vanishes a few nodes away, and so is a small stencil.

use super::convolution::{Convolution, Scratch};
use crate::error::Result;
use crate::math::lanes::interleave;
use crate::nbody::Kernel;
use glam::DVec2;
use wide::f32x4;

/// For the finest level, the next, and all others, in their own cells: the radius within which the
/// level above smooths the force, and the square of the stencil's radius. The finest levels have
/// the most nodes and the least share of the error. In all, the levels err by about 0.08%.
const RADII: [(f64, usize); 3] = [(6.5, 25), (7.0, 29), (8.0, 37)];
/// The farthest node of any stencil along an axis.
pub(super) const REACH: usize = 6;

fn radii(level: usize) -> (f64, usize) {
    RADII[level.min(RADII.len() - 1)]
}

/// The radius within which a level smooths the force, in the finest cells.
pub(super) fn smoothing_radius(level: usize) -> f64 {
    level.checked_sub(1).map_or(0.0, |below| radii(below).0 * f64::from(1 << below))
}

/// What the nodes get from a unit source, at so many rows above it and columns to its right.
pub(super) type Response = [[[f32; 2]; REACH + 1]; REACH + 1];

/// The response of a level to a law, with its blur undone.
pub(super) fn response(level: usize, law: &dyn Fn(DVec2) -> DVec2) -> Result<Response> {
    const SIDE: usize = 16;
    let (mut source, mut nodes) = ([0.0; SIDE * SIDE], [[0.0; 2]; SIDE * SIDE]);
    source[0] = 1.0;
    Convolution::new([SIDE; 2], level, law)?.apply(&source, &mut Scratch::default(), &mut nodes)?;
    Ok(std::array::from_fn(|row| *nodes[row * SIDE..].first_chunk().unwrap()))
}

/// The force of a unit source at an offset in the cells of `level`, as that level smooths it.
/// `kernel` has its lengths in the finest cells, and the force is scaled to a slope of 1 at 0.
pub(super) fn smoothed_force(kernel: &Kernel, level: usize, offset: DVec2) -> DVec2 {
    let (offset, radius) = (offset * f64::from(1 << level), smoothing_radius(level));
    let (inner, edge) = (offset.length_squared(), radius * radius);
    let mut strength = kernel.inverse_cube(inner.max(edge));
    let soft = edge + kernel.softening_squared;
    if inner < edge && soft > kernel.min_distance_squared {
        // The Taylor series of 1/s³ in s², about the edge.
        let t = (edge - inner) / soft;
        strength *= 1.0 + t * (1.5 + t * (1.875 + t * 2.1875));
    }
    offset * (strength / kernel.inverse_cube(0.0))
}

/// The force that one level has beyond the next.
pub(super) struct Stencil {
    /// Its [`Response`], in every lane.
    weights: [[[f32x4; 2]; REACH + 1]; REACH + 1],
    /// How many nodes of each row lie within its radius on one side. It has as many rows.
    columns: [usize; REACH + 1],
}

impl Stencil {
    pub fn new(kernel: &Kernel, level: usize) -> Result<Self> {
        let law = |offset: DVec2| {
            smoothed_force(kernel, level, offset) - smoothed_force(kernel, level + 1, offset * 0.5)
        };
        let mut weights = [[[f32x4::ZERO; 2]; REACH + 1]; REACH + 1];
        for (row, nodes) in weights.iter_mut().zip(&response(level, &law)?) {
            row.iter_mut().zip(nodes).for_each(|(weight, node)| *weight = node.map(f32x4::splat));
        }
        let columns = std::array::from_fn(|row| radii(level).1.saturating_sub(row * row).isqrt());
        Ok(Self { weights, columns })
    }

    /// The field at the four nodes from `node` on, two nodes to a vector. Opposite neighbours share
    /// a weight, so action equals reaction.
    #[inline(always)]
    pub fn field(&self, density: &[f32], stride: usize, node: usize) -> [f32x4; 2] {
        let line = |middle: usize| -> &Line { density[middle - REACH..].first_chunk().unwrap() };
        let (own, mut sums) = (line(node), [f32x4::ZERO; 2]);
        // Lengths that are not constants keep these loops whole. Unrolled, they take half as long
        // again in V8, which runs out of registers.
        let reach = self.columns[0].min(REACH);
        for column in 1..reach + 1 {
            sums[0] += self.weights[0][column][0] * (left(own, column) - right(own, column));
        }
        for row in 1..reach + 1 {
            let (below, above) = (line(node - row * stride), line(node + row * stride));
            sums[1] += self.weights[row][0][1] * (left(below, 0) - left(above, 0));
            for column in 1..self.columns[row].min(REACH) + 1 {
                let rising = left(below, column) - right(above, column);
                let falling = left(above, column) - right(below, column);
                sums[0] += self.weights[row][column][0] * (rising + falling);
                sums[1] += self.weights[row][column][1] * (rising - falling);
            }
        }
        interleave(sums[0], sums[1])
    }
}

/// Four nodes of a row, and their neighbours on both sides.
type Line = [f32; 4 + 2 * REACH];

#[inline(always)]
fn left(line: &Line, columns: usize) -> f32x4 {
    f32x4::new(*line[REACH - columns..].first_chunk().unwrap())
}

#[inline(always)]
fn right(line: &Line, columns: usize) -> f32x4 {
    f32x4::new(*line[REACH + columns..].first_chunk().unwrap())
}
