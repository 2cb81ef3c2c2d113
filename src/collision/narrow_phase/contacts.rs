//! Finds the contacts that rest or overlap at the start of a step. The others are impacts.

use super::body_pair::BodyPair;
use crate::collision::cache::ContactCache;
use crate::collision::context::{ContactContext, Pair};
use crate::collision::rules::Response;
use crate::collision::swept_body::SweptBody;
use crate::error::{Result, push, resize};
use crate::geometry::lanes::{exact_min, largest};
use crate::math::Vector;
use crate::math::lanes::greater;

/// A body that bears this many times its own weight is deep in a pile.
const DEEP_LOAD: f64 = 4.0;
/// An overlap of this many slops is more than any impact leaves.
const DEEP_OVERLAP: f64 = 10.0;
/// Movable balls this many slops apart get a speculative contact, solved with their pile.
const SPECULATIVE_BALLS: f64 = 250.0;
/// The same for any other pair, if it is slow. It is less, since a tangent plane would catch what
/// slides past a corner.
const SPECULATIVE_SHAPES: f64 = 50.0;

/// One manifold point of a pair that touches, or nearly.
#[derive(Clone, Copy, Default)]
pub(in crate::collision) struct Contact<V> {
    pub pair: Pair,
    /// From `a` to `b`.
    pub normal: V,
    pub gap: f64,
    pub slop: f64,
    pub friction: f64,
    /// Its place in the cache.
    pub cached: Option<u32>,
    /// Whether each body is fixed.
    pub fixed: [bool; 2],
    /// Whether it is slow enough to rest. If not, it is here only to be moved out of an overlap.
    pub resting: bool,
    /// Whether it presses or overlaps. An island with no such contact is not solved.
    pub active: bool,
    /// Whether the pair is also left among those that may have an impact.
    pub may_impact: bool,
}

#[derive(Default)]
pub(in crate::collision) struct NarrowPhase<V> {
    contacts: Vec<Contact<V>>,
    /// By slot, the greatest impulse that the body bore in the last step.
    loads: Vec<f64>,
}

impl<V: Vector> NarrowPhase<V> {
    /// Returns the contacts of the `pairs` that may rest or that overlap. Only the pairs that may
    /// have an impact are left.
    #[inline(never)]
    pub fn find_contacts(
        &mut self,
        context: &ContactContext<V>,
        paths: &[SweptBody<V>],
        cache: &ContactCache,
        pairs: &mut Vec<Pair>,
    ) -> Result<&[Contact<V>]> {
        self.contacts.clear();
        self.find_loads(context, paths, cache)?;
        let mut kept = 0;
        for place in 0..pairs.len() {
            let mut pair = BodyPair::new(context, paths, pairs[place]);
            if pair.response() != Response::Bounce || self.collide(&mut pair, cache)? {
                pairs[kept] = pair.pair;
                kept += 1;
            }
        }
        pairs.truncate(kept);
        Ok(&self.contacts)
    }

    /// Where nothing bounces, no loads are needed.
    fn find_loads(
        &mut self,
        context: &ContactContext<V>,
        paths: &[SweptBody<V>],
        cache: &ContactCache,
    ) -> Result<()> {
        self.loads.clear();
        let bounces =
            context.rules.restitution > 0.0 || context.bodies.materials.values().is_some();
        if bounces && !cache.list.is_empty() {
            resize(&mut self.loads, paths.len(), 0.0)?;
            for cached in &cache.list {
                for slot in cached.key.ids().into_iter().filter_map(|id| context.slot_of(id)) {
                    if !paths[slot].is_fixed() {
                        self.loads[slot] = greater(self.loads[slot], largest(cached.impulse));
                    }
                }
            }
        }
        Ok(())
    }

