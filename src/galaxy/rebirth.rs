//! The phase of a step in which old stars are reborn.

use super::density_map::DensityMap;
use super::frame::{CircularSpeed, Frame, gravity};
use super::rebirth_schedule::Slot;
use super::set::Galaxies;
use crate::bodies::{Bodies, PackedStar, Star};
use crate::error::Result;
use crate::forces::Forces;
use crate::math::{Random, Vector};

/// The stars that a step's density map samples: this many and one in `SAMPLE_SHARE`, to a limit.
const SAMPLE_BASE: usize = 12_000;
const SAMPLE_SHARE: usize = 48;
const MAX_SAMPLE: usize = 17_000;
/// A star this many scale lengths from its centre is in a tidal tail.
const TAIL_DISTANCE: f64 = 7.0;
/// The chance that such a star returns to the disc when it is due. Otherwise it is reborn where it is,
/// so that tails last for several lifetimes and a stripped disc still grows back.
const RETURN_CHANCE: f64 = 0.2;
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
        self.star_ranges.update(self.serial, &self.list, bodies)?;
        (0..self.list.len()).try_for_each(|index| {
            let random = Random::new(seed ^ time.to_bits().rotate_left(29), index as u64);
            self.rebirth_one(index, [time, time + dt], bodies, forces, random)
        })
    }

    #[inline(never)]
    fn rebirth_one<V: Vector>(
        &mut self,
        index: usize,
        times: [f64; 2],
        bodies: &mut Bodies<V>,
        forces: &Forces<V>,
        mut random: Random,
    ) -> Result<()> {
        let (galaxy, range, tag) =
            (&self.list[index], &self.star_ranges.galaxies[index], index as u16 + 1);
        let [last, next] = times.map(|time| Slot::at(time / galaxy.period));
        let mut due = next.rows_since(last, range.rows.clone()).peekable();
        let is_due = galaxy.rebirth && due.peek().is_some();
        let Some(frame) = Frame::of(galaxy, bodies, forces).filter(|_| is_due) else {
            return Ok(());
        };

        // It is another run of the stars each time, so that its noise leaves no pattern.
        let len = range.rows.len().min(SAMPLE_BASE + range.count / SAMPLE_SHARE).min(MAX_SAMPLE);
        let start = range.rows.start + random.index(range.rows.len() - len + 1);
        self.density.rebuild(frame.stars_on_disc(index, start..start + len, bodies))?;
        let (constant, softening) = gravity(forces).unwrap_or_default();
        let mass = galaxy.star_mass * range.count as f64 * self.density.share_inside();
        let circular =
            frame.circular(self.disc_curves[index].get(softening / galaxy.radius), constant * mass);

        let born = galaxy.clock(times[0]);
        for row in due {
            if bodies.stars.get(row).tag != tag || bodies.is_driven(row) {
                continue;
            }
            let star = if frame.distance(bodies.positions[row].to_3d()) > TAIL_DISTANCE
                && random.uniform() > RETURN_CHANCE
            {
                Some(Star::default().overdensity(TAIL_OVERDENSITY).birth_radius(TAIL_RADIUS))
            } else {
                give_birth(row, bodies, &circular, &self.density, &mut random)
            };
            if let Some(star) = star {
                bodies.stars.rows_mut(row..row + 1)[0] =
                    PackedStar { born, tag, ..PackedStar::new(&star) };
            }
        }
        Ok(())
    }
}

/// Puts a body on a circular orbit at a new birthplace, and describes that place. `None` if the
/// orbit is out of range.
pub(super) fn give_birth<V: Vector>(
    row: usize,
    bodies: &mut Bodies<V>,
    circular: &CircularSpeed,
    density: &DensityMap,
    random: &mut Random,
) -> Option<Star> {
    let place = density.birthplace(random);
    let orbit = circular.orbit(&place).with_height(circular.frame.vertical(random));
    circular.frame.place(row, &[orbit], bodies)?;
    Some(Star::default().overdensity(place.overdensity).birth_radius(place.radius))
}
