//! Makes shapes that touch and move together act as one solid.
//!
//! A box that rests on a tile is sunk into it a little, so it would catch on the side of the next.
//! A contact is therefore moved to another face if its normal is not one of the union's. The same
//! holds for the links of a chain, and for the parts of a concave polygon, a compound or a mask.

use super::body::{Collider, RigidBody};
use super::broad_phase::BroadPhase;
use super::pair::Pair;
use crate::geometry::Aabb;
use crate::geometry::planar::{Convex, Manifold, Pose, clip, separation};
use glam::DVec2;

// As shares of a contact's size.
/// Shapes that are this near each other count as touching, and as flush.
const FLUSH: f64 = 0.002;
/// A face is hidden only if it is covered this far to both sides of the contact.
const COVERED_WIDTH: f64 = 0.1;

pub(super) struct Seams<'a> {
    pub bodies: &'a [RigidBody],
    pub colliders: &'a [Collider],
    pub trees: &'a BroadPhase,
}

impl Seams<'_> {
    /// The contact that is left of a `manifold`, which was found with `b` at `pose` in the frame of
    /// `a`, once the colliders' neighbours are heeded.
    #[inline]
    pub fn expose(&self, pair: &Pair, pose: Pose, mut manifold: Manifold) -> Option<Manifold> {
        let has_seams = |body: &RigidBody| body.is_fixed() || body.colliders.len() > 1;
        if has_seams(pair.bodies[0]) && !pair.has_wall && self.is_hidden(pair, 0, &manifold) {
            manifold = self.on_exposed_face(pair, 0, pose)?;
        }
        if has_seams(pair.bodies[1])
            && !pair.has_wall
            && self.is_hidden(pair, 1, &manifold.flipped(pose.inverse()))
        {
            manifold = self.on_exposed_face(pair, 1, pose.inverse())?.flipped(pose);
            if has_seams(pair.bodies[0]) && self.is_hidden(pair, 0, &manifold) {
                return None;
            }
        }
        Some(manifold)
    }

    /// The contact with the nearest face of the collider at `end` that is not hidden, and that the
    /// other is in front of. Without it, a corner that lands on a seam would fall in.
    fn on_exposed_face(&self, pair: &Pair, end: usize, pose: Pose) -> Option<Manifold> {
        let (own, other) = (&pair.colliders[end].shape, &pair.colliders[1 - end].shape);
        if own.is_circle() || other.is_circle() {
            return None;
        }
        let (middle, tolerance) = (pose.transform(other.middle()), FLUSH * pair.size());
        let faces = own.vertices.iter().enumerate();
        let facing = faces.filter(|(_, vertex)| vertex.normal.dot(middle - vertex.point) > 0.0);
        facing
            .filter_map(|(face, _)| clip(own, face, other, pose, tolerance))
            .filter(|manifold| !self.is_hidden(pair, end, manifold))
            .reduce(|a, b| if b.deepest().separation > a.deepest().separation { b } else { a })
    }

    /// `manifold` is in the frame of the collider at this `end`, and points away from it.
    fn is_hidden(&self, pair: &Pair, end: usize, manifold: &Manifold) -> bool {
        let (shape, size) = (&pair.colliders[end].shape, pair.size());
        let (normal, point, flush) = (manifold.normal, manifold.deepest().point, FLUSH * size);
        let (face, cosine) = shape.face_toward(normal);
        let is_on_face = cosine > if manifold.count == 2 { 0.999 } else { 1.0 - 1e-12 };
        if shape.is_circle() || !is_on_face {
            // At a corner, the normal is the union's if nothing is nearer to a point along it.
            let height = COVERED_WIDTH * size;
            return self.is_near_neighbor(
                pair,
                end,
                point + normal * height,
                height * (1.0 - 1e-7),
            );
        }
        let (outward, [from, to]) = (shape.vertices[face].normal, shape.face(face));
        let (tangent, width) = (outward.perp(), from.distance(to));
        // The other's face may lie on a corner at a slight tilt. That is no corner of the union if
        // a neighbour continues this face.
        let beyond = point + tangent * (COVERED_WIDTH * size).copysign(normal.dot(tangent));
        if cosine < 1.0 - 1e-13 && self.is_near_neighbor(pair, end, beyond, flush) {
            return true;
        }
        let is_covered = |along: f64| {
            let along = along.min(width - flush).max(flush.min(0.5 * width));
            let probe = from + tangent * along + outward * (shape.radius + flush);
            self.is_near_neighbor(pair, end, probe, 0.0)
        };
        let [first, last] = manifold.points.map(|found| (found.point - from).dot(tangent));
        is_covered(first.min(last) - COVERED_WIDTH * size)
            && is_covered(first.max(last) + COVERED_WIDTH * size)
    }

    /// Whether a point in the frame of the collider at `end` is within `distance` of another that
    /// moves with it, and that stops the pair's other body too.
    fn is_near_neighbor(&self, pair: &Pair, end: usize, point: DVec2, distance: f64) -> bool {
        let (own, body, visitor) = (pair.colliders[end], pair.bodies[end], pair.bodies[1 - end]);
        let (point, mut is_near) = (body.pose().transform(point), false);
        let visit: &mut dyn FnMut(u32) = &mut |index| {
            let collider = &self.colliders[index as usize];
            let owner = &self.bodies[collider.body];
            let is_neighbor = collider.body == own.body
                || (body.is_fixed()
                    && (owner.start.velocity, owner.start.spin)
                        == (body.start.velocity, body.start.spin)
                    && !owner.filter.sensor
                    && owner.traits.one_way.is_none_or(|side| body.traits.one_way == Some(side))
                    && owner.may_meet(visitor));
            if is_neighbor && !is_near && !std::ptr::eq(collider, own) {
                let probe = owner.pose().relative(Pose::at(point));
                is_near = separation(&collider.shape, Convex::POINT, probe).distance < distance;
            }
        };
        let region = Aabb::at(point).grown(distance);
        match body.is_fixed() {
            true => self.trees.fixed.query(&region, visit),
            false => self.trees.movable.query(&region, visit),
        }
        is_near
    }
}
