//! Bilinear splats: of single numbers, in fixed point, and of light.

use crate::math::lanes::{all, interleave, nearest};
use bytemuck::cast;
use wide::{f32x4, i32x4};

/// What a weight of 1 adds to the cells.
const UNIT: f32 = 16_384.0;
/// The greatest weight that [`nearest`] can convert.
const MAX_WEIGHT: f32 = 500.0;

/// Shares four weights among `cells`. Each place is positive, and has a column and a row after it.
#[inline(always)]
pub(super) fn splat_four(cells: &mut [u32], columns: usize, x: f32x4, y: f32x4, weights: f32x4) {
    let (column, row) = (rounded(x - all(0.5)), rounded(y - all(0.5)));
    let weights = weights.fast_min(all(MAX_WEIGHT)) * all(UNIT);
    let (across, lower) = (x - column, weights * (y - row));
    // Two neighbouring cells are added to at once, as one word.
    let pairs = |weights: f32x4| -> [u64; 4] {
        let right = weights * across;
        cast(interleave(cast(nearest(weights - right)), cast(nearest(right))))
    };
    let (uppers, lowers) = (pairs(weights - lower), pairs(lower));
    let firsts = nearest(row * all(columns as f32) + column).to_array();
    for lane in 0..4 {
        let first = firsts[lane] as usize;
        for (at, shares) in [(first, uppers[lane]), (first + columns, lowers[lane])] {
            if let Some(two) = cells.get_mut(at..at + 2).and_then(|two| two.first_chunk_mut::<2>())
            {
                *two = cast(cast::<_, u64>(*two).wrapping_add(shares));
            }
        }
    }
}

/// The weights that four cells have gathered.
#[inline(always)]
pub(super) fn weights(cells: [u32; 4]) -> f32x4 {
    f32x4::from_i32x4(cast::<_, i32x4>(cells) & i32x4::splat(i32::MAX)) * all(1.0 / UNIT)
}

/// The nearest whole numbers, within ±2²².
#[inline(always)]
pub(super) fn rounded(values: f32x4) -> f32x4 {
    (values + all(12_582_912.0)) - all(12_582_912.0)
}

/// Shares light among the first two of `cells` and the two below them.
#[inline(always)]
pub(super) fn splat_light(
    light: f32x4,
    across: f32,
    down: f32,
    cells: &mut [f32x4],
    columns: usize,
) {
    let lower = light * all(down);
    for (light, start) in [(light - lower, 0), (lower, columns)] {
        let right = light * all(across);
        cells[start] += light - right;
        cells[start + 1] += right;
    }
}
