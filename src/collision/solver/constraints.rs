//! Sequential impulses (projected Gauss–Seidel, with over-relaxation): finds the least impulses
//! that make every contact of an island separate at no less than its target. It is used once for
//! velocities and once for positions. An impulse is stored per unit of reduced mass.

use crate::collision::impulse::clamp_length;
use crate::geometry::lanes::{largest, positive_part};
use crate::math::Vector;
use crate::math::lanes::greater;

/// How far past its own answer each impulse is moved. Anything below 2 lowers the energy in every
/// iteration, and a deep pile converges about twice as fast as with 1.
const OVER_RELAXATION: f64 = 1.3;
/// The most that last step's impulses are scaled up by.
const MAX_GAIN: f64 = 2.0;
/// The most iterations that one extrapolation stands for.
const MAX_EXTRAPOLATION: f64 = 1e6;

/// The non-penetration constraint of one contact.
#[derive(Clone, Copy, Default)]
pub(super) struct NormalConstraint<V> {
    pub a: u32,
    pub b: u32,
    pub normal: V,
    /// The parts of an impulse that `a` and `b` take.
    pub shares: [f64; 2],
    /// The least that `b` must move along the normal, relative to `a`.
    pub target: f64,
    /// How far the target gives way, for each unit of impulse.
    pub compliance: f64,
    /// What this contact has added to that motion.
    pub impulse: f64,
}

/// The friction of one contact.
#[derive(Clone, Copy, Default)]
pub(super) struct FrictionConstraint<V> {
    pub coefficient: f64,
    /// What it has added to the relative motion across the normal.
    pub impulse: V,
}

impl<V: Vector> NormalConstraint<V> {
    /// How far the motion is short of the target.
    #[inline(always)]
    fn residual(&self, motions: &[V]) -> f64 {
        self.target - (motions[self.b as usize] - motions[self.a as usize]).dot(self.normal)
    }

    #[inline(always)]
    fn apply(&self, impulse: V, motions: &mut [V]) {
        motions[self.a as usize] -= impulse * self.shares[0];
        motions[self.b as usize] += impulse * self.shares[1];
    }
}

/// The contacts of one island.
pub(super) struct Constraints<'a, V> {
    /// Their impulses hold the guess for the warm start.
    pub normals: &'a mut [NormalConstraint<V>],
    /// One for each constraint, or none if there is no friction.
    pub frictions: &'a mut [FrictionConstraint<V>],
    /// By constraint, the mass that resists its impulse.
    pub masses: &'a [f64],
    /// Room for one number a constraint in a small island, and otherwise none.
    pub trend: &'a mut [f64],
    /// By body, its velocity or its displacement.
    pub motions: &'a mut [V],
}

