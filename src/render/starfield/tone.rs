//! Tone mapping: from the light in each cell to its colour, on a dark sky or on paper.

use super::blur::MAX_REACH;
use super::bulge;
use super::disc::Disc;
use super::glow::Blend;
use super::grid::{Grid, MARGIN};
use super::palette::{BULGE_BLUE, DARK_MATTER, EXPOSURE, PRIMARIES};
use super::upsample::{FRACTION_BITS, Shade};
use crate::bodies::Color;
use crate::error::{Result, resize};
use crate::math::lanes::{all, nearest};
use crate::parallel;
use crate::render::canvas::mix;
use crate::render::style::{is_light, premultiplied};
use bytemuck::{cast, cast_slice_mut};
use glam::Vec2;
use wide::{f32x4, i16x8, i32x4, i32x8};

/// Less light than this would not raise a pixel by one level.
const DARK: f32 = 4e-5;
/// The light that takes a dark pixel half way to white.
const DARK_HALF_WHITE: f32 = 3.2;
/// A channel of a shade, at its brightest.
const FULL: f32 = (255 << FRACTION_BITS) as f32;

/// What a galaxy is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Medium {
    /// Light is added to this colour, whose channels are from 0 to 1.
    Sky([f32; 3]),
    /// Light is ink on white.
    Paper,
}

impl Medium {
    pub fn of(background: Color) -> Self {
        let [red, green, blue, alpha] = background.0;
        match is_light(background) {
            true => Self::Paper,
            false if alpha < 255 => Self::Sky([0.0; 3]),
            false => Self::Sky([red, green, blue].map(|level| f32::from(level) / 255.0)),
        }
    }
}

/// What is tone mapped.
pub(super) struct Light<'a> {
    pub grid: &'a Grid,
    pub glow: Blend<'a>,
    pub dark_matter: Option<Blend<'a>>,
    pub discs: &'a [Disc],
    pub medium: Medium,
}

/// Room for one thread's work on a row of cells.
#[derive(Clone, Default)]
struct Lines {
    padded: Vec<f32x4>,
    glow: Vec<f32x4>,
    dark_matter: Vec<f32x4>,
    /// For each four cells, the bulges' light and its moment.
    bulges: Vec<f32x4>,
}

/// The colour of each cell, and what the layers over it need to know.
#[derive(Default)]
pub(super) struct ToneMapper {
    lines: Vec<Lines>,
    pub shades: Vec<Shade>,
    /// The light that would take a pixel half way to white.
    pub half_whites: Vec<f32>,
    /// The mean distance of the light toward the viewer, in cells.
    depths: Vec<f32>,
}

impl ToneMapper {
    /// Colours the cells that the picture covers, in so many `parts`, which do not change the result.
    #[inline(never)]
    pub fn map(&mut self, light: &Light, parts: usize) -> Result<()> {
        let (len, columns) = (light.grid.len(), light.grid.columns);
        resize(&mut self.shades, len, [0; 4])?;
        resize(&mut self.half_whites, len, 0.0)?;
        resize(&mut self.depths, len, 0.0)?;
        resize(&mut self.lines, parts, Lines::default())?;
        for Lines { padded, glow, dark_matter, bulges } in &mut self.lines {
            for line in [padded, glow, dark_matter, bulges] {
                resize(line, columns + 2 * MAX_REACH, f32x4::ZERO)?;
            }
        }
        let rows = (light.grid.rows - 2 * MARGIN).div_ceil(parts);
        let covered = MARGIN * columns..len - MARGIN * columns;
        let parts = self.shades[covered.clone()]
            .chunks_mut(rows * columns)
            .zip(self.half_whites[covered.clone()].chunks_mut(rows * columns))
            .zip(self.depths[covered].chunks_mut(rows * columns))
            .zip(self.lines.iter_mut().enumerate());
        parallel::for_each(parts, |(((shades, half_whites), depths), (part, lines))| {
            for row in 0..shades.len() / columns {
                let cells = row * columns..(row + 1) * columns;
                let out = (
                    &mut shades[cells.clone()],
                    &mut half_whites[cells.clone()],
                    &mut depths[cells],
                );
                light.map_row(MARGIN + part * rows + row, lines, out);
            }
        });
        Ok(())
    }

