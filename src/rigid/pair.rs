//! The two colliders of a contact, with their bodies.

use super::body::{Collider, Kind, RigidBody, WALLS};
use super::contact::Contact;
use crate::collision::{Collisions, Response};
use crate::geometry::planar::{Convex, Pose, Sweep};
use glam::DVec2;

/// The radius of curvature that stands for a flat face, as a multiple of the contact's size.
const FLAT: f64 = 1e12;

#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub bodies: [&'a RigidBody; 2],
    pub colliders: [&'a Collider; 2],
    pub has_wall: bool,
}

impl<'a> Pair<'a> {
    #[inline]
    pub fn of(contact: &Contact, bodies: &'a [RigidBody], colliders: &'a [Collider]) -> Self {
        let ([a, b], [first, second]) = (contact.bodies, contact.colliders);
        Self {
            bodies: [&bodies[a as usize], &bodies[b as usize]],
            colliders: [&colliders[first as usize], &colliders[second as usize]],
            has_wall: (first as usize) < WALLS,
        }
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.bodies[0].is_active || self.bodies[1].is_active
    }

    #[inline]
    pub fn is_near(&self) -> bool {
        self.colliders[0].swept.overlaps(&self.colliders[1].swept)
    }

    /// Whether the two pass through each other, and only give events.
    pub fn only_reports(&self, rules: &Collisions) -> bool {
        let [a, b] = self.bodies;
        !self.has_wall
            && (a.filter.sensor
                || b.filter.sensor
                || rules.response == Response::Report
                || (a.kind == Kind::Tracer && b.kind == Kind::Tracer))
    }

    pub fn sweeps(&self) -> [Sweep<'a>; 2] {
        [0, 1].map(|end| self.bodies[end].sweep(&self.colliders[end].shape))
    }

    /// The length that the pair's tolerances are shares of. A point has none of its own, and takes
    /// a little of the other's size and of its own travel.
    pub fn size(&self) -> f64 {
        match self.colliders.map(|collider| collider.size) {
            [0.0, size] if self.has_wall && size > 0.0 => size,
            [0.0, size] | [size, 0.0] => 1e-3 * size + self.travel(),
            [a, b] => a.min(b),
        }
    }

    /// Those of the two surfaces at a contact, where `b` is at `pose` in the frame of `a`.
    #[inline]
    pub fn radii_of_curvature(&self, normal: DVec2, pose: Pose, size: f64) -> [f64; 2] {
        let ([a, b], flat) = ([&self.colliders[0].shape, &self.colliders[1].shape], FLAT * size);
        let has_face = |shape: &Convex, outward: DVec2| {
            !shape.is_circle()
                && shape.vertices.iter().any(|at| at.normal.dot(outward) > 1.0 - 1e-12)
        };
        if self.has_wall || has_face(a, normal) {
            [flat, b.radius]
        } else if a.radius + b.radius < 1e-3 * size || has_face(b, -pose.unrotate(normal)) {
            [a.radius, flat]
        } else {
            [a.radius, b.radius]
        }
    }

    /// At least twice the free flight of `b`, if that is at rest. A pair keeps its points for this
    /// much farther, or they would come when one body fell asleep, wake it, and go again, for ever.
    #[inline]
    pub fn fall_at_rest(&self) -> f64 {
        let b = self.bodies[1];
        let gained = b.end.velocity - b.start.velocity;
        let is_at_rest = 4.0 * b.start.velocity.length_squared() < gained.length_squared();
        if is_at_rest { 2.0 * b.travel().abs().element_sum() } else { 0.0 }
    }

    /// The farthest that the free flight moves the two surfaces against each other.
    #[inline]
    pub fn travel(&self) -> f64 {
        let ([a, b], [first, second]) = (self.bodies, self.colliders);
        (b.travel() - a.travel()).length()
            + a.turn().abs() * first.reach
            + b.turn().abs() * second.reach
    }
}
