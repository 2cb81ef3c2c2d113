//! A star's colour, from where and when it was born, by table.

use crate::bodies::PackedStar;
use crate::math::lanes::{high_words, low_words};
use crate::math::quick::{exponential, power};
use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i32x4, u32x4};

/// The light of a disc whose mass is spread over one square scale length.
pub(super) const EXPOSURE: f32 = 48.0;
/// Ages are looked up in steps of 2⁸ ticks, up to two rotations.
const AGE_BITS: u32 = 8;
const AGES: usize = 512;
/// A point that would add less than this share of white to its pixel is left to the glow.
const FAINTEST_POINT: f32 = 0.04;

/// Where a star is in the tables: a [`PackedStar`]'s last word, with its age in place of its tag.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Look {
    age: u16,
    overdensity: u8,
    birth_radius: u8,
}

impl Look {
    /// The looks of four stars when their galaxy's clock reads `now`, and their tags.
    #[inline(always)]
    pub fn of(stars: [PackedStar; 4], now: u32x4) -> ([Self; 4], i32x4) {
        let ages = ((now - low_words(cast(stars))) >> AGE_BITS).min(u32x4::splat(AGES as u32 - 1));
        let words = high_words(cast(stars));
        let tags = words & i32x4::splat(0xffff);
        (cast((words ^ tags) | cast::<_, i32x4>(ages)), tags)
    }
}

/// What follows from a star's birth radius.
#[derive(Clone, Copy)]
struct Ring {
    /// The colour of an old star: gold near the centre, and pale blue farther out.
    old: f32x4,
    /// How brightly young stars shine here, thrice, and then 1.
    young: f32x4,
    /// The same for nebulae.
    nebula: f32,
    /// The least light that shows as a point against the glow that is usual here.
    threshold: f32,
}

/// Colours are red, green and blue, and then the dust that lies about the star.
pub(super) struct Palette {
    rings: [Ring; 256],
    /// By the overdensity at birth: the strength of the burst, thrice, and then 1.
    bursts: [f32x4; 256],
    /// By age: the light of the burst's blue giants, and the dust.
    youths: [f32x4; AGES],
}

fn thrice(value: f32) -> f32x4 {
    f32x4::new([value, value, value, 1.0])
}

impl Ring {
    fn at(radius: f32) -> Self {
        let squared = radius * radius;
        let fade = 1.0 / (1.0 + power(radius / 4.8, 12.0));
        let brightness = fade * (1.0 + squared / 8.0);
        let (gold, blue) = (f32x4::new([1.0, 0.76, 0.5, 0.0]), f32x4::new([0.72, 0.8, 1.0, 0.0]));
        let fertility = squared / (squared + 0.6);
        Self {
            old: (gold + (blue - gold) * (squared / (squared + 1.69))) * brightness,
            young: thrice(fertility * brightness),
            nebula: fertility * fade / (1.0 + squared / 12.0),
            threshold: FAINTEST_POINT * (3.2 + 48.0 * exponential(-0.8 * radius)),
        }
    }
}

impl Palette {
    #[inline(never)]
    pub fn new() -> Box<Self> {
        let mut palette = Box::new(Self {
            rings: [Ring::at(0.0); 256],
            bursts: [f32x4::ZERO; 256],
            youths: [f32x4::ZERO; AGES],
        });
        for (byte, (ring, burst)) in
            (0u8..=255).zip(palette.rings.iter_mut().zip(&mut palette.bursts))
        {
            let number = |unit: f64| f32::from(byte) * unit as f32;
            *ring = Ring::at(number(PackedStar::RADIUS_UNIT));
            *burst = thrice((number(PackedStar::OVERDENSITY_UNIT) - 0.6).clamp(0.0, 1.5));
        }
        for (step, youth) in palette.youths.iter_mut().enumerate() {
            let age = (step << AGE_BITS) as f32 * PackedStar::TICK as f32;
            let dust = exponential(-age / 0.6);
            let giants = 6.0 * dust * dust * (age / 0.02).min(1.0);
            *youth = f32x4::new([0.36 * giants, 0.62 * giants, giants, dust]);
        }
        palette
    }

    /// The colour of a star. An old one has about 1.
    #[inline(always)]
    pub fn color(&self, look: &Look) -> f32x4 {
        let ring = &self.rings[usize::from(look.birth_radius)];
        let burst = self.bursts[usize::from(look.overdensity)];
        ring.old + ring.young * burst * self.youths[usize::from(look.age) % AGES]
    }

    /// The least light with which a star shows as a point.
    #[inline(always)]
    pub fn threshold(&self, look: &Look) -> f32 {
        self.rings[usize::from(look.birth_radius)].threshold
    }

    /// The light about a young star: first a pink nebula, and then a blue cluster.
    #[inline]
    pub fn knot(&self, star: &PackedStar, now: i32) -> f32x4 {
        let age = now.wrapping_sub(star.born) as f32 * PackedStar::TICK as f32;
        // Close to sin²(π·age / span), within the span.
        let swell = |span: f32| {
            let arch = 4.0 / (span * span) * age * (span - age);
            if arch > 0.0 { arch * arch } else { 0.0 }
        };
        // Knots keep to the arms more closely than other young stars do.
        let burst = self.bursts[usize::from(star.overdensity)].as_array()[0];
        let strength = self.rings[usize::from(star.birth_radius)].nebula * burst * burst;
        f32x4::new([1.0, 0.24, 0.4, 0.0]) * (strength * swell(0.15))
            + f32x4::new([0.5, 0.72, 1.0, 0.0]) * (0.3 * strength * swell(KNOT_LIFE))
    }
}

/// The age, in rotations, at which a knot has faded.
pub(super) const KNOT_LIFE: f32 = 0.4;
