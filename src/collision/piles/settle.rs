//! One island: poses its contacts to the solver, and bends its bodies' paths by the answer.
//!
//! An island that the sweeps can finish is rigid. One too large for that is made of stiff, damped
//! springs, so that its loads stay tied to its overlaps and what one
//! step leaves unfinished the next carries on.

use super::gather::{Contact, UNTOUCHED};
use super::solver::{Grip, Problem, Row};
use crate::collision::lanes::{larger, largest, positive_part};
use crate::collision::mover::{SLOP, greater, lesser};
use crate::collision::stage::{Pair, Stage};
use crate::collision::strike::{at_most, shares};
use crate::error::{Result, reserve, resize};
use crate::math::Vector;
use glam::DVec3;

/// Sweeps over the velocities and over the positions, in a scene with many contacts.
const SWEEPS: [usize; 2] = [12, 20];
/// The share of an overlap that one step undoes.
const RECOVERY: f64 = 0.2;
/// The same for a spring.
const SPRING_RECOVERY: f64 = 0.05;
/// The stiffness of a spring, in reduced masses over dt², for each sweep.
const STIFFNESS: f64 = 2.0;
/// The fastest that a spring opens, as a share of what a step's forces add to a velocity.
const SPRING_SPEED: f64 = 0.25;
/// Springs leave an overlap of more than this share of the smaller body to the positions' pass.
const DEEP: f64 = 0.4;
/// An overlap of more than this share of the smaller body is not held up by weight alone.
const CRAMMED: f64 = 0.2;
/// The target of a row that asks for nothing.
const SLACK: f64 = -1e200;

/// A contact that carried a load in this step.
pub(super) struct Prop {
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
    rows: Vec<Row<V>>,
    grips: Vec<Grip<V>>,
    masses: Vec<f64>,
    trend: Vec<f64>,
    /// By body, its velocity, and later its correction.
    motions: Vec<V>,
}

/// The greatest speed in an island, and the most that the step's forces add to one.
#[derive(Default)]
struct Scale {
    speed: f64,
    kick: f64,
}

impl<V: Vector> Settler<V> {
    /// Starts a step with `movers` rows.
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
        let (first, sweeps) = (self.members.len(), SWEEPS[0] * bonus);
        let scale = self.enlist(stage, contacts, places)?;
        let springy = places.len() > sweeps && scale.kick > 0.0;
        resize(&mut self.trend, if places.len() > sweeps { 0 } else { places.len() }, 0.0)?;
        let softness = if springy { SPRING_RECOVERY / (STIFFNESS * sweeps as f64) } else { 0.0 };
        self.pose_velocities(stage, contacts, places, softness, SPRING_SPEED * scale.kick);
        self.problem().solve(sweeps, 1e-10 * scale.speed);
        // Whether a push of mere rounding is a load must not decide anything.
        self.rows
            .iter_mut()
            .filter(|row| row.push < 1e-9 * scale.speed)
            .for_each(|row| row.push = 0.0);
        self.keep_loads(stage, contacts, places, springy)?;
        self.hold(stage, first, springy);

