//! Projected successive over-relaxation: finds the least pushes that make every contact of an
//! island part at no less than its target. It is used once for velocities and once for positions.

use crate::collision::strike::at_most;
use crate::math::Vector;

/// How far past its own answer each push is moved. Anything below 2 lowers the energy in every
/// sweep, and a deep pile converges several times faster than with 1.
const OVER_RELAXATION: f64 = 1.5;
/// The most that last step's pushes are scaled up by.
const MOST_GAIN: f64 = 2.0;

/// One contact, as the sweeps need it.
#[derive(Clone, Copy, Default)]
pub(super) struct Row<V> {
    pub a: u32,
    pub b: u32,
    pub normal: V,
    /// The parts of a push that `a` and `b` take.
    pub shares: [f64; 2],
    /// The least that `b` must move along the normal, relative to `a`.
    pub target: f64,
    /// What this contact has added to that motion.
    pub push: f64,
}

/// The friction of one contact.
#[derive(Clone, Copy, Default)]
pub(super) struct Grip<V> {
    pub friction: f64,
    /// What it has added to the relative motion across the normal.
    pub push: V,
}

impl<V: Vector> Row<V> {
    #[inline(always)]
    fn parting(&self, motions: &[V]) -> f64 {
        (motions[self.b as usize] - motions[self.a as usize]).dot(self.normal)
    }

    #[inline(always)]
    fn apply(&self, push: V, motions: &mut [V]) {
        motions[self.a as usize] -= push * self.shares[0];
        motions[self.b as usize] += push * self.shares[1];
    }
}

/// The contacts of one island.
pub(super) struct Problem<'a, V> {
    /// Their pushes hold a first guess.
    pub rows: &'a mut [Row<V>],
    /// One for each row, or none if there is no friction.
    pub grips: &'a mut [Grip<V>],
    /// By row, the mass that resists its push.
    pub masses: &'a [f64],
    /// By body, its velocity or its displacement.
    pub motions: &'a mut [V],
}

impl<V: Vector> Problem<'_, V> {
    /// Sweeps until no push changes by more than `tolerance`, or `sweeps` times.
    pub fn solve(&mut self, sweeps: usize, tolerance: f64) {
        self.start_warm();
        for sweep in 0..sweeps {
            // The first sweep is exact for a lone contact, and the last leaves no overshoot.
            let eagerness = if sweep < 2 || sweep + 2 >= sweeps { 1.0 } else { OVER_RELAXATION };
            let change = if self.grips.is_empty() {
                self.sweep(eagerness)
            } else {
                self.sweep_with_friction(eagerness)
            };
            if change <= tolerance {
                break;
            }
        }
    }

    /// Applies the first guess, scaled by the factor that leaves the least energy.
    ///
    /// So a stale guess can never throw bodies apart. And as the guess has the shape of the whole
    /// load, this also finds at once what sweeps are slowest at: a heavy body on a light one.
    fn start_warm(&mut self) {
        let (lack, weight) = self.weigh();
        if weight == 0.0 {
            self.rows.iter_mut().for_each(|row| row.push = 0.0);
            return self.grips.iter_mut().for_each(|grip| grip.push = V::ZERO);
        }
        self.add_guess(1.0);
        // Pushes that cancel, as in a body that is crushed, must not be scaled up without end.
        let effect = lack - self.weigh().0 + 1e-12 * weight;
        let gain = if effect > 0.0 { (lack / effect).clamp(0.0, MOST_GAIN) } else { 1.0 };
        self.add_guess(gain - 1.0);
        self.rows.iter_mut().for_each(|row| row.push *= gain);
        self.grips.iter_mut().for_each(|grip| grip.push *= gain);
    }

    /// Sums, over the impulses of the guess, how far each row is short of its target, and its push.
    #[inline(never)]
    fn weigh(&self) -> (f64, f64) {
        self.rows.iter().zip(self.masses).fold((0.0, 0.0), |(lack, weight), (row, mass)| {
            let impulse = mass * row.push;
            (lack + impulse * (row.target - row.parting(self.motions)), weight + impulse * row.push)
        })
    }

    #[inline(never)]
    fn add_guess(&mut self, factor: f64) {
        for (place, row) in self.rows.iter().enumerate() {
            let across = self.grips.get(place).map_or(V::ZERO, |grip| grip.push);
            row.apply((row.normal * row.push + across) * factor, self.motions);
        }
    }

    /// Returns the greatest change to a push.
    fn sweep(&mut self, eagerness: f64) -> f64 {
        let mut most = 0.0;
        for row in self.rows.iter_mut() {
            let change = relax(row, self.motions, eagerness);
            row.apply(row.normal * change, self.motions);
            most = if change.abs() > most { change.abs() } else { most };
        }
        most
    }

    fn sweep_with_friction(&mut self, eagerness: f64) -> f64 {
        let mut most = 0.0;
        for (row, grip) in self.rows.iter_mut().zip(self.grips.iter_mut()) {
            let along = relax(row, self.motions, eagerness);
            let relative = self.motions[row.b as usize] - self.motions[row.a as usize];
            let slide = relative - row.normal * relative.dot(row.normal);
            let push = at_most(grip.push - slide, grip.friction * row.push);
            let change = row.normal * along + push - std::mem::replace(&mut grip.push, push);
            row.apply(change, self.motions);
            let size = change.abs().max_element();
            most = if size > most { size } else { most };
        }
        most
    }
}

/// Moves a row's push toward what would meet its target, and returns the change.
#[inline(always)]
fn relax<V: Vector>(row: &mut Row<V>, motions: &[V], eagerness: f64) -> f64 {
    let wanted = row.push + eagerness * (row.target - row.parting(motions));
    let push = if wanted > 0.0 { wanted } else { 0.0 };
    push - std::mem::replace(&mut row.push, push)
}
