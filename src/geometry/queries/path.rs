//! The space that a query passes through, also across the seams of a box that wraps.

use crate::geometry::Aabb;
use crate::math::Vector;

/// A box that moves in a straight line, or stands still.
pub(super) struct Path<V> {
    start: Aabb<V>,
    /// A unit vector, or zero.
    direction: V,
    /// The length of the path, which may be infinite.
    pub reach: f64,
    /// The box around the whole path.
    pub extent: Aabb<V>,
    period: V,
}

impl<V: Vector> Path<V> {
    pub fn still(region: Aabb<V>, period: V) -> Self {
        Self::new(region, V::ZERO, 0.0, period)
    }

    /// The path ends early if it has gone one period along an axis that wraps.
    pub fn new(start: Aabb<V>, direction: V, mut reach: f64, period: V) -> Self {
        for axis in (0..V::DIM).filter(|&axis| period[axis] > 0.0) {
            reach = reach.min(period[axis] / direction[axis].abs());
        }
        let travel = |axis| if direction[axis] == 0.0 { 0.0 } else { direction[axis] * reach };
        let start = start.padded();
        let extent = start.union(&start.shifted(V::from_fn(travel)));
        Self { start, direction, reach, extent, period }
    }

    /// Whether the path may meet something in `aabb`. It is true of any box around one of which it
    /// is true.
    #[inline]
    pub fn may_meet(&self, aabb: &Aabb<V>) -> bool {
        if self.period == V::ZERO {
            return self.extent.overlaps(aabb) && (self.reach == 0.0 || self.meets(aabb));
        }
        self.may_meet_image(aabb)
    }

    #[inline(never)]
    fn may_meet_image(&self, aabb: &Aabb<V>) -> bool {
        // `images` lists at most three on an axis, which are all unless the two boxes are wide.
        let span = (aabb.max - aabb.min) + (self.extent.max - self.extent.min);
        (0..V::DIM).any(|axis| self.period[axis] > 0.0 && span[axis] > 2.0 * self.period[axis])
            || images(aabb, &self.extent, self.period).any(|shift| self.meets(&aabb.shifted(shift)))
    }

    /// The slab test (Kay and Kajiya 1986), on the offsets at which the two boxes overlap.
    #[inline]
    fn meets(&self, aabb: &Aabb<V>) -> bool {
        let (min, max) = (aabb.min - self.start.max, aabb.max - self.start.min);
        let (mut enter, mut leave) = (0.0, self.reach);
        (0..V::DIM).all(|axis| {
            let (low, high) = match self.direction[axis] {
                0.0 => return min[axis] <= 0.0 && max[axis] >= 0.0,
                speed if speed > 0.0 => (min[axis] / speed, max[axis] / speed),
                speed => (max[axis] / speed, min[axis] / speed),
            };
            enter = if low > enter { low } else { enter };
            leave = if high < leave { high } else { leave };
            enter <= leave
        })
    }
}

/// The shifts by whole periods that may bring a box of `shape` to one of `region`. An axis with a
/// period of 0 does not wrap. Three on an axis are enough: the middle one is wholly in the region.
#[inline(never)]
pub(super) fn images<V: Vector>(
    shape: &Aabb<V>,
    region: &Aabb<V>,
    period: V,
) -> impl Iterator<Item = V> + use<V> {
    let (mut first, mut counts) = (V::ZERO, [1; 3]);
    for axis in (0..V::DIM).filter(|&axis| period[axis] > 0.0) {
        let least = ((region.min[axis] - shape.max[axis]) / period[axis]).ceil();
        let most = ((region.max[axis] - shape.min[axis]) / period[axis]).floor();
        // Of many, those nearest the body itself are the least rounded.
        first[axis] = (most - 2.0).min(-1.0).max(least);
        counts[axis] = (most - least + 1.0).min(3.0) as usize;
    }
    (0..counts[0] * counts[1] * counts[2]).map(move |index| {
        let steps =
            [index % counts[0], index / counts[0] % counts[1], index / counts[0] / counts[1]];
        V::from_fn(|axis| (first[axis] + steps[axis] as f64) * period[axis])
    })
}
