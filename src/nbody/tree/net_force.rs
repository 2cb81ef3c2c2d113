//! Removes the net force that rounding to `f32` leaves, so that momentum is kept to `f64` rounding.
//!
//! Each body's field is corrected by the same tiny share of its size, so none loses accuracy. That
//! size has a floor, so that a dominant mass whose own field is lost in rounding still takes the
//! reaction of the light bodies.

use super::cell::inverse;
use super::log2::{Log2, exp2};
use super::point::Point;

#[derive(Clone, Copy)]
pub(super) struct NetForce {
    /// One over the sum of the sizes of the strengths, which keeps the sums from overflowing.
    unit: f64,
    floor: f64,
    net: Point,
    total: f64,
}

impl NetForce {
    pub fn new(abs_strength: f64, floor: Log2) -> Self {
        Self { unit: inverse(abs_strength), floor: exp2(floor), net: Point::default(), total: 0.0 }
    }

    /// Counts finished bodies, and leaves each one's part in the fourth number of its field.
    #[inline(never)]
    pub fn accumulate(&mut self, bodies: &[Point], field: &mut [Point]) {
        let (mut net, mut total) = (self.net, self.total);
        for (body, field) in bodies.iter().zip(field) {
            let strength = body.strength() * self.unit;
            let part = (field.size() + self.floor).copysign(strength);
            net = net + *field * strength;
            total += part * strength;
            *field = Point::new(field.vector(), part);
        }
        (self.net, self.total) = (net, total);
    }

    /// Counts the bodies that `other` has counted.
    pub fn include(&mut self, other: &Self) {
        (self.net, self.total) = (self.net + other.net, self.total + other.total);
    }

    /// What to take from each body's field, times its part.
    pub fn correction(&self) -> Point {
        self.net * inverse(self.total)
    }
}
