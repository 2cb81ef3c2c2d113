//! What lies in a region or along a ray, among bodies that turn.

use super::{Convex, Pose, Sweep, gap, time_of_impact};
use crate::bodies::{Bodies, BodyId};
use crate::error::{Result, push};
use crate::geometry::{Collider, RayHit};
use crate::math::Vector;
use glam::DVec2;
use std::borrow::Cow;

/// The share of a body's size that rounding may add to a distance.
const ROUNDING: f64 = 1e-12;

/// How far a body's shape reaches from its position, at most.
fn bulk(bodies: &Bodies<DVec2>, row: usize) -> f64 {
    let aabb = Collider::of(bodies, row).aabb::<DVec2>();
    aabb.min.abs().max(aabb.max.abs()).length()
}

impl Bodies<DVec2> {
    /// The convex parts of a body's shape, in its own frame.
    pub(crate) fn parts(&self, row: usize) -> Result<Cow<'_, [Convex]>> {
        match self.solids.get(row) {
            Some(solid) => solid.parts(),
            None => Ok(vec![Convex::circle(DVec2::ZERO, *self.radii.get(row))].into()),
        }
    }
}

/// The ids of the bodies that come within `radius` of a box, which may be a point.
pub(crate) fn overlapping(
    bodies: &Bodies<DVec2>,
    min: DVec2,
    max: DVec2,
    radius: f64,
) -> Result<Vec<BodyId>> {
    let mut ids = Vec::new();
    for (row, &position) in bodies.positions.iter().enumerate() {
        // The box is cut down to the body's, or a vast one would round its own edges away.
        let bulk = bulk(bodies, row);
        let reach = DVec2::splat(2.0 * bulk + radius);
        let (min, max) = ((min - position).max(-reach), (max - position).min(reach));
        if min.cmpgt(max).any() {
            continue;
        }
        let region = Convex::rectangle(min.midpoint(max), max - min);
        let pose = Pose { position: DVec2::ZERO, ..bodies.pose(row) };
        let is_near = |part: &Convex| gap(&region, part, pose).distance <= radius + ROUNDING * bulk;
        if bodies.parts(row)?.iter().any(is_near) {
            push(&mut ids, bodies.id(row))?;
        }
    }
    Ok(ids)
}

/// The first body that a ray enters within `reach`. `direction` is a unit vector.
pub(crate) fn raycast<V: Vector>(
    bodies: &Bodies<DVec2>,
    origin: DVec2,
    direction: DVec2,
    mut reach: f64,
) -> Result<Option<RayHit<V>>> {
    let (tip, mut first) = (Convex::POINT, None);
    for (row, &position) in bodies.positions.iter().enumerate() {
        let (bulk, offset) = (bulk(bodies, row), origin - position);
        let (along, aside) = (-offset.dot(direction), offset.perp_dot(direction).abs());
        if bulk == 0.0 || aside > 1.01 * bulk || along + bulk < 0.0 || along - bulk > reach {
            continue;
        }
        let (parts, pose) =
            (bodies.parts(row)?, Pose { position: DVec2::ZERO, ..bodies.pose(row) });
        let holds = |part: &Convex| gap(tip, part, Pose::at(offset).relative(pose)).distance;
        if parts.iter().any(|part| holds(part) < -ROUNDING * bulk) {
            continue;
        }
        // Only the stretch of the ray that is near the body is cast.
        let (skipped, length) = ((along - 2.0 * bulk).max(0.0), 4.0 * bulk);
        let ray = Sweep::straight(tip, Pose::at(offset + direction * skipped), direction * length);
        for part in parts.iter() {
            let still = Sweep::straight(part, pose, DVec2::ZERO);
            let Some(hit) = time_of_impact(&still, &ray, ROUNDING * bulk) else { continue };
            let (normal, closing) = (hit.gap.normal + 0.0, -hit.gap.normal.dot(direction));
            let rest = (hit.gap.distance / closing).clamp(0.0, 1e-6 * bulk);
            let distance = skipped + hit.time * length + rest;
            if closing > 0.0 && (distance < reach || (distance == reach && first.is_none())) {
                reach = distance;
                let [point, normal] =
                    [origin + direction * distance, normal].map(|at| V::from_3d(at.extend(0.0)));
                first = Some(RayHit { id: bodies.id(row), distance, point, normal });
            }
        }
    }
    Ok(first)
}
