//! Where each star's light goes: into the glow, and perhaps into a point or a knot of its own.

use super::disc::Disc;
use super::grid::{Grid, MARGIN};
use super::palette::{EXPOSURE, KNOT_LIFE, Look, Palette};
use super::sprites::{Sprite, Sprites};

use crate::bodies::PackedStar;
use crate::error::Result;
use crate::math::lanes::{all, nearest};
use crate::math::quick::power;
use crate::render::world::{BLOCK, Projected, World};
use bytemuck::{Zeroable, cast, cast_mut, cast_ref};
use wide::{f32x4, i8x32, i32x4, u32x4};

/// Stars are in no order, so the first of them are a fair sample. It takes so many, and a share
/// of all, up to a number past which more would change nothing that the eye can see.
const SAMPLE_BASE: f32 = 90_000.0;
const SAMPLE_SHARE: f32 = 0.3;
const MAX_SAMPLE: f32 = 400_000.0;
/// With fewer stars than this, one that hops between cells would show, so each is shared by four.
const SHARED_BELOW: usize = 100_000;
/// How many of a galaxy's stars light a knot while they are young.
const KNOT_STARS: usize = 10_000;
/// The light in the middle of the least knot, and its width in scale lengths.
const KNOT_PEAK: f32 = 9.0;
const KNOT_SPREAD: f32 = 0.0144;

/// The spread, in cells squared, that adding stars to the grid gives by itself.
pub(super) fn deposit_variance(disc: &Disc) -> f32 {
    if disc.count < SHARED_BELOW { 1.0 / 6.0 } else { 1.0 / 12.0 }
}

/// Where the stars of a block fall.
struct SplatBlock {
    /// Their cells, or 0 for those off the grid and for bodies of no galaxy or of another.
    cells: [u32; BLOCK],
    looks: [Look; BLOCK],
    /// All ones for those that show as points, and otherwise 0.
    shows: [u8; BLOCK],
    /// Their places in the picture, as a [`Sprite`] holds them.
    places: [u32; BLOCK],
    /// At first their columns and rows, and then, if they are shared, the fractions of those.
    block: Projected,
}

/// Gathers one galaxy's light.
pub(super) struct Splatter<'a> {
    pub grid: Grid,
    /// Red, green, blue and dust, per unit of the disc's area.
    pub cells: &'a mut [f32x4],
    pub sprites: &'a mut Sprites,
    pub palette: &'a Palette,
    pub disc: &'a Disc,
    pub screen_area: f32,
}

