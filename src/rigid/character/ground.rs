//! What a character can stand on.

use super::probe::{Hit, Probe};
use crate::geometry::planar::{Convex, Pose};
use crate::rigid::body::{RigidBody, State};
use glam::DVec2;

/// A place where a character stands.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub hit: Hit,
    /// That of the surface that it walks along. On the edge of a step, this is the step's top.
    pub normal: DVec2,
    /// Whether it touches an edge or the front of a step, and not that surface itself.
    pub is_edge: bool,
}

impl Ground {
    /// The velocity of the surface underfoot, when its `owner` is in this `state`.
    pub fn velocity(&self, owner: &RigidBody, state: &State) -> DVec2 {
        state.velocity_at(self.hit.point) + self.belt_velocity(owner)
    }

    pub fn belt_velocity(&self, owner: &RigidBody) -> DVec2 {
        -self.normal.perp() * owner.traits.surface_speed
    }
}

impl Probe<'_> {
    /// The ground within `reach` below the character, if that is what it would land on. Of several,
    /// it is the one that is nearest to its centre.
    pub fn ground_below(&self, center: DVec2, reach: f64) -> Option<Ground> {
        let distance = self.cast(center, -self.gait.up, reach)?.distance;
        let level = self.hits(center, -self.gait.up, distance + self.gait.tolerance());
        let ranked = level.filter_map(|hit| self.as_ground(hit)).map(|ground| {
            let (nearness, ..) =
                self.separation(ground.hit.collider, Convex::POINT, Pose::at(center));
            ((ground.is_edge, nearness), ground)
        });
        let (_, ground) = ranked.reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        Some(Ground { hit: Hit { distance, ..ground.hit }, ..ground })
    }

    /// The same within a step's height, and what slopes may add to that over a `length` of walking
    /// from the ground where it `was`.
    pub fn ground_after(&self, was: &Ground, center: DVec2, length: f64) -> Option<Ground> {
        // A face holds it only from a depth on, so a join may be passed by that much.
        let (gait, length) = (&self.gait, length + self.gait.depth());
        let drop = gait.step_height + gait.tolerance() + length * gait.gradient(was.normal);
        let ground = self.ground_below(center, drop + length * gait.max_gradient())?;
        // A round character also sinks as it goes round a corner.
        let touched = Some(ground.hit.normal).filter(|&normal| gait.is_walkable(normal));
        let gradient =
            gait.gradient(ground.normal).max(touched.map_or(0.0, |it| gait.gradient(it)));
        (ground.hit.distance <= drop + length * gradient).then_some(ground)
    }

    #[inline(never)]
    pub fn as_ground(&self, hit: Hit) -> Option<Ground> {
        let gait = &self.gait;
        if !gait.is_walkable(hit.normal) {
            return self.top_of_step(&hit).map(|normal| Ground { hit, normal, is_edge: true });
        }
        let Some(faces) = self.faces_at_corner(&hit) else {
            return Some(Ground { hit, normal: hit.normal, is_edge: false });
        };
        // A join in a steep slope is no corner to stand on.
        let reach = gait.depth() / gait.max_gradient().max(0.25);
        if self.ray(hit.point + gait.up * gait.depth(), -gait.outward(hit.normal), reach).is_some()
        {
            return None;
        }
        let (normal, is_edge) = match faces.map(|face| gait.is_walkable(face)) {
            [true, true] => (hit.normal, false),
            [true, false] => (faces[0], true),
            [false, true] => (faces[1], true),
            [false, false] => (gait.up, true),
        };
        Some(Ground { hit, normal, is_edge })
    }

    /// If a round character touches a corner, the normals of the two faces that meet there.
    fn faces_at_corner(&self, hit: &Hit) -> Option<[DVec2; 2]> {
        let (shape, frame) = (&self.colliders[hit.collider].shape, self.frame(hit.collider));
        let normal = frame.unrotate(hit.normal);
        let (face, cosine) = shape.face_toward(normal);
        let (count, near) = (shape.vertices.len(), shape.vertices[face].normal);
        let next = face + if near.perp_dot(normal) > 0.0 { 1 } else { count - 1 };
        (hit.is_round && shape.radius == 0.0 && cosine < 1.0 - 1e-9)
            .then(|| [near, shape.vertices[next % count].normal].map(|face| frame.rotate(face)))
    }

    /// If a steep surface is the edge or the front of a step, the normal of the step's top. It is
    /// one if there is level ground on both sides, and the two differ by a step's height at most.
    fn top_of_step(&self, hit: &Hit) -> Option<DVec2> {
        let gait = &self.gait;
        if !gait.is_steep(hit.normal) {
            return None;
        }
        let (up, outward) = (gait.up, gait.outward(hit.normal));
        let height = gait.step_height + gait.tolerance();
        // The front of a step is no wider than the gentlest slope that cannot be walked.
        let width = gait.step_height / gait.max_gradient().max(0.5);
        let offsets = [0.0, 0.25, 0.5, 1.0].map(|share| 2.0 * gait.depth() + share * width);
        // How far above the hit the plane of a surface lies.
        let level =
            |found: &Hit| (found.point - hit.point).dot(found.normal) / found.normal.dot(up);

        let bottom = offsets.into_iter().find_map(|offset| {
            let from = hit.point + outward * offset + up * gait.depth();
            let found = self.ray(from, -up, height + gait.depth() + offset * gait.max_gradient());
            found.filter(|found| gait.is_walkable(found.normal))
        })?;
        let (above, mut peak) = (hit.point + up * (height + gait.depth()), 0.0_f64);
        for offset in offsets {
            if self.ray(above, -outward, offset).is_some() {
                break;
            }
            let (top, normal) =
                match self.ray(above - outward * offset, -up, height + 2.0 * gait.depth()) {
                    Some(found) if gait.is_walkable(found.normal) => (level(&found), found.normal),
                    Some(found) => {
                        peak = peak.max((found.point - hit.point).dot(up));
                        continue;
                    }
                    // It is a ridge or a fence.
                    None => (peak, up),
                };
            return (top.max(peak) - level(&bottom) <= height).then_some(normal);
        }
        None
    }
}
