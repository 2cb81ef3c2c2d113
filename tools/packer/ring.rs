//! Tables that any number can index, and the hash that makes such numbers.

use core::ops::{Index, IndexMut};

/// An array whose index wraps. `N` is a power of two, so that this costs less than a bounds check.
#[repr(transparent)]
pub struct Ring<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> Ring<T, N> {
    /// The item that the high bits of `hash` choose.
    #[inline(always)]
    pub fn hashed(&mut self, hash: u32) -> &mut T {
        &mut self[hash >> (32 - N.ilog2())]
    }
}

impl<T, const N: usize> Index<u32> for Ring<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.0[index as usize % N]
    }
}

impl<T, const N: usize> IndexMut<u32> for Ring<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.0[index as usize % N]
    }
}

/// Spreads every bit of `number` into the high bits.
#[inline(always)]
pub fn scramble(number: u32) -> u32 {
    number.wrapping_mul(0x9e37_79b1)
}

/// One `u32` that stands for several integers or flags.
macro_rules! hash {
    ($first:expr $(, $rest:expr)*) => {{
        let hash = $first as u32;
        $(let hash = $crate::ring::scramble(hash).rotate_left(15) + $rest as u32;)*
        hash
    }};
}
