//! The motion of one step in a scene with walls or contacts: free flights, each corrected in turn.

use super::Simulation;
use crate::collision::{Coupling, Flight, Rules};
use crate::error::Result;
use crate::forces::{Lorentz, Order};
use crate::integrate::{Integrator, Rebounds, State, check_in_range};
use crate::math::Vector;

/// How far an adaptive sub-step may run on past an impact, as a share of its natural length.
const OVERRUN: f64 = 1e-6;
/// Above this restitution, bounces lose too little to absorb the error of a stiff spring.
const NEARLY_ELASTIC: f64 = 0.9;
/// The radians of the fastest spring in each sub-step of such a scene, and the most sub-steps.
const ELASTIC_STEPS: (f64, f64) = (0.3, 8.0);

#[derive(Default)]
pub(super) struct ContactScratch<V> {
    /// The state at the start of the present flight, if that is not the start of the step.
    start: State<V>,
    pub coupling: Coupling<V>,
    /// Whether the impulses of all flights are to be listed.
    pub keeps_impulses: bool,
    rebounds: Rebounds<V>,
    stiffnesses: Vec<f64>,
}

/// A part of a step.
#[derive(Clone, Copy)]
struct Span {
    integrator: Integrator,
    /// Since the start of the step.
    start: f64,
    length: f64,
    /// Whether it begins from the state that the step saved.
    is_first: bool,
}

impl<V: Vector> Simulation<V> {
    pub(super) fn move_with_contacts(&mut self) -> Result<()> {
        self.scratch.contacts.coupling.impacts = 0;
        match self.integrator.fixed_steps(&self.bodies, &self.forces, self.dt) {
            Some((integrator, count)) => {
                let count = count.max(self.elastic_substeps()?);
                let length = self.dt / f64::from(count);
                for index in 0..count {
                    let start = length * f64::from(index);
                    self.fixed_flight(Span { integrator, start, length, is_first: index == 0 })?;
                }
            }
            None => self.adaptive_flights()?,
        }
        let (time, removed) = (self.time + self.dt, &mut self.scratch.removed);
        self.contacts.wrap_and_remove(
            &mut self.bodies,
            self.bounds.as_ref(),
            time,
            &mut self.events,
            removed,
        )
    }

    /// Elastic bounces set every mode of a net of springs ringing, and a step near the limit of
    /// stability then heats it. The count is the same at every step, or that too would add energy.
    fn elastic_substeps(&mut self) -> Result<u32> {
        let walls = self.bounds.iter().map(|bounds| bounds.restitution);
        let contacts = self.collisions.iter().map(|collisions| collisions.restitution);
        let own =
            self.bodies.materials.values().into_iter().flatten().filter_map(|it| it.restitution);
        if !(self.forces.has_springs()
            && walls.chain(contacts).chain(own).any(|it| it > NEARLY_ELASTIC))
        {
            return Ok(1);
        }
        let frequency =
            self.forces.fastest_ringing(&self.bodies, &mut self.scratch.contacts.stiffnesses)?;
        let (angle, most) = ELASTIC_STEPS;
        Ok((frequency * self.dt / angle).ceil().min(most) as u32)
    }

    /// Under leapfrog a magnetic field acts before and after the flight, and not within it, where
    /// its force would do work on a path that has bounced. The splitting is still symmetric.
    fn fixed_flight(&mut self, mut span: Span) -> Result<()> {
        let splits = span.integrator == Integrator::Leapfrog && self.forces.has_magnetic_field();
        let lorentz = if splits { Lorentz::Apart } else { Lorentz::Within };
        let Self { bodies, forces, scratch, .. } = self;
        if splits {
            scratch.integrator.turn_charges(bodies, forces, 0.5 * span.length, Order::Forward);
            span.is_first = false;
        }
        if !span.is_first {
            scratch.contacts.start.copy_from(bodies)?;
        }
        span.integrator.take_fixed_step(
            bodies,
            forces,
            span.length,
            lorentz,
            &mut scratch.integrator,
        )?;
        self.collide(span)?;
        if splits {
            let Self { bodies, forces, scratch, .. } = self;
            scratch.integrator.turn_charges(bodies, forces, 0.5 * span.length, Order::Backward);
        }
        self.commit(span)
    }

