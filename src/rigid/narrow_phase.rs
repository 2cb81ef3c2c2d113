//! Gives each pair of colliders its contact points.
//!
//! Points are speculative: a pair has them if it may meet during the step, and the solver lets it
//! close the gap and no more.

use super::body::{Collider, RigidBody};
use super::character::Characters;
use super::contact::{Contact, MARGIN, ONE_WAY_COSINE, PairMaterial, SLOP};
use super::pair::Pair;
use super::seams::Seams;
use super::{Store, World};
use crate::collision::Collisions;
use crate::geometry::planar::{Manifold, Pose, manifold, manifold_with_plane, time_of_impact};
use glam::DVec2;

// As shares of a contact's size.
/// A pair keeps its points until the shapes have moved this far against each other.
const KEEP_WITHIN: f64 = 0.01;
/// A pair that travels farther in a step takes its points from the time of impact. Those of the
/// start would stop a body that is going to pass a corner.
const CAST_BEYOND: f64 = 0.5;

impl Pair<'_> {
    /// Whether the contact's points are still good. A circle's are not kept, because the flat spot
    /// that they stand for would hold it on a gentle slope.
    #[inline]
    fn keeps_points(&self, contact: &Contact) -> bool {
        let ([a, b], [first, second]) = (self.bodies, self.colliders);
        let has_circle = second.shape.is_circle() || (first.shape.is_circle() && !self.has_wall);
        let is_fresh = |body: &RigidBody| body.is_edited || body.is_character;
        if !contact.is_solid() || has_circle || is_fresh(a) || is_fresh(b) {
            return false;
        }
        let (shift, turn) = contact.drift(a, b);
        let moved = shift.abs().element_sum() + turn.abs() * second.reach;
        let is_close = contact.points.iter().any(|point| point.separation < MARGIN * contact.size);
        moved < KEEP_WITHIN * contact.size && is_close
    }

    /// Restitution by the scene's rule, and the geometric mean of friction. A wall's values are also
    /// those of a body that sets none.
    fn material(&self, rules: &Collisions) -> PairMaterial {
        let [a, b] = self.bodies;
        let wall = Some(a.material).filter(|_| self.has_wall).unwrap_or_default();
        let friction =
            |body: &RigidBody| body.material.friction.or(wall.friction).unwrap_or(rules.friction);
        let restitution = |body: &RigidBody| {
            body.material.restitution.or(wall.restitution).unwrap_or(rules.restitution)
        };
        let rolling = a.traits.rolling_resistance.max(b.traits.rolling_resistance);
        let radius = |body: &RigidBody| if body.is_fixed() { f64::MAX } else { body.size };
        PairMaterial {
            friction: (friction(a) * friction(b)).sqrt(),
            restitution: rules.restitution_combine.apply(restitution(a), restitution(b)),
            rolling_length: rolling * radius(a).min(radius(b)),
            surface_speed: a.traits.surface_speed + b.traits.surface_speed,
        }
    }

    fn manifold(&self, pose: Pose, margin: f64, size: f64) -> Option<Manifold> {
        let [a, b] = self.colliders.map(|collider| &collider.shape);
        if self.has_wall {
            return manifold_with_plane(a.vertices[0].normal, b, pose, margin);
        }
        manifold(a, b, pose, margin, SLOP * size)
    }

    /// Whether a one-way body lets the other pass: it comes from another side, or is already in.
    fn passes(&self, manifold: &Manifold, pose: Pose, was_solid: bool, size: f64) -> bool {
        // A character's casts judge this by its own size.
        let size = self.bodies.iter().find(|body| body.is_character).map_or(size, |body| body.size);
        let is_inside = !was_solid && manifold.deepest().separation < -MARGIN * size;
        let outward = [manifold.normal, -pose.unrotate(manifold.normal)];
        self.bodies.iter().zip(outward).any(|(body, outward)| {
            let side = body.traits.one_way.map(|side| side.to::<DVec2>().normalize_or_zero());
            !self.has_wall
                && side.is_some_and(|side| is_inside || side.dot(outward) < ONE_WAY_COSINE)
        })
    }
}

