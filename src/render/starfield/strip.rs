//! Draws the layers of a strip of the picture's rows. Strips can be drawn on separate threads, and
//! no pixel depends on where they part.

use super::dust::Dust;
use super::extinction::Extinction;
use super::grid::Grid;
use super::sprites::{BAND, Backdrop, Sprites};
use super::tone::{self, Medium, ToneMapper};
use super::upsample::Upsampler;
use crate::bodies::Color;
use crate::error::Result;
use std::ops::Range;

/// What all strips are drawn from.
pub(super) struct Layers<'a> {
    pub grid: &'a Grid,
    pub tones: &'a ToneMapper,
    pub sprites: &'a Sprites,
    pub dust: &'a Dust,
    pub background: Color,
}

#[derive(Clone, Default)]
pub(super) struct Strip {
    rows: Range<usize>,
    upsampler: Upsampler,
    extinction: Extinction,
}

impl Strip {
    /// Makes room for these `rows` of a picture in which a scale length spans `scale` pixels.
    pub fn start(&mut self, grid: &Grid, scale: f32, rows: Range<usize>) -> Result<()> {
        self.rows = rows.clone();
        self.upsampler.start(grid, rows.start)?;
        self.extinction.start(grid, scale, rows)
    }

    /// Draws the layers band by band, while the pixels are in the cache. A sprite reaches into the
    /// bands on either side, so each layer runs one band behind the last.
    #[inline(never)]
    pub fn draw(&mut self, layers: &Layers, pixels: &mut [u32]) {
        let Layers { grid, tones, sprites, dust, background } = *layers;
        let (medium, Range { start: top, end: bottom }) =
            (Medium::of(background), self.rows.clone());
        self.extinction.clear();
        dust.splat(&mut self.extinction);

        let mut backdrop = Backdrop {
            pixels,
            rows: top..bottom,
            grid: *grid,
            half_whites: &tones.half_whites,
            is_paper: medium == Medium::Paper,
        };
        let bands = (top / BAND).saturating_sub(1)..grid.height.min(bottom + BAND).div_ceil(BAND);
        let rows =
            |band: usize| (band * BAND).clamp(top, bottom)..((band + 1) * BAND).clamp(top, bottom);
        let span =
            |rows: Range<usize>| (rows.start - top) * grid.width..(rows.end - top) * grid.width;
        for lead in bands.start..bands.end + 3 {
            let behind = |lag: usize| lead.checked_sub(lag).filter(|band| bands.contains(band));
            let pixels = &mut backdrop.pixels[span(rows(lead))];
            self.upsampler.write(grid, &tones.shades, rows(lead).start, pixels);
            if let Some(band) = behind(1) {
                sprites.draw_points(band, &mut backdrop);
            }
            for y in behind(2).map_or(0..0, rows) {
                self.extinction.dim_row(y, &mut backdrop.pixels[span(y..y + 1)]);
            }
            if let Some(band) = behind(3) {
                sprites.draw_knots(band, &mut backdrop);
            }
        }
        tone::composite_over(background, backdrop.pixels);
    }
}
