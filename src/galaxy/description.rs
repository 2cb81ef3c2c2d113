//! A galaxy as a saved scene lists it.

use super::model;
use crate::bodies::PackedStar;
use crate::describe::description;
use crate::error::{Error, Result};
use crate::forces::ForceId;
use crate::math::{Coords, check};
use glam::DVec3;

description! {
    /// A galaxy whose stars already exist, as a saved scene lists it. To make a new one, use a
    /// [`GalaxyPopulation`].
    #[serde(default, expecting = "an object")]
    pub struct Galaxy {
        /// The id of its `halo` force, whose centre is the galaxy's.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub halo: Option<ForceId>,
        /// The id of the `attractor` that is its bulge. With neither force, no star is reborn.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub bulge: Option<ForceId>,
        /// The scale length of its disc.
        pub radius: f64,
        /// The mass that each star is taken to have when new orbits are worked out.
        pub star_mass: f64,
        /// The time of one rotation. A star lives for one and a half.
        pub period: f64,
        /// 1 to turn counter-clockwise about the normal, or −1.
        pub spin: f64,
        /// In 3D, the direction across the disc. The default is +z.
        #[serde(skip_serializing_if = "Coords::is_unset")]
        pub normal: Coords,
        /// Whether its stars are reborn.
        pub rebirth: bool,
    }
}

impl Default for Galaxy {
    fn default() -> Self {
        Self {
            halo: None,
            bulge: None,
            radius: 1.0,
            star_mass: 0.0,
            period: model::PERIOD,
            spin: 1.0,
            normal: Coords::default(),
            rebirth: true,
        }
    }
}

impl Galaxy {
    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        check::positive("radius", self.radius)?;
        check::not_negative("starMass", self.star_mass)?;
        check::positive("period", self.period)?;
        check::that("spin", self.spin, self.spin.abs() == 1.0, "1 (counter-clockwise) or -1")?;
        if self.normal.is_unset() {
            return Ok(());
        }
        if dimensions == 2 {
            return Err(Error::invalid("needs a 3D scene; in 2D, spin sets the turn").at("normal"));
        }
        if self.normal.is_zero() {
            return Err(Error::invalid("must not be zero").at("normal"));
        }
        self.normal.check("normal", dimensions)
    }

    pub(super) fn unit_normal(&self) -> DVec3 {
        let normal = self.normal.to::<DVec3>();
        // Dividing first keeps the square of a tiny normal from vanishing.
        (normal / normal.abs().max_element()).normalize_or(DVec3::Z)
    }

    pub(super) fn clock(&self, time: f64) -> i32 {
        PackedStar::clock(time / self.period)
    }
}
