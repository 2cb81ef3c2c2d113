//! Logarithms read off a float's bits: exact on every platform, and products cannot overflow.

use crate::math::lanes::{high_words, interleave};
use bytemuck::cast;
use wide::{f32x4, f64x2, i32x4};

/// About `OCTAVE * log2(x)`, and never more than 0.09 of an octave below it.
pub(super) type Log2 = i32;

/// The step that doubles a number.
pub(super) const OCTAVE: Log2 = 256;

/// What a float's bits add to its logarithm.
pub(super) const BIAS: Log2 = 1023 * OCTAVE;

/// The logarithm of a number that is not negative. That of 0 is far below any other that matters.
#[inline(always)]
pub(super) fn log2(value: f64) -> Log2 {
    (value.to_bits() as i64 >> 44) as Log2 - BIAS
}

/// The logarithms of four numbers, each plus [`BIAS`].
#[inline(always)]
pub(super) fn biased_log2_each(values: [f64x2; 2]) -> i32x4 {
    high_words(values) >> 12
}

/// The number with this logarithm, kept finite and above 0.
#[inline]
pub(super) fn exp2(log2: Log2) -> f64 {
    f64::from_bits(((log2.clamp(-1000 * OCTAVE, 1000 * OCTAVE) + BIAS) as u64) << 44)
}

/// The whole octaves in a logarithm.
#[inline]
pub(super) fn octaves(log2: Log2) -> i32 {
    (log2 >> OCTAVE.ilog2()).clamp(-1000, 1000)
}

/// `2^exponent`, kept finite and above 0. Scaling by it is exact, and needs no division to undo.
#[inline]
pub(super) fn two_to(exponent: i32) -> f64 {
    exp2(exponent * OCTAVE)
}

/// [`two_to`] of four exponents.
#[inline(always)]
pub(super) fn two_to_each(exponents: i32x4) -> [f64x2; 2] {
    let clamped = exponents.max(i32x4::splat(-1000)).min(i32x4::splat(1000));
    let high: f32x4 = cast((clamped + i32x4::splat(BIAS / OCTAVE)) << 20);
    cast(interleave(f32x4::ZERO, high))
}