        if let Some(tolerance) = self.pose_positions(stage, contacts, places) {
            self.problem().solve(SWEEPS[1] * bonus, tolerance);
            self.correct(stage, first);
        }
        Ok(())
    }

    fn problem(&mut self) -> Problem<'_, V> {
        let Self { rows, grips, masses, trend, motions, .. } = self;
        Problem { rows, grips, masses, trend, motions }
    }

    /// Makes room for an island, and takes in its bodies at their free velocities.
    fn enlist(
        &mut self,
        stage: &Stage<V>,
        contacts: &[Contact<V>],
        places: &[u32],
    ) -> Result<Scale> {
        let (mut scale, mut rubs) = (Scale::default(), false);
        for &place in places {
            let contact = &contacts[place as usize];
            rubs |= contact.friction > 0.0;
            for row in [contact.pair.a as usize, contact.pair.b as usize] {
                if self.is_member[row] {
                    continue;
                }
                let mover = &stage.movers[row];
                self.motions[row] = mover.velocity(stage.flight.dt);
                scale.speed = larger(scale.speed, largest(self.motions[row]));
                scale.kick = larger(scale.kick, largest(stage.kick(row)));
                if !mover.is_fixed() {
                    self.is_member[row] = true;
                    self.members.push(row as u32);
                }
            }
        }
        resize(&mut self.rows, places.len(), Row::default())?;
        resize(&mut self.masses, places.len(), 0.0)?;
        resize(&mut self.grips, if rubs { places.len() } else { 0 }, Grip::default())?;
        Ok(scale)
    }

    fn pose_velocities(
        &mut self,
        stage: &Stage<V>,
        contacts: &[Contact<V>],
        places: &[u32],
        softness: f64,
        opening: f64,
    ) {
        let per_step = 1.0 / stage.flight.dt;
        for (index, &place) in places.iter().enumerate() {
            let Contact { pair, normal, gap, slop, friction, touch, calm, .. } =
                contacts[place as usize];
            let (a, b) = stage.movers(pair);
            let known = stage.touches.list.get(touch as usize).filter(|_| calm);
            let load = known.map_or(V::ZERO, |touch| V::from_3d(touch.load));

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
            let target = if !calm {
                SLACK
            } else if gap > 1e-3 * slop {
                -gap * per_step
            } else if softness > 0.0 {
                lesser(-SPRING_RECOVERY * gap * per_step, softness * push + opening)
            } else {
                0.0
            };
            let shares = shares(a.mass, b.mass);
            self.rows[index] = Row { a: pair.a, b: pair.b, normal, shares, target, softness, push };
            // A tracer's contact weighs nothing, unless the island has no other kind.
            self.masses[index] = 1e-100 + if shares[0] > 0.0 { a.mass * shares[0] } else { b.mass };
            if let Some(grip) = self.grips.get_mut(index) {
                *grip = Grip { friction, push: at_most(load - normal * push, friction * push) };
            }
        }
    }

    /// Remembers each contact's load, and reports those that have begun.
    fn keep_loads(
        &mut self,
        stage: &mut Stage<V>,
        contacts: &mut [Contact<V>],
        places: &[u32],
        springy: bool,
    ) -> Result<()> {
        reserve(&mut self.props, places.len())?;
        for (index, (row, &place)) in self.rows.iter().zip(places).enumerate() {
            let contact = &mut contacts[place as usize];
            if contact.touch == UNTOUCHED
                && (row.push > 0.0 || (contact.calm && contact.gap < -contact.slop))
            {
                let spot = stage.nearest(contact.pair, 0.0, contact.slop);
                let speed = stage.closing(contact.pair, &spot).max(0.0);
                contact.touch = stage.begin(contact.pair, &spot, speed)? as u32;
            }
            if row.push > 0.0 {
                let across = self.grips.get(index).map_or(V::ZERO, |grip| grip.push);
                let touch = &mut stage.touches.list[contact.touch as usize];
                // The faces of one pair share a touch.
                let others = if touch.confirmed == 0 { V::ZERO } else { V::from_3d(touch.load) };
                let load = others + row.normal * row.push + across;
                touch.load = if load.is_in_range() { load.to_3d() } else { DVec3::ZERO };
                touch.confirmed = 1;
                self.props.push(Prop { contact: place, push: row.push });
                let (a, b) = stage.movers(contact.pair);
                let closing = || (a.velocity(0.0) - b.velocity(0.0)).dot(row.normal);
                let jolted = !springy && closing() * stage.flight.dt > contact.slop;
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
    fn hold(&mut self, stage: &mut Stage<V>, first: usize, springy: bool) {
        let sudden = springy || stage.flight.straight;
        let is_pile = self.members.len() - first > 2;
        for &row in &self.members[first..] {
            let (velocity, kick) = (self.motions[row as usize], largest(stage.kick(row as usize)));
            let mover = &mut stage.movers[row as usize];
            if mover.held {
                let change = velocity - mover.velocity(0.0);
                let jolted = mover.jolted;
                mover.packed = springy || (is_pile && largest(change) > 4.0 * kick);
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

    /// Sets up the problem in positions, and returns a change that is too small to matter, unless
    /// there is nothing to correct.
    fn pose_positions(
        &mut self,
        stage: &Stage<V>,
        contacts: &[Contact<V>],
        places: &[u32],
    ) -> Option<f64> {
        self.grips.clear();
        let (dt, mut finest, mut needed) = (stage.flight.dt, f64::INFINITY, false);
        for (row, &place) in self.rows.iter_mut().zip(places) {
            let Contact { pair, normal, gap, slop, calm, .. } = contacts[place as usize];
            row.target = if row.softness > 0.0 && calm && gap * SLOP > -DEEP * slop {
                lesser(0.0, -gap)
            } else {
                let (a, b) = stage.movers(pair);
                // A loaded contact keeps a little of its overlap, or it would open and close in turn.
                let excess = -gap - if row.push > 0.0 { 0.5 * slop } else { 0.0 };
                let wanted = if excess > slop {
                    (RECOVERY * excess).min(0.1 * (a.size + b.size)).max(slop)
                } else {
                    greater(excess, lesser(0.0, -gap))
                };
                let opens = (b.slope_at(0.5 * dt) - a.slope_at(0.5 * dt)).dot(normal) * dt;
                // Where an impact is to come, the paths say nothing yet about the end of the step.
                wanted - if calm || opens > 0.0 { opens } else { 0.0 }
            };
            needed |= row.target > 1e-6 * slop;
            (row.push, row.softness) = (0.0, 0.0);
            (self.motions[row.a as usize], self.motions[row.b as usize]) = (V::ZERO, V::ZERO);
            finest = lesser(finest, slop);
        }
        needed.then_some(1e-4 * finest)
    }

    /// Adds each body's correction to its path, as drift.
    fn correct(&mut self, stage: &mut Stage<V>, first: usize) {
        for &row in &self.members[first..] {
            let (mover, correction) = (&mut stage.movers[row as usize], self.motions[row as usize]);
            if correction != V::ZERO {
                let drift = correction * (1.0 / stage.flight.dt);
                (mover.slope, mover.drift) = (mover.slope + drift, mover.drift + drift);
                mover.changed = true;
            }
        }
    }
}

#[cold]
fn tilted<V: Vector>(stage: &Stage<V>, pair: Pair, normal: V, by: f64) -> V {
    (normal + stage.any_normal(pair) * lesser(by, 0.5)).normalize_or_zero()
}
