//! A character's contacts: grip underfoot, no friction elsewhere, and no lift from a steep slope.

use super::{Characters, Walker};
use crate::geometry::planar::{Manifold, Pose};
use crate::rigid::World;
use crate::rigid::body::RigidBody;
use crate::rigid::contact::{Contact, PairMaterial};
use crate::rigid::pair::Pair;
use glam::DVec2;

/// The greatest force with which a character pushes, over its weight.
const STRENGTH: f64 = 8.0;
/// Its friction while it stands, beyond what the steepest slope needs.
const SPARE_GRIP: f64 = 0.5;
/// The share of its distance from a steep slope that it may close in a step, in the air.
const APPROACH: f64 = 0.9;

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
                let (speed, grip) = walker.traction();
                material.friction = gait.max_gradient() + grip;
                material.surface_speed -= speed * gait.along(normal).dot(normal.perp());
            }
        }
    }
}

impl Walker {
    /// The speed along the ground that friction drives it to, and the grip that it has for that.
    fn traction(&self) -> (f64, f64) {
        match self.ground {
            Some(_) if self.push != 0.0 => (self.push, STRENGTH),
            None if self.stride == DVec2::ZERO => (self.walk, SPARE_GRIP),
            _ => (0.0, SPARE_GRIP),
        }
    }
}

impl World {
    /// The solid contacts of the walker in this place.
    pub(super) fn touches(&self, at: usize) -> impl Iterator<Item = Touch<'_>> {
        let listed = &self.characters.contacts;
        let own = listed[listed.partition_point(|entry| entry.0 < at as u64)..].iter();
        own.take_while(move |entry| entry.0 == at as u64).map(move |&(_, index)| {
            let contact = &self.contacts[index as usize];
            let end = usize::from(contact.bodies[0] as usize == self.characters.walkers[at].body);
            let (other, sign) = (&self.bodies[contact.bodies[end] as usize], [1.0, -1.0][end]);
            let normal =
                self.bodies[contact.bodies[0] as usize].pose().rotate(contact.normal) * sign;
            let turning = other.start.spin * contact.points[0].arms[end] * sign;
            Touch { contact, other, normal, speed: other.start.velocity.dot(normal) + turning }
        })
    }

    /// Slows the characters that fly at a steep slope, which would turn their speed into height.
    pub(in crate::rigid) fn brake_characters(&mut self, dt: f64) {
        let Characters { found, contacts, .. } = &mut self.characters;
        let index_of = |key| self.contacts.partition_point(|contact| contact.key() < key) as u32;
        contacts.clear();
        contacts.extend(found.drain(..).map(|(at, key)| (at as u64, index_of(key))));
        contacts.sort_unstable();
        for (at, walker) in self.characters.walkers.iter().enumerate() {
            let (body, gait) = (&self.bodies[walker.body], &walker.gait);
            if walker.ground.is_some() || walker.is_jointed || !body.is_active {
                continue;
            }
            let mut velocity = body.end.velocity;
            for Touch { contact, other, normal, speed } in self.touches(at) {
                if !gait.is_steep(normal) || contact.material.restitution > 0.0 {
                    continue;
                }
                let gap = contact.points[0].separation.min(contact.points[1].separation).max(0.0);
                let outward = gait.outward(normal);
                let excess =
                    (speed - velocity.dot(normal) - APPROACH * gap / dt) / outward.dot(normal);
                // One that is sliding down goes on as it was.
                let least =
                    walker.footing.velocity.dot(outward).max(other.start.velocity.dot(outward));
                velocity += outward * excess.min(least - velocity.dot(outward)).max(0.0);
            }
            let change = velocity - body.end.velocity;
            self.bodies[walker.body].change_velocity(change, dt);
        }
    }
}
