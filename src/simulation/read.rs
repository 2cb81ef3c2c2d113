//! The simulation's properties and buffers.
//!
//! Buffers share one order, which is that of creation until a body is removed.

use super::{Simulation, View};
use crate::bodies::{BodyId, Color, Event};
use crate::error::{Result, resize};
use crate::forces::{Force, ForceInput, resist_push};
use crate::integrate::{Integrator, diverged};
use crate::math::{Vector, check};
use crate::nbody::Solver;

impl<V: Vector> Simulation<V> {
    /// The number of bodies.
    pub fn count(&self) -> usize {
        self.bodies.len()
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        V::DIM
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The length of a step.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// Changes the length of a step, which must be more than 0.
    pub fn set_dt(&mut self, dt: f64) -> Result<()> {
        check::positive("dt", dt)?;
        // A picture that lags by more than a step goes on lagging by as many steps.
        self.remainder =
            self.remainder.map(|time| if time < 0.0 { time / self.dt * dt } else { time });
        self.dt = dt;
        Ok(())
    }

    /// How the scene asks to be shown.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Replaces the view, which saved scenes and snapshots hold.
    pub fn set_view(&mut self, view: View) -> Result<()> {
        view.check(V::DIM).map_err(|error| error.at("view"))?;
        self.view = view;
        Ok(())
    }

    /// The solver that summed gravity in the last step; failing that, the electric force.
    /// It is `None` before the first step, and in a scene with neither force.
    pub fn solver(&self) -> Option<Solver> {
        let gravity_first =
            self.forces.fields().min_by_key(|(force, _)| !matches!(force, Force::Gravity(_)));
        gravity_first.map(|(_, field)| field.solver())
    }

    /// Each body's id.
    pub fn ids(&self) -> &[BodyId] {
        self.bodies.ids.as_slice()
    }

    /// Each body's position. `bytemuck::cast_slice` makes of it the flat `[x0, y0, x1, …]`.
    pub fn positions(&self) -> &[V] {
        &self.bodies.positions
    }

    /// Each body's velocity.
    pub fn velocities(&self) -> &[V] {
        &self.bodies.velocities
    }

    /// Each body's mass.
    pub fn masses(&self) -> &[f64] {
        &self.bodies.masses
    }

    /// Each body's radius; 0 for a body with a shape.
    pub fn radii(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.count()).map(|row| *self.bodies.radii.get(row))
    }

    /// Each body's charge.
    pub fn charges(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.count()).map(|row| *self.bodies.charges.get(row))
    }

    /// Each body's colour; white for a body that sets none.
    pub fn colors(&self) -> impl ExactSizeIterator<Item = Color> {
        (0..self.count()).map(|row| self.bodies.colors.get(row).unwrap_or(Color::WHITE))
    }

    /// Each body's acceleration now, through the solver that a step uses. That of a fixed or
    /// seeking body is zero.
    ///
    /// It counts forces and thrust, and not contacts: a ball that rests on a floor reads `g`.
    pub fn accelerations(&self) -> Result<Vec<V>> {
        let mut accelerations = Vec::new();
        resize(&mut accelerations, self.count(), V::ZERO)?;
        let mut forces = self.forces.fork()?;
        let smooth = self.integrator == Integrator::Adaptive;
        forces.accelerations(
            &ForceInput { smooth, ..ForceInput::now(&self.bodies_at_centers()) },
            &mut accelerations,
        )?;
        let ground = forces.ground();
        for (row, acceleration) in accelerations.iter_mut().enumerate() {
            if ground > 0.0 && !self.bodies.is_driven(row) {
                *acceleration = resist_push(*acceleration, self.bodies.velocities[row], ground);
            }
            if !(0..V::DIM).all(|axis| acceleration[axis].is_finite()) {
                return Err(diverged(&self.bodies, &forces, row));
            }
        }
        Ok(accelerations)
    }

    /// Returns and clears what has happened since the last call, oldest first.
    pub fn events(&mut self) -> Vec<Event<V>> {
        self.events.take()
    }
}
