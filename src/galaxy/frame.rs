//! A galaxy's frame of reference in its scene, and the circular speeds in that frame.

use super::density_map::Birthplace;
use super::description::Galaxy;
use super::model::{Curve, Orbit, PERIOD, random_normals};
use crate::bodies::{Bodies, BodyId};
use crate::forces::{Attractor, Force, Forces, Halo};
use crate::math::{Random, Vector};
use glam::{DMat3, DVec2, DVec3, dvec2};
use std::ops::Range;

/// The constant and the softening of the scene's gravity, if it has one that attracts.
pub(super) fn gravity<V: Vector>(forces: &Forces<V>) -> Option<(f64, f64)> {
    forces.iter().find_map(|force| match force {
        Force::Gravity(law) if law.constant > 0.0 => Some((law.constant, law.softening)),
        _ => None,
    })
}

/// What a galaxy's centre is fixed to.
pub(super) enum Anchor {
    Point(DVec3),
    Body(BodyId),
}

/// A galaxy's halo and bulge as they now are, since users may edit or remove them.
pub(super) struct Potential<'a> {
    halo: Option<&'a Halo>,
    bulge: Option<&'a Attractor>,
}

impl<'a> Potential<'a> {
    pub fn of<V: Vector>(galaxy: &Galaxy, forces: &'a Forces<V>) -> Self {
        let [halo, bulge] = [galaxy.halo, galaxy.bulge].map(|id| forces.get(id?).ok());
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
    fn omega_squared(&self, distance: f64) -> f64 {
        let softened = |core: f64| distance * distance + core * core;
        let cubed = |squared: f64| squared * squared.sqrt();
        self.halo.map_or(0.0, |halo| halo.speed * halo.speed / softened(halo.core_radius))
            + self.bulge.map_or(0.0, |bulge| bulge.strength / cubed(softened(bulge.softening)))
    }
}

/// The map between the model's units and axes and the scene's.
pub(super) struct Frame<'a> {
    potential: Potential<'a>,
    center: DVec3,
    velocity: DVec3,
    /// The model's axes, each a scale length long, and the first two rows of the inverse.
    axes: DMat3,
    inverse: [DVec3; 2],
    radius: f64,
    /// The model's unit of time.
    time_unit: f64,
    is_flat: bool,
}

impl<'a> Frame<'a> {
    /// `None` if the galaxy has lost its centre.
    pub fn of<V: Vector>(
        galaxy: &Galaxy,
        bodies: &Bodies<V>,
        forces: &'a Forces<V>,
    ) -> Option<Self> {
        let potential = Potential::of(galaxy, forces);
        let (center, velocity) = match potential.anchor()? {
            Anchor::Point(point) => (point, DVec3::ZERO),
            Anchor::Body(id) => {
                let row = bodies.ids.find(id)?;
                (bodies.positions[row].to_3d(), bodies.velocities[row].to_3d())
            }
        };
        let (normal, radius) = (galaxy.unit_normal(), galaxy.radius);
        let (first, second) = normal.any_orthonormal_pair();
        let second = second * galaxy.spin;
        let axes = DMat3::from_cols(first, second, normal) * radius;
        let inverse = [first / radius, second / radius];
        let (time_unit, is_flat) = (galaxy.period / PERIOD, V::DIM == 2);
        Some(Self { potential, center, velocity, axes, inverse, radius, time_unit, is_flat })
    }

    /// The map from a point of the scene to where it lies over the model's disc.
    #[inline]
    pub fn to_disc<V: Vector>(&self) -> impl Fn(V) -> DVec2 {
        let (center, [first, second]) = (V::from_3d(self.center), self.inverse.map(V::from_3d));
        move |position| dvec2((position - center).dot(first), (position - center).dot(second))
    }

    /// How far a point of the scene is from the centre, in scale lengths.
    pub fn distance(&self, position: DVec3) -> f64 {
        position.distance(self.center) / self.radius
    }

    /// Draws what [`Orbit::with_height`] needs; nothing in 2D.
    #[inline(always)]
    pub fn vertical(&self, random: &mut Random) -> Option<[f64; 2]> {
        (!self.is_flat).then(|| random_normals(random))
    }

    /// The map from an orbit of the model to a position and a velocity in the scene.
    #[inline(always)]
    fn to_scene<V: Vector>(&self) -> impl Fn(&Orbit) -> [V; 2] {
        let [center, velocity] = [self.center, self.velocity].map(V::from_3d);
        let (axes, rate) =
            ([0, 1, 2].map(|axis| V::from_3d(self.axes.col(axis))), 1.0 / self.time_unit);
        let span =
            move |at: DVec3| (0..V::DIM).fold(V::ZERO, |sum, axis| sum + axes[axis] * at[axis]);
        move |orbit| [center + span(orbit.position), velocity + span(orbit.velocity) * rate]
    }

    /// Puts the bodies from row `first` on new orbits. `None` at the first that is out of range.
    pub fn place<V: Vector>(
        &self,
        first: usize,
        orbits: &[Orbit],
        bodies: &mut Bodies<V>,
    ) -> Option<()> {
        let to_scene = self.to_scene::<V>();
        for (row, orbit) in (first..).zip(orbits) {
            let [position, velocity] = to_scene(orbit);
            (position.is_in_range() && velocity.is_in_range()).then_some(())?;
            bodies.place(row, position);
            bodies.velocities[row] = velocity;
        }
        Some(())
    }

    /// Where the stars of galaxy `index` among `rows` lie over the model's disc.
    pub fn stars_on_disc<V: Vector>(
        &self,
        index: usize,
        rows: Range<usize>,
        bodies: &Bodies<V>,
    ) -> impl Iterator<Item = DVec2> {
        let stars = &bodies.stars.values().unwrap_or_default()[rows.clone()];
        let (to_disc, tag) = (self.to_disc::<V>(), index as u16 + 1);
        let own = bodies.positions[rows].iter().zip(stars).filter(move |(_, star)| star.tag == tag);
        own.map(move |(&position, _)| to_disc(position))
    }

    /// The circular orbits in this frame, when the disc's G·M is `strength`.
    pub fn circular<'b>(&'b self, disc: &'b Curve, strength: f64) -> CircularSpeed<'b> {
        let speed = self.radius / self.time_unit;
        CircularSpeed { frame: self, disc, self_gravity: strength / self.radius / (speed * speed) }
    }
}

/// A galaxy's rotation curve, in the model's units.
pub(super) struct CircularSpeed<'a> {
    pub frame: &'a Frame<'a>,
    disc: &'a Curve,
    /// The disc's G·M.
    pub self_gravity: f64,
}

impl CircularSpeed<'_> {
    /// The square of the angular speed.
    pub fn omega_squared(&self, radius: f64) -> f64 {
        let Frame { potential, time_unit, radius: unit, .. } = self.frame;
        (potential.omega_squared(radius * unit) * time_unit * time_unit
            + self.self_gravity * self.disc.at(radius))
        .max(0.0)
    }

    pub fn orbit(&self, place: &Birthplace) -> Orbit {
        Orbit::new(
            place.radius,
            place.outward,
            dvec2(0.0, place.radius * self.omega_squared(place.radius).sqrt()),
        )
    }
}
