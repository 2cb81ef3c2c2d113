//! How a contact's normal and levers change as its surfaces roll and slide on each other.
//!
//! The solver keeps them fixed through a step. Those of the step's start would lag behind the
//! bodies, and a restoring force that lags adds energy: a rocking body would rock ever further. So a
//! contact that bears a load is moved on to the middle of the step.

use super::body::RigidBody;
use super::contact::Contact;
use super::pair::Pair;
use crate::geometry::planar::{Convex, Manifold, Pose};
use glam::DVec2;

/// The radius of curvature that stands for a flat face, as a multiple of the contact's size.
const FLAT: f64 = 1e15;
/// The radians that a normal is turned ahead by at most. Past that the surfaces will have parted.
const MAX_TURN: f64 = 0.2;

/// Those of the two surfaces where a `manifold` was found, with `b` at `pose` in the frame of `a`.
#[inline]
pub(super) fn radii_of_curvature(
    pair: &Pair,
    manifold: &Manifold,
    pose: Pose,
    size: f64,
) -> [f64; 2] {
    let ([a, b], flat) = (pair.colliders.map(|collider| &collider.shape), FLAT * size);
    let is_on_face =
        |shape: &Convex, outward| !shape.is_circle() && shape.face_toward(outward).1 > 1.0 - 1e-12;
    if pair.has_wall || is_on_face(a, manifold.normal) {
        [flat, b.radius]
    } else if a.radius + b.radius < 1e-3 * size || is_on_face(b, -pose.unrotate(manifold.normal)) {
        [a.radius, flat]
    } else {
        [a.radius, b.radius]
    }
}

/// A contact as the solver is to see it in this step.
pub(super) struct Geometry {
    /// In the world.
    pub normal: DVec2,
    /// Of each point, at the start of the step.
    pub separations: [f64; 2],
    /// What is to be added to the arms of each point.
    pub arm_changes: [f64; 2],
    pub tangent_arms: [f64; 2],
}

impl Contact {
    /// Follows the surfaces from where the points were found, to the first order.
    #[inline]
    pub fn geometry(&self, [a, b]: [&RigidBody; 2], dt: f64) -> Geometry {
        let (normal, [first, second]) = (a.pose().rotate(self.normal), self.points);
        let (shift, turn) = self.drift(a, b);
        let (apart, aside) = (shift.dot(self.normal), self.normal.perp_dot(shift));
        let separations = self.points.map(|point| point.separation + apart + turn * point.arms[1]);

        // The normal is the line between the two centres of curvature. This gives its turn against
        // each body, when the surfaces have slipped and `b` has turned against `a` by so much.
        let ([height_a, height_b], [radius_a, radius_b]) = (self.tangent_arms, self.radii);
        let curvature = (radius_a + radius_b).recip();
        let turns = |slip: f64, turn: f64| {
            [(slip + radius_b * turn) * curvature, (slip - radius_a * turn) * curvature]
        };
        let slipped = aside + turn * height_b;
        let (velocity, spins) = (b.start.velocity - a.start.velocity, [a.start.spin, b.start.spin]);
        let slipping = normal.perp_dot(velocity) + spins[1] * height_b - spins[0] * height_a;
        let after = |time: f64| {
            let against = turns(slipped + slipping * time, turn + (spins[1] - spins[0]) * time);
            (against, against[0] + spins[0] * time)
        };
        let (mut against, mut angle) =
            after(if first.force + second.force > 0.0 { 0.5 * dt } else { 0.0 });
        if angle.abs() > MAX_TURN || angle.is_nan() {
            (against, angle) = ([0.0; 2], 0.0);
        }

        let deepest = if second.separation < first.separation { second } else { first };
        Geometry {
            normal: normal * (1.0 - 0.5 * angle * angle) + normal.perp() * angle,
            separations,
            arm_changes: [(height_a - radius_a) * against[0], (height_b + radius_b) * against[1]],
            tangent_arms: [
                height_a + apart - deepest.arms[0] * against[0],
                height_b - deepest.arms[1] * against[1],
            ],
        }
    }
}
