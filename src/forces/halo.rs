//! The pull of a dark halo, which makes a rotation curve flat.

use super::ForceId;
use super::central::{Central, LEAST_CORE_SQUARED, Ratio};
use super::law::Place;
use crate::bodies::BodyId;
use crate::describe::description;
use crate::error::Result;
use crate::math::lanes::greater;
use crate::math::{Coords, check};
use wide::f64x2;

description! {
    /// A logarithmic potential: a = −speed²·r / (|r|² + coreRadius²).
    pub struct Halo {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// The centre, if it stays still. With neither this nor `body`, it is the origin.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub position: Option<Coords>,
        /// The body that carries the centre, and takes the reaction.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub body: Option<BodyId>,
        /// The speed of a circular orbit far outside the core.
        pub speed: f64,
        /// The radius inside which that speed falls to zero.
        pub core_radius: f64,
    }
}

impl Halo {
    /// A halo about the origin.
    pub fn new(speed: f64, core_radius: f64) -> Self {
        Self { id: None, name: None, position: None, body: None, speed, core_radius }
    }
}

impl Central for Halo {
    fn place(&self) -> Place {
        (self.position, self.body)
    }

    fn check_profile(&self) -> Result<()> {
        check::not_negative("speed", self.speed)?;
        check::not_negative("coreRadius", self.core_radius)
    }

    #[inline(always)]
    fn stiffness(&self, distance_squared: f64x2) -> Ratio {
        let core_squared = greater(self.core_radius * self.core_radius, LEAST_CORE_SQUARED);
        (f64x2::splat(self.speed * self.speed), distance_squared + core_squared)
    }

    /// Zero at the centre; with no core, where the potential diverges, zero at distance 1.
    fn potential_at(&self, distance_squared: f64) -> f64 {
        let core_squared = self.core_radius * self.core_radius;
        let s2 = distance_squared + core_squared;
        let log = |value: f64| if value > 0.0 { libm::log(value) } else { 0.0 };
        0.5 * self.speed * self.speed * (log(s2) - log(core_squared))
    }
}
