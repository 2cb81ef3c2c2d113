//! A simulation's galaxies.

use super::density_map::DensityMap;
use super::description::Galaxy;
use super::frame::{Anchor, Potential};
use super::model::DiscCurve;
use super::star_ranges::StarRanges;
use crate::bodies::{Bodies, BodyId};
use crate::error::{Error, Result};
use crate::forces::Forces;
use crate::limits::MAX_GALAXIES;
use crate::math::Vector;
use glam::DVec3;
use std::sync::atomic::{AtomicU64, Ordering};

/// What the renderer needs to know of a galaxy.
pub(crate) struct GalaxyLook {
    /// `None` if its halo and bulge have been removed.
    pub center: Option<DVec3>,
    pub normal: DVec3,
    pub radius: f64,
    /// The present, as its stars' births are dated.
    pub clock: i32,
}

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
    pub fn new(list: &[Galaxy]) -> Result<Self> {
        let mut galaxies = Self::default();
        list.iter().try_for_each(|galaxy| {
            galaxies.push(galaxy.clone()).map_err(|error| error.at("galaxies"))
        })?;
        Ok(galaxies)
    }

    pub(super) fn push(&mut self, galaxy: Galaxy) -> Result<()> {
        if self.list.len() == MAX_GALAXIES {
            return Err(Error::limit(format!(
                ": a scene can have at most {MAX_GALAXIES} galaxies"
            )));
        }
        self.list.push(galaxy);
        self.disc_curves.push(DiscCurve::default());
        Ok(())
    }

    pub fn describe(&self) -> Vec<Galaxy> {
        self.list.clone()
    }

    /// Brings a reader's own `ranges` up to date.
    pub fn update_ranges<V: Vector>(
        &self,
        bodies: &Bodies<V>,
        ranges: &mut StarRanges,
    ) -> Result<()> {
        ranges.update(self.serial, &self.list, bodies)
    }

    /// Each galaxy at `time`. `locate` gives the position at which a body is drawn.
    pub fn looks<V: Vector>(
        &self,
        forces: &Forces<V>,
        time: f64,
        locate: &dyn Fn(BodyId) -> Option<DVec3>,
        out: &mut Vec<GalaxyLook>,
    ) {
        out.clear();
        out.extend(self.list.iter().map(|galaxy| GalaxyLook {
            center: match Potential::of(galaxy, forces).anchor() {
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
