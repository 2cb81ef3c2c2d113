//! Splats each star's light into the grid, and lists the stars and knots that are sprites too.

use super::bilinear::{rounded, splat_light};
use super::disc::Disc;
use super::grid::{Grid, MARGIN, MAX_DEPTH};
use super::heights::{Heights, thickness};
use super::knots::{KNOT_STARS, Knots};
use super::palette::{self, EXPOSURE, Look, Palette};
use super::sample::{Stars, sample_size, star_weight};
use super::sprites::{Sprite, Sprites};
use crate::bodies::PackedStar;
use crate::error::Result;
use crate::math::lanes::{all, interleave, nearest, pair_halves, set_bits};
use crate::math::quick::power;
use crate::render::projected::{BLOCK, Projected};
use bytemuck::{Pod, Zeroable, cast, cast_mut, cast_ref};
use std::ops::Range;
use wide::{f32x4, i32x4, u32x4};

/// With fewer stars than this, one that hops between cells would show, so splats are bilinear.
const BILINEAR_BELOW: usize = 100_000;
/// Only the first so many stars may show as points, unless the view is close.
const POINT_STARS: f32 = 60_000.0;
/// So many stars in a row are equally bright as points.
const PEER_GROUP: usize = 256;
/// The fewest stars that are worth a grid of their own, so that another thread can splat them.
const MIN_LATER_STARS: usize = 100_000;
/// The cell of a star that is off the grid, and of a body of no galaxy or of another.
const UNSEEN: u32 = u32::MAX;

/// The spread, in cells squared, that adding stars to the grid gives by itself.
pub(super) fn splat_variance(disc: &Disc) -> f32 {
    if disc.count < BILINEAR_BELOW { 1.0 / 6.0 } else { 1.0 / 12.0 }
}

/// How many of a galaxy's first stars may show as points.
fn point_stars(disc: &Disc, grid: &Grid) -> usize {
    let most = if disc.count < BILINEAR_BELOW {
        disc.rows.len()
    } else {
        ((POINT_STARS * grid.magnification(disc.scale)) as usize).min(disc.rows.len())
    };
    most.next_multiple_of(PEER_GROUP)
}

/// The ranks of the stars that are splatted, in two parts. Those of the later one are never
/// sprites, and it is empty unless they are many.
pub(super) fn parts(disc: &Disc, grid: &Grid) -> [Range<usize>; 2] {
    let share = f64::from(sample_size(disc, grid) / disc.count as f32);
    let (points, sample) =
        (point_stars(disc, grid), (disc.rows.len() as f64 * share).round() as usize);
    let split = if sample >= points + MIN_LATER_STARS { points } else { sample };
    [0..split, split..sample]
}

/// Where the stars of a block fall.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SplatBlock {
    /// What their light is multiplied by, and then the product.
    lights: [f32x4; BLOCK],
    cells: [u32; BLOCK],
    looks: [Look; BLOCK],
}

/// Splats one galaxy's light.
pub(super) struct Splatter<'a> {
    pub grid: Grid,
    /// The palette's lanes, per square scale length.
    pub cells: &'a mut [f32x4],
    pub palette: &'a Palette,
    pub heights: &'a Heights,
    pub disc: &'a Disc,
}

