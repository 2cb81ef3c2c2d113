//! Drift, kick and drift in one pass over memory, a block of bodies at a time.

use super::disc::DiscSweep;
use super::runaway::{Bound, runaway};
use crate::bodies::Bodies;
use crate::error::Result;
use crate::forces::{BLOCK, Block, Forces, Order, Stage, slow_down};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use crate::math::lanes::advanced;
use bytemuck::{cast, cast_slice, cast_slice_mut};
use std::ops::Range;
use wide::f64x2;

/// How long bodies drift on either side of the kick.
#[derive(Clone, Copy)]
pub(super) struct Drifts {
    pub before: f64,
    pub after: f64,
}

/// One block's state while it is worked on.
#[derive(Default)]
pub(super) struct Sweep<V> {
    positions: Vec<V>,
    velocities: Vec<V>,
    accelerations: Vec<V>,
}

impl<V: Vector> Sweep<V> {
    /// Stops at the first body that would leave the range of numbers, and leaves it as it was.
    pub fn run(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        dt: f64,
        drifts: Drifts,
    ) -> Result<()> {
        forces.prepare(&Stage { lead: drifts.before, ..Stage::now(bodies) })?;
        let is_plain = V::DIM == 2 && forces.are_positional() && !bodies.has_driven();
        let constants = ([dt.into(), drifts.after.into()], Bound::new(MAX_NUMBER));
        let mut disc = if is_plain { DiscSweep::new(bodies, forces, dt, drifts) } else { None };
        let stride = if disc.is_some() { DiscSweep::BODIES } else { BLOCK };
        for first in (0..bodies.len()).step_by(stride) {
            let rows = first..bodies.len().min(first + stride);
            if disc.as_mut().is_some_and(|disc| disc.advance(bodies, rows.clone())) {
                continue;
            }
            self.load(bodies, rows.clone(), drifts.before);
            let block = Block { bodies, first, positions: &self.positions };
            forces.accelerate(&block, &mut self.accelerations);
            let done = if is_plain { self.finish_in_fours(bodies, first, &constants) } else { 0 };
            if done < rows.len() {
                self.kick(bodies, forces, first, dt);
                let stored = self.store(bodies, first, done, drifts.after);
                stored.map_err(|row| runaway(bodies, forces, row))?;
            }
        }
        Ok(())
    }

    fn load(&mut self, bodies: &Bodies<V>, rows: Range<usize>, duration: f64) {
        if self.positions.len() != rows.len() {
            self.positions.resize(rows.len(), V::ZERO);
            self.accelerations.resize(rows.len(), V::ZERO);
        }
        let (x, v) = (&bodies.positions[rows.clone()], &bodies.velocities[rows]);
        let outs = [&mut self.positions, &mut self.accelerations].map(|out| cast_slice_mut(out));
        drift_and_clear(cast_slice(x), cast_slice(v), duration, outs);
    }

    fn kick(&mut self, bodies: &Bodies<V>, forces: &Forces<V>, first: usize, dt: f64) {
        let block = Block { bodies, first, positions: &self.positions };
        self.velocities.clear();
        self.velocities.extend_from_slice(&bodies.velocities[block.rows()]);
        let velocities = &mut self.velocities[..];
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

    /// Drifts and writes back all but the first `done` bodies of the block. Fails with the row of
    /// one that is out of range.
    fn store(
        &self,
        bodies: &mut Bodies<V>,
        first: usize,
        done: usize,
        duration: f64,
    ) -> Result<(), usize> {
        let states = self.positions[done..].iter().zip(&self.velocities[done..]);
        for (row, (&x, &v)) in (first + done..).zip(states) {
            let x = x + v * duration;
            if !(x.is_in_range() && v.is_in_range()) {
                return Err(row);
            }
            (bodies.positions[row], bodies.velocities[row]) = (x, v);
        }
        Ok(())
    }

    /// [`Self::kick`] and [`Self::store`] in one SIMD loop, for a plane in which only the
    /// accelerations change velocities. It stops short of any four bodies that might be out of
    /// range, and returns how many it did.
    #[inline(never)]
    fn finish_in_fours(
        &self,
        bodies: &mut Bodies<V>,
        first: usize,
        constants: &([f64x2; 2], Bound),
    ) -> usize {
        let ([dt, duration], bound) = *constants;
        let count = self.positions.len() / 4 * 4;
        let middles: &[Four] = cast_slice(&self.positions[..count]);
        let accelerations: &[Four] = cast_slice(&self.accelerations[..count]);
        let positions: &mut [Four] = cast_slice_mut(&mut bodies.positions[first..][..count]);
        let velocities: &mut [Four] = cast_slice_mut(&mut bodies.velocities[first..][..count]);
        let states = positions.iter_mut().zip(velocities).zip(middles).zip(accelerations);
        for (group, (((position, velocity), &middle), &a)) in states.enumerate() {
            let v = advanced::<4>(cast(*velocity), cast(a), dt);
            let x = advanced(cast(middle), v, duration);
            let size = |k: usize| bound.sizes([x[k], v[k]]);
            if !bound.holds(size(0).max(size(1)).max(size(2).max(size(3)))) {
                return 4 * group;
            }
            (*position, *velocity) = (cast(x), cast(v));
        }
        count
    }
}

/// The numbers of four vectors in the plane.
type Four = [f64; 8];

/// Writes the drifted positions, and sets as many accelerations to 0, which as a pass of its own
/// would be a call out of wasm. It takes flat numbers, so that one copy serves 2D and 3D.
#[inline(never)]
fn drift_and_clear(
    positions: &[f64],
    velocities: &[f64],
    duration: f64,
    [drifted, accelerations]: [&mut [f64]; 2],
) {
    let states = positions.as_chunks::<8>().0.iter().zip(velocities.as_chunks::<8>().0);
    let outs = drifted.as_chunks_mut::<8>().0.iter_mut().zip(accelerations.as_chunks_mut::<8>().0);
    // LLVM would otherwise take the zeros out of the loop again.
    let zero = std::hint::black_box(f64x2::ZERO);
    for ((drifted, acceleration), (&x, &v)) in outs.zip(states) {
        *drifted = cast(advanced::<4>(cast(x), cast(v), f64x2::splat(duration)));
        *acceleration = cast([zero; 4]);
    }
    for at in positions.len() / 8 * 8..positions.len() {
        (drifted[at], accelerations[at]) = (positions[at] + velocities[at] * duration, 0.0);
    }
}
