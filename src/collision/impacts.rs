//! Continuous collision detection: impacts, resolved one at a time in the order that they happen.
//!
//! Each changes two paths at its time of impact, and those paths are then tested anew. A budget
//! bounds the work: past it, movable bodies may overlap until the next step, but nothing passes a
//! wall or a fixed body.

use super::broad_phase::BroadPhase;
use super::cache::ContactCache;
use super::context::{ContactContext, Pair};
use super::events::ContactLog;
use super::impulse::Impact;
use super::merge::{self, Merge};
use super::narrow_phase::{BodyPair, ContactPoint, time_of_impact};
use super::rules::Response;
use super::swept_body::{PathState, Support, SweptBody};
use super::wall_impacts;
use crate::bodies::EventKind;
use crate::error::{Result, out_of_memory, push};
use crate::math::Vector;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Impacts that the bodies of a scene share in one step.
const SHARED_IMPACTS: usize = 1 << 15;
/// What each body may always have.
const MIN_IMPACTS: usize = 32;
/// A body in a pile gets this many times fewer: the island solver spreads an impulse more cheaply.
const PILE_DISCOUNT: u32 = 8;
/// Pair tests after impacts in one step: so many for the scene, and so many more for each body.
const TESTS: (u64, u64) = (1 << 18, 256);
/// A ratio of masses at which impacts alone are too slow to stop the heavier body.
const HEAVY_RATIO: f64 = 10.0;
/// A ratio of masses at which the heavier body crushes the lighter against anything behind it.
const CRUSHING_RATIO: f64 = 100.0;
/// A body with so many impacts in one step may be rattling in a gap.
const RATTLING_IMPACTS: u32 = 2;

/// An impact that will happen, unless one of the paths changes first.
#[derive(Clone, Copy)]
struct Pending<V> {
    pair: Pair,
    /// Each body's count of impacts when this was found.
    impacts: [u32; 2],
    at: ContactPoint<V>,
}

#[derive(Default)]
pub(super) struct Impacts<V> {
    pub merges: Vec<Merge>,
    pending: Vec<Pending<V>>,
    /// The bits of each pending time, which sort as the time does, and its place.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    bodies: Vec<u32>,
    nearby: Vec<Pair>,
    max_impacts: u32,
    /// Pair tests after impacts so far, and their budget.
    tests: u64,
    max_tests: u64,
}

impl<V: Vector> Impacts<V> {
    /// Starts a step with the first impact of each of `pairs`.
    pub fn schedule(
        &mut self,
        context: &ContactContext<V>,
        paths: &[SweptBody<V>],
        log: &ContactLog<V>,
        pairs: &[Pair],
    ) -> Result<()> {
        let count = context.order.rows.len();
        self.merges.clear();
        self.pending.clear();
        self.queue.clear();
        self.bodies.clear();
        self.max_impacts = log.coupling.impact_budget(count, SHARED_IMPACTS, MIN_IMPACTS);
        (self.tests, self.max_tests) = (0, TESTS.0 + TESTS.1 * count as u64);
        self.enqueue(context, paths, log.cache, pairs, 0.0)
    }

