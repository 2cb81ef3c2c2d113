//! The model galaxy, in its own units: the disc's scale length, its mass and G are all 1.

use crate::math::lanes::{all, lesser};
use crate::math::quick::{exponentials, logarithms};
use crate::math::{Random, Vec2x4};
use glam::{DVec2, DVec3, dvec2};
use std::f64::consts::{PI, TAU};
use std::ops::Range;
use wide::f32x4;

/// Where the disc is cut off.
pub(crate) const DISC_EDGE: f64 = 5.5;
/// The time of one rotation, two scale lengths from the centre.
pub(super) const PERIOD: f64 = 13.4;
/// Rotations from one birth of a star to the next.
pub(super) const LIFETIME: f64 = 1.5;
pub(super) const HALO_SPEED: f64 = 0.62;
pub(super) const HALO_CORE: f64 = 2.0;
pub(super) const BULGE_MASS: f64 = 0.7;
pub(super) const BULGE_RADIUS: f64 = 0.3;
/// The standard deviation of heights above the disc, in 3D.
const THICKNESS: f64 = 0.05;
/// The share of an endless exponential disc that lies within the edge.
const MASS_WITHIN_EDGE: f64 = 0.973_436;
/// From e^(−RIM) to e^(−0.0001), so that no star is beyond the edge or on the very centre.
const VARIATES: Range<f32> = 0.004_086_772_5..0.999_9;

/// Mass per unit of area.
#[inline(always)]
pub(super) fn surface_densities(radii: f32x4) -> f32x4 {
    exponentials(-radii) * all((1.0 / (TAU * MASS_WITHIN_EDGE)) as f32)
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

    fn new(function: &dyn Fn(f64) -> f64) -> Self {
        Self(std::array::from_fn(|index| function(index as f64 * Self::SPACING)))
    }

    #[inline]
    pub fn at(&self, radius: f64) -> f64 {
        let place = lesser(radius / Self::SPACING, (Self::SAMPLES - 1) as f64);
        let index = (place as usize).min(Self::SAMPLES - 2);
        self.0[index] + (self.0[index + 1] - self.0[index]) * (place - index as f64)
    }
}

/// [`disc_omega_squared`], worked out afresh only when the softening has changed.
#[derive(Default)]
pub(super) struct DiscCurve(Option<(f64, Box<Curve>)>);

impl DiscCurve {
    pub fn get(&mut self, softening: f64) -> &Curve {
        self.0.take_if(|(known, _)| *known != softening);
        &self.0.get_or_insert_with(|| (softening, Box::new(disc_omega_squared(softening)))).1
    }
}

/// The square of the angular speed that the disc's own softened gravity gives a circular orbit.
fn disc_omega_squared(softening: f64) -> Curve {
    const AZIMUTHS: usize = 32;
    // The sum below cannot resolve less softening than this, and the result hardly depends on it.
    let softening = softening.max(Curve::SPACING);
    // The azimuths are closest on the near side of a ring, where the force changes quickly.
    let azimuths: [DVec2; AZIMUTHS] = std::array::from_fn(|index| {
        let along = (index as f64 + 0.5) / AZIMUTHS as f64;
        dvec2(unit_vector(PI * along * along).x, 2.0 * along / AZIMUTHS as f64)
    });
    Curve::new(&|radius| {
        let radius = radius.max(Curve::SPACING);
        let mut pull = 0.0;
        for ring in 0..(DISC_EDGE / Curve::SPACING) as usize {
            let ring = (ring as f64 + 0.5) * Curve::SPACING;
            let density = surface_densities(all(ring as f32)).to_array()[0];
            let mass = TAU * ring * Curve::SPACING * f64::from(density);
            for &DVec2 { x: cos, y: share } in &azimuths {
                let squared = radius * radius + ring * ring - 2.0 * radius * ring * cos
                    + softening * softening;
                pull += mass * share * (radius - ring * cos) / (squared * squared.sqrt());
            }
        }
        pull / radius
    })
}
