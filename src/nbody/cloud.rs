//! What a solver sums over, and the law that it sums.

use crate::math::Vector;
use glam::DVec2;

/// The bodies as a solver sees them: points, each with a strength.
///
/// Body `i` is at `positions[i] + velocities[i] * lead`, so that leapfrog's first half drift
/// needs no pass over memory of its own.
#[derive(Clone, Copy)]
pub(crate) struct Cloud<'a, V> {
    pub positions: &'a [V],
    pub velocities: &'a [V],
    pub lead: f64,
    /// Masses or charges. A body of strength 0 feels the field but is no source.
    pub strengths: &'a [f64],
}

impl<'a, V: Vector> Cloud<'a, V> {
    /// Bodies that are where `positions` says.
    pub fn at_rest(positions: &'a [V], strengths: &'a [f64]) -> Self {
        Self { positions, velocities: positions, lead: 0.0, strengths }
    }

    /// The same bodies, if they lie in two dimensions.
    #[inline]
    pub fn planar(&self) -> Option<Cloud<'a, DVec2>> {
        (V::DIM == 2).then(|| Cloud {
            positions: bytemuck::cast_slice(self.positions),
            velocities: bytemuck::cast_slice(self.velocities),
            lead: self.lead,
            strengths: self.strengths,
        })
    }

    /// How many bodies have a strength.
    pub fn sources(&self) -> usize {
        self.strengths.iter().filter(|&&strength| strength != 0.0).count()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub fn position(&self, index: usize) -> V {
        self.positions[index] + self.velocities[index] * self.lead
    }
}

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
        let s2 = (distance_squared + self.softening_squared).max(self.min_distance_squared);
        let s3 = s2 * s2.sqrt();
        if s3 > f64::MIN_POSITIVE { 1.0 / s3 } else { 0.0 }
    }

    /// The depth of a unit source's well: `1 / s`, and inside the clamp the integral of the
    /// clamped field, which is a parabola.
    #[inline]
    pub fn depth(&self, distance_squared: f64) -> f64 {
        let soft = distance_squared + self.softening_squared;
        let s2 = soft.max(self.min_distance_squared);
        (1.5 * s2 - 0.5 * soft) * self.inverse_cube(distance_squared)
    }
}
