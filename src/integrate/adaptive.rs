//! The adaptive integrator: implicit collocation, in sub-steps as short as the motion needs.
//!
//! As in IAS15 (Rein and Spiegel 2015), the accelerations at the nodes are iterated until they
//! converge, and the top of their polynomial sets the next sub-step. Every `dt` starts afresh, so
//! there is no hidden state to save.

use super::collocation::{
    AT_NODES, END, NODES, Quadrature, START, Weights, coefficient, interpolation,
};
use crate::bodies::Bodies;
use crate::error::{Error, Result, resize};
use crate::forces::{ForceInput, Forces, slow_down};
use crate::limits::MAX_SUBSTEPS;
use crate::math::Vector;
use crate::nbody::count_sources;

/// The top Legendre coefficient allowed, relative to the acceleration. The error of a sub-step
/// goes as the power 16/7 of it, which is below rounding.
const MAX_TOP_COEFFICIENT: f64 = 2e-8;
/// The share of the greatest acceleration that floors the scale of a body's error.
const ACCELERATION_FLOOR: f64 = 1e-3;
/// Iterations after which a sub-step is taken to be too long.
const MAX_ITERATIONS: usize = 20;
/// Pairs of bodies that one `dt` may cost in evaluations of the forces: about a second's work.
const WORK: f64 = 4e8;
/// With more than this share of `dt` left after half its sub-steps, a step is given up at once.
const MAX_LEFT_AT_HALF_BUDGET: f64 = 0.6;
/// Evaluations that any scene may take, however large: enough for a few sub-steps.
const MIN_EVALUATIONS: usize = 512;
/// Pairs of bodies that an evaluation may cost if one `dt` is to stop at a single impact.
const STOP_WORK: f64 = 2e5;
/// The most times that one `dt` cuts a sub-step short for an impact.
const MAX_STOPS: usize = 64;

/// A body's acceleration at each node.
type Samples<V> = [V; NODES];

#[inline]
fn combine<V: Vector>(samples: &Samples<V>, weights: &Weights) -> V {
    samples.iter().zip(weights).fold(V::ZERO, |sum, (&sample, &weight)| sum + sample * weight)
}

#[derive(Default)]
pub(crate) struct Adaptive<V> {
    samples: Vec<Samples<V>>,
    /// The state at one node, and the accelerations there.
    positions: Vec<V>,
    velocities: Vec<V>,
    accelerations: Vec<V>,
    /// The most that each body's polynomial missed a fresh evaluation by, squared.
    changes: Vec<f64>,
    evaluations: usize,
    max_evaluations: usize,
    attempts: usize,
    dt: f64,
    /// The part of `dt` that is still to go.
    left: f64,
    /// The length that accuracy allows a sub-step, and the factor for the next one.
    step: f64,
    growth: f64,
}

/// The errors of an iteration, each as a share of what the worst body is allowed.
struct ErrorEstimate {
    change: f64,
    truncation: f64,
}

impl<V: Vector> Adaptive<V> {
    pub fn integrate(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        dt: f64,
    ) -> Result<()> {
        self.begin(bodies, forces, dt)?;
        while self.elapsed().is_some() {
            let length = self.attempt(bodies, forces, f64::INFINITY)?;
            self.accept(length, bodies.len())?;
        }
        Ok(())
    }

    /// Starts a step, and returns how often it can afford to stop at an impact.
    pub fn begin(&mut self, bodies: &Bodies<V>, forces: &Forces<V>, dt: f64) -> Result<usize> {
        let cost = evaluation_cost(bodies, forces);
        self.max_evaluations = ((WORK / cost) as usize).max(MIN_EVALUATIONS);
        (self.evaluations, self.attempts) = (0, 0);
        (self.dt, self.left, self.step) = (dt, dt, dt);
        self.reset_samples(bodies.len())?;
        // Under constant forces, contacts follow the exact path already.
        Ok(if forces.are_constant() { 0 } else { ((STOP_WORK / cost) as usize).min(MAX_STOPS) })
    }

    /// The time since the start of the step, unless it is over.
    pub fn elapsed(&self) -> Option<f64> {
        (self.left > 0.0).then_some(self.dt - self.left)
    }

