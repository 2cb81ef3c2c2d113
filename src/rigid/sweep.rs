//! Keeps the middle of every collider on its own side of fixed bodies and walls.
//!
//! Contacts foresee the free flight, but not where an impact sends a body within the step, nor a load
//! that presses it through a thin floor. This is the last guard against both.

use super::World;
use super::body::{Collider, RigidBody, WALLS};
use crate::collision::Response;
use crate::geometry::Aabb;
use crate::geometry::planar::{Convex, Pose, Sweep, separation, time_of_impact};
use glam::DVec2;

// As shares of a collider's inner radius.
/// The radius about its middle that is kept out of fixed bodies.
const CORE: f64 = 0.25;
/// A collider that moves less than this in a step is left to its contacts.
const FAST: f64 = 0.5;

/// How often a path is turned along a surface before the body waits out the step instead.
const MAX_SLIDES: usize = 3;

/// Where a path runs into a fixed body.
struct Obstacle {
    time: f64,
    /// The shift that takes the end of the path back to the surface.
    way_out: DVec2,
}

impl World {
    pub(super) fn sweep_fast_bodies(&mut self) {
        for place in 0..self.stepped.len() {
            let index = self.stepped[place] as usize;
            let body = &self.bodies[index];
            if !body.is_active || body.is_fixed() {
                continue;
            }
            if !body.filter.sensor && self.collisions.response != Response::Report {
                self.keep_out_of_fixed_bodies(index);
            }
            if self.bounds.is_some() {
                self.keep_within_walls(index);
            }
        }
    }

    #[inline]
    fn keep_out_of_fixed_bodies(&mut self, index: usize) {
        for slides in 0..=MAX_SLIDES {
            let body = &self.bodies[index];
            let parts = &self.colliders[body.colliders.clone()];
            // A part may have lost its contact to a seam, so those of a compound are all swept.
            let is_at_risk = body.is_crushed || parts.len() > 1;
            let moved = body.travel().abs().element_sum();
            let fast = parts.iter().filter(|part| is_at_risk || moved > FAST * part.inner_radius);
            let obstacles = fast.filter_map(|part| self.first_obstacle(body, part));
            let first = obstacles.reduce(|a, b| if b.time < a.time { b } else { a });
            let Some(Obstacle { way_out, .. }) = first else { return };

            let body = &mut self.bodies[index];
            if slides < MAX_SLIDES {
                body.end.center += way_out;
            } else {
                (body.end.center, body.end.angle) = (body.start.center, body.start.angle);
            }
        }
    }

    fn first_obstacle(&self, body: &RigidBody, part: &Collider) -> Option<Obstacle> {
        let (middle, core) = (part.shape.middle(), CORE * part.inner_radius);
        let from = body.pose().transform(middle);
        let turned = if middle == DVec2::ZERO {
            middle
        } else {
            Pose::new(DVec2::ZERO, body.end.angle).rotate(middle)
        };
        let to = body.end.center + turned;
        let path = Sweep::straight(Convex::POINT, Pose::at(from), to - from);
        let mut first: Option<(f64, u32, DVec2)> = None;
        let region = Aabb::around(from, to, to).grown(core);
        self.broad_phase.fixed.query(&region, |index| {
            let collider = &self.colliders[index as usize];
            let fixed = &self.bodies[collider.body];
            let pair = [part.body as u32, collider.body as u32];
            if collider.swept.overlaps(&region)
                && !(fixed.filter.sensor || fixed.traits.one_way.or(body.traits.one_way).is_some())
                && fixed.may_meet(body)
                && self.joints.let_collide(pair)
                && let Some(Obstacle { time, way_out }) = obstacle(&fixed.sweep(&collider.shape), &path, core)
                // The index settles a tie, since the order of the visits is not repeatable.
                && first.is_none_or(|first| (time, index) < (first.0, first.1))
            {
                first = Some((time, index, way_out));
            }
        });
        first.map(|(time, _, way_out)| Obstacle { time, way_out })
    }

    fn keep_within_walls(&mut self, index: usize) {
        for wall in self.colliders[..WALLS].iter().filter(|wall| wall.fat.min.x < wall.fat.max.x) {
            let (normal, place) =
                (wall.shape.vertices[0].normal, self.bodies[wall.body].start.center);
            let body = &mut self.bodies[index];
            let core = if body.colliders.len() == 1 { CORE * body.size } else { 0.0 };
            let depth = core - (body.end.center - place).dot(normal);
            if depth > 0.0 {
                body.end.center += normal * depth;
            }
        }
    }
}

/// Where a point's `path` comes nearer to a `fixed` shape than `clearance`, or than half its
/// distance at the start if that is less. A point that starts inside is left to its contacts.
fn obstacle(fixed: &Sweep, path: &Sweep, clearance: f64) -> Option<Obstacle> {
    let at_start = separation(fixed.shape, path.shape, fixed.start.relative(path.start)).distance;
    if at_start <= 0.0 {
        return None;
    }
    // Even a body of no size stays far enough out for its side to be known.
    let least = 1e-8 * (fixed.shape.reach() + fixed.shape.radius + path.start.position.length());
    let clearance = clearance.min(0.5 * at_start).max(least);
    let hit = time_of_impact(fixed, path, clearance)?;
    let lever = hit.separation.point - fixed.pose(hit.time).position;
    let relative = path.travel - fixed.travel - lever.perp() * fixed.turn;
    let at_end = hit.separation.distance + relative.dot(hit.separation.normal) * (1.0 - hit.time);
    let way_out = hit.separation.normal * (2.0 * clearance - at_end);
    (at_end < 0.5 * clearance).then_some(Obstacle { time: hit.time, way_out })
}
