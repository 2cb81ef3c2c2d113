//! The sharp things in a galaxy: single stars and knots, stamped on the enlarged glow.
//!
//! They are sorted into bands of rows, and each band is stamped while it is still in the cache.
//! Light `p` on a backdrop of `veil` adds `p / (p + veil)` of white, which follows the tone curve.

use super::grid::{Grid, MARGIN};
use super::lanes::{all, decay, nearest};
use crate::error::{Result, reserve, resize};
use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i16x8, i32x4, i32x8, u8x16, u16x8};

/// Rows in a band. A knot reaches less far than this.
pub(super) const BAND: usize = 32;
/// The standard deviation of a point, in pixels.
const POINT_SPREAD: f32 = 0.56;
/// Sparks are placed to a quarter of a pixel.
const STEPS: usize = 4;
/// Pixels of picture for each point that it can hold. Later points are fainter, and are dropped.
const PIXELS_PER_POINT: usize = 4;
/// Pixels of knots that a picture can hold, for each of its own.
const KNOT_COVER: f32 = 2.0;
/// A knot that is fainter than this, against its veil, is left out.
const FAINTEST_KNOT: f32 = 0.08;

/// A star that is seen as a point.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Spark {
    light: [f32; 3],
    /// In steps, which leaves room for pictures of `MAX_PICTURE_SIDE`.
    x: u16,
    y: u16,
}

impl Spark {
    /// The share of a point's light that falls on its middle pixel.
    pub const PEAK: f32 = 1.0 / (std::f32::consts::TAU * POINT_SPREAD * POINT_SPREAD);

    #[inline(always)]
    pub fn four([red, green, blue]: [f32x4; 3], x: f32x4, y: f32x4) -> [Self; 4] {
        let steps = |pixels: f32x4| {
            nearest(
                (pixels * all(STEPS as f32) - all(0.5))
                    .fast_max(f32x4::ZERO)
                    .fast_min(all(65_535.0)),
            )
        };
        let place: i32x4 = steps(x) | steps(y) << 16;
        cast(f32x4::transpose([red, green, blue, cast(place)]))
    }
}

/// A patch of light wider than a point.
#[derive(Clone, Copy)]
struct Knot {
    /// The light at its middle.
    peak: f32x4,
    x: f32,
    y: f32,
    spread: f32,
}

#[derive(Clone, Default)]
struct Band {
    points: Vec<Spark>,
    knots: Vec<Knot>,
}

/// The weights, out of 256, of a point's three rows of four pixels, two pixels to a vector.
type Stamp = [[u16x8; 2]; 3];

/// Every spark of one picture.
#[derive(Default)]
pub(super) struct Sparks {
    bands: Vec<Band>,
    /// One for each place within a pixel.
    stamps: Vec<Stamp>,
    width: usize,
    height: usize,
    points_left: usize,
    knot_area_left: f32,
}

/// What sparks are stamped on.
pub(super) struct Backdrop<'a> {
    pub pixels: &'a mut [u32],
    pub grid: Grid,
    /// For each cell, the light that would take a pixel there half way to white.
    pub veils: &'a [f32],
}

impl Backdrop<'_> {
    /// `per_pixel` is 2³² over the cell's side: a division here would cost as much as the stamp.
    #[inline(always)]
    fn veil(&self, x: usize, y: usize, per_pixel: u64) -> f32 {
        let cell = |pixel: usize| ((pixel as u64 * per_pixel + (1 << 31)) >> 32) as usize + MARGIN;
        self.veils[cell(y) * self.grid.columns + cell(x)]
    }

    #[inline(always)]
    fn add(&mut self, start: usize, light: u8x16) {
        if let Some(four) = self.pixels[start..].first_chunk_mut::<4>() {
            *four = cast(cast::<_, u8x16>(*four).saturating_add(light));
        }
    }
}

fn stamp_at(place: usize) -> Stamp {
    let weight = |pixel: usize, step: usize| {
        let offset = pixel as f32 - 0.5 - (step as f32 + 0.5) / STEPS as f32;
        libm::expf(-0.5 * offset * offset / (POINT_SPREAD * POINT_SPREAD))
    };
    let mut stamp = [[[0; 4]; 4]; 3];
    for (index, pixel) in stamp.as_flattened_mut().iter_mut().enumerate() {
        let share = weight(index % 4, place % STEPS) * weight(index / 4, place / STEPS);
        pixel[..3].fill((256.0 * share + 0.5) as u16);
    }
    cast(stamp)
}

impl Sparks {
    pub fn start(&mut self, width: usize, height: usize) -> Result<()> {
        if self.stamps.is_empty() {
            self.stamps.extend((0..STEPS * STEPS).map(stamp_at));
        }
        resize(&mut self.bands, height.div_ceil(BAND), Band::default())?;
        for band in &mut self.bands {
            band.points.clear();
            band.knots.clear();
        }
        (self.width, self.height) = (width, height);
        self.points_left = width * height / PIXELS_PER_POINT;
        self.knot_area_left = KNOT_COVER * (width * height) as f32;
        Ok(())
    }

