//! A simulation's galaxies.

use super::density_map::DensityMap;
use super::description::{Galaxy, GalaxyChanges};
use super::frame::Frame;
use super::mass_profile::DiscCurve;
use super::potential::Potential;
use super::rotation_curve::{RotationCurve, RotationCurveOptions};
use super::star_ranges::{StarRange, StarRanges};
use super::state::GalaxyState;
use crate::bodies::Bodies;
use crate::error::{Error, Result};
use crate::forces::Forces;
use crate::limits::MAX_GALAXIES;
use crate::math::Vector;
use std::sync::atomic::{AtomicU64, Ordering};

/// All but the list follows from the present state, and is not saved.
pub(crate) struct Galaxies {
    pub(super) list: Vec<Galaxy>,
    pub(super) disc_curves: Vec<DiscCurve>,
    pub(super) star_ranges: StarRanges,
    pub(super) density: DensityMap,
    /// Differs between any two simulations, so that a cache cannot take one for another.
    pub(super) serial: u64,
}

impl Default for Galaxies {
    fn default() -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        Self {
            list: Vec::new(),
            disc_curves: Vec::new(),
            star_ranges: StarRanges::default(),
            density: DensityMap::default(),
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
        }
    }
}

impl Galaxies {
    /// Each galaxy must have passed its check.
    pub fn new<V: Vector>(list: &[Galaxy], forces: &mut Forces<V>) -> Result<Self> {
        let mut galaxies = Self::default();
        list.iter().try_for_each(|galaxy| {
            galaxies.push(galaxy.clone(), forces).map_err(|error| error.at("galaxies"))
        })?;
        Ok(galaxies)
    }

    pub(super) fn push<V: Vector>(&mut self, galaxy: Galaxy, forces: &mut Forces<V>) -> Result<()> {
        if self.list.len() == MAX_GALAXIES {
            return Err(Error::limit(format!(
                ": a scene can have at most {MAX_GALAXIES} galaxies"
            )));
        }
        if let Some(core) = galaxy.core {
            forces.add_core(core);
        }
        self.list.push(galaxy);
        self.disc_curves.push(DiscCurve::default());
        Ok(())
    }

    pub fn describe(&self) -> Vec<Galaxy> {
        self.list.clone()
    }

    pub fn change(&mut self, index: usize, changes: &GalaxyChanges) -> Result<()> {
        self.check_index(index)?;
        let galaxy = &mut self.list[index];
        galaxy.rebirth = changes.rebirth.unwrap_or(galaxy.rebirth);
        Ok(())
    }

    pub fn states<V: Vector>(
        &self,
        bodies: &Bodies<V>,
        forces: &Forces<V>,
    ) -> Result<Vec<GalaxyState<V>>> {
        let state = |(galaxy, range): (&Galaxy, &StarRange)| {
            let position = |row: usize| bodies.positions[row].to_3d();
            let GalaxyState { center, velocity, normal } =
                GalaxyState::of(galaxy, Potential::of(galaxy, forces), range, bodies, &position);
            GalaxyState { center: V::from_3d(center), velocity: V::from_3d(velocity), normal }
        };
        Ok(self.list.iter().zip(&self.present_ranges(bodies)?.galaxies).map(state).collect())
    }

    pub fn rotation_curve<V: Vector>(
        &self,
        index: usize,
        options: &RotationCurveOptions,
        bodies: &Bodies<V>,
        forces: &Forces<V>,
    ) -> Result<RotationCurve> {
        self.check_index(index)?;
        options.check()?;
        let range = &self.present_ranges(bodies)?.galaxies[index];
        let frame = Frame::of(&self.list[index], range, bodies, forces);
        Ok(RotationCurve::of(&frame, range, bodies, forces, options.bins as usize))
    }

    /// A copy of the ranges for a read, which may not change the simulation.
    fn present_ranges<V: Vector>(&self, bodies: &Bodies<V>) -> Result<StarRanges> {
        let mut ranges = self.star_ranges.clone();
        ranges.update(self.serial, &self.list, bodies)?;
        Ok(ranges)
    }

    fn check_index(&self, index: usize) -> Result<()> {
        let count = self.list.len();
        if index < count {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "must be less than the number of galaxies, {count}, got {index}"
        ))
        .at("index"))
    }
}
