//! A galaxy's frame of reference in its scene, and the circular speeds in that frame.

use super::density_map::Birthplace;
use super::description::Galaxy;
use super::mass_profile::MassProfile;
use super::model::{Curve, Orbit, PERIOD, random_normals};
use super::potential::{Potential, gravity};
use super::star_ranges::StarRange;
use super::state::GalaxyState;
use crate::bodies::Bodies;
use crate::forces::Forces;
use crate::math::{Random, Vector};
use glam::{DMat3, DVec2, DVec3, dvec2};
use std::ops::Range;

/// The map between the model's units and axes and the scene's.
pub(super) struct Frame<'a> {
    pub potential: Potential<'a>,
    pub radius: f64,
    center: DVec3,
    velocity: DVec3,
    /// The model's axes, each a scale length long, and the first two rows of the inverse.
    axes: DMat3,
    inverse: [DVec3; 2],
    time_unit: f64,
    is_flat: bool,
}

impl<'a> Frame<'a> {
    pub fn new<V: Vector>(
        galaxy: &Galaxy,
        state: GalaxyState<DVec3>,
        forces: &'a Forces<V>,
    ) -> Self {
        let (GalaxyState { center, velocity, normal }, radius) = (state, galaxy.radius);
        let (first, second) = normal.any_orthonormal_pair();
        let second = second * galaxy.spin;
        Self {
            potential: Potential::of(galaxy, forces),
            radius,
            center,
            velocity,
            axes: DMat3::from_cols(first, second, normal) * radius,
            inverse: [first / radius, second / radius],
            time_unit: galaxy.period / PERIOD,
            is_flat: V::DIM == 2,
        }
    }

    /// The frame in which a galaxy now is.
    pub fn of<V: Vector>(
        galaxy: &Galaxy,
        range: &StarRange,
        bodies: &Bodies<V>,
        forces: &'a Forces<V>,
    ) -> Self {
        let (potential, position) =
            (Potential::of(galaxy, forces), |row: usize| bodies.positions[row].to_3d());
        Self::new(galaxy, GalaxyState::of(galaxy, potential, range, bodies, &position), forces)
    }

    pub fn speed_unit(&self) -> f64 {
        self.radius / self.time_unit
    }

    /// A G·M of the scene in the model's units.
    pub fn to_model_strength(&self, strength: f64) -> f64 {
        strength / self.radius / (self.speed_unit() * self.speed_unit())
    }

    /// The part of a velocity along the disc's axes, less that of the centre, in the scene's units.
    pub fn velocity_in_disc<V: Vector>(&self, velocity: V) -> DVec2 {
        DVec2::from(
            self.inverse
                .map(|axis| Vector::dot(velocity.to_3d() - self.velocity, axis * self.radius)),
        )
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

    /// Where the stars with a `tag` among `rows` lie over the model's disc.
    pub fn stars_on_disc<V: Vector>(
        &self,
        tag: u16,
        rows: Range<usize>,
        bodies: &Bodies<V>,
    ) -> impl Iterator<Item = DVec2> {
        let stars = &bodies.stars.values().unwrap_or_default()[rows.clone()];
        let to_disc = self.to_disc::<V>();
        let own = bodies.positions[rows].iter().zip(stars).filter(move |(_, star)| star.tag == tag);
        own.map(move |(&position, _)| to_disc(position))
    }

    /// The squares of the angular speeds that the rigid halo and bulge give, in the model's units.
    pub fn rigid_omega_squared(&self, radius: f64) -> [f64; 2] {
        self.potential
            .omega_squared(radius * self.radius)
            .map(|part| part * self.time_unit * self.time_unit)
    }

    /// The same for the bodies in some `runs` of rows, taken as spherical shells.
    pub fn live_omega_squared<'r, V: Vector>(
        &self,
        runs: impl Iterator<Item = &'r Range<usize>>,
        bodies: &Bodies<V>,
        forces: &Forces<V>,
    ) -> Curve {
        let (constant, softening) = gravity(forces).unwrap_or_default();
        let shells = runs.cloned().flatten().map(|row| {
            [
                self.distance(bodies.positions[row].to_3d()),
                self.to_model_strength(constant * bodies.masses[row]),
            ]
        });
        MassProfile::binned(Curve::SPACING, shells).shell_omega_squared(softening / self.radius)
    }
}

/// The circular orbits of a galaxy, in the model's units.
pub(super) struct CircularSpeed<'a> {
    pub frame: &'a Frame<'a>,
    /// Ω² from a disc whose G·M is 1, and the G·M that it has.
    pub disc: &'a Curve,
    pub self_gravity: f64,
    /// Ω² from a live halo and bulge.
    pub live: Option<Curve>,
}

impl CircularSpeed<'_> {
    /// The square of the angular speed.
    pub fn omega_squared(&self, radius: f64) -> f64 {
        let [halo, bulge] = self.frame.rigid_omega_squared(radius);
        let live = self.live.as_ref().map_or(0.0, |curve| curve.at(radius));
        (halo + bulge + live + self.self_gravity * self.disc.at(radius)).max(0.0)
    }

    pub fn orbit(&self, place: &Birthplace) -> Orbit {
        Orbit::new(
            place.radius,
            place.outward,
            dvec2(0.0, place.radius * self.omega_squared(place.radius).sqrt()),
        )
    }
}