impl Splatter<'_> {
    /// Splats one of the galaxy's [`parts`]. The first one needs `sprites`.
    #[inline(never)]
    pub fn splat(
        &mut self,
        stars: Stars,
        ranks: Range<usize>,
        mut sprites: Option<&mut Sprites>,
    ) -> Result<()> {
        let Self { disc, grid, .. } = *self;
        let count = disc.count as f32;

        // Points shine as in a galaxy of this many, so that a full one still sparkles.
        let peers = count.clamp(2_000.0, 300_000.0);
        let resolved = power(peers / 1e5, 0.6);
        let point_share = 0.33 * resolved.min(1.0).sqrt();
        // With few stars, or seen from close by, more of the light is in points.
        let unresolved = (400.0 / disc.scale).min((count / 5_000.0).sqrt()).min(1.0).sqrt();
        // The tone curve makes more of light that is blurred widely, so a sparse disc is given less. A
        // live one keeps all, for the sake of its tails.
        let exposure = if disc.is_live { 1.0 } else { 0.65 + 0.36 * point_share };
        let glow = star_weight(disc, &grid) * exposure * unresolved;
        let unhidden = disc.unhidden();
        let weights = f32x4::new([1.0, 0.4 + 0.6 * unhidden, unhidden, 1.0]) * glow;
        // Very near and very far, a point's brightness changes less than its share of a pixel.
        let pixels_per_area = disc.scale.min(1_200.0) * disc.scale.clamp(50.0, 200.0);
        let point =
            Sprite::PEAK * EXPOSURE * point_share * pixels_per_area / (2.5 * peers) * unhidden;

        let (mut splats, mut to_peak) = (SplatBlock::zeroed(), f32x4::ZERO);
        let (knots, point_stars) = (Knots::new(disc, self.palette), point_stars(disc, &grid));
        stars.for_each_block(disc, ranks, &disc.projection, &mut |rank, stars, block| {
            self.lift(stars, rank, block);
            self.locate(stars, block, weights, &mut splats);
            match disc.count < BILINEAR_BELOW {
                true => self.deposit_bilinear(block, &mut splats),
                false => self.deposit(&mut splats),
            }
            let Some(sprites) = sprites.as_deref_mut().filter(|_| rank < point_stars) else {
                return Ok(());
            };
            if rank.is_multiple_of(PEER_GROUP) {
                // A few stars are bright and many faint, in the order of their rows.
                let rarity = power(peers / (rank + PEER_GROUP / 2) as f32, 0.6);
                to_peak = all(point * rarity.min(40.0 * resolved)) / weights;
            }
            let places = self.places(block);
            self.list_points(&splats, &places, to_peak, sprites)?;
            if rank < KNOT_STARS {
                for index in set_bits(knots.candidates(stars)) {
                    if splats.cells[index] != UNSEEN && rank + index < KNOT_STARS {
                        knots.list(rank + index, &stars[index], places[index], sprites)?;
                    }
                }
            }
            Ok(())
        })
    }

    /// Gives the stars of a flat galaxy their heights, unless it is seen face on.
    #[inline(never)]
    fn lift(&self, stars: &[PackedStar; BLOCK], rank: usize, block: &mut Projected) {
        let Some(lift) = self.disc.lift.filter(|_| self.disc.flatness < 1.0) else { return };
        let (now, heights) = (u32x4::splat(self.disc.clock as u32), self.heights.block(rank));
        for (group, &stars) in stars.as_chunks().0.iter().enumerate() {
            let height = heights[group] * thickness(palette::ages(stars, now));
            block.x[group] += height * all(lift.x);
            block.y[group] += height * all(lift.y);
            block.z[group] += height * all(lift.z);
        }
    }

    /// Finds the stars' nearest cells, and all of their light that needs no table.
    #[inline(never)]
    fn locate(
        &self,
        stars: &[PackedStar; BLOCK],
        block: &Projected,
        weights: f32x4,
        splats: &mut SplatBlock,
    ) {
        let (limit, columns) = (self.grid.limit(), all(self.grid.columns as f32));
        let (now, tag) = (u32x4::splat(self.disc.clock as u32), self.disc.tag);
        let [_, _, of_giants, of_depth] = weights.to_array().map(all);
        let of_old = pair_halves(weights, weights)[0];
        let lights: &mut [[[f32x4; 2]; 2]; BLOCK / 4] = cast_mut(&mut splats.lights);
        let looks: &mut [[Look; 4]; BLOCK / 4] = cast_mut(&mut splats.looks);
        let cells: &mut [[u32; 4]; BLOCK / 4] = cast_mut(&mut splats.cells);
        for (group, &stars) in stars.as_chunks().0.iter().enumerate() {
            let (x, y) = (block.x[group], block.y[group]);
            let within =
                |place: f32x4, limit: f32| place.simd_ge(all(1.0)) & place.simd_lt(all(limit));
            let is_on = within(x, limit.x) & within(y, limit.y);
            let is_seen = cast::<_, i32x4>(is_on) & palette::have_tag(stars, tag);
            cells[group] = cast(nearest(rounded(y) * columns + x) | !is_seen);
            looks[group] = Look::of(stars, now);
            let depth = block.z[group].fast_max(all(-MAX_DEPTH)).fast_min(all(MAX_DEPTH));
            let [first, second] = interleave(palette::giants(stars) * of_giants, depth * of_depth);
            lights[group] = [pair_halves(of_old, first), pair_halves(of_old, second)];
        }
    }

    /// Adds each star's light to its nearest cell.
    #[inline(never)]
    fn deposit(&mut self, splats: &mut SplatBlock) {
        let (palette, cells) = (self.palette, &mut *self.cells);
        for group in 0..BLOCK / 4 {
            for index in 4 * group..4 * group + 4 {
                if let Some(cell) = cells.get_mut(splats.cells[index] as usize) {
                    splats.lights[index] *= palette.light(&splats.looks[index]);
                    *cell += splats.lights[index];
                }
            }
        }
    }

    /// Shares each star's light among the four cells about it.
    #[inline(never)]
    fn deposit_bilinear(&mut self, block: &Projected, splats: &mut SplatBlock) {
        let (palette, cells, columns) = (self.palette, &mut *self.cells, self.grid.columns);
        for (group, (&x, &y)) in block.x.iter().zip(&block.y).enumerate() {
            let (column, row) = (rounded(x - all(0.5)), rounded(y - all(0.5)));
            let firsts = nearest(row * all(columns as f32) + column).to_array();
            let (across, down) = ((x - column).to_array(), (y - row).to_array());
            for (lane, index) in (4 * group..4 * group + 4).enumerate() {
                if splats.cells[index] != UNSEEN {
                    splats.lights[index] *= palette.light(&splats.looks[index]);
                    let cells = &mut cells[firsts[lane] as usize..];
                    splat_light(splats.lights[index], across[lane], down[lane], cells, columns);
                }
            }
        }
    }

    /// The stars' places in the picture, as a [`Sprite`] holds them.
    #[inline(always)]
    fn places(&self, block: &Projected) -> [u32; BLOCK] {
        let cell = self.grid.cell as f32;
        let pixels = |cells: f32x4| cells * all(cell) + all(0.5 - cell * MARGIN as f32);
        let mut places = [i32x4::ZERO; BLOCK / 4];
        for (places, (&x, &y)) in places.iter_mut().zip(block.x.iter().zip(&block.y)) {
            *places = Sprite::places(pixels(x), pixels(y));
        }
        cast(places)
    }

    /// Lists the stars that show against the glow. `to_peak` takes the light that a star has added
    /// to the grid to that of its point.
    #[inline(never)]
    fn list_points(
        &self,
        splats: &SplatBlock,
        places: &[u32; BLOCK],
        to_peak: f32x4,
        sprites: &mut Sprites,
    ) -> Result<()> {
        let lights: &[[f32x4; 4]; BLOCK / 4] = cast_ref(&splats.lights);
        let looks: &[[Look; 4]; BLOCK / 4] = cast_ref(&splats.looks);
        let cells: &[[u32; 4]; BLOCK / 4] = cast_ref(&splats.cells);
        let [of_old, _, of_young, _] = (to_peak * all(0.7)).to_array().map(all);
        let mut bits = 0u64;
        for group in 0..BLOCK / 4 {
            let [old, _, young, _] = f32x4::transpose(lights[group]);
            let threshold = |lane: usize| self.palette.threshold(&looks[group][lane]);
            let thresholds = f32x4::new([threshold(0), threshold(1), threshold(2), threshold(3)]);
            let shows = (old * of_old + young * of_young).simd_gt(thresholds);
            bits |=
                u64::from((shows & !cast::<_, f32x4>(cells[group])).to_bitmask()) << (4 * group);
        }
        for index in set_bits(bits) {
            let peak = palette::rgb(splats.lights[index] * to_peak);
            sprites.add_point(Sprite::new(peak, places[index]))?;
        }
        Ok(())
    }
}
