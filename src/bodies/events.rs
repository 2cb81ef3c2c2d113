//! What happened to bodies during steps, kept until the user asks.

use super::{BodyId, JointId};
use crate::limits::MAX_EVENTS;
use crate::math::{Vector, ordered_bits};
use std::collections::VecDeque;

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// Two bodies began to touch.
    ContactBegin,
    /// Two bodies parted.
    ContactEnd,
    /// Body `b` merged into body `a`.
    Merge,
    /// A body bounced off a wall.
    Wall,
    /// A seeking body reached its target.
    Arrive,
    /// A body left the bounds and was removed.
    Remove,
    /// Older events were dropped because nobody read them; [`Event::count`] says how many.
    Overflow,
    /// A joint bore more than its `breakForce`, and is gone; [`Event::joint`] says which.
    JointBreak,
}

impl EventKind {
    /// The kind as JavaScript sees it, such as `"contactBegin"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::ContactBegin => "contactBegin",
            Self::ContactEnd => "contactEnd",
            Self::Merge => "merge",
            Self::Wall => "wall",
            Self::Arrive => "arrive",
            Self::Remove => "remove",
            Self::Overflow => "overflow",
            Self::JointBreak => "jointBreak",
        }
    }
}

/// Something that happened during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<V> {
    /// What happened.
    pub kind: EventKind,
    /// When, in simulated time.
    pub time: f64,
    /// The body; in a contact the lower id, and in a merge the survivor. An overflow has none.
    pub a: Option<BodyId>,
    /// The other body, if there is one.
    pub b: Option<BodyId>,
    /// Where.
    pub point: V,
    /// The unit vector from `a` to `b`, or inward from a wall; otherwise zero.
    pub normal: V,
    /// The closing speed along `normal`.
    pub speed: f64,
    /// In an overflow, the number of events dropped; otherwise 0.
    pub count: u64,
    /// The joint that broke, whose bodies are `a` and `b`; otherwise `None`.
    pub joint: Option<JointId>,
}

impl<V: Vector> Event<V> {
    /// An event of one body. Contacts fill in the other fields.
    pub(crate) fn new(kind: EventKind, time: f64, body: BodyId, point: V) -> Self {
        Self {
            kind,
            time,
            a: Some(body),
            b: None,
            point,
            normal: V::ZERO,
            speed: 0.0,
            count: 0,
            joint: None,
        }
    }

    /// Has zeros for the numbers that are not finite. A step that fails keeps its events, and those
    /// of a body that ran away may have such numbers.
    #[inline]
    fn finite(self) -> Self {
        let finite = |number: f64| if number.is_finite() { number } else { 0.0 };
        let point = V::from_fn(|axis| finite(self.point[axis]));
        let normal = if self.normal.is_in_range() { self.normal } else { V::ZERO };
        Self { point, normal, speed: finite(self.speed), ..self }
    }
}

/// Unread events, oldest first. Past the limit, the oldest make way.
#[derive(Clone, Default)]
pub(crate) struct EventQueue<V> {
    pub unread: VecDeque<Event<V>>,
    /// Stands for the events that were dropped.
    pub overflow: Option<Event<V>>,
}

impl<V: Vector> EventQueue<V> {
    /// Records an event. Within a step they may come in any order.
    #[inline]
    pub fn push(&mut self, event: Event<V>) {
        if self.unread.len() == MAX_EVENTS || self.unread.try_reserve(1).is_err() {
            let oldest = self.unread.pop_front();
            self.count_dropped(oldest.as_ref().unwrap_or(&event).time);
            if oldest.is_none() {
                return;
            }
        }
        self.unread.push_back(event.finite());
    }

    /// The number of events since they were last taken, with those that were dropped.
    pub fn total(&self) -> u64 {
        self.unread.len() as u64 + self.overflow.map_or(0, |overflow| overflow.count)
    }

    fn count_dropped(&mut self, time: f64) {
        let count = self.overflow.map_or(0, |overflow| overflow.count) + 1;
        self.overflow =
            Some(Event { a: None, count, ..Event::new(EventKind::Overflow, time, 0, V::ZERO) });
    }

    /// Returns and clears the events, oldest first.
    pub fn take(&mut self) -> Vec<Event<V>> {
        // Sorted here and not in the step, so that events which nobody reads cost little.
        let mut order: Vec<(u64, u32)> =
            self.unread.iter().map(|event| ordered_bits(event.time)).zip(0..).collect();
        order.sort_unstable();
        let mut events = Vec::with_capacity(order.len() + 1);
        events.extend(self.overflow.take());
        order.iter().for_each(|&(_, index)| events.push(self.unread[index as usize]));
        self.unread.clear();
        events
    }
}
