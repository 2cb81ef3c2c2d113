//! The bodies and forces as a galaxy uses them, so that its own code is compiled only once.

use super::site::Site;
use super::survey::Survey;
use crate::bodies::{Bodies, BodyId, PackedStar};
use crate::error::Result;
use crate::forces::{Force, ForceId, Forces};
use crate::math::Vector;
use glam::DVec3;
use std::ops::Range;

/// A position and a velocity. In 2D their z is 0.
pub(super) type Motion = (DVec3, DVec3);

pub(super) trait HostBodies {
    fn is_flat(&self) -> bool;
    fn find(&self, id: BodyId) -> Option<usize>;
    fn motion(&self, row: usize) -> Motion;
    /// Whether forces move it.
    fn is_free(&self, row: usize) -> bool;
    /// Puts a body on a new path, unless that is out of range; says which.
    fn launch(&mut self, row: usize, motion: Motion) -> bool;
    /// The column must exist.
    fn star(&mut self, row: usize) -> &mut PackedStar;
    /// Maps those of `rows` that have a galaxy's `tag`.
    fn survey(&self, rows: Range<usize>, tag: u16, site: &Site, survey: &mut Survey) -> Result<()>;
}

impl<V: Vector> HostBodies for Bodies<V> {
    fn is_flat(&self) -> bool {
        V::DIM == 2
    }

    fn find(&self, id: BodyId) -> Option<usize> {
        self.ids.find(id)
    }

    fn motion(&self, row: usize) -> Motion {
        (self.positions[row].to_3d(), self.velocities[row].to_3d())
    }

    fn is_free(&self, row: usize) -> bool {
        !self.is_driven(row)
    }

    fn launch(&mut self, row: usize, (position, velocity): Motion) -> bool {
        let (position, velocity) = (V::from_3d(position), V::from_3d(velocity));
        let is_in_range = position.is_in_range() && velocity.is_in_range();
        if is_in_range {
            self.place(row, position);
            self.velocities[row] = velocity;
        }
        is_in_range
    }

    fn star(&mut self, row: usize) -> &mut PackedStar {
        &mut self.stars.values_mut().unwrap_or_default()[row]
    }

    fn survey(&self, rows: Range<usize>, tag: u16, site: &Site, survey: &mut Survey) -> Result<()> {
        let stars = &self.stars.values().unwrap_or_default()[rows.clone()];
        let own = self.positions[rows].iter().zip(stars).filter(|(_, star)| star.tag == tag);
        let chart = site.chart::<V>();
        survey.take(own.map(|(&position, _)| chart(position)))
    }
}

pub(crate) trait HostForces {
    fn find(&self, id: ForceId) -> Option<&Force>;
    /// The constant and the softening of the scene's gravity, if it has one that attracts.
    fn gravity(&self) -> Option<(f64, f64)>;
}

impl<V: Vector> HostForces for Forces<V> {
    fn find(&self, id: ForceId) -> Option<&Force> {
        self.get(id).ok()
    }

    fn gravity(&self) -> Option<(f64, f64)> {
        self.iter().find_map(|force| match force {
            Force::Gravity(law) if law.constant > 0.0 => Some((law.constant, law.softening)),
            _ => None,
        })
    }
}