impl<V: Vector> Constraints<'_, V> {
    /// Iterates until no impulse changes by more than `tolerance`, or `iterations` times.
    pub fn solve(&mut self, iterations: usize, tolerance: f64) {
        debug_assert!(self.frictions.is_empty() || self.frictions.len() == self.normals.len());
        self.warm_start();
        for iteration in 0..iterations {
            // The first iterations are exact for a lone contact, and the last leave no overshoot.
            let plain = iteration < 2 || iteration + 2 >= iterations || !self.trend.is_empty();
            let omega = if plain { 1.0 } else { OVER_RELAXATION };
            let extrapolates =
                !self.trend.is_empty() && iteration % 4 == 3 && iteration + 2 < iterations;
            if extrapolates {
                self.trend
                    .iter_mut()
                    .zip(self.normals.iter())
                    .for_each(|(old, constraint)| *old = constraint.impulse);
            }
            if self.iterate(omega) <= tolerance {
                break;
            }
            if extrapolates {
                self.extrapolate();
            }
        }
    }

    /// The warm start: applies the last step's impulses, scaled by the factor that leaves the least energy.
    ///
    /// So a stale guess can never throw bodies apart. And as the guess has the shape of the whole
    /// load, this also finds at once what iterations are slowest at: a heavy body on a light one.
    fn warm_start(&mut self) {
        let (residual, weight) = self.weighted_residual();
        if weight == 0.0 {
            self.normals.iter_mut().for_each(|constraint| constraint.impulse = 0.0);
            return self.frictions.iter_mut().for_each(|friction| friction.impulse = V::ZERO);
        }
        self.apply_impulses(1.0);
        let effect = residual - self.weighted_residual().0 + weight;
        let gain = if effect > 0.0 { (residual / effect).clamp(0.0, MAX_GAIN) } else { 1.0 };
        self.apply_impulses(gain - 1.0);
        self.normals.iter_mut().for_each(|constraint| constraint.impulse *= gain);
        self.frictions.iter_mut().for_each(|friction| friction.impulse *= gain);
    }

    /// Sums, over the impulses of the guess, each constraint's residual and its compliance. Each
    /// is given a little, or the impulses on a crushed body would be scaled up without end.
    #[inline(never)]
    fn weighted_residual(&self) -> (f64, f64) {
        self.normals.iter().zip(self.masses).fold(
            (0.0, 0.0),
            |(residual, weight), (constraint, mass)| {
                let impulse = mass * constraint.impulse;
                (
                    residual + impulse * constraint.residual(self.motions),
                    weight + impulse * constraint.impulse * 1e-12,
                )
            },
        )
    }

    /// Adds `factor` times the impulses to the motions.
    #[inline(never)]
    pub fn apply_impulses(&mut self, factor: f64) {
        for (place, constraint) in self.normals.iter().enumerate() {
            let across = self.frictions.get(place).map_or(V::ZERO, |friction| friction.impulse);
            constraint
                .apply((constraint.normal * constraint.impulse + across) * factor, self.motions);
        }
    }

    /// Carries the last iteration's change on as far as it lowers the energy. Under a heavy body each
    /// iteration adds the same small impulse, and this adds all of them at once.
    #[inline(never)]
    fn extrapolate(&mut self) {
        let mut farthest = MAX_EXTRAPOLATION;
        for (trend, constraint) in self.trend.iter_mut().zip(self.normals.iter()) {
            *trend = constraint.impulse - *trend;
            if constraint.impulse + farthest * *trend < 0.0 {
                farthest = constraint.impulse / -*trend;
            }
        }
        let residual = self.follow_trend(0.0);
        let effect = residual - self.follow_trend(1.0);
        let length = if effect * farthest > residual { residual / effect } else { farthest };
        self.follow_trend(if residual > 0.0 { length - 1.0 } else { -1.0 });
    }

    /// Adds `factor` times the trend to the impulses, and returns the residual along it.
    #[inline(never)]
    fn follow_trend(&mut self, factor: f64) -> f64 {
        for (constraint, trend) in self.normals.iter_mut().zip(self.trend.iter()) {
            constraint.impulse += factor * trend;
            constraint.apply(constraint.normal * (factor * trend), self.motions);
        }
        let normals = self.normals.iter().zip(self.masses).zip(self.trend.iter());
        normals
            .map(|((constraint, mass), trend)| mass * trend * constraint.residual(self.motions))
            .sum()
    }

    /// Moves each impulse `omega` times as far as its constraint asks, and returns the greatest change.
    #[inline(never)]
    pub fn iterate(&mut self, omega: f64) -> f64 {
        if !self.frictions.is_empty() {
            return self.iterate_with_friction(omega);
        }
        let mut most = 0.0;
        for constraint in self.normals.iter_mut() {
            let change = relax(constraint, self.motions, omega);
            constraint.apply(constraint.normal * change, self.motions);
            most = greater(most, change.abs());
        }
        most
    }

    fn iterate_with_friction(&mut self, omega: f64) -> f64 {
        let mut most = 0.0;
        for (constraint, friction) in self.normals.iter_mut().zip(self.frictions.iter_mut()) {
            let along = relax(constraint, self.motions, omega);
            let relative =
                self.motions[constraint.b as usize] - self.motions[constraint.a as usize];
            let slide = relative - constraint.normal * relative.dot(constraint.normal);
            let impulse =
                clamp_length(friction.impulse - slide, friction.coefficient * constraint.impulse);
            let change = constraint.normal * along + impulse
                - std::mem::replace(&mut friction.impulse, impulse);
            constraint.apply(change, self.motions);
            most = greater(most, largest(change));
        }
        most
    }
}

/// Moves a constraint's impulse toward what would meet its target, and returns the change.
#[inline(always)]
fn relax<V: Vector>(constraint: &mut NormalConstraint<V>, motions: &[V], omega: f64) -> f64 {
    let wanted = constraint.impulse
        + omega * (constraint.residual(motions) - constraint.compliance * constraint.impulse);
    let impulse = positive_part(wanted);
    impulse - std::mem::replace(&mut constraint.impulse, impulse)
}
