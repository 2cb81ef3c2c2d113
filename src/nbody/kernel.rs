//! The law that the solvers sum.

use crate::math::lanes::greater;

/// The softened and clamped inverse-square law: a unit source at offset `d` gives the field
/// `d / s³`, with `s² = max(|d|² + softening², min_distance²)`, and nothing where `s` is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Kernel {
    pub softening_squared: f64,
    pub min_distance_squared: f64,
}

impl Kernel {
    pub fn new(softening: f64, min_distance: f64) -> Self {
        Self {
            softening_squared: softening * softening,
            min_distance_squared: min_distance * min_distance,
        }
    }

    /// The least `s`: the length below which the law is smooth.
    pub fn smoothing(&self) -> f64 {
        self.softening_squared.max(self.min_distance_squared).sqrt()
    }

    /// `1 / s³` at a squared distance.
    #[inline]
    pub fn inverse_cube(&self, distance_squared: f64) -> f64 {
        let s2 = greater(distance_squared + self.softening_squared, self.min_distance_squared);
        let s3 = s2 * s2.sqrt();
        if s3 > f64::MIN_POSITIVE { 1.0 / s3 } else { 0.0 }
    }

    /// The potential of a unit source, with the sign that makes it positive: `1 / s`, and inside
    /// the clamp the integral of the clamped field, which is a parabola.
    #[inline]
    pub fn potential(&self, distance_squared: f64) -> f64 {
        let soft = distance_squared + self.softening_squared;
        let s2 = greater(soft, self.min_distance_squared);
        (1.5 * s2 - 0.5 * soft) * self.inverse_cube(distance_squared)
    }
}
