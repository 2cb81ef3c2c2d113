//! The phase of a step in which old stars are reborn.

use super::density_map::Birthplace;
use super::frame::{CircularSpeed, Frame};
use super::potential::{Anchor, Potential, gravity};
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
        let (galaxy, range) = (&self.list[index], &self.star_ranges.galaxies[index]);
        let [last, next] = times.map(|time| Slot::at(time / galaxy.period));
        let mut due = next.rows_since(last, range.rows.clone()).peekable();
        let anchor = Potential::of(galaxy, forces).anchor(bodies);
        if !galaxy.rebirth || due.peek().is_none() || anchor.is_none() && galaxy.live.is_none() {
            return Ok(());
        }
        let (frame, tag) = (Frame::of(galaxy, range, bodies, forces), range.tag);

        // It is another run of the stars each time, so that its noise leaves no pattern.
        let len = range.rows.len().min(SAMPLE_BASE + range.count / SAMPLE_SHARE).min(MAX_SAMPLE);
        let start = range.rows.start + random.index(range.rows.len() - len + 1);
        self.density.rebuild(frame.stars_on_disc(tag, start..start + len, bodies))?;
        let (constant, softening) = gravity(forces).unwrap_or_default();
        let mass = galaxy.star_mass * range.count as f64 * self.density.share_inside();
        let spheroids = range.bulge.iter().chain(&range.halo);
        let circular = CircularSpeed {
            frame: &frame,
            disc: self.disc_curves[index].get(softening / galaxy.radius),
            self_gravity: frame.to_model_strength(constant * mass),
            live: galaxy.live.map(|_| frame.live_omega_squared(spheroids.clone(), bodies, forces)),
        };

        let (born, mut recoil) = (galaxy.clock(times[0]), Recoil::default());
        for row in due {
            let (position, velocity) = (bodies.positions[row], bodies.velocities[row]);
            let distance = frame.distance(position.to_3d());
            if bodies.stars.get(row).tag != tag
                || bodies.is_driven(row)
                || distance < galaxy.rebirth_radius
            {
                continue;
            }
            let star = if distance > TAIL_DISTANCE && random.uniform() > RETURN_CHANCE {
                Some(Star::default().overdensity(TAIL_OVERDENSITY).birth_radius(TAIL_RADIUS))
            } else {
                let place = self.density.birthplace(galaxy.rebirth_radius, &mut random);
                place.and_then(|place| give_birth(row, bodies, &circular, &place, &mut random))
            };
            if let Some(star) = star {
                bodies.stars.rows_mut(row..row + 1)[0] =
                    PackedStar { born, tag, ..PackedStar::new(&star) };
                recoil.moment += (position - bodies.positions[row]) * bodies.masses[row];
                recoil.momentum += (velocity - bodies.velocities[row]) * bodies.masses[row];
            }
        }

        if let Some(core) = galaxy.core
            && let Some(row) = core.row(bodies).filter(|&row| anchor == Some(Anchor::Row(row)))
        {
            recoil.apply(row..row + 1, core.inertia, bodies);
        } else {
            let rows = spheroids.cloned().flatten();
            let free = rows.clone().filter(|&row| !bodies.is_driven(row));
            recoil.apply(rows, free.map(|row| bodies.masses[row]).sum(), bodies);
        }
        Ok(())
    }
}

/// What the reborn stars have lost of Σ m·x and Σ m·v. The halo and the bulge gain it, so that the
/// galaxy keeps its centre of mass and its momentum.
#[derive(Default)]
struct Recoil<V> {
    moment: V,
    momentum: V,
}

impl<V: Vector> Recoil<V> {
    /// Moves the free bodies among `rows`, whose mass is `inertia`, all alike.
    fn apply(&self, rows: impl Iterator<Item = usize>, inertia: f64, bodies: &mut Bodies<V>) {
        let (shift, kick) = (self.moment / inertia, self.momentum / inertia);
        for row in rows {
            let (position, velocity) =
                (bodies.positions[row] + shift, bodies.velocities[row] + kick);
            if !bodies.is_driven(row) && position.is_in_range() && velocity.is_in_range() {
                (bodies.positions[row], bodies.velocities[row]) = (position, velocity);
            }
        }
    }
}

/// Puts a body on the circular orbit through a birthplace, and describes that place. `None` if the
/// orbit is out of range.
pub(super) fn give_birth<V: Vector>(
    row: usize,
    bodies: &mut Bodies<V>,
    circular: &CircularSpeed,
    place: &Birthplace,
    random: &mut Random,
) -> Option<Star> {
    let orbit = circular.orbit(place).with_height(circular.frame.vertical(random));
    circular.frame.place(row, &[orbit], bodies)?;
    Some(Star::default().overdensity(place.overdensity).birth_radius(place.radius))
}
