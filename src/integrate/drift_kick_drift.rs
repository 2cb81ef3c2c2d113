//! Drift, kick and drift in one pass over memory, a block of bodies at a time.

use super::disc::DiscKernel;
use super::divergence::diverged;
use crate::bodies::Bodies;
use crate::error::Result;
use crate::forces::{BLOCK, Block, ForceInput, Forces, Lorentz, Order, slow_down};
use crate::math::Vector;
use std::ops::Range;

/// The state of one block between its two drifts.
#[derive(Default)]
pub(super) struct DriftKickDrift<V> {
    positions: Vec<V>,
    velocities: Vec<V>,
    accelerations: Vec<V>,
}

impl<V: Vector> DriftKickDrift<V> {
    /// Drifts for the time `before`, kicks for `dt`, and drifts for the time `after`. It stops at
    /// the first body that would leave the range of numbers, and leaves that body as it was.
    pub fn run(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        dt: f64,
        [before, after]: [f64; 2],
        lorentz: Lorentz,
    ) -> Result<()> {
        forces.prepare(&ForceInput { drift_time: before, ..ForceInput::now(bodies) })?;
        let mut disc = DiscKernel::new(bodies, forces, dt, [before, after]);
        let stride = if disc.is_some() { DiscKernel::BODIES } else { BLOCK };
        for run in bodies.moving_runs() {
            for first in run.clone().step_by(stride) {
                let rows = first..run.end.min(first + stride);
                if disc.as_mut().is_some_and(|disc| disc.advance(bodies, rows.clone())) {
                    continue;
                }
                self.drift(bodies, rows.clone(), before);
                self.kick(bodies, forces, first, dt, lorentz);
                self.drift_and_store(bodies, rows, after)
                    .map_err(|row| diverged(bodies, forces, row))?;
            }
        }
        Ok(())
    }

    fn drift(&mut self, bodies: &Bodies<V>, rows: Range<usize>, duration: f64) {
        self.velocities.clear();
        self.velocities.extend_from_slice(&bodies.velocities[rows.clone()]);
        let states = bodies.positions[rows].iter().zip(&self.velocities);
        self.positions.clear();
        self.positions.extend(states.map(|(&x, &v)| x + v * duration));
    }

    /// Forces that depend on velocity act for half the step on either side of the others (Strang
    /// splitting), which keeps the step second order.
    fn kick(
        &mut self,
        bodies: &Bodies<V>,
        forces: &Forces<V>,
        first: usize,
        dt: f64,
        lorentz: Lorentz,
    ) {
        let block = Block { bodies, first, positions: &self.positions };
        self.accelerations.clear();
        self.accelerations.resize(block.positions.len(), V::ZERO);
        forces.accelerate(&block, &mut self.accelerations);

        let velocities = &mut self.velocities[..];
        forces.kick_by_velocity(&block, velocities, 0.5 * dt, Order::Forward, lorentz);
        velocities.iter_mut().zip(&self.accelerations).for_each(|(v, &a)| *v += a * dt);
        forces.kick_by_velocity(&block, velocities, 0.5 * dt, Order::Backward, lorentz);
        let loss = forces.ground() * dt;
        if loss > 0.0 {
            velocities.iter_mut().for_each(|v| *v = slow_down(*v, loss));
        }
        if bodies.has_driven() {
            for row in block.rows().filter(|&row| bodies.is_driven(row)) {
                velocities[row - first] = bodies.velocities[row];
            }
        }
    }

    /// Fails with the row of a body that is out of range.
    fn drift_and_store(
        &self,
        bodies: &mut Bodies<V>,
        rows: Range<usize>,
        duration: f64,
    ) -> Result<(), usize> {
        debug_assert_eq!(rows.len(), self.positions.len());
        let stored =
            bodies.positions[rows.clone()].iter_mut().zip(&mut bodies.velocities[rows.clone()]);
        let states = self.positions.iter().zip(&self.velocities);
        for (row, ((&x, &v), (position, velocity))) in rows.zip(states.zip(stored)) {
            let x = x + v * duration;
            if !(x.is_in_range() & v.is_in_range()) {
                return Err(row);
            }
            (*position, *velocity) = (x, v);
        }
        Ok(())
    }
}
