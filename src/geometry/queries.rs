//! What lies in a region, or along a ray. Reading changes nothing, so no index is kept: each
//! query passes once over the bodies.

use super::aabb::Aabb;
use super::collider::Collider;
use super::parabola::Parabola;
use super::shape_pair::ShapePair;
use crate::bodies::shape::Solid;
use crate::bodies::{Bodies, BodyId};
use crate::error::{Result, push};
use crate::math::Vector;
use glam::DVec3;

/// Where a ray first meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<V> {
    /// The body.
    pub id: BodyId,
    /// From the ray's origin.
    pub distance: f64,
    /// On the body's surface.
    pub point: V,
    /// The unit vector out of the surface there.
    pub normal: V,
}

/// The shifts by whole periods that may bring a box of `shape` to one of `region`. An axis with a
/// period of 0 does not wrap. Three on an axis are enough: the middle one is wholly in the region.
#[inline]
fn images<V: Vector>(shape: &Aabb<V>, region: &Aabb<V>, period: V) -> impl Iterator<Item = V> {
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

/// The ids of the bodies that touch a box, or that come within `radius` of one that is a point.
pub(crate) fn overlapping<V: Vector>(
    bodies: &Bodies<V>,
    region: &Aabb<V>,
    radius: f64,
    period: V,
) -> Result<Vec<BodyId>> {
    let mut ids = Vec::new();
    for (row, &position) in bodies.positions.iter().enumerate() {
        let collider = Collider::of(bodies, row);
        let reach = collider.aabb::<V>().grown(radius);
        let touches = |position: V| {
            // The box is cut down to the body's, or a vast one would round its own edges away.
            let min = (region.min - position).max(reach.min);
            let max = (region.max - position).min(reach.max);
            min.max(max) == max && {
                let cut = Solid::Box((max - min).into());
                let probe = Collider { radius, solid: (min != max).then_some(&cut) };
                ShapePair::new(collider, probe, V::DIM).is_within(((min + max) * 0.5).to_3d(), 0.0)
            }
        };
        let is_found = if period == V::ZERO {
            touches(position)
        } else {
            images(&reach.shifted(position), region, period).any(|shift| touches(position + shift))
        };
        if is_found {
            push(&mut ids, bodies.id(row))?;
        }
    }
    Ok(ids)
}

/// The first body that a ray enters within `reach`. `direction` is a unit vector. The ray ends when
/// it has gone one period along an axis that wraps, and the point of the hit is not wrapped.
pub(crate) fn raycast<V: Vector>(
    bodies: &Bodies<V>,
    [origin, direction]: [V; 2],
    mut reach: f64,
    period: V,
) -> Option<RayHit<V>> {
    let mut end = origin;
    for axis in (0..V::DIM).filter(|&axis| period[axis] > 0.0) {
        reach = reach.min(period[axis] / direction[axis].abs());
    }
    for axis in (0..V::DIM).filter(|&axis| period[axis] > 0.0 && direction[axis] != 0.0) {
        end[axis] += direction[axis] * reach;
    }
    let (region, mut first) = (Aabb::around(origin, end, end), None);
    for (row, &position) in bodies.positions.iter().enumerate() {
        let collider = Collider::of(bodies, row);
        let shape = collider.aabb::<V>();
        let bulk = shape.min.abs().max(shape.max.abs()).length();
        let shapes = ShapePair::new(collider, Collider { radius: 0.0, solid: None }, V::DIM);
        let mut cast = |offset: V| {
            let along = -offset.dot(direction);
            let aside = (offset + direction * along).length_squared();
            if bulk == 0.0
                || aside > 1.01 * bulk * bulk
                || along + bulk < 0.0
                || along - bulk > reach
            {
                return;
            }
            let holds_origin = images(&shape.shifted(position), &Aabb::at(origin), period)
                .any(|shift| shapes.is_within((origin - position - shift).to_3d(), -1e-12 * bulk));
            let (offset, velocity) = (offset.to_3d(), direction.to_3d());
            let duration = reach.min(along + 2.0 * bulk);
            let path = Parabola { offset, velocity, acceleration: DVec3::ZERO, duration };
            if !holds_origin
                && let Some(hit) = shapes.cast(&path, 0.0, false)
                && (first.is_none() || hit.time < reach)
            {
                reach = hit.time;
                let (point, normal) = (origin + direction * reach, V::from_3d(hit.normal + 0.0));
                first = Some(RayHit { id: bodies.id(row), distance: reach, point, normal });
            }
        };
        if period == V::ZERO {
            cast(origin - position);
        } else {
            images(&shape.shifted(position), &region, period)
                .for_each(|shift| cast(origin - position - shift));
        }
    }
    first
}
