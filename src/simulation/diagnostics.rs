//! The quantities that physics conserves.

use super::Simulation;
use crate::error::Result;
use crate::math::Vector;
use glam::DVec3;

/// Sums over every body, fixed ones included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Diagnostics<V> {
    /// Σ ½·m·v², and in a rigid scene Σ ½·I·ω².
    pub kinetic_energy: f64,
    /// The energy of every conservative force. `docs/forces.md` gives the zero of each.
    pub potential_energy: f64,
    /// Σ m·v.
    pub momentum: V,
    /// Σ m·r×v about the origin, and in a rigid scene Σ I·ω. In 2D only its z is not zero.
    pub angular_momentum: DVec3,
    /// Σ m·r / Σ m; the origin if nothing has mass.
    pub center_of_mass: V,
}

impl<V> Diagnostics<V> {
    /// Kinetic plus potential energy.
    pub fn energy(&self) -> f64 {
        self.kinetic_energy + self.potential_energy
    }
}

impl<V: Vector> Simulation<V> {
    /// Works out energy and momentum, at about the cost of one step.
    pub fn diagnostics(&self) -> Result<Diagnostics<V>> {
        let bodies = self.bodies_at_centers();
        let potential_energy = self.forces.fork()?.potential(&bodies)?;
        let mut sums = Diagnostics { potential_energy, ..Diagnostics::default() };
        let mut total_mass = 0.0;
        for ((&position, &velocity), &mass) in
            bodies.positions.iter().zip(self.velocities()).zip(self.masses())
        {
            total_mass += mass;
            sums.kinetic_energy += 0.5 * mass * velocity.length_squared();
            sums.momentum += velocity * mass;
            sums.angular_momentum += position.to_3d().cross(velocity.to_3d()) * mass;
            sums.center_of_mass += position * mass;
        }
        if let Some((world, store)) = self.rigid() {
            let turns = |&row: &usize| *store.fixed.get(row) || store.can_turn(row);
            for row in (0..store.len()).filter(turns) {
                let (inertia, spin) = (store.inertia(row), *store.angular_velocities.get(row));
                sums.kinetic_energy += 0.5 * inertia * spin * spin;
                sums.angular_momentum.z += inertia * spin;
            }
            let springs = world.joints.living(store).map(|joint| joint.spring_energy(store));
            sums.potential_energy += springs.sum::<f64>();
        }
        if total_mass > 0.0 {
            sums.center_of_mass = sums.center_of_mass / total_mass;
        }
        Ok(sums)
    }
}
