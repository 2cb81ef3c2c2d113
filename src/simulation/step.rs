//! One step, as a list of phases.

use super::Simulation;
use super::advance::check_steps;
use super::seek::Seekers;
use crate::bodies::BodyId;
use crate::collision::{Flight, Rules};
use crate::error::{Error, ErrorCode, Result, reserve};
use crate::integrate::{Integrator, Workspace, check_in_range};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;

/// Working space, kept so that a steady step allocates nothing. None of it outlives a step.
#[derive(Default)]
pub(super) struct Scratch<V> {
    integrator: Workspace<V>,
    seekers: Seekers,
    /// The state at the start of the step, in scenes that need it.
    start_positions: Vec<V>,
    start_velocities: Vec<V>,
    /// Bodies that merged into others or left the bounds.
    removed: Vec<BodyId>,
}

impl<V: Vector> Simulation<V> {
    /// Advances one step of `dt`.
    ///
    /// If it fails, every body is still finite, and the simulation can be read and saved.
    pub fn step(&mut self) -> Result<()> {
        self.step_by(1)
    }

    /// Advances `steps` steps, or until one fails.
    pub fn step_by(&mut self, steps: u32) -> Result<()> {
        check_steps("steps", steps)?;
        for _ in 0..steps {
            self.remainder = None;
            self.take_step()?;
        }
        Ok(())
    }

    pub(super) fn take_step(&mut self) -> Result<()> {
        self.check_clock()?;
        self.galaxies.rebirth(&mut self.bodies, &self.forces, self.seed, self.time, self.dt)?;
        self.scratch.seekers.aim(&mut self.bodies, self.dt)?;
        self.all_or_none(|sim| {
            sim.fly()?;
            sim.collide()
        })?;
        self.remove_departed();
        self.scratch.seekers.arrive(&mut self.bodies, self.time, &mut self.events);
        self.time += self.dt;
        Ok(())
    }

    fn check_clock(&self) -> Result<()> {
        if self.time + self.dt <= MAX_NUMBER {
            return Ok(());
        }
        Err(Error::new(ErrorCode::Diverged, ": time would pass 1e60; lower dt".into()))
    }

    fn has_contacts(&self) -> bool {
        self.bounds.is_some() || self.collisions.is_some()
    }

    /// Lets `motion` move the bodies, and takes them back if it fails or leaves one out of range.
    /// A large scene with no contacts is spared the copy: its flight stops short of such a body.
    fn all_or_none(&mut self, motion: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let has_backup =
            self.has_contacts() || self.integrator.needs_backup(&self.forces, self.bodies.len());
        if has_backup {
            self.remember_start()?;
        }
        let outcome = motion(self);
        if !has_backup {
            return outcome;
        }
        outcome
            .and_then(|()| check_in_range(&self.bodies, &self.forces))
            .inspect_err(|_| self.return_to_start())
    }

    fn remember_start(&mut self) -> Result<()> {
        let Scratch { start_positions, start_velocities, .. } = &mut self.scratch;
        for (copy, column) in
            [(start_positions, &self.bodies.positions), (start_velocities, &self.bodies.velocities)]
        {
            copy.clear();
            reserve(copy, column.len())?;
            copy.extend_from_slice(column);
        }
        Ok(())
    }

    fn return_to_start(&mut self) {
        self.bodies.positions.copy_from_slice(&self.scratch.start_positions);
        self.bodies.velocities.copy_from_slice(&self.scratch.start_velocities);
        self.scratch.removed.clear();
    }

    fn fly(&mut self) -> Result<()> {
        self.integrator.integrate(
            &mut self.bodies,
            &mut self.forces,
            self.dt,
            &mut self.scratch.integrator,
        )
    }

    /// Corrects the free flight of the bodies that met a wall or each other.
    fn collide(&mut self) -> Result<()> {
        if !self.has_contacts() {
            return Ok(());
        }
        let flight = Flight {
            positions: &self.scratch.start_positions,
            velocities: &self.scratch.start_velocities,
            time: self.time,
            dt: self.dt,
            kick_first: self.integrator == Integrator::Euler,
        };
        let rules = Rules { bounds: self.bounds.as_ref(), collisions: self.collisions.as_ref() };
        self.contacts.resolve(
            &mut self.bodies,
            &flight,
            rules,
            &mut self.events,
            &mut self.scratch.removed,
        )
    }

    fn remove_departed(&mut self) {
        if self.scratch.removed.is_empty() {
            return;
        }
        for id in self.scratch.removed.drain(..) {
            if let Some(row) = self.bodies.ids.find(id) {
                self.bodies.remove(row);
            }
        }
        self.forces.remove_orphans(&self.bodies);
    }
}
