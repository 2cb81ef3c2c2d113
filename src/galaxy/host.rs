//! The bodies and forces as a galaxy uses them, so that its own code is compiled only once.

use super::fours::Fours;
use super::model::Orbit;
use super::site::Site;
use super::survey::Survey;
use crate::bodies::{Bodies, BodyId, PackedStar};
use crate::error::Result;
use crate::forces::{Force, ForceId, Forces};
use crate::math::Vector;
use glam::DVec3;
use std::ops::Range;

/// A position and a velocity. In 2D their z is 0.
type Motion = (DVec3, DVec3);

pub(super) trait HostBodies {
    fn is_flat(&self) -> bool;
    fn find(&self, id: BodyId) -> Option<usize>;
    fn motion(&self, row: usize) -> Motion;
    /// Whether forces move it.
    fn is_free(&self, row: usize) -> bool;
    /// Puts the bodies from row `first` on new orbits. `None` at the first that is out of range.
    fn launch(&mut self, first: usize, orbits: &[Orbit], site: &Site) -> Option<()>;
    /// The column must exist.
    fn stars(&mut self, rows: Range<usize>) -> &mut [PackedStar];
    /// Writes where `rows` lie over the model's disc.
    fn chart(&self, rows: Range<usize>, site: &Site, points: &mut [Fours]);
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

    fn launch(&mut self, first: usize, orbits: &[Orbit], site: &Site) -> Option<()> {
        let realize = site.realize::<V>();
        for (row, orbit) in (first..).zip(orbits) {
            let [position, velocity] = realize(orbit);
            (position.is_in_range() && velocity.is_in_range()).then_some(())?;
            self.place(row, position);
            self.velocities[row] = velocity;
        }
        Some(())
    }

    fn stars(&mut self, rows: Range<usize>) -> &mut [PackedStar] {
        &mut self.stars.values_mut().unwrap_or_default()[rows]
    }

    fn chart(&self, rows: Range<usize>, site: &Site, points: &mut [Fours]) {
        let chart = site.chart::<V>();
        for (index, &position) in self.positions[rows].iter().enumerate() {
            points[index / 4].set(index % 4, chart(position));
        }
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
