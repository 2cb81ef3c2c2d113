//! All that drawing asks of a simulation and that depends on its dimension, behind one trait.

use super::camera::Projection;
use super::projected::Projected;
use crate::bodies::BodyRef;
use crate::error::Result;
use crate::fields::Probe;
use crate::forces::{FieldKind, Force};
use crate::galaxy::{GalaxyLook, StarRanges};
use crate::math::Vector;
use crate::simulation::{Simulation, between};
use glam::DVec3;
use std::ops::Range;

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
pub(super) trait World: Sync {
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
    /// Projects at most a block of rows.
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
        let lag = self.lag();
        let previous = self.bodies.previous.values().filter(|_| lag > 0.0);
        let previous = previous.map(|previous| (&previous[rows.clone()], lag));
        block.project(&self.bodies.positions[rows], previous, projection);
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