    /// At the point of the picture that is nearest to `place` on the grid: the mean distance of the
    /// light toward the viewer, and its brightness, in units of the tone curve's softening.
    #[inline]
    pub fn light_at(&self, grid: &Grid, place: Vec2) -> (f32, f32) {
        let place = place.max(Vec2::splat(MARGIN as f32)).min(grid.limit() - MARGIN as f32);
        let corner = place.as_ivec2();
        let (first, share) =
            (corner.y as usize * grid.columns + corner.x as usize, place - corner.as_vec2());
        let bilinear = |values: &[f32]| {
            let along = |at: usize| values[at] + (values[at + 1] - values[at]) * share.x;
            along(first) + (along(first + grid.columns) - along(first)) * share.y
        };
        (bilinear(&self.depths), (bilinear(&self.half_whites) - DARK_HALF_WHITE) / 4.9)
    }
}

impl Light<'_> {
    #[inline(never)]
    fn map_row(
        &self,
        y: usize,
        lines: &mut Lines,
        (shades, half_whites, depths): (&mut [Shade], &mut [f32], &mut [f32]),
    ) {
        let (grid, medium) = (self.grid, self.medium);
        self.glow.row(grid, y, &mut lines.padded, &mut lines.glow[..grid.columns]);
        if let Some(blend) = &self.dark_matter {
            blend.row(grid, y, &mut lines.padded, &mut lines.dark_matter[..grid.columns]);
        }
        let bulges = lines.bulges[..grid.columns / 2].as_chunks_mut().0;
        bytemuck::fill_zeroes(bulges);
        self.discs.iter().for_each(|disc| bulge::add_to_row(grid, disc, y, bulges));

        let glow = lines.glow.as_chunks::<4>().0;
        let dark_matter = self.dark_matter.as_ref().map(|_| lines.dark_matter.as_chunks::<4>().0);
        let shades = cast_slice_mut::<_, [Shade; 4]>(shades);
        let (half_whites, depths) = (half_whites.as_chunks_mut().0, depths.as_chunks_mut().0);
        let empty = tone_map([f32x4::ZERO; 3], f32x4::ZERO, medium);
        for group in MARGIN / 4..(grid.columns - MARGIN) / 4 {
            let [old, blue, young, moment] = f32x4::transpose(glow[group]);
            let [bulge, bulge_moment] = bulges[group];
            let (old, blue) = (old + bulge, blue + bulge * all(BULGE_BLUE));
            depths[group] = ((moment + bulge_moment) / (old + all(1e-9))).to_array();
            let dark = dark_matter.map_or(f32x4::ZERO, |cells| f32x4::transpose(cells[group])[0]);
            // A wide screen is mostly empty sky.
            (shades[group], half_whites[group]) = match (old + dark).simd_gt(all(DARK)).any() {
                true => tone_map([old, blue, young], dark, medium),
                false => empty,
            };
        }
    }
}

