//! Removes the energy error that a bounce causes under forces which vary with position.
//!
//! A flight has one acceleration `a` for each body, and contacts keep energy exactly under it. The
//! error is the work of the difference from the true forces. Euler and leapfrog keep a modified
//! energy, which differs from the true one by their own bounded error (Hairer, Lubich and Wanner,
//! "Geometric Numerical Integration"). A bounce that changes a velocity by `Δv` at the time `τ`
//! adds to it, for each unit of mass,
//!
//! ```text
//! Δv · (a' − a) · (τ − τₐ) / 2
//! ```
//!
//! where `τₐ` is the time in a step at which forces are evaluated, and `a'` is the next step's
//! acceleration. That is exact for linear forces. It is taken back along the bounce's normal, by
//! equal and opposite impulses, so momentum is kept too.

use super::Integrator;
use super::divergence::check_in_range;
use crate::bodies::{Bodies, ByRow};
use crate::collision::{Bounce, Coupling, Flight};
use crate::error::{Result, reserve, resize};
use crate::forces::{Block, ForceInput, Forces};
use crate::math::Vector;

/// Below this share of a bounce's energy, an error is removed without further evaluations.
const SMALL_ERROR: f64 = 1e-3;

#[derive(Default)]
pub(crate) struct Rebounds<V> {
    /// By row, the flight's acceleration, less any resistance that impacts reflect.
    used: ByRow<V>,
    /// Where forces are evaluated.
    positions: ByRow<V>,
    next: ByRow<V>,
    /// By row, half way between the middles of the free flight and the true path.
    middles: ByRow<V>,
    /// By row, the derivative of the modified energy by momentum, less the velocity.
    offsets: ByRow<V>,
    /// By bounce, the energy that is still to be removed, for each unit of reduced mass.
    errors: Vec<f64>,
    /// By bounce, what the last pass added to its speed of separation.
    changes: Vec<f64>,
}

/// The second body's value in a column, less the first's.
fn relative<V: Vector>(bounce: &Bounce<V>, column: &[V]) -> V {
    let [a, b] = bounce.rows.map(|row| row.map_or(V::ZERO, |row| column[row as usize]));
    b - a
}

/// Adds `change` to the second body's value in a column, relative to the first's.
fn share_out<V: Vector>(bounce: &Bounce<V>, change: V, column: &mut [V]) {
    for (row, share) in bounce.rows.into_iter().zip([-bounce.shares[0], bounce.shares[1]]) {
        if let Some(row) = row.filter(|_| share != 0.0) {
            column[row as usize] += change * share;
        }
    }
}

impl<V: Vector> Rebounds<V> {
    /// Notes the accelerations of a flight that has just ended, and tells contacts what they need.
    pub fn prepare(
        &mut self,
        integrator: Integrator,
        bodies: &Bodies<V>,
        forces: &Forces<V>,
        flight: &Flight<V>,
        coupling: &mut Coupling<V>,
    ) -> Result<()> {
        coupling.clear();
        if forces.are_constant() {
            return Ok(());
        }
        let whole = |row: usize| (bodies.velocities[row] - flight.velocities[row]) / flight.dt;
        coupling.lists_bounces = integrator == Integrator::Adaptive || forces.vary_with_position();
        if integrator == Integrator::Adaptive {
            self.positions.copy(bodies, &bodies.positions)?;
        } else if forces.vary_with_velocity() {
            let lead = integrator.evaluation_time(flight.dt);
            self.drift(bodies, [flight.positions, flight.velocities], lead)?;
            accelerate(bodies, forces, &self.positions, &mut self.used)?;
            coupling.has_resistances = true;
            return coupling.resistances.fill(bodies, |row| whole(row) - self.used[row]);
        }
        self.used.fill(bodies, whole)
    }

    /// Corrects the velocities of the bodies that bounced in a flight.
    pub fn correct(
        &mut self,
        integrator: Integrator,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        flight: &Flight<V>,
        bounces: &[Bounce<V>],
    ) -> Result<()> {
        if bounces.is_empty() {
            return Ok(());
        }
        check_in_range(bodies, forces)?;
        let dt = flight.dt;
        let (lead, is_adaptive) =
            (integrator.evaluation_time(dt), integrator == Integrator::Adaptive);
        if is_adaptive {
            // This one keeps the true energy. The true forces' work between the free end and the
            // real one is that of the force half way.
            for row in bodies.moving_rows() {
                self.positions[row] = (self.positions[row] + bodies.positions[row]) * 0.5;
            }
        } else {
            self.drift(bodies, [&bodies.positions, &bodies.velocities], lead)?;
        }
        self.evaluate(bodies, forces, is_adaptive)?;
        let error = |bounce: &Bounce<V>| {
            let change = relative(bounce, &self.next) - relative(bounce, &self.used);
            let time = if is_adaptive { bounce.time - dt } else { 0.5 * (bounce.time - lead) };
            bounce.change.dot(change) * time
        };
        self.errors.clear();
        reserve(&mut self.errors, bounces.len())?;
        self.errors.extend(bounces.iter().map(error));

        let is_large = |(bounce, error): (&Bounce<V>, &f64)| {
            8.0 * error.abs() > SMALL_ERROR * bounce.change.length_squared()
        };
        let is_stiff =
            integrator == Integrator::Leapfrog && bounces.iter().zip(&self.errors).any(is_large);
        let weight = if is_stiff || integrator == Integrator::Euler { 0.5 * dt } else { 0.0 };
        self.offsets.fill(bodies, |row| self.next[row] * weight)?;
        if is_stiff {
            return self.remove_under_stiff_forces(bodies, forces, flight, bounces);
        }
        self.remove_errors(bodies, bounces)
    }