    /// Contacts are found on each sub-step. One that has an impact is taken again, to end there,
    /// so that the forces are evaluated afresh.
    fn adaptive_flights(&mut self) -> Result<()> {
        let mut stops =
            self.scratch.integrator.adaptive.begin(&self.bodies, &self.forces, self.dt)?;
        while let Some(start) = self.scratch.integrator.adaptive.elapsed() {
            let Self { bodies, forces, scratch, .. } = self;
            scratch.contacts.start.copy_from(bodies)?;
            let length = scratch.integrator.adaptive.attempt(bodies, forces, f64::INFINITY)?;
            let mut span =
                Span { integrator: Integrator::Adaptive, start, length, is_first: false };
            let overrun = OVERRUN * length;
            while stops > 0
                && let Some(time) = self.first_impact(span, length)?
                && time + 2.0 * overrun < span.length
            {
                let Self { bodies, forces, scratch, .. } = self;
                scratch.contacts.start.copy_to(bodies);
                span.length =
                    scratch.integrator.adaptive.attempt(bodies, forces, time + overrun)?;
                stops -= 1;
            }
            self.collide(span)?;
            self.commit(span)?;
            self.scratch.integrator.adaptive.accept(span.length, self.bodies.len())?;
        }
        Ok(())
    }

    /// An impact counts if it is too fast to rest in a sub-step of the `natural` length.
    fn first_impact(&mut self, span: Span, natural: f64) -> Result<Option<f64>> {
        let rules = Rules { bounds: self.bounds.as_ref(), collisions: self.collisions.as_ref() };
        let flight = span.flight(&self.scratch.contacts.start, self.time, natural);
        self.contacts.first_impact(&self.bodies, &flight, rules)
    }

    /// Corrects the free flights of the bodies that met a wall or each other.
    fn collide(&mut self, span: Span) -> Result<()> {
        let Self { bodies, forces, scratch, events, .. } = self;
        let ContactScratch { start, coupling, keeps_impulses, rebounds, .. } =
            &mut scratch.contacts;
        let rules = Rules { bounds: self.bounds.as_ref(), collisions: self.collisions.as_ref() };
        let flight = span.flight(
            if span.is_first { &scratch.start.state } else { start },
            self.time,
            self.dt,
        );
        rebounds.prepare(span.integrator, bodies, forces, &flight, coupling)?;
        let damped = &mut scratch.integrator.damped;
        let has_dampers =
            span.integrator != Integrator::Adaptive && damped.awaits_contacts(bodies, forces)?;
        coupling.lists_impulses = *keeps_impulses || has_dampers;
        if !*keeps_impulses {
            coupling.impulses.clear();
        }
        let earlier = coupling.impulses.len();

        self.contacts.resolve(bodies, &flight, rules, coupling, events, &mut scratch.removed)?;
        if has_dampers {
            damped.pass_on(bodies, &coupling.impulses[earlier..])?;
            self.contacts.confine(bodies, rules.bounds);
        }
        rebounds.correct(span.integrator, bodies, forces, &flight, &coupling.bounces)
    }

    /// Events and merges cannot be taken back. If a flight within the step has had any, its end
    /// becomes the state that a failure returns to.
    fn commit(&mut self, span: Span) -> Result<()> {
        if span.length < self.dt && self.events.total() != self.scratch.start.events {
            check_in_range(&self.bodies, &self.forces)?;
            self.remove_departed();
            self.scratch.start.save(&self.bodies, &self.events, span.start + span.length)?;
        }
        Ok(())
    }
}

impl Span {
    fn flight<V>(self, start: &State<V>, time: f64, step: f64) -> Flight<'_, V> {
        Flight {
            positions: &start.positions,
            velocities: &start.velocities,
            time: time + self.start,
            dt: self.length,
            share: self.length / step,
            kick_first: self.integrator == Integrator::Euler,
        }
    }
}
