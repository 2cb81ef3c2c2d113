//! Removes the net force that rounding to `f32` leaves, so that momentum is kept to `f64` rounding.
//!
//! Each body gives up the same tiny share of the size of its field, so none loses accuracy. That
//! size has a floor, by which a sun whose own field is lost in rounding takes up the pull of its dust.

use super::cell::inverse;
use super::level::{Level, from_level};
use super::point::Point;

pub(super) struct Balance {
    /// One over the sum of the sizes of the strengths, which keeps the sums from overflowing.
    unit: f64,
    floor: f64,
    net: Point,
    total: f64,
}

impl Balance {
    pub fn new(weight: f64, floor: Level) -> Self {
        Self { unit: inverse(weight), floor: from_level(floor), net: Point::default(), total: 0.0 }
    }

    /// Counts finished bodies, and leaves each one's part in the fourth number of its field.
    #[inline(never)]
    pub fn weigh(&mut self, bodies: &[Point], field: &mut [Point]) {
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

    /// What to take from each body's field, times its part.
    pub fn correction(&self) -> Point {
        self.net * inverse(self.total)
    }
}
