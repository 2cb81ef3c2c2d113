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
mod strip;
mod tone;
mod upsample;

use super::camera::Projection;
use super::canvas::Canvas;
use super::world::World;
use crate::bodies::{Color, PackedStar};
use crate::error::{Result, reserve, resize};
use crate::galaxy::{GalaxyLook, StarRange};
use crate::parallel;
use disc::Disc;
use dust::Dust;
use glow::Glow;
use grid::Grid;
use heights::Heights;
use palette::Palette;
use sample::Stars;
use spheroids::{Matter, Spheroid};
use splat::Splatter;
use sprites::Sprites;
use strip::{Layers, Strip};
use tone::{Light, Medium, ToneMapper};
use wide::f32x4;

/// The fewest pixels that are worth a strip of their own, and the most strips.
const MIN_STRIP_PIXELS: usize = 200_000;
const MAX_STRIPS: usize = 16;
/// The fewest stars that are worth a second thread.
const MIN_SHARED_STARS: usize = 5_000;

/// The buffers for drawing galaxies.
#[derive(Default)]
pub(super) struct Starfield {
    discs: Vec<Disc>,
    tables: Option<(Box<Palette>, Heights)>,
    glow: Glow,
    /// The light of the later part of large galaxies' stars.
    later_splats: Vec<f32x4>,
    dark_matter: Glow,
    sprites: Sprites,
    dust: Dust,
    tones: ToneMapper,
    strips: Vec<Strip>,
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

impl Sky<'_> {
    /// The galaxies that have any star.
    fn lit(&self) -> impl Iterator<Item = (&GalaxyLook, &StarRange)> {
        let galaxies = self.galaxies.iter().zip(self.members);
        galaxies.filter(|(_, members)| members.count > 0 || !members.bulge.is_empty())
    }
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
        // The galaxy with the most stars sets how fine the grids and the blurs are.
        let Some((galaxy, members)) = sky.lit().max_by_key(|(_, members)| members.count) else {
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
        self.discs.extend(sky.lit().map(disc));

        self.splat(sky, &grid)?;

        let weight = sample::star_weight(&largest, &grid);
        let light = Light {
            grid: &grid,
            glow: self.glow.smooth(&grid, &largest, weight)?,
            // It is smoothed as if it had far fewer bodies, since they are drawn as points too.
            dark_matter: match sky.shows_dark_matter {
                true => Some(self.dark_matter.smooth(&grid, &largest, 20.0 * weight)?),
                false => None,
            },
            discs: &self.discs,
            medium: Medium::of(background),
        };
        let parts = (canvas.pixels.len() / MIN_STRIP_PIXELS).clamp(1, MAX_STRIPS);
        self.tones.map(&light, parts)?;
        self.dust.weigh(&grid, &self.tones, light.medium);

        let rows = canvas.height.div_ceil(parts);
        resize(&mut self.strips, canvas.height.div_ceil(rows), Strip::default())?;
        for (top, strip) in (0..).step_by(rows).zip(&mut self.strips) {
            strip.start(&grid, largest.scale, top..canvas.height.min(top + rows))?;
        }
        let Self { tones, sprites, dust, strips, .. } = self;
        let layers = Layers { grid: &grid, tones, sprites, dust, background };
        let strips = strips.iter_mut().zip(canvas.pixels.chunks_mut(rows * canvas.width));
        parallel::for_each(strips, |(strip, pixels)| strip.draw(&layers, pixels));
        Ok(true)
    }

    /// Reads the bodies: splats their light, and lists the sprites and the clouds. Each of the three
    /// jobs has buffers of its own.
    fn splat(&mut self, sky: &Sky, grid: &Grid) -> Result<()> {
        let Self { discs, tables, glow, later_splats, dark_matter, sprites, dust, .. } = self;
        let (palette, heights) = &*tables.get_or_insert_with(|| (Palette::new(), Heights::new()));
        let (discs, stars) = (&*discs, Stars { column: sky.stars, world: sky.world });
        let clear = |cells: &mut Vec<f32x4>, is_used: bool| {
            resize(cells, if is_used { grid.len() } else { 0 }, f32x4::ZERO)
                .map(|()| bytemuck::fill_zeroes(cells))
        };
        let splat = |disc, part: usize, cells: &mut [f32x4], sprites: Option<&mut Sprites>| {
            let ranks = splat::parts(disc, grid)[part].clone();
            Splatter { grid: *grid, cells, palette, heights, disc }.splat(stars, ranks, sprites)
        };
        let mut clouds = || dust.find(discs, grid, stars, heights);
        let mut later = || {
            clear(later_splats, discs.iter().any(|disc| !splat::parts(disc, grid)[1].is_empty()))?;
            discs.iter().try_for_each(|disc| splat(disc, 1, later_splats, None))
        };
        let mut first = || {
            let spheroid = |disc, galaxy: &GalaxyLook, runs| Spheroid {
                disc,
                runs,
                masses: sky.masses,
                star_mass: galaxy.star_mass,
                world: sky.world,
            };
            sprites.start(grid.width, grid.height)?;
            clear(&mut glow.splats, true)?;
            clear(&mut dark_matter.splats, sky.shows_dark_matter)?;
            for (disc, (galaxy, members)) in discs.iter().zip(sky.lit()) {
                splat(disc, 0, &mut glow.splats, Some(sprites))?;
                spheroid(disc, galaxy, &members.bulge).splat(
                    Matter::Stars,
                    grid,
                    &mut glow.splats,
                    sprites,
                )?;
            }
            for (disc, (galaxy, members)) in
                discs.iter().zip(sky.lit()).filter(|_| sky.shows_dark_matter)
            {
                spheroid(disc, galaxy, &members.halo).splat(
                    Matter::Dark,
                    grid,
                    &mut dark_matter.splats,
                    sprites,
                )?;
            }
            Ok(())
        };
        type Job<'a> = (&'a mut (dyn FnMut() -> Result<()> + Send), Result<()>);
        let mut jobs: [Job; 3] =
            [(&mut later, Ok(())), (&mut first, Ok(())), (&mut clouds, Ok(()))];
        let together = if sky.stars.len() < MIN_SHARED_STARS { jobs.len() } else { 1 };
        parallel::for_each(jobs.chunks_mut(together), |jobs| {
            jobs.iter_mut().for_each(|(job, outcome)| *outcome = job());
        });
        jobs.into_iter().try_for_each(|(_, outcome)| outcome)?;
        glow.splats.iter_mut().zip(&*later_splats).for_each(|(cell, &later)| *cell += later);
        Ok(())
    }
}
