//! A character's contacts: grip underfoot, no friction elsewhere, and no lift from a steep slope.

use super::Characters;
use crate::geometry::planar::{Manifold, Pose};
use crate::rigid::World;
use crate::rigid::body::RigidBody;
use crate::rigid::contact::{Contact, PairMaterial};
use crate::rigid::pair::Pair;
use glam::DVec2;

/// A character's friction while it pushes, beyond what the steepest slope needs.
const STRENGTH: f64 = 8.0;
/// The same at other times.
const SPARE_GRIP: f64 = 0.5;

impl RigidBody {
    /// Whether it sets a restitution of its own. The scene's would have a character hop at every
    /// landing.
    pub(super) fn is_springy(&self) -> bool {
        self.id.is_some() && self.material.restitution > Some(0.0)
    }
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
        if !pair.bodies.iter().any(|body| body.is_springy()) {
            material.restitution = 0.0;
        }
        material.friction = 0.0;
        for (end, at) in ends.into_iter().enumerate() {
            let Some(at) = at else { continue };
            self.contacts.push((at, contact.key()));
            let (walker, sign) = (&self.walkers[at], [-1.0, 1.0][end]);
            let gait = &walker.gait;
            let mut normal = frame.rotate(manifold.normal) * sign;
            if let Some(ground) = walker.ground.filter(|_| gait.is_steep(normal)) {
                let velocity =
                    pair.bodies[end].start.velocity - pair.bodies[1 - end].start.velocity;
                if ground.hit.collider == contact.colliders[1 - end] as usize {
                    normal = ground.normal;
                } else if walker.drive != 0.0 || velocity.dot(gait.up) >= -gait.least_jump {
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
                // A landing or a push at full strength would kick a crate from under its feet.
                material.friction = match (walker.ground, pair.bodies[1 - end].is_fixed()) {
                    (None, false) => 0.0,
                    (Some(_), true) if walker.drive != 0.0 => gait.max_gradient() + STRENGTH,
                    _ => gait.max_gradient() + SPARE_GRIP,
                };
                material.surface_speed -= walker.drive * gait.along(normal).dot(normal.perp());
            }
        }
    }
}

impl World {
    /// Each body that presses on the walker in this place, and the normal toward the walker.
    pub(super) fn pressing(&self, at: usize) -> impl Iterator<Item = (&RigidBody, DVec2)> {
        let (listed, body) = (&self.characters.contacts, self.characters.walkers[at].body);
        listed.iter().filter(move |entry| entry.0 == at).filter_map(move |&(_, key)| {
            let contact =
                &self.contacts[self.contacts.binary_search_by_key(&key, Contact::key).ok()?];
            let [a, b] = contact.bodies.map(|index| &self.bodies[index as usize]);
            let normal = a.pose().rotate(contact.normal);
            let side = if contact.bodies[0] as usize == body { (b, -normal) } else { (a, normal) };
            contact.points.iter().any(|point| point.force > 0.0).then_some(side)
        })
    }
}