    /// Moves the bodies through the longest accurate sub-step, up to `limit`, and returns its length.
    pub fn attempt(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        limit: f64,
    ) -> Result<f64> {
        while self.attempts < MAX_SUBSTEPS {
            let left = self.left;
            // Halving what is left, rather than leaving a sliver, keeps the last guess good.
            self.step = if self.step >= left { left } else { self.step.min(0.5 * left) };
            let length = self.step.min(limit);
            let give_up =
                self.attempts == MAX_SUBSTEPS / 2 && left > MAX_LEFT_AT_HALF_BUDGET * self.dt;
            if give_up || left - length == left || self.evaluations > self.max_evaluations {
                break;
            }
            self.attempts += 1;
            let mut truncation = self.converge(bodies, forces, length)?;
            if truncation <= 1.0 {
                truncation = truncation.max(self.check_ends(bodies, forces, length)?);
            }
            self.growth = (0.85 * libm::pow(truncation, -1.0 / 7.0)).clamp(0.1, 2.5);
            if truncation <= 1.0 {
                self.finish(bodies, length, forces.ground());
                return Ok(length);
            }
            self.samples.fill([V::ZERO; NODES]);
            self.step = length * self.growth;
        }
        Err(Error::limit(
            ": the adaptive integrator needs too many sub-steps in one dt; add softening so that \
             bodies cannot meet head on, or lower dt",
        ))
    }

    /// Counts the last attempt as taken. `count` bodies are left after it.
    pub fn accept(&mut self, length: f64, count: usize) -> Result<()> {
        self.left -= length;
        if length < self.step || count != self.samples.len() {
            return self.reset_samples(count);
        }
        self.step *= self.growth;
        if self.left > 0.0 {
            self.extrapolate(self.step.min(self.left) / length);
        }
        Ok(())
    }

    fn reset_samples(&mut self, count: usize) -> Result<()> {
        self.samples.clear();
        resize(&mut self.samples, count, [V::ZERO; NODES])?;
        resize(&mut self.changes, count, 0.0)?;
        let columns = [&mut self.positions, &mut self.velocities, &mut self.accelerations];
        columns.into_iter().try_for_each(|column| resize(column, count, V::ZERO))
    }

    /// Iterates the samples of a sub-step, and returns its truncation error: above 1, it is too long.
    fn converge(&mut self, bodies: &Bodies<V>, forces: &mut Forces<V>, step: f64) -> Result<f64> {
        /// A truncation error that about halves the sub-step.
        const UNCONVERGED: f64 = 100.0;
        let mut last_change = f64::INFINITY;
        for iteration in 0..MAX_ITERATIONS {
            if !self.iterate(bodies, forces, step)? {
                return Ok(f64::MAX);
            }
            let solver_tolerance = forces.solver_tolerance();
            let ErrorEstimate { change, truncation } =
                self.estimate_error(bodies, step, solver_tolerance);
            let converged = change <= if solver_tolerance > 0.0 { 0.1 } else { 1e-7 };
            let give_up = iteration > 1 && truncation > 1.0 + change;
            if (converged && iteration > 0) || give_up {
                return Ok(truncation);
            }
            if iteration > 2 && change >= last_change {
                // What no longer shrinks is rounding if it is small, and divergence if not.
                return Ok(if change <= 1.0 { truncation } else { truncation.max(UNCONVERGED) });
            }
            last_change = change;
        }
        Ok(UNCONVERGED)
    }

    /// Evaluates the forces anew at each node. Returns whether every state was in range.
    fn iterate(&mut self, bodies: &Bodies<V>, forces: &mut Forces<V>, step: f64) -> Result<bool> {
        self.changes.fill(0.0);
        for (node, point) in AT_NODES.iter().enumerate() {
            if !self.evaluate(bodies, forces, point, step)? {
                return Ok(false);
            }
            for (row, samples) in self.samples.iter_mut().enumerate() {
                let old = std::mem::replace(&mut samples[node], self.accelerations[row]);
                self.changes[row] = self.changes[row].max((samples[node] - old).length_squared());
            }
        }
        Ok(true)
    }

    /// The truncation error at the two ends of a sub-step, where a jump in a force would lie outside
    /// every node. It leaves the state at the end worked out.
    fn check_ends(&mut self, bodies: &Bodies<V>, forces: &mut Forces<V>, step: f64) -> Result<f64> {
        const ENDS: [(Quadrature, Weights); 2] =
            [(START, interpolation(START.time)), (END, interpolation(1.0))];
        /// The polynomial magnifies noise in the samples about this much at its ends.
        const MAGNIFICATION: f64 = 5.0;
        self.changes.fill(0.0);
        for (point, weights) in &ENDS {
            if !self.evaluate(bodies, forces, point, step)? {
                return Ok(f64::MAX);
            }
            for (row, samples) in self.samples.iter().enumerate() {
                let miss = self.accelerations[row] - combine(samples, weights);
                self.changes[row] = self.changes[row].max(miss.length_squared());
            }
        }
        Ok(self.estimate_error(bodies, step, forces.solver_tolerance()).change / MAGNIFICATION)
    }

