//! Which of a galaxy's stars are drawn, and how much each stands for.

use super::disc::Disc;
use super::grid::Grid;
use crate::bodies::PackedStar;
use crate::error::Result;
use crate::render::camera::Projection;
use crate::render::projected::{BLOCK, Projected};
use crate::render::world::World;
use std::ops::Range;

/// Stars are in no order, so the first of them are a fair sample. It takes so many, and a share
/// of all, up to a number past which more would change nothing that the eye can see.
const SAMPLE_BASE: f32 = 60_000.0;
const SAMPLE_SHARE: f32 = 0.2;
const MAX_SAMPLE: f32 = 260_000.0;

/// How many of a galaxy's stars are splatted. A close view takes more.
pub(super) fn sample_size(disc: &Disc, grid: &Grid) -> f32 {
    let enough = (SAMPLE_BASE + SAMPLE_SHARE * disc.count as f32).min(MAX_SAMPLE);
    (enough * grid.magnification(disc.scale)).min(disc.count as f32)
}

/// The light that a cell gets from one star, for each unit of the palette's.
pub(super) fn star_weight(disc: &Disc, grid: &Grid) -> f32 {
    // Once cells can grow no larger on screen, the glow fades and leaves the stars.
    let per_length = disc.cells_per_length.min(90.0);
    // An inclined disc is dimmed by the dust that is mixed with its stars. A live one may be no disc.
    let dimming = if disc.is_live { 1.0 } else { 0.45 + 0.55 * disc.flatness.sqrt() };
    per_length * per_length / sample_size(disc, grid) * dimming
}

type Visitor<'a> = dyn FnMut(usize, &[PackedStar; BLOCK], &mut Projected) -> Result<()> + 'a;

/// The stars of all galaxies.
#[derive(Clone, Copy)]
pub(super) struct Stars<'a> {
    pub column: &'a [PackedStar],
    pub world: &'a dyn World,
}

impl Stars<'_> {
    /// Projects a galaxy's rows of these `ranks` block by block, and calls `visit` with each and the
    /// rank of its first star. The last block is filled up with bodies that are no stars.
    pub fn for_each_block(
        self,
        disc: &Disc,
        ranks: Range<usize>,
        projection: &Projection,
        visit: &mut Visitor,
    ) -> Result<()> {
        let column = &self.column[disc.rows.clone()];
        let stars = column.get(ranks.start..ranks.end.min(column.len())).unwrap_or_default();
        let (mut block, mut last) = (Projected::default(), [PackedStar::default(); BLOCK]);
        for (rank, stars) in (ranks.start..).step_by(BLOCK).zip(stars.chunks(BLOCK)) {
            let first = disc.rows.start + rank;
            self.world.project(first..first + stars.len(), projection, &mut block);
            let whole = stars.first_chunk().unwrap_or_else(|| {
                last[..stars.len()].copy_from_slice(stars);
                &last
            });
            visit(rank, whole, &mut block)?;
        }
        Ok(())
    }
}

/// Random bits that stay with a star.
#[inline(always)]
pub(super) fn scramble(rank: usize) -> u32 {
    (rank as u32 + 1).wrapping_mul(0x2c1b_3c6d).rotate_left(15).wrapping_mul(0x297a_2d39)
}
