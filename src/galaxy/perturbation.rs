//! Random waves that displace a galaxy's first stars. They seed the swing amplification that makes
//! new arms after the first rotation.

use super::model::unit_vector;
use crate::error::{Result, resize};
use crate::math::lanes::{all, nearest};
use crate::math::{Random, Vec2x4, gather4};
use glam::DVec2;
use wide::i32x4;

const WAVES: usize = 32;
const SIDE: usize = 114;
/// Cells in a scale length.
const CELLS_PER_UNIT: f32 = 10.0;

/// The x and the y of the shift at each point of a grid.
pub(super) struct Perturbation(Vec<f32>);

impl Perturbation {
    pub fn new(random: &mut Random) -> Result<Self> {
        let mut shifts = Vec::new();
        resize(&mut shifts, 2 * SIDE * SIDE, 0.0)?;
        for _ in 0..WAVES {
            let (direction, number) = (random.direction::<DVec2>(), random.between(1.5, 5.0));
            let per_cell = direction * number / f64::from(CELLS_PER_UNIT);
            let (across, down) = (unit_vector(per_cell.x), unit_vector(per_cell.y));
            let (mut first, size) = (random.direction::<DVec2>(), direction * (0.05 / number));
            for row in shifts.chunks_mut(2 * SIDE) {
                let mut phase = first;
                for [x, y] in row.as_chunks_mut().0 {
                    *x += (size.x * phase.y) as f32;
                    *y += (size.y * phase.y) as f32;
                    phase = phase.rotate(across);
                }
                first = first.rotate(down);
            }
        }
        Ok(Self(shifts))
    }

    /// The shifts at points within the edge.
    #[inline(always)]
    pub fn at(&self, points: Vec2x4) -> Vec2x4 {
        let middle = all((SIDE / 2 - 1) as f32);
        let (x, y) =
            (points.x * all(CELLS_PER_UNIT) + middle, points.y * all(CELLS_PER_UNIT) + middle);
        let (across, down) = (x - x.floor(), y - y.floor());
        let starts = nearest((y.floor() * all(SIDE as f32) + x.floor()) * all(2.0));
        let above = gather4(&self.0, starts);
        let below = gather4(&self.0, starts + i32x4::splat(2 * SIDE as i32));
        let column = |at: usize| above[at] + (below[at] - above[at]) * down;
        let shift = |axis: usize| column(axis) + (column(axis + 2) - column(axis)) * across;
        Vec2x4 { x: shift(0), y: shift(1) }
    }
}
