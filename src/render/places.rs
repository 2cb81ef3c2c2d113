//! Where the bodies are. This is the only part of drawing that depends on the dimension.

use super::camera::Lens;
use crate::error::Result;
use crate::fields::Probe;
use crate::forces::{FieldKind, Force};
use crate::galaxy::Sighting;
use crate::math::Vector;
use crate::simulation::{Simulation, between};
use bytemuck::cast_slice_mut;
use glam::DVec3;
use std::ops::Range;
use wide::f32x4;

/// Bodies that are projected at a time.
pub(super) const BLOCK: usize = 256;

/// Bodies on the screen. Places past the last are far off it.
pub(super) struct Block {
    pub x: [f32x4; BLOCK / 4],
    pub y: [f32x4; BLOCK / 4],
}

impl Default for Block {
    fn default() -> Self {
        Self { x: [f32x4::ZERO; BLOCK / 4], y: [f32x4::ZERO; BLOCK / 4] }
    }
}

/// A simulation in either dimension. Positions are interpolated if it is driven by `advance`.
pub(super) trait Places {
    fn position(&self, row: usize) -> DVec3;
    fn speed(&self, row: usize) -> f64;
    /// Projects at most [`BLOCK`] rows.
    fn project(&self, rows: Range<usize>, lens: &Lens, block: &mut Block);
    /// The force at a place in the list, if the list is that long.
    fn force(&self, index: usize) -> Option<&Force>;
    fn sight_galaxies(&self, out: &mut Vec<Sighting>);
    fn probe(&self, kind: FieldKind) -> Result<Probe<'_>>;
}

impl<V: Vector> Places for Simulation<V> {
    fn position(&self, row: usize) -> DVec3 {
        between(self.bodies.positions[row], *self.bodies.previous.get(row), self.lag()).to_3d()
    }

    fn speed(&self, row: usize) -> f64 {
        self.bodies.velocities[row].length()
    }

    fn project(&self, rows: Range<usize>, lens: &Lens, block: &mut Block) {
        let (center, middle) = (V::from_3d(lens.center), lens.middle);
        let (right, down) =
            (V::from_3d(lens.right * lens.scale), V::from_3d(lens.down * lens.scale));
        let put = |position: V, (x, y): (&mut f32, &mut f32)| {
            let offset = position - center;
            // In 2D the screen's axes are the world's.
            let (across, along) = if V::DIM == 2 {
                (offset[0] * right[0], offset[1] * down[1])
            } else {
                (offset.dot(right), offset.dot(down))
            };
            (*x, *y) = ((across + middle.x) as f32, (along + middle.y) as f32);
        };
        let (xs, ys): (&mut [f32], &mut [f32]) =
            (cast_slice_mut(&mut block.x), cast_slice_mut(&mut block.y));
        xs[rows.len()..].fill(f32::MIN);
        let places = self.bodies.positions[rows.clone()].iter().zip(xs.iter_mut().zip(ys));
        let lag = self.lag();
        match self.bodies.previous.values().filter(|_| lag > 0.0) {
            None => places.for_each(|(&position, out)| put(position, out)),
            Some(previous) => {
                places.zip(&previous[rows]).for_each(|((&position, out), &previous)| {
                    put(between(position, previous, lag), out)
                })
            }
        }
    }

    fn force(&self, index: usize) -> Option<&Force> {
        self.forces.at(index)
    }

    fn sight_galaxies(&self, out: &mut Vec<Sighting>) {
        let locate = |id| Some(Places::position(self, self.bodies.ids.find(id)?));
        self.galaxies.sight(&self.forces, self.time, &locate, out);
    }

    fn probe(&self, kind: FieldKind) -> Result<Probe<'_>> {
        Probe::new(kind, &self.bodies, &self.forces)
    }
}
