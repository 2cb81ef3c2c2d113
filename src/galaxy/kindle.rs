//! Gives a new galaxy's stars their first orbits, and their light.

use super::Galaxies;
use super::fours::Fours;
use super::host::{HostBodies, HostForces};
use super::model::{Orbit, surface_densities};
use super::population::{Nursery, out_of_range};
use super::rebirth::{give_birth, pull};
use super::rota::Turn;
use super::site::Site;
use super::start::{BATCH, Start};
use super::survey::Survey;
use crate::bodies::{PackedStar, Star};
use crate::error::Result;
use std::ops::Range;

/// Stars younger than this, in rotations, start as if just reborn, so that arms start blue.
const NEWBORN: f64 = 0.2;

impl Galaxies {
    /// Makes `rows` the stars of the newest galaxy.
    #[inline(never)]
    pub(super) fn kindle(
        &mut self,
        rows: Range<usize>,
        bodies: &mut dyn HostBodies,
        forces: &dyn HostForces,
        nursery: &mut Nursery,
    ) -> Result<()> {
        let (index, random) = (self.list.len() - 1, &mut nursery.random);
        let (galaxy, tag) = (&self.list[index], index as u16 + 1);
        let Some(site) = Site::of(galaxy, bodies, forces) else { return Ok(()) };
        let (constant, softening) = forces.gravity().unwrap_or_default();
        let strength = constant * galaxy.star_mass * rows.len() as f64;
        let rotation =
            site.rotation(pull(&mut self.pulls[index], softening / galaxy.radius), strength);
        let start =
            Start::new(&|radius| rotation.spin_squared(radius), rotation.self_gravity, random)?;
        let rotations = nursery.time / galaxy.period;
        let turn = Turn::at(rotations);
        let batches = rows.clone().step_by(BATCH).map(|first| first..rows.end.min(first + BATCH));

        let mut orbits = [Orbit::default(); BATCH];
        for batch in batches.clone() {
            let orbits = &mut orbits[..batch.len()];
            start.draw((batch.start, turn), &site, random, orbits);
            bodies.launch(batch.start, orbits, &site).ok_or_else(out_of_range)?;
            bodies.stars(batch).fill(PackedStar { tag, ..PackedStar::default() });
        }
        bodies.survey(rows.clone(), tag, &site, &mut self.survey)?;
        let mut points = [Fours::default(); BATCH / 4];
        for batch in batches {
            bodies.chart(batch.clone(), &site, &mut points);
            let mut newborn =
                describe(&points, &self.survey, bodies, batch.clone(), turn, rotations);
            while newborn != 0 {
                let row = batch.start + newborn.trailing_zeros() as usize;
                let star = give_birth(row, bodies, &rotation, &self.survey, random);
                bodies.stars(row..row + 1)[0].relight(&star.ok_or_else(out_of_range)?);
                newborn &= newborn - 1;
            }
        }
        Ok(())
    }
}

/// Dates the stars of `rows`, and lets them shine as if born at the `points` where they are.
/// Returns a bit for each that is [`NEWBORN`].
#[inline(never)]
fn describe(
    points: &[Fours; BATCH / 4],
    survey: &Survey,
    bodies: &mut dyn HostBodies,
    rows: Range<usize>,
    turn: Turn,
    rotations: f64,
) -> u64 {
    let (mut ages, mut newborn) = (turn.ages(rows.start).enumerate(), 0);
    for (stars, &points) in bodies.stars(rows).chunks_mut(4).zip(points) {
        let radii = points.lengths();
        let overdensities = survey.overdensities(points, surface_densities(radii));
        for ((lane, star), (index, age)) in stars.iter_mut().enumerate().zip(&mut ages) {
            let [overdensity, radius] = [overdensities, radii].map(|all| all.as_array()[lane]);
            star.relight(
                &Star::default().overdensity(overdensity as f64).birth_radius(radius as f64),
            );
            star.born = PackedStar::clock(rotations - age);
            newborn |= u64::from(age < NEWBORN) << index;
        }
    }
    newborn
}
