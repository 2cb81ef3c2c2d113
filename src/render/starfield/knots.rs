//! Knots: the H II regions and clusters about some of the young stars.

use super::disc::Disc;
use super::palette::{self, KNOT_LIFE, Palette};
use super::sample::scramble;
use super::sprites::{Sprite, Sprites};
use crate::bodies::PackedStar;
use crate::error::Result;
use crate::math::lanes::all;
use crate::render::projected::BLOCK;
use glam::{dvec2, dvec3};
use wide::{f32x4, u32x4};

/// How many of a galaxy's stars light a knot while they are young.
pub(super) const KNOT_STARS: usize = 10_000;
/// The light in the middle of the least knot, and its width in scale lengths.
const KNOT_PEAK: f32 = 50.0;
const KNOT_SPREAD: f32 = 0.012;
/// The most pieces that a knot breaks into, besides its middle.
const MAX_PIECES: usize = 9;

/// Lists the knots of one galaxy.
pub(super) struct Knots<'a> {
    disc: &'a Disc,
    palette: &'a Palette,
    /// The standard deviation of the least knot, in pixels, and the one that it is drawn with.
    width: f32,
    spread: f32,
    peak: f32,
}

impl<'a> Knots<'a> {
    pub fn new(disc: &'a Disc, palette: &'a Palette) -> Self {
        // Seen from close by, a knot grows more slowly than the disc, or it would be a mere blot.
        let width = KNOT_SPREAD * disc.scale.min((100.0 * disc.scale).sqrt()).min(400.0);
        let spread = width.max(0.6);
        let peak = KNOT_PEAK * disc.unhidden() * (width / spread) * (width / spread);
        Self { disc, palette, width, spread, peak }
    }

    /// A bit for each star of a block that has a knot: one that is young, and was born in a crowd.
    #[inline(always)]
    pub fn candidates(&self, stars: &[PackedStar; BLOCK]) -> u64 {
        let now = u32x4::splat(self.disc.clock as u32);
        let four = |(group, &stars)| {
            let is_young = palette::ages(stars, now).simd_lt(all(KNOT_LIFE));
            let has_knot = is_young & palette::bursts_of(stars).simd_gt(f32x4::ZERO);
            u64::from(has_knot.to_bitmask()) << (4 * group)
        };
        stars.as_chunks().0.iter().enumerate().map(four).sum()
    }

    /// Lists the knot of the galaxy's star `rank`. `place` is as a [`Sprite`] holds it.
    #[inline]
    pub fn list(
        &self,
        rank: usize,
        star: &PackedStar,
        place: u32,
        sprites: &mut Sprites,
    ) -> Result<()> {
        let Self { disc, spread, .. } = *self;
        // Unrelated to the rank, so that the brightest points are not the brightest knots.
        let rarity = (16_777_216.0 / ((scramble(rank) >> 8) + 1) as f32).sqrt();
        let size = (rarity * rarity.sqrt()).min(20.0);
        let light = self.palette.knot(star, disc.clock) * (self.peak * size);
        // One that is large on screen breaks up into several.
        let extent = self.width * size.sqrt();
        let pieces = ((1.2 * (extent - 2.0)) as usize).min(MAX_PIECES);
        let spread = spread / (1.0 + 0.3 * pieces as f32).sqrt();
        sprites.add_knot(Sprite::new(light, place), spread)?;
        for piece in 0..pieces {
            let bytes = scramble(KNOT_STARS + rank * MAX_PIECES + piece).to_le_bytes();
            let [x, y, z, share] = bytes.map(|byte| f64::from(byte as i8) / 128.0);
            let offset = dvec3(x, y, 0.5 * z) * f64::from(0.9 * extent);
            let offset = dvec2(offset.dot(disc.projection.right), offset.dot(disc.projection.down));
            let piece = Sprite::new(light * (0.08 + 0.5 * (share * share) as f32), place);
            sprites.add_knot(piece.shifted(offset.as_vec2()), spread)?;
        }
        Ok(())
    }
}
