//! A pair of colliders that are near each other, and what it remembers between steps.

use super::body::{Collider, RigidBody};
use crate::geometry::planar::{Manifold, Pose};
use bytemuck::{Pod, Zeroable};
use glam::DVec2;

// Tolerances, as shares of a contact's size.
/// Shapes that are still have contact points from this distance on.
pub(super) const MARGIN: f64 = 0.04;
/// Shapes count as touching from this distance on.
pub(super) const SLOP: f64 = 0.002;

/// The least cosine between a contact's normal and the solid side of a one-way body.
pub(super) const ONE_WAY_COSINE: f64 = 0.5;

/// Orders pairs of indices, whichever way round they are given.
#[inline]
pub(super) fn pair_key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

#[inline]
pub(super) fn pair_of(key: u64) -> [u32; 2] {
    [(key >> 32) as u32, key as u32]
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ContactPoint {
    /// For each body, its lever to the point crossed with the normal.
    pub arms: [f64; 2],
    pub separation: f64,
    /// The normal force at the end of the last step, which warm starts the next.
    pub force: f64,
}

/// Between colliders `a` and `b`, of which `a` has the lower index. Snapshots hold it as it is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Contact {
    pub colliders: [u32; 2],
    pub bodies: [u32; 2],
    /// The number of its points. Shapes that are apart or only report each other have none.
    pub count: u32,
    /// 1 from its `contactBegin` until its `contactEnd`, and otherwise 0.
    pub touches: u32,
    /// The size of the smaller collider, unless that is a point.
    pub size: f64,
    /// Where the centre of `b` was in the frame of `a` when the points were found.
    pub offset: DVec2,
    /// The angle of `b` less that of `a` at that time.
    pub angle: f64,
    /// From `a` toward `b`, in the frame of `a`.
    pub normal: DVec2,
    /// The radius of curvature of each surface at the contact.
    pub radii: [f64; 2],
    pub points: [ContactPoint; 2],
    /// For each body, its lever crossed with the tangent. The points share one friction force.
    pub tangent_arms: [f64; 2],
    pub tangent_force: f64,
    pub rolling_torque: f64,
    pub material: PairMaterial,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PairMaterial {
    pub friction: f64,
    pub restitution: f64,
    /// The greatest torque against rolling, for each unit of normal force.
    pub rolling_length: f64,
    /// The speed along the tangent at which the belts of the two slide past each other.
    pub surface_speed: f64,
}

impl Contact {
    pub fn new(key: u64, colliders: &[Collider]) -> Self {
        let [a, b] = pair_of(key).map(|index| &colliders[index as usize]);
        let bodies = [a.body as u32, b.body as u32];
        Self { colliders: pair_of(key), bodies, ..Self::zeroed() }
    }

    #[inline]
    pub fn key(&self) -> u64 {
        u64::from(self.colliders[0]) << 32 | u64::from(self.colliders[1])
    }

    /// Whether the solver has to heed it.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.count > 0
    }

    pub fn forget_forces(&mut self) {
        self.points.iter_mut().for_each(|point| point.force = 0.0);
        (self.tangent_force, self.rolling_torque) = (0.0, 0.0);
    }

    /// How far `b` has moved and turned in the frame of `a` since the points were found.
    #[inline]
    pub fn drift(&self, a: &RigidBody, b: &RigidBody) -> (DVec2, f64) {
        let offset = a.pose().unrotate(b.start.center - a.start.center);
        (offset - self.offset, b.start.angle - a.start.angle - self.angle)
    }

    /// Takes the points of a manifold that was found with `b` at `pose` in the frame of `a`. They
    /// inherit the forces of the old points, which are in the same order along the tangent.
    pub fn set_points(&mut self, manifold: &Manifold, pose: Pose) {
        let (normal, old) = (manifold.normal, self.points);
        let new = manifold.points.map(|found| ContactPoint {
            arms: [found.point, found.point - pose.position].map(|lever| lever.perp_dot(normal)),
            separation: found.separation,
            force: 0.0,
        });
        let total = old[0].force + old[1].force;
        let distance = |point: ContactPoint| (point.arms[0] - old[0].arms[0]).abs();
        let forces = match (self.count, manifold.count) {
            (2, 2) => [old[0].force, old[1].force],
            (_, 2) if distance(new[1]) < distance(new[0]) => [0.0, total],
            _ => [total, 0.0],
        };
        self.points = [0, 1].map(|at| ContactPoint { force: forces[at], ..new[at] });
        if !self.is_solid() || self.normal.dot(normal) < 0.9 {
            self.forget_forces();
        }
        let deepest = manifold.deepest();
        let height = deepest.point.dot(normal);
        self.tangent_arms = [height, height + deepest.separation - pose.position.dot(normal)];
        (self.normal, self.count) = (normal, manifold.count as u32);
    }
}