    /// Evaluates the forces at a point of the sub-step. Returns whether the state is in range.
    fn evaluate(
        &mut self,
        bodies: &Bodies<V>,
        forces: &mut Forces<V>,
        point: &Quadrature,
        step: f64,
    ) -> Result<bool> {
        self.evaluations += 1;
        if !self.predict(bodies, point, step) {
            return Ok(false);
        }
        let (positions, velocities) = (&self.positions, &self.velocities);
        let input = ForceInput { bodies, positions, velocities, drift_time: 0.0, smooth: true };
        forces.accelerations(&input, &mut self.accelerations)?;
        Ok(true)
    }

    /// Works out the state at a point of the sub-step. Returns whether it is in range.
    fn predict(&mut self, bodies: &Bodies<V>, point: &Quadrature, step: f64) -> bool {
        self.samples.iter().enumerate().all(|(row, samples)| {
            let velocity = bodies.velocities[row];
            let travel = velocity * point.time + combine(samples, &point.position) * step;
            self.positions[row] = bodies.positions[row] + travel * step;
            self.velocities[row] = velocity + combine(samples, &point.velocity) * step;
            self.positions[row].is_in_range() && self.velocities[row].is_in_range()
        })
    }

    fn estimate_error(
        &self,
        bodies: &Bodies<V>,
        step: f64,
        solver_tolerance: f64,
    ) -> ErrorEstimate {
        const DEGREES: [Weights; 4] =
            [coefficient(0), coefficient(1), coefficient(6), coefficient(7)];
        let greatest =
            self.accelerations.iter().fold(0.0, |most, a| a.length_squared().max(most)).sqrt();
        let mut worst = ErrorEstimate { change: 0.0, truncation: 1e-30 };
        for (row, samples) in self.samples.iter().enumerate() {
            let [mean, slope, sixth, seventh] =
                DEGREES.each_ref().map(|weights| combine(samples, weights).length());
            let (size, speed) = (mean + slope, bodies.velocities[row].length());
            // Far from the origin, rounded positions make the force rough at any sub-step.
            let resolution =
                f64::EPSILON * bodies.positions[row].length() / ((speed + size * step) * step);
            let rounding = (16.0 * slope * resolution).min(1e-4 * size);
            // A jump in the force is never smooth, but in a short sub-step it ceases to matter.
            let scale = size + ACCELERATION_FLOOR * (greatest + speed / step);
            let allowed = MAX_TOP_COEFFICIENT * scale
                + rounding
                + solver_tolerance * (10.0 * size + 0.5 * greatest);
            // Motion that is symmetric in time has no odd coefficients, so look at two.
            worst.truncation = worst.truncation.max(seventh.max(0.1 * sixth) / allowed);
            worst.change = worst.change.max(self.changes[row].sqrt() / allowed);
        }
        worst
    }

    /// Moves the bodies to the end of a converged sub-step, with the friction of the ground.
    fn finish(&self, bodies: &mut Bodies<V>, step: f64, ground: f64) {
        for row in 0..bodies.len() {
            let (mut position, mut velocity) = (self.positions[row], self.velocities[row]);
            if ground > 0.0 && !bodies.is_driven(row) {
                let slowed = slow_down(velocity, ground * step);
                let held = slowed == V::ZERO && bodies.velocities[row] == V::ZERO;
                position = if held {
                    bodies.positions[row]
                } else {
                    position + (slowed - velocity) * (0.5 * step)
                };
                velocity = slowed;
            }
            (bodies.positions[row], bodies.velocities[row]) = (position, velocity);
        }
    }

    /// Guesses the samples of the next sub-step, which is `growth` times as long as the last.
    fn extrapolate(&mut self, growth: f64) {
        let weights = AT_NODES.each_ref().map(|point| interpolation(1.0 + growth * point.time));
        for samples in &mut self.samples {
            *samples = weights.each_ref().map(|weights| combine(samples, weights));
        }
    }
}

/// The cost of an evaluation of the forces, in pairs of bodies.
fn evaluation_cost<V: Vector>(bodies: &Bodies<V>, forces: &Forces<V>) -> f64 {
    /// The cost of a body or a force apart from any pairs, in pairs.
    const OVERHEAD: f64 = 16.0;
    let count = bodies.len() as f64;
    let all_strengths = forces.iter().filter_map(|force| force.strengths(bodies));
    let all_sources: f64 = all_strengths.map(|strengths| count_sources(strengths) as f64).sum();
    0.5 * all_sources * count + OVERHEAD * (count + forces.iter().len() as f64 + 1.0)
}
