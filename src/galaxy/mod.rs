//! Spiral galaxies: how their stars start, and how they are reborn.

use crate::bodies::Bodies;
use crate::describe::description;
use crate::error::{Error, Result};
use crate::forces::Forces;
use crate::math::{Random, Vector, check};

description! {
    /// A spiral galaxy, with its own halo, bulge and rebirth.
    pub struct GalaxyPopulation {
        /// The number of bodies.
        pub count: u64,
    }
}

impl GalaxyPopulation {
    pub(crate) fn check(&self, _dimensions: usize) -> Result<()> {
        Ok(())
    }

    /// Appends the galaxy's bodies and forces. `all` is every population of the scene.
    pub(crate) fn create<V: Vector>(
        &self,
        _bodies: &mut Bodies<V>,
        _forces: &mut Forces<V>,
        _galaxies: &mut Galaxies,
        _nursery: Nursery,
    ) -> Result<()> {
        Err(Error::unsupported(": galaxies are not available yet"))
    }
}

/// What a new galaxy needs to know of the scene around it.
pub(crate) struct Nursery {
    pub random: Random,
    pub time: f64,
    /// Whether the scene has no other galaxy.
    pub alone: bool,
}

description! {
    /// A galaxy whose stars are reborn.
    pub struct Galaxy {
        /// The mass of its disc.
        pub mass: f64,
    }
}

impl Galaxy {
    pub(crate) fn check(&self, _dimensions: usize) -> Result<()> {
        check::positive("mass", self.mass)
    }
}

/// A simulation's galaxies.
#[derive(Default)]
pub(crate) struct Galaxies(Vec<Galaxy>);

impl Galaxies {
    /// Each galaxy must have passed its check.
    pub fn new(galaxies: &[Galaxy]) -> Result<Self> {
        Ok(Self(galaxies.to_vec()))
    }

    pub fn describe(&self) -> Vec<Galaxy> {
        self.0.clone()
    }

    /// Gives new orbits to the stars whose lives end between `time` and `time + dt`.
    pub fn rebirth<V: Vector>(
        &mut self,
        _bodies: &mut Bodies<V>,
        _forces: &Forces<V>,
        _seed: u64,
        _time: f64,
        _dt: f64,
    ) -> Result<()> {
        Ok(())
    }
}
