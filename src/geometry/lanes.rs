//! Comparisons without branches. Browsers compile a choice between two floats to a jump, which
//! random positions and velocities mispredict half the time.
//!
//! Platforms differ in which of 0 and −0 these return, so they serve only for boxes and sizes,
//! unless their comment says that they are exact.

use crate::math::Vector;
use crate::math::lanes::greater;
use wide::f64x2;

/// Applies `choose` to each axis of two vectors.
#[inline(always)]
fn each_axis<V: Vector>(a: V, b: V, choose: impl Fn(f64x2, f64x2) -> f64x2) -> V {
    let plane = choose(f64x2::new([a[0], a[1]]), f64x2::new([b[0], b[1]])).to_array();
    let last = choose(f64x2::splat(a[V::DIM - 1]), f64x2::splat(b[V::DIM - 1])).to_array();
    V::from_fn(|axis| if axis < 2 { plane[axis] } else { last[0] })
}

/// The lesser value on each axis.
#[inline(always)]
pub(crate) fn low<V: Vector>(a: V, b: V) -> V {
    each_axis(a, b, f64x2::fast_min)
}

/// The greater value on each axis.
#[inline(always)]
pub(crate) fn high<V: Vector>(a: V, b: V) -> V {
    each_axis(a, b, f64x2::fast_max)
}

/// The greatest size of a component.
#[inline(always)]
pub(crate) fn largest<V: Vector>(vector: V) -> f64 {
    (1..V::DIM).fold(vector[0].abs(), |most, axis| greater(most, vector[axis].abs()))
}

/// Whether `a` is at most `b`, and `c` at most `d`, on every axis.
#[inline(always)]
pub(crate) fn both_at_most<V: Vector>([a, b]: [V; 2], [c, d]: [V; 2]) -> bool {
    let plane = |vector: V| f64x2::new([vector[0], vector[1]]);
    let flat = (plane(a).simd_le(plane(b)) & plane(c).simd_le(plane(d))).to_bitmask() == 3;
    (2..V::DIM).fold(flat, |all, axis| all & (a[axis] <= b[axis]) & (c[axis] <= d[axis]))
}

/// `value`, or 0 if it is negative. This one is exact on every platform.
#[inline(always)]
pub(crate) fn positive_part(value: f64) -> f64 {
    0.5 * (value + value.abs())
}

/// Of 0 and −0, every platform gives the same. `f64::max` is a call in wasm, for the sake of NaN.
#[inline(always)]
pub(crate) fn exact_max(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline(always)]
pub(crate) fn exact_min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}
