//! What lies in a region, or along a ray. Reading changes nothing, so no index is kept: each
//! query passes once over the bodies.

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

/// The ids of the bodies that touch a box, or that come within `radius` of one that is a point.
pub(crate) fn overlapping<V: Vector>(
    bodies: &Bodies<V>,
    min: V,
    max: V,
    radius: f64,
) -> Result<Vec<BodyId>> {
    let mut ids = Vec::new();
    for (row, &position) in bodies.positions.iter().enumerate() {
        // The box is cut down to the body's, or a vast one would round its own edges away.
        let shape = Collider::of(bodies, row).aabb::<V>();
        let min = (min - position).max(shape.min - V::splat(radius));
        let max = (max - position).min(shape.max + V::splat(radius));
        if min.max(max) != max {
            continue;
        }
        let cut = Solid::Box((max - min).into());
        let second = Collider { radius, solid: (min != max).then_some(&cut) };
        let shapes = ShapePair {
            first: Collider::of(bodies, row),
            second,
            dimensions: V::DIM,
            skin: 0.0,
            noise: 0.0,
        };
        if shapes.is_within(((min + max) * 0.5).to_3d(), 0.0) {
            push(&mut ids, bodies.id(row))?;
        }
    }
    Ok(ids)
}

/// The first body that a ray enters within `reach`. `direction` is a unit vector.
pub(crate) fn raycast<V: Vector>(
    bodies: &Bodies<V>,
    origin: V,
    direction: V,
    mut reach: f64,
) -> Option<RayHit<V>> {
    let mut first = None;
    for (row, &position) in bodies.positions.iter().enumerate() {
        let (shape, offset) = (Collider::of(bodies, row).aabb::<V>(), origin - position);
        let (bulk, along) = (shape.min.abs().max(shape.max.abs()).length(), -offset.dot(direction));
        let aside = (offset + direction * along).length_squared();
        if bulk == 0.0 || aside > 1.01 * bulk * bulk || along + bulk < 0.0 || along - bulk > reach {
            continue;
        }
        let (first_shape, second) =
            (Collider::of(bodies, row), Collider { radius: 0.0, solid: None });
        let shapes =
            ShapePair { first: first_shape, second, dimensions: V::DIM, skin: 0.0, noise: 0.0 };
        let (offset, velocity) = (offset.to_3d(), direction.to_3d());
        let path = Parabola {
            offset,
            velocity,
            acceleration: DVec3::ZERO,
            duration: reach.min(along + 2.0 * bulk),
        };
        if !shapes.is_within(offset, -1e-12 * bulk)
            && let Some(hit) = shapes.cast(&path, 0.0, false)
            && (first.is_none() || hit.time < reach)
        {
            reach = hit.time;
            let (point, normal) = (origin + direction * reach, V::from_3d(hit.normal + 0.0));
            first = Some(RayHit { id: bodies.id(row), distance: reach, point, normal });
        }
    }
    first
}
