//! The light of a bulge that is a force. It is a sphere, and so is round from any side.

use super::disc::Disc;
use super::grid::{Grid, MARGIN};
use crate::math::lanes::all;
use std::f32::consts::PI;
use wide::f32x4;

/// Its light ends at this many of its radii.
const REACH: f32 = 14.0;
/// The light of its body and of its nucleus, for each unit of mass, against that of a disc star.
const BODY_LIGHT: f32 = 0.5;
const NUCLEUS_LIGHT: f32 = 0.12;
/// Their sizes, in its radii.
const BODY_SIZE: f32 = 1.7;
const NUCLEUS_SIZE: f32 = 0.3;

/// Adds a galaxy's bulge to row `y` of the grid. Each item of `row` is for four cells, and holds the
/// light and the light times its distance toward the viewer.
#[inline(never)]
pub(super) fn add_to_row(grid: &Grid, disc: &Disc, y: usize, row: &mut [[f32x4; 2]]) {
    let Some(bulge) = &disc.bulge else { return };
    let per_cell = 1.0 / disc.cells_per_length;
    // A core narrower than a cell is spread over one, and keeps its light.
    let squared_size =
        |size: f32| size * size * bulge.radius * bulge.radius + 0.4 * per_cell * per_cell;
    let (body, nucleus, reach) =
        (squared_size(BODY_SIZE), squared_size(NUCLEUS_SIZE), REACH * REACH * squared_size(1.0));
    let down = (y as f32 - bulge.center.y) * per_cell;
    if down * down >= reach {
        return;
    }
    let half_chord = (reach - down * down).sqrt() * disc.cells_per_length;
    let group_at = |x: f32| ((x / 4.0) as usize).clamp(MARGIN / 4, (grid.columns - MARGIN) / 4);
    let body_peak = all(bulge.mass * BODY_LIGHT / (PI * body));
    let nucleus_peak = all(bulge.mass * NUCLEUS_LIGHT / (2.0 * PI * nucleus));
    let groups = group_at(bulge.center.x - half_chord)..group_at(bulge.center.x + half_chord + 4.0);
    for (group, [light, moment]) in groups.clone().zip(&mut row[groups]) {
        let x = all(4.0 * group as f32) + f32x4::new([0.0, 1.0, 2.0, 3.0]);
        let across = (x - all(bulge.center.x)) * all(per_cell);
        let squared = across * across + all(down * down);
        // A projected Plummer sphere, and a modified Hubble profile.
        let (outer, inner) =
            (all(body) / (all(body) + squared), all(nucleus) / (all(nucleus) + squared));
        let fade = (all(1.0) - squared * all(1.0 / reach)).fast_max(f32x4::ZERO);
        let own = (outer * outer * body_peak + inner * inner.sqrt() * nucleus_peak) * fade;
        *light += own;
        *moment += own * all(bulge.center.z);
    }
}
