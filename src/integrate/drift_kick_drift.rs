//! Drift, kick and drift in one pass over memory, a block of bodies at a time.

use super::disc::{DiscKernel, Halfway};
use super::divergence::diverged;
use crate::bodies::Bodies;
use crate::error::{Result, resize};
use crate::forces::{BLOCK, Block, ForceInput, Forces, Lorentz, Order, slow_down};
use crate::math::Vector;
use crate::parallel;
use bytemuck::Zeroable;
use std::mem::take;

/// The working space of each part of the bodies.
#[derive(Default)]
pub(super) struct DriftKickDrift<V> {
    parts: Vec<Part<V>>,
}

/// The state of one block between its two drifts. Threads write to these, so each has cache lines
/// of its own.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Part<V> {
    positions: Vec<V>,
    velocities: Vec<V>,
    accelerations: Vec<V>,
    /// The row at which the part stopped.
    failure: Option<usize>,
}

/// What is the same for every part.
struct Step<'a, V: Vector> {
    /// They lack their positions and velocities.
    bodies: &'a Bodies<V>,
    forces: &'a Forces<V>,
    disc: Option<DiscKernel<'a>>,
    dt: f64,
    drifts: [f64; 2],
    lorentz: Lorentz,
}

impl<V: Vector> DriftKickDrift<V> {
    /// Drifts for the first of `drifts`, kicks for `dt`, and drifts for the second. Each part of the
    /// bodies stops at its first that would leave the range of numbers, and leaves that as it was.
    pub fn run(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        dt: f64,
        drifts: [f64; 2],
        lorentz: Lorentz,
    ) -> Result<()> {
        forces.prepare(&ForceInput { drift_time: drifts[0], ..ForceInput::now(bodies) })?;
        let (count, moving) = (bodies.len(), bodies.len() - bodies.still_count());
        let is_small = parallel::part_len(moving) >= moving;
        let len = if is_small { count.max(1) } else { parallel::part_len(count) };
        resize(&mut self.parts, count.div_ceil(len), Part::default())?;

        let disc = DiscKernel::new(bodies, forces, dt, drifts);
        let (mut positions, mut velocities) =
            (take(&mut bodies.positions), take(&mut bodies.velocities));
        let step = Step { bodies, forces, disc, dt, drifts, lorentz };
        let states = positions.chunks_mut(len).zip(velocities.chunks_mut(len));
        parallel::for_each(states.zip(&mut self.parts).enumerate(), |(index, ((x, v), part))| {
            part.failure = part.advance(&step, index * len, [x, v]).err();
        });
        (bodies.positions, bodies.velocities) = (positions, velocities);
        let failure = self.parts.iter().find_map(|part| part.failure);
        failure.map_or(Ok(()), |row| Err(diverged(bodies, forces, row)))
    }
}

impl<V: Vector> Part<V> {
    /// Steps the moving bodies among those from the row `start` on. Fails with the row of one that
    /// is out of range.
    #[inline(never)]
    fn advance(
        &mut self,
        step: &Step<V>,
        start: usize,
        [positions, velocities]: [&mut [V]; 2],
    ) -> Result<(), usize> {
        let mut disc = step.disc.as_ref().map(|kernel| (kernel, Halfway::zeroed()));
        let stride = if disc.is_some() { DiscKernel::BODIES } else { BLOCK };
        for run in step.bodies.moving_runs_within(start..start + positions.len()) {
            for first in run.clone().step_by(stride) {
                let own = first - start..run.end.min(first + stride) - start;
                let next = own.end.min(positions.len() - own.len());
                let state = [&positions[own.clone()], &velocities[own.clone()]];
                let ahead = [&positions[next..], &velocities[next..]];
                if let Some((kernel, halfway)) = &mut disc
                    && kernel.begin(first, state, ahead, halfway)
                {
                    let state = [&mut positions[own.clone()], &mut velocities[own]];
                    kernel.finish(first, state, halfway);
                    continue;
                }
                self.drift(state, step.drifts[0]);
                self.kick(step, first, state[1], ahead);
                let state = [&mut positions[own.clone()], &mut velocities[own]];
                self.drift_and_store(state, step.drifts[1]).map_err(|at| first + at)?;
            }
        }
        Ok(())
    }

    fn drift(&mut self, [positions, velocities]: [&[V]; 2], duration: f64) {
        self.velocities.clear();
        self.velocities.extend_from_slice(velocities);
        self.positions.clear();
        self.positions.extend(positions.iter().zip(velocities).map(|(&x, &v)| x + v * duration));
    }

    /// Forces that depend on velocity act for half the step on either side of the others (Strang
    /// splitting), which keeps the step second order.
    fn kick(&mut self, step: &Step<V>, first: usize, initial: &[V], ahead: [&[V]; 2]) {
        let Step { bodies, forces, dt, lorentz, .. } = *step;
        let block = Block { bodies, first, positions: &self.positions, ahead };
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
                velocities[row - first] = initial[row - first];
            }
        }
    }

    /// Fails with the place in the block of a body that is out of range.
    fn drift_and_store(
        &self,
        [positions, velocities]: [&mut [V]; 2],
        duration: f64,
    ) -> Result<(), usize> {
        debug_assert_eq!(positions.len(), self.positions.len());
        let stored = positions.iter_mut().zip(velocities);
        let states = self.positions.iter().zip(&self.velocities);
        for (at, ((&x, &v), (position, velocity))) in states.zip(stored).enumerate() {
            let x = x + v * duration;
            if !(x.is_in_range() & v.is_in_range()) {
                return Err(at);
            }
            (*position, *velocity) = (x, v);
        }
        Ok(())
    }
}
