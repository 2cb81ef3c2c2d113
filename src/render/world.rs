//! All that drawing asks of a simulation and that depends on its dimension, behind one trait.

use super::camera::Projection;
use crate::bodies::BodyRef;
use crate::error::Result;
use crate::fields::Probe;
use crate::forces::{FieldKind, Force};
use crate::galaxy::{GalaxyLook, StarRanges};
use crate::math::Vector;
use crate::math::lanes::{all, narrow};
use crate::simulation::{Simulation, between};
use glam::DVec3;
use std::ops::Range;
use wide::{f32x4, f64x2};

/// Bodies that are projected at a time.
pub(super) const BLOCK: usize = 256;

/// Cuts runs of rows into blocks.
pub(super) fn blocks(runs: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    runs.iter()
        .flat_map(|run| run.clone().step_by(BLOCK).map(|start| start..run.end.min(start + BLOCK)))
}

/// Bodies on the screen. Places past the last are NaN.
pub(super) struct Projected {
    pub x: [f32x4; BLOCK / 4],
    pub y: [f32x4; BLOCK / 4],
    /// Toward the viewer from the projection's centre, on the same scale.
    pub z: [f32x4; BLOCK / 4],
}

impl Default for Projected {
    fn default() -> Self {
        let zeros = [f32x4::ZERO; BLOCK / 4];
        Self { x: zeros, y: zeros, z: zeros }
    }
}

impl Projected {
    fn fill<V: Vector>(&mut self, positions: &[V; BLOCK], projection: &Projection) {
        let rows = [projection.right, projection.down, projection.toward_viewer()]
            .map(|row| row.as_vec3().to_array().map(all));
        let center = projection.center.to_array().map(f64x2::splat);
        let middle = projection.middle.as_vec2().to_array().map(all);
        let scale = f64x2::splat(projection.scale);
        for (group, [a, b, c, d]) in positions.as_chunks().0.iter().enumerate() {
            // Offsets are taken in f64, so that a picture far from the origin loses nothing.
            let offset = |axis: usize| {
                let pair = |a: &V, b: &V| (f64x2::new([a[axis], b[axis]]) - center[axis]) * scale;
                narrow(pair(a, b), pair(c, d))
            };
            let (x, y) = (offset(0), offset(1));
            let along = |row: &[f32x4; 3]| match V::DIM {
                2 => row[0] * x + row[1] * y,
                _ => row[0] * x + row[1] * y + row[2] * offset(2),
            };
            self.x[group] = middle[0] + along(&rows[0]);
            self.y[group] = middle[1] + along(&rows[1]);
            self.z[group] = along(&rows[2]);
        }
    }
}

/// One of the things that accelerate a body.
pub(super) struct Push<'a> {
    pub row: usize,
    pub source: Source<'a>,
    pub acceleration: DVec3,
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Force(&'a Force),
    Thrust,
    /// A contact, a wall or a joint.
    Contact,
}

/// A simulation in either dimension. Positions are interpolated if it is driven by `advance`.
pub(super) trait World {
    fn position(&self, row: usize) -> DVec3;
    /// Where a body was at the last step, which is where it makes its field.
    fn stepped_position(&self, row: usize) -> DVec3;
    fn velocity(&self, row: usize) -> DVec3;
    /// The time at which the bodies are drawn.
    fn shown_time(&self) -> f64;
    /// Its position and its velocity, if there is any mass.
    fn center_of_mass(&self) -> Option<[DVec3; 2]>;
    fn row_of(&self, body: &BodyRef) -> Result<usize>;
    /// What acts on each of `rows`, which are in order.
    fn pushes(&self, rows: &[usize]) -> Result<Vec<Push<'_>>>;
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

    fn shown_time(&self) -> f64 {
        self.time - self.lag() * self.dt
    }

    fn center_of_mass(&self) -> Option<[DVec3; 2]> {
        let (mut total, mut sums) = (0.0, [DVec3::ZERO; 2]);
        for (row, &mass) in self.bodies.masses.iter().enumerate() {
            total += mass;
            sums = [
                sums[0] + World::position(self, row) * mass,
                sums[1] + World::velocity(self, row) * mass,
            ];
        }
        (total > 0.0).then(|| sums.map(|sum| sum / total))
    }

    fn row_of(&self, body: &BodyRef) -> Result<usize> {
        self.bodies.row_of(body)
    }

    fn pushes(&self, rows: &[usize]) -> Result<Vec<Push<'_>>> {
        let mut pushes = Vec::new();
        self.forces.fork()?.break_down(&self.bodies, rows, &mut |row, force, acceleration| {
            let source =
                force.and_then(|id| self.forces.get(id).ok()).map_or(Source::Thrust, Source::Force);
            pushes.push(Push { row, source, acceleration: acceleration.to_3d() });
        })?;
        for contact in self.contact_forces()? {
            if let Some(row) =
                self.bodies.ids.find(contact.body).filter(|row| rows.binary_search(row).is_ok())
            {
                pushes.push(Push {
                    row,
                    source: Source::Contact,
                    acceleration: contact.acceleration.to_3d(),
                });
            }
        }
        Ok(pushes)
    }

    fn stepped_position(&self, row: usize) -> DVec3 {
        self.bodies.positions[row].to_3d()
    }

    fn velocity(&self, row: usize) -> DVec3 {
        self.bodies.velocities[row].to_3d()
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
        let position = |row| World::position(self, row);
        self.galaxies.looks((&self.bodies, &self.forces), self.time, &position, ranges, out)
    }

    fn probe(&self, kind: FieldKind) -> Result<Probe<'_>> {
        Probe::new(kind, &self.bodies, &self.forces)
    }
}
