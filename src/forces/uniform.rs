//! Gravity near the ground.

use super::ForceId;
use super::law::{Block, FieldKind, Law, Prepared};
use crate::describe::description;
use crate::error::Result;
use crate::math::{Coords, Vector};
use glam::DVec3;

description! {
    /// The same acceleration for every body, times its `gravityScale`.
    pub struct Uniform {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Length per unit of time squared.
        pub acceleration: Coords,
    }
}

impl Uniform {
    /// A steady `acceleration`, such as `[0.0, -9.81]`.
    pub fn new(acceleration: impl Into<Coords>) -> Self {
        Self { id: None, name: None, acceleration: acceleration.into() }
    }
}

impl Law for Uniform {
    fn check(&self, dimensions: usize) -> Result<()> {
        self.acceleration.check("acceleration", dimensions)
    }

    fn accelerate<V: Vector>(&self, block: &Block<V>, _: &Prepared<V>, out: &mut [V]) {
        let acceleration = self.acceleration.to::<V>();
        let Some(scales) = block.bodies.gravity_scales.values() else {
            return out.iter_mut().for_each(|out| *out += acceleration);
        };
        out.iter_mut()
            .zip(&scales[block.rows()])
            .for_each(|(out, &scale)| *out += acceleration * scale);
    }

    fn potential<V: Vector>(&self, all: &Block<V>, _: &mut Prepared<V>) -> Result<f64> {
        Ok(all.scaled_potential_energy(|position| -position.dot(self.acceleration.to())))
    }

    fn field_kind(&self) -> Option<FieldKind> {
        Some(FieldKind::Gravity)
    }

    fn field(&self, _: DVec3) -> DVec3 {
        self.acceleration.to()
    }

    fn field_potential(&self, offset: DVec3) -> f64 {
        -offset.dot(self.acceleration.to())
    }
}
