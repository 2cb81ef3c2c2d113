//! The phase of a step in which old stars are reborn.

use super::model::{Curve, disc_spin_squared};
use super::rota::Turn;
use super::site::{Site, gravity};
use super::survey::Survey;
use super::{Galaxies, Members};
use crate::bodies::{Bodies, PackedStar, Star};
use crate::error::Result;
use crate::forces::Forces;
use crate::math::{Random, Vector};

/// The stars that a step's survey looks at: this many, and one in `SURVEY_SHARE` of all.
const SURVEY_BASE: usize = 12_000;
const SURVEY_SHARE: usize = 48;
/// A star this many scale lengths from its centre is in a tidal tail.
const TAIL_DISTANCE: f64 = 7.0;
/// The chance that such a star goes home when its turn comes. Otherwise it is reborn where it is,
/// so that tails last for several lifetimes and a stripped disc still grows back.
const HOMECOMING: f64 = 0.2;

impl Galaxies {
    /// Gives new orbits to the stars whose lives end between `time` and `time + dt`.
    pub fn rebirth<V: Vector>(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &Forces<V>,
        seed: u64,
        time: f64,
        dt: f64,
    ) -> Result<()> {
        if self.list.is_empty() {
            return Ok(());
        }
        if self.counted != Some(bodies.revision) {
            self.census.take(bodies.stars.values(), bodies.len(), self.list.len())?;
            self.counted = Some(bodies.revision);
        }
        let (constant, softening) = gravity(forces).unwrap_or_default();
        for (index, (galaxy, members)) in self.list.iter().zip(&self.census.galaxies).enumerate() {
            let [last, next] = [time, time + dt].map(|time| Turn::at(time / galaxy.period));
            let mut due = next.rows_since(last, members.rows.clone()).peekable();
            let is_due = galaxy.rebirth && due.peek().is_some();
            let Some(site) = Site::of(galaxy, bodies, forces).filter(|_| is_due) else { continue };

            let mut random = Random::new(seed ^ time.to_bits().rotate_left(29), index as u64);
            let tag = index as u16 + 1;
            take_survey(&mut self.survey, &site, bodies, members, tag, &mut random)?;
            let mass = galaxy.star_mass * members.count as f64 * self.survey.share_inside();
            let rotation = site
                .rotation(pull(&mut self.pulls[index], softening / galaxy.radius), constant * mass);
            let born = galaxy.clock(time);
            for row in due {
                if bodies.stars.get(row).tag != tag || bodies.is_driven(row) {
                    continue;
                }
                let is_in_tail = site.distance(bodies.positions[row].to_3d()) > TAIL_DISTANCE;
                let mut star = Star::default().overdensity(1.2).birth_radius(3.5);
                if !is_in_tail || random.uniform() < HOMECOMING {
                    let place = self.survey.birthplace(&mut random);
                    let (position, velocity) = site.realize(rotation.circle(&place), &mut random);
                    if !(position.is_in_range() && velocity.is_in_range()) {
                        continue;
                    }
                    bodies.place(row, V::from_3d(position));
                    bodies.velocities[row] = V::from_3d(velocity);
                    star = star.overdensity(place.overdensity).birth_radius(place.radius);
                }
                bodies.stars.values_mut().unwrap_or_default()[row] =
                    PackedStar { born, tag, ..PackedStar::new(&star) };
            }
        }
        Ok(())
    }
}

/// The disc's own pull, worked out afresh only when the softening has changed.
pub(super) fn pull(kept: &mut Option<(f64, Box<Curve>)>, softening: f64) -> &Curve {
    kept.take_if(|(known, _)| *known != softening);
    &kept.get_or_insert_with(|| (softening, Box::new(disc_spin_squared(softening)))).1
}

/// Maps a run of the stars. It is another run each time, so that its noise leaves no pattern.
fn take_survey<V: Vector>(
    survey: &mut Survey,
    site: &Site,
    bodies: &Bodies<V>,
    members: &Members,
    tag: u16,
    random: &mut Random,
) -> Result<()> {
    let len = members.rows.len().min(SURVEY_BASE + members.count / SURVEY_SHARE);
    let start = members.rows.start + random.index(members.rows.len() - len + 1);
    let stars = &bodies.stars.values().unwrap_or_default()[start..start + len];
    let own = bodies.positions[start..].iter().zip(stars).filter(|(_, star)| star.tag == tag);
    survey.take(own.map(|(&position, _)| site.locate(position)))
}
