//! A galaxy in the coordinates of the grid.

use super::grid::Grid;
use crate::galaxy::{GalaxyLook, StarRange};
use crate::render::camera::Projection;
use glam::{Vec2, vec2};
use std::ops::Range;

/// A galaxy as it lies on the grid.
pub(super) struct Disc {
    pub tag: u16,
    pub rows: Range<usize>,
    pub count: usize,
    pub clock: i32,
    /// From the world to the grid.
    pub projection: Projection,
    /// Pixels in its scale length.
    pub scale: f32,
    pub center: Option<Vec2>,
    /// The direction in which it is not foreshortened, and how much is left of the other.
    pub major: Vec2,
    pub flatness: f32,
}

impl Disc {
    pub fn new(
        index: usize,
        galaxy: &GalaxyLook,
        members: &StarRange,
        projection: &Projection,
        grid: &Grid,
    ) -> Self {
        let on_grid = Projection {
            middle: grid.locate(projection.middle.as_vec2()).as_dvec2(),
            scale: projection.scale / grid.cell as f64,
            ..*projection
        };
        let tilt = vec2(
            galaxy.normal.dot(projection.right) as f32,
            galaxy.normal.dot(projection.down) as f32,
        );
        Self {
            tag: index as u16 + 1,
            rows: members.rows.clone(),
            count: members.count,
            clock: galaxy.clock,
            projection: on_grid,
            scale: pixels_in_scale_length(galaxy, projection),
            center: galaxy
                .center
                .map(|center| on_grid.project(center).clamp_length_max(1e9).as_vec2()),
            major: tilt.perp().normalize_or(Vec2::X),
            flatness: galaxy.normal.dot(projection.toward_viewer()).abs() as f32,
        }
    }
}

pub(super) fn pixels_in_scale_length(galaxy: &GalaxyLook, projection: &Projection) -> f32 {
    // However far away, a galaxy keeps the light of one this large, and shows as a speck.
    (galaxy.radius * projection.scale).clamp(0.5, 1e7) as f32
}
