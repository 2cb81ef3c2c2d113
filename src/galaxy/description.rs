//! A galaxy as a saved scene lists it.

use super::model;
use crate::bodies::{BodyId, PackedStar};
use crate::describe::{description, is_default};
use crate::error::{Error, Result};
use crate::forces::{Core, ForceId};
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
        /// The id of the `attractor` that is its bulge. With neither force, only a live galaxy has rebirth.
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
        /// No star is reborn from within this many scale lengths of the centre, or into them.
        #[serde(skip_serializing_if = "is_default")]
        pub rebirth_radius: f64,
        /// The body that carries its halo and bulge. Without this, such a body takes no reaction.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub core: Option<Core>,
        /// The bodies of its bulge and halo, if it is live.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub live: Option<LiveBodies>,
    }
}

description! {
    /// The bodies of a live galaxy that are not in its disc. Each pair is the first id, and one
    /// more than the last.
    #[derive(Copy, Default)]
    #[serde(default, expecting = "an object")]
    pub struct LiveBodies {
        /// The ids of its bulge.
        pub bulge: [BodyId; 2],
        /// The ids of its halo.
        pub halo: [BodyId; 2],
    }
}

description! {
    /// What may be changed in a running galaxy. A key that is left out stays as it is.
    #[derive(Copy, Default)]
    #[serde(default, expecting = "an object")]
    pub struct GalaxyChanges {
        /// Whether its stars are reborn. With no rebirth they age and redden.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rebirth: Option<bool>,
    }
}

impl GalaxyChanges {
    /// No change.
    pub fn new() -> Self {
        Self::default()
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
            rebirth_radius: 0.0,
            core: None,
            live: None,
        }
    }
}

impl Galaxy {
    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        check::positive("radius", self.radius)?;
        check::not_negative("starMass", self.star_mass)?;
        check::positive("period", self.period)?;
        check::that("spin", self.spin, self.spin.abs() == 1.0, "1 (counter-clockwise) or -1")?;
        check::not_negative("rebirthRadius", self.rebirth_radius)?;
        check::positive("core.inertia", self.core.map_or(1.0, |core| core.inertia))?;
        if let Some(live) = self.live {
            if dimensions == 2 {
                return Err(Error::invalid("needs a scene with dimensions 3").at("live"));
            }
            for (key, [first, end]) in [("live.bulge", live.bulge), ("live.halo", live.halo)] {
                if first > end {
                    return Err(Error::invalid("must have its lesser id first").at(key));
                }
            }
        }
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

    /// The model's unit of speed, √(G·mass / radius).
    pub(super) fn speed_unit(&self) -> f64 {
        model::PERIOD * self.radius / self.period
    }

    pub(super) fn clock(&self, time: f64) -> i32 {
        PackedStar::clock(time / self.period)
    }
}
