//! The step, the buffers and the calls that only a rigid scene has.

use super::{Simulation, Simulation2};
use crate::bodies::{Activity, Bodies, BodyId, needs_rigid};
use crate::error::{Error, Result};
use crate::forces::Force;
use crate::math::{Coords, Vector};
use crate::rigid::{Step, Store, World};
use glam::DVec2;
use std::any::Any;
use std::borrow::Cow;

impl Simulation2 {
    /// Moves the bodies of a rigid scene by one step.
    pub(super) fn move_rigid_bodies(&mut self) -> Result<()> {
        let Self { rigid: Some(world), bodies, forces, integrator, events, scratch, .. } = self
        else {
            return Ok(());
        };
        let (time, dt, workspace) = (self.time, self.dt, &mut scratch.integrator);
        let pull = |force: &Force| match force {
            Force::Uniform(uniform) => uniform.acceleration.to(),
            Force::Planet(planet) => planet.acceleration.to(),
            _ => DVec2::ZERO,
        };
        let gravity =
            bodies.characters.values().map_or(DVec2::ZERO, |_| forces.iter().map(pull).sum());
        let integrate =
            &mut |bodies: &mut Store| integrator.integrate(bodies, forces, dt, workspace);
        world.step(
            bodies,
            &mut Step { time, dt, gravity, integrate, events, removed: &mut scratch.removed },
        )
    }

    fn turn_by_impulse(&mut self, id: BodyId, impulse: DVec2, point: DVec2) -> Result<()> {
        let row = self.bodies.ids.index_of(id)?;
        let mut spin = *self.bodies.angular_velocities.get(row);
        if self.bodies.can_turn(row) {
            spin += (point - self.bodies.center(row)).perp_dot(impulse) / self.bodies.inertia(row);
        }
        if impulse.is_in_range() && !DVec2::splat(spin).is_in_range() {
            return Err(Error::invalid("would take the body's spin past 1e60").at("impulse"));
        }
        self.bodies.angular_velocities.create(self.bodies.positions.len())?;
        self.apply_impulse(id, impulse)?;
        self.bodies.angular_velocities.set(row, spin, self.bodies.positions.len())
    }
}

impl<V: Vector> Simulation<V> {
    /// Whether the scene is rigid, so that its bodies turn and can have joints.
    pub fn is_rigid(&self) -> bool {
        self.rigid.is_some()
    }

    /// The rigid model and its bodies, if the scene is rigid. It is then 2D.
    pub(crate) fn rigid(&self) -> Option<(&World, &Store)> {
        self.rigid.as_deref().zip((&self.bodies as &dyn Any).downcast_ref())
    }

    pub(crate) fn rigid_mut(&mut self) -> Option<(&mut World, &mut Store)> {
        self.rigid.as_deref_mut().zip((&mut self.bodies as &mut dyn Any).downcast_mut())
    }

    pub(super) fn as_rigid(&mut self) -> Option<&mut Simulation2> {
        (self as &mut dyn Any).downcast_mut().filter(|sim: &&mut Simulation2| sim.is_rigid())
    }

    /// The bodies as the forces see them, each at its centre of mass.
    pub(crate) fn bodies_at_centers(&self) -> Cow<'_, Bodies<V>> {
        let mut bodies = Cow::Borrowed(&self.bodies);
        let Some((_, store)) = self.rigid() else { return bodies };
        for row in (0..store.len()).filter(|&row| store.local_center(row) != DVec2::ZERO) {
            bodies.to_mut().positions[row] = Coords::from(store.center(row)).to();
        }
        bodies
    }

    /// Each body's orientation, in radians counter-clockwise. It is never wrapped.
    pub fn orientations(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.count()).map(|row| *self.bodies.orientations.get(row))
    }

    /// Each body's orientation at the moment of [`Self::interpolated_positions`].
    pub fn interpolated_orientations(&self) -> impl ExactSizeIterator<Item = f64> {
        let lag = self.lag();
        (0..self.count()).map(move |row| self.bodies.orientation_between(row, lag))
    }

    /// Each body's angular velocity, in radians counter-clockwise per unit of time.
    pub fn angular_velocities(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.count()).map(|row| *self.bodies.angular_velocities.get(row))
    }

    /// Each body's moment of inertia about its centre of mass; 0 in a scene that is not rigid.
    pub fn inertias(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.count()).map(|row| self.rigid().map_or(0.0, |(_, store)| store.inertia(row)))
    }

    /// Whether a body is asleep, if the scene is rigid.
    pub(super) fn is_sleeping(&self, row: usize) -> Option<bool> {
        let is_still = self.bodies.velocities[row] == V::ZERO
            && *self.bodies.angular_velocities.get(row) == 0.0;
        self.is_rigid()
            .then(|| is_still && matches!(self.bodies.activities.get(row), Activity::Asleep { .. }))
    }

    /// Gives a body an impulse at a point in the world, which changes its spin too.
    pub fn apply_impulse_at(&mut self, id: BodyId, impulse: V, point: V) -> Result<()> {
        let [impulse, point] = [impulse, point].map(Coords::from);
        let sim = self.as_rigid().ok_or_else(|| needs_rigid("point"))?;
        point.check("point", 2)?;
        sim.turn_by_impulse(id, impulse.to(), point.to())
    }
}
