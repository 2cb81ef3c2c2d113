//! Drift, kick and drift in one pass over memory, a block of bodies at a time.

use super::runaway::runaway;
use crate::bodies::Bodies;
use crate::error::Result;
use crate::forces::{BLOCK, Block, Forces, Order, Stage, slow_down};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use crate::nbody::lanes::advanced;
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
        let constants = [dt, drifts.after, MAX_NUMBER].map(f64x2::splat);
        for first in (0..bodies.len()).step_by(BLOCK) {
            let rows = first..bodies.len().min(first + BLOCK);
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
        drift(cast_slice(x), cast_slice(v), duration, cast_slice_mut(&mut self.positions));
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
        constants: &[f64x2; 3],
    ) -> usize {
        let ([dt, duration, limit], count) = (*constants, self.positions.len() / 4 * 4);
        let middles: &[Four] = cast_slice(&self.positions[..count]);
        let accelerations: &[Four] = cast_slice(&self.accelerations[..count]);
        let positions: &mut [Four] = cast_slice_mut(&mut bodies.positions[first..][..count]);
        let velocities: &mut [Four] = cast_slice_mut(&mut bodies.velocities[first..][..count]);
        let states = positions.iter_mut().zip(velocities).zip(middles).zip(accelerations);
        for (group, (((position, velocity), &middle), &a)) in states.enumerate() {
            let v = advanced(cast(*velocity), cast(a), dt);
            let x = advanced(cast(middle), v, duration);
            // Unlike a maximum, a sum keeps any NaN.
            let size = |k: usize| x[k].abs() + v[k].abs();
            if !((size(0) + size(1)) + (size(2) + size(3))).simd_le(limit).all() {
                return 4 * group;
            }
            (*position, *velocity) = (cast(x), cast(v));
        }
        count
    }
}

/// The numbers of four vectors in the plane.
type Four = [f64; 8];

/// It treats every axis alike, so it takes flat numbers, and one copy serves 2D and 3D.
#[inline(never)]
fn drift(positions: &[f64], velocities: &[f64], duration: f64, out: &mut [f64]) {
    let (fours, rest): (&mut [Four], _) = out.as_chunks_mut();
    let states = positions.as_chunks::<8>().0.iter().zip(velocities.as_chunks::<8>().0);
    for (out, (&x, &v)) in fours.iter_mut().zip(states) {
        *out = cast(advanced(cast(x), cast(v), f64x2::splat(duration)));
    }
    for (at, out) in (8 * fours.len()..).zip(rest) {
        *out = positions[at] + velocities[at] * duration;
    }
}
