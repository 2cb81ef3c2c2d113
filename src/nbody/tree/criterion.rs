//! Decides whether two cells are far enough apart to act through their series.
//!
//! The error of a pair is about `pull / s² · θ^order`, with `θ` the sum of the radii over the
//! softened distance `s`. It is held to a fraction of the field where it acts, so light cells
//! meet at wide angles and heavy ones at narrow (after Dehnen 2014, arXiv:1405.2255).

use super::Job;
use super::cell::{Cell, greater};
use super::level::{Level, OCTAVE, level};

/// The rounding of an `f32`, with a margin.
const ROUNDING: Level = -22 * OCTAVE;
/// A pair's field may be this many times the typical one without overflowing an `f32`.
const MAX_GAIN: Level = 90 * OCTAVE;

#[derive(Clone, Copy)]
pub(super) struct Criterion {
    smoothing: f64,
    min_distance_squared: f64,
    /// The true distance at which `min_distance` sets in, or 0.
    clamp: f64,
    budget: Level,
    order: Level,
    dimensions: Level,
    /// A pair with a greater gain needs more than the usual test.
    plain_gain: Level,
    k: f64,
    widest: f64,
}

impl Criterion {
    pub fn new(job: &Job) -> Self {
        let clamp = greater(job.kernel.min_distance_squared - job.smoothing, 0.0).sqrt();
        Self {
            smoothing: job.smoothing,
            min_distance_squared: job.kernel.min_distance_squared,
            clamp,
            budget: job.budget,
            order: job.order as Level,
            dimensions: job.dimensions as Level,
            plain_gain: if clamp > 0.0 { Level::MIN } else { job.budget - ROUNDING },
            k: 0.5,
            widest: 0.9,
        }
    }

    #[inline(always)]
    pub fn accepts(&self, a: &Cell, b: &Cell) -> bool {
        let distance_squared = a.center.distance_squared(b.center);
        let (square, radii) = (distance_squared + self.smoothing, a.radius + b.radius);
        let exposure = (a.pull + b.sensitivity).max(b.pull + a.sensitivity);
        let gain = exposure - level(square);
        let angle = level(radii * radii) - level(square - self.k * radii * radii);
        let converges = (radii * radii < self.widest * square)
            & (2 * gain + self.order * angle < 2 * self.budget);
        if gain > self.plain_gain {
            return self.accepts_with_care(distance_squared, radii, exposure, converges);
        }
        converges
    }

    /// The test near `min_distance`, and for a field so strong that rounding it would matter.
    #[inline(never)]
    fn accepts_with_care(
        &self,
        distance_squared: f64,
        radii: f64,
        exposure: Level,
        converges: bool,
    ) -> bool {
        let square = level(greater(distance_squared + self.smoothing, self.min_distance_squared));
        let (distance, gain) = (distance_squared.sqrt(), exposure - square);
        // Deep within the softening, the field and its rounding both shrink with the distance.
        let rounding = gain + level(distance + radii) - square / 2 + ROUNDING;
        if rounding > self.budget || gain > MAX_GAIN {
            false
        } else if self.clamp == 0.0 || distance - radii >= self.clamp {
            converges
        } else if distance + radii <= self.clamp {
            true
        } else {
            // The pair straddles the kink in the law. Its error is of the first order in the angle,
            // and has the same sign as that of every other pair around the shell.
            let angle = level(radii) - square / 2;
            angle < -OCTAVE && gain + (2 - self.dimensions) * angle < self.budget
        }
    }
}