    pub fn add_points(&mut self, sparks: &[Spark]) -> Result<()> {
        for &spark in sparks.iter().take(self.points_left) {
            let (x, y) = (usize::from(spark.x) / STEPS, usize::from(spark.y) / STEPS);
            if x >= 1 && x + 3 <= self.width && y >= 1 && y + 2 <= self.height {
                let points = &mut self.bands[y / BAND].points;
                if points.len() == points.capacity() {
                    reserve(points, BAND)?;
                }
                points.push(spark);
                self.points_left -= 1;
            }
        }
        Ok(())
    }

    pub fn add_knot(&mut self, peak: f32x4, x: f32, y: f32, spread: f32) -> Result<()> {
        let is_inside = x >= 0.0 && x < self.width as f32 && y >= 0.0 && y < self.height as f32;
        if is_inside && self.knot_area_left > 0.0 {
            self.knot_area_left -= 20.0 * spread * spread;
            let knots = &mut self.bands[y as usize / BAND].knots;
            reserve(knots, 1)?;
            knots.push(Knot { peak, x, y, spread });
        }
        Ok(())
    }

    /// Stamps a band, which may reach into the bands on either side.
    pub fn stamp(&self, band: usize, backdrop: &mut Backdrop) {
        let per_pixel = (1 << 32) / backdrop.grid.cell as u64;
        for spark in &self.bands[band].points {
            let (x, y) = (usize::from(spark.x), usize::from(spark.y));
            let stamp = &self.stamps[y % STEPS * STEPS + x % STEPS];
            let (x, y) = (x / STEPS, y / STEPS);
            let veil = backdrop.veil(x, y, per_pixel);
            let light: f32x4 = cast(cast::<_, i32x4>(*spark) & i32x4::new([-1, -1, -1, 0]));
            let peak = Spark::PEAK * spark.light[1];
            if peak > veil {
                // The tone curve flattens a bright star's middle, which widens it.
                let [x, y] =
                    [spark.x, spark.y].map(|steps| (f32::from(steps) + 0.5) / STEPS as f32);
                let spread = 1.1 * POINT_SPREAD;
                self.stamp_knot(
                    &Knot { peak: light * all(Spark::PEAK / 1.21), x, y, spread },
                    veil,
                    backdrop,
                );
                continue;
            }
            let levels =
                nearest((light * all(255.0 * Spark::PEAK / (peak + veil))).fast_min(all(255.0)));
            let levels: u16x8 = cast(i16x8::from_i32x8_saturate(cast::<_, i32x8>([levels; 2])));
            let start = (y - 1) * self.width + x - 1;
            for (row, [left, right]) in stamp.iter().enumerate() {
                let (left, right): (u16x8, u16x8) = ((levels * left) >> 8, (levels * right) >> 8);
                backdrop
                    .add(start + row * self.width, u8x16::narrow_i16x8(cast(left), cast(right)));
            }
        }
        for knot in &self.bands[band].knots {
            self.stamp_knot(
                knot,
                backdrop.veil(knot.x as usize, knot.y as usize, per_pixel),
                backdrop,
            );
        }
    }

    /// A knot draws the pixels toward its own hue, since adding pink to a blue arm gives white.
    fn stamp_knot(&self, knot: &Knot, veil: f32, backdrop: &mut Backdrop) {
        let [red, green, blue, _] = knot.peak.to_array();
        let strongest = red.max(blue);
        let contrast = strongest / veil;
        if contrast < FAINTEST_KNOT {
            return;
        }
        let hue =
            [red, green, blue].map(|light| all(255.0 * (0.22 + 0.78 * light / strongest).min(1.0)));
        let reach = knot.spread * (1.4 + contrast.sqrt()).min(3.4);
        let span = |middle: f32, count: usize| {
            (middle - reach + 0.5) as usize..((middle + reach + 0.5) as usize).min(count)
        };
        let narrowness = all(0.5 / (knot.spread * knot.spread));
        for x in span(knot.x, self.width).step_by(4) {
            let columns = all(x as f32) + f32x4::new([0.5, 1.5, 2.5, 3.5]);
            let (across, is_inside) =
                (columns - all(knot.x), columns.simd_lt(all(self.width as f32)));
            for y in span(knot.y, self.height) {
                let Some(four) = backdrop.pixels[y * self.width + x..].first_chunk_mut::<4>()
                else {
                    return;
                };
                let down = all(y as f32 + 0.5 - knot.y);
                let light = (decay((across * across + down * down) * narrowness) & is_inside)
                    * all(contrast);
                let (share, old) = (light / (light + all(1.0)), cast::<_, i32x4>(*four));
                let level = |channel: usize| {
                    let old = f32x4::from_i32x4((old >> (8 * channel as u32)) & i32x4::splat(255));
                    nearest(old + (hue[channel] - old) * share) << (8 * channel as u32)
                };
                *four = cast(level(0) | level(1) | level(2) | i32x4::splat(255 << 24));
            }
        }
    }
}
