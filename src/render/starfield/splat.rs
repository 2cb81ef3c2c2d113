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
use crate::math::lanes::{all, nearest};
use crate::math::quick::power;
use crate::render::world::{BLOCK, Projected};
use bytemuck::{Zeroable, cast, cast_mut, cast_ref};
use wide::{f32x4, i8x32, i32x4, u32x4};

/// With fewer stars than this, one that hops between cells would show, so splats are bilinear.
const BILINEAR_BELOW: usize = 100_000;
/// Only the first so many stars may show as points, unless the view is close.
const POINT_STARS: f32 = 60_000.0;

/// The spread, in cells squared, that adding stars to the grid gives by itself.
pub(super) fn splat_variance(disc: &Disc) -> f32 {
    if disc.count < BILINEAR_BELOW { 1.0 / 6.0 } else { 1.0 / 12.0 }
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
}

/// Splats one galaxy's light.
pub(super) struct Splatter<'a> {
    pub grid: Grid,
    /// The palette's lanes, per square scale length.
    pub cells: &'a mut [f32x4],
    pub sprites: &'a mut Sprites,
    pub palette: &'a Palette,
    pub heights: &'a Heights,
    pub disc: &'a Disc,
}

impl Splatter<'_> {
    #[inline(never)]
    pub fn splat(&mut self, stars: Stars) -> Result<()> {
        let Self { disc, grid, .. } = *self;
        let count = disc.count as f32;
        let share = f64::from(sample_size(disc, &grid) / count);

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

        let mut splats = SplatBlock {
            cells: [0; BLOCK],
            looks: Zeroable::zeroed(),
            shows: [0; BLOCK],
            places: [0; BLOCK],
        };
        let knots = Knots::new(disc, self.palette);
        let point_stars = (POINT_STARS * grid.magnification(disc.scale)) as usize;
        let sample = (disc.rows.len() as f64 * share).round() as usize;
        stars.for_each_block(disc, sample, &disc.projection, &mut |rank, stars, block| {
            self.lift(stars, rank, block);
            if rank >= point_stars && disc.count >= BILINEAR_BELOW {
                self.deposit::<false, false>(stars, block, &mut splats, weights, 0.0);
                return Ok(());
            }
            // A few stars are bright and many faint, in the order of their rows.
            let point = point * power(peers / (rank + BLOCK / 2) as f32, 0.6).min(40.0 * resolved);
            match disc.count < BILINEAR_BELOW {
                true => self.deposit::<true, true>(stars, block, &mut splats, weights, point),
                false => self.deposit::<false, true>(stars, block, &mut splats, weights, point),
            }
            self.list_points(&splats, point)?;
            for (index, star) in stars.iter().enumerate().take(KNOT_STARS.saturating_sub(rank)) {
                if splats.cells[index] != 0 {
                    knots.list(rank + index, star, splats.places[index], self.sprites)?;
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

    /// Finds the stars' cells. For bilinear splats it leaves their fractions of a cell in `block`.
    #[inline(always)]
    fn locate<const BILINEAR: bool, const POINTS: bool>(
        &self,
        stars: &[PackedStar; BLOCK],
        block: &mut Projected,
        splats: &mut SplatBlock,
    ) {
        let (limit, columns) = (self.grid.limit(), all(self.grid.columns as f32));
        let cell = self.grid.cell as f32;
        let corner = all(0.5 - cell * MARGIN as f32);
        let now = u32x4::splat(self.disc.clock as u32);
        let looks: &mut [[Look; 4]; BLOCK / 4] = cast_mut(&mut splats.looks);
        let cells: &mut [[u32; 4]; BLOCK / 4] = cast_mut(&mut splats.cells);
        let places: &mut [[u32; 4]; BLOCK / 4] = cast_mut(&mut splats.places);
        let Projected { x: xs, y: ys, z: zs } = block;
        for (group, &stars) in stars.as_chunks().0.iter().enumerate() {
            let (x, y) = (xs[group], ys[group]);
            let within =
                |place: f32x4, limit: f32| place.simd_ge(all(1.0)) & place.simd_lt(all(limit));
            let is_on = within(x, limit.x) & within(y, limit.y);
            let (mut column, mut row) = (x, rounded(y));
            if BILINEAR {
                (column, row) = (rounded(x - all(0.5)), rounded(y - all(0.5)));
                (xs[group], ys[group]) = (x - column, y - row);
            }
            zs[group] = zs[group].fast_max(all(-MAX_DEPTH)).fast_min(all(MAX_DEPTH));
            looks[group] = Look::of(stars, now);
            let is_seen = cast::<_, i32x4>(is_on) & palette::have_tag(stars, self.disc.tag);
            cells[group] = cast(nearest(row * columns + column) & is_seen);
            if POINTS {
                places[group] =
                    cast(Sprite::places(x * all(cell) + corner, y * all(cell) + corner));
            }
        }
    }

    /// Adds stars to the glow, and marks those that show as points.
    #[inline(never)]
    fn deposit<const BILINEAR: bool, const POINTS: bool>(
        &mut self,
        stars: &[PackedStar; BLOCK],
        block: &mut Projected,
        splats: &mut SplatBlock,
        weights: f32x4,
        point: f32,
    ) {
        self.locate::<BILINEAR, POINTS>(stars, block, splats);
        splats.shows = [0; BLOCK];
        let (palette, cells, columns) = (self.palette, &mut *self.cells, self.grid.columns);
        let Projected { x, y, z } = &*block;
        let [across, down, depths]: [&[f32; BLOCK]; 3] = [cast_ref(x), cast_ref(y), cast_ref(z)];
        let (of_light, of_depth) = (
            weights * f32x4::new([1.0, 1.0, 1.0, 0.0]),
            weights * f32x4::new([0.0, 0.0, 0.0, 1.0]),
        );
        for (index, (&cell, look)) in splats.cells.iter().zip(&splats.looks).enumerate() {
            if cell == 0 {
                continue;
            }
            let (cell, light) = (cell as usize, palette.light(look));
            let weighted = light * (of_light + of_depth * all(depths[index]));
            if BILINEAR {
                splat_light(weighted, across[index], down[index], &mut cells[cell..], columns);
            } else {
                cells[cell] += weighted;
            }
            if POINTS {
                let [old, _, young, _] = light.to_array();
                splats.shows[index] =
                    0xff * u8::from((old + young) * (0.7 * point) > palette.threshold(look));
            }
        }
    }

    #[inline(never)]
    fn list_points(&mut self, splats: &SplatBlock, point: f32) -> Result<()> {
        // Going from bit to bit spares a branch for each star, which could not be predicted.
        for (first, &shows) in (0..).step_by(32).zip(splats.shows.as_chunks::<32>().0) {
            let mut bits = cast::<_, i8x32>(shows).to_bitmask();
            while bits != 0 {
                let index = (first + bits.trailing_zeros() as usize) % BLOCK;
                let peak = palette::rgb(self.palette.light(&splats.looks[index])) * all(point);
                self.sprites.add_point(Sprite::new(peak, splats.places[index]))?;
                bits &= bits - 1;
            }
        }
        Ok(())
    }
}
