//! The shuffles and conversions that `wide` lacks. Each is one instruction in wasm, and exact or
//! correctly rounded, so every target gives the same bits.

use bytemuck::cast;
#[cfg(target_feature = "simd128")]
use core::arch::wasm32;
use wide::{f32x4, f64x2};

/// Picks four of the eight lanes of `low` and `high`.
#[inline(always)]
pub(crate) fn shuffle<const A: usize, const B: usize, const C: usize, const D: usize>(
    low: f32x4,
    high: f32x4,
) -> f32x4 {
    #[cfg(target_feature = "simd128")]
    return cast(wasm32::i32x4_shuffle::<A, B, C, D>(cast(low), cast(high)));
    #[cfg(not(target_feature = "simd128"))]
    {
        let lanes: [f32; 8] = cast([low, high]);
        f32x4::new([lanes[A], lanes[B], lanes[C], lanes[D]])
    }
}

/// The first halves of `a` and `b` side by side, and then their second halves.
#[inline(always)]
pub(crate) fn pair_halves(a: f32x4, b: f32x4) -> [f32x4; 2] {
    [shuffle::<0, 1, 4, 5>(a, b), shuffle::<2, 3, 6, 7>(a, b)]
}

/// The lanes of `a` and `b` in turn.
#[inline(always)]
pub(crate) fn interleave(a: f32x4, b: f32x4) -> [f32x4; 2] {
    [shuffle::<0, 4, 1, 5>(a, b), shuffle::<2, 6, 3, 7>(a, b)]
}

/// The first lanes of `a` and `b`.
#[inline(always)]
pub(crate) fn join_firsts(a: f64x2, b: f64x2) -> f64x2 {
    cast(pair_halves(cast(a), cast(b))[0])
}

/// The second lanes of `a` and `b`.
#[inline(always)]
pub(crate) fn join_seconds(a: f64x2, b: f64x2) -> f64x2 {
    cast(pair_halves(cast(a), cast(b))[1])
}

/// Swaps the rows and columns of a 4 × 4 block.
#[inline(always)]
pub(crate) fn transpose([a, b, c, d]: [f32x4; 4]) -> [f32x4; 4] {
    let ([ab0, ab1], [cd0, cd1]) = (interleave(a, b), interleave(c, d));
    let ([first, second], [third, fourth]) = (pair_halves(ab0, cd0), pair_halves(ab1, cd1));
    [first, second, third, fourth]
}

/// `values + rates · duration`, written out so that no optimisation level leaves a loop.
#[inline(always)]
pub(crate) fn advanced(values: [f64x2; 4], rates: [f64x2; 4], duration: f64x2) -> [f64x2; 4] {
    let [a, b, c, d] = values;
    [
        a + rates[0] * duration,
        b + rates[1] * duration,
        c + rates[2] * duration,
        d + rates[3] * duration,
    ]
}

/// Rounds four numbers to `f32`.
#[inline(always)]
pub(crate) fn narrow(low: f64x2, high: f64x2) -> f32x4 {
    #[cfg(target_feature = "simd128")]
    {
        // Joining the halves with one shuffle makes LLVM convert lane by lane.
        let low = wasm32::f32x4_demote_f64x2_zero(cast(low));
        let high = wasm32::f32x4_demote_f64x2_zero(cast(high));
        cast(wasm32::v128_or(low, wasm32::i64x2_shuffle::<1, 0>(high, high)))
    }
    #[cfg(not(target_feature = "simd128"))]
    f32x4::new(cast::<_, [f64; 4]>([low, high]).map(|value| value as f32))
}

/// Widens four numbers to `f64`.
#[inline(always)]
pub(crate) fn widen(values: f32x4) -> [f64x2; 2] {
    #[cfg(target_feature = "simd128")]
    {
        let half = |pair: f32x4| cast(wasm32::f64x2_promote_low_f32x4(cast(pair)));
        [half(values), half(shuffle::<2, 3, 2, 3>(values, values))]
    }
    #[cfg(not(target_feature = "simd128"))]
    cast(values.to_array().map(f64::from))
}
