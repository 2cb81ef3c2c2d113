//! Sixteen `f32`s at once, and four `f64`s.
//!
//! Expansions are driven by tables, so that one small loop serves every order and dimension.
//! Sixteen lanes give each table entry enough arithmetic to hide the cost of reading it.

use crate::nbody::lanes::{narrow, widen};
use bytemuck::{Pod, Zeroable, cast};
use std::ops::{Add, Mul, Sub};
use wide::{f32x4, f64x2, i32x4};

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

/// A mask of the lanes that follow item `index` in its group of four.
#[inline(always)]
pub(super) fn after(index: usize) -> f32x4 {
    static MASKS: [[u32; 4]; 4] = [[0, !0, !0, !0], [0, 0, !0, !0], [0, 0, 0, !0], [0; 4]];
    cast(MASKS[index % 4])
}

/// The sums of the lanes of four vectors, taken in the same order on every platform.
#[inline(always)]
pub(super) fn sums(vectors: [f32x4; 4]) -> f32x4 {
    let [a, b, c, d] = f32x4::transpose(vectors);
    (a + b) + (c + d)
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

    /// The square of the length of [`Self::vector`].
    #[inline(always)]
    pub fn length_squared(self) -> f64 {
        let [xy, zw] = self.0;
        let [x, y] = (xy * xy).to_array();
        let z = zw.to_array()[0];
        x + y + z * z
    }

    /// The sum of the sizes of the four numbers.
    #[inline(always)]
    pub fn size(self) -> f64 {
        let [a, b] = (self.0[0].abs() + self.0[1].abs()).to_array();
        a + b
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self([self.0[0].fast_min(other.0[0]), self.0[1].fast_min(other.0[1])])
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self([self.0[0].fast_max(other.0[0]), self.0[1].fast_max(other.0[1])])
    }

    /// `(self - origin) * scale`, rounded to `f32` last.
    #[inline(always)]
    pub fn narrow(self, origin: Self, Self(scale): Self) -> f32x4 {
        let [xy, zw] = (self - origin).0;
        narrow(xy * scale[0], zw * scale[1])
    }

    /// Adds `value * scale`.
    #[inline(always)]
    pub fn add_scaled(&mut self, value: f32x4, scale: f64) {
        *self = *self + Self(widen(value)) * scale;
    }
}

impl Add for Point {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(other): Self) -> Self {
        Self([self.0[0] + other[0], self.0[1] + other[1]])
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self(other): Self) -> Self {
        Self([self.0[0] - other[0], self.0[1] - other[1]])
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor])
    }
}

/// The first lanes of two vectors, and their second lanes.
#[inline(always)]
pub(super) fn unzip(a: f64x2, b: f64x2) -> [f64x2; 2] {
    f64x2::transpose([a, b])
}

/// The upper halves of four `f64`s: their exponents, or a mask as wide as an `i32`.
#[inline(always)]
pub(super) fn high_words(values: [f64x2; 2]) -> i32x4 {
    let [_, a, _, b, _, c, _, d]: [i32; 8] = cast(values);
    i32x4::from([a, b, c, d])
}

/// Turns four rows of whole numbers into columns.
#[inline(always)]
pub(super) fn columns(rows: [i32x4; 4]) -> [i32x4; 4] {
    cast(f32x4::transpose(cast(rows)))
}
