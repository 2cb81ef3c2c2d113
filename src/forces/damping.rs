//! Linear drag: speed decays at a steady rate.

use super::ForceId;
use super::law::{Block, Law};
use crate::describe::description;
use crate::error::Result;
use crate::math::{Vector, check};

description! {
    /// a = −rate·v, so that the velocity decays as e^(−rate·t) whatever `dt` is.
    pub struct Damping {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Per unit of time. A body's `damping` multiplies it.
        pub rate: f64,
    }
}

impl Damping {
    /// Damping at `rate`.
    pub fn new(rate: f64) -> Self {
        Self { id: None, name: None, rate }
    }
}

impl Law for Damping {
    fn check(&self, _: usize) -> Result<()> {
        check::not_negative("rate", self.rate)
    }

    fn accelerate_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &[V], out: &mut [V]) {
        for ((row, &velocity), out) in block.rows().zip(velocities).zip(out) {
            *out -= velocity * (self.rate * block.bodies.resistances.get(row).damping);
        }
    }

    fn kick_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &mut [V], duration: f64) {
        let kept = |multiplier: f64| libm::exp(-self.rate * multiplier * duration);
        let usual = kept(1.0);
        for (row, velocity) in block.rows().zip(velocities) {
            let multiplier = block.bodies.resistances.get(row).damping;
            *velocity *= if multiplier == 1.0 { usual } else { kept(multiplier) };
        }
    }
}
