//! Fixed steps driven by a clock that ticks at any rate, and smooth motion between them.

use super::Simulation;
use crate::bodies::Column;
use crate::error::{Error, Result};
use crate::limits::MAX_STEPS;
use crate::math::{Vector, check};
use std::ops::Range;

/// The usual `max_steps` of [`Simulation::advance`].
pub const DEFAULT_MAX_STEPS: u32 = 8;

/// The share of a step that may be missing through rounding, as when 1/144 is added 144 times.
const SLACK: f64 = 1e-9;

/// The point `lag` of the way back from `position` to the `previous` one.
#[inline]
pub(crate) fn between<V: Vector>(position: V, previous: Option<V>, lag: f64) -> V {
    previous.map_or(position, |previous| position + (previous - position) * lag)
}

impl<V: Vector> Simulation<V> {
    /// Adds `duration` of simulated time, runs the whole steps that fit, and returns how many.
    ///
    /// What is left of a step is kept for the next call. Steps past `max_steps` are dropped, so
    /// that a slow frame does not bring on a slower one.
    ///
    /// ```
    /// let mut sim = starwheel::Simulation2::default(); // dt is 0.025
    /// assert_eq!(sim.advance(0.06, 8)?, 2);
    /// assert_eq!(sim.advance(0.02, 8)?, 1);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn advance(&mut self, duration: f64, max_steps: u32) -> Result<u32> {
        check::not_negative("duration", duration)?;
        check_steps("maxSteps", max_steps)?;
        let owed = self.remainder.unwrap_or(0.0).max(0.0) + duration;
        let whole = (owed / self.dt + SLACK).floor();
        let steps = whole.min(max_steps.into()) as u32;
        if self.remainder.is_none() {
            self.set_previous(false);
        }
        for step in 1..=steps {
            if step == steps {
                self.remember_previous()?;
            }
            self.take_step().inspect_err(|_| self.remainder = None)?;
        }
        if steps > 0 {
            self.forget_wrapped();
        }
        self.remainder = Some((owed - whole * self.dt).clamp(0.0, self.dt));
        Ok(steps)
    }

    /// Each body's position, between the last two steps by the time that [`Self::advance`] has
    /// left over. A body that wrapped or was moved by hand is where it now is. After a plain
    /// step these are simply the positions.
    pub fn interpolated_positions(&self) -> impl ExactSizeIterator<Item = V> {
        let (lag, previous) = (self.lag(), &self.bodies.previous);
        let rows = self.bodies.positions.iter().enumerate();
        rows.map(move |(row, &position)| between(position, *previous.get(row), lag))
    }

    /// How far back toward their previous positions bodies are shown, in steps. It is at most 1,
    /// except after an update from another thread.
    pub(crate) fn lag(&self) -> f64 {
        self.remainder.map_or(0.0, |remainder| (1.0 - remainder / self.dt).max(0.0))
    }

    fn remember_previous(&mut self) -> Result<()> {
        let count = self.bodies.len();
        self.bodies.previous.create(count)?;
        if self.is_rigid() {
            self.bodies.previous_orientations.create(count)?;
        }
        self.set_previous(true);
        Ok(())
    }

    /// Gives the moving bodies their present poses as previous ones, or else none. Still bodies
    /// never need one.
    fn set_previous(&mut self, is_kept: bool) {
        let bodies = &mut self.bodies;
        let mut positions = std::mem::replace(&mut bodies.previous, Column::new(None));
        let mut angles = std::mem::replace(&mut bodies.previous_orientations, Column::new(None));
        let mut set = |rows: Range<usize>, is_kept: bool| {
            if let Some(previous) = positions.values_mut() {
                let pairs = previous[rows.clone()].iter_mut().zip(&bodies.positions[rows.clone()]);
                pairs.for_each(|(previous, &now)| *previous = is_kept.then_some(now));
            }
            if let Some(previous) = angles.values_mut() {
                rows.for_each(|row| previous[row] = is_kept.then(|| *bodies.orientations.get(row)));
            }
        };
        let since = std::mem::replace(&mut self.scratch.previous_cleared, bodies.edit_mark());
        bodies.edited_still_rows(since).for_each(|row| set(row..row + 1, false));
        bodies.moving_runs().for_each(|rows| set(rows, is_kept));
        (bodies.previous, bodies.previous_orientations) = (positions, angles);
    }

    /// A body has wrapped if it is more than half the box from where its velocity took it.
    fn forget_wrapped(&mut self) {
        let (Some(bounds), bodies) = (&self.bounds, &mut self.bodies) else { return };
        let half = (bounds.max.to::<V>() - bounds.min.to()) * 0.5;
        for rows in bodies.moving_runs() {
            let previous = &mut bodies.previous.values_mut().unwrap_or_default()[rows.clone()];
            for (row, previous) in rows.zip(previous) {
                let expected = bodies.positions[row] - bodies.velocities[row] * self.dt;
                previous
                    .take_if(|previous| ((expected - *previous).abs() - half).max_element() > 0.0);
            }
        }
    }
}

/// Refuses a count of steps past the limit.
pub(super) fn check_steps(key: &str, steps: u32) -> Result<()> {
    if steps > MAX_STEPS {
        return Err(Error::invalid(format!("must be from 0 to {MAX_STEPS}, got {steps}")).at(key));
    }
    Ok(())
}
