//! A map of where a galaxy's young stars crowd, in the plane of its disc. Gas is shocked there, so it
//! says where dust gathers. It does not depend on the camera.

use super::bilinear::{Batch, Cell, fours, weigh};
use super::blur::{Gaussian, MAX_REACH};
use crate::error::{Result, resize};
use crate::math::lanes::all;
use crate::math::quick::power;
use crate::render::projected::{BLOCK, Projected};
use glam::{Mat2, Vec2, vec2};
use wide::f32x4;

/// The map reaches this many scale lengths from the centre.
pub(super) const REACH: f32 = 5.2;
/// The standard deviation of the fine blur, in cells, and of the wide one.
const FINE: f32 = 1.0;
const WIDE: f32 = 3.1;
/// A curvature of the contrast, per cell squared, below which a ridge has no clear direction.
const SLIGHT_BEND: f32 = 0.1;
/// What a star adds to the cells, at most.
const UNIT: f32 = 128.0;

/// What the map says of one place.
pub(super) struct Crowding {
    /// The density over that of the surroundings, less 1.
    pub excess: f32,
    /// The step that leads most of the way to the nearest crest, in scale lengths.
    pub to_crest: Vec2,
    /// Stretches along the ridge, and squeezes across it. Its eigenvalues are opposite, and within ±1.
    pub strain: Mat2,
}

#[derive(Default)]
pub(super) struct ArmMap {
    side: usize,
    cells_per_length: f32,
    /// With an empty row before the first.
    splats: Vec<Cell>,
    density: Vec<f32>,
    fine: Vec<f32>,
    wide: Vec<f32>,
    line: Vec<f32>,
}

impl ArmMap {
    /// Empties the map, and makes it as fine as `count` stars allow.
    pub fn start(&mut self, count: usize) -> Result<()> {
        self.cells_per_length = 11.0 * power(count as f32 / 40_000.0, 0.25);
        self.side = ((2.0 * REACH * self.cells_per_length) as usize + 6).next_multiple_of(4);
        resize(&mut self.splats, self.side * (self.side + 1), [0; 2])?;
        bytemuck::fill_zeroes(&mut self.splats);
        for cells in [&mut self.density, &mut self.fine, &mut self.wide] {
            resize(cells, self.side * self.side, 0.0)?;
        }
        resize(&mut self.line, self.side + 2 * MAX_REACH, 0.0)
    }

    /// Splats a block of stars, bilinearly, with a weight for each.
    #[inline(never)]
    pub fn add(&mut self, block: &Projected, weights: &[f32x4; BLOCK / 4], batch: &mut Batch) {
        let (scale, middle) = (all(self.cells_per_length), all(self.side as f32 / 2.0));
        let groups = block.x.iter().zip(&block.y).zip(weights).map(|((&x, &y), &weights)| {
            [x * scale + middle, y * scale + middle, weights * all(UNIT)]
        });
        batch.extend([self.side; 2], groups);
        batch.flush(&mut self.splats[self.side..], 0);
    }

    /// Works out the contrast, once all stars have been added.
    #[inline(never)]
    pub fn finish(&mut self) {
        let cells = fours(&self.splats).iter().zip(fours(&self.splats[self.side..]));
        for (density, (&above, &own)) in self.density.as_chunks_mut().0.iter_mut().zip(cells) {
            let sums = weigh(above, [0, 1]) + weigh(own, [1, 0]);
            *density = (f32x4::from_i32x4(sums) * all(1.0 / UNIT)).to_array();
        }
        for (spread, out) in [(FINE, &mut self.fine), (WIDE, &mut self.wide)] {
            let kernel = Gaussian::new(spread * spread);
            for (y, row) in out.chunks_exact_mut(self.side).enumerate() {
                kernel.blur_row(&self.density, y, &mut self.line, row);
            }
        }
        // A few stars are added to both, so that a sparse place has no contrast from noise.
        for (fine, wide) in self.fine.iter_mut().zip(&self.wide) {
            *fine = (*fine + 0.15) / (wide + 0.15);
        }
    }

    /// `place` is within [`REACH`] of the centre.
    #[inline]
    pub fn at(&self, place: Vec2) -> Crowding {
        let place = place * self.cells_per_length + self.side as f32 / 2.0;
        let corner = place.as_ivec2();
        let (first, share) =
            ((corner.y as usize - 1) * self.side + corner.x as usize - 1, place - corner.as_vec2());
        let row = |down: usize| {
            f32x4::new(*self.fine[first + down * self.side..].first_chunk().unwrap_or(&[0.0; 4]))
        };
        let between = |top: usize| row(top) + (row(top + 1) - row(top)) * all(share.y);
        let along = |row: f32x4, left: usize| {
            row.as_array()[left] + (row.as_array()[left + 1] - row.as_array()[left]) * share.x
        };
        let (above, middle, below) = (between(0), between(1), between(2));
        let (contrast, left, right, rise) =
            (along(middle, 1), along(middle, 0), along(middle, 2), below - above);
        let gradient = vec2(right - left, along(rise, 1)) / 2.0;
        // The part of the Hessian that has no trace.
        let bend =
            vec2(left + right - along(above + below, 1), (along(rise, 2) - along(rise, 0)) / 2.0);
        let bend = bend / (bend.length_squared() + SLIGHT_BEND * SLIGHT_BEND).sqrt();
        Crowding {
            excess: contrast - 1.0,
            // A step of mean shift: for a Gaussian ridge, its variance times ∇ln ρ leads to the crest.
            to_crest: gradient * (1.9 / (contrast * self.cells_per_length)),
            strain: Mat2::from_cols(bend, vec2(bend.y, -bend.x)),
        }
    }
}
