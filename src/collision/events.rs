//! Keeps the contact cache up to date, and reports each pair that begins or ceases to touch.

use super::broad_phase::StillBodies;
use super::cache::{CachedContact, ContactCache, PairKey, Partner};
use super::context::{ContactContext, Pair};
use super::coupling::Coupling;
use super::narrow_phase::{BodyPair, ContactPoint};
use super::swept_body::{PathState, SweptBody};
use crate::bodies::{Event, EventKind, EventQueue};
use crate::error::Result;
use crate::math::Vector;

/// What contacts tell the rest of the simulation.
pub(super) struct ContactLog<'a, V> {
    pub cache: &'a mut ContactCache,
    pub events: &'a mut EventQueue<V>,
    pub coupling: &'a mut Coupling<V>,
}

impl<V: Vector> ContactLog<'_, V> {
    /// Reports a contact between two bodies, in the step that began at `start`.
    pub fn report(
        &mut self,
        kind: EventKind,
        start: f64,
        key: PairKey,
        at: &ContactPoint<V>,
        speed: f64,
    ) {
        if let Partner::Body(b) = key.partner() {
            let event = Event::new(kind, start + at.time, key.a, at.point);
            self.events.push(Event { b: Some(b), normal: at.normal, speed, ..event });
        }
    }

    /// Notes that a pair touches, reports it if that is new, and returns its place in the cache.
    pub fn begin(&mut self, pair: &BodyPair<V>, at: &ContactPoint<V>, speed: f64) -> Result<usize> {
        if let Some(place) = pair.find_in(self.cache) {
            return Ok(place);
        }
        self.report(EventKind::ContactBegin, pair.context.flight.time, pair.key(), at, speed);
        pair.add_to(self.cache)
    }

    /// The same for a contact that the solver takes. A body that came fast to a wall just as the
    /// last step ended has had no impact, so its landing is reported here.
    pub fn begin_resting(&mut self, pair: &BodyPair<V>, at: &ContactPoint<V>) -> Result<usize> {
        let (speed, context) = (pair.closing_speed(at).max(0.0), pair.context);
        if let Some(side) = pair.pair.wall {
            let pressed = pair.a.kick.dot(at.normal).max(0.0);
            let resting = pair.material(self.cache).resting_speed(pressed);
            if speed > resting && speed * context.flight.dt > pair.slop() {
                self.events.push(context.walls.event(pair.a, side, &context.flight, 0.0, speed));
            }
        }
        self.begin(pair, at, speed)
    }

    /// Forgets the pairs that no longer touch at the end of the step, and reports them.
    pub fn end_separated(
        &mut self,
        context: &ContactContext<V>,
        still: &mut StillBodies<V>,
        paths: &mut Vec<SweptBody<V>>,
    ) -> Result<()> {
        still.make_room(paths, 2 * self.cache.list.len())?;
        let (dt, mut kept) = (context.flight.dt, 0);
        for place in 0..self.cache.list.len() {
            let cached = self.cache.list[place];
            if cached.confirmed == 0 {
                let slots = cached.key.ids().map(|id| still.slot_of(context, paths, id));
                let pair = pair_of(context, paths, cached.key, slots);
                let pair = pair.map(|pair| BodyPair::new(context, paths, pair));
                if !pair.as_ref().is_some_and(|pair| pair.touches(dt)) {
                    self.report_end(context, cached.key, pair);
                    continue;
                }
            }
            self.cache.list[kept] = CachedContact { confirmed: 0, ..cached };
            kept += 1;
        }
        self.cache.list.truncate(kept);
        Ok(())
    }

    fn report_end(&mut self, context: &ContactContext<V>, key: PairKey, pair: Option<BodyPair<V>>) {
        let dt = context.flight.dt;
        let nowhere = ContactPoint { time: dt, point: V::ZERO, normal: V::ZERO };
        let (at, speed) = pair.map_or((nowhere, 0.0), |pair| {
            let travel = (pair.offset(dt) - pair.offset(0.0)).length();
            let at = pair.closest(dt, travel + 4.0 * pair.slop());
            (at, pair.closing_speed(&at))
        });
        self.report(EventKind::ContactEnd, context.flight.time, key, &at, speed);
    }
}

/// The pair that `key` names, if its bodies are still there and can still meet.
fn pair_of<V: Vector>(
    context: &ContactContext<V>,
    paths: &[SweptBody<V>],
    key: PairKey,
    slots: [Option<usize>; 2],
) -> Option<Pair> {
    let [a, b] = slots.map(|slot| slot.filter(|&slot| paths[slot].state != PathState::Merged));
    let a = a?;
    if let Partner::Wall(side) = key.partner() {
        return (side.axis() < V::DIM && !paths[a].is_fixed()).then(|| context.wall_pair(a, side));
    }
    let b = b.filter(|&b| context.can_meet(&paths[a], &paths[b]))?;
    let mut pair = Pair::new(paths, a as u32, b as u32, [0; 3]);
    let offset = BodyPair::new(context, paths, pair).offset(context.flight.dt);
    for axis in (0..V::DIM).filter(|&axis| context.walls.period[axis] > 0.0) {
        pair.image[axis] = (0.5 - offset[axis] / context.walls.period[axis]).floor() as i8;
    }
    Some(pair)
}
