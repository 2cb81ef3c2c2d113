//! Where a galaxy stands in its scene, and what holds it together there.

use super::Galaxy;
use super::host::{HostBodies, HostForces};
use super::model::{Curve, Orbit, PERIOD, random_normals};
use super::survey::Birthplace;
use crate::bodies::BodyId;
use crate::forces::{Attractor, Force, Halo};
use crate::math::{Random, Vector};
use glam::{DMat3, DVec2, DVec3, dvec2};

/// What a galaxy's centre is fixed to.
pub(super) enum Anchor {
    Point(DVec3),
    Body(BodyId),
}

/// A galaxy's halo and bulge as they now are, since users may edit or remove them.
pub(super) struct Wells<'a> {
    halo: Option<&'a Halo>,
    bulge: Option<&'a Attractor>,
}

impl<'a> Wells<'a> {
    pub fn of(galaxy: &Galaxy, forces: &'a dyn HostForces) -> Self {
        let [halo, bulge] = [galaxy.halo, galaxy.bulge].map(|id| forces.find(id?));
        Self {
            halo: if let Some(Force::Halo(halo)) = halo { Some(halo) } else { None },
            bulge: if let Some(Force::Attractor(bulge)) = bulge { Some(bulge) } else { None },
        }
    }

    pub fn anchor(&self) -> Option<Anchor> {
        let halo = self.halo.map(|halo| (halo.position, halo.body));
        let (position, body) = halo.or(self.bulge.map(|bulge| (bulge.position, bulge.body)))?;
        Some(body.map_or(Anchor::Point(position.unwrap_or_default().to()), Anchor::Body))
    }

    /// The square of the angular speed that they give a circular orbit.
    fn spin_squared(&self, distance: f64) -> f64 {
        let softened = |core: f64| distance * distance + core * core;
        let cubed = |squared: f64| squared * squared.sqrt();
        self.halo.map_or(0.0, |halo| halo.speed * halo.speed / softened(halo.core_radius))
            + self.bulge.map_or(0.0, |bulge| bulge.strength / cubed(softened(bulge.softening)))
    }
}

/// The map between the model's units and axes and the scene's.
pub(super) struct Site<'a> {
    wells: Wells<'a>,
    center: DVec3,
    velocity: DVec3,
    /// The model's axes, each a scale length long, and the first two rows of the inverse.
    axes: DMat3,
    inverse: [DVec3; 2],
    radius: f64,
    /// The model's unit of time.
    tick: f64,
    is_flat: bool,
}

impl<'a> Site<'a> {
    /// `None` if the galaxy has lost its centre.
    pub fn of(
        galaxy: &Galaxy,
        bodies: &dyn HostBodies,
        forces: &'a dyn HostForces,
    ) -> Option<Self> {
        let wells = Wells::of(galaxy, forces);
        let (center, velocity) = match wells.anchor()? {
            Anchor::Point(point) => (point, DVec3::ZERO),
            Anchor::Body(id) => bodies.motion(bodies.find(id)?),
        };
        let (normal, radius) = (galaxy.unit_normal(), galaxy.radius);
        let (first, second) = normal.any_orthonormal_pair();
        let second = second * galaxy.spin;
        let axes = DMat3::from_cols(first, second, normal) * radius;
        let inverse = [first / radius, second / radius];
        let (tick, is_flat) = (galaxy.period / PERIOD, bodies.is_flat());
        Some(Self { wells, center, velocity, axes, inverse, radius, tick, is_flat })
    }

    /// The map from a point of the scene to where it lies over the model's disc.
    #[inline]
    pub fn chart<V: Vector>(&self) -> impl Fn(V) -> DVec2 {
        let (center, [first, second]) = (V::from_3d(self.center), self.inverse.map(V::from_3d));
        move |position| dvec2((position - center).dot(first), (position - center).dot(second))
    }

    /// How far a point of the scene is from the centre, in scale lengths.
    pub fn distance(&self, position: DVec3) -> f64 {
        position.distance(self.center) / self.radius
    }

    /// Draws what [`Orbit::lifted`] needs; nothing in 2D.
    #[inline(always)]
    pub fn lift(&self, random: &mut Random) -> Option<[f64; 2]> {
        (!self.is_flat).then(|| random_normals(random))
    }

    /// The map from an orbit of the model to a position and a velocity in the scene.
    #[inline(always)]
    pub fn realize<V: Vector>(&self) -> impl Fn(&Orbit) -> [V; 2] {
        let [center, velocity] = [self.center, self.velocity].map(V::from_3d);
        let (axes, rate) = ([0, 1, 2].map(|axis| V::from_3d(self.axes.col(axis))), 1.0 / self.tick);
        let span =
            move |at: DVec3| (0..V::DIM).fold(V::ZERO, |sum, axis| sum + axes[axis] * at[axis]);
        move |orbit| [center + span(orbit.position), velocity + span(orbit.velocity) * rate]
    }

    /// The circular orbits about this site, when the disc's G·M is `strength`.
    pub fn rotation<'b>(&'b self, pull: &'b Curve, strength: f64) -> Rotation<'b> {
        let speed = self.radius / self.tick;
        Rotation { site: self, pull, self_gravity: strength / self.radius / (speed * speed) }
    }
}

/// A galaxy's rotation curve, in the model's units.
pub(super) struct Rotation<'a> {
    pub site: &'a Site<'a>,
    pull: &'a Curve,
    /// The disc's G·M.
    pub self_gravity: f64,
}

impl Rotation<'_> {
    /// The square of the angular speed.
    pub fn spin_squared(&self, radius: f64) -> f64 {
        let Site { wells, tick, radius: unit, .. } = self.site;
        (wells.spin_squared(radius * unit) * tick * tick + self.self_gravity * self.pull.at(radius))
            .max(0.0)
    }

    pub fn circle(&self, place: &Birthplace) -> Orbit {
        Orbit::new(
            place.radius,
            place.outward,
            dvec2(0.0, place.radius * self.spin_squared(place.radius).sqrt()),
        )
    }
}