/// The colours and half whites of four cells, from the first three lanes of their light. The curve
/// is asinh of the mean of the channels, which keeps the hue (Lupton et al. 2004).
#[inline(always)]
fn tone_map(lanes: [f32x4; 3], dark: f32x4, medium: Medium) -> ([Shade; 4], [f32; 4]) {
    let channel = |at: usize| {
        lanes[0] * all(PRIMARIES[0][at])
            + lanes[1] * all(PRIMARIES[1][at])
            + lanes[2] * all(PRIMARIES[2][at])
            + dark * all(DARK_MATTER[at])
    };
    let (red, green, blue) = (channel(0), channel(1), channel(2));
    let mean = (red + green + blue) * all(1.0 / 3.0) + all(1e-9);
    let light = mean * all(EXPOSURE);
    let hypotenuse = (all(1.0) + light * light).sqrt();
    // White is a light of 41.
    let value = (log2(light + hypotenuse) * all(1.0 / 6.35)).fast_min(all(1.0));
    // A shoulder leaves more of the range to the arms, and less to the bulge.
    let shown = value + value * (all(1.0) - value) * all(0.8);
    // A toe shows faint tidal tails.
    let shown = shown + (all(1.0) - shown) * value / (value + all(0.05)) * all(0.06);
    let [red, green, blue] = match medium {
        Medium::Sky(sky) => {
            // Bright light pales, at least enough that no channel clips and turns its hue.
            let wanted = shown * (all(0.9) - all(0.6) * value * value * value);
            let excess = (red.fast_max(blue) - mean).fast_max(all(1e-12));
            let tint = (wanted * excess).fast_min((all(1.04) - shown) * mean) / (mean * excess);
            let grey = shown - tint * mean;
            let level = |channel: f32x4, sky: f32| {
                (all(sky * FULL) + (channel * tint + grey) * all((1.0 - sky) * FULL))
                    .fast_min(all(FULL))
            };
            [level(red, sky[0]), level(green, sky[1]), level(blue, sky[2])]
        }
        Medium::Paper => {
            // Ink absorbs the channels that the light lacks, by Beer and Lambert's law.
            let per_mean = all(1.0) / mean;
            // The faintest glow is left out, or the edge of the picture would show on the page.
            let shown = (shown - all(0.015)).fast_max(f32x4::ZERO);
            let level = |channel: f32x4| {
                let absorbance = (all(2.5) - channel * per_mean * all(1.58)).fast_max(all(0.15));
                decay(shown * (absorbance + value * value * value * value * all(0.7))) * all(FULL)
            };
            [level(red), level(green), level(blue)]
        }
    };
    let cells = f32x4::transpose([red, green, blue, all(FULL)]);
    let pack =
        |a: f32x4, b: f32x4| i16x8::from_i32x8_saturate(cast::<_, i32x8>([nearest(a), nearest(b)]));
    let half_white = hypotenuse * all(4.9) + all(DARK_HALF_WHITE - 4.9);
    (cast([pack(cells[0], cells[1]), pack(cells[2], cells[3])]), half_white.to_array())
}

/// Puts a galaxy that was drawn on black or on white over its background, as premultiplied pixels.
#[inline(never)]
pub(super) fn composite_over(background: Color, pixels: &mut [u32]) {
    let (behind, is_paper) = (premultiplied(background), is_light(background));
    if background == Color::WHITE || !is_paper && background.0[3] == 255 {
        return;
    }
    for pixel in pixels {
        let [red, green, blue, _] = pixel.to_le_bytes();
        // The least opacity that could have given this colour.
        let (white, opacity) = match is_paper {
            true => (red.min(green).min(blue), 255 - red.min(green).min(blue)),
            false => (0, red.max(green).max(blue)),
        };
        let own = [red - white, green - white, blue - white, opacity];
        let left = mix(0, behind, (255 - u32::from(opacity)) * 256 / 255).to_le_bytes();
        *pixel = u32::from_le_bytes(std::array::from_fn(|channel| {
            own[channel].saturating_add(left[channel])
        }));
    }
}

/// e^−x, within 0.02, for x of 0 or more.
#[inline]
fn decay(x: f32x4) -> f32x4 {
    let root = (all(1.0) - x * all(0.117)).fast_max(f32x4::ZERO);
    let fourth = (root * root) * (root * root);
    fourth * fourth
}

/// The logarithm to base 2, within 0.001, and exact at 1.
#[inline]
fn log2(x: f32x4) -> f32x4 {
    let bits: i32x4 = cast(x);
    let exponent = f32x4::from_i32x4((bits >> 23) - i32x4::splat(127));
    let fraction =
        f32x4::from_i32x4(bits & i32x4::splat(0x007f_ffff)) * all(1.0 / (1 << 23) as f32);
    exponent + fraction * (all(1.4235) + fraction * (all(-0.5877) + fraction * all(0.1642)))
}
