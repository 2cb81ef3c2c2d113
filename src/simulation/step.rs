//! One step, as a list of phases.

use super::Simulation;
use super::advance::check_steps;
use super::seek::Seekers;
use super::step_contacts::ContactScratch;
use crate::bodies::{Bodies, BodyId, EditMark, EventQueue};
use crate::error::{Error, ErrorCode, Result};
use crate::integrate::{State, Workspace, check_in_range};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;

/// Working space, kept so that a steady step allocates nothing. No result depends on what it keeps.
#[derive(Default)]
pub(super) struct Scratch<V> {
    pub integrator: Workspace<V>,
    pub contacts: ContactScratch<V>,
    seekers: Seekers,
    pub start: Checkpoint<V>,
    /// Bodies that merged into others or left the bounds.
    pub removed: Vec<BodyId>,
    /// A still body has a previous position only if it has been edited since this.
    pub previous_cleared: EditMark,
}

/// The state that a failed step returns to, in scenes that need it.
#[derive(Default)]
pub(super) struct Checkpoint<V> {
    pub state: State<V>,
    /// The count of events by then.
    pub events: u64,
    /// Since the start of the step.
    elapsed: f64,
}

impl<V: Vector> Checkpoint<V> {
    pub fn save(&mut self, bodies: &Bodies<V>, events: &EventQueue<V>, elapsed: f64) -> Result<()> {
        (self.events, self.elapsed) = (events.total(), elapsed);
        self.state.copy_from(bodies)
    }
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
        debug_assert!(self.bodies.is_stillness_current());
        self.check_clock()?;
        self.query_index.note_motion();
        self.galaxies.rebirth(&mut self.bodies, &self.forces, self.seed, self.time, self.dt)?;
        self.scratch.seekers.aim(&mut self.bodies, self.dt)?;
        match self.as_rigid() {
            Some(sim) => sim.move_rigid_bodies()?,
            None => self.all_or_none(if self.has_contacts() {
                Self::move_with_contacts
            } else {
                Self::integrate
            })?,
        }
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

    pub(super) fn has_contacts(&self) -> bool {
        self.bounds.is_some() || self.collisions.is_some()
    }

    /// Lets `motion` move the bodies, and takes them back if it fails or leaves one out of range.
    /// A large scene with no contacts is spared the copy: its flight stops short of such a body.
    fn all_or_none(&mut self, motion: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let has_backup =
            self.has_contacts() || self.integrator.needs_backup(&self.forces, self.bodies.len());
        if has_backup {
            self.scratch.start.save(&self.bodies, &self.events, 0.0)?;
        }
        let outcome = motion(self);
        if !has_backup {
            return outcome;
        }
        outcome
            .and_then(|()| check_in_range(&self.bodies, &self.forces))
            .inspect_err(|_| self.return_to_start())
    }

    fn return_to_start(&mut self) {
        self.scratch.start.state.copy_to(&mut self.bodies);
        self.time += self.scratch.start.elapsed;
        self.scratch.removed.clear();
        // The next step has to find the still bodies among those again.
        self.contacts.recheck_bounds();
    }

    fn integrate(&mut self) -> Result<()> {
        self.integrator.integrate(
            &mut self.bodies,
            &mut self.forces,
            self.dt,
            &mut self.scratch.integrator,
        )
    }

    pub(super) fn remove_departed(&mut self) {
        for id in self.scratch.removed.drain(..) {
            if let Some(row) = self.bodies.ids.find(id) {
                self.bodies.remove(row);
                self.forces.remove_naming(id);
            }
        }
    }
}
