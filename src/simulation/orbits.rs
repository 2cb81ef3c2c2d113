//! Placing bodies by their orbital elements, and reading those back.

use super::Simulation;
use crate::bodies::{Body, BodyId, BodyRef, Orbit};
use crate::error::{Error, Result};
use crate::forces::Force;
use crate::math::Vector;
use std::borrow::Cow;

/// G, if there is gravity among `forces`.
pub(crate) fn gravity_constant<'a>(forces: impl IntoIterator<Item = &'a Force>) -> Option<f64> {
    forces.into_iter().find_map(|force| match force {
        Force::Gravity(gravity) => Some(gravity.constant),
        _ => None,
    })
}

/// G·(M + m).
fn gravitational_parameter(constant: Option<f64>, total_mass: f64) -> Result<f64> {
    let constant = constant.ok_or_else(|| {
        Error::invalid(": an orbit needs a force of the type \"gravity\"; add one")
    })?;
    Some(constant * total_mass)
        .filter(|&mu| mu > 0.0)
        .ok_or_else(|| Error::invalid(": an orbit needs a mass, and a constant of gravity above 0"))
}

impl<V: Vector> Simulation<V> {
    /// The id of the first body that has this name.
    pub fn find_body(&self, name: &str) -> Option<BodyId> {
        self.bodies.find(&name.into()).map(|row| self.bodies.id(row))
    }

    /// The orbit that `body` would keep about `around` if there were nothing else, with its period.
    pub fn orbit_of(&self, body: impl Into<BodyRef>, around: impl Into<BodyRef>) -> Result<Orbit> {
        let bodies = self.bodies_at_centers();
        let (own, central) = (bodies.row_of(&body.into())?, bodies.row_of(&around.into())?);
        if own == central {
            return Err(Error::invalid("must be another body").at("around"));
        }
        let total_mass = bodies.masses[own] + bodies.masses[central];
        let mu = gravitational_parameter(gravity_constant(self.forces()), total_mass)?;
        let relative = |column: &[V]| (column[own] - column[central]).to_3d();
        let (position, velocity) = (relative(&bodies.positions), relative(&bodies.velocities));
        Orbit::through(bodies.id(central).into(), mu, position, velocity)
    }

    /// `body` with a position and a velocity in the place of any `orbit`, once it has passed its
    /// check. `constant` gives G.
    #[inline(never)]
    pub(crate) fn checked<'a>(
        &self,
        body: &'a Body,
        constant: &dyn Fn() -> Option<f64>,
    ) -> Result<Cow<'a, Body>> {
        let Some(orbit) = &body.orbit else {
            return body.check(V::DIM).map(|()| Cow::Borrowed(body));
        };
        let placed = Body { orbit: None, ..body.clone() };
        placed.check(V::DIM)?;
        let [position, velocity] =
            self.state_on(orbit, &placed, constant()).map_err(|error| error.at("orbit"))?;
        Ok(Cow::Owned(Body { position: position.into(), velocity: velocity.into(), ..placed }))
    }

    fn state_on(&self, orbit: &Orbit, body: &Body, constant: Option<f64>) -> Result<[V; 2]> {
        if !(body.position.is_unset() && body.velocity.is_unset()) {
            return Err(Error::invalid("cannot be given with a position or a velocity; keep one"));
        }
        orbit.check(V::DIM)?;
        let central = self.bodies.row_of(&orbit.around).map_err(|error| error.at("around"))?;
        if body.id == Some(self.bodies.id(central)) {
            return Err(Error::invalid("must be another body").at("around"));
        }
        let mu = gravitational_parameter(constant, body.mass + self.bodies.masses[central])?;
        let [position, velocity] = orbit.state(mu, V::DIM).map(V::from_3d);
        let state =
            [self.bodies.positions[central] + position, self.bodies.velocities[central] + velocity];
        match state.iter().all(|vector| vector.is_in_range()) {
            true => Ok(state),
            false => Err(Error::invalid("gives a position or a velocity past 1e60")),
        }
    }
}
