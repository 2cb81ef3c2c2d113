//! The model galaxy, in its own units: the disc's scale length, its mass and G are all 1.

use crate::math::Random;
use crate::math::lanes::lesser;
use glam::{DVec2, DVec3, dvec2};
use std::f64::consts::{PI, TAU};

/// Where the disc is cut off.
pub(crate) const RIM: f64 = 5.5;
/// The time of one rotation, two scale lengths from the centre.
pub(super) const PERIOD: f64 = 13.4;
/// Rotations from one birth of a star to the next.
pub(super) const LIFETIME: f64 = 1.5;
pub(super) const HALO_SPEED: f64 = 0.62;
pub(super) const HALO_CORE: f64 = 2.0;
pub(super) const BULGE_MASS: f64 = 0.7;
pub(super) const BULGE_SOFTENING: f64 = 0.3;
/// The standard deviation of heights above the disc, in 3D.
const THICKNESS: f64 = 0.05;
/// The share of an endless exponential disc that lies within the rim.
const WITHIN_RIM: f64 = 0.973_436;

/// Mass per unit of area.
pub(super) fn surface_density(radius: f64) -> f64 {
    f64::from(libm::expf(-radius as f32)) / (TAU * WITHIN_RIM)
}

/// The distance from the centre of a star picked at random.
pub(super) fn random_radius(random: &mut Random) -> f64 {
    loop {
        // The sum of two exponential variates has the density r·e^(−r).
        let radius = -f64::from(libm::logf((random.uniform() * random.uniform()) as f32));
        if radius > 1e-4 && radius < RIM {
            return radius;
        }
    }
}

/// Nearly two standard normal variates: each is the sum of four bytes.
pub(super) fn random_normals(random: &mut Random) -> [f64; 2] {
    [random.bits(), random.bits()].map(|bits| {
        let pairs = (bits & 0x00ff_00ff) + (bits >> 8 & 0x00ff_00ff);
        (f64::from((pairs & 0xffff) + (pairs >> 16)) - 510.0) * (1.0 / 147.8)
    })
}

/// The unit vector at an angle from the x axis, to seven digits. With no branch to mispredict, it
/// takes two thirds of the time of `sincos`, and a galaxy asks for millions.
#[inline(never)]
pub(super) fn heading(angle: f64) -> DVec2 {
    // Taylor's series at an eighth of the angle, which is then doubled thrice.
    let turns = angle * (1.0 / TAU);
    let x = (turns - turns.round_ties_even()) * (TAU / 8.0);
    let xx = x * x;
    let cos =
        (1.0 - xx * 0.5) + xx * xx * (1.0 / 24.0 - xx * (1.0 / 720.0 - xx * (1.0 / 40_320.0)));
    let sin = x * ((1.0 - xx * (1.0 / 6.0)) + xx * xx * (1.0 / 120.0 - xx * (1.0 / 5_040.0)));
    (0..3).fold(dvec2(cos, sin), |heading, _| heading.rotate(heading))
}

/// Where a star is and how it moves, with the disc turning counter-clockwise about z.
#[derive(Clone, Copy)]
pub(super) struct Orbit {
    pub position: DVec3,
    pub velocity: DVec3,
}

impl Orbit {
    /// `velocity` is outward and forward.
    pub fn new(radius: f64, outward: DVec2, velocity: DVec2) -> Self {
        Self {
            position: (outward * radius).extend(0.0),
            velocity: outward.rotate(velocity).extend(0.0),
        }
    }

    /// Gives the orbit a height, and a swing through the disc at about twice its angular speed,
    /// from two normal variates.
    pub fn lifted(mut self, [height, swing]: [f64; 2]) -> Self {
        let angular_speed = self.velocity.length() / (self.position.length() + 0.1);
        self.position.z = THICKNESS * height;
        self.velocity.z = THICKNESS * swing * 2.0 * angular_speed;
        self
    }
}

/// Samples of a function of the distance from the centre.
#[derive(Clone)]
pub(super) struct Curve([f64; Self::SAMPLES]);

impl Curve {
    const SAMPLES: usize = 129;
    pub const SPACING: f64 = 1.0 / 16.0;

    pub fn new(function: &dyn Fn(f64) -> f64) -> Self {
        Self(std::array::from_fn(|index| function(index as f64 * Self::SPACING)))
    }

    #[inline]
    pub fn at(&self, radius: f64) -> f64 {
        let place = lesser(radius / Self::SPACING, (Self::SAMPLES - 1) as f64);
        let index = (place as usize).min(Self::SAMPLES - 2);
        self.0[index] + (self.0[index + 1] - self.0[index]) * (place - index as f64)
    }
}

/// The square of the angular speed that the disc's own softened gravity gives a circular orbit.
pub(super) fn disc_spin_squared(softening: f64) -> Curve {
    const SPOKES: usize = 32;
    // The sum below cannot resolve less softening than this, and the result hardly depends on it.
    let softening = softening.max(Curve::SPACING);
    // Spokes crowd toward the orbit's own side, where the pull changes quickly.
    let spokes: [DVec2; SPOKES] = std::array::from_fn(|spoke| {
        let along = (spoke as f64 + 0.5) / SPOKES as f64;
        dvec2(heading(PI * along * along).x, 2.0 * along / SPOKES as f64)
    });
    Curve::new(&|radius| {
        let radius = radius.max(Curve::SPACING);
        let mut pull = 0.0;
        for ring in 0..(RIM / Curve::SPACING) as usize {
            let ring = (ring as f64 + 0.5) * Curve::SPACING;
            let mass = TAU * ring * Curve::SPACING * surface_density(ring);
            for &DVec2 { x: cos, y: share } in &spokes {
                let squared = radius * radius + ring * ring - 2.0 * radius * ring * cos
                    + softening * softening;
                pull += mass * share * (radius - ring * cos) / (squared * squared.sqrt());
            }
        }
        pull / radius
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_the_cosine_and_the_sine_to_seven_digits() {
        for angle in (-5000..5000).map(|step| f64::from(step) * 0.0123) {
            let (sin, cos) = libm::sincos(angle);
            assert!(heading(angle).abs_diff_eq(dvec2(cos, sin), 1e-7), "{angle}");
        }
    }
}
