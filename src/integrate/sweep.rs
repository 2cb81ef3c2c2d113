//! Drift, kick and drift in one pass over memory, a block of bodies at a time.

use super::runaway::runaway;
use crate::bodies::Bodies;
use crate::error::Result;
use crate::forces::{BLOCK, Block, Forces, Order, Stage, slow_down};
use crate::math::Vector;

/// How long bodies drift on either side of the kick.
#[derive(Clone, Copy)]
pub(super) struct Drifts {
    pub before: f64,
    pub after: f64,
}

/// One block's state while it is worked on. It is written back only if it is in range.
#[derive(Default)]
pub(super) struct Sweep<V> {
    positions: Vec<V>,
    velocities: Vec<V>,
    accelerations: Vec<V>,
}

impl<V: Vector> Sweep<V> {
    pub fn run(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        dt: f64,
        drifts: Drifts,
    ) -> Result<()> {
        forces.prepare(&Stage { lead: drifts.before, ..Stage::now(bodies) })?;
        for first in (0..bodies.len()).step_by(BLOCK) {
            self.load(bodies, first, drifts.before);
            self.kick(bodies, forces, first, dt);
            self.store(bodies, first, drifts.after).map_err(|row| runaway(bodies, forces, row))?;
        }
        Ok(())
    }

    fn load(&mut self, bodies: &Bodies<V>, first: usize, drift: f64) {
        let rows = first..bodies.len().min(first + BLOCK);
        let (positions, velocities) =
            (&bodies.positions[rows.clone()], &bodies.velocities[rows.clone()]);
        self.positions.clear();
        self.positions.extend(positions.iter().zip(velocities).map(|(&x, &v)| x + v * drift));
        self.velocities.clear();
        self.velocities.extend_from_slice(velocities);
        self.accelerations.resize(rows.len(), V::ZERO);
    }

    fn kick(&mut self, bodies: &Bodies<V>, forces: &Forces<V>, first: usize, dt: f64) {
        let block = Block { bodies, first, positions: &self.positions };
        let velocities = &mut self.velocities[..];
        forces.accelerate(&block, &mut self.accelerations);
        forces.steer(&block, velocities, 0.5 * dt, Order::Forward);
        velocities.iter_mut().zip(&self.accelerations).for_each(|(v, &a)| *v += a * dt);
        forces.steer(&block, velocities, 0.5 * dt, Order::Backward);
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
    fn store(&mut self, bodies: &mut Bodies<V>, first: usize, drift: f64) -> Result<(), usize> {
        for (at, (x, &v)) in self.positions.iter_mut().zip(&self.velocities).enumerate() {
            *x += v * drift;
            if !(x.is_in_range() && v.is_in_range()) {
                return Err(first + at);
            }
        }
        let rows = first..first + self.positions.len();
        bodies.positions[rows.clone()].copy_from_slice(&self.positions);
        bodies.velocities[rows].copy_from_slice(&self.velocities);
        Ok(())
    }
}
