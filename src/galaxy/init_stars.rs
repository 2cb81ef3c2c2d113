//! Gives a new galaxy's stars their first orbits, ages and birthplaces.

use super::density_map::DensityMap;
use super::frame::{CircularSpeed, Frame};
use super::initial_orbits::{BATCH, DiscShape, InitialOrbits};
use super::model::{Orbit, surface_densities};
use super::potential::gravity;
use super::rebirth::give_birth;
use super::rebirth_schedule::Slot;
use super::set::Galaxies;
use super::state::GalaxyState;
use crate::bodies::{Bodies, PackedStar, Star};
use crate::error::{Error, Result};
use crate::forces::Forces;
use crate::math::{Random, Vec2x4, Vector};
use glam::DVec3;
use std::ops::Range;

/// Stars younger than this, in rotations, start as if just reborn, so that arms start blue.
const NEWBORN: f64 = 0.2;

/// What a new galaxy needs to know of the scene around it.
pub(crate) struct GalaxyContext {
    pub random: Random,
    pub time: f64,
    /// Whether the scene has no other galaxy.
    pub alone: bool,
}

/// The error for a number that follows from the galaxy's scale.
pub(super) fn out_of_range() -> Error {
    Error::invalid(
        ": this mass and radius give speeds or sizes out of range; use units, and a halo and a \
 bulge, nearer 1",
    )
}

impl Galaxies {
    /// Makes `rows` the disc of the newest galaxy, with exactly the centre and the velocity of
    /// `state`. `spheroids` are the rows of its live bulge and halo.
    pub(super) fn init_stars<V: Vector>(
        &mut self,
        [rows, spheroids]: [Range<usize>; 2],
        (state, shape): (GalaxyState<DVec3>, DiscShape),
        bodies: &mut Bodies<V>,
        forces: &Forces<V>,
        context: &mut GalaxyContext,
    ) -> Result<()> {
        let (index, random) = (self.list.len() - 1, &mut context.random);
        let (galaxy, tag) = (&self.list[index], index as u16 + 1);
        let frame = Frame::new(galaxy, state, forces);
        let (constant, softening) = gravity(forces).unwrap_or_default();
        let circular = CircularSpeed {
            frame: &frame,
            disc: self.disc_curves[index].get(softening / galaxy.radius),
            self_gravity: frame.to_model_strength(constant * galaxy.star_mass * rows.len() as f64),
            live: galaxy
                .live
                .map(|_| frame.live_omega_squared([&spheroids].into_iter(), bodies, forces)),
        };
        let omega_squared = |radius| circular.omega_squared(radius);
        let start = InitialOrbits::new(shape, &omega_squared, circular.self_gravity, random)?;
        let rotations = context.time / galaxy.period;
        let slot = Slot::at(rotations);
        let batches = rows.clone().step_by(BATCH).map(|first| first..rows.end.min(first + BATCH));

        let mut orbits = [Orbit::default(); BATCH];
        for batch in batches.clone() {
            let orbits = &mut orbits[..batch.len()];
            start.draw((batch.start, slot), &frame, random, orbits);
            frame.place(batch.start, orbits, bodies).ok_or_else(out_of_range)?;
            bodies.stars.rows_mut(batch).fill(PackedStar { tag, ..PackedStar::default() });
        }
        self.density.rebuild(frame.stars_on_disc(tag, rows.clone(), bodies))?;
        let (mut points, to_disc) = ([Vec2x4::default(); BATCH / 4], frame.to_disc::<V>());
        for batch in batches {
            for (at, &position) in bodies.positions[batch.clone()].iter().enumerate() {
                points[at / 4].set(at % 4, to_disc(position));
            }
            let stars = bodies.stars.rows_mut(batch.clone());
            let mut newborn =
                date_stars(&points, &self.density, stars, batch.start, slot, rotations);
            while newborn != 0 {
                let row = batch.start + newborn.trailing_zeros() as usize;
                let distance = frame.distance(bodies.positions[row].to_3d());
                if distance >= galaxy.rebirth_radius
                    && let Some(place) = self.density.birthplace(galaxy.rebirth_radius, random)
                {
                    let star = give_birth(row, bodies, &circular, &place, random);
                    bodies.stars.rows_mut(row..row + 1)[0]
                        .set_birthplace(&star.ok_or_else(out_of_range)?);
                }
                newborn &= newborn - 1;
            }
        }
        move_mean_to(state.center, &mut bodies.positions[rows.clone()])?;
        move_mean_to(state.velocity, &mut bodies.velocities[rows])
    }
}

/// Removes the offset that sampling left in the mean of some vectors.
fn move_mean_to<V: Vector>(mean: DVec3, values: &mut [V]) -> Result<()> {
    let mean = V::from_3d(mean);
    let excess =
        values.iter().fold(V::ZERO, |sum, &value| sum + (value - mean)) / values.len() as f64;
    values.iter_mut().try_for_each(|value| {
        *value -= excess;
        if value.is_in_range() { Ok(()) } else { Err(out_of_range()) }
    })
}

/// Dates the `stars` from row `first` on, as if born at the `points` where they are. Returns a bit
/// for each that is [`NEWBORN`].
#[inline(never)]
fn date_stars(
    points: &[Vec2x4; BATCH / 4],
    density: &DensityMap,
    stars: &mut [PackedStar],
    first: usize,
    slot: Slot,
    rotations: f64,
) -> u64 {
    let (mut ages, mut newborn) = (slot.ages(first).enumerate(), 0);
    for (stars, &points) in stars.chunks_mut(4).zip(points) {
        let radii = points.lengths();
        let overdensities = density.overdensities(points, surface_densities(radii));
        for ((lane, star), (index, age)) in stars.iter_mut().enumerate().zip(&mut ages) {
            let [overdensity, radius] = [overdensities, radii].map(|all| all.as_array()[lane]);
            star.set_birthplace(
                &Star::default().overdensity(overdensity as f64).birth_radius(radius as f64),
            );
            star.born = PackedStar::clock(rotations - age);
            newborn |= u64::from(age < NEWBORN) << index;
        }
    }
    newborn
}
