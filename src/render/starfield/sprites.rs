//! Point sprites: single stars and knots, drawn at full resolution over the upsampled glow.
//!
//! They are sorted into bands of rows, and each band is stamped while it is still in the cache.
//! Light `p` on a backdrop of `half_white` adds `p / (p + half_white)` of white, which follows the tone curve.

use super::grid::Grid;
use crate::error::{Result, push, resize};
use crate::math::lanes::{all, nearest};
use crate::math::quick::exponential;
use bytemuck::{Pod, Zeroable, cast};
use glam::Vec2;
use std::ops::Range;
use wide::{f32x4, i16x8, i32x4, i32x8, u8x16, u16x8};

/// Rows in a band. A knot reaches less far than this.
pub(super) const BAND: usize = 32;
/// The standard deviation of a point, in pixels.
const POINT_SPREAD: f32 = 0.56;
/// The most rows that the brightest point reaches to either side.
const POINT_REACH: usize = 3;
/// Sprites are placed to a quarter of a pixel.
const STEPS: usize = 4;
/// Pixels of picture for each point that it can hold. Later points are fainter, and are dropped.
const PIXELS_PER_POINT: usize = 4;
/// Pixels of knots that a picture can hold, for each of its own.
const KNOT_COVER: f32 = 2.0;
/// A knot that is fainter than this, against its half_white, is left out.
const FAINTEST_KNOT: f32 = 0.14;

/// A star that is seen as a point, or the middle of a knot.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sprite {
    /// The light on its middle pixel.
    peak: [f32; 3],
    /// In steps, which leaves room for pictures of `MAX_PICTURE_SIDE`.
    x: u16,
    y: u16,
}

impl Sprite {
    /// The share of a point's light that falls on its middle pixel.
    pub const PEAK: f32 = 1.0 / (std::f32::consts::TAU * POINT_SPREAD * POINT_SPREAD);

    /// Packs four places that are given in pixels.
    #[inline(always)]
    pub fn places(x: f32x4, y: f32x4) -> i32x4 {
        let steps = |pixels: f32x4| {
            let steps = pixels * all(STEPS as f32) - all(0.5);
            nearest(steps.fast_max(f32x4::ZERO).fast_min(all(65_535.0)))
        };
        steps(x) | steps(y) << 16
    }

    #[inline(always)]
    pub fn new(peak: f32x4, place: u32) -> Self {
        let mut words: [u32; 4] = cast(peak);
        words[3] = place;
        cast(words)
    }

    /// The same light, so many pixels away.
    pub fn shifted(self, offset: Vec2) -> Self {
        let shift =
            |steps: u16, pixels: f32| steps.saturating_add_signed((pixels * STEPS as f32) as i16);
        Self { x: shift(self.x, offset.x), y: shift(self.y, offset.y), ..self }
    }

    #[inline(always)]
    fn pixel(&self) -> (usize, usize) {
        (usize::from(self.x) / STEPS, usize::from(self.y) / STEPS)
    }

    /// Whether a point's stamp would lie within a picture.
    #[inline(always)]
    fn fits(&self, (width, height): (usize, usize)) -> bool {
        let (x, y) = self.pixel();
        x >= 1 && x + 3 <= width && y >= 1 && y + 2 <= height
    }
}

#[derive(Clone, Default)]
struct Band {
    points: Vec<Sprite>,
    /// Each with its standard deviation, in pixels.
    knots: Vec<(Sprite, f32)>,
}

/// The weights, out of 256, of a point's three rows of four pixels, two pixels to a vector.
type Stamp = [[u16x8; 2]; 3];

/// Every sprite of one picture.
#[derive(Default)]
pub(super) struct Sprites {
    bands: Vec<Band>,
    /// One for each place within a pixel.
    stamps: Vec<Stamp>,
    width: usize,
    height: usize,
    points_left: usize,
    knot_area_left: f32,
}

/// What sprites are stamped on.
pub(super) struct Backdrop<'a> {
    /// These rows of the picture. The parts of sprites that lie on others are left out.
    pub pixels: &'a mut [u32],
    pub rows: Range<usize>,
    pub grid: Grid,
    /// For each cell, the light that would take a pixel there half way to white.
    pub half_whites: &'a [f32],
    /// Whether light is drawn as ink.
    pub is_paper: bool,
}

impl Backdrop<'_> {
    #[inline(always)]
    fn half_white(&self, sprite: &Sprite) -> f32 {
        let (x, y) = sprite.pixel();
        self.half_whites[self.grid.nearest(y) * self.grid.columns + self.grid.nearest(x)]
    }

    #[inline(always)]
    fn add(&mut self, start: usize, light: u8x16) {
        if let Some(four) =
            self.pixels.get_mut(start..).and_then(|rest| rest.first_chunk_mut::<4>())
        {
            let old: u8x16 = cast(*four);
            *four = cast(if self.is_paper {
                old.saturating_sub(light)
            } else {
                old.saturating_add(light)
            });
        }
    }
}

fn stamp_at(place: usize) -> Stamp {
    let weight = |pixel: usize, step: usize| {
        let offset = pixel as f32 - 0.5 - (step as f32 + 0.5) / STEPS as f32;
        exponential(-0.5 * offset * offset / (POINT_SPREAD * POINT_SPREAD))
    };
    let mut stamp = [[[0; 4]; 4]; 3];
    for (index, pixel) in stamp.as_flattened_mut().iter_mut().enumerate() {
        let share = weight(index % 4, place % STEPS) * weight(index / 4, place / STEPS);
        pixel[..3].fill((256.0 * share + 0.5) as u16);
    }
    cast(stamp)
}

impl Sprites {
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

