//! A character's contacts: grip underfoot, no friction elsewhere, and no lift from a steep slope.

use super::Characters;
use crate::geometry::planar::{Manifold, Pose};
use crate::rigid::World;
use crate::rigid::body::RigidBody;
use crate::rigid::contact::{Contact, PairMaterial, SLOP};
use crate::rigid::pair::Pair;
use glam::DVec2;
use std::ops::Range;

/// The greatest force with which a character pushes, over its weight.
const STRENGTH: f64 = 8.0;
/// Its friction while it stands, beyond what the steepest slope needs.
const SPARE_GRIP: f64 = 0.5;

/// A solid contact, as a character sees it.
pub(super) struct Touch<'a> {
    pub contact: &'a Contact,
    pub other: &'a RigidBody,
    /// Toward the character.
    pub normal: DVec2,
    /// That of the other's surface, along the normal.
    pub speed: f64,
}

impl Characters {
    /// Fits a contact to the characters in it. The `manifold` is in this `frame`.
    pub fn adapt(
        &mut self,
        contact: &Contact,
        pair: &Pair,
        frame: Pose,
        manifold: &mut Manifold,
        material: &mut PairMaterial,
    ) {
        let ends = contact.bodies.map(|body| self.find(body));
        if ends == [None; 2] {
            return;
        }
        // The scene's restitution would have it hop whenever it lands.
        let own = pair.bodies.map(|body| body.id.and(body.material.restitution));
        material.restitution = if own == [None; 2] { 0.0 } else { material.restitution };
        material.friction = 0.0;
        for (end, at) in ends.into_iter().enumerate() {
            let Some(at) = at else { continue };
            self.found.push((at, contact.key()));
            let (walker, sign) = (&self.walkers[at], [-1.0, 1.0][end]);
            let gait = &walker.gait;
            let mut normal = frame.rotate(manifold.normal) * sign;
            if let Some(ground) = walker.ground.filter(|_| gait.is_steep(normal)) {
                let velocity =
                    pair.bodies[end].start.velocity - pair.bodies[1 - end].start.velocity;
                if ground.hit.collider == contact.colliders[1 - end] as usize {
                    normal = ground.normal;
                } else if walker.push != 0.0 || velocity.dot(gait.up) >= -gait.least_jump {
                    // It acts as a wall, unless the ground is lowering the character on to it.
                    let sine = normal.dot(gait.forward).abs();
                    manifold.points.iter_mut().for_each(|point| point.separation /= sine);
                    normal = gait.outward(normal);
                }
                manifold.normal = frame.unrotate(normal * sign);
            }
            if walker.ground.is_some() {
                material.restitution = 0.0;
            }
            if gait.is_walkable(normal) {
                let grip = if walker.push == 0.0 { SPARE_GRIP } else { STRENGTH };
                material.friction = gait.max_gradient() + grip;
            }
        }
    }

    /// Where the contacts of the walker in this place are listed.
    fn contacts_of(&self, at: usize) -> Range<usize> {
        let before = |at: usize| self.contacts.partition_point(|entry| entry.0 < at as u64);
        before(at)..before(at + 1)
    }
}

impl World {
    /// The solid contacts of the walker in this place.
    pub(super) fn touches(&self, at: usize) -> impl Iterator<Item = Touch<'_>> {
        self.characters.contacts_of(at).map(|entry| self.touch(entry))
    }

    fn touch(&self, entry: usize) -> Touch<'_> {
        let (at, index) = self.characters.contacts[entry];
        let (walker, contact) =
            (&self.characters.walkers[at as usize], &self.contacts[index as usize]);
        let end = usize::from(contact.bodies[0] as usize == walker.body);
        let (other, sign) = (&self.bodies[contact.bodies[end] as usize], [1.0, -1.0][end]);
        let normal = self.bodies[contact.bodies[0] as usize].pose().rotate(contact.normal) * sign;
        let turning = other.start.spin * contact.points[0].arms[end] * sign;
        Touch { contact, other, normal, speed: other.start.velocity.dot(normal) + turning }
    }

    /// Sets the speed to which friction drives each character: that of its push, or in the air that
    /// of its walk, so that it lands running.
    pub(in crate::rigid) fn drive_characters(&mut self, dt: f64) {
        let Characters { found, contacts, .. } = &mut self.characters;
        let index_of = |key| self.contacts.partition_point(|contact| contact.key() < key) as u32;
        contacts.clear();
        contacts.extend(found.drain(..).map(|(at, key)| (at as u64, index_of(key))));
        contacts.sort_unstable();
        for at in 0..self.characters.walkers.len() {
            let walker = &self.characters.walkers[at];
            let mut speed = walker.push;
            if walker.ground.is_none() && self.bodies[walker.body].is_active {
                let change = if walker.is_jointed { DVec2::ZERO } else { self.braking(at, dt) };
                self.bodies[walker.body].change_velocity(change, dt);
                speed = if change == DVec2::ZERO && walker.stride == DVec2::ZERO {
                    walker.walk
                } else {
                    0.0
                };
            }
            for entry in self.characters.contacts_of(at) {
                let (normal, index) = (self.touch(entry).normal, self.characters.contacts[entry].1);
                if walker.gait.is_walkable(normal) {
                    let along = walker.gait.along(normal).dot(normal.perp());
                    self.contacts[index as usize].material.surface_speed -= speed * along;
                }
            }
        }
    }

    /// The sideways change of velocity that stops a character in the air just short of a steep
    /// slope, which would turn its speed into height.
    fn braking(&self, at: usize, dt: f64) -> DVec2 {
        let walker = &self.characters.walkers[at];
        let (gait, free) = (&walker.gait, self.bodies[walker.body].end.velocity);
        let mut velocity = free;
        for Touch { contact, other, normal, speed } in self.touches(at) {
            if !gait.is_steep(normal) || contact.material.restitution > 0.0 {
                continue;
            }
            let gap = contact.points[0].separation.min(contact.points[1].separation);
            let (room, outward) =
                ((gap - 2.0 * SLOP * contact.size).max(0.0), gait.outward(normal));
            let excess = (speed - velocity.dot(normal) - room / dt) / outward.dot(normal);
            // One that is sliding down goes on as it was.
            let least = walker.footing.velocity.dot(outward).max(other.start.velocity.dot(outward));
            velocity += outward * excess.min(least - velocity.dot(outward)).max(0.0);
        }
        velocity - free
    }
}
