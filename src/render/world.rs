//! All that drawing asks of a simulation and that depends on its dimension, behind one trait.

use super::camera::Projection;
use crate::error::Result;
use crate::fields::Probe;
use crate::forces::{FieldKind, Force};
use crate::galaxy::{GalaxyLook, StarRanges};
use crate::math::Vector;
use crate::math::lanes::{narrow, shuffle};
use crate::simulation::{Simulation, between};
use glam::DVec3;
use std::ops::Range;
use wide::{f32x4, f64x2};

/// Bodies that are projected at a time.
pub(super) const BLOCK: usize = 256;

/// Bodies on the screen. Places past the last are NaN.
pub(super) struct Projected {
    pub x: [f32x4; BLOCK / 4],
    pub y: [f32x4; BLOCK / 4],
}

impl Default for Projected {
    fn default() -> Self {
        Self { x: [f32x4::ZERO; BLOCK / 4], y: [f32x4::ZERO; BLOCK / 4] }
    }
}

impl Projected {
    fn fill<V: Vector>(&mut self, positions: &[V; BLOCK], projection: &Projection) {
        // Each vector holds something for x and for y on the screen.
        let columns = [0, 1, 2].map(|axis| {
            f64x2::new([projection.right[axis], projection.down[axis]]) * projection.scale
        });
        let (center, diagonal) = (V::from_3d(projection.center), columns[0] + columns[1]);
        let middle = f64x2::new(projection.middle.to_array());
        let project = |position: V| {
            let offset = position - center;
            middle
                + match V::DIM {
                    // In 2D the screen's axes are the world's.
                    2 => diagonal * f64x2::new([offset[0], offset[1]]),
                    _ => columns[0] * offset[0] + columns[1] * offset[1] + columns[2] * offset[2],
                }
        };
        for ((&[a, b, c, d], x), y) in
            positions.as_chunks().0.iter().zip(&mut self.x).zip(&mut self.y)
        {
            let (first, second) = (narrow(project(a), project(b)), narrow(project(c), project(d)));
            (*x, *y) = (shuffle::<0, 2, 4, 6>(first, second), shuffle::<1, 3, 5, 7>(first, second));
        }
    }
}

/// A simulation in either dimension. Positions are interpolated if it is driven by `advance`.
pub(super) trait World {
    fn position(&self, row: usize) -> DVec3;
    /// Where a body was at the last step, which is where it makes its field.
    fn stepped_position(&self, row: usize) -> DVec3;
    fn speed(&self, row: usize) -> f64;
    /// Projects at most [`BLOCK`] rows.
    fn project(&self, rows: Range<usize>, projection: &Projection, block: &mut Projected);
    /// The force at a place in the list, if the list is that long.
    fn force(&self, index: usize) -> Option<&Force>;
    /// Brings `ranges` up to date, and describes each galaxy.
    fn galaxy_looks(&self, ranges: &mut StarRanges, out: &mut Vec<GalaxyLook>) -> Result<()>;
    fn probe(&self, kind: FieldKind) -> Result<Probe<'_>>;
}

impl<V: Vector> World for Simulation<V> {
    fn position(&self, row: usize) -> DVec3 {
        between(self.bodies.positions[row], *self.bodies.previous.get(row), self.lag()).to_3d()
    }

    fn stepped_position(&self, row: usize) -> DVec3 {
        self.bodies.positions[row].to_3d()
    }

    fn speed(&self, row: usize) -> f64 {
        self.bodies.velocities[row].length()
    }

    fn project(&self, rows: Range<usize>, projection: &Projection, block: &mut Projected) {
        debug_assert!(rows.len() <= BLOCK);
        let (positions, lag) = (&self.bodies.positions[rows.clone()], self.lag());
        let previous = self.bodies.previous.values().filter(|_| lag > 0.0);
        if let (Ok(whole), None) = (positions.try_into(), previous) {
            return block.fill(whole, projection);
        }
        let mut shown = [V::splat(f64::NAN); BLOCK];
        match previous {
            None => shown[..rows.len()].copy_from_slice(positions),
            Some(previous) => {
                for ((shown, &position), &previous) in
                    shown.iter_mut().zip(positions).zip(&previous[rows])
                {
                    *shown = between(position, previous, lag);
                }
            }
        }
        block.fill(&shown, projection);
    }

    fn force(&self, index: usize) -> Option<&Force> {
        self.forces.at(index)
    }

    fn galaxy_looks(&self, ranges: &mut StarRanges, out: &mut Vec<GalaxyLook>) -> Result<()> {
        self.galaxies.update_ranges(&self.bodies, ranges)?;
        let locate = |id| Some(World::position(self, self.bodies.ids.find(id)?));
        self.galaxies.looks(&self.forces, self.time, &locate, out);
        Ok(())
    }

    fn probe(&self, kind: FieldKind) -> Result<Probe<'_>> {
        Probe::new(kind, &self.bodies, &self.forces)
    }
}
