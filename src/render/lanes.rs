//! Quick approximations on four numbers at once, good to a fraction of a colour level.

use bytemuck::cast;
use wide::{f32x4, i32x4};

#[inline]
pub(super) const fn all(value: f32) -> f32x4 {
    f32x4::splat(value)
}

/// Adding this to a number from 0 to 2²³ leaves the nearest whole number in its low bits.
const ROUNDER: f32 = 8_388_608.0;

/// The nearest whole numbers, from 0 to 2²³. Wasm's own conversion spends most of its time on
/// values out of range.
#[inline]
pub(super) fn nearest(value: f32x4) -> i32x4 {
    cast::<_, i32x4>(value + all(ROUNDER)) & i32x4::splat(0x007f_ffff)
}

/// e^−x, within 0.02, for x of 0 or more.
#[inline]
pub(super) fn decay(x: f32x4) -> f32x4 {
    let root = (all(1.0) - x * all(0.117)).fast_max(f32x4::ZERO);
    let fourth = (root * root) * (root * root);
    fourth * fourth
}

/// The logarithm to base 2, within 0.001, and exact at 1.
#[inline]
pub(super) fn log2(x: f32x4) -> f32x4 {
    let bits: i32x4 = cast(x);
    let exponent = f32x4::from_i32x4((bits >> 23) - i32x4::splat(127));
    let fraction = f32x4::from_i32x4(bits & i32x4::splat(0x007f_ffff)) * all(1.0 / ROUNDER);
    exponent + fraction * (all(1.4235) + fraction * (all(-0.5877) + fraction * all(0.1642)))
}
