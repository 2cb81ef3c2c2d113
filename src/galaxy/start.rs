//! The first orbits: a rough disc, warmer where its stars are older, with two arms seeded in it.

use super::fours::{Fours, look_up};
use super::model::{Curve, LIFETIME, Orbit, radii, random_normals, random_rank, surface_densities};
use super::rota::Turn;
use super::roughness::Roughness;
use super::site::Site;
use crate::error::Result;
use crate::math::Random;
use crate::math::lanes::{all, nearest};
use crate::math::quick::logarithms;
use bytemuck::Zeroable;
use glam::DVec2;
use std::f32::consts::TAU;
use wide::{f32x4, i32x4};

/// Stars that are made together.
pub(super) const BATCH: usize = 64;
/// The tangent of the seeded arms' pitch angle, 18°.
const PITCH: f32 = 0.324_919_7;

/// The tables from which first orbits are drawn.
pub(super) struct Start {
    roughness: Roughness,
    /// At each sample of a [`Curve`]: the angular speed of a circular orbit, Ω; the frequency of
    /// small swings about it, κ; and the spread of radial speeds at which the disc is just stable
    /// (Toomre 1964).
    rings: [[f32; 3]; Curve::SAMPLES],
}

impl Start {
    /// `self_gravity` is 1, or 0 if the stars do not pull one another.
    pub fn new(
        spin_squared: &dyn Fn(f64) -> f64,
        self_gravity: f64,
        random: &mut Random,
    ) -> Result<Self> {
        let mut rings = [[0.0; 3]; Curve::SAMPLES];
        for (index, ring) in rings.iter_mut().enumerate() {
            let radius = index as f64 * Curve::SPACING;
            let (inner, outer) = ((radius - Curve::SPACING).max(0.0), radius + Curve::SPACING);
            let slope = (spin_squared(outer) - spin_squared(inner)) / (outer - inner);
            let squared = spin_squared(radius);
            // The rim's pull falls off sharply, but no real disc swings more slowly than it turns.
            let swing = (4.0 * squared + radius * slope).max(squared).sqrt() as f32;
            let density = surface_densities(all(radius as f32)).to_array()[0];
            *ring = [squared.sqrt() as f32, swing, self_gravity as f32 * 3.36 * density / swing];
        }
        Ok(Self { roughness: Roughness::new(random)?, rings })
    }

    /// Draws at most [`BATCH`] `orbits`, for the rows from `first` at the ages that they have at a
    /// turn.
    ///
    /// Each stage of a star's making is a long chain of arithmetic, so doing it for many stars in
    /// turn lets the processor overlap them.
    #[inline(never)]
    pub fn draw(
        &self,
        (first, turn): (usize, Turn),
        site: &Site,
        random: &mut Random,
        orbits: &mut [Orbit],
    ) {
        let (mut drafts, mut lifts) = ([Draft::zeroed(); BATCH / 4], [None; BATCH]);
        for (index, age) in (0..orbits.len()).zip(turn.ages(first)) {
            drafts[index / 4].draw(index % 4, age, random);
            lifts[index] = site.lift(random);
        }
        let drafts = &mut drafts[..orbits.len().div_ceil(4)];
        drafts.iter_mut().for_each(|draft| self.displace(draft));
        drafts.iter_mut().for_each(|draft| self.warm(draft));
        drafts.iter_mut().for_each(Draft::join_arms);
        for (index, orbit) in orbits.iter_mut().enumerate() {
            let (draft, lane) = (&drafts[index / 4], index % 4);
            let radius = draft.radii.as_array()[lane].into();
            *orbit = Orbit::new(radius, draft.outward.get(lane), draft.velocities.get(lane))
                .lifted(lifts[index]);
        }
    }

    #[inline(never)]
    fn displace(&self, draft: &mut Draft) {
        let radii = radii(draft.radii);
        let smooth = draft.outward.times(radii / draft.outward.lengths());
        let shifts = self.roughness.at(smooth).times(radii * radii / (radii * radii + all(1.0)));
        let points = Fours { x: smooth.x + shifts.x, y: smooth.y + shifts.y };
        draft.radii = points.lengths();
        draft.outward = points.times(all(1.0) / draft.radii);
    }

    #[inline(never)]
    fn warm(&self, draft: &mut Draft) {
        let Draft { ages, radii, velocities: normals, .. } = *draft;
        let place = radii * all(1.0 / Curve::SPACING as f32);
        let (table, starts) = (self.rings.as_flattened(), nearest(place.floor() * all(3.0)));
        let (inner, outer) = (look_up(table, starts), look_up(table, starts + i32x4::splat(3)));
        let between = |at: usize| inner[at] + (outer[at] - inner[at]) * (place - place.floor());
        let (spin, swing) = (between(0), between(1));
        let dispersion = ages * all(1.0 / LIFETIME as f32) * between(2);
        let (ratio, speed) = (swing / (spin + spin), spin * radii);
        // Random motion bears some of the weight, so a warm disc turns more slowly.
        let drift = dispersion * dispersion * (all(1.0) - ratio * ratio - (radii + radii));
        let forward = (speed * speed + drift).fast_max(f32x4::ZERO).sqrt();
        draft.velocities =
            Fours { x: normals.x * dispersion, y: forward + ratio * normals.y * dispersion };
        (draft.spin, draft.swing) = (spin, swing);
    }
}

/// Four stars in the making.
#[derive(Clone, Copy, Zeroable)]
struct Draft {
    /// In rotations.
    ages: f32x4,
    /// At first these are ranks, and the vectors are of any length.
    radii: f32x4,
    outward: Fours,
    /// Outward and forward. At first they are normal variates.
    velocities: Fours,
    /// Ω and κ where they are.
    spin: f32x4,
    swing: f32x4,
}

impl Draft {
    #[inline(always)]
    fn draw(&mut self, lane: usize, age: f64, random: &mut Random) {
        self.ages.as_mut_array()[lane] = age as f32;
        self.outward.set(lane, random.within_unit_ball::<DVec2>());
        self.radii.as_mut_array()[lane] = random_rank(random);
        self.velocities.set(lane, random_normals(random).into());
    }

    /// Puts each on the epicycle that a two-armed density wave would give it.
    #[inline(never)]
    fn join_arms(&mut self) {
        let Self { radii, outward, velocities, .. } = *self;
        let winding = Fours::headings(logarithms(radii) * all(2.0 / PITCH / TAU));
        let Fours { x: cos, y: sin } = outward.turned(outward).turned(winding);
        let share = all(0.3 * PITCH) * radii * radii / (radii * radii + all(0.25));
        let frequency = all(0.7) * self.swing;
        let turn = Fours::headings(all(-2.0 / TAU) * self.spin * share * sin / frequency);
        let stretch = all(1.0) + share * cos;
        (self.radii, self.outward) = (radii * stretch, outward.turned(turn));
        self.velocities =
            Fours { x: velocities.x - share * radii * frequency * sin, y: velocities.y / stretch };
    }
}
