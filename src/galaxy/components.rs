//! The halo and the bulge that a population asks for, in the units of its mass and radius.

use super::model::DISC_EDGE;
use crate::describe::description;
use crate::error::Result;
use crate::math::check;

description! {
    /// A galaxy's dark halo, whose circular speed is speed·r / √(r² + coreRadius²).
    #[derive(Copy)]
    #[serde(default, expecting = "an object")]
    pub struct GalaxyHalo {
        /// That speed far out, in units of √(G·mass / radius). At 0 there is no dark matter.
        pub speed: f64,
        /// In units of the galaxy's `radius`.
        pub core_radius: f64,
    }
}

description! {
    /// A galaxy's bulge, which is a Plummer sphere.
    #[derive(Copy)]
    #[serde(default, expecting = "an object")]
    pub struct GalaxyBulge {
        /// In units of the galaxy's `mass`.
        pub mass: f64,
        /// In units of the galaxy's `radius`.
        pub radius: f64,
    }
}

impl Default for GalaxyHalo {
    fn default() -> Self {
        Self::new(0.62, 2.0)
    }
}

impl Default for GalaxyBulge {
    fn default() -> Self {
        Self::new(0.7, 0.3)
    }
}

impl GalaxyHalo {
    /// A halo of this speed and core.
    pub fn new(speed: f64, core_radius: f64) -> Self {
        Self { speed, core_radius }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::not_negative("speed", self.speed)?;
        check::not_negative("coreRadius", self.core_radius)
    }

    pub(super) fn mass_within_disc(&self) -> f64 {
        let core = self.core_radius / DISC_EDGE;
        self.speed * self.speed * DISC_EDGE / (1.0 + core * core)
    }
}

impl GalaxyBulge {
    /// A bulge of this mass and radius.
    pub fn new(mass: f64, radius: f64) -> Self {
        Self { mass, radius }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::not_negative("mass", self.mass)?;
        check::positive("radius", self.radius)
    }

    /// The share of its mass within a radius.
    pub(super) fn share_within(&self, radius: f64) -> f64 {
        let sine = radius / libm::hypot(radius, self.radius);
        sine * sine * sine
    }
}