    /// Resolves every impact of the step. The slots in `deflected` have had their paths changed
    /// since the broad phase listed their pairs.
    pub fn resolve(
        &mut self,
        context: &ContactContext<V>,
        deflected: &[u32],
        broad_phase: &mut BroadPhase<V>,
        paths: &mut Vec<SweptBody<V>>,
        log: &mut ContactLog<V>,
    ) -> Result<()> {
        for &slot in deflected {
            if broad_phase.is_stale(context, slot, &paths[slot as usize]) {
                self.retest(context, broad_phase, paths, log.cache, slot, 0.0)?;
            }
        }
        while let Some(Reverse((_, place))) = self.queue.pop() {
            let Pending { pair, impacts, at } = self.pending[place as usize];
            if pair.slots().map(|slot| paths[slot].impacts) != impacts {
                continue;
            }
            let both = BodyPair::new(context, paths, pair);
            match both.response() {
                Response::Bounce => self.bounce(context, paths, log, pair, &at)?,
                Response::Report => drop(log.begin(&both, &at, both.closing_speed(&at))?),
                Response::Merge => {
                    push(&mut self.merges, merge::join(context, paths, log.events, pair, &at))?
                }
            }
            for (slot, before) in [pair.a, pair.b].into_iter().zip(impacts) {
                let body = &paths[slot as usize];
                if body.impacts != before {
                    log.coupling.impacts = log.coupling.impacts.saturating_add(1);
                    if before == 0 {
                        push(&mut self.bodies, slot)?;
                    }
                    if body.is_active() {
                        self.retest(context, broad_phase, paths, log.cache, slot, at.time)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The slots of the bodies that have had an impact.
    pub fn bodies(&self) -> &[u32] {
        &self.bodies
    }

    /// Queues the impacts of `pairs` after `now`.
    fn enqueue(
        &mut self,
        context: &ContactContext<V>,
        paths: &[SweptBody<V>],
        cache: &ContactCache,
        pairs: &[Pair],
        now: f64,
    ) -> Result<()> {
        for &pair in pairs {
            let both = BodyPair::new(context, paths, pair);
            let Some(at) = time_of_impact(&both, now) else { continue };
            let (a, b) = (both.a, both.b);
            let reported = || both.response() == Response::Report && both.find_in(cache).is_some();
            if a.state != PathState::Merged && b.state != PathState::Merged && !reported() {
                let place = self.pending.len() as u32;
                push(&mut self.pending, Pending { pair, impacts: [a.impacts, b.impacts], at })?;
                self.queue.try_reserve(1).map_err(|_| out_of_memory())?;
                self.queue.push(Reverse((at.time.abs().to_bits(), place)));
            }
        }
        Ok(())
    }

    /// Queues the impacts of a body on the path that it takes at `now`.
    fn retest(
        &mut self,
        context: &ContactContext<V>,
        broad_phase: &mut BroadPhase<V>,
        paths: &mut Vec<SweptBody<V>>,
        cache: &ContactCache,
        slot: u32,
        now: f64,
    ) -> Result<()> {
        if self.tests > 2 * self.max_tests {
            if context.rules.response != Response::Merge {
                paths[slot as usize].halt(now, context.flight.dt);
            }
            return Ok(());
        }
        let mut nearby = std::mem::take(&mut self.nearby);
        broad_phase.update(context, paths, slot, now, &mut nearby)?;
        self.tests += nearby.len() as u64 + 4;
        self.enqueue(context, paths, cache, &nearby, now)?;
        self.nearby = nearby;
        Ok(())
    }

    fn bounce(
        &mut self,
        context: &ContactContext<V>,
        paths: &mut [SweptBody<V>],
        log: &mut ContactLog<V>,
        pair: Pair,
        at: &ContactPoint<V>,
    ) -> Result<()> {
        let (both, flight) = (BodyPair::new(context, paths, pair), &context.flight);
        let (a, b) = (both.a, both.b);
        let with_fixed = a.is_fixed() || b.is_fixed();
        let discount = if a.is_supported() || b.is_supported() { PILE_DISCOUNT } else { 1 };
        let over_budget =
            a.impacts.min(b.impacts) >= self.max_impacts / discount || self.tests > self.max_tests;
        if !a.is_active() || !b.is_active() || (over_budget && !with_fixed) {
            return defer(context, paths, log, pair, at);
        }
        let is_trapped = with_fixed && a.impacts.max(b.impacts) >= 8 * self.max_impacts.min(1024);

        let material = both.material(log.cache);
        if let Some(slot) = crushed_body(&both, at, material.restitution) {
            let body = &mut paths[slot];
            if std::mem::replace(&mut body.support, Support::Pinned) == Support::Pinned {
                body.halt(at.time, flight.dt);
                return defer(context, paths, log, pair, at);
            }
        }
        let [a, b] = paths.get_disjoint_mut(pair.slots()).expect("a pair has two slots");
        let outcome = match pair.wall {
            Some(side) => {
                let (walls, bodies) = (context.walls, context.bodies);
                wall_impacts::resolve(walls, bodies, flight, a, (at.time, side), log)?
            }
            None => Impact { time: at.time, normal: at.normal, material, wall: None }.apply(
                [a, b],
                flight,
                log.coupling,
            )?,
        };
        if is_trapped {
            if a.is_fixed() { b } else { a }.halt(at.time, flight.dt);
        }

        let both = BodyPair::new(context, paths, pair);
        if !outcome.bounced {
            log.begin(&both, at, outcome.speed)?;
        } else if both.find_in(log.cache).is_none() {
            log.report(EventKind::ContactBegin, flight.time, both.key(), at, outcome.speed);
            log.report(EventKind::ContactEnd, flight.time, both.key(), at, both.closing_speed(at));
        }
        Ok(())
    }
}

/// The slot of a body that rattles in a gap which the other is closing, and cannot slow it. Exact
/// impacts would come ever faster without end, and raise its speed without limit.
#[inline]
fn crushed_body<V: Vector>(
    pair: &BodyPair<V>,
    at: &ContactPoint<V>,
    restitution: f64,
) -> Option<usize> {
    let (light, heavy, slot, sign) = if pair.a.mass < pair.b.mass {
        (pair.a, pair.b, pair.pair.a, -1.0)
    } else {
        (pair.b, pair.a, pair.pair.b, 1.0)
    };
    if light.impacts < RATTLING_IMPACTS {
        return None;
    }
    // Between finite masses, elastic impacts do turn the heavier one back.
    let ratio = heavy.mass / light.mass;
    let is_unyielding = ratio == f64::INFINITY
        || (ratio > CRUSHING_RATIO && ratio * (1.0 - restitution) > HEAVY_RATIO);
    let advance = sign * heavy.velocity(at.time).dot(at.normal) * pair.context.flight.dt;
    let gap = pair.closing_speed(at) * at.time / f64::from(light.impacts);
    let is_closing = advance > pair.noise() && gap < 4.0 * light.size + 8.0 * advance;
    (is_unyielding && is_closing).then_some(slot as usize)
}

/// Leaves an impact that is over the budget to the next step. Unless it is elastic, it is cached
/// with an impulse, so that the island solver takes it up.
fn defer<V: Vector>(
    context: &ContactContext<V>,
    paths: &mut [SweptBody<V>],
    log: &mut ContactLog<V>,
    pair: Pair,
    at: &ContactPoint<V>,
) -> Result<()> {
    let (both, dt) = (BodyPair::new(context, paths, pair), context.flight.dt);
    let speed = both.closing_speed(at);
    if !(speed > 0.0 && both.material(log.cache).restitution < 1.0) {
        return Ok(());
    }
    let place = log.begin(&both, at, speed)?;
    let impulse = &mut log.cache.list[place].impulse;
    if impulse.length_squared() < speed * speed && (at.normal * speed).is_in_range() {
        *impulse = (at.normal * speed).to_3d();
    }
    // A light body under a heavy one stays where it is pinned, and is not run through.
    let (a, b) = (both.a, both.b);
    let (light, heavy) = if a.mass < b.mass { (pair.a, pair.b) } else { (pair.b, pair.a) };
    let deep = speed * (dt - at.time) > 0.5 * a.size.min(b.size);
    if a.mass.max(b.mass) > HEAVY_RATIO * a.mass.min(b.mass) && a.mass.min(b.mass) > 0.0 {
        for slot in [light, heavy].into_iter().take(1 + usize::from(deep)) {
            let body = &mut paths[slot as usize];
            if body.is_active() && !body.is_fixed() {
                body.halt(at.time, dt);
            }
        }
    }
    Ok(())
}
