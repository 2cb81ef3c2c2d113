//! Sixteen `f32`s at once, and the conversions between precisions.
//!
//! Expansions are driven by tables, so that one small loop serves every order and dimension.
//! Sixteen lanes give each table entry enough arithmetic to hide the cost of reading it.

use bytemuck::{Pod, Zeroable, cast};
use std::array::from_fn;
use std::ops::{Add, Mul};
use wide::{f32x4, f64x2};

pub(super) const LANES: usize = 16;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub [f32x4; 4]);

impl Lanes {
    pub const ZERO: Self = Self([f32x4::ZERO; 4]);
    pub const ONE: Self = Self([f32x4::ONE; 4]);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([f32x4::splat(value); 4])
    }

    #[inline(always)]
    pub fn lane(&mut self, lane: usize) -> &mut f32 {
        &mut bytemuck::cast_mut::<_, [f32; LANES]>(self)[lane % LANES]
    }

    /// The sum of the four quarters.
    #[inline(always)]
    pub fn fold(self) -> f32x4 {
        (self.0[0] + self.0[1]) + (self.0[2] + self.0[3])
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]])
    }
}

impl Mul for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]])
    }
}

/// The sums of the lanes of four vectors, taken in the same order on every platform.
#[inline(always)]
pub(super) fn sums(vectors: [f32x4; 4]) -> f32x4 {
    Lanes(f32x4::transpose(vectors)).fold()
}

/// A position and a strength, or a field and nothing. In 2D the third number is 0.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Point(pub [f64x2; 2]);

impl Point {
    #[inline(always)]
    pub fn new(vector: glam::DVec3, strength: f64) -> Self {
        cast([vector.x, vector.y, vector.z, strength])
    }

    #[inline(always)]
    pub fn vector(self) -> glam::DVec3 {
        let [x, y, z, _]: [f64; 4] = cast(self);
        glam::DVec3::new(x, y, z)
    }

    #[inline(always)]
    pub fn strength(self) -> f64 {
        self.0[1].to_array()[1]
    }

    /// `(self - origin) * scale`, rounded to `f32` last.
    #[inline(always)]
    pub fn narrow(self, origin: Self, scale: Self) -> f32x4 {
        narrow(from_fn(|half| (self.0[half] - origin.0[half]) * scale.0[half]))
    }

    /// Adds `value * scale`.
    #[inline(always)]
    pub fn add_scaled(&mut self, value: f32x4, scale: f64x2) {
        let [low, high] = widen(value);
        self.0 = [self.0[0] + low * scale, self.0[1] + high * scale];
    }
}

// `wide` has no conversions between precisions, and the compiler does not find wasm's.
#[cfg(target_feature = "simd128")]
mod precision {
    use bytemuck::cast;
    use std::arch::wasm32::{f32x4_demote_f64x2_zero, f64x2_promote_low_f32x4, i64x2_shuffle};
    use wide::{f32x4, f64x2};

    #[inline(always)]
    pub fn narrow([low, high]: [f64x2; 2]) -> f32x4 {
        let [low, high] = [f32x4_demote_f64x2_zero(cast(low)), f32x4_demote_f64x2_zero(cast(high))];
        cast(i64x2_shuffle::<0, 2>(low, high))
    }

    #[inline(always)]
    pub fn widen(value: f32x4) -> [f64x2; 2] {
        let high = i64x2_shuffle::<1, 3>(cast(value), cast(value));
        [cast(f64x2_promote_low_f32x4(cast(value))), cast(f64x2_promote_low_f32x4(high))]
    }
}

#[cfg(not(target_feature = "simd128"))]
mod precision {
    use bytemuck::cast;
    use wide::{f32x4, f64x2};

    #[inline(always)]
    pub fn narrow(halves: [f64x2; 2]) -> f32x4 {
        let [x, y, z, w]: [f64; 4] = cast(halves);
        f32x4::from([x as f32, y as f32, z as f32, w as f32])
    }

    #[inline(always)]
    pub fn widen(value: f32x4) -> [f64x2; 2] {
        let [x, y, z, w] = value.to_array();
        cast([f64::from(x), f64::from(y), f64::from(z), f64::from(w)])
    }
}

pub(super) use precision::{narrow, widen};