    #[inline(always)]
    pub fn add_point(&mut self, sprite: Sprite) -> Result<()> {
        if sprite.fits((self.width, self.height)) && self.points_left > 0 {
            self.points_left -= 1;
            push(&mut self.bands[sprite.pixel().1 / BAND].points, sprite)?;
        }
        Ok(())
    }

    pub fn add_knot(&mut self, sprite: Sprite, spread: f32) -> Result<()> {
        if sprite.fits((self.width, self.height)) && self.knot_area_left > 0.0 {
            self.knot_area_left -= 20.0 * spread * spread;
            push(&mut self.bands[sprite.pixel().1 / BAND].knots, (sprite, spread))?;
        }
        Ok(())
    }

    /// Draws a band's points, which may reach into the bands on either side.
    #[inline(never)]
    pub fn draw_points(&self, band: usize, backdrop: &mut Backdrop) {
        let near = backdrop.rows.start.saturating_sub(POINT_REACH)..backdrop.rows.end + POINT_REACH;
        for sprite in self.bands[band].points.iter().filter(|point| near.contains(&point.pixel().1))
        {
            let (half_white, green) = (backdrop.half_white(sprite), sprite.peak[1]);
            if green > half_white {
                // The tone curve flattens a bright star's middle, which widens it.
                self.draw_knot(sprite, 0.85 * POINT_SPREAD, backdrop);
                continue;
            }
            let peak: f32x4 = cast(cast::<_, i32x4>(*sprite) & i32x4::new([-1, -1, -1, 0]));
            let peak = if backdrop.is_paper {
                (all(1.9 * green) - peak).fast_max(f32x4::ZERO) * all(0.7)
            } else {
                peak
            };
            let levels = nearest((peak * all(255.0 / (green + half_white))).fast_min(all(255.0)));
            let levels: u16x8 = cast(i16x8::from_i32x8_saturate(cast::<_, i32x8>([levels; 2])));
            let stamp =
                &self.stamps[usize::from(sprite.y) % STEPS * STEPS + usize::from(sprite.x) % STEPS];
            let (x, y) = sprite.pixel();
            // A row before the backdrop's first comes out past its end.
            let start =
                ((y - 1) * self.width + x - 1).wrapping_sub(backdrop.rows.start * self.width);
            let mut row = |row: usize| {
                let (left, right): (u16x8, u16x8) =
                    ((levels * stamp[row][0]) >> 8, (levels * stamp[row][1]) >> 8);
                backdrop.add(
                    start.wrapping_add(row * self.width),
                    u8x16::narrow_i16x8(cast(left), cast(right)),
                );
            };
            row(0);
            row(1);
            row(2);
        }
    }

    /// The same for its knots.
    #[inline(never)]
    pub fn draw_knots(&self, band: usize, backdrop: &mut Backdrop) {
        for (sprite, spread) in &self.bands[band].knots {
            self.draw_knot(sprite, *spread, backdrop);
        }
    }

    /// A knot draws the pixels toward its own hue, since adding pink to a blue arm gives white.
    fn draw_knot(&self, sprite: &Sprite, spread: f32, backdrop: &mut Backdrop) {
        let [red, green, blue] = sprite.peak;
        let strongest = red.max(blue);
        let contrast = strongest / backdrop.half_white(sprite);
        if contrast < FAINTEST_KNOT {
            return;
        }
        let [middle_x, middle_y] =
            [sprite.x, sprite.y].map(|steps| (f32::from(steps) + 0.5) / STEPS as f32);
        let hue =
            [red, green, blue].map(|light| (light / strongest).min(1.0)).map(
                |share| match backdrop.is_paper {
                    true => all(215.0 * share * share * share),
                    false => all(255.0 * (0.2 + 0.8 * share)),
                },
            );
        // The middle of a bright one is saturated.
        let saturated = all(if backdrop.is_paper { 0.0 } else { 255.0 });
        let reach = spread * (1.6 + 1.2 * contrast.sqrt()).min(4.5);
        let span = |middle: f32, count: usize| {
            (middle - reach + 0.5) as usize..((middle + reach + 0.5) as usize).min(count)
        };
        // A Moffat profile, whose soft wings are brought to nothing at the reach.
        let (narrowness, per_reach) = (all(0.3 / (spread * spread)), all(1.0 / (reach * reach)));
        let (rows, top) = (span(middle_y, backdrop.rows.end), backdrop.rows.start);
        for first in span(middle_x, self.width).step_by(4) {
            // At the edge of the picture, four pixels begin with some that have been drawn.
            let x = first.min(self.width - 4);
            let columns = all(x as f32) + f32x4::new([0.5, 1.5, 2.5, 3.5]);
            let across = columns - all(middle_x);
            let contrast = all(contrast) & columns.simd_gt(all(first as f32));
            for y in rows.start.max(top)..rows.end {
                let Some(four) =
                    backdrop.pixels[(y - top) * self.width + x..].first_chunk_mut::<4>()
                else {
                    return;
                };
                let down = all(y as f32 + 0.5 - middle_y);
                let squared = across * across + down * down;
                let light = contrast * (all(1.0) - squared * per_reach).fast_max(f32x4::ZERO);
                let falloff = all(1.0) + squared * narrowness;
                let share = light / (light + falloff * falloff);
                let (white, old) = (share * share * share * all(0.55), cast::<_, i32x4>(*four));
                let level = |channel: usize| {
                    let old = f32x4::from_i32x4((old >> (8 * channel as u32)) & i32x4::splat(255));
                    let own = hue[channel] + (saturated - hue[channel]) * white;
                    nearest(old + (own - old) * share) << (8 * channel as u32)
                };
                *four = cast(level(0) | level(1) | level(2) | i32x4::splat(255 << 24));
            }
        }
    }
}
