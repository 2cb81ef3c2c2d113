//! Spiral galaxies: how their stars start, and how they are reborn.
//!
//! The arms come from the stars' own gravity. Left alone they would heat the disc and fade, so
//! each star is in turn put back on a circular orbit, as cooling gas would give rise to a new one
//! (Sellwood and Carlberg 1984). `docs/galaxy.md` has the model.

mod census;
mod fours;
mod host;
mod kindle;
mod model;
mod population;
mod rebirth;
mod rota;
mod roughness;
mod site;
mod start;
mod survey;

pub(crate) use census::{Census, Members};
pub(crate) use model::RIM;
pub use population::GalaxyPopulation;
pub(crate) use population::Nursery;

use crate::bodies::PackedStar;
use crate::describe::description;
use crate::error::{Error, Result};
use crate::forces::ForceId;
use crate::limits::MAX_GALAXIES;
use crate::math::{Coords, check};
use glam::DVec3;
use host::HostForces;
use model::Curve;
use site::Anchor;
use survey::Survey;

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

    fn unit_normal(&self) -> DVec3 {
        let normal = self.normal.to::<DVec3>();
        // Dividing first keeps the square of a tiny normal from vanishing.
        (normal / normal.abs().max_element()).normalize_or(DVec3::Z)
    }

    fn clock(&self, time: f64) -> i32 {
        PackedStar::clock(time / self.period)
    }
}

/// What the renderer needs to know of a galaxy.
pub(crate) struct Sighting {
    /// Where its bulge is, unless that has been removed.
    pub center: Option<DVec3>,
    pub normal: DVec3,
    pub radius: f64,
    /// The present, as its stars' births are dated.
    pub clock: i32,
}

/// A simulation's galaxies. All but the list follows from the present state, and is not saved.
#[derive(Default)]
pub(crate) struct Galaxies {
    list: Vec<Galaxy>,
    /// For each, its disc's own pull, and the softening for which that was worked out.
    pulls: Vec<Option<(f64, Box<Curve>)>>,
    census: Census,
    survey: Survey,
}

impl Galaxies {
    /// Each galaxy must have passed its check.
    pub fn new(list: &[Galaxy]) -> Result<Self> {
        let mut galaxies = Self::default();
        list.iter().try_for_each(|galaxy| {
            galaxies.push(galaxy.clone()).map_err(|error| error.at("galaxies"))
        })?;
        Ok(galaxies)
    }

    fn push(&mut self, galaxy: Galaxy) -> Result<()> {
        if self.list.len() == MAX_GALAXIES {
            return Err(Error::limit(format!(
                ": a scene can have at most {MAX_GALAXIES} galaxies"
            )));
        }
        self.list.push(galaxy);
        self.pulls.push(None);
        Ok(())
    }

    pub fn describe(&self) -> Vec<Galaxy> {
        self.list.clone()
    }

    /// Each galaxy as it stands at `time`. `locate` gives the position of a body by its id.
    pub fn sight(
        &self,
        forces: &dyn HostForces,
        time: f64,
        locate: &dyn Fn(u32) -> Option<DVec3>,
        out: &mut Vec<Sighting>,
    ) {
        out.clear();
        out.extend(self.list.iter().map(|galaxy| Sighting {
            center: match site::Wells::of(galaxy, forces).anchor() {
                Some(Anchor::Point(point)) => Some(point),
                Some(Anchor::Body(id)) => locate(id),
                None => None,
            },
            normal: galaxy.unit_normal(),
            radius: galaxy.radius,
            clock: galaxy.clock(time),
        }));
    }
}