    /// Lists the contacts of a pair, and returns whether it may still have an impact.
    #[inline(always)]
    fn collide(&mut self, pair: &mut BodyPair<V>, cache: &ContactCache) -> Result<bool> {
        let (a, b, slop) = (pair.a, pair.b, pair.slop());
        let movable = !a.is_fixed() && !b.is_fixed();
        let loose = a.is_ball && b.is_ball && movable;
        let within = slop * if loose { SPECULATIVE_BALLS } else { SPECULATIVE_SHAPES };
        let mut points = [(0.0, V::ZERO); 4];
        let count = match pair.simple_distance(0.0) {
            Some(point) => {
                points[0] = point;
                usize::from(point.0 <= within)
            }
            None => manifold(pair, within, &mut points),
        };
        let mut may_impact = !loose || count == 0;
        for &(gap, normal) in &points[..count] {
            let contact = self.classify(pair, cache, gap, normal, slop);
            pair.pair.touching |= !contact.resting && gap <= slop;
            may_impact |= !contact.resting;
            let touches = gap <= 1e-3 * slop || (gap <= slop && contact.cached.is_some());
            // What slides past a fixed corner, as over the seams of a floor, must not be caught.
            let is_safe = || movable || largest(normal) == 1.0;
            let speed = || largest(a.velocity(0.0) - b.velocity(0.0));
            let creeps = || is_safe() && speed() < 2.0 * greater(largest(a.kick), largest(b.kick));
            if (contact.resting && (loose || touches || creeps())) || contact.active {
                push(&mut self.contacts, Contact { may_impact, ..contact })?;
            }
        }
        Ok(may_impact)
    }

    #[inline(always)]
    fn classify(
        &self,
        pair: &BodyPair<V>,
        cache: &ContactCache,
        gap: f64,
        normal: V,
        slop: f64,
    ) -> Contact<V> {
        let (a, b, flight, material) = (pair.a, pair.b, &pair.context.flight, pair.material(cache));
        let cached = pair.find_in(cache);
        let impulse = cached.map_or(0.0, |place| V::from_3d(cache.list[place].impulse).dot(normal));
        let pressed = (a.kick - b.kick).dot(normal);
        let closing = (a.velocity(0.0) - b.velocity(0.0)).dot(normal)
            - if flight.kick_first { pressed } else { 0.0 };

        // Either body may be held up by something else, and in a pile a fall is also turned sideways.
        let resting = material.restitution == 0.0 || {
            let along = greater(a.kick.dot(normal).abs(), b.kick.dot(normal).abs());
            let weight = greater(largest(a.kick), largest(b.kick));
            let loss = 1.0 - material.restitution;
            let limit =
                material.resting_speed(greater(along, greater(pressed, impulse))) + loss * weight;
            // The solver takes an impact on a body that bears many others, or is sunk among them.
            let [load_a, load_b] =
                pair.pair.slots().map(|slot| self.loads.get(slot).copied().unwrap_or(0.0));
            let load = greater(load_a, load_b) * exact_min(10.0 * loss, 1.0);
            // A ball still rebounds from the foot of a stack of crates.
            let is_alike = a.is_ball == b.is_ball || a.is_fixed() || b.is_fixed();
            let in_pile = (is_alike && load > DEEP_LOAD * weight)
                || (load > 0.0 && gap < -DEEP_OVERLAP * slop);
            in_pile || closing <= limit && (closing >= -limit || cached.is_some())
        };
        let touches = gap <= if cached.is_some() { 2.0 * slop } else { 1e-3 * slop };
        let presses = greater(impulse, closing + pressed) * flight.dt > pair.noise();
        Contact {
            pair: pair.pair,
            normal,
            gap,
            slop,
            friction: material.friction,
            cached: cached.map(|place| place as u32),
            fixed: [a.is_fixed(), b.is_fixed()],
            resting,
            active: (resting && touches && presses) || gap < -1e-6 * slop - 4.0 * pair.noise(),
            may_impact: false,
        }
    }
}

/// Writes the gap and the normal of each point nearer than `within`, and returns their number.
#[inline(never)]
fn manifold<V: Vector>(pair: &BodyPair<V>, within: f64, out: &mut [(f64, V)]) -> usize {
    let manifold = pair.shapes().manifold(pair.offset(0.0).to_3d(), within, pair.slop());
    for (out, point) in out.iter_mut().zip(manifold.points()) {
        *out = (point.distance, V::from_3d(point.normal));
    }
    manifold.points().len()
}
