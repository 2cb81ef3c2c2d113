//! A galaxy's rotation curve: that of its stars, and that of each part of its mass.

use super::frame::Frame;
use super::mass_profile::MassProfile;
use super::model::{Curve, DISC_EDGE};
use super::potential::gravity;
use super::star_ranges::StarRange;
use crate::bodies::Bodies;
use crate::describe::description;
use crate::error::Result;
use crate::forces::Forces;
use crate::math::{Vector, check};

const MAX_BINS: u32 = 1_000;
/// The disc's gravity is summed with at least this softening, in scale lengths.
const LEAST_SOFTENING: f64 = 1.0 / 64.0;

description! {
    /// How a rotation curve is sampled.
    #[derive(Copy)]
    #[serde(default, expecting = "an object")]
    pub struct RotationCurveOptions {
        /// The number of rings of equal width, from the centre to the disc's edge; 24 by default.
        pub bins: u32,
    }
}

impl Default for RotationCurveOptions {
    fn default() -> Self {
        Self { bins: 24 }
    }
}

impl RotationCurveOptions {
    /// 24 rings.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn check(&self) -> Result<()> {
        check::that("bins", self.bins.into(), (1..=MAX_BINS).contains(&self.bins), "from 1 to 1000")
    }
}

/// Speeds around a galaxy's centre, one for each ring, in the scene's units. A part that pulls
/// outward has a speed of 0.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RotationCurve {
    /// The middle of each ring.
    pub radius: Vec<f64>,
    /// The mean speed of the disc's stars in the direction of its spin; 0 in a ring with none.
    pub measured: Vec<f64>,
    /// The circular speed that the disc's stars alone would give, as they now lie.
    pub disc: Vec<f64>,
    /// The circular speed that the bulge alone would give.
    pub bulge: Vec<f64>,
    /// The circular speed that the halo alone would give.
    pub halo: Vec<f64>,
}

impl RotationCurve {
    pub(super) fn of<V: Vector>(
        frame: &Frame,
        range: &StarRange,
        bodies: &Bodies<V>,
        forces: &Forces<V>,
        bins: usize,
    ) -> Self {
        let (constant, softening) = gravity(forces).unwrap_or_default();
        let (to_disc, width) = (frame.to_disc::<V>(), DISC_EDGE / bins as f64);

        let mut sums = vec![[0.0; 2]; bins];
        for row in range.disc_rows(bodies) {
            let point = to_disc(bodies.positions[row]);
            if let Some([speeds, count]) = sums.get_mut((point.length() / width) as usize) {
                *speeds += point
                    .normalize_or_zero()
                    .perp_dot(frame.velocity_in_disc(bodies.velocities[row]));
                *count += 1.0;
            }
        }

        let ring_softening = (softening / frame.radius).max(LEAST_SOFTENING);
        let stars = range.disc_rows(bodies).map(|row| {
            [
                to_disc(bodies.positions[row]).length(),
                frame.to_model_strength(constant * bodies.masses[row]),
            ]
        });
        let rings = MassProfile::binned((0.5 * ring_softening).min(Curve::SPACING), stars);
        let disc_pull = rings.ring_pull(ring_softening, ((2.0 / ring_softening) as usize).max(32));
        let live = [&range.halo, &range.bulge]
            .map(|rows| frame.live_omega_squared(rows.iter(), bodies, forces));

        let mut curve = Self::default();
        let speed = |squared: f64| squared.max(0.0).sqrt().min(f64::MAX) * frame.speed_unit();
        for (bin, [speeds, count]) in sums.into_iter().enumerate() {
            let radius = (bin as f64 + 0.5) * width;
            let rigid = frame.rigid_omega_squared(radius);
            let part = |at: usize| speed((rigid[at] + live[at].at(radius)) * radius * radius);
            curve.radius.push(radius * frame.radius);
            curve.measured.push(speeds / count.max(1.0));
            curve.disc.push(speed(disc_pull(radius) * radius));
            curve.halo.push(part(0));
            curve.bulge.push(part(1));
        }
        curve
    }
}
