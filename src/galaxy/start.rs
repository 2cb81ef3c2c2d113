//! The first orbits: a rough disc, warmer where its stars are older, with two arms seeded in it.

use super::host::HostBodies;
use super::model::{
    Curve, LIFETIME, Orbit, heading, random_normals, random_radius, surface_density,
};
use super::rota::Turn;
use super::site::Site;
use super::survey::Survey;
use crate::bodies::Star;
use crate::error::{Result, resize};
use crate::math::Random;
use crate::math::lanes::greater;
use glam::{DVec2, DVec3, dvec2};
use std::ops::Range;

/// The tangent of the seeded arms' pitch angle, 18°.
const PITCH: f64 = 0.324_919_696_232_906_3;

/// Random waves that displace the stars. A smooth disc would go dull after its first rotation.
struct Roughness(Vec<DVec2>);

impl Roughness {
    const WAVES: usize = 32;
    const SIDE: usize = 114;
    /// Cells in a scale length.
    const FINENESS: f64 = 10.0;

    fn new(random: &mut Random) -> Result<Self> {
        let mut shifts = Vec::new();
        resize(&mut shifts, Self::SIDE * Self::SIDE, DVec2::ZERO)?;
        for _ in 0..Self::WAVES {
            let (direction, number) = (random.direction::<DVec2>(), random.between(1.5, 5.0));
            let per_cell = direction * number / Self::FINENESS;
            let (across, down) = (heading(per_cell.x), heading(per_cell.y));
            let mut first = random.direction::<DVec2>();
            for row in shifts.chunks_mut(Self::SIDE) {
                let mut phase = first;
                for shift in row {
                    *shift += direction * (0.05 / number * phase.y);
                    phase = phase.rotate(across);
                }
                first = first.rotate(down);
            }
        }
        Ok(Self(shifts))
    }

    /// `point` must lie within the rim.
    fn at(&self, point: DVec2) -> DVec2 {
        let place = point * Self::FINENESS + (Self::SIDE / 2 - 1) as f64;
        let (column, row) = (place.x as usize, place.y as usize);
        let (cell, within) = (row * Self::SIDE + column, place - dvec2(column as f64, row as f64));
        let along = |cell: usize| self.0[cell].lerp(self.0[cell + 1], within.x);
        along(cell).lerp(along(cell + Self::SIDE), within.y)
    }
}

/// The tables from which first orbits are drawn.
pub(super) struct Start {
    roughness: Roughness,
    /// The angular speed of a circular orbit, Ω.
    spin: Curve,
    /// The frequency of small swings about it, κ.
    swing: Curve,
    /// The spread of radial speeds at which the disc is just stable (Toomre 1964).
    dispersion: Curve,
    /// The surface density of the smooth disc.
    density: Curve,
}

impl Start {
    pub const BATCH: usize = 32;

    /// `self_gravity` is 1, or 0 if the stars do not pull one another.
    pub fn new(
        spin_squared: &dyn Fn(f64) -> f64,
        self_gravity: f64,
        random: &mut Random,
    ) -> Result<Self> {
        let swing = Curve::new(&|radius| {
            let (inner, outer) = ((radius - Curve::SPACING).max(0.0), radius + Curve::SPACING);
            let slope = (spin_squared(outer) - spin_squared(inner)) / (outer - inner);
            // The rim's pull falls off sharply, but no real disc swings more slowly than it turns.
            (4.0 * spin_squared(radius) + radius * slope).max(spin_squared(radius)).sqrt()
        });
        Ok(Self {
            roughness: Roughness::new(random)?,
            spin: Curve::new(&|radius| spin_squared(radius).sqrt()),
            dispersion: Curve::new(&|radius| {
                self_gravity * 3.36 * surface_density(radius) / swing.at(radius)
            }),
            swing,
            density: Curve::new(&surface_density),
        })
    }

    /// How a star at `position` shines if it is taken to have been born there.
    #[inline(never)]
    pub fn describe(&self, position: DVec3, site: &Site, survey: &Survey) -> Star {
        let point = site.chart()(position);
        let radius = point.length();
        let overdensity = survey.overdensity(point, self.density.at(radius));
        Star::default().overdensity(overdensity).birth_radius(radius)
    }

