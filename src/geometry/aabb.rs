//! Bounding boxes.

use super::lanes::{both_at_most, high, largest, low};
use crate::math::Vector;

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Default)]
pub(crate) struct Aabb<V> {
    pub min: V,
    pub max: V,
}

impl<V: Vector> Aabb<V> {
    /// The box that overlaps nothing.
    pub fn empty() -> Self {
        Self { min: V::splat(f64::INFINITY), max: V::splat(f64::NEG_INFINITY) }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        both_at_most([self.min, other.max], [other.min, self.max])
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        both_at_most([self.min, other.min], [other.max, self.max])
    }

    #[inline]
    pub fn at(point: V) -> Self {
        Self { min: point, max: point }
    }

    /// The same with `margin` more on every side.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - V::splat(margin), max: self.max + V::splat(margin) }
    }

    /// The same with room for the rounding of any test of the shapes in it.
    #[inline]
    pub fn padded(&self) -> Self {
        self.grown(1e-9 * largest(self.min).max(largest(self.max)))
    }

    /// The box around three points.
    #[inline(always)]
    pub fn around(a: V, b: V, c: V) -> Self {
        Self { min: low(low(a, b), c), max: high(high(a, b), c) }
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: low(self.min, other.min), max: high(self.max, other.max) }
    }

    /// The box that `shape` covers while its origin is anywhere in this one.
    #[inline]
    pub fn swept(&self, shape: &Self) -> Self {
        Self { min: self.min + shape.min, max: self.max + shape.max }
    }

    #[inline]
    pub fn shifted(&self, by: V) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn width(&self) -> f64 {
        largest(self.max - self.min)
    }
}
