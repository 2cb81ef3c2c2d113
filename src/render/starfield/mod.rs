//! Draws galaxies.
//!
//! Almost all of a galaxy's light is smooth, so it is gathered, blurred and coloured on a coarse
//! grid, and then enlarged. Only the stars that the eye can pick out are drawn at full size.

mod blur;
mod enlarge;
mod grid;
mod light;
mod palette;
mod shade;
mod sparks;

use super::camera::Lens;
use super::canvas::{Canvas, mix};
use super::style::{is_light, premultiplied};
use super::world::World;
use crate::bodies::{Color, PackedStar};
use crate::error::{Result, reserve, resize};
use crate::galaxy::{Members, Sighting};
use crate::math::quick::power;
use blur::Bell;
use enlarge::Enlarger;
use glam::{Vec2, vec2};
use grid::Grid;
use light::Exposure;
use palette::Palette;
use shade::Shader;
use sparks::{BAND, Backdrop, Sparks};
use std::ops::Range;
use wide::f32x4;

/// The light of a disc whose mass is spread over one square scale length.
const EXPOSURE: f32 = 48.0;
/// Rows are written four pixels at a time, so the buffer needs this many after the last.
pub(super) const SPARE_PIXELS: usize = 4;

/// A galaxy as it lies on the grid.
struct Disc {
    tag: u16,
    rows: Range<usize>,
    count: usize,
    clock: i32,
    /// From the world to the grid.
    lens: Lens,
    /// Pixels in its scale length.
    scale: f32,
    center: Option<Vec2>,
    /// The direction in which it is not foreshortened, and how much is left of the other.
    major: Vec2,
    flatness: f32,
}

impl Disc {
    fn new(index: usize, galaxy: &Sighting, members: &Members, lens: &Lens, grid: &Grid) -> Self {
        let on_grid = Lens {
            middle: grid.locate(lens.middle.as_vec2()).as_dvec2(),
            scale: lens.scale / grid.cell as f64,
            ..*lens
        };
        let tilt = vec2(galaxy.normal.dot(lens.right) as f32, galaxy.normal.dot(lens.down) as f32);
        Self {
            tag: index as u16 + 1,
            rows: members.rows.clone(),
            count: members.count,
            clock: galaxy.clock,
            lens: on_grid,
            scale: pixels_in_scale_length(galaxy, lens),
            center: galaxy
                .center
                .map(|center| on_grid.project(center).clamp_length_max(1e9).as_vec2()),
            major: tilt.perp().normalize_or(Vec2::X),
            flatness: galaxy.normal.dot(lens.near()).abs() as f32,
        }
    }
}

fn pixels_in_scale_length(galaxy: &Sighting, lens: &Lens) -> f32 {
    // However far away, a galaxy keeps the light of one this large, and shows as a speck.
    (galaxy.radius * lens.scale).clamp(0.5, 1e7) as f32
}

/// The buffers for drawing galaxies.
#[derive(Default)]
pub(super) struct Starfield {
    discs: Vec<Disc>,
    cells: Vec<f32x4>,
    palette: Option<Box<Palette>>,
    shader: Shader,
    enlarger: Enlarger,
    sparks: Sparks,
}

/// The galaxies of a simulation, and their stars.
pub(super) struct Sky<'a> {
    pub galaxies: &'a [Sighting],
    pub members: &'a [Members],
    pub stars: &'a [PackedStar],
    pub world: &'a dyn World,
}

impl Starfield {
    /// Fills the whole canvas, unless there is no star to draw; says which.
    #[inline(never)]
    pub fn draw(
        &mut self,
        sky: &Sky,
        lens: &Lens,
        background: Color,
        canvas: &mut Canvas,
    ) -> Result<bool> {
        let peopled = || {
            sky.galaxies
                .iter()
                .zip(sky.members)
                .enumerate()
                .filter(|(_, (_, members))| members.count > 0)
        };
        // The galaxy with the most stars sets how fine the grid and the blurs are.
        let Some((chief, (galaxy, members))) =
            peopled().max_by_key(|(_, (_, members))| members.count)
        else {
            return Ok(false);
        };
        let grid = Grid::new(canvas.width, canvas.height, pixels_in_scale_length(galaxy, lens));
        let chief = Disc::new(chief, galaxy, members, lens, &grid);
        self.discs.clear();
        reserve(&mut self.discs, sky.galaxies.len())?;
        self.discs.extend(
            peopled()
                .map(|(index, (galaxy, members))| Disc::new(index, galaxy, members, lens, &grid)),
        );

        self.gather(sky, &grid, canvas)?;
        let scale = chief.scale / grid.cell as f32;
        // The fewer the stars, the more the glow is smoothed, so that it stays free of blotches.
        let spread = (0.052 * power(1e5 / chief.count as f32, 0.26)).clamp(0.036, 0.15) * scale;
        // Enlarging spreads light by a sixth of a cell squared. With no blur at all, cells show.
        let fine =
            Bell::new((spread * spread - light::deposit_variance(&chief) - 1.0 / 6.0).max(0.2));
        // With cells too large to show a dust lane, or stars too few, detail is only blotches.
        let detail = (scale / 4.0).min((chief.count as f32 / 60_000.0).sqrt()).min(1.0);
        self.shader.blur(&grid, &self.cells, &fine, scale, detail)?;

        let is_night = background.0[3] == 255 && !is_light(background);
        let night = [0, 1, 2]
            .map(|channel| if is_night { f32::from(background.0[channel]) / 255.0 } else { 0.0 });
        self.shader.shade(&grid, &self.discs, night)?;
        self.develop(&grid, canvas)?;
        if !is_night {
            lay_over(background, canvas);
        }
        Ok(true)
    }

    fn gather(&mut self, sky: &Sky, grid: &Grid, canvas: &Canvas) -> Result<()> {
        self.cells.clear();
        resize(&mut self.cells, grid.len(), f32x4::ZERO)?;
        self.sparks.start(canvas.width, canvas.height)?;
        let screen_area = (canvas.width * canvas.height) as f32;
        let palette = self.palette.get_or_insert_with(Palette::new);
        self.discs.iter().try_for_each(|disc| {
            Exposure {
                grid: *grid,
                cells: &mut self.cells,
                sparks: &mut self.sparks,
                palette,
                disc,
                screen_area,
            }
            .gather(sky.stars, sky.world)
        })
    }

    /// Enlarges the shaded grid band by band, stamping the sparks one band behind.
    fn develop(&mut self, grid: &Grid, canvas: &mut Canvas) -> Result<()> {
        let (width, height, shades) = (canvas.width, canvas.height, &self.shader.shades);
        let mut backdrop =
            Backdrop { pixels: canvas.pixels, grid: *grid, veils: &self.shader.veils };
        self.enlarger.start(grid, shades)?;
        for band in 0..=height.div_ceil(BAND) {
            for y in band * BAND..height.min((band + 1) * BAND) {
                let row = &mut backdrop.pixels[y * width..][..width.next_multiple_of(4)];
                self.enlarger.write_row(grid, shades, y, row);
            }
            if band > 0 {
                self.sparks.stamp(band - 1, &mut backdrop);
            }
        }
        Ok(())
    }
}

/// Puts a galaxy that was drawn on black over a background that is light or clear. On a light one
/// it becomes a negative that keeps its hues, as if printed in ink.
#[inline(never)]
fn lay_over(background: Color, canvas: &mut Canvas) {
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
