//! Moves the bodies of an island out of their overlaps, without giving them speed.

use super::gather::Contact;
use super::settle::Settler;
use crate::collision::mover::{SLOP, exact_max, exact_min};
use crate::collision::stage::Stage;
use crate::math::Vector;

/// Sweeps over the positions, in a scene with many contacts.
const SWEEPS: usize = 20;
/// The share of an overlap that one step undoes.
const RECOVERY: f64 = 0.2;
/// A spring undoes its own overlap, up to this share of the smaller body.
const DEEP: f64 = 0.4;

impl<V: Vector> Settler<V> {
    /// Corrects the island whose velocities have just been solved. Its members start at `first`.
    pub fn undo_overlaps(
        &mut self,
        stage: &mut Stage<V>,
        contacts: &[Contact<V>],
        places: &[u32],
        first: usize,
        bonus: usize,
    ) {
        if let Some(tolerance) = self.pose_positions(stage, contacts, places) {
            self.problem().solve(SWEEPS * bonus, tolerance);
            self.correct(stage, first);
        }
    }

    /// Sets up the problem in positions, and returns a change that is too small to matter, unless
    /// there is nothing to correct.
    #[inline(never)]
    fn pose_positions(
        &mut self,
        stage: &Stage<V>,
        contacts: &[Contact<V>],
        places: &[u32],
    ) -> Option<f64> {
        self.grips.clear();
        let (dt, mut finest, mut needed) = (stage.flight.dt, f64::INFINITY, false);
        for (row, &place) in self.rows.iter_mut().zip(places) {
            let Contact { pair, normal, gap, slop, calm, .. } = contacts[place as usize];
            row.target = if row.softness > 0.0 && calm && gap * SLOP > -DEEP * slop {
                exact_min(0.0, -gap)
            } else {
                let (a, b) = stage.movers(pair);
                // A loaded contact keeps a little of its overlap, or it would open and close in turn.
                let excess = -gap - if row.push > 0.0 { 0.5 * slop } else { 0.0 };
                let wanted = if excess > slop {
                    (RECOVERY * excess).min(0.1 * (a.size + b.size)).max(slop)
                } else {
                    exact_max(excess, exact_min(0.0, -gap))
                };
                let opens = (b.slope_at(0.5 * dt) - a.slope_at(0.5 * dt)).dot(normal) * dt;
                // Where an impact is to come, the paths say nothing yet about the end of the step.
                wanted - if calm || opens > 0.0 { opens } else { 0.0 }
            };
            needed |= row.target > 1e-6 * slop;
            (row.push, row.softness) = (0.0, 0.0);
            (self.motions[row.a as usize], self.motions[row.b as usize]) = (V::ZERO, V::ZERO);
            finest = exact_min(finest, slop);
        }
        needed.then_some(1e-4 * finest)
    }

    /// Adds each body's correction to its path, as drift.
    #[inline(never)]
    fn correct(&mut self, stage: &mut Stage<V>, first: usize) {
        for &slot in &self.members[first..] {
            let (mover, correction) =
                (&mut stage.movers[slot as usize], self.motions[slot as usize]);
            if correction != V::ZERO {
                let drift = correction * (1.0 / stage.flight.dt);
                (mover.slope, mover.drift) = (mover.slope + drift, mover.drift + drift);
                mover.changed = true;
            }
        }
    }
}
