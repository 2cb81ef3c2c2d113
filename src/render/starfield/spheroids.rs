//! Splats the bodies of a live galaxy's bulge or halo. Each shines in proportion to its mass.

use super::bilinear::splat_light;
use super::disc::Disc;
use super::grid::{Grid, MARGIN, MAX_DEPTH};
use super::palette::{BULGE_BLUE, DARK_MATTER};
use super::sample::{sample_size, star_weight};
use super::sprites::{Sprite, Sprites};
use crate::error::Result;
use crate::math::lanes::all;
use crate::render::projected::{BLOCK, Projected, blocks};
use crate::render::world::World;
use bytemuck::cast_ref;
use glam::{Vec2, vec2};
use std::ops::Range;
use wide::f32x4;

/// The light of a bulge and of dark matter, against that of the same mass of the disc.
const BULGE_LIGHT: f32 = 0.8;
const DARK_LIGHT: f32 = 0.2;
/// The light of a body of dark matter as a point.
const DARK_POINT: f32 = 0.7;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matter {
    Stars,
    Dark,
}

pub(super) struct Spheroid<'a> {
    pub disc: &'a Disc,
    pub runs: &'a [Range<usize>],
    /// Of all bodies, and of one star of the disc.
    pub masses: &'a [f64],
    pub star_mass: f64,
    pub world: &'a dyn World,
}

impl Spheroid<'_> {
    /// Adds to `cells`. A body of dark matter is also a faint point.
    #[inline(never)]
    pub fn splat(
        &self,
        matter: Matter,
        grid: &Grid,
        cells: &mut [f32x4],
        sprites: &mut Sprites,
    ) -> Result<()> {
        let disc = self.disc;
        let per_star = star_weight(disc, grid) * sample_size(disc, grid) / disc.count as f32;
        let weight = per_star * if matter == Matter::Dark { DARK_LIGHT } else { BULGE_LIGHT };
        let [red, green, blue] = DARK_MATTER;
        let point = f32x4::new([red, green, blue, 0.0]) * DARK_POINT;
        let mut block = Projected::default();
        for rows in blocks(self.runs) {
            self.world.project(rows.clone(), &disc.projection, &mut block);
            let [x, y, z]: [&[f32; BLOCK]; 3] = [&block.x, &block.y, &block.z].map(cast_ref);
            for (index, mass) in self.masses[rows].iter().enumerate() {
                let place = vec2(x[index], y[index]);
                if !(place.cmpge(Vec2::ONE) & place.cmplt(grid.limit())).all() {
                    continue;
                }
                let light =
                    f32x4::new([1.0, BULGE_BLUE, 0.0, z[index].clamp(-MAX_DEPTH, MAX_DEPTH)]);
                let stars =
                    if self.star_mass > 0.0 { (mass.abs() / self.star_mass).min(1e6) } else { 1.0 };
                let (corner, share) = (place.floor(), place - place.floor());
                let cells = &mut cells[corner.y as usize * grid.columns + corner.x as usize..];
                splat_light(light * (weight * stars as f32), share.x, share.y, cells, grid.columns);
                if matter == Matter::Dark {
                    let pixel = (place - MARGIN as f32) * grid.cell as f32 + 0.5;
                    let place = Sprite::places(all(pixel.x), all(pixel.y)).to_array()[0];
                    sprites.add_point(Sprite::new(point, place as u32))?;
                }
            }
        }
        Ok(())
    }
}
