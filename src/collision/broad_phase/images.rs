//! The copies of the bodies that lie beyond the sides that wrap.

use crate::collision::context::{ContactContext, Image};
use crate::error::Result;
use crate::geometry::Aabb;
use crate::math::Vector;

/// The most periods of a wrapping axis that a path is followed for in one step.
const MAX_PERIODS: f64 = 4.0;

/// Visits each image of the bodies in `hull` that may reach `aabb`, with `aabb` shifted back by it.
#[inline(always)]
pub(super) fn for_each_image<V: Vector>(
    context: &ContactContext<V>,
    hull: &Aabb<V>,
    aabb: &Aabb<V>,
    mut visit: impl FnMut(Image, &Aabb<V>) -> Result<()>,
) -> Result<()> {
    let period = context.walls.period;
    if period == V::ZERO {
        return visit([0; 3], aabb);
    }
    let (mut least, mut most) = ([0; 3], [0; 3]);
    for axis in (0..V::DIM).filter(|&axis| period[axis] > 0.0) {
        let periods = |length: f64| (length / period[axis]).clamp(0.0, MAX_PERIODS) as i8;
        least[axis] = -periods(hull.max[axis] - aabb.min[axis]);
        most[axis] = periods(aabb.max[axis] - hull.min[axis]);
    }
    for z in least[2]..most[2] + 1 {
        for y in least[1]..most[1] + 1 {
            for x in least[0]..most[0] + 1 {
                visit([x, y, z], &aabb.shifted(-context.shift([x, y, z])))?;
            }
        }
    }
    Ok(())
}
