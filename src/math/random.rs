//! Seeded random numbers, the same on every platform.

use super::Vector;
use rand_core::RngCore;
use rand_pcg::Pcg32;

/// A seeded generator.
///
/// Nothing keeps one between steps: whoever needs numbers in a step seeds a new one from the
/// scene's seed and a counter, so a snapshot has no generator to save.
pub(crate) struct Random(Pcg32);

impl Random {
    /// One of many unrelated streams for `seed`.
    pub fn new(seed: u64, stream: u64) -> Self {
        // PCG's streams are correlated when they share a state, so the stream stirs that too.
        let state =
            seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ stream.wrapping_mul(0xd1b5_4a32_d192_ed03);
        Self(Pcg32::new(state, stream))
    }

    #[inline]
    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Uniform between 0 and 1, and never either.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        (f64::from(self.bits()) + 0.5) / 4_294_967_296.0
    }

    /// Uniform between `low` and `high`.
    #[inline]
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// Uniform over `0..count`.
    #[inline]
    pub fn index(&mut self, count: usize) -> usize {
        ((u64::from(self.bits()) * count as u64) >> 32) as usize
    }

    /// A point that is uniform within the circle or the sphere of radius 1.
    #[inline(always)]
    pub fn within_unit_ball<V: Vector>(&mut self) -> V {
        loop {
            let point = V::from_fn(|_| self.between(-1.0, 1.0));
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }

    /// A unit vector, uniform over the circle or the sphere.
    pub fn direction<V: Vector>(&mut self) -> V {
        self.within_unit_ball::<V>().normalize_or_zero()
    }
}
