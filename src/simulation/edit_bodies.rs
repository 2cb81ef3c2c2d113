//! Adding, reading, changing and removing one body.

use super::{Simulation, gravity_constant};
use crate::bodies::{Body, BodyId, needs_mass};
use crate::error::{Error, Result};
use crate::math::{Coords, Vector};

/// Refuses an `id` key other than the one that the body or force already has, if it has one.
pub(super) fn check_id(given: Option<u32>, own: Option<u32>) -> Result<()> {
    if given.is_none() || given == own {
        return Ok(());
    }
    Err(Error::invalid("can be chosen only in a scene; leave it out").at("id"))
}

impl<V: Vector> Simulation<V> {
    /// Adds a body, and returns its id.
    pub fn add_body(&mut self, body: &Body) -> Result<BodyId> {
        check_id(body.id, None)?;
        let body = self.checked(body, &|| gravity_constant(self.forces()))?;
        self.bodies.check_ignored(&body.ignore)?;
        self.bodies.push(&body)
    }

    /// Whether a body has this id.
    pub fn has_body(&self, id: BodyId) -> bool {
        self.bodies.ids.find(id).is_some()
    }

    /// A description of a body as it is now.
    pub fn body(&self, id: BodyId) -> Result<Body> {
        let row = self.bodies.ids.index_of(id)?;
        let (sleeping, ground) = (self.is_sleeping(row), self.bodies.ground(row));
        Ok(Body { sleeping, ground, ..self.bodies.describe(row) })
    }

    /// Where a body is.
    pub fn position(&self, id: BodyId) -> Result<V> {
        Ok(self.bodies.positions[self.bodies.ids.index_of(id)?])
    }

    /// A body's velocity.
    pub fn velocity(&self, id: BodyId) -> Result<V> {
        Ok(self.bodies.velocities[self.bodies.ids.index_of(id)?])
    }

    /// Replaces everything about a body but its id.
    ///
    /// ```
    /// use starwheel::{Body, Simulation2};
    ///
    /// let mut sim = Simulation2::default();
    /// let ship = sim.add_body(&Body::new().mass(4.0))?;
    /// sim.set_body(ship, &sim.body(ship)?.thrust([0.0, 8.0]))?;
    /// assert_eq!(sim.accelerations()?[0].y, 2.0);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn set_body(&mut self, id: BodyId, body: &Body) -> Result<()> {
        let row = self.bodies.ids.index_of(id)?;
        check_id(body.id, Some(id))?;
        let body = &*self.checked(body, &|| gravity_constant(self.forces()))?;
        if body.mass == 0.0 && self.forces.has_spring_on(id) {
            return Err(
                Error::invalid("must be more than 0 while the body has a spring").at("mass")
            );
        }
        let has_joint = || self.rigid().is_some_and(|(world, store)| world.joints.is_on(id, store));
        if body.mass == 0.0 && !body.fixed && has_joint() {
            return Err(Error::invalid("must be more than 0 while the body has a joint").at("mass"));
        }
        let made = body.solid_and_mass(self.is_rigid())?;
        self.bodies.check_ignored(&body.ignore)?;
        let before = self.bodies.describe(row);
        self.query_index.note_edit(id);
        // Writing the old values back creates no column, so it cannot fail as the new ones did.
        self.bodies
            .fill_with(row..row + 1, body, made)
            .or_else(|error| self.bodies.write(row, &before).and(Err(error)))
    }

    /// Removes a body, and its forces and joints. The last body takes its place in the buffers.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        self.bodies.remove(self.bodies.ids.index_of(id)?);
        self.forces.remove_naming(id);
        Ok(())
    }

    /// Changes a body's momentum at once. A fixed body ignores it, and a tracer cannot take it.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: V) -> Result<()> {
        let row = self.bodies.ids.index_of(id)?;
        Coords::from(impulse).check("impulse", V::DIM)?;
        if *self.bodies.fixed.get(row) {
            return Ok(());
        }
        if self.bodies.masses[row] == 0.0 {
            return Err(needs_mass("impulse"));
        }
        let velocity = self.bodies.velocities[row] + impulse / self.bodies.masses[row];
        if !velocity.is_in_range() {
            return Err(Error::invalid("would take the body's speed past 1e60").at("impulse"));
        }
        self.bodies.velocities[row] = velocity;
        Ok(())
    }
}
