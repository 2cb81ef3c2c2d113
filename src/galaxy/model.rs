//! The model galaxy, in its own units: the disc's scale length, its mass and G are all 1.

use crate::math::lanes::{all, lesser};
use crate::math::quick::{exponentials, logarithms};
use crate::math::{Random, Vec2x4};
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;
use std::ops::Range;
use wide::f32x4;

/// Where the disc is cut off.
pub(crate) const DISC_EDGE: f64 = 5.5;
/// The time of one rotation, two scale lengths from the centre.
pub(super) const PERIOD: f64 = 13.4;
/// Rotations from one birth of a star to the next.
pub(super) const LIFETIME: f64 = 1.5;
/// The standard deviation of heights above the disc, in 3D.
const THICKNESS: f64 = 0.05;
/// The share of an endless exponential disc that lies within the edge.
const MASS_WITHIN_EDGE: f64 = 0.973_436;
/// From e^(−DISC_EDGE) to e^(−0.0001), so that no star is beyond the edge or on the very centre.
const VARIATES: Range<f32> = 0.004_086_772_5..0.999_9;

/// Mass per unit of area.
#[inline(always)]
pub(super) fn surface_densities(radii: f32x4) -> f32x4 {
    exponentials(-radii) * all((1.0 / (TAU * MASS_WITHIN_EDGE)) as f32)
}

pub(super) fn surface_density(radius: f64) -> f32 {
    surface_densities(all(radius as f32)).to_array()[0]
}

/// What [`radii`] turns into the distance from the centre of a star picked at random: the product
/// of two uniform variates.
#[inline(always)]
pub(super) fn random_variate(random: &mut Random) -> f32 {
    loop {
        let variate = (random.uniform() * random.uniform()) as f32;
        if VARIATES.contains(&variate) {
            return variate;
        }
    }
}

/// The logarithm of such a product is the sum of two exponential variates, which has the density
/// r·e^(−r).
#[inline(always)]
pub(super) fn radii(variates: f32x4) -> f32x4 {
    -logarithms(variates)
}

/// Nearly two standard normal variates: each is the sum of four bytes.
#[inline(always)]
pub(super) fn random_normals(random: &mut Random) -> [f64; 2] {
    let mut normal = || {
        let bits = random.bits();
        let pairs = (bits & 0x00ff_00ff) + (bits >> 8 & 0x00ff_00ff);
        (f64::from((pairs & 0xffff) + (pairs >> 16)) - 510.0) * (1.0 / 147.8)
    };
    [normal(), normal()]
}

/// The unit vector at an angle from the x axis, to seven digits.
#[inline(never)]
pub(super) fn unit_vector(angle: f64) -> DVec2 {
    Vec2x4::from_turns(all((angle / TAU) as f32)).get(0)
}

/// Where a star is and how it moves, with the disc turning counter-clockwise about z.
#[derive(Clone, Copy, Default)]
pub(super) struct Orbit {
    pub position: DVec3,
    pub velocity: DVec3,
}

impl Orbit {
    /// `velocity` is outward and forward.
    #[inline(always)]
    pub fn new(radius: f64, outward: DVec2, velocity: DVec2) -> Self {
        Self {
            position: (outward * radius).extend(0.0),
            velocity: outward.rotate(velocity).extend(0.0),
        }
    }

    /// Gives the orbit a height, and a vertical oscillation at about twice its angular speed, from
    /// two normal variates. In 2D there are none.
    #[inline(always)]
    pub fn with_height(mut self, vertical: Option<[f64; 2]>) -> Self {
        let Some([height, rate]) = vertical else { return self };
        let angular_speed = self.velocity.length() / (self.position.length() + 0.1);
        self.position.z = THICKNESS * height;
        self.velocity.z = THICKNESS * rate * 2.0 * angular_speed;
        self
    }
}

/// Samples of a function of the distance from the centre.
#[derive(Clone)]
pub(super) struct Curve([f64; Self::SAMPLES]);

impl Curve {
    pub const SAMPLES: usize = 129;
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
