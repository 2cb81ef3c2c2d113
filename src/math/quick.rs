//! Logarithms, powers and sines of four `f32`s at once, to about seven digits.
//!
//! A galaxy asks for millions. Those of `wide` fuse multiplications on some platforms, and so would
//! not repeat; those of `libm` take one number at a time, and branch.

use super::lanes::all;
use bytemuck::cast;
use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, TAU};
use wide::{f32x4, i32x4};

/// The sum of each of `terms` times the next power of `x`, from the zeroth.
#[inline(always)]
fn series<const N: usize>(x: f32x4, terms: [f32; N]) -> f32x4 {
    terms[..N - 1].iter().rev().fold(all(terms[N - 1]), |sum, &term| sum * x + all(term))
}

/// The natural logarithms of finite numbers that are not negative. That of 0 is −88.
#[inline(never)]
pub(crate) fn logarithms(values: f32x4) -> f32x4 {
    let bits: i32x4 = cast(values);
    let octaves = (bits - cast::<_, i32x4>(all(FRAC_1_SQRT_2))) >> 23;
    let near_one: f32x4 = cast(bits - (octaves << 23));
    // The logarithm is twice the inverse hyperbolic tangent of this.
    let ratio = (near_one - all(1.0)) / (near_one + all(1.0));
    f32x4::from_i32x4(octaves) * all(LN_2)
        + ratio * series(ratio * ratio, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0])
}

/// e to each power, kept within 2⁻¹⁰⁰ and 2¹⁰⁰.
#[inline(never)]
pub(crate) fn exponentials(powers: f32x4) -> f32x4 {
    let octaves = (powers * all(LOG2_E)).fast_max(all(-100.0)).fast_min(all(100.0));
    let whole = octaves.round_ties_even();
    let terms = [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0];
    // Adding 2²³ leaves a whole number in the low bits, from where it is shifted to the exponent.
    let scale: f32x4 = cast(cast::<_, i32x4>(whole + all(8_388_608.0 + 127.0)) << 23);
    series((octaves - whole) * all(LN_2), terms) * scale
}

/// The sines of angles that are given in whole turns.
#[inline(never)]
pub(crate) fn sines(turns: f32x4) -> f32x4 {
    let within_half = turns - turns.round_ties_even();
    let size = within_half.abs();
    let angle = (size.fast_min(all(0.5) - size) * all(TAU)).flip_signs(within_half);
    let terms =
        [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5_040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
    angle * series(angle * angle, terms)
}

/// One of [`exponentials`].
pub(crate) fn exponential(power: f32) -> f32 {
    exponentials(all(power)).to_array()[0]
}

/// `base`, which must not be negative, to the power `exponent`.
#[inline(never)]
pub(crate) fn power(base: f32, exponent: f32) -> f32 {
    exponentials(logarithms(all(base)) * all(exponent)).to_array()[0]
}

#[cfg(test)]
mod tests {
    use super::*;
    #[cfg(target_arch = "wasm32")]
    use wasm_bindgen_test::wasm_bindgen_test as test;

    #[test]
    fn each_function_agrees_with_libm() {
        let of = |function: fn(f32x4) -> f32x4, x: f32| f64::from(function(all(x)).to_array()[3]);
        for x in (-5000..5000).map(|step| step as f32 * 0.001_23) {
            let (exact, positive) = (f64::from(x), libm::expf(3.0 * x));
            assert!((of(sines, x) - libm::sin(exact * std::f64::consts::TAU)).abs() < 3e-7, "{x}");
            assert!((of(exponentials, x) / libm::exp(exact) - 1.0).abs() < 8e-7, "{x}");
            let logarithm = libm::log(positive.into());
            assert!((of(logarithms, positive) - logarithm).abs() <= 3e-7 * logarithm.abs(), "{x}");
        }
    }

    #[test]
    fn a_power_of_zero_is_next_to_nothing() {
        assert!((0.0..1e-29).contains(&power(0.0, 0.9)));
        assert!((0.0..1e-29).contains(&power(0.0, 12.0)));
    }
}
