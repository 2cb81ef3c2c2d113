//! Logarithms read off a float's bits: exact on every platform, and products cannot overflow.

/// About `OCTAVE * log2(x)`, and never more than 0.09 of an octave below it.
pub(super) type Level = i32;

/// The step in level that doubles a number.
pub(super) const OCTAVE: Level = 256;

const ONE: Level = 1023 * OCTAVE;

/// The level of a number that is not negative. That of 0 is far below any other that matters.
#[inline(always)]
pub(super) fn level(value: f64) -> Level {
    (value.to_bits() as i64 >> 44) as Level - ONE
}

/// The number with this level, kept finite and above 0.
#[inline]
pub(super) fn from_level(level: Level) -> f64 {
    f64::from_bits(((level.clamp(-1000 * OCTAVE, 1000 * OCTAVE) + ONE) as u64) << 44)
}
