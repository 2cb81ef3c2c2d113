//! Each star's colour, and where its light goes: into the glow, and into a point of its own.

use super::grid::{Grid, MARGIN};
use super::lanes::{all, decay, nearest};
use super::sparks::{Spark, Sparks};
use super::{Disc, EXPOSURE};
use crate::bodies::PackedStar;
use crate::error::Result;
use crate::render::places::{BLOCK, Block, Places};
use bytemuck::cast;
use wide::{f32x4, i32x4};

/// Stars are in no order, so the first of them are a fair sample. With this many in view, more
/// would change nothing that the eye can see.
const ENOUGH_STARS: f32 = 400_000.0;
/// With fewer stars than this, one that hops between cells would show, so each is shared by four.
const SHARED_BELOW: usize = 100_000;
/// A point whose light would add less than this share of white is left to the glow.
const FAINTEST_POINT: f32 = 0.022;
/// How many of a galaxy's stars light a nebula while they are young.
const KNOT_STARS: usize = 10_000;

/// What four stars look like, from how and when they were born.
struct Looks {
    /// Red, green and blue, on a scale where an old star near the centre has about 1.
    color: [f32x4; 3],
    /// The share of its birth cloud that still lies around it.
    dust: f32x4,
    /// In rotations.
    age: f32x4,
    /// How much of a burst it was born in, faded toward the disc's rim.
    burst: f32x4,
    radius: f32x4,
    is_member: f32x4,
}

impl Looks {
    #[inline(always)]
    fn of(stars: &[PackedStar; 4], disc: &Disc) -> Self {
        let words: [i32; 8] = cast(*stars);
        let born = i32x4::new([words[0], words[2], words[4], words[6]]);
        let rest = i32x4::new([words[1], words[3], words[5], words[7]]);
        let number = |bits: i32x4, mask: i32, unit: f64| {
            f32x4::from_i32x4(bits & i32x4::splat(mask)) * all(unit as f32)
        };
        let age = number(i32x4::splat(disc.clock) - born, i32::MAX, PackedStar::TICK);
        let overdensity = number(rest >> 16, 255, PackedStar::OVERDENSITY_UNIT);
        let radius = number(rest >> 24, 255, PackedStar::RADIUS_UNIT);

        let squared = radius * radius;
        let near_rim = squared * squared * squared * all(1.0 / 12_230.0); // (r / 4.8)⁶
        let (rim, hue, core) =
            (all(1.0) + near_rim * near_rim, squared + all(1.69), squared + all(0.6));
        // One division serves the three ratios.
        let shared = all(1.0) / (rim * hue * core);
        let (fade, blueness) = (hue * core * shared, squared * rim * core * shared);
        let burst = (overdensity - all(0.6)).fast_max(f32x4::ZERO).fast_min(all(1.5))
            * (squared * rim * hue * shared);
        let dust = decay(age * all(1.0 / 0.6));
        let youth = burst * dust * dust * (age * all(6.0 / 0.02)).fast_min(all(6.0));
        let brightness = fade * (all(1.0) + squared * all(0.125));
        let channel = |inner: f32, outer: f32, young: f32| {
            (all(inner) + blueness * all(outer - inner) + youth * all(young)) * brightness
        };
        Self {
            color: [channel(1.0, 0.72, 0.36), channel(0.76, 0.8, 0.62), channel(0.5, 1.0, 1.0)],
            dust,
            age,
            burst: burst * fade,
            radius,
            is_member: cast((rest & i32x4::splat(0xffff)).simd_eq(i32x4::splat(disc.tag.into()))),
        }
    }
}

/// The spread, in cells squared, that adding stars to the grid gives by itself.
pub(super) fn deposit_variance(disc: &Disc) -> f32 {
    if disc.count < SHARED_BELOW { 1.0 / 6.0 } else { 1.0 / 12.0 }
}

/// Gathers one galaxy's light.
pub(super) struct Exposure<'a> {
    pub grid: Grid,
    /// Red, green, blue and dust, per unit of the disc's area.
    pub cells: &'a mut [f32x4],
    pub sparks: &'a mut Sparks,
    pub disc: &'a Disc,
    pub screen_area: f32,
}