    /// Leapfrog's modified energy depends on velocity also through where the next step evaluates
    /// the forces. Its offset is `dt/2` times the acceleration there less that at the body.
    fn remove_under_stiff_forces(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        flight: &Flight<V>,
        bounces: &[Bounce<V>],
    ) -> Result<()> {
        let dt = flight.dt;
        std::mem::swap(&mut self.used, &mut self.next);
        if bounces.iter().any(|bounce| bounce.time < 0.5 * dt) {
            self.add_early_errors(bodies, forces, flight, bounces)?;
        }
        self.drift(bodies, [&bodies.positions, &bodies.velocities], 0.0)?;
        self.evaluate(bodies, forces, false)?;
        bodies.moving_rows().for_each(|row| self.offsets[row] -= self.next[row] * (0.5 * dt));
        self.remove_errors(bodies, bounces)?;

        // That has moved the point of evaluation again, which leaves an error of second order.
        self.drift(bodies, [&bodies.positions, &bodies.velocities], 0.5 * dt)?;
        self.evaluate(bodies, forces, false)?;
        for ((bounce, error), change) in bounces.iter().zip(&mut self.errors).zip(&self.changes) {
            let moved = relative(bounce, &self.next) - relative(bounce, &self.used);
            *error += 0.25 * dt * change * moved.dot(bounce.normal);
        }
        for row in bodies.moving_rows() {
            self.offsets[row] += (self.next[row] - self.used[row]) * (0.5 * dt);
        }
        self.remove_errors(bodies, bounces)
    }

    /// After a bounce in the first half of a step, leapfrog has evaluated the forces a distance `d`
    /// from the true path. That is not reversible, and under nonlinear forces the energy would
    /// drift. The difference in work is `d/2` times a second difference of the force: across the
    /// chord from the last point of evaluation to the next, and across that chord centred here.
    fn add_early_errors(
        &mut self,
        bodies: &Bodies<V>,
        forces: &mut Forces<V>,
        flight: &Flight<V>,
        bounces: &[Bounce<V>],
    ) -> Result<()> {
        let half = 0.5 * flight.dt;
        let half_d = |bounce: &Bounce<V>| bounce.change * (0.5 * (half - bounce.time).max(0.0));
        self.drift(bodies, [flight.positions, flight.velocities], half)?;
        std::mem::swap(&mut self.middles, &mut self.positions);
        bounces.iter().for_each(|bounce| share_out(bounce, half_d(bounce), &mut self.middles));
        let last = |row: usize| flight.positions[row] - flight.velocities[row] * half;
        let next = |row: usize| bodies.positions[row] + bodies.velocities[row] * half;
        for (along, sign) in [(None, 1.0), (Some(0.5), 1.0), (Some(-0.5), -1.0)] {
            let point = |row| {
                along.map_or(last(row), |along| self.middles[row] + (next(row) - last(row)) * along)
            };
            self.positions.fill(bodies, point)?;
            self.evaluate(bodies, forces, false)?;
            for (bounce, error) in bounces.iter().zip(&mut self.errors) {
                *error -= sign * half_d(bounce).dot(relative(bounce, &self.next));
            }
        }
        // The accelerations at the next point of evaluation are known already.
        for (bounce, error) in bounces.iter().zip(&mut self.errors) {
            *error += half_d(bounce).dot(relative(bounce, &self.used));
        }
        Ok(())
    }

    /// Changes each pair's speed of separation so that its energy falls by its error.
    fn remove_errors(&mut self, bodies: &mut Bodies<V>, bounces: &[Bounce<V>]) -> Result<()> {
        resize(&mut self.changes, bounces.len(), 0.0)?;
        for ((bounce, error), out) in bounces.iter().zip(&mut self.errors).zip(&mut self.changes) {
            let velocity = relative(bounce, &bodies.velocities) + relative(bounce, &self.offsets);
            let speed = velocity.dot(bounce.normal);
            let wanted = (speed * speed - 2.0 * *error).max(0.0).sqrt().copysign(speed);
            // Near a singular point of a force, the error is no guide.
            let most = 0.5 * bounce.change.length();
            let change = (wanted - speed).min(most).max(-most);
            *error += change * (speed + 0.5 * change);
            *out = change;
            share_out(bounce, bounce.normal * change, &mut bodies.velocities);
        }
        Ok(())
    }

    fn drift(&mut self, bodies: &Bodies<V>, [x, v]: [&[V]; 2], time: f64) -> Result<()> {
        self.positions.fill(bodies, |row| x[row] + v[row] * time)
    }

    /// Sets `next` to the accelerations at `positions`, without those that depend on velocity.
    fn evaluate(&mut self, bodies: &Bodies<V>, forces: &mut Forces<V>, smooth: bool) -> Result<()> {
        let positions = &self.positions[..];
        forces.prepare(&ForceInput { positions, smooth, ..ForceInput::now(bodies) })?;
        accelerate(bodies, forces, positions, &mut self.next)
    }
}

/// Sets `out` to the accelerations at the `positions` that were prepared.
fn accelerate<V: Vector>(
    bodies: &Bodies<V>,
    forces: &Forces<V>,
    positions: &[V],
    out: &mut ByRow<V>,
) -> Result<()> {
    out.renew(bodies, &mut |rows, out| {
        forces.accelerate_run(&Block::new(bodies, rows.start, &positions[rows]), out);
    })
}
