//! Drift, kick and drift in one pass over memory, a block of bodies at a time.

use super::runaway::runaway;
use crate::bodies::Bodies;
use crate::error::Result;
use crate::forces::{BLOCK, Block, Forces, Order, Stage, slow_down};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::f64x2;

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
    /// The accelerations, which the kick turns into the new velocities.
    kicks: Vec<V>,
    /// The velocities, in scenes where more than the accelerations changes them.
    steered: Vec<V>,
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
        let steers = !forces.are_positional() || bodies.has_driven();
        for first in (0..bodies.len()).step_by(BLOCK) {
            let rows = first..bodies.len().min(first + BLOCK);
            self.positions.resize(rows.len(), V::ZERO);
            self.kicks.resize(rows.len(), V::ZERO);
            let (positions, kicks) = (&mut self.positions[..], &mut self.kicks[..]);
            let mut velocities = &bodies.velocities[rows.clone()];

            let start = cast_slice(&bodies.positions[rows.clone()]);
            drift(start, cast_slice(velocities), drifts.before, cast_slice_mut(positions));
            let block = Block { bodies, first, positions };
            forces.accelerate(&block, kicks);
            if steers {
                velocities = steer(&block, forces, dt, kicks, &mut self.steered);
            }
            let (x, a) = (cast_slice_mut(positions), cast_slice_mut(kicks));
            let size = kick_and_drift(x, cast_slice(velocities), a, dt, drifts.after);

            let is_lost = |at: &usize| !(positions[*at].is_in_range() && kicks[*at].is_in_range());
            let suspects = if size <= MAX_NUMBER { 0 } else { rows.len() };
            if let Some(at) = (0..suspects).find(is_lost) {
                return Err(runaway(bodies, forces, first + at));
            }
            bodies.positions[rows.clone()].copy_from_slice(positions);
            bodies.velocities[rows].copy_from_slice(kicks);
        }
        Ok(())
    }
}

/// The whole kick, for scenes with driven bodies or forces that depend on velocity. It uses up the
/// `accelerations`, and returns the new velocities.
fn steer<'a, V: Vector>(
    block: &Block<V>,
    forces: &Forces<V>,
    dt: f64,
    accelerations: &mut [V],
    velocities: &'a mut Vec<V>,
) -> &'a [V] {
    let bodies = block.bodies;
    velocities.clear();
    velocities.extend_from_slice(&bodies.velocities[block.rows()]);
    forces.steer(block, velocities, 0.5 * dt, Order::Forward);
    velocities.iter_mut().zip(accelerations).for_each(|(v, a)| *v += std::mem::take(a) * dt);
    forces.steer(block, velocities, 0.5 * dt, Order::Backward);
    let loss = forces.ground() * dt;
    if loss > 0.0 {
        velocities.iter_mut().for_each(|v| *v = slow_down(*v, loss));
    }
    if bodies.has_driven() {
        for row in block.rows().filter(|&row| bodies.is_driven(row)) {
            velocities[row - block.first] = bodies.velocities[row];
        }
    }
    velocities
}

// These two treat every axis alike, so they take flat numbers, and one copy serves 2D and 3D.

#[inline(never)]
fn drift(positions: &[f64], velocities: &[f64], duration: f64, out: &mut [f64]) {
    let (eights, rest) = out.as_chunks_mut::<8>();
    let states = positions.as_chunks::<8>().0.iter().zip(velocities.as_chunks::<8>().0);
    for (out, (&x, &v)) in eights.iter_mut().zip(states) {
        let (x, v): ([f64x2; 4], [f64x2; 4]) = (cast(x), cast(v));
        let moved = [
            x[0] + v[0] * duration,
            x[1] + v[1] * duration,
            x[2] + v[2] * duration,
            x[3] + v[3] * duration,
        ];
        *out = cast(moved);
    }
    for (at, out) in (8 * eights.len()..).zip(rest) {
        *out = positions[at] + velocities[at] * duration;
    }
}

/// Turns the accelerations in `kicks` into new velocities, and drifts with them. Returns the sum of
/// the sizes of all results, which bounds each of them and keeps any NaN.
#[inline(never)]
fn kick_and_drift(
    positions: &mut [f64],
    velocities: &[f64],
    kicks: &mut [f64],
    dt: f64,
    duration: f64,
) -> f64 {
    let mut sizes = f64x2::ZERO;
    let states = positions.as_chunks_mut::<4>().0.iter_mut().zip(velocities.as_chunks::<4>().0);
    for ((position, &v), kick) in states.zip(kicks.as_chunks_mut::<4>().0) {
        let (x, v, a): ([f64x2; 2], [f64x2; 2], [f64x2; 2]) =
            (cast(*position), cast(v), cast(*kick));
        let v = [v[0] + a[0] * dt, v[1] + a[1] * dt];
        let x = [x[0] + v[0] * duration, x[1] + v[1] * duration];
        sizes += (x[0].abs() + v[0].abs()) + (x[1].abs() + v[1].abs());
        (*position, *kick) = (cast(x), cast(v));
    }
    let mut size = sizes.as_array()[0] + sizes.as_array()[1];
    for at in positions.len() / 4 * 4..positions.len() {
        kicks[at] = velocities[at] + kicks[at] * dt;
        positions[at] += kicks[at] * duration;
        size += positions[at].abs() + kicks[at].abs();
    }
    size
}
