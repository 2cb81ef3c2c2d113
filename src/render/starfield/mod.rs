//! Draws galaxies.
//!
//! Almost all of a galaxy's light is smooth, so it is splatted, blurred and tone mapped on a coarse
//! grid, and then upsampled. Only resolved stars and nebulae are drawn at full size, as sprites.

mod blur;
mod disc;
mod grid;
mod palette;
mod shade;
mod splat;
mod sprites;
mod upsample;

use super::camera::Projection;
use super::canvas::{Canvas, mix};
use super::style::{is_light, premultiplied};
use super::world::World;
use crate::bodies::{Color, PackedStar};
use crate::error::{Result, reserve, resize};
use crate::galaxy::{GalaxyLook, StarRange};
use crate::math::quick::power;
use blur::Gaussian;
use disc::{Disc, pixels_in_scale_length};
use grid::Grid;
use palette::Palette;
use shade::Shader;
use splat::Splatter;
use sprites::{BAND, Backdrop, Sprites};
use upsample::Upsampler;
use wide::f32x4;

/// Rows are written four pixels at a time, so the buffer needs this many after the last.
pub(super) const SPARE_PIXELS: usize = 4;

/// The buffers for drawing galaxies.
#[derive(Default)]
pub(super) struct Starfield {
    discs: Vec<Disc>,
    cells: Vec<f32x4>,
    palette: Option<Box<Palette>>,
    shader: Shader,
    upsampler: Upsampler,
    sprites: Sprites,
}

/// The galaxies of a simulation, and their stars.
pub(super) struct Sky<'a> {
    pub galaxies: &'a [GalaxyLook],
    pub members: &'a [StarRange],
    pub stars: &'a [PackedStar],
    pub world: &'a dyn World,
}

impl Starfield {
    /// Fills the whole canvas, unless there is no star to draw; says which.
    #[inline(never)]
    pub fn draw(
        &mut self,
        sky: &Sky,
        projection: &Projection,
        background: Color,
        canvas: &mut Canvas,
    ) -> Result<bool> {
        let with_stars = || {
            sky.galaxies
                .iter()
                .zip(sky.members)
                .enumerate()
                .filter(|(_, (_, members))| members.count > 0)
        };
        // The galaxy with the most stars sets how fine the grid and the blurs are.
        let Some((largest, (galaxy, members))) =
            with_stars().max_by_key(|(_, (_, members))| members.count)
        else {
            return Ok(false);
        };
        let grid =
            Grid::new(canvas.width, canvas.height, pixels_in_scale_length(galaxy, projection));
        let largest = Disc::new(largest, galaxy, members, projection, &grid);
        self.discs.clear();
        reserve(&mut self.discs, sky.galaxies.len())?;
        self.discs.extend(with_stars().map(|(index, (galaxy, members))| {
            Disc::new(index, galaxy, members, projection, &grid)
        }));

        self.gather(sky, &grid, canvas)?;
        let scale = largest.scale / grid.cell as f32;
        // The fewer the stars, the more the glow is smoothed, so that it stays free of blotches.
        let spread = (0.052 * power(1e5 / largest.count as f32, 0.26)).clamp(0.036, 0.15) * scale;
        // Enlarging spreads light by a sixth of a cell squared. With no blur at all, cells show.
        let fine = Gaussian::new(
            (spread * spread - splat::deposit_variance(&largest) - 1.0 / 6.0).max(0.2),
        );
        // With cells too large to show a dust lane, or stars too few, detail is only blotches.
        let detail = (scale / 4.0).min((largest.count as f32 / 60_000.0).sqrt()).min(1.0);
        self.shader.blur(&grid, &self.cells, &fine, scale, detail)?;

        let is_night = background.0[3] == 255 && !is_light(background);
        let night = [0, 1, 2]
            .map(|channel| if is_night { f32::from(background.0[channel]) / 255.0 } else { 0.0 });
        self.shader.shade(&grid, &self.discs, night)?;
        self.compose(&grid, canvas)?;
        if !is_night {
            composite_over(background, canvas);
        }
        Ok(true)
    }

    fn gather(&mut self, sky: &Sky, grid: &Grid, canvas: &Canvas) -> Result<()> {
        self.cells.clear();
        resize(&mut self.cells, grid.len(), f32x4::ZERO)?;
        self.sprites.start(canvas.width, canvas.height)?;
        let screen_area = (canvas.width * canvas.height) as f32;
        let palette = self.palette.get_or_insert_with(Palette::new);
        self.discs.iter().try_for_each(|disc| {
            Splatter {
                grid: *grid,
                cells: &mut self.cells,
                sprites: &mut self.sprites,
                palette,
                disc,
                screen_area,
            }
            .gather(sky.stars, sky.world)
        })
    }

    /// Upsamples the shaded grid band by band, and draws the sprites one band behind.
    fn compose(&mut self, grid: &Grid, canvas: &mut Canvas) -> Result<()> {
        let (width, height, shades) = (canvas.width, canvas.height, &self.shader.shades);
        let mut backdrop =
            Backdrop { pixels: canvas.pixels, grid: *grid, half_whites: &self.shader.half_whites };
        self.upsampler.start(grid, shades)?;
        for band in 0..=height.div_ceil(BAND) {
            for y in band * BAND..height.min((band + 1) * BAND) {
                let row = &mut backdrop.pixels[y * width..][..width.next_multiple_of(4)];
                self.upsampler.write_row(grid, shades, y, row);
            }
            if band > 0 {
                self.sprites.stamp(band - 1, &mut backdrop);
            }
        }
        Ok(())
    }
}

/// Puts a galaxy that was drawn on black over a background that is light or clear. On a light one
/// it becomes a negative that keeps its hues, as if printed in ink.
#[inline(never)]
fn composite_over(background: Color, canvas: &mut Canvas) {
    let (paper, is_ink) = (premultiplied(background), is_light(background));
    for pixel in canvas.pixels.iter_mut() {
        let [red, green, blue, _] = pixel.to_le_bytes();
        let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
        let grey = if is_ink { least } else { 0 };
        let own = u32::from_le_bytes([red - grey, green - grey, blue - grey, most]);
        let left = mix(0, paper, (255 - u32::from(most)) * 256 / 255);
        *pixel = u32::from_le_bytes(std::array::from_fn(|channel| {
            own.to_le_bytes()[channel].saturating_add(left.to_le_bytes()[channel])
        }));
    }
}
