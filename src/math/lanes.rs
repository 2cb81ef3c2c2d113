//! The shuffles and conversions that `wide` lacks. Each is a few instructions in wasm, and exact or
//! correctly rounded, so every target gives the same bits.

use bytemuck::cast;
#[cfg(target_feature = "simd128")]
use core::arch::wasm32;
use wide::{f32x4, f64x2, i32x4, u8x16, u32x4};

/// Adding this rounds a number to a whole one, which then stands in the low bits. In wasm that is
/// quicker than a cast.
pub(crate) const ROUNDER: f64 = (3u64 << 51) as f64;

/// `value` in every lane, in few enough letters to keep a formula readable.
#[inline(always)]
pub(crate) const fn all(value: f32) -> f32x4 {
    f32x4::splat(value)
}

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
    [a.unpack_lo(b), a.unpack_hi(b)]
}

/// The first lanes of `a` and `b`, and their second lanes.
#[inline(always)]
pub(crate) fn unzip(a: f64x2, b: f64x2) -> [f64x2; 2] {
    f64x2::transpose([a, b])
}

/// The upper halves of four `f64`s: their signs and exponents, or a mask as wide as an `i32`.
#[inline(always)]
pub(crate) fn high_words([low, high]: [f64x2; 2]) -> i32x4 {
    cast(shuffle::<1, 3, 5, 7>(cast(low), cast(high)))
}

/// The lower halves of four `f64`s.
#[inline(always)]
pub(crate) fn low_words([low, high]: [f64x2; 2]) -> u32x4 {
    cast(shuffle::<0, 2, 4, 6>(cast(low), cast(high)))
}

/// Turns four rows of whole numbers into columns.
#[inline(always)]
pub(crate) fn columns(rows: [i32x4; 4]) -> [i32x4; 4] {
    cast(f32x4::transpose(cast(rows)))
}

/// The sums of the lanes of four vectors, taken in the same order on every platform.
#[inline(always)]
pub(crate) fn sums(vectors: [f32x4; 4]) -> f32x4 {
    let [a, b, c, d] = f32x4::transpose(vectors);
    (a + b) + (c + d)
}

/// A mask of the lanes that follow item `index` in its group of four.
#[inline(always)]
pub(crate) fn after(index: usize) -> f32x4 {
    static MASKS: [[u32; 4]; 4] = [[0, !0, !0, !0], [0, 0, !0, !0], [0, 0, 0, !0], [0; 4]];
    cast(MASKS[index % 4])
}

/// The greater of two numbers, with no branch to mispredict, and no care for NaN or for −0.
#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    f64x2::splat(a).fast_max(f64x2::splat(b)).to_array()[0]
}

/// The same for the lesser.
#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    f64x2::splat(a).fast_min(f64x2::splat(b)).to_array()[0]
}

/// The means of the bytes of `a` and `b`, rounded up.
#[inline(always)]
pub(crate) fn mean_bytes(a: u8x16, b: u8x16) -> u8x16 {
    #[cfg(target_feature = "simd128")]
    return cast(wasm32::u8x16_avgr(cast(a), cast(b)));
    #[cfg(not(target_feature = "simd128"))]
    {
        let halved = cast::<_, u32x4>(a ^ b) >> 1 & u32x4::splat(0x7f7f_7f7f);
        (a | b) - cast::<u32x4, u8x16>(halved)
    }
}

/// `values + rates · duration`.
#[inline(always)]
pub(crate) fn advanced<const N: usize>(
    mut values: [f64x2; N],
    rates: [f64x2; N],
    duration: f64x2,
) -> [f64x2; N] {
    for at in 0..N {
        values[at] += rates[at] * duration;
    }
    values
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

/// The nearest whole numbers, from 0 to 2²³. Wasm's own conversion spends most of its time on
/// values out of range.
#[inline(always)]
pub(crate) fn nearest(values: f32x4) -> i32x4 {
    // Adding 2²³ leaves them in the low bits of the sum.
    cast::<_, i32x4>(values + all(8_388_608.0)) & i32x4::splat(0x007f_ffff)
}

/// The places of the bits that are set. Going from bit to bit spares a branch for each item,
/// which could not be predicted.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        index
    })
}
