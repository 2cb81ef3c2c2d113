//! From gathered starlight to a colour for each cell: glow, dust, the bulge and tone mapping.

use super::blur::{Gaussian, MAX_REACH};
use super::disc::Disc;
use super::grid::{Grid, MARGIN};
use super::palette::EXPOSURE;
use super::upsample::{FRACTION_BITS, Shade};
use crate::error::{Result, resize};
use crate::math::lanes::{all, nearest};
use bytemuck::{cast, cast_slice_mut};
use glam::{Vec2, vec2};
use wide::{f32x4, i16x8, i32x4, i32x8};

/// The wide glow is blurred on a grid this many times coarser.
const COARSE: usize = 4;
/// The standard deviation of the wide glow, in disc scale lengths.
const WIDE_SPREAD: f32 = 0.25;
/// Dust lies this much nearer the centre than the ridge of young stars, on the arm's inner edge.
const DUST_SHRINK: f32 = 0.96;
/// Beyond this many scale lengths, neither a bulge nor dust shows.
const REACH: f32 = 7.0;
/// Less light than this would not raise a pixel by one level.
const DARK: f32 = 4e-5;
/// The half_white where there is no light.
const DARK_HALF_WHITE: f32 = 3.2;
/// A channel of a shade, at its brightest.
const FULL: f32 = (255 << FRACTION_BITS) as f32;

/// The buffers of the smooth layers.
#[derive(Default)]
pub(super) struct Shader {
    coarse: Vec<f32x4>,
    wide: Vec<f32x4>,
    /// Red, green and blue of the glow, and how far the dust stands above its surroundings.
    glow: Vec<f32x4>,
    /// Room for one row.
    line: Vec<f32x4>,
    /// For each four cells of one row: the optical depth of dust, and the bulges' light.
    depths: Vec<f32x4>,
    bulges: Vec<f32x4>,
    pub shades: Vec<Shade>,
    pub half_whites: Vec<f32>,
}

impl Shader {
    /// Makes the glow, which is a blend of a fine blur of `cells` and a wide one.
    /// `scale` is the cells in a disc's scale length, and `detail`, from 0 to 1, says how far
    /// the fine blur can be trusted.
    #[inline(never)]
    pub fn blur(
        &mut self,
        grid: &Grid,
        cells: &[f32x4],
        fine: &Gaussian,
        scale: f32,
        detail: f32,
    ) -> Result<()> {
        resize(&mut self.line, grid.columns + 2 * MAX_REACH, f32x4::ZERO)?;
        resize(&mut self.glow, grid.len(), f32x4::ZERO)?;
        self.blur_wide(grid, cells, WIDE_SPREAD * scale / COARSE as f32)?;
        let (columns, last) = (grid.columns / COARSE, grid.rows / COARSE - 1);
        let light = |share: f32| f32x4::new([share, share, share, 0.0]);
        let (of_fine, of_wide) = (light(0.25 + 0.25 * detail), light(0.75 - 0.25 * detail));
        let of_ridge = f32x4::new([0.0, 0.0, 0.0, detail]);
        for (y, glow) in self.glow.chunks_exact_mut(grid.columns).enumerate().skip(COARSE / 2) {
            fine.blur_row(cells, y, &mut self.line, glow);
            let (top, within) = ((y - COARSE / 2) / COARSE, (y - COARSE / 2) % COARSE);
            let (above, below) =
                (&self.wide[top * columns..], &self.wide[last.min(top + 1) * columns..]);
            let down = all((within as f32 + 0.5) / COARSE as f32);
            let mut wides =
                above.iter().zip(below).map(|(&above, &below)| above + (below - above) * down);
            let mut left = wides.next().unwrap_or_default();
            for (four, right) in
                glow[COARSE / 2..].as_chunks_mut::<COARSE>().0.iter_mut().zip(wides)
            {
                for (cell, across) in four.iter_mut().zip([0.125, 0.375, 0.625, 0.875]) {
                    let wide = left + (right - left) * all(across);
                    let ridge = ((*cell - wide) / (wide + all(0.002)))
                        .fast_max(f32x4::ZERO)
                        .fast_min(all(1.0));
                    *cell = *cell * of_fine + wide * of_wide + ridge * of_ridge;
                }
                left = right;
            }
        }
        Ok(())
    }

