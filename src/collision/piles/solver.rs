//! Projected successive over-relaxation: finds the least pushes that make every contact of an
//! island part at no less than its target. It is used once for velocities and once for positions.

use crate::collision::lanes::{largest, positive_part};
use crate::collision::strike::at_most;
use crate::math::Vector;
use crate::math::lanes::greater;

/// How far past its own answer each push is moved. Anything below 2 lowers the energy in every
/// sweep, and a deep pile converges about twice as fast as with 1.
const OVER_RELAXATION: f64 = 1.3;
/// The most that last step's pushes are scaled up by.
const MOST_GAIN: f64 = 2.0;
/// The most sweeps that one leap stands for.
const MOST_LEAP: f64 = 1e6;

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
    /// How far the target gives way, for each unit of push.
    pub softness: f64,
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
    /// How far the motion is short of the target.
    #[inline(always)]
    fn lack(&self, motions: &[V]) -> f64 {
        self.target - (motions[self.b as usize] - motions[self.a as usize]).dot(self.normal)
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
    /// Room for one number a row in a small island, and otherwise none.
    pub trend: &'a mut [f64],
    /// By body, its velocity or its displacement.
    pub motions: &'a mut [V],
}

impl<V: Vector> Problem<'_, V> {
    /// Sweeps until no push changes by more than `tolerance`, or `sweeps` times.
    pub fn solve(&mut self, sweeps: usize, tolerance: f64) {
        self.start_warm();
        for sweep in 0..sweeps {
            // The first sweeps are exact for a lone contact, and the last leave no overshoot.
            let plain = sweep < 2 || sweep + 2 >= sweeps || !self.trend.is_empty();
            let eagerness = if plain { 1.0 } else { OVER_RELAXATION };
            let leaps = !self.trend.is_empty() && sweep % 4 == 3 && sweep + 2 < sweeps;
            if leaps {
                self.trend.iter_mut().zip(self.rows.iter()).for_each(|(old, row)| *old = row.push);
            }
            if self.sweep(eagerness) <= tolerance {
                break;
            }
            if leaps {
                self.leap();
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
        let effect = lack - self.weigh().0 + weight;
        let gain = if effect > 0.0 { (lack / effect).clamp(0.0, MOST_GAIN) } else { 1.0 };
        self.add_guess(gain - 1.0);
        self.rows.iter_mut().for_each(|row| row.push *= gain);
        self.grips.iter_mut().for_each(|grip| grip.push *= gain);
    }

    /// Sums, over the impulses of the guess, what each row lacks and how far it gives way. Each
    /// gives a little, or the pushes on a crushed body would be scaled up without end.
    #[inline(never)]
    fn weigh(&self) -> (f64, f64) {
        self.rows.iter().zip(self.masses).fold((0.0, 0.0), |(lack, weight), (row, mass)| {
            let impulse = mass * row.push;
            (lack + impulse * row.lack(self.motions), weight + impulse * row.push * 1e-12)
        })
    }

    /// Adds `factor` times the pushes to the motions.
    #[inline(never)]
    pub fn add_guess(&mut self, factor: f64) {
        for (place, row) in self.rows.iter().enumerate() {
            let across = self.grips.get(place).map_or(V::ZERO, |grip| grip.push);
            row.apply((row.normal * row.push + across) * factor, self.motions);
        }
    }

    /// Carries the last sweep's change on as far as it lowers the energy. Under a heavy body each
    /// sweep adds the same small load, and this adds all of them at once.
    #[inline(never)]
    fn leap(&mut self) {
        let mut farthest = MOST_LEAP;
        for (trend, row) in self.trend.iter_mut().zip(self.rows.iter()) {
            *trend = row.push - *trend;
            if row.push + farthest * *trend < 0.0 {
                farthest = row.push / -*trend;
            }
        }
        let lack = self.follow_trend(0.0);
        let effect = lack - self.follow_trend(1.0);
        let length = if effect * farthest > lack { lack / effect } else { farthest };
        self.follow_trend(if lack > 0.0 { length - 1.0 } else { -1.0 });
    }

    /// Adds `factor` times the trend to the pushes, and returns what the rows lack along it.
    #[inline(never)]
    fn follow_trend(&mut self, factor: f64) -> f64 {
        for (row, trend) in self.rows.iter_mut().zip(self.trend.iter()) {
            row.push += factor * trend;
            row.apply(row.normal * (factor * trend), self.motions);
        }
        let rows = self.rows.iter().zip(self.masses).zip(self.trend.iter());
        rows.map(|((row, mass), trend)| mass * trend * row.lack(self.motions)).sum()
    }

    /// Moves each push `eagerness` times as far as its row asks, and returns the greatest change.
    #[inline(never)]
    pub fn sweep(&mut self, eagerness: f64) -> f64 {
        if !self.grips.is_empty() {
            return self.sweep_with_friction(eagerness);
        }
        let mut most = 0.0;
        for row in self.rows.iter_mut() {
            let change = relax(row, self.motions, eagerness);
            row.apply(row.normal * change, self.motions);
            most = greater(most, change.abs());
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
            most = greater(most, largest(change));
        }
        most
    }
}

/// Moves a row's push toward what would meet its target, and returns the change.
#[inline(always)]
fn relax<V: Vector>(row: &mut Row<V>, motions: &[V], eagerness: f64) -> f64 {
    let wanted = row.push + eagerness * (row.lack(motions) - row.softness * row.push);
    let push = positive_part(wanted);
    push - std::mem::replace(&mut row.push, push)
}