impl Splatter<'_> {
    #[inline(never)]
    pub fn gather(&mut self, stars: &[PackedStar], world: &dyn World) -> Result<()> {
        let Self { disc, grid, .. } = *self;
        let count = disc.count as f32;
        let magnified = (100.0 * disc.scale * disc.scale / self.screen_area).max(1.0);
        let enough = (SAMPLE_BASE + SAMPLE_SHARE * count).min(MAX_SAMPLE);
        let sample = (enough * magnified / count).min(1.0);
        let stars =
            &stars[disc.rows.start..][..(disc.rows.len() as f64 * f64::from(sample)) as usize];

        // Points shine as in a galaxy of this many, so that a full one still sparkles.
        let peers = count.clamp(2_000.0, 300_000.0);
        let resolved = power(peers / 1e5, 0.6);
        let point_share = 0.22 * resolved.min(1.0).sqrt();
        // Once cells can grow no larger on screen, the glow fades and leaves the stars.
        let per_length = (disc.scale / grid.cell as f32).min(40.0);
        let dust = per_length * per_length / (count * sample);
        // With few stars, or seen from close by, more of the light is in points.
        let unresolved = (200.0 / disc.scale).min((count / 5_000.0).sqrt()).min(1.0).sqrt();
        let glow = dust * (1.0 - 0.7 * point_share) * unresolved;
        // Very near and very far, a point's brightness changes less than its share of a pixel.
        let pixels_per_area = disc.scale.min(1_200.0) * disc.scale.clamp(50.0, 200.0);
        let point = Sprite::PEAK * EXPOSURE * point_share * pixels_per_area / (2.5 * peers);

        let mut splats = SplatBlock {
            cells: [0; BLOCK],
            looks: Zeroable::zeroed(),
            shows: [0; BLOCK],
            places: [0; BLOCK],
            block: Projected::default(),
        };
        let mut last = [PackedStar::default(); BLOCK];
        let expose =
            if disc.count < SHARED_BELOW { Self::expose::<true> } else { Self::expose::<false> };
        for (rank, stars) in (0..).step_by(BLOCK).zip(stars.chunks(BLOCK)) {
            let first = disc.rows.start + rank;
            world.project(first..first + stars.len(), &disc.projection, &mut splats.block);
            let whole = stars.first_chunk().unwrap_or_else(|| {
                last[..stars.len()].copy_from_slice(stars);
                &last
            });
            self.land(whole, &mut splats);
            // A few stars are bright and many faint, in the order of their rows.
            let luminosity = power(peers / (rank + BLOCK / 2) as f32, 0.6).min(40.0 * resolved);
            let weights = f32x4::new([glow, glow, glow, dust]);
            let point = point * luminosity;
            expose(self, &mut splats, weights, point);
            self.light_points(&splats, point)?;
            if rank < KNOT_STARS {
                self.light_knots(stars, &splats, rank)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn land(&self, stars: &[PackedStar; BLOCK], splats: &mut SplatBlock) {
        let (limit, columns) = (self.grid.limit(), all(self.grid.columns as f32));
        let cell = self.grid.cell as f32;
        let corner = all(0.5 - cell * MARGIN as f32);
        let is_shared = self.disc.count < SHARED_BELOW;
        let (now, tag) = (u32x4::splat(self.disc.clock as u32), i32x4::splat(self.disc.tag.into()));
        let looks: &mut [[Look; 4]; BLOCK / 4] = cast_mut(&mut splats.looks);
        let cells: &mut [[u32; 4]; BLOCK / 4] = cast_mut(&mut splats.cells);
        let places: &mut [[u32; 4]; BLOCK / 4] = cast_mut(&mut splats.places);
        let Projected { x: xs, y: ys, .. } = &mut splats.block;
        for group in 0..BLOCK / 4 {
            let (x, y) = (xs[group], ys[group]);
            let within =
                |place: f32x4, limit: f32| place.simd_ge(all(1.0)) & place.simd_lt(all(limit));
            let is_on = within(x, limit.x) & within(y, limit.y);
            let (mut column, mut row) = (x, y.round_ties_even());
            if is_shared {
                (column, row) = (x.floor(), y.floor());
                (xs[group], ys[group]) = (x - column, y - row);
            }
            let tags;
            (looks[group], tags) = Look::of(stars.as_chunks().0[group], now);
            let is_seen = cast::<_, i32x4>(is_on) & tags.simd_eq(tag);
            cells[group] = cast(nearest(row * columns + column) & is_seen);
            places[group] = cast(Sprite::places(x * all(cell) + corner, y * all(cell) + corner));
        }
    }

    /// Adds stars to the glow, and points those that show as points.
    #[inline(never)]
    fn expose<const SHARED: bool>(&mut self, splats: &mut SplatBlock, weights: f32x4, point: f32) {
        let (palette, cells, columns) = (self.palette, &mut *self.cells, self.grid.columns);
        let [across, down]: [&[f32; BLOCK]; 2] =
            [cast_ref(&splats.block.x), cast_ref(&splats.block.y)];
        for (index, (&cell, look)) in splats.cells.iter().zip(&splats.looks).enumerate() {
            splats.shows[index] = 0;
            if cell == 0 {
                continue;
            }
            let (cell, color) = (cell as usize, palette.color(look));
            if SHARED {
                share(color * weights, across[index], down[index], &mut cells[cell..], columns);
            } else {
                cells[cell] += color * weights;
            }
            let shows = color.as_array()[1] * point > palette.threshold(look);
            splats.shows[index] = 0xff * u8::from(shows);
        }
    }

    #[inline(never)]
    fn light_points(&mut self, splats: &SplatBlock, point: f32) -> Result<()> {
        // Going from bit to bit spares a branch for each star, which could not be predicted.
        for (first, &shows) in (0..).step_by(32).zip(splats.shows.as_chunks::<32>().0) {
            let mut bits = cast::<_, i8x32>(shows).to_bitmask();
            while bits != 0 {
                let index = (first + bits.trailing_zeros() as usize) % BLOCK;
                let peak = self.palette.color(&splats.looks[index]) * all(point);
                self.sprites.add_point(Sprite::new(peak, splats.places[index]))?;
                bits &= bits - 1;
            }
        }
        Ok(())
    }

    fn light_knots(
        &mut self,
        stars: &[PackedStar],
        splats: &SplatBlock,
        rank: usize,
    ) -> Result<()> {
        let disc = self.disc;
        // Seen from close by, a knot grows more slowly than the disc, or it would be a mere blot.
        let width = KNOT_SPREAD * disc.scale.min((100.0 * disc.scale).sqrt()).min(400.0);
        let spread = width.max(0.6);
        let peak = KNOT_PEAK * (width / spread) * (width / spread);
        let life = (KNOT_LIFE / PackedStar::TICK as f32) as u32;
        for (index, star) in stars.iter().enumerate() {
            if (disc.clock.wrapping_sub(star.born) as u32) < life && splats.cells[index] != 0 {
                // Unrelated to the rank, so that the brightest points are not the brightest knots.
                let hash = ((rank + index) as u32 + 1)
                    .wrapping_mul(0x2c1b_3c6d)
                    .rotate_left(15)
                    .wrapping_mul(0x297a_2d39);
                let rarity = (16_777_216.0 / ((hash >> 8) + 1) as f32).sqrt();
                let size = (rarity * rarity.sqrt()).min(20.0);
                let light = self.palette.knot(star, disc.clock) * (peak * size);
                self.sprites.add_knot(Sprite::new(light, splats.places[index]), spread)?;
            }
        }
        Ok(())
    }
}

/// Shares light among the first two of `cells` and the two below them.
#[inline(always)]
fn share(light: f32x4, across: f32, down: f32, cells: &mut [f32x4], columns: usize) {
    let lower = light * all(down);
    for (light, start) in [(light - lower, 0), (lower, columns)] {
        let right = light * all(across);
        cells[start] += light - right;
        cells[start + 1] += right;
    }
}
