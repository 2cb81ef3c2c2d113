//! The forces that hold a galaxy together, as they now are: users may edit or remove them.

use super::description::Galaxy;
use crate::bodies::Bodies;
use crate::forces::{Attractor, Force, Forces, Halo, Place};
use crate::math::Vector;
use glam::DVec3;

/// The constant and the softening of the scene's gravity, if it has one that attracts.
pub(super) fn gravity<V: Vector>(forces: &Forces<V>) -> Option<(f64, f64)> {
    forces.iter().find_map(|force| match force {
        Force::Gravity(law) if law.constant > 0.0 => Some((law.constant, law.softening)),
        _ => None,
    })
}

/// What the centre of a force is fixed to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Point(DVec3),
    Row(usize),
}

impl Anchor {
    pub fn of<V: Vector>((position, body): Place, bodies: &Bodies<V>) -> Option<Self> {
        match body {
            Some(id) => bodies.ids.find(id).map(Self::Row),
            None => Some(Self::Point(position.unwrap_or_default().to())),
        }
    }

    /// `position` gives that of the body in a row.
    pub fn position(self, position: &dyn Fn(usize) -> DVec3) -> DVec3 {
        match self {
            Self::Point(point) => point,
            Self::Row(row) => position(row),
        }
    }
}

/// A galaxy's rigid halo and bulge.
#[derive(Clone, Copy)]
pub(super) struct Potential<'a> {
    pub halo: Option<&'a Halo>,
    pub bulge: Option<&'a Attractor>,
}

impl<'a> Potential<'a> {
    pub fn of<V: Vector>(galaxy: &Galaxy, forces: &'a Forces<V>) -> Self {
        let [halo, bulge] = [galaxy.halo, galaxy.bulge].map(|id| forces.get(id?).ok());
        Self {
            halo: if let Some(Force::Halo(halo)) = halo { Some(halo) } else { None },
            bulge: if let Some(Force::Attractor(bulge)) = bulge { Some(bulge) } else { None },
        }
    }

    /// That of the halo, or else of the bulge.
    pub fn anchor<V: Vector>(&self, bodies: &Bodies<V>) -> Option<Anchor> {
        let halo = self.halo.map(|halo| (halo.position, halo.body));
        Anchor::of(halo.or(self.bulge.map(|bulge| (bulge.position, bulge.body)))?, bodies)
    }

    /// The squares of the angular speeds that the halo and the bulge each give a circular orbit.
    pub fn omega_squared(&self, distance: f64) -> [f64; 2] {
        let softened = |core: f64| distance * distance + core * core;
        let cubed = |squared: f64| squared * squared.sqrt();
        [
            self.halo.map_or(0.0, |halo| halo.speed * halo.speed / softened(halo.core_radius)),
            self.bulge.map_or(0.0, |bulge| bulge.strength / cubed(softened(bulge.softening))),
        ]
    }
}
