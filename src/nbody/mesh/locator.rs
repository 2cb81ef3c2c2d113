//! Finds the cells in which bodies lie, four bodies at a time.

use super::layout::Layout;
use crate::math::lanes::{high_words, low_words};
use bytemuck::{Zeroable, cast};
use glam::DVec2;
use wide::{f32x4, f64x2, i16x8, i32x4, i32x8, u16x8};

/// Adding this to a coordinate leaves its whole part in the high word of the `f64` and its
/// fraction in the low word, which is much cheaper than wasm's saturating conversions.
const FIXED_POINT_BIAS: f64 = 1.5 * (1 << 20) as f64;

/// The slots before this make a cell of no field, to which bodies outside the mesh are sent
/// without a branch.
pub(super) const FIRST_SLOT: usize = 2;

/// The groups of four bodies whose cells are found before any is visited. Otherwise every access
/// would wait at the end of a long chain of arithmetic.
pub(crate) const BATCH: usize = 16;

/// Hot loops take it by reference, since V8 would work the constants out again on each turn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Locator {
    scale: f64x2,
    shift: f64x2,
    /// The high word of the first cell.
    origin: i32x4,
    /// For each body in turn, the last column and row, and the slots from one of them to the next.
    last: u16x8,
    strides: i16x8,
    first_slot: i32x4,
    fraction: f32x4,
}

/// Where four bodies lie.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(crate) struct CellCoords {
    /// The slot of each one's cell, which is that of its first node; 0 for a body outside.
    pub slots: [u32; 4],
    /// How far across its cell and how far up it each one is, from 0 to 1; two bodies to a vector.
    pub fractions: [f32x4; 2],
}

impl Locator {
    pub(super) fn new(layout: &Layout) -> Self {
        let (ratio, margin) = (1 << layout.levels(), layout.margin());
        let ([columns, rows], [width, _]) =
            (layout.cells().map(|cells| cells * ratio), layout.storage(0));
        Self {
            scale: f64x2::splat(1.0 / layout.finest_cell()),
            shift: cast(FIXED_POINT_BIAS - (layout.corner + margin as f64) * ratio as f64),
            origin: i32x4::splat((FIXED_POINT_BIAS.to_bits() >> 32) as i32),
            last: cast([[columns as u16 - 1, rows as u16 - 1]; 4]),
            strides: cast([[1, width as i16]; 4]),
            first_slot: i32x4::splat((FIRST_SLOT + margin * ratio * (width + 1)) as i32),
            fraction: f32x4::splat(1.0 / (1 << 24) as f32),
        }
    }

    #[inline(always)]
    pub fn find(&self, [a, b, c, d]: [f64x2; 4]) -> CellCoords {
        let (low, high) = ([self.split(a), self.split(b)], [self.split(c), self.split(d)]);
        let whole: i32x8 = cast([high_words(low) - self.origin, high_words(high) - self.origin]);
        let cells = i16x8::from_i32x8_saturate(whole);
        // Read without a sign, a cell before the first is past the last.
        let beyond: i32x4 = cast(cast::<_, u16x8>(cells).saturating_sub(self.last));
        let slots = (cells.dot(self.strides) + self.first_slot) & beyond.simd_eq(i32x4::ZERO);
        CellCoords { slots: cast(slots), fractions: [self.fractions(low), self.fractions(high)] }
    }

    #[inline(always)]
    fn split(&self, position: f64x2) -> f64x2 {
        position * self.scale + self.shift
    }

    #[inline(always)]
    fn fractions(&self, two: [f64x2; 2]) -> f32x4 {
        f32x4::from_i32x4(cast(low_words(two) >> 8_u32)) * self.fraction
    }
}

/// The last vectors of a list, filled up to four with ones that lie outside every mesh.
#[inline(never)]
pub(super) fn padded(rest: &[DVec2]) -> [DVec2; 4] {
    let mut four = [DVec2::splat(1e200); 4];
    four[..rest.len()].copy_from_slice(rest);
    four
}
