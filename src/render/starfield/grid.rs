//! The coarse grid on which the smooth layers of a galaxy are shaded.

use crate::render::camera::Projection;
use glam::{DVec3, Vec2, vec2};

/// Cells beyond each edge of the picture, so that stars just outside it still glow into it.
pub(super) const MARGIN: usize = 12;
/// The side of a cell that shows all the glow's detail, in disc scale lengths.
const FINE_CELL: f32 = 0.056;
/// The most cells within the picture. A larger picture gets larger cells.
const MAX_CELLS: f32 = 135_000.0;
/// The most pixels along a cell's side.
const MAX_CELL: f32 = 64.0;
/// Distances toward the viewer are held to this many cells, so that their sums stay finite.
pub(super) const MAX_DEPTH: f32 = 1e6;

/// The layout of the grid. The first cell inside the margin is centred on the first pixel.
#[derive(Clone, Copy, Default)]
pub(super) struct Grid {
    /// The picture's, in pixels.
    pub width: usize,
    pub height: usize,
    /// Pixels along a cell's side.
    pub cell: usize,
    /// Both are multiples of four, and count the margins.
    pub columns: usize,
    pub rows: usize,
    /// 2¹⁶ over the cell's side, since a division for each star would be slow.
    per_pixel: usize,
}

impl Grid {
    /// The grid for a picture in which a disc's scale length spans `scale` pixels, and the cosine of
    /// its inclination is `flatness`.
    pub fn new(width: usize, height: usize, scale: f32, flatness: f32) -> Self {
        let area = (width * height) as f32;
        // An inclined disc needs finer cells, and a close view can afford them.
        let fine = FINE_CELL
            * (0.5 + 0.5 * flatness)
            * scale.min((0.1 * scale * area.sqrt()).sqrt()).max(scale / 2.0);
        let cell =
            (fine + 0.5).min(MAX_CELL).max((area / MAX_CELLS).sqrt().ceil()).max(1.0) as usize;
        let cells = |pixels: usize| (pixels.div_ceil(cell) + 2 + 2 * MARGIN).next_multiple_of(4);
        Self {
            width,
            height,
            cell,
            columns: cells(width),
            rows: cells(height),
            per_pixel: (1 << 16) / cell,
        }
    }

    /// How many times the picture's area a disc covers, whose scale length spans `scale` pixels; at least 1.
    pub fn magnification(&self, scale: f32) -> f32 {
        (100.0 * scale * scale / (self.width * self.height) as f32).max(1.0)
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// The picture's projection, in columns and rows. Distances toward the viewer are measured from
    /// `origin`, so that they keep their digits.
    pub fn projection(&self, picture: &Projection, origin: Option<DVec3>) -> Projection {
        let (cell, sight) = (self.cell as f64, picture.toward_viewer());
        Projection {
            center: picture.center
                + origin.map_or(DVec3::ZERO, |origin| sight * sight.dot(origin - picture.center)),
            middle: (picture.middle - 0.5) / cell + MARGIN as f64,
            scale: picture.scale / cell,
            ..*picture
        }
    }

    /// Whether a place on the grid is within about `reach` cells of the picture.
    #[inline]
    pub fn is_near(&self, place: Vec2, reach: f32) -> bool {
        let beyond = reach - MARGIN as f32 + 2.0;
        (place.cmpgt(Vec2::splat(-beyond)) & place.cmplt(self.limit() + beyond)).all()
    }

    /// The column or row of cells that is nearest to one of pixels.
    #[inline(always)]
    pub fn nearest(&self, pixel: usize) -> usize {
        ((pixel * self.per_pixel + (1 << 15)) >> 16) + MARGIN
    }

    /// The greatest column and row that have a whole cell after them.
    pub fn limit(&self) -> Vec2 {
        vec2(self.columns as f32, self.rows as f32) - 2.0
    }
}
