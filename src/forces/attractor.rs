//! The pull of one softened mass that is not a body.

use super::ForceId;
use super::central::{Central, LEAST_CORE_SQUARED, Ratio};
use super::law::Place;
use crate::bodies::BodyId;
use crate::describe::description;
use crate::error::Result;
use crate::math::lanes::greater;
use crate::math::{Coords, check};
use crate::nbody::Kernel;
use wide::f64x2;

description! {
    /// A Plummer mass: a = −strength·r / (|r|² + softening²)^(3/2).
    pub struct Attractor {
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
        /// G·M. A negative strength repels.
        pub strength: f64,
        /// The radius of its core.
        #[serde(default)]
        pub softening: f64,
    }
}

impl Attractor {
    /// A point mass at the origin, with G·M equal to `strength`.
    pub fn new(strength: f64) -> Self {
        Self { id: None, name: None, position: None, body: None, strength, softening: 0.0 }
    }
}

impl Central for Attractor {
    fn place(&self) -> Place {
        (self.position, self.body)
    }

    fn check_profile(&self) -> Result<()> {
        check::finite("strength", self.strength)?;
        check::not_negative("softening", self.softening)
    }

    #[inline(always)]
    fn stiffness(&self, distance_squared: f64x2) -> Ratio {
        let s2 = distance_squared + greater(self.softening * self.softening, LEAST_CORE_SQUARED);
        (f64x2::splat(self.strength), s2 * s2.sqrt())
    }

    fn potential_at(&self, distance_squared: f64) -> f64 {
        -self.strength * Kernel::new(self.softening, 0.0).potential(distance_squared)
    }
}