    /// Tags at most [`Self::BATCH`] rows, and puts them on the orbits of their ages at a turn.
    /// `None` if one is out of range.
    ///
    /// Each stage of a star's making is a long chain of arithmetic, so doing it for many stars in
    /// turn lets the processor overlap them.
    #[inline(never)]
    pub fn launch(
        &self,
        rows: Range<usize>,
        (tag, turn): (u16, Turn),
        site: &Site,
        bodies: &mut dyn HostBodies,
        random: &mut Random,
    ) -> Option<()> {
        let drafts = &mut [Draft::default(); Self::BATCH][..rows.len()];
        rows.clone()
            .zip(&mut *drafts)
            .for_each(|(row, draft)| draft.draw(turn.age(row), site, random));
        drafts.iter_mut().for_each(|draft| self.displace(draft));
        drafts.iter_mut().for_each(|draft| self.warm(draft));
        drafts.iter_mut().for_each(Draft::find_phase);
        drafts.iter_mut().for_each(Draft::join_arms);
        rows.zip(drafts).try_for_each(|(row, draft)| {
            bodies.star(row).tag = tag;
            let orbit = Orbit::new(draft.radius, draft.outward, draft.velocity);
            bodies.launch(row, site.realize(orbit, draft.lift)).then_some(())
        })
    }

    #[inline(never)]
    fn displace(&self, draft: &mut Draft) {
        let (smooth, squared) = (draft.outward * draft.radius, draft.radius * draft.radius);
        let point = smooth + self.roughness.at(smooth) * (squared / (squared + 1.0));
        draft.radius = point.length();
        draft.outward = point / draft.radius;
    }

    #[inline(never)]
    fn warm(&self, draft: &mut Draft) {
        let Draft { age, radius, velocity: normals, .. } = *draft;
        let (spin, swing) = (self.spin.at(radius), self.swing.at(radius));
        let dispersion = age / LIFETIME * self.dispersion.at(radius);
        let ratio = swing / (2.0 * spin);
        // Random motion bears some of the weight, so a warm disc turns more slowly.
        let drift = dispersion * dispersion * (1.0 - ratio * ratio - 2.0 * radius);
        let forward = greater(spin * spin * radius * radius + drift, 0.0).sqrt();
        draft.velocity = dvec2(0.0, forward) + dvec2(normals.x, ratio * normals.y) * dispersion;
        (draft.spin, draft.swing) = (spin, swing);
    }
}

/// A star in the making.
#[derive(Clone, Copy, Default)]
struct Draft {
    /// In rotations.
    age: f64,
    radius: f64,
    outward: DVec2,
    /// Outward and forward. At first it is two normal variates.
    velocity: DVec2,
    lift: Option<[f64; 2]>,
    /// Ω and κ where it is.
    spin: f64,
    swing: f64,
    /// The cosine and the sine of its place in the wave of the arms.
    phase: DVec2,
}

impl Draft {
    #[inline(never)]
    fn draw(&mut self, age: f64, site: &Site, random: &mut Random) {
        self.age = age;
        (self.outward, self.radius) = (random.direction(), random_radius(random));
        (self.velocity, self.lift) = (random_normals(random).into(), site.lift(random));
    }

    #[inline(never)]
    fn find_phase(&mut self) {
        let winding = heading(2.0 / PITCH * f64::from(libm::logf(self.radius as f32)));
        self.phase = self.outward.rotate(self.outward).rotate(winding);
    }

    /// Puts it on the epicycle that a two-armed density wave would give it.
    #[inline(never)]
    fn join_arms(&mut self) {
        let Self { radius, velocity, phase: DVec2 { x: cos, y: sin }, .. } = *self;
        let amplitude = 0.3 * PITCH * radius * radius * radius / (radius * radius + 0.25);
        let frequency = 0.7 * self.swing;
        let turn = heading(-2.0 * self.spin * amplitude * sin / (radius * frequency));
        (self.radius, self.outward) = (radius + amplitude * cos, self.outward.rotate(turn));
        self.velocity =
            dvec2(velocity.x - amplitude * frequency * sin, velocity.y * radius / self.radius);
    }
}
