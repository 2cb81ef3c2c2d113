//! Gravity that weakens with height above flat ground.

use super::ForceId;
use super::law::{Block, FieldKind, Law, Prepared};
use crate::describe::description;
use crate::error::Result;
use crate::math::{Coords, Vector, check};
use glam::DVec3;

description! {
    /// a = acceleration·(radius / (radius + h))², where h ≥ 0 is the height above the origin.
    /// A body's `gravityScale` multiplies it.
    pub struct Planet {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// The acceleration at the surface. Height is measured against it.
        pub acceleration: Coords,
        /// How far the planet's centre lies below the origin.
        pub radius: f64,
    }
}

impl Planet {
    /// A planet with this `acceleration` at its surface.
    pub fn new(acceleration: impl Into<Coords>, radius: f64) -> Self {
        Self { id: None, name: None, acceleration: acceleration.into(), radius }
    }

    /// The planet's radius over a position's distance from its centre, and at most 1.
    fn nearness<V: Vector>(&self) -> impl Fn(V) -> f64 {
        let up = -self.acceleration.to::<V>().normalize_or_zero();
        move |position| self.radius / (self.radius + position.dot(up).max(0.0))
    }
}

impl Law for Planet {
    fn check(&self, dimensions: usize) -> Result<()> {
        self.acceleration.check("acceleration", dimensions)?;
        check::positive("radius", self.radius)
    }

    fn accelerate<V: Vector>(&self, block: &Block<V>, _: &Prepared<V>, out: &mut [V]) {
        let (surface, nearness) = (self.acceleration.to::<V>(), self.nearness());
        for ((scale, position), out) in block.scaled_positions().zip(out) {
            let near = nearness(position);
            *out += surface * (near * near * scale);
        }
    }

    fn potential<V: Vector>(&self, all: &Block<V>, _: &mut Prepared<V>) -> Result<f64> {
        let (surface, nearness) = (self.acceleration.to::<V>(), self.nearness());
        Ok(all.scaled_potential_energy(|position| -position.dot(surface) * nearness(position)))
    }

    fn field_kind(&self) -> Option<FieldKind> {
        Some(FieldKind::Gravity)
    }

    fn field(&self, offset: DVec3) -> DVec3 {
        let near = self.nearness()(offset);
        self.acceleration.to::<DVec3>() * (near * near)
    }

    fn field_potential(&self, offset: DVec3) -> f64 {
        -offset.dot(self.acceleration.to()) * self.nearness()(offset)
    }
}
