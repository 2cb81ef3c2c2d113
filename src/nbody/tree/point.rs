//! A body as the tree holds it: four `f64`s in two SIMD values.

use crate::math::lanes::{narrow, widen};
use bytemuck::{Pod, Zeroable, cast};
use std::ops::{Add, Mul, Sub};
use wide::{f32x4, f64x2};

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
    pub fn from_axes<const D: usize>(axes: &[f64; D], strength: f64) -> Self {
        cast([axes[0], axes[1], if D == 3 { axes[D - 1] } else { 0.0 }, strength])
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

    /// Whether it has a strength whose reciprocal is finite. Other bodies are tracers.
    #[inline(always)]
    pub fn is_source(self) -> bool {
        self.strength().abs() > 1e-290
    }

    /// The least and the greatest of each number, or zeros if there are no `points`.
    #[inline(always)]
    pub fn bounds(mut points: impl Iterator<Item = Self>) -> [Self; 2] {
        let first = points.next().unwrap_or_default();
        points.fold([first; 2], |[low, high], point| [low.min(point), high.max(point)])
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

    /// The product of each number with its match in `scale`.
    #[inline(always)]
    pub fn times(self, Self(scale): Self) -> Self {
        Self([self.0[0] * scale[0], self.0[1] * scale[1]])
    }

    /// `(self - origin) * scale`, rounded to `f32` last.
    #[inline(always)]
    pub fn narrow(self, origin: Self, scale: Self) -> f32x4 {
        let [xy, zw] = (self - origin).times(scale).0;
        narrow(xy, zw)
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
