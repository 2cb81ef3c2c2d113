//! The first orbits: a perturbed disc, whose velocity dispersion grows with age, with a spiral
//! density wave in it.

use super::frame::Frame;
use super::model::{
    Curve, LIFETIME, Orbit, radii, random_normals, random_variate, surface_density,
};
use super::perturbation::Perturbation;
use super::rebirth_schedule::Slot;
use crate::error::Result;
use crate::math::lanes::{all, nearest};
use crate::math::quick::logarithms;
use crate::math::{Random, Vec2x4, gather4};
use bytemuck::Zeroable;
use glam::DVec2;
use std::f32::consts::TAU;
use wide::{f32x4, i32x4};

/// Stars that are made together.
pub(super) const BATCH: usize = 64;
/// The amplitude of the spiral wave, as a share of the density.
const WAVE_CONTRAST: f64 = 0.6;
/// An open spiral reaches that contrast partly by crowding in azimuth, so its radial displacement
/// is no more than at this tangent of the pitch.
const MAX_WAVE_TANGENT: f64 = 0.6;
/// The radial displacement of a bar's orbits, as a share of their radius.
const BAR_DISPLACEMENT: f32 = 0.3;
/// The least Toomre's Q of a star that will not be reborn. Softening makes up for the rest.
const OLD_TOOMRE_Q: f32 = 0.7;

/// How a disc starts.
#[derive(Clone, Copy)]
pub(super) struct DiscShape {
    pub arms: u32,
    pub pitch: f64,
    /// Within this radius the wave is straight.
    pub bar: f64,
    /// Stars within this radius will not be reborn. They start unperturbed, and all warm.
    pub old_radius: f64,
}

/// The tables from which first orbits are drawn.
pub(super) struct InitialOrbits {
    perturbation: Perturbation,
    arms: u32,
    /// Turns of the wave's phase for each unit of ln r, and its displacement as a share of r.
    winding: f32,
    displacement: f32,
    bar: f32,
    old_radius: f32,
    /// At each sample of a [`Curve`]: the angular speed of a circular orbit, Ω; the frequency of
    /// epicycles about it, κ; and the spread of radial speeds at which the disc is just stable
    /// (Toomre 1964).
    rings: [[f32; 3]; Curve::SAMPLES],
}

impl InitialOrbits {
    /// `self_gravity` is 1, or 0 if the stars do not pull one another.
    pub fn new(
        DiscShape { arms, pitch, bar, old_radius }: DiscShape,
        omega_squared: &dyn Fn(f64) -> f64,
        self_gravity: f64,
        random: &mut Random,
    ) -> Result<Self> {
        // With a point mass Ω has no value at the centre, and with no mass at all κ is 0.
        let omega_squared =
            |radius: f64| omega_squared(radius.max(0.5 * Curve::SPACING)).max(1e-20);
        let mut rings = [[0.0; 3]; Curve::SAMPLES];
        for (index, ring) in rings.iter_mut().enumerate() {
            let radius = index as f64 * Curve::SPACING;
            let (inner, outer) = ((radius - Curve::SPACING).max(0.0), radius + Curve::SPACING);
            let slope = (omega_squared(outer) - omega_squared(inner)) / (outer - inner);
            let squared = omega_squared(radius);
            // The force falls off sharply at the edge, but no real disc has κ < Ω.
            let kappa = (4.0 * squared + radius * slope).max(squared).sqrt() as f32;
            let density = surface_density(radius);
            *ring = [squared.sqrt() as f32, kappa, self_gravity as f32 * 3.36 * density / kappa];
        }
        let (tangent, order) = (libm::tan(pitch).max(1e-6), f64::from(arms));
        Ok(Self {
            perturbation: Perturbation::new(random)?,
            arms,
            winding: (order / tangent / TAU as f64) as f32,
            displacement: (WAVE_CONTRAST * tangent.min(MAX_WAVE_TANGENT) / order.max(2.0)) as f32,
            bar: bar as f32,
            old_radius: old_radius as f32,
            rings,
        })
    }

    /// Draws at most [`BATCH`] `orbits`, for the rows from `first` at the ages that they have at a
    /// slot.
    ///
    /// Each stage of a star's sampling is a long chain of arithmetic, so doing it for many stars in
    /// turn lets the processor overlap them.
    #[inline(never)]
    pub fn draw(
        &self,
        (first, slot): (usize, Slot),
        frame: &Frame,
        random: &mut Random,
        orbits: &mut [Orbit],
    ) {
        let (mut samples, mut verticals) = ([Sample::zeroed(); BATCH / 4], [None; BATCH]);
        for (index, age) in (0..orbits.len()).zip(slot.ages(first)) {
            samples[index / 4].draw(index % 4, age, random);
            verticals[index] = frame.vertical(random);
        }
        let samples = &mut samples[..orbits.len().div_ceil(4)];
        samples.iter_mut().for_each(|sample| self.displace(sample));
        samples.iter_mut().for_each(|sample| self.add_dispersion(sample));
        if self.arms > 0 {
            samples.iter_mut().for_each(|sample| self.add_spiral_wave(sample));
        }
        for (index, orbit) in orbits.iter_mut().enumerate() {
            let (sample, lane) = (&samples[index / 4], index % 4);
            let radius = sample.radii.as_array()[lane].into();
            *orbit = Orbit::new(radius, sample.outward.get(lane), sample.velocities.get(lane))
                .with_height(verticals[index]);
        }
    }

