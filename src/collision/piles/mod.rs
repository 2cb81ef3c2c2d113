//! Contacts that lean or overlap, solved together for the whole step.
//!
//! Velocities come first: no contact may close. Then positions are corrected on their own, so
//! that bodies part from an overlap without gaining speed.

mod gather;
mod islands;
mod solver;

use super::stage::{Pair, Stage};
use super::strike::{at_most, shares};
use crate::error::{Result, reserve, resize};
use crate::math::Vector;
use gather::{Contact, UNTOUCHED, gather};
use glam::DVec3;
use islands::Islands;
use solver::{Grip, Problem, Row};

/// Sweeps over the velocities and over the positions, in a scene with many contacts.
const SWEEPS: [usize; 2] = [12, 4];
/// A scene with few contacts gets as many sweeps as cost what one with this many pays.
const ORDINARY_CONTACTS: usize = 3000;
/// The most times as many sweeps that this gives.
const MOST_BONUS: usize = 200;
/// The share of an overlap that one step undoes.
const RECOVERY: f64 = 0.2;

/// A contact that carried a load in this step.
struct Prop<V> {
    pair: Pair,
    normal: V,
    push: f64,
    touch: u32,
}

#[derive(Default)]
pub(super) struct Piles<V> {
    contacts: Vec<Contact<V>>,
    islands: Islands,
    island: Island<V>,
}

/// The working space for one island at a time, and what the islands leave for later phases.
#[derive(Default)]
struct Island<V> {
    rows: Vec<Row<V>>,
    grips: Vec<Grip<V>>,
    masses: Vec<f64>,
    /// By body, its velocity, and later its correction.
    motions: Vec<V>,
    /// The movable bodies of the islands so far.
    members: Vec<u32>,
    is_member: Vec<bool>,
    props: Vec<Prop<V>>,
}

impl<V: Vector> Piles<V> {
    /// Solves the contacts among `pairs` that lean or overlap, and leaves the other pairs.
    pub fn settle(&mut self, stage: &mut Stage<V>, pairs: &mut Vec<Pair>) -> Result<()> {
        let Self { contacts, islands, island } = self;
        contacts.clear();
        island.members.clear();
        island.props.clear();
        gather(stage, pairs, contacts)?;
        islands.find(stage, contacts)?;
        for (place, contact) in contacts.iter().enumerate() {
            if islands.is_idle(place) && !contact.watched {
                reserve(pairs, 1)?;
                pairs.push(contact.pair);
            }
        }
        // A load lasts only as long as the solver renews it.
        let (mut loads, bonus) = (0, ORDINARY_CONTACTS / islands.order.len().max(1));
        if !islands.order.is_empty() {
            resize(&mut island.motions, stage.movers.len(), V::ZERO)?;
            island.is_member.clear();
            resize(&mut island.is_member, stage.movers.len(), false)?;
        }
        for places in islands.each() {
            loads += island.solve(stage, contacts, places, bonus.clamp(1, MOST_BONUS))?;
        }
        if loads < stage.touches.list.len() {
            for touch in stage.touches.list.iter_mut().filter(|touch| touch.confirmed == 0) {
                (touch.load, touch.push) = (DVec3::ZERO, 0.0);
            }
        }
        Ok(())
    }

    /// The rows whose paths the solver may have changed.
    pub fn moved(&self) -> &[u32] {
        &self.island.members
    }

    /// Takes back the work done by contacts that an impact opened part way through the step.
    ///
    /// The solver's pushes last the whole step. Without this, they would go on lifting a body that
    /// has left, and an elastic pile would heat up.
    pub fn release(&mut self, stage: &mut Stage<V>) {
        let dt = stage.flight.dt;
        for &Prop { pair, normal, push, touch } in &self.island.props {
            let (a, b) = stage.movers(pair);
            if a.strikes == 0 && b.strikes == 0 {
                continue;
            }
            let parting = (b.velocity(dt) - a.velocity(dt)).dot(normal);
            let start =
                |row: u32| stage.flight.positions.get(row as usize).copied().unwrap_or(V::ZERO);
            let opened =
                (b.position(dt) - start(pair.b) - a.position(dt) + start(pair.a)).dot(normal);
            let parts = shares(a.mass, b.mass);
            stage.touches.list[touch as usize].confirmed = 0;
            if parting > 0.0 && opened > 0.0 {
                let refund = normal * (push * opened / (parting * dt)).min(push).min(parting);
                // Through the drift, which changes the velocity and not the path.
                stage.movers[pair.a as usize].drift -= refund * parts[0];
                stage.movers[pair.b as usize].drift += refund * parts[1];
            }
        }
    }
}

