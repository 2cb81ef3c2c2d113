//! The coarse grid on which the smooth layers of a galaxy are shaded.

use glam::{Vec2, vec2};

/// Cells beyond each edge of the picture, so that stars just outside it still glow into it.
pub(super) const MARGIN: usize = 12;
/// The side of a cell that shows all the glow's detail, in disc scale lengths.
const FINE_CELL: f32 = 0.046;
/// The most cells within the picture. A larger picture gets larger cells.
const MAX_CELLS: f32 = 135_000.0;
/// The most pixels along a cell's side.
const MAX_CELL: f32 = 64.0;

/// The layout of the grid. The first cell inside the margin is centred on the first pixel.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// Pixels along a cell's side.
    pub cell: usize,
    /// Both are multiples of four, and count the margins.
    pub columns: usize,
    pub rows: usize,
    /// 2¹⁶ over the cell's side, since a division for each star would be slow.
    per_pixel: usize,
}

impl Grid {
    /// The grid for a picture in which a disc's scale length spans `scale` pixels.
    pub fn new(width: usize, height: usize, scale: f32) -> Self {
        let affordable = ((width * height) as f32 / MAX_CELLS).sqrt().ceil();
        let cell = (FINE_CELL * scale + 0.5).min(MAX_CELL).max(affordable).max(1.0) as usize;
        let cells = |pixels: usize| (pixels.div_ceil(cell) + 1 + 2 * MARGIN).next_multiple_of(4);
        Self { cell, columns: cells(width), rows: cells(height), per_pixel: (1 << 16) / cell }
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// The column and row, with their fractions, at a point of the picture.
    pub fn locate(&self, point: Vec2) -> Vec2 {
        (point - 0.5) / self.cell as f32 + MARGIN as f32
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
