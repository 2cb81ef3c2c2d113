//! Interpolates the field of the nodes at the bodies, with the cloud in cell weights of their deposit.

use super::convolution::band_rows;
use super::locator::{BATCH, CellCoords, Locator, padded};
use crate::math::lanes::{advanced, pair_halves, shuffle, widen};
use crate::parallel;
use bytemuck::{Zeroable, cast};
use glam::DVec2;
use std::sync::atomic::{AtomicBool, Ordering};
use wide::{f32x4, f64x2};

/// A field this large leaves too little of the range of an `f32`.
const MAX_FIELD: f32 = 1e37;

/// Lays the field of the nodes out for a [`FieldTable`]: each slot gets its node's field, and how that
/// changes toward the node above. Returns whether all of it is below [`MAX_FIELD`].
pub(super) fn tabulate(nodes: &[[f32; 2]], shape: [usize; 2], table: &mut [f32x4]) -> bool {
    let (len, fits) = (band_rows(shape) * shape[0], AtomicBool::new(true));
    parallel::for_each(table.chunks_mut(len).enumerate(), |(band, table)| {
        fits.fetch_and(tabulate_band(&nodes[band * len..], shape[0], table), Ordering::Relaxed);
    });
    fits.into_inner()
}

#[inline(never)]
fn tabulate_band(nodes: &[[f32; 2]], width: usize, table: &mut [f32x4]) -> bool {
    let pairs = nodes.as_chunks::<2>().0;
    let mut sizes = f32x4::ZERO;
    for ((&low, &high), slots) in pairs.iter().zip(&pairs[width / 2..]).zip(table.as_chunks_mut().0)
    {
        *slots = table_slots(low, high, &mut sizes);
    }
    fits(sizes)
}

/// The slots of two nodes, from their field and that of the two above. It adds to the `sizes`.
#[inline(always)]
pub(super) fn table_slots(
    low: [[f32; 2]; 2],
    high: [[f32; 2]; 2],
    sizes: &mut f32x4,
) -> [f32x4; 2] {
    let (low, high): (f32x4, f32x4) = (cast(low), cast(high));
    *sizes += low.abs();
    pair_halves(low, high - low)
}

/// Whether the sum of the sizes of some fields is below [`MAX_FIELD`].
pub(super) fn fits(sizes: f32x4) -> bool {
    sizes.simd_lt(f32x4::splat(MAX_FIELD)).all()
}

/// The field of a mesh, ready to be read where its bodies lie.
#[derive(Clone, Copy)]
pub(crate) struct FieldTable<'a> {
    pub locator: &'a Locator,
    pub(super) slots: &'a [f32x4],
    /// What 1 in the table stands for.
    pub unit: f64,
    /// No coordinate on the mesh is larger.
    pub reach: f64,
}

impl FieldTable<'_> {
    /// No component that [`Self::read`] gives is larger.
    pub const LIMIT: f64 = 4.0 * MAX_FIELD as f64;

    /// The field at the first or the second `half` of four bodies; 0 at one outside. Two bodies at a
    /// time leave V8 enough registers.
    #[inline(always)]
    pub fn read(&self, CellCoords { slots, fractions }: &CellCoords, half: usize) -> f32x4 {
        let two = fractions[half];
        let a = self.across(slots[2 * half], shuffle::<0, 0, 0, 0>(two, two));
        let b = self.across(slots[2 * half + 1], shuffle::<2, 2, 2, 2>(two, two));
        let [bottom, change] = pair_halves(a, b);
        bottom + change * shuffle::<1, 1, 3, 3>(two, two)
    }

    /// The field and its upward change, `x` of the way along the bottom of a cell.
    #[inline(always)]
    fn across(&self, slot: u32, x: f32x4) -> f32x4 {
        let (slots, slot) = (self.slots, slot as usize);
        assert!(!slots.is_empty() && slot < slots.len() - 1);
        slots[slot] + (slots[slot + 1] - slots[slot]) * x
    }

    /// Adds `scale` times the field at `positions` to `out`.
    pub(super) fn add_to(&self, positions: &[DVec2], scale: f64, out: &mut [DVec2]) {
        let (positions, last_positions) = positions.as_chunks::<4>();
        let (out, last_out) = out.as_chunks_mut::<4>();
        let (mut coords, scale) = ([CellCoords::zeroed(); BATCH], f64x2::splat(scale * self.unit));
        for (positions, out) in positions.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            self.locate(positions, &mut coords);
            self.interpolate(&coords, &scale, out);
        }
        if !last_out.is_empty() {
            let mut four = [padded(last_out)];
            self.locate(&[padded(last_positions)], &mut coords);
            self.interpolate(&coords, &scale, &mut four);
            last_out.copy_from_slice(&four[0][..last_out.len()]);
        }
    }

    #[inline(never)]
    fn locate(&self, positions: &[[DVec2; 4]], coords: &mut [CellCoords]) {
        let locator = *self.locator;
        for (&positions, coords) in positions.iter().zip(coords) {
            *coords = locator.find(cast(positions));
        }
    }

    #[inline(never)]
    fn interpolate(self, coords: &[CellCoords], scale: &f64x2, out: &mut [[DVec2; 4]]) {
        let scale = *scale;
        for (coords, out) in coords.iter().zip(out) {
            for (half, out) in out.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                *out = cast(advanced(cast(*out), widen(self.read(coords, half)), scale));
            }
        }
    }
}
