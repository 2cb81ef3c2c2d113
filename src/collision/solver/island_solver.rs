//! One island: turns its contacts into constraints, and changes its bodies' paths by the answer.
//!
//! An island on which the iterations can converge is rigid. A larger one has [`soft`] contacts.

use super::constraints::{Constraints, FrictionConstraint, NormalConstraint};
use super::soft::{self, SUBSTEPS, SoftIsland, SoftSolver};
use super::{overlaps, speed_limit};
use crate::collision::cache::ContactCache;
use crate::collision::context::ContactContext;
use crate::collision::events::ContactLog;
use crate::collision::impulse::{clamp_length, shares};
use crate::collision::narrow_phase::{BodyPair, Contact};
use crate::collision::swept_body::{Flight, SLOP, Support, SweptBody};
use crate::error::{Result, push, reserve, resize};
use crate::geometry::lanes::{exact_min, largest, positive_part};
use crate::math::Vector;
use crate::math::lanes::greater;
use glam::DVec3;

/// Iterations over the velocities of the largest rigid islands.
const ITERATIONS: usize = 12;
/// An island with fewer contacts than this gets more iterations, up to what this many would cost.
const ORDINARY_CONTACTS: usize = 3000;
/// The most times as many iterations that this gives.
const MAX_EFFORT: usize = 200;
/// An overlap of more than this share of the smaller body is not caused by weight alone.
const JAMMED: f64 = 0.2;
/// A gap so wide that its constraint never acts.
const OUT_OF_REACH: f64 = 1e130;

pub(super) struct Island<'a, V> {
    pub context: &'a ContactContext<'a, V>,
    pub contacts: &'a [Contact<V>],
    /// Which of the `contacts` are the island's.
    pub places: &'a [u32],
}

impl<V> Island<'_, V> {
    #[inline]
    fn contacts(&self) -> impl Iterator<Item = &Contact<V>> {
        self.places.iter().map(|&place| &self.contacts[place as usize])
    }
}

/// A contact that carried an impulse in this step.
pub(super) struct LoadedContact {
    pub slots: [u32; 2],
    /// Its places among the contacts and in the cache.
    pub contact: u32,
    pub cached: u32,
    pub impulse: f64,
}

/// What the solver has found out about a body. It only moves down this list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Load {
    Unseen,
    None,
    Steady,
    /// A contact stopped it short.
    Sudden,
}

#[derive(Default)]
pub(super) struct IslandSolver<V> {
    /// The movable bodies of the islands so far.
    pub members: Vec<u32>,
    pub loaded: Vec<LoadedContact>,
    /// By slot.
    loads: Vec<Load>,
    /// The fixed body of each contact of the present island that has one.
    fixed: Vec<u32>,
    soft: SoftSolver<V>,
    normals: Vec<NormalConstraint<V>>,
    frictions: Vec<FrictionConstraint<V>>,
    masses: Vec<f64>,
    trend: Vec<f64>,
    /// By slot, its velocity, and later its position correction.
    motions: Vec<V>,
}

/// The greatest speed in an island, and the most that the step's forces add to one.
struct Scale {
    speed: f64,
    kick: f64,
    /// The least and the greatest mass, of the bodies that can move or are moving.
    masses: [f64; 2],
}

impl<V: Vector> IslandSolver<V> {
    /// Starts a step with so many slots.
    pub fn begin(&mut self, slots: usize) -> Result<()> {
        debug_assert!(self.members.is_empty() && self.loaded.is_empty());
        self.loads.clear();
        reserve(&mut self.members, slots)?;
        resize(&mut self.loads, slots, Load::Unseen)?;
        resize(&mut self.motions, slots, V::ZERO)
    }

    /// The result depends on this island alone, whatever else is in the scene.
    pub fn solve(
        &mut self,
        island: &Island<V>,
        paths: &mut [SweptBody<V>],
        log: &mut ContactLog<V>,
    ) -> Result<()> {
        let (first, count, dt) =
            (self.members.len(), island.places.len(), island.context.flight.dt);
        let effort = (ORDINARY_CONTACTS / count).clamp(1, MAX_EFFORT);
        let is_large = count > ITERATIONS * effort;
        let Scale { speed, kick, masses: [lightest, heaviest] } =
            self.load_bodies(island, paths)?;
        let (is_soft, tolerance) = (is_large && kick > 0.0, 1e-10 * speed);
        resize(&mut self.trend, if is_large { 0 } else { count }, 0.0)?;
        if is_soft {
            let iterations = soft::ITERATIONS * effort;
            self.prepare(island, paths, log.cache, soft::compliance(iterations));
            let Self { normals, frictions, masses, trend, motions, members, fixed, soft, .. } =
                self;
            let members = &members[first..];
            let island = SoftIsland { paths, members, fixed, dt, kick, iterations, tolerance };
            soft.solve(Constraints { normals, frictions, masses, trend, motions }, &island)?;
        } else {
            self.prepare(island, paths, log.cache, 0.0);
            self.constraints().solve(ITERATIONS * effort, tolerance);
        }
        if heaviest > speed_limit::LIGHT_RATIO * lightest {
            let shifts = if is_soft { &mut self.soft.shifts[..] } else { &mut [] };
            let slots = [&self.members[first..], &self.fixed];
            speed_limit::apply(paths, slots, heaviest, dt, &mut self.motions, shifts);
        }
        // An impulse of mere rounding must not decide anything.
        let negligible = 1e-9 * speed;
        self.store_impulses(island, paths, log, is_soft, negligible)?;
        self.store_paths(&island.context.flight, paths, first, is_soft, negligible);

        let mut constraints = self.constraints();
        if let Some(tolerance) = overlaps::prepare(&mut constraints, island.contacts(), paths, dt) {
            constraints.solve(overlaps::ITERATIONS * effort, tolerance);
            overlaps::apply(&self.motions, &self.members[first..], paths, dt);
        }
        Ok(())
    }

