//! Powers in `f32`, for light and chance.

/// `base`, which must not be negative, to a positive or zero `exponent`, but not 0⁰. It keeps about
/// six digits, and is quicker than `powf`, which would add 2 KB to the wasm.
#[inline(never)]
pub(crate) fn power(base: f32, exponent: f32) -> f32 {
    libm::expf(exponent * libm::logf(base))
}