/// Whether the one-way sides of two bodies, if they have any, hold them apart on a face. Its
/// `normal` points from the first to the second, and its `depth` is a share of its size.
pub(crate) fn one_way_stops(store: &Store, rows: [usize; 2], normal: DVec2, depth: f64) -> bool {
    rows.into_iter().zip([normal, -normal]).all(|(row, outward)| {
        store.rigid_traits.get(row).one_way.is_none_or(|side| {
            let side = store.pose(row).rotate(side.to::<DVec2>().normalize_or_zero());
            depth <= MARGIN && side.dot(outward) >= ONE_WAY_COSINE
        })
    })
}

impl World {
    /// Brings the points of every pair with an active body up to date.
    pub(super) fn update_contacts(&mut self) {
        let seams =
            Seams { bodies: &self.bodies, colliders: &self.colliders, trees: &self.broad_phase };
        let is_over = |contact: &Contact, [a, b]: [&Collider; 2]| {
            !contact.is_solid() && contact.touches == 0 && !a.fat.overlaps(&b.fat)
        };
        let mut over = 0;
        for contact in &mut self.contacts {
            let pair = Pair::of(contact, &self.bodies, &self.colliders);
            if !pair.is_active() {
                continue;
            }
            if !pair.is_near() {
                contact.count = 0;
                over += usize::from(is_over(contact, pair.colliders));
            } else if !pair.keeps_points(contact)
                && find_points(contact, &pair, &self.collisions, &seams, &mut self.characters)
                    .is_none()
            {
                contact.count = 0;
            }
        }
        // Removing a contact moves all that follow it, so they are removed in bulk.
        if over > self.contacts.len() / 8 {
            let colliders =
                |contact: &Contact| contact.colliders.map(|at| &self.colliders[at as usize]);
            self.contacts.retain(|contact| !is_over(contact, colliders(contact)));
        }
    }
}

/// Finds a contact's points afresh. It returns `None` if there are none.
fn find_points(
    contact: &mut Contact,
    pair: &Pair,
    rules: &Collisions,
    seams: &Seams,
    characters: &mut Characters,
) -> Option<()> {
    let [a, b] = pair.bodies;
    let (size, travel) = (pair.size(), pair.travel());
    let (margin, start) = (MARGIN * size, a.pose().relative(b.pose()));
    if pair.only_reports(rules) || (a.size == 0.0 && b.size == 0.0 && !pair.has_wall) {
        return None;
    }
    let travel = if contact.is_solid() { travel + pair.fall_at_rest() } else { travel };
    let mut manifold = pair.manifold(start, margin + travel, size)?;
    let mut material = pair.material(rules);

    // A bounce shows any error in the normal, so a bouncing pair is cast at any speed.
    let is_fast = travel > size * if material.restitution > 0.0 { MARGIN } else { CAST_BEYOND };
    let (mut time, mut poses, mut pose) = (0.0, [a.pose(), b.pose()], start);
    if is_fast && manifold.deepest().separation > margin && !pair.has_wall {
        let sweeps = pair.sweeps();
        time = time_of_impact(&sweeps[0], &sweeps[1], SLOP * size)?.time;
        poses = sweeps.map(|sweep| sweep.pose(time));
        pose = poses[0].relative(poses[1]);
        manifold = pair.manifold(pose, margin + travel, size)?;
    }
    let mut manifold = seams.expose(pair, pose, manifold)?;
    if manifold.deepest().separation > margin + travel
        || pair.passes(&manifold, pose, contact.is_solid(), size)
    {
        return None;
    }
    if a.is_character || b.is_character {
        characters.adapt(contact, pair, poses[0], &mut manifold, &mut material);
    }
    contact.set_points(&manifold, pose);
    contact.radii = pair.radii_of_curvature(manifold.normal, pose, size);
    if time > 0.0 {
        rewind(contact, pair, poses[0], time);
    }
    (contact.offset, contact.angle) = (start.position, b.start.angle - a.start.angle);
    (contact.size, contact.material) = (size, material);
    Some(())
}

/// Takes points that were found at `time`, with `a` at `pose`, back to the start of the step, so
/// that the solver's linear model has them close at that time.
fn rewind(contact: &mut Contact, pair: &Pair, pose: Pose, time: f64) {
    let ([a, b], normal) = (pair.bodies, pose.rotate(contact.normal));
    for point in &mut contact.points {
        let turning = b.turn() * point.arms[1] - a.turn() * point.arms[0];
        point.separation -= time * ((b.travel() - a.travel()).dot(normal) + turning);
        // The shapes are apart at the start, whatever the linear model says of a fast turn.
        point.separation = point.separation.max(0.0);
    }
    contact.normal = a.pose().unrotate(normal);
}
