//! One island: poses its contacts to the solver, and bends its bodies' paths by the answer.
//!
//! An island that the sweeps can finish is rigid. One too large for that is made of [`springs`].

use super::gather::{Contact, UNTOUCHED};
use super::solver::{Grip, Problem, Row};
use super::springs::{self, Island, PARTS, Springs};
use crate::collision::lanes::{largest, positive_part};
use crate::collision::mover::{SLOP, exact_min};
use crate::collision::stage::{Pair, Stage};
use crate::collision::strike::{at_most, shares};
use crate::error::{Result, push, reserve, resize};
use crate::math::Vector;
use crate::math::lanes::greater;
use glam::DVec3;

/// Sweeps over the velocities of a rigid island, in a scene with many contacts.
const SWEEPS: usize = 12;
/// An overlap of more than this share of the smaller body is not held up by weight alone.
const CRAMMED: f64 = 0.2;
/// The gap of a row that asks for nothing.
const ENDLESS: f64 = 1e130;

/// A contact that carried a load in this step.
pub(super) struct Prop {
    pub slots: [u32; 2],
    /// Its place among the contacts.
    pub contact: u32,
    pub push: f64,
}

#[derive(Default)]
pub(super) struct Settler<V> {
    /// The movable bodies of the islands so far.
    pub members: Vec<u32>,
    pub props: Vec<Prop>,
    is_member: Vec<bool>,
    /// The fixed body of each contact of the present island that has one.
    anchors: Vec<u32>,
    springs: Springs<V>,
    pub rows: Vec<Row<V>>,
    pub grips: Vec<Grip<V>>,
    masses: Vec<f64>,
    trend: Vec<f64>,
    /// By body, its velocity, and later its correction.
    pub motions: Vec<V>,
}

/// The greatest speed in an island, and the most that the step's forces add to one.
#[derive(Default)]
struct Scale {
    speed: f64,
    kick: f64,
}

impl<V: Vector> Settler<V> {
    /// Starts a step with `movers` slots.
    pub fn reset(&mut self, movers: usize) -> Result<()> {
        self.members.clear();
        self.props.clear();
        self.is_member.clear();
        reserve(&mut self.members, movers)?;
        resize(&mut self.is_member, movers, false)?;
        resize(&mut self.motions, movers, V::ZERO)
    }

    /// Solves the contacts at `places`, with `bonus` times the usual sweeps.
    pub fn settle(
        &mut self,
        stage: &mut Stage<V>,
        contacts: &mut [Contact<V>],
        places: &[u32],
        bonus: usize,
    ) -> Result<()> {
        let (first, sweeps, dt) = (self.members.len(), SWEEPS * bonus, stage.flight.dt);
        let Scale { speed, kick } = self.enlist(stage, contacts, places)?;
        let springy = places.len() > sweeps && kick > 0.0;
        resize(&mut self.trend, if places.len() > sweeps { 0 } else { places.len() }, 0.0)?;
        let tolerance = 1e-10 * speed;
        if springy {
            let sweeps = springs::SWEEPS * bonus;
            self.pose_velocities(stage, contacts, places, springs::softness(sweeps));
            let Self { rows, grips, masses, trend, motions, members, anchors, springs, .. } = self;
            let (movers, members) = (&stage.movers[..], &members[first..]);
            let island = Island { movers, members, anchors, dt, kick, sweeps, tolerance };
            springs.solve(Problem { rows, grips, masses, trend, motions }, &island)?;
        } else {
            self.pose_velocities(stage, contacts, places, 0.0);
            self.problem().solve(sweeps, tolerance);
        }
        // Whether a push of mere rounding is a load must not decide anything.
        let faint = 1e-9 * speed;
        self.keep_loads(stage, contacts, places, springy, faint)?;
        self.hold(stage, first, springy, faint);

        self.undo_overlaps(stage, contacts, places, first, bonus);
        Ok(())
    }