    fn blur_wide(&mut self, grid: &Grid, cells: &[f32x4], spread: f32) -> Result<()> {
        let (columns, len) = (grid.columns / COARSE, grid.len() / (COARSE * COARSE));
        self.coarse.clear();
        resize(&mut self.coarse, len, f32x4::ZERO)?;
        resize(&mut self.wide, len, f32x4::ZERO)?;
        for (y, row) in cells.chunks_exact(grid.columns).enumerate() {
            for (sum, &[a, b, c, d]) in
                self.coarse[y / COARSE * columns..].iter_mut().zip(row.as_chunks().0)
            {
                *sum += ((a + b) + (c + d)) * all(1.0 / 16.0);
            }
        }
        // Summing and interpolating spread the light by a quarter of a coarse cell squared.
        let kernel = Gaussian::new(spread * spread - 0.25);
        for (y, row) in self.wide.chunks_exact_mut(columns).enumerate() {
            kernel.blur_row(&self.coarse, y, &mut self.line, row);
        }
        Ok(())
    }

    /// Colours the cells that the picture covers. `sky` is the colour of no light, from 0 to 1.
    #[inline(never)]
    pub fn shade(&mut self, grid: &Grid, discs: &[Disc], sky: [f32; 3]) -> Result<()> {
        resize(&mut self.shades, grid.len(), [0; 4])?;
        resize(&mut self.half_whites, grid.len(), 0.0)?;
        resize(&mut self.depths, grid.columns / 4, f32x4::ZERO)?;
        resize(&mut self.bulges, grid.columns / 4, f32x4::ZERO)?;
        let empty = (
            [[sky[0], sky[1], sky[2], 1.0].map(|level| (level * FULL + 0.5) as i16); 4],
            [DARK_HALF_WHITE; 4],
        );
        for y in MARGIN..grid.rows - MARGIN {
            self.depths.fill(f32x4::ZERO);
            self.bulges.fill(f32x4::ZERO);
            discs.iter().for_each(|disc| self.add_dust_and_bulge(grid, disc, y));
            let row = y * grid.columns..(y + 1) * grid.columns;
            let glow = self.glow[row.clone()].as_chunks::<4>().0;
            let shades = cast_slice_mut::<_, [Shade; 4]>(&mut self.shades[row.clone()]);
            let half_whites = self.half_whites[row].as_chunks_mut::<4>().0;
            for group in MARGIN / 4..(grid.columns - MARGIN) / 4 {
                let ([a, b, c, d], bulge) = (glow[group], self.bulges[group]);
                // A wide screen is mostly empty sky.
                (shades[group], half_whites[group]) =
                    match ((a + b) + (c + d) + bulge).simd_gt(all(DARK)).any() {
                        true => tone_map(glow[group], self.depths[group], bulge, sky),
                        false => empty,
                    };
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn add_dust_and_bulge(&mut self, grid: &Grid, disc: &Disc, y: usize) {
        let Some(center) = disc.center else { return };
        let scale = disc.scale / grid.cell as f32;
        let down = y as f32 - center.y;
        if down.abs() > REACH * scale {
            return;
        }
        let group_at = |x: f32| ((x / 4.0) as usize).clamp(MARGIN / 4, (grid.columns - MARGIN) / 4);
        // A core narrower than a cell is spread over one, and keeps its light.
        let blur = 0.1 / (scale * scale);
        let (halo, core) = (0.16 + blur, 0.0081 + blur);
        let (halo_peak, core_peak) = (0.5 * 0.16 / halo, 1.5 * 0.0081 / core);

        let source = |place: f32x4, middle: f32, limit: f32| {
            let place = all(middle) + (place - all(middle)) * all(1.0 / DUST_SHRINK);
            let place = place.fast_max(all(2.0)).fast_min(all(limit - 2.0));
            (nearest(place.floor()).to_array(), place - place.floor())
        };
        let ([top, ..], lower) = source(all(y as f32), center.y, grid.limit().y);
        let (above, below) = self.glow[top as usize * grid.columns..].split_at(grid.columns);
        for group in group_at(center.x - REACH * scale)..group_at(center.x + REACH * scale + 4.0) {
            let x = all(4.0 * group as f32) + f32x4::new([0.0, 1.0, 2.0, 3.0]);
            let across = (x - all(center.x)) * all(1.0 / scale);
            let along = |axis: Vec2| across * all(axis.x) + all(down / scale * axis.y);
            let (major, minor) = (along(disc.major), along(vec2(-disc.major.y, disc.major.x)));
            let squared =
                |flatness: f32| major * major + minor * minor * all(1.0 / (flatness * flatness));

            let bulge = squared(0.6 + 0.4 * disc.flatness);
            let outer = all(halo) / (all(halo) + bulge);
            let inner = all(core) / (all(core) + bulge);
            let fade = (all(1.0) - bulge * all(1.0 / (REACH * REACH))).fast_max(f32x4::ZERO);
            self.bulges[group] +=
                (outer * outer * all(halo_peak) + inner * inner.sqrt() * all(core_peak)) * fade;

            let (lefts, right) = source(x, center.x, grid.limit().x);
            let ridge = |row: &[f32x4]| {
                let at = |offset: usize| {
                    f32x4::new(lefts.map(|left| row[left as usize + offset].as_array()[3]))
                };
                at(0) + (at(1) - at(0)) * right
            };
            let ridge = ridge(above) + (ridge(below) - ridge(above)) * lower;
            self.depths[group] +=
                ridge * all(2.4) * decay(squared(disc.flatness.max(0.15)) * all(1.0 / 14.0)) * fade;
        }
    }
}

/// The colours and half_whites of four cells. The curve is an astronomer's: asinh of the mean of the
/// channels, which keeps the hue (Lupton et al. 2004).
#[inline(always)]
fn tone_map(glow: [f32x4; 4], depth: f32x4, bulge: f32x4, sky: [f32; 3]) -> ([Shade; 4], [f32; 4]) {
    let [red, green, blue, _] = f32x4::transpose(glow);
    let clear = decay(depth);
    let red = red * decay(depth * all(0.8)) + bulge;
    let green = green * clear + bulge * all(0.78);
    let blue = blue * decay(depth * all(1.2)) + bulge * all(0.5);
    let mean = (red + green + blue) * all(1.0 / 3.0) + all(1e-9);
    let light = mean * all(EXPOSURE);
    let hypotenuse = (all(1.0) + light * light).sqrt();
    // White is a light of 42.
    let value = (log2(light + hypotenuse) * all(1.0 / 6.3925)).fast_min(all(1.0));
    // Close to the power 0.85 of each channel, which also pales it a little.
    let shown = all(0.45) * value + all(0.55) * (value * value.sqrt()).sqrt();
    let grey = shown * (all(0.14) + all(0.51) * value * value * value);
    let tint = (shown - grey) / mean;
    let level = |channel: f32x4, sky: f32| {
        (all(sky * FULL) + (channel * tint + grey) * all((1.0 - sky) * FULL)).fast_min(all(FULL))
    };
    let cells = f32x4::transpose([
        level(red, sky[0]),
        level(green, sky[1]),
        level(blue, sky[2]),
        all(FULL),
    ]);
    let pack =
        |a: f32x4, b: f32x4| i16x8::from_i32x8_saturate(cast::<_, i32x8>([nearest(a), nearest(b)]));
    let half_white =
        (hypotenuse * all(4.9) + all(DARK_HALF_WHITE - 4.9)) / clear.fast_max(all(0.05));
    (cast([pack(cells[0], cells[1]), pack(cells[2], cells[3])]), half_white.to_array())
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
