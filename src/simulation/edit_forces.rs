//! Adding, reading, changing and removing forces.

use super::Simulation;
use super::edit_bodies::check_id;
use crate::error::Result;
use crate::forces::{Force, ForceId};
use crate::math::Vector;

impl<V: Vector> Simulation<V> {
    /// Every force, in order of id.
    pub fn forces(&self) -> impl ExactSizeIterator<Item = &Force> {
        self.forces.iter()
    }

    /// The force with this id.
    pub fn force(&self, id: ForceId) -> Result<&Force> {
        self.forces.get(id)
    }

    /// Adds a force, and returns its id.
    pub fn add_force(&mut self, force: impl Into<Force>) -> Result<ForceId> {
        let force = force.into();
        check_id(force.id(), None)?;
        force.check_solver(&self.bodies)?;
        self.forces.add(force, &self.bodies)
    }

    /// Replaces everything about a force but its id.
    pub fn set_force(&mut self, id: ForceId, force: impl Into<Force>) -> Result<()> {
        let force = force.into();
        check_id(force.id(), Some(id))?;
        force.check_solver(&self.bodies)?;
        self.forces.replace(id, force, &self.bodies)
    }

    /// Removes a force.
    pub fn remove_force(&mut self, id: ForceId) -> Result<()> {
        self.forces.remove(id)
    }
}
