//! A star's light, from where and when it was born, by table.
//!
//! Light is kept in four lanes: the light of old stars, how much of that is blue, the light of
//! young giants, and the first lane times the distance toward the viewer.

use crate::bodies::PackedStar;
use crate::math::lanes::{all, high_words, low_words};
use crate::math::quick::{exponential, power};
use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i32x4, u32x4};

/// The light of a disc whose mass is spread over one square scale length.
pub(super) const EXPOSURE: f32 = 48.0;
/// Red, green and blue for a unit of each of the first three lanes.
pub(super) const PRIMARIES: [[f32; 3]; 3] =
    [[1.05, 0.74, 0.45], [-0.4, 0.07, 0.6], [0.43, 0.65, 1.0]];
/// The false colour of dark matter.
pub(super) const DARK_MATTER: [f32; 3] = [0.85, 0.45, 1.7];
/// The blue share of a bulge's light, and of that of stars born at the centre.
pub(super) const BULGE_BLUE: f32 = 0.14;
/// The age, in rotations, at which a knot has faded.
pub(super) const KNOT_LIFE: f32 = 0.4;
/// Ages are looked up in steps of 2⁸ ticks, up to eight rotations.
const AGE_BITS: u32 = 8;
const AGES: usize = 2048;
/// A point that would add less than this share of white to its pixel is left to the glow.
const FAINTEST_POINT: f32 = 0.11;

/// Where a star is in the tables: a [`PackedStar`]'s last word, with its age in place of its tag.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Look {
    age: u16,
    overdensity: u8,
    birth_radius: u8,
}

impl Look {
    /// The looks of four stars when their galaxy's clock reads `now`.
    #[inline(always)]
    pub fn of(stars: [PackedStar; 4], now: u32x4) -> [Self; 4] {
        let ages = ((now - low_words(cast(stars))) >> AGE_BITS).min(u32x4::splat(AGES as u32 - 1));
        cast(high_words(cast(stars)) & i32x4::splat(!0xffff) | cast::<_, i32x4>(ages))
    }
}

/// The ages of four stars, in rotations.
#[inline(always)]
pub(super) fn ages(stars: [PackedStar; 4], now: u32x4) -> f32x4 {
    f32x4::from_i32x4(cast((now - low_words(cast(stars))) >> 1))
        * all(2.0 * PackedStar::TICK as f32)
}

/// All ones for each of four stars that has a galaxy's `tag`.
#[inline(always)]
pub(super) fn have_tag(stars: [PackedStar; 4], tag: u16) -> i32x4 {
    (high_words(cast(stars)) & i32x4::splat(0xffff)).simd_eq(i32x4::splat(tag.into()))
}

/// A star's light is the product of one entry from each table, and its share of [`giants`].
pub(super) struct Palette {
    by_radius: [f32x4; 256],
    by_age: [f32x4; AGES],
    /// By birth radius: the least light that shows as a point against the glow that is usual there.
    thresholds: [f32; 256],
}

impl Palette {
    #[inline(never)]
    pub fn new() -> Box<Self> {
        let radius = |byte: usize| byte as f32 * PackedStar::RADIUS_UNIT as f32;
        Box::new(Self {
            by_radius: std::array::from_fn(|byte| by_radius(radius(byte))),
            by_age: std::array::from_fn(|step| {
                by_age((step << AGE_BITS) as f32 * PackedStar::TICK as f32)
            }),
            thresholds: std::array::from_fn(|byte| {
                FAINTEST_POINT * (3.2 + 48.0 * exponential(-0.8 * radius(byte)))
            }),
        })
    }

    /// The light of a star, before [`giants`]. An old one has about 1 in the first lane, which the
    /// last repeats.
    #[inline(always)]
    pub fn light(&self, look: &Look) -> f32x4 {
        self.by_radius[usize::from(look.birth_radius)] * self.by_age[usize::from(look.age) % AGES]
    }

    /// The least light with which a star shows as a point.
    #[inline(always)]
    pub fn threshold(&self, look: &Look) -> f32 {
        self.thresholds[usize::from(look.birth_radius)]
    }

    /// Red, green and blue about a young star: first a pink H II region, and then a blue cluster.
    #[inline]
    pub fn knot(&self, star: &PackedStar, now: i32) -> f32x4 {
        let age = now.wrapping_sub(star.born) as f32 * PackedStar::TICK as f32;
        // Close to sin²(π·age / span), within the span.
        let spans = f32x4::new([0.2, KNOT_LIFE, 1.0, 1.0]);
        let arches = (all(4.0 * age) / (spans * spans) * (spans - all(age))).fast_max(f32x4::ZERO);
        let [pink, blue, ..] = (arches * arches).to_array();
        // Knots keep to the arms more closely than other young stars do.
        let burst = bursts(all(star.overdensity.into())).to_array()[0];
        let radius = f32::from(star.birth_radius) * PackedStar::RADIUS_UNIT as f32;
        let young = self.by_radius[usize::from(star.birth_radius)].as_array()[2];
        let strength = young * burst * burst / (1.0 + radius * radius / 1.5);
        f32x4::new([1.0, 0.24, 0.42, 0.0]) * (strength * pink)
            + f32x4::new([0.5, 0.72, 1.0, 0.0]) * (0.4 * strength * blue)
    }
}

/// The red, green and blue of light.
#[inline(always)]
pub(super) fn rgb(light: f32x4) -> f32x4 {
    let part = |lane: usize| {
        let [red, green, blue] = PRIMARIES[lane];
        f32x4::new([red, green, blue, 0.0]) * all(light.as_array()[lane])
    };
    part(0) + part(1) + part(2)
}

/// Stars born farther out are bluer. They are also brighter, which shows the faint outer disc.
fn by_radius(radius: f32) -> f32x4 {
    let squared = radius * radius;
    let brightness = (1.0 + squared / 14.0) / (1.0 + power(radius / 4.7, 8.0));
    let blue = BULGE_BLUE + (1.0 - BULGE_BLUE) * squared / (squared + 4.5);
    f32x4::new([1.0, blue, squared / (squared + 1.6), 1.0]) * brightness
}

/// How many giants form with a star, from the packed overdensity of its birthplace.
#[inline(always)]
fn bursts(overdensities: f32x4) -> f32x4 {
    (overdensities * all(PackedStar::OVERDENSITY_UNIT as f32) - all(0.6))
        .fast_max(f32x4::ZERO)
        .fast_min(all(1.5))
}

/// The same for four stars.
#[inline(always)]
pub(super) fn bursts_of(stars: [PackedStar; 4]) -> f32x4 {
    bursts(f32x4::from_i32x4(high_words(cast(stars)) >> 16 & i32x4::splat(0xff)))
}

/// What the third lanes of the light of four stars are multiplied by.
#[inline(always)]
pub(super) fn giants(stars: [PackedStar; 4]) -> f32x4 {
    all(0.07) + bursts_of(stars)
}

/// The giants die within a rotation. Stars that outlive the usual lifetime lose their blue too.
fn by_age(age: f32) -> f32x4 {
    let blue = 1.0 / (1.0 + power(age / 5.0, 5.0));
    let giants = (11.0 * exponential(-age / 0.3) + 0.5 * blue) * (age / 0.03).min(1.0);
    f32x4::new([1.0, blue, giants, 1.0])
}
