//! A star cluster after Plummer, drawn as by Aarseth, Hénon and Wielen (1974).

use super::check_pattern;
use crate::bodies::{Bodies, Body};
use crate::describe::{description, one};
use crate::error::{Error, Result};
use crate::math::{Random, Vector, check};

/// The share of the model's mass that is drawn. The rest would lie very far out.
const MASS_DRAWN: f64 = 0.99;

description! {
    /// A ball of stars in 3D whose density goes as (1 + r²/radius²)^(−5/2), with the speeds that
    /// keep it in balance under the scene's gravity.
    pub struct Plummer {
        /// The number of stars.
        pub count: u64,
        /// The mass of them all.
        #[serde(default = "one")]
        pub mass: f64,
        /// The radius of the core.
        #[serde(default = "one")]
        pub radius: f64,
        /// The body to copy. Its position and velocity are the cluster's, and its mass is unused.
        #[serde(default)]
        pub body: Body,
    }
}

impl Plummer {
    /// A cluster of mass 1 and radius 1, at rest at the origin.
    pub fn new(count: u64) -> Self {
        Self { count, mass: 1.0, radius: 1.0, body: Body::new() }
    }

    pub(super) fn check(&self, dimensions: usize) -> Result<()> {
        if dimensions != 3 {
            return Err(Error::invalid("\"plummer\" needs a scene with dimensions 3").at("type"));
        }
        check::positive("mass", self.mass / self.count.max(1) as f64)?;
        check::positive("radius", self.radius)?;
        check_pattern(&self.body, dimensions)
    }

    pub(in crate::scene) fn create<V: Vector>(
        &self,
        bodies: &mut Bodies<V>,
        gravity: f64,
        random: &mut Random,
    ) -> Result<()> {
        let rows = bodies.extend(self.count as usize)?;
        bodies.fill(rows.clone(), &self.body.clone().mass(self.mass / self.count as f64))?;
        let unit_speed = (gravity.abs() * self.mass / self.radius).sqrt();
        let mut drift = V::ZERO;
        for row in rows.clone() {
            let (distance, speed) = draw_star(random);
            let velocity = random.direction::<V>() * (speed * unit_speed);
            bodies.positions[row] += random.direction::<V>() * (distance * self.radius);
            bodies.velocities[row] += velocity;
            drift += velocity / self.count as f64;
        }
        // Chance leaves the cluster some momentum, which would carry it out of the picture.
        for row in rows {
            bodies.velocities[row] -= drift;
            if !(bodies.positions[row].is_in_range() && bodies.velocities[row].is_in_range()) {
                return Err(Error::invalid("and mass put a star's position or speed past 1e60")
                    .at("radius"));
            }
        }
        Ok(())
    }
}

/// A star's distance and speed, where G, the mass and the radius are 1.
fn draw_star(random: &mut Random) -> (f64, f64) {
    let distance = 1.0 / (libm::pow(MASS_DRAWN * random.uniform(), -2.0 / 3.0) - 1.0).sqrt();
    let escape_speed = (2.0 / (1.0 + distance * distance).sqrt()).sqrt();
    loop {
        // The share q of the escape speed has density q²·(1 − q²)^(7/2), which is under 0.1.
        let share = random.uniform();
        let rest = 1.0 - share * share;
        if 0.1 * random.uniform() < share * share * rest * rest * rest * rest.sqrt() {
            return (distance, share * escape_speed);
        }
    }
}
