//! Copies of one body, scattered over a box.

use super::check_pattern;
use crate::bodies::{Bodies, Body};
use crate::describe::{description, is_default};
use crate::error::{Error, Result};
use crate::math::{Coords, Random, Vector, check};

description! {
    /// Copies of one body, with their centres uniform over a box.
    pub struct Scatter {
        /// The number of bodies.
        pub count: u64,
        /// The corner of the box with the least coordinates.
        pub min: Coords,
        /// The opposite corner.
        pub max: Coords,
        /// Each body gets this speed in a random direction, on top of the velocity of `body`.
        #[serde(default, skip_serializing_if = "is_default")]
        pub speed: f64,
        /// The body to copy.
        #[serde(default)]
        pub body: Body,
    }
}

impl Scatter {
    /// `count` points of mass 1, at rest between the corners `min` and `max`.
    pub fn new(count: u64, min: impl Into<Coords>, max: impl Into<Coords>) -> Self {
        Self { count, min: min.into(), max: max.into(), speed: 0.0, body: Body::new() }
    }

    pub(super) fn check(&self, dimensions: usize) -> Result<()> {
        self.min.check("min", dimensions)?;
        self.max.check("max", dimensions)?;
        if self.min.as_slice().iter().zip(self.max.as_slice()).any(|(min, max)| min > max) {
            return Err(Error::invalid("must be at least min on every axis").at("max"));
        }
        check::not_negative("speed", self.speed)?;
        check_pattern(&self.body, dimensions)?;
        let fastest = self.body.velocity.as_slice().iter().fold(0.0, |most, v| v.abs().max(most));
        check::finite("speed", self.speed + fastest)
    }

    pub(in crate::scene) fn create<V: Vector>(
        &self,
        bodies: &mut Bodies<V>,
        random: &mut Random,
    ) -> Result<()> {
        let (min, max) = (self.min.to::<V>(), self.max.to::<V>());
        let rows = bodies.extend(self.count as usize)?;
        bodies.fill(rows.clone(), &self.body)?;
        for row in rows {
            bodies.positions[row] = V::from_fn(|axis| random.between(min[axis], max[axis]));
            if self.speed > 0.0 {
                bodies.velocities[row] += random.direction::<V>() * self.speed;
            }
        }
        Ok(())
    }
}
