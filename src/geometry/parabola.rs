//! Motion under a constant acceleration.

use glam::DVec3;

/// Where one body is, seen from another.
#[derive(Clone, Copy)]
pub(crate) struct Parabola {
    pub offset: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    /// The time for which the path holds.
    pub duration: f64,
}

impl Parabola {
    pub(super) fn at(&self, time: f64) -> DVec3 {
        self.offset + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    /// The corners of a box around the whole of it.
    pub(super) fn extent(&self) -> (DVec3, DVec3) {
        // A parabola stays within the triangle of its Bézier points.
        let (bend, end) =
            (self.offset + self.velocity * (0.5 * self.duration), self.at(self.duration));
        (self.offset.min(bend).min(end), self.offset.max(bend).max(end))
    }
}

/// When `gap + speed·t + acceleration·t²/2` first falls below zero, given that `gap` ≥ 0.
#[inline]
pub(crate) fn first_root(gap: f64, speed: f64, acceleration: f64) -> Option<f64> {
    let discriminant = speed * speed - 2.0 * acceleration * gap;
    // Each branch takes the form of the root that subtracts nothing.
    if speed < 0.0 {
        (discriminant >= 0.0).then(|| 2.0 * gap / (discriminant.sqrt() - speed))
    } else {
        (acceleration < 0.0).then(|| (speed + discriminant.sqrt()) / -acceleration)
    }
}
