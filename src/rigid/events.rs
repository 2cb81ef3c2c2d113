//! Reports the bodies that begin and cease to touch.

use super::body::RigidBody;
use super::contact::{Contact, SLOP, pair_key, pair_of};
use super::pair::Pair;
use super::{Step, World};
use crate::bodies::{Event, EventKind};
use crate::error::{Result, push};
use crate::geometry::planar::{Hit, separation, time_of_impact};
use glam::DVec2;

/// The pairs of bodies that touch. A pair may touch through several pairs of colliders.
#[derive(Default)]
pub(super) struct Touching {
    /// In order.
    pub pairs: Vec<u64>,
    /// Whether a contact has begun or ceased to touch since `pairs` was made.
    pub is_stale: bool,
    /// The pair of bodies and the index of each contact that touches.
    found: Vec<(u64, u32)>,
}

impl Touching {
    /// Follows the bodies to their new indices, and ends the contacts of those that are gone.
    pub fn renumber(
        &mut self,
        old: &[RigidBody],
        new_index: &dyn Fn(usize) -> Option<usize>,
        step: &mut Step,
    ) {
        self.pairs.retain_mut(|key| {
            let [a, b] = pair_of(*key).map(|index| index as usize);
            let new = new_index(a).zip(new_index(b));
            match new {
                Some((a, b)) => *key = pair_key([a as u32, b as u32]),
                None => report_end([&old[a], &old[b]], DVec2::ZERO, step),
            }
            new.is_some()
        });
    }
}

impl World {
    /// The solver has judged the solid contacts. This judges the others, and gives the events.
    pub(super) fn report_contacts(&mut self, step: &mut Step) -> Result<()> {
        for contact in self.contacts.iter_mut().filter(|contact| !contact.is_solid()) {
            let pair = Pair::of(contact, &self.bodies, &self.colliders);
            if pair.is_active() {
                let touches = pair.is_near()
                    && pair.only_reports(&self.collisions)
                    && senses(&pair, contact.touches == 1);
                self.touching.is_stale |= u32::from(touches) != contact.touches;
                contact.touches = touches.into();
            }
        }
        if !self.touching.is_stale {
            return Ok(());
        }
        let Touching { pairs, found, .. } = &mut self.touching;
        found.clear();
        for (index, contact) in self.contacts.iter().enumerate().filter(|(_, c)| c.touches == 1) {
            push(found, (pair_key(contact.bodies), index as u32))?;
        }
        found.sort_unstable();
        found.dedup_by_key(|(key, _)| *key);

        let part = |key: u64, step: &mut Step| {
            let [a, b] = pair_of(key).map(|index| &self.bodies[index as usize]);
            report_end([a, b], a.end.center.midpoint(b.end.center), step);
        };
        let mut before = pairs.iter().copied().peekable();
        for &(key, index) in found.iter() {
            while let Some(ended) = before.next_if(|&old| old < key) {
                part(ended, step);
            }
            if before.next_if_eq(&key).is_none() {
                let contact = &self.contacts[index as usize];
                let pair = Pair::of(contact, &self.bodies, &self.colliders);
                report_begin(contact, &pair, self.characters.stride_of(contact.bodies[0]), step);
            }
        }
        before.for_each(|ended| part(ended, step));
        pairs.clear();
        found.iter().try_for_each(|&(key, _)| push(pairs, key))?;
        self.touching.is_stale = false;
        Ok(())
    }
}

fn first_meeting(pair: &Pair) -> Option<Hit> {
    let [a, b] = pair.sweeps();
    time_of_impact(&a, &b, 1e-3 * SLOP * pair.size())
}

/// Whether a pair that only reports is in touch at the end of the step, or has met during it.
fn senses(pair: &Pair, touched: bool) -> bool {
    if !touched {
        // A coin that lies on a tile does not report it.
        let [a, b] = pair.bodies;
        let visits =
            |body: &RigidBody, other: &RigidBody| other.filter.sensor && body.start.is_moving();
        return (!(a.is_fixed() && b.is_fixed()) || visits(a, b) || visits(b, a))
            && first_meeting(pair)
                .is_some_and(|hit| hit.separation.distance <= SLOP * pair.size());
    }
    let [a, b] = pair.sweeps();
    separation(a.shape, b.shape, a.pose(1.0).relative(b.pose(1.0))).distance <= SLOP * pair.size()
}

/// If the first body is a character, the contact's points were found after its `stride`.
fn report_begin(contact: &Contact, pair: &Pair, stride: DVec2, step: &mut Step) {
    let [a, b] = pair.bodies;
    let closing_at = |point: DVec2, normal: DVec2| {
        (a.start.velocity_at(point) - b.start.velocity_at(point)).dot(normal)
    };
    let (delay, point, normal, speed) = if contact.is_solid() {
        let [first, second] = contact.points;
        let deepest = if second.separation < first.separation { second } else { first };
        let (normal, distance) = (a.pose().rotate(contact.normal), deepest.separation.max(0.0));
        let lever = stride + normal * contact.tangent_arms[0] - normal.perp() * deepest.arms[0];
        let closing = closing_at(a.start.center + lever, normal);
        // A body that was at rest is held there, whatever the forces on it.
        let pull = |body: &RigidBody| {
            if body.start.is_moving() { body.acceleration.dot(normal) } else { 0.0 }
        };
        let speed = (closing * closing + 2.0 * (pull(a) - pull(b)) * distance).max(0.0).sqrt();
        let delay = if closing + speed > 0.0 { 2.0 * distance / (closing + speed) } else { 0.0 };
        let delay = delay.min(step.dt);
        (delay, a.start.center + lever + a.start.velocity * delay, normal, speed)
    } else {
        let Some(Hit { time, separation: gap }) = first_meeting(pair) else { return };
        (time * step.dt, gap.point, gap.normal, closing_at(gap.point, gap.normal).max(0.0))
    };
    let Some(second) = b.id else { return };
    let time = step.time + delay;
    let event = match a.id {
        Some(first) => Event { b: b.id, ..Event::new(EventKind::ContactBegin, time, first, point) },
        None if speed > 0.0 => Event::new(EventKind::Wall, time, second, point),
        None => return,
    };
    step.events.push(Event { normal: normal + 0.0, speed, ..event });
}

/// Leaving a wall gives no event.
fn report_end([a, b]: [&RigidBody; 2], point: DVec2, step: &mut Step) {
    if let Some(first) = a.id {
        let event = Event::new(EventKind::ContactEnd, step.time + step.dt, first, point);
        step.events.push(Event { b: b.id, ..event });
    }
}
