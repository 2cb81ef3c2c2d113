//! Draws galaxies. `docs/rendering.md` says what each layer stands for.
//!
//! Almost all of a galaxy's light is smooth, so it is splatted, blurred and tone mapped on a coarse
//! grid, and then upsampled. Resolved stars and nebulae are drawn at full size, as sprites. Dust has
//! a finer grid of its own, and multiplies the pixels.

mod arms;
mod bilinear;
mod blur;
mod bulge;
mod cloud;
mod cloud_shapes;
mod disc;
mod dust;
mod extinction;
mod glow;
mod grid;
mod heights;
mod knots;
mod palette;
mod sample;
mod spheroids;
mod splat;
mod sprites;
mod tone;
mod upsample;

use super::camera::Projection;
use super::canvas::Canvas;
use super::world::World;
use crate::bodies::{Color, PackedStar};
use crate::error::{Result, reserve, resize};
use crate::galaxy::{GalaxyLook, StarRange};
use disc::Disc;
use dust::Dust;
use extinction::Extinction;
use glow::Glow;
use grid::Grid;
use heights::Heights;
use palette::Palette;
use sample::Stars;
use spheroids::{Matter, Spheroid};
use splat::Splatter;
use sprites::{BAND, Backdrop, Sprites};
use tone::{Medium, ToneMapper};
use upsample::Upsampler;
use wide::f32x4;

/// Rows are written four pixels at a time, so the buffer needs this many after the last.
pub(super) const SPARE_PIXELS: usize = 4;

/// The buffers for drawing galaxies.
#[derive(Default)]
pub(super) struct Starfield {
    discs: Vec<Disc>,
    cells: Vec<f32x4>,
    tables: Option<(Box<Palette>, Heights)>,
    glow: Glow,
    dark_matter: Glow,
    tones: ToneMapper,
    dust: Dust,
    extinction: Extinction,
    upsampler: Upsampler,
    sprites: Sprites,
}

/// The galaxies of a simulation, and their stars.
pub(super) struct Sky<'a> {
    pub galaxies: &'a [GalaxyLook],
    pub members: &'a [StarRange],
    pub stars: &'a [PackedStar],
    pub masses: &'a [f64],
    pub world: &'a dyn World,
    pub is_flat: bool,
    pub shows_dark_matter: bool,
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
        let galaxies = sky
            .galaxies
            .iter()
            .zip(sky.members)
            .filter(|(_, members)| members.count > 0 || !members.bulge.is_empty());
        // The galaxy with the most stars sets how fine the grids and the blurs are.
        let Some((galaxy, members)) = galaxies.clone().max_by_key(|(_, members)| members.count)
        else {
            return Ok(false);
        };
        // A live disc wobbles, and cells that changed their size with it would flicker.
        let flatness = if galaxy.is_live { 0.5 } else { disc::flatness(galaxy, projection) };
        let grid = Grid::new(
            canvas.width,
            canvas.height,
            disc::pixels_in_scale_length(galaxy, projection),
            flatness,
        );
        let on_grid = grid.projection(projection, galaxy.center);
        let disc = |(galaxy, members)| Disc::new(galaxy, members, sky.is_flat, &on_grid, &grid);
        let largest = disc((galaxy, members));
        self.discs.clear();
        reserve(&mut self.discs, sky.galaxies.len())?;
        self.discs.extend(galaxies.clone().map(disc));

        let stars = Stars { column: sky.stars, world: sky.world };
        let medium = Medium::of(background);
        resize(&mut self.cells, grid.len(), f32x4::ZERO)?;
        bytemuck::fill_zeroes(&mut self.cells);
        self.sprites.start(canvas.width, canvas.height)?;
        let (palette, heights) =
            self.tables.get_or_insert_with(|| (Palette::new(), Heights::new()));
        for (disc, (galaxy, members)) in self.discs.iter().zip(galaxies.clone()) {
            Splatter {
                grid,
                cells: &mut self.cells,
                sprites: &mut self.sprites,
                palette,
                heights,
                disc,
            }
            .splat(stars)?;
            let bulge = Spheroid {
                disc,
                runs: &members.bulge,
                masses: sky.masses,
                star_mass: galaxy.star_mass,
                world: sky.world,
            };
            bulge.splat(Matter::Stars, &grid, &mut self.cells, &mut self.sprites)?;
        }
        let weight = sample::star_weight(&largest, &grid);
        self.glow.smooth(&grid, &self.cells, &largest, weight)?;
        if sky.shows_dark_matter {
            bytemuck::fill_zeroes(&mut self.cells);
            for (disc, (galaxy, members)) in self.discs.iter().zip(galaxies) {
                let halo = Spheroid {
                    disc,
                    runs: &members.halo,
                    masses: sky.masses,
                    star_mass: galaxy.star_mass,
                    world: sky.world,
                };
                halo.splat(Matter::Dark, &grid, &mut self.cells, &mut self.sprites)?;
            }
            // It is smoothed as if it had far fewer bodies, since they are drawn as points too.
            self.dark_matter.smooth(&grid, &self.cells, &largest, 20.0 * weight)?;
        }
        let dark_matter = sky.shows_dark_matter.then_some(&self.dark_matter.cells[..]);
        self.tones.map(&grid, &self.glow.cells, dark_matter, &self.discs, medium)?;

        self.extinction.start(&grid, largest.scale)?;
        for disc in &self.discs {
            self.dust.splat(disc, stars, heights, &self.tones, medium, &mut self.extinction)?;
        }
        self.compose(&grid, medium, canvas)?;
        tone::composite_over(background, canvas.pixels);
        Ok(true)
    }

    /// Draws the layers band by band, while the pixels are in the cache. A sprite reaches into the
    /// bands on either side, so each layer runs one band behind the last.
    fn compose(&mut self, grid: &Grid, medium: Medium, canvas: &mut Canvas) -> Result<()> {
        let (width, height, shades) = (canvas.width, canvas.height, &self.tones.shades);
        let mut backdrop = Backdrop {
            pixels: canvas.pixels,
            grid: *grid,
            half_whites: &self.tones.half_whites,
            is_paper: medium == Medium::Paper,
        };
        let bands = height.div_ceil(BAND);
        let rows = |band: usize| band * BAND..height.min((band + 1) * BAND);
        let span = |y: usize| y * width..y * width + width.next_multiple_of(4);
        self.upsampler.start(grid, shades)?;
        for lead in 0..bands + 3 {
            let behind = |lag: usize| lead.checked_sub(lag).filter(|&band| band < bands);
            for y in rows(lead) {
                self.upsampler.write_row(grid, shades, y, &mut backdrop.pixels[span(y)]);
            }
            if let Some(band) = behind(1) {
                self.sprites.draw_points(band, &mut backdrop);
            }
            for y in behind(2).map_or(0..0, rows) {
                self.extinction.dim_row(y, &mut backdrop.pixels[span(y)]);
            }
            if let Some(band) = behind(3) {
                self.sprites.draw_knots(band, &mut backdrop);
            }
        }
        Ok(())
    }
}