impl<V: Vector> Island<V> {
    /// Solves the contacts at `places`, and returns how many touches it confirmed.
    fn solve(
        &mut self,
        stage: &mut Stage<V>,
        contacts: &mut [Contact<V>],
        places: &[u32],
        bonus: usize,
    ) -> Result<usize> {
        let first_member = self.members.len();
        let tolerance = self.pose_velocities(stage, contacts, places)?;
        self.problem().solve(SWEEPS[0] * bonus, tolerance);
        let confirmed = self.keep_loads(stage, contacts, places)?;
        self.hold(stage, first_member);

        let tolerance = self.pose_positions(stage, contacts, places);
        self.problem().solve(SWEEPS[1] * bonus, tolerance);
        for (row, &place) in self.rows.iter().zip(places) {
            if let Some(touch) = stage.touches.list.get_mut(contacts[place as usize].touch as usize)
            {
                touch.push = row.push.min(1e60);
            }
        }
        self.correct(stage, first_member);
        Ok(confirmed)
    }

    fn problem(&mut self) -> Problem<'_, V> {
        let Self { rows, grips, masses, motions, .. } = self;
        Problem { rows, grips, masses, motions }
    }

    /// Sets up the problem in velocities, and returns a change that is too small to matter.
    fn pose_velocities(
        &mut self,
        stage: &Stage<V>,
        contacts: &[Contact<V>],
        places: &[u32],
    ) -> Result<f64> {
        let rubs = places.iter().any(|&place| contacts[place as usize].friction > 0.0);
        resize(&mut self.rows, places.len(), Row::default())?;
        resize(&mut self.masses, places.len(), 0.0)?;
        resize(&mut self.grips, if rubs { places.len() } else { 0 }, Grip::default())?;
        reserve(&mut self.members, (2 * places.len()).min(stage.movers.len()))?;
        let (dt, mut fastest) = (stage.flight.dt, 0.0);
        for (index, &place) in places.iter().enumerate() {
            let Contact { pair, normal, gap, slop, friction, touch, calm, .. } =
                contacts[place as usize];
            let (a, b) = stage.movers(pair);
            for (row, mover) in [(pair.a, a), (pair.b, b)] {
                if !self.is_member[row as usize] {
                    self.motions[row as usize] = mover.velocity(dt);
                    fastest = mover.velocity(dt).abs().max_element().max(fastest);
                    if !mover.is_fixed() {
                        self.is_member[row as usize] = true;
                        self.members.push(row);
                    }
                }
            }
            let load = stage
                .touches
                .list
                .get(touch as usize)
                .filter(|_| calm)
                .map_or(V::ZERO, |touch| V::from_3d(touch.load));
            let push = load.dot(normal);
            let push = if push > 0.0 { push } else { 0.0 };
            let target = if !calm {
                -1e200
            } else if gap > 1e-3 * slop {
                -gap / dt
            } else {
                0.0
            };
            let shares = shares(a.mass, b.mass);
            self.rows[index] = Row { a: pair.a, b: pair.b, normal, shares, target, push };
            let mass = if shares[0] > 0.0 { a.mass * shares[0] } else { b.mass * shares[1] };
            // A tracer's contact weighs nothing, unless the island has no other kind.
            self.masses[index] = mass + 1e-100;
            if let Some(grip) = self.grips.get_mut(index) {
                *grip = Grip { friction, push: at_most(load - normal * push, friction * push) };
            }
        }
        Ok(1e-10 * fastest)
    }

    /// Remembers each contact's load, and reports those that have begun.
    fn keep_loads(
        &mut self,
        stage: &mut Stage<V>,
        contacts: &mut [Contact<V>],
        places: &[u32],
    ) -> Result<usize> {
        reserve(&mut self.props, places.len())?;
        let mut confirmed = 0;
        for (index, (row, &place)) in self.rows.iter().zip(places).enumerate() {
            let contact = &mut contacts[place as usize];
            let Contact { pair, normal, .. } = *contact;
            if row.push > 0.0 || (contact.calm && contact.gap < -contact.slop) {
                if contact.touch == UNTOUCHED {
                    contact.touch = begin(stage, contact)? as u32;
                }
                let load =
                    normal * row.push + self.grips.get(index).map_or(V::ZERO, |grip| grip.push);
                let touch = &mut stage.touches.list[contact.touch as usize];
                // The faces of one pair share a touch.
                let others = if touch.confirmed == 0 { DVec3::ZERO } else { touch.load };
                confirmed += usize::from(touch.confirmed == 0);
                let load = others + load.to_3d();
                (touch.load, touch.confirmed) =
                    (if load.is_in_range() { load } else { DVec3::ZERO }, 1);
            }
            if row.push > 0.0 {
                self.props.push(Prop { pair, normal, push: row.push, touch: contact.touch });
                stage.movers[pair.a as usize].held |= row.shares[0] > 0.0;
                stage.movers[pair.b as usize].held |= row.shares[1] > 0.0;
            }
        }
        Ok(confirmed)
    }

    /// Puts each body that took a load on a straight path, at its new velocity.
    fn hold(&mut self, stage: &mut Stage<V>, first_member: usize) {
        for &row in &self.members[first_member..] {
            let (mover, velocity) = (&mut stage.movers[row as usize], self.motions[row as usize]);
            if mover.held {
                let mean = if stage.flight.straight {
                    velocity
                } else {
                    (mover.velocity(0.0) + velocity) * 0.5
                };
                (mover.slope, mover.drift, mover.acceleration) = (mean, mean - velocity, V::ZERO);
                mover.changed = true;
            }
        }
    }

    /// Sets up the problem in positions, and returns a change that is too small to matter.
    fn pose_positions(&mut self, stage: &Stage<V>, contacts: &[Contact<V>], places: &[u32]) -> f64 {
        self.grips.clear();
        let (dt, mut finest) = (stage.flight.dt, f64::INFINITY);
        for (row, &place) in self.rows.iter_mut().zip(places) {
            let Contact { pair, normal, gap, slop, touch, calm, .. } = contacts[place as usize];
            let (a, b) = stage.movers(pair);
            // A loaded contact keeps a little of its overlap, or it would open and close in turn.
            let excess = -gap - if row.push > 0.0 { 0.5 * slop } else { 0.0 };
            let wanted = if gap > 0.0 {
                -gap
            } else if excess > slop {
                (RECOVERY * excess).min(0.1 * (a.size + b.size)).max(slop)
            } else {
                excess.max(0.0)
            };
            let travel = b.slope_at(0.5 * dt) - a.slope_at(0.5 * dt);
            let opens = travel.dot(normal) * dt;
            // Where an impact is to come, the paths say nothing yet about the end of the step.
            row.target = wanted - if calm || opens > 0.0 { opens } else { 0.0 };
            row.push = stage
                .touches
                .list
                .get(touch as usize)
                .map_or(0.0, |touch| if touch.push > 0.0 { touch.push } else { 0.0 });
            (self.motions[row.a as usize], self.motions[row.b as usize]) = (V::ZERO, V::ZERO);
            finest = if slop < finest { slop } else { finest };
        }
        1e-4 * finest
    }

    /// Adds each body's correction to its path, as drift.
    fn correct(&mut self, stage: &mut Stage<V>, first_member: usize) {
        for &row in &self.members[first_member..] {
            let (mover, correction) = (&mut stage.movers[row as usize], self.motions[row as usize]);
            if correction != V::ZERO {
                let drift = correction * (1.0 / stage.flight.dt);
                (mover.slope, mover.drift, mover.changed) =
                    (mover.slope + drift, mover.drift + drift, true);
            }
        }
    }
}

/// Reports a contact that has just taken a load, and returns its place among the touches.
#[inline(never)]
fn begin<V: Vector>(stage: &mut Stage<V>, contact: &Contact<V>) -> Result<usize> {
    let spot = stage.nearest(contact.pair, 0.0, contact.slop);
    stage.begin(contact.pair, &spot, stage.closing(contact.pair, &spot).max(0.0))
}
