//! The trait that lets the physics be written once for two and three dimensions.

use crate::limits::MAX_NUMBER;
use glam::{DVec2, DVec3};
use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

mod sealed {
    pub trait Sealed {}
}

/// A point or direction in a simulation's space: [`DVec2`] or [`DVec3`].
pub trait Vector:
    sealed::Sealed
    + bytemuck::Pod
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign<f64>
    + Index<usize, Output = f64>
    + IndexMut<usize>
{
    /// The number of dimensions.
    const DIM: usize;
    /// The origin.
    const ZERO: Self;

    /// The vector with `value` on every axis.
    fn splat(value: f64) -> Self;
    /// The vector with `component(axis)` on each axis.
    fn from_fn(component: impl FnMut(usize) -> f64) -> Self;
    /// The dot product.
    fn dot(self, other: Self) -> f64;
    /// The same vector in space; in 2D its z is 0.
    fn to_3d(self) -> DVec3;

    /// The part of `vector` that lies in this space; in 2D its z is dropped.
    #[inline]
    fn from_3d(vector: DVec3) -> Self {
        Self::from_fn(|axis| vector[axis])
    }

    /// The unit vector along `axis`.
    #[inline]
    fn unit(axis: usize) -> Self {
        Self::from_fn(|other| if other == axis { 1.0 } else { 0.0 })
    }

    /// The square of the length.
    #[inline]
    fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length.
    #[inline]
    fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The unit vector in the same direction, or zero if there is no direction.
    #[inline]
    fn normalize_or_zero(self) -> Self {
        let length = self.length();
        if length > 0.0 { self / length } else { Self::ZERO }
    }

    /// The lesser value on each axis.
    #[inline]
    fn min(self, other: Self) -> Self {
        Self::from_fn(|axis| if other[axis] < self[axis] { other[axis] } else { self[axis] })
    }

    /// The greater value on each axis.
    #[inline]
    fn max(self, other: Self) -> Self {
        Self::from_fn(|axis| if other[axis] > self[axis] { other[axis] } else { self[axis] })
    }

    /// The size on each axis.
    #[inline]
    fn abs(self) -> Self {
        Self::from_fn(|axis| self[axis].abs())
    }

    /// The greatest component.
    #[inline]
    fn max_element(self) -> f64 {
        (1..Self::DIM).fold(self[0], |most, axis| if self[axis] > most { self[axis] } else { most })
    }

    /// Whether every component is a number of at most [`MAX_NUMBER`] in size.
    #[inline]
    fn is_in_range(self) -> bool {
        (0..Self::DIM).all(|axis| self[axis].abs() <= MAX_NUMBER)
    }
}

impl sealed::Sealed for DVec2 {}
impl sealed::Sealed for DVec3 {}

impl Vector for DVec2 {
    const DIM: usize = 2;
    const ZERO: Self = DVec2::ZERO;

    #[inline]
    fn splat(value: f64) -> Self {
        DVec2::splat(value)
    }

    #[inline]
    fn from_fn(mut component: impl FnMut(usize) -> f64) -> Self {
        DVec2::new(component(0), component(1))
    }

    #[inline]
    fn dot(self, other: Self) -> f64 {
        DVec2::dot(self, other)
    }

    #[inline]
    fn to_3d(self) -> DVec3 {
        self.extend(0.0)
    }
}

impl Vector for DVec3 {
    const DIM: usize = 3;
    const ZERO: Self = DVec3::ZERO;

    #[inline]
    fn splat(value: f64) -> Self {
        DVec3::splat(value)
    }

    #[inline]
    fn from_fn(mut component: impl FnMut(usize) -> f64) -> Self {
        DVec3::new(component(0), component(1), component(2))
    }

    #[inline]
    fn dot(self, other: Self) -> f64 {
        DVec3::dot(self, other)
    }

    #[inline]
    fn to_3d(self) -> DVec3 {
        self
    }
}