    fn constraints(&mut self) -> Constraints<'_, V> {
        let Self { normals, frictions, masses, trend, motions, .. } = self;
        Constraints { normals, frictions, masses, trend, motions }
    }

    /// Makes room for an island, and takes in its bodies at their free velocities.
    #[inline(never)]
    fn load_bodies(&mut self, island: &Island<V>, paths: &[SweptBody<V>]) -> Result<Scale> {
        let mut scale = Scale { speed: 0.0, kick: 0.0, masses: [f64::INFINITY, 0.0] };
        let mut has_friction = false;
        self.fixed.clear();
        for contact in island.contacts() {
            has_friction |= contact.friction > 0.0;
            for slot in contact.pair.slots() {
                if self.loads[slot] != Load::Unseen {
                    continue;
                }
                let body = &paths[slot];
                self.motions[slot] = body.velocity(island.context.flight.dt);
                scale.speed = greater(scale.speed, largest(self.motions[slot]));
                scale.kick = greater(scale.kick, largest(body.kick));
                if !body.is_fixed() || self.motions[slot] != V::ZERO {
                    let [least, most] = scale.masses;
                    scale.masses = [exact_min(least, body.mass), greater(most, body.mass)];
                }
                if body.is_fixed() {
                    push(&mut self.fixed, slot as u32)?;
                } else {
                    self.loads[slot] = Load::None;
                    self.members.push(slot as u32);
                }
            }
        }
        let count = island.places.len();
        resize(&mut self.normals, count, NormalConstraint::default())?;
        resize(&mut self.soft.gaps, count, 0.0)?;
        resize(&mut self.masses, count, 0.0)?;
        resize(&mut self.frictions, if has_friction { count } else { 0 }, Default::default())?;
        Ok(scale)
    }

    /// Sets up the velocity constraints, with the cached impulses for the warm start.
    #[inline(never)]
    fn prepare(
        &mut self,
        island: &Island<V>,
        paths: &[SweptBody<V>],
        cache: &ContactCache,
        compliance: f64,
    ) {
        let (per_step, is_soft) = (1.0 / island.context.flight.dt, compliance > 0.0);
        let part = if is_soft { 1.0 / SUBSTEPS as f64 } else { 1.0 };
        for (index, contact) in island.contacts().enumerate() {
            let &Contact { pair, mut normal, gap, slop, friction, cached, resting, .. } = contact;
            let [a, b] = pair.slots().map(|slot| &paths[slot]);
            let cached = cached.filter(|_| resting).map(|place| &cache.list[place as usize]);
            let guess = cached.map_or(V::ZERO, |cached| V::from_3d(cached.impulse) * part);

            // What is fixed stays hard, so that no pile is pressed through a thin wall.
            let compliance = if a.is_fixed() || b.is_fixed() { 0.0 } else { compliance };
            // Too many balls pressed into one row push exactly along it. A tilt lets it buckle.
            if compliance > 0.0 && guess != V::ZERO && gap * SLOP < -JAMMED * slop {
                let tilt = exact_min(-gap * SLOP / slop - JAMMED, 0.5);
                let aside = BodyPair::new(island.context, paths, pair).any_normal();
                normal = (normal + aside * tilt).normalize_or_zero();
            }
            let impulse = positive_part(guess.dot(normal));
            let gap = if resting { gap } else { OUT_OF_REACH };
            let target = if gap > 1e-3 * slop { -gap * per_step } else { 0.0 };
            let shares = shares(a.mass, b.mass);
            self.normals[index] = NormalConstraint {
                a: pair.a,
                b: pair.b,
                normal,
                shares,
                target,
                compliance,
                impulse,
            };
            if is_soft {
                self.soft.gaps[index] = gap;
            } else {
                // A tracer's contact weighs nothing, unless the island has no other kind.
                self.masses[index] =
                    1e-100 + if shares[0] > 0.0 { a.mass * shares[0] } else { b.mass };
            }
            if let Some(constraint) = self.frictions.get_mut(index) {
                let impulse = clamp_length(guess - normal * impulse, friction * impulse);
                *constraint = FrictionConstraint { coefficient: friction, impulse };
            }
        }
    }

    /// Caches each contact's impulse, and reports the contacts that have begun.
    #[inline(never)]
    fn store_impulses(
        &mut self,
        island: &Island<V>,
        paths: &[SweptBody<V>],
        log: &mut ContactLog<V>,
        is_soft: bool,
        negligible: f64,
    ) -> Result<()> {
        let substeps = if is_soft { SUBSTEPS as f64 } else { 1.0 };
        reserve(&mut self.loaded, island.places.len())?;
        for (index, (constraint, &place)) in self.normals.iter_mut().zip(island.places).enumerate()
        {
            let contact = &island.contacts[place as usize];
            let impulse =
                if constraint.impulse < negligible { 0.0 } else { constraint.impulse * substeps };
            constraint.impulse = impulse;
            let pair = || BodyPair::new(island.context, paths, contact.pair);
            let cached = match contact.cached {
                Some(cached) => cached,
                None if impulse > 0.0 || (contact.resting && contact.gap < -contact.slop) => {
                    let at = pair().closest(0.0, contact.slop);
                    log.begin_resting(&pair(), &at)? as u32
                }
                None => continue,
            };
            if impulse > 0.0 {
                let across = self.frictions.get(index).map_or(V::ZERO, |it| it.impulse * substeps);
                let entry = &mut log.cache.list[cached as usize];
                // The points of one manifold share an entry.
                let others = if entry.confirmed == 0 { V::ZERO } else { V::from_3d(entry.impulse) };
                let total = others + constraint.normal * impulse + across;
                entry.impulse = if total.is_in_range() { total.to_3d() } else { DVec3::ZERO };
                entry.confirmed = 1;
                if log.coupling.lists_impulses {
                    let (bodies, change) =
                        ([pair().a, pair().b], constraint.normal * impulse + across);
                    log.coupling.note_impulse(
                        bodies,
                        contact.pair.wall,
                        constraint.shares,
                        change,
                    )?;
                }
                let slots = [constraint.a, constraint.b];
                self.loaded.push(LoadedContact { slots, contact: place, cached, impulse });
                if is_soft {
                    continue;
                }
                let closing = (pair().a.velocity(0.0) - pair().b.velocity(0.0)).dot(contact.normal);
                let is_sudden = closing * island.context.flight.dt > contact.slop;
                let load = if is_sudden { Load::Sudden } else { Load::Steady };
                for (slot, share) in slots.into_iter().zip(constraint.shares) {
                    if share > 0.0 {
                        self.loads[slot as usize] = self.loads[slot as usize].max(load);
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives each body that took an impulse a path to its new velocity. Under a steady load that
    /// is a parabola, which is exact. Otherwise it is a straight line.
    #[inline(never)]
    fn store_paths(
        &self,
        flight: &Flight<V>,
        paths: &mut [SweptBody<V>],
        first: usize,
        is_soft: bool,
        negligible: f64,
    ) {
        let (members, dt) = (&self.members[first..], flight.dt);
        for slot in members.iter().map(|&slot| slot as usize) {
            let (body, velocity, load) = (&mut paths[slot], self.motions[slot], self.loads[slot]);
            if is_soft && largest(velocity - body.velocity(dt)) > negligible {
                body.slope = self.soft.shifts[slot] * (1.0 / dt);
                (body.pseudo_velocity, body.acceleration) = (body.slope - velocity, V::ZERO);
                body.support = Support::Piled;
            } else if load >= Load::Steady {
                let change = velocity - body.velocity(0.0);
                let is_piled = members.len() > 2 && largest(change) > 4.0 * largest(body.kick);
                body.support = if is_piled { Support::Piled } else { Support::Resting };
                let (gradual, pseudo_velocity) = match load {
                    _ if flight.kick_first => (V::ZERO, V::ZERO),
                    // It ends where the parabola would, but without the bulge into the obstacle.
                    Load::Sudden => (V::ZERO, change * -0.5),
                    _ => (change, V::ZERO),
                };
                body.slope = velocity - gradual + pseudo_velocity;
                (body.pseudo_velocity, body.acceleration) = (pseudo_velocity, gradual * (1.0 / dt));
            } else if velocity != body.velocity(dt) {
                // A negligible impulse still has its reaction.
                body.pseudo_velocity = body.slope_at(dt) - velocity;
            } else {
                continue;
            }
            body.mark_deflected();
        }
    }
}