impl Exposure<'_> {
    pub fn gather(&mut self, stars: &[PackedStar], places: &dyn Places) -> Result<()> {
        let Self { disc, grid, .. } = *self;
        let count = disc.count as f32;
        let magnified = (64.0 * disc.scale * disc.scale / self.screen_area).max(1.0);
        let sample = (ENOUGH_STARS * magnified / count).min(1.0);
        let rows =
            &stars[disc.rows.start..][..(disc.rows.len() as f64 * f64::from(sample)) as usize];

        let resolved = libm::powf(count / 1e5, 0.6);
        let point_share = 0.25 * resolved.min(1.0);
        // Once cells can grow no larger on screen, the glow fades and leaves the stars.
        let cells_per_area = (disc.scale / grid.cell as f32).min(40.0).powi(2);
        let weight = cells_per_area / (count * sample);
        let glow = weight * (1.0 - 0.7 * point_share);
        // Seen from closer, points brighten more slowly than their share of a pixel grows.
        let pixels_per_area = (disc.scale * disc.scale).min(90.0 * disc.scale.min(900.0));
        let point = EXPOSURE * point_share * pixels_per_area / (2.5 * count);

        let mut block = Block::default();
        let mut last = [PackedStar::default(); BLOCK];
        for (index, stars) in rows.chunks(BLOCK).enumerate() {
            let rank = index * BLOCK;
            places.project(
                disc.rows.start + rank..disc.rows.start + rank + stars.len(),
                &disc.lens,
                &mut block,
            );
            let stars = stars.try_into().unwrap_or_else(|_| {
                last[..stars.len()].copy_from_slice(stars);
                &last
            });
            // A few stars are bright and many faint, in the order of their rows.
            let luminosity =
                libm::powf(count / (rank + BLOCK / 2) as f32, 0.6).min(40.0 * resolved);
            self.expose(stars, &block, [glow, weight], point * luminosity)?;
            if rank < KNOT_STARS {
                self.light_knots(stars, &block, rank)?;
            }
        }
        Ok(())
    }

    /// Which of four places lie on the grid.
    #[inline(always)]
    fn holds(&self, x: f32x4, y: f32x4) -> f32x4 {
        let limit = self.grid.limit();
        x.fast_min(y).simd_ge(all(0.5)) & x.simd_lt(all(limit.x)) & y.simd_lt(all(limit.y))
    }

    #[inline(always)]
    fn to_pixels(&self, place: f32x4) -> f32x4 {
        (place - all(MARGIN as f32)) * all(self.grid.cell as f32) + all(0.5)
    }

    fn expose(
        &mut self,
        stars: &[PackedStar; BLOCK],
        block: &Block,
        [glow, dust]: [f32; 2],
        point: f32,
    ) -> Result<()> {
        let (columns, is_shared) = (self.grid.columns, self.disc.count < SHARED_BELOW);
        let mut found = [Spark::default(); BLOCK + 1];
        let mut found_count = 0;
        for ((stars, &x), &y) in stars.as_chunks().0.iter().zip(&block.x).zip(&block.y) {
            let is_near = self.holds(x, y);
            if is_near.none() {
                continue;
            }
            let looks = Looks::of(stars, self.disc);
            let is_lit = is_near & looks.is_member;
            let (x, y) = (x & is_lit, y & is_lit);
            let [red, green, blue] = looks.color.map(|channel| channel & is_lit);
            let lights = f32x4::transpose([red, green, blue, looks.dust & is_lit]);
            let weights = f32x4::new([glow, glow, glow, dust]);
            if is_shared {
                let (left, top) = (x.floor(), y.floor());
                let cells = nearest(top * all(columns as f32) + left).to_array();
                let (across, down) = ((x - left).to_array(), (y - top).to_array());
                for lane in 0..4 {
                    let light = lights[lane] * weights;
                    let lower = light * all(down[lane]);
                    for (light, start) in [(light - lower, 0), (lower, columns)] {
                        let pair = &mut self.cells[cells[lane] as usize + start..][..2];
                        let right = light * all(across[lane]);
                        pair[0] += light - right;
                        pair[1] += right;
                    }
                }
            } else {
                let cells = nearest(y.round_ties_even() * all(columns as f32) + x).to_array();
                for lane in 0..4 {
                    self.cells[cells[lane] as usize] += lights[lane] * weights;
                }
            }

            // The glow that a point must show against, guessed from where the star was born.
            let backdrop = all(3.2) + all(48.0) * decay(looks.radius * all(0.8));
            let is_visible =
                (green * all(point)).simd_gt(backdrop * all(FAINTEST_POINT / Spark::PEAK));
            let visible = is_visible.to_bitmask();
            if visible != 0 {
                let lights = [red, green, blue].map(|channel| channel * all(point));
                let sparks = Spark::four(lights, self.to_pixels(x), self.to_pixels(y));
                for (lane, spark) in sparks.into_iter().enumerate() {
                    found[found_count] = spark;
                    found_count += (visible >> lane & 1) as usize;
                }
            }
        }
        self.sparks.add_points(&found[..found_count])
    }

    /// A nebula glows pink around a new star, and then its cluster shows blue.
    fn light_knots(
        &mut self,
        stars: &[PackedStar; BLOCK],
        block: &Block,
        rank: usize,
    ) -> Result<()> {
        let disc = self.disc;
        let scale = disc.scale.min(400.0);
        let spread = (0.0144 * scale).max(0.6);
        let peak = 1.4e-4 * EXPOSURE * scale * scale / (std::f32::consts::TAU * spread * spread);
        // Close to sin²(π·x) between 0 and 1.
        let swell = |x: f32x4| (all(4.0) * x * (all(1.0) - x)).fast_max(f32x4::ZERO);
        let swell = |x: f32x4| swell(x) * swell(x);
        for (group, stars) in stars.as_chunks().0.iter().enumerate() {
            let (x, y, looks) = (block.x[group], block.y[group], Looks::of(stars, disc));
            let strength = looks.burst & looks.is_member & self.holds(x, y);
            let nebula = (swell(looks.age * all(1.0 / 0.15)) * strength).to_array();
            let cluster = (swell(looks.age * all(1.0 / 0.4)) * strength * all(0.5)).to_array();
            let (x, y) = (self.to_pixels(x).to_array(), self.to_pixels(y).to_array());
            for lane in (0..4).filter(|&lane| nebula[lane] + cluster[lane] > 0.02) {
                // Unrelated to the rank, so that the brightest points are not the brightest knots.
                let hash = ((rank + 4 * group + lane) as u32 + 1).wrapping_mul(0x9e37_79b9) >> 8;
                let size = (16_777_216.0 / (hash + 1) as f32).sqrt();
                let size = (size * size.sqrt()).min(20.0);
                let color = all(nebula[lane]) * f32x4::new([1.0, 0.28, 0.42, 0.0])
                    + all(cluster[lane]) * f32x4::new([0.5, 0.72, 1.0, 0.0]);
                self.sparks.add_knot(
                    color * all(KNOT_GAIN * peak * size),
                    x[lane],
                    y[lane],
                    spread,
                )?;
            }
        }
        Ok(())
    }
}

const KNOT_GAIN: f32 = 0.6;