    pub fn problem(&mut self) -> Problem<'_, V> {
        let Self { rows, grips, masses, trend, motions, .. } = self;
        Problem { rows, grips, masses, trend, motions }
    }

    /// Makes room for an island, and takes in its bodies at their free velocities.
    #[inline(never)]
    fn enlist(
        &mut self,
        stage: &Stage<V>,
        contacts: &[Contact<V>],
        places: &[u32],
    ) -> Result<Scale> {
        let (mut scale, mut rubs) = (Scale::default(), false);
        self.anchors.clear();
        for &place in places {
            let contact = &contacts[place as usize];
            rubs |= contact.friction > 0.0;
            for slot in [contact.pair.a as usize, contact.pair.b as usize] {
                if self.is_member[slot] {
                    continue;
                }
                let mover = &stage.movers[slot];
                self.motions[slot] = mover.velocity(stage.flight.dt);
                scale.speed = greater(scale.speed, largest(self.motions[slot]));
                scale.kick = greater(scale.kick, largest(mover.kick));
                if mover.is_fixed() {
                    push(&mut self.anchors, slot as u32)?;
                } else {
                    self.is_member[slot] = true;
                    self.members.push(slot as u32);
                }
            }
        }
        resize(&mut self.rows, places.len(), Row::default())?;
        resize(&mut self.springs.gaps, places.len(), 0.0)?;
        resize(&mut self.masses, places.len(), 0.0)?;
        resize(&mut self.grips, if rubs { places.len() } else { 0 }, Grip::default())?;
        Ok(scale)
    }

    #[inline(never)]
    fn pose_velocities(
        &mut self,
        stage: &Stage<V>,
        contacts: &[Contact<V>],
        places: &[u32],
        softness: f64,
    ) {
        let (per_step, springy) = (1.0 / stage.flight.dt, softness > 0.0);
        let part = if springy { 1.0 / PARTS as f64 } else { 1.0 };
        for (index, &place) in places.iter().enumerate() {
            let Contact { pair, normal, gap, slop, friction, touch, calm, .. } =
                contacts[place as usize];
            let (a, b) = stage.movers(pair);
            let known = stage.touches.list.get(touch as usize).filter(|_| calm);
            let load = known.map_or(V::ZERO, |touch| V::from_3d(touch.load) * part);

            // What is fixed stays hard, so that no pile is pressed through a thin wall.
            let softness = if a.is_fixed() || b.is_fixed() { 0.0 } else { softness };
            // Too many balls pressed into one row along a wall push exactly along it. A tilt lets it buckle.
            let crammed = softness > 0.0 && load != V::ZERO && gap * SLOP < -CRAMMED * slop;
            let normal = if crammed {
                tilted(stage, pair, normal, -gap * SLOP / slop - CRAMMED)
            } else {
                normal
            };
            let push = positive_part(load.dot(normal));
            let gap = if calm { gap } else { ENDLESS };
            let target = if gap > 1e-3 * slop { -gap * per_step } else { 0.0 };
            let shares = shares(a.mass, b.mass);
            self.rows[index] = Row { a: pair.a, b: pair.b, normal, shares, target, softness, push };
            if springy {
                self.springs.gaps[index] = gap;
            } else {
                // A tracer's contact weighs nothing, unless the island has no other kind.
                self.masses[index] =
                    1e-100 + if shares[0] > 0.0 { a.mass * shares[0] } else { b.mass };
            }
            if let Some(grip) = self.grips.get_mut(index) {
                *grip = Grip { friction, push: at_most(load - normal * push, friction * push) };
            }
        }
    }

    /// Remembers each contact's load, and reports those that have begun.
    #[inline(never)]
    fn keep_loads(
        &mut self,
        stage: &mut Stage<V>,
        contacts: &mut [Contact<V>],
        places: &[u32],
        springy: bool,
        faint: f64,
    ) -> Result<()> {
        let parts = if springy { PARTS as f64 } else { 1.0 };
        reserve(&mut self.props, places.len())?;
        for (index, (row, &place)) in self.rows.iter_mut().zip(places).enumerate() {
            row.push = if row.push < faint { 0.0 } else { row.push * parts };
            let contact = &mut contacts[place as usize];
            if contact.touch == UNTOUCHED
                && (row.push > 0.0 || (contact.calm && contact.gap < -contact.slop))
            {
                let spot = stage.nearest(contact.pair, 0.0, contact.slop);
                let speed = stage.closing(contact.pair, &spot).max(0.0);
                contact.touch = stage.begin(contact.pair, &spot, speed)? as u32;
            }
            if row.push > 0.0 {
                let across = self.grips.get(index).map_or(V::ZERO, |grip| grip.push * parts);
                let touch = &mut stage.touches.list[contact.touch as usize];
                // The faces of one pair share a touch.
                let others = if touch.confirmed == 0 { V::ZERO } else { V::from_3d(touch.load) };
                let load = others + row.normal * row.push + across;
                touch.load = if load.is_in_range() { load.to_3d() } else { DVec3::ZERO };
                touch.confirmed = 1;
                self.props.push(Prop { slots: [row.a, row.b], contact: place, push: row.push });
                if springy {
                    continue;
                }
                let (a, b) = stage.movers(contact.pair);
                let closing = || (a.velocity(0.0) - b.velocity(0.0)).dot(row.normal);
                let jolted = closing() * stage.flight.dt > contact.slop;
                for (body, share) in [row.a, row.b].into_iter().zip(row.shares) {
                    let mover = &mut stage.movers[body as usize];
                    mover.held |= share > 0.0;
                    mover.jolted |= jolted;
                }
            }
        }
        Ok(())
    }

    /// Gives each body that took a load a path to its new velocity. Where the loads are steady that
    /// is a parabola, which is exact. Otherwise it is a straight line.
    #[inline(never)]
    fn hold(&mut self, stage: &mut Stage<V>, first: usize, springy: bool, faint: f64) {
        let sudden = stage.flight.straight;
        let is_pile = self.members.len() - first > 2;
        for &slot in &self.members[first..] {
            let mover = &mut stage.movers[slot as usize];
            let (velocity, kick) = (self.motions[slot as usize], largest(mover.kick));
            if springy && largest(velocity - mover.velocity(stage.flight.dt)) > faint {
                mover.slope = self.springs.shifts[slot as usize] * (1.0 / stage.flight.dt);
                (mover.drift, mover.acceleration) = (mover.slope - velocity, V::ZERO);
                (mover.held, mover.packed, mover.changed) = (true, true, true);
            } else if mover.held {
                let change = velocity - mover.velocity(0.0);
                let jolted = mover.jolted;
                mover.packed = is_pile && largest(change) > 4.0 * kick;
                let steady = if sudden || jolted { V::ZERO } else { change };
                // A jolt ends where the parabola would, but without its bulge into the obstacle.
                mover.drift = if jolted && !sudden { change * -0.5 } else { V::ZERO };
                mover.slope = velocity - steady + mover.drift;
                mover.acceleration = steady * (1.0 / stage.flight.dt);
                mover.changed = true;
            } else if velocity != mover.velocity(stage.flight.dt) {
                // A push too slight to be a load still has its reaction.
                mover.drift = mover.slope_at(stage.flight.dt) - velocity;
                mover.changed = true;
            }
        }
    }
}

#[cold]
fn tilted<V: Vector>(stage: &Stage<V>, pair: Pair, normal: V, by: f64) -> V {
    (normal + stage.any_normal(pair) * exact_min(by, 0.5)).normalize_or_zero()
}