    #[inline(never)]
    fn displace(&self, sample: &mut Sample) {
        let radii = radii(sample.radii);
        let smooth = sample.outward.scaled(radii / sample.outward.lengths());
        let beyond = (radii - all(self.old_radius)).fast_max(f32x4::ZERO);
        let shifts =
            self.perturbation.at(smooth).scaled(beyond * beyond / (beyond * beyond + all(1.0)));
        let points = Vec2x4 { x: smooth.x + shifts.x, y: smooth.y + shifts.y };
        sample.radii = points.lengths();
        sample.outward = points.scaled(all(1.0) / sample.radii);
    }

    #[inline(never)]
    fn add_dispersion(&self, sample: &mut Sample) {
        let Sample { ages, radii, velocities: normals, .. } = *sample;
        let place = radii * all(1.0 / Curve::SPACING as f32);
        let (table, starts) = (self.rings.as_flattened(), nearest(place.floor() * all(3.0)));
        let (inner, outer) = (gather4(table, starts), gather4(table, starts + i32x4::splat(3)));
        let between = |at: usize| inner[at] + (outer[at] - inner[at]) * (place - place.floor());
        let (omega, kappa) = (between(0), between(1));
        let is_old = radii.simd_lt(all(self.old_radius));
        let toomre_q = (ages * all(1.0 / LIFETIME as f32)).fast_max(is_old & all(OLD_TOOMRE_Q));
        let dispersion = toomre_q * between(2);
        let (ratio, speed) = (kappa / (omega + omega), omega * radii);
        // Asymmetric drift: random motion gives some support, so a warm disc turns more slowly.
        let drift = dispersion * dispersion * (all(1.0) - ratio * ratio - (radii + radii));
        let forward = (speed * speed + drift).fast_max(f32x4::ZERO).sqrt();
        sample.velocities =
            Vec2x4 { x: normals.x * dispersion, y: forward + ratio * normals.y * dispersion };
        (sample.omega, sample.kappa) = (omega, kappa);
    }

    /// Puts each on the epicycle that the density wave would give it.
    #[inline(never)]
    fn add_spiral_wave(&self, sample: &mut Sample) {
        let Sample { radii, outward, velocities, .. } = *sample;
        let winding =
            Vec2x4::from_turns(logarithms(radii.fast_max(all(self.bar))) * all(self.winding));
        let Vec2x4 { x: cos, y: sin } =
            (0..self.arms).fold(winding, |phase, _| phase.rotated(outward));
        let spiral = all(self.displacement) * radii * radii / (radii * radii + all(0.25));
        let nearness = all(self.bar * self.bar) / (radii * radii);
        let in_bar = nearness * nearness / (nearness * nearness + all(1.0));
        let share = spiral + (all(BAR_DISPLACEMENT) - spiral) * in_bar;
        let frequency = all(0.7) * sample.kappa;
        let rotation = Vec2x4::from_turns(all(-2.0 / TAU) * sample.omega * share * sin / frequency);
        let stretch = all(1.0) + share * cos;
        (sample.radii, sample.outward) = (radii * stretch, outward.rotated(rotation));
        sample.velocities =
            Vec2x4 { x: velocities.x - share * radii * frequency * sin, y: velocities.y / stretch };
    }
}

/// Four stars while they are sampled.
#[derive(Clone, Copy, Zeroable)]
struct Sample {
    /// In rotations.
    ages: f32x4,
    /// At first these are variates, and the vectors are of any length.
    radii: f32x4,
    outward: Vec2x4,
    /// Outward and forward. At first they are normal variates.
    velocities: Vec2x4,
    /// Ω and κ where they are.
    omega: f32x4,
    kappa: f32x4,
}

impl Sample {
    #[inline(always)]
    fn draw(&mut self, lane: usize, age: f64, random: &mut Random) {
        self.ages.as_mut_array()[lane] = age as f32;
        self.outward.set(lane, random.within_unit_ball::<DVec2>());
        self.radii.as_mut_array()[lane] = random_variate(random);
        self.velocities.set(lane, random_normals(random).into());
    }
}
