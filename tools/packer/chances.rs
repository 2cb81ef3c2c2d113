//! The chances of the sixteen values of a digit, worked out all at once with SIMD.

use crate::coder::Coder;
use crate::ring::Ring;
use core::arch::wasm32::*;

/// A chance of 1. The slack below 2¹⁵ pays for rounding, and for a slot that every value is given.
pub const CERTAIN: i32 = 32740;

/// An `i16` for each value of a digit. As scores, 1024 more means twice as likely.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Lanes([v128; 2]);

impl Lanes {
    pub const ZERO: Self = Self([i16x8(0, 0, 0, 0, 0, 0, 0, 0); 2]);

    #[inline(always)]
    pub fn narrow(numbers: Ring<i32, 16>) -> Self {
        // SAFETY: both types are 64 bytes, of which any are valid.
        let [a, b, c, d]: [v128; 4] = unsafe { core::mem::transmute(numbers) };
        Self([i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)])
    }

    #[inline(always)]
    pub fn numbers(self) -> Ring<i16, 16> {
        // SAFETY: both types are 32 bytes, of which any are valid.
        unsafe { core::mem::transmute(self) }
    }

    #[inline(always)]
    pub fn plus(self, Self([c, d]): Self) -> Self {
        Self([i16x8_add_sat(self.0[0], c), i16x8_add_sat(self.0[1], d)])
    }

    /// These lanes if the low byte of their tag is `check`, and otherwise zeros, with no branch.
    #[inline(always)]
    pub fn if_tagged(self, check: u8) -> Self {
        let mask = u8x16_eq(u8x16_splat(u8x16_extract_lane::<14>(self.0[1])), u8x16_splat(check));
        Self([v128_and(self.0[0], mask), v128_and(self.0[1], mask)])
    }

    /// The last lane, which a `Row` borrows.
    #[inline(always)]
    pub fn tag(self) -> u16 {
        u16x8_extract_lane::<7>(self.0[1])
    }

    #[inline(always)]
    pub fn set_tag(&mut self, tag: u16) {
        self.0[1] = u16x8_replace_lane::<7>(self.0[1], tag);
    }

    #[inline(always)]
    pub fn without_tag(mut self) -> Self {
        self.set_tag(0);
        self
    }

    /// Half of each lane's difference from the last.
    #[inline(always)]
    pub fn relative_to_last(self) -> Self {
        let (low, high) = (i16x8_shr(self.0[0], 1), i16x8_shr(self.0[1], 1));
        let last = i16x8_shuffle::<7, 7, 7, 7, 7, 7, 7, 7>(high, high);
        Self([i16x8_sub(low, last), i16x8_sub(high, last)])
    }

    /// Multiplies by `factor` / 2¹⁵.
    #[inline(always)]
    pub fn times(self, factor: i16) -> Self {
        let factor = i16x8_splat(factor);
        Self([i16x8_q15mulr_sat(self.0[0], factor), i16x8_q15mulr_sat(self.0[1], factor)])
    }

    /// Turns scores into chances that add up to `CERTAIN`, or to at most 24 more. None is 0.
    #[inline(always)]
    pub fn softmax(self) -> Self {
        // A score in the place of a float's exponent is near enough to its power of two.
        let power = |scores| i32x4_add(i32x4_shl(scores, 13), f32x4_splat(1.0));
        let [low, high] = self.0;
        let (a, b) = (power(i32x4_extend_low_i16x8(low)), power(i32x4_extend_high_i16x8(low)));
        let (c, d) = (power(i32x4_extend_low_i16x8(high)), power(i32x4_extend_high_i16x8(high)));
        let sum = f32x4_add(f32x4_add(a, b), f32x4_add(c, d));
        let sum = f32x4_add(sum, i32x4_shuffle::<2, 3, 0, 1>(sum, sum));
        let sum = f32x4_add(sum, i32x4_shuffle::<1, 0, 3, 2>(sum, sum));
        let scale = f32x4_div(f32x4_splat(CERTAIN as f32), sum);
        // Adding 2²³ leaves a float's nearest integer in its low bits.
        let shift = f32x4_splat(8_388_608.0);
        let chance = |power| i32x4_sub(f32x4_add(f32x4_mul(power, scale), shift), shift);
        let pair = |a, b| i16x8_add(i16x8_narrow_i32x4(chance(a), chance(b)), i16x8_splat(1));
        Self([pair(a, b), pair(c, d)])
    }

    #[inline(always)]
    fn running_sums(self) -> Self {
        let sums = |lanes| {
            let lanes = i16x8_add(lanes, i64x2_shl(lanes, 16));
            let lanes = i16x8_add(lanes, i64x2_shl(lanes, 32));
            i16x8_add(lanes, i16x8_shuffle::<8, 8, 8, 8, 3, 3, 3, 3>(lanes, i16x8_splat(0)))
        };
        let low = sums(self.0[0]);
        Self([low, i16x8_add(sums(self.0[1]), i16x8_shuffle::<7, 7, 7, 7, 7, 7, 7, 7>(low, low))])
    }

    /// Packs the digit `known` with these chances, or unpacks one. Returns it and its chance.
    #[inline(always)]
    pub fn code(self, coder: &mut Coder, known: u32) -> (u32, i32) {
        let ends = self.running_sums();
        #[cfg(packing)]
        let digit = known;
        #[cfg(not(packing))]
        let digit = {
            let (_, slot) = (known, i16x8_splat(coder.slot() as i16));
            let past = i8x16_narrow_i16x8(i16x8_gt(ends.0[0], slot), i16x8_gt(ends.0[1], slot));
            i8x16_bitmask(past).trailing_zeros()
        };
        let width = self.numbers()[digit] as u32;
        coder.take(ends.numbers()[digit] as u32 - width, width);
        (digit, width as i32)
    }

    /// What happened less these chances, which is the way to move the scores.
    #[inline(always)]
    pub fn errors(self, digit: u32) -> Self {
        let error = |chances, values| {
            let happened = i16x8_eq(values, i16x8_splat(digit as i16));
            i16x8_sub(v128_and(happened, i16x8_splat(CERTAIN as i16 + 16)), chances)
        };
        let low = error(self.0[0], i16x8(0, 1, 2, 3, 4, 5, 6, 7));
        Self([low, error(self.0[1], i16x8(8, 9, 10, 11, 12, 13, 14, 15))])
    }
}
