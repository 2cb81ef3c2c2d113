//! The phase of a step in which old stars are reborn.

use super::Galaxies;
use super::host::{HostBodies, HostForces};
use super::model::{Curve, disc_spin_squared};
use super::rota::Turn;
use super::site::{Rotation, Site};
use super::survey::Survey;
use crate::bodies::{Bodies, PackedStar, Star};
use crate::error::Result;
use crate::forces::Forces;
use crate::math::{Random, Vector};

/// The stars that a step's survey looks at: this many and one in `SURVEY_SHARE`, to a limit.
const SURVEY_BASE: usize = 12_000;
const SURVEY_SHARE: usize = 48;
const MAX_SURVEY: usize = 17_000;
/// A star this many scale lengths from its centre is in a tidal tail.
const TAIL_DISTANCE: f64 = 7.0;
/// The chance that such a star goes home when its turn comes. Otherwise it is reborn where it is,
/// so that tails last for several lifetimes and a stripped disc still grows back.
const HOMECOMING: f64 = 0.2;
/// A star reborn in a tail shines like one born in an outer arm.
const TAIL_OVERDENSITY: f64 = 1.8;
const TAIL_RADIUS: f64 = 4.0;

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
        self.census.update(
            bodies.stars.values(),
            (bodies.len(), bodies.revision),
            self.list.len(),
        )?;
        (0..self.list.len()).try_for_each(|index| {
            let random = Random::new(seed ^ time.to_bits().rotate_left(29), index as u64);
            self.renew(index, [time, time + dt], bodies, forces, random)
        })
    }

    #[inline(never)]
    fn renew(
        &mut self,
        index: usize,
        times: [f64; 2],
        bodies: &mut dyn HostBodies,
        forces: &dyn HostForces,
        mut random: Random,
    ) -> Result<()> {
        let (galaxy, members, tag) =
            (&self.list[index], &self.census.galaxies[index], index as u16 + 1);
        let [last, next] = times.map(|time| Turn::at(time / galaxy.period));
        let mut due = next.rows_since(last, members.rows.clone()).peekable();
        let is_due = galaxy.rebirth && due.peek().is_some();
        let Some(site) = Site::of(galaxy, bodies, forces).filter(|_| is_due) else { return Ok(()) };

        // It is another run of the stars each time, so that its noise leaves no pattern.
        let len =
            members.rows.len().min(SURVEY_BASE + members.count / SURVEY_SHARE).min(MAX_SURVEY);
        let start = members.rows.start + random.index(members.rows.len() - len + 1);
        bodies.survey(start..start + len, tag, &site, &mut self.survey)?;
        let (constant, softening) = forces.gravity().unwrap_or_default();
        let mass = galaxy.star_mass * members.count as f64 * self.survey.share_inside();
        let rotation =
            site.rotation(pull(&mut self.pulls[index], softening / galaxy.radius), constant * mass);

        let born = galaxy.clock(times[0]);
        for row in due {
            if bodies.stars(row..row + 1)[0].tag != tag || !bodies.is_free(row) {
                continue;
            }
            let star = if site.distance(bodies.motion(row).0) > TAIL_DISTANCE
                && random.uniform() > HOMECOMING
            {
                Some(Star::default().overdensity(TAIL_OVERDENSITY).birth_radius(TAIL_RADIUS))
            } else {
                give_birth(row, bodies, &rotation, &self.survey, &mut random)
            };
            if let Some(star) = star {
                bodies.stars(row..row + 1)[0] = PackedStar { born, tag, ..PackedStar::new(&star) };
            }
        }
        Ok(())
    }
}

/// Puts a body on a circular orbit at a new birthplace, and describes that place. `None` if the
/// orbit is out of range.
pub(super) fn give_birth(
    row: usize,
    bodies: &mut dyn HostBodies,
    rotation: &Rotation,
    survey: &Survey,
    random: &mut Random,
) -> Option<Star> {
    let place = survey.birthplace(random);
    let orbit = rotation.circle(&place).lifted(rotation.site.lift(random));
    bodies.launch(row, &[orbit], rotation.site)?;
    Some(Star::default().overdensity(place.overdensity).birth_radius(place.radius))
}

/// The disc's own pull, worked out afresh only when the softening has changed.
pub(super) fn pull(kept: &mut Option<(f64, Box<Curve>)>, softening: f64) -> &Curve {
    kept.take_if(|(known, _)| *known != softening);
    &kept.get_or_insert_with(|| (softening, Box::new(disc_spin_squared(softening)))).1
}
