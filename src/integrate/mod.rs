//! The integrators, which move bodies through one step under the forces alone.

mod adaptive;
mod collocation;
mod damped;
mod disc;
mod divergence;
mod drift_kick_drift;
mod rebound;
mod state;

pub(crate) use divergence::{check_in_range, diverged};
pub(crate) use rebound::Rebounds;
pub(crate) use state::State;

use crate::bodies::Bodies;
use crate::error::Result;
use crate::forces::{Block, Forces, Lorentz, Order};
use crate::math::Vector;
use adaptive::Adaptive;
use damped::DampedStep;
use drift_kick_drift::DriftKickDrift;

/// Damping that decays this many times in a step would cost the adaptive integrator a sub-step for
/// every two or three. It takes implicit leapfrog steps instead.
const STIFF_DAMPING: f64 = 32.0;
/// The radians of the fastest spring in each of those steps, and the least and most steps.
const STIFF_STEPS: (f64, f64, f64) = (0.02, 32.0, 1024.0);

/// A rule for advancing positions and velocities by `dt`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Integrator {
    /// Kick, then drift. First order.
    Euler,
    /// Half a drift, a kick, and half a drift. Second order, and exact under a steady force.
    #[default]
    Leapfrog,
    /// Order 16, dividing each `dt` as close encounters need, to a local error near rounding.
    Adaptive,
}

/// The integrators' working space. Nothing in it outlives a step.
#[derive(Default)]
pub(crate) struct Workspace<V> {
    drift_kick_drift: DriftKickDrift<V>,
    pub damped: DampedStep<V>,
    pub adaptive: Adaptive<V>,
    turned: Vec<V>,
}

impl<V: Vector> Workspace<V> {
    /// Lets the magnetic fields alone act for `duration`.
    pub fn turn_charges(
        &mut self,
        bodies: &mut Bodies<V>,
        forces: &Forces<V>,
        duration: f64,
        order: Order,
    ) {
        for rows in bodies.moving_runs() {
            self.turned.clear();
            self.turned.extend_from_slice(&bodies.velocities[rows.clone()]);
            let block = Block::new(bodies, rows.start, &bodies.positions[rows.clone()]);
            forces.turn_charges(&block, &mut self.turned, duration, order);
            for (row, &velocity) in rows.zip(&self.turned) {
                if !bodies.is_driven(row) {
                    bodies.velocities[row] = velocity;
                }
            }
        }
    }
}

impl Integrator {
    /// Whether a step that fails may leave some bodies half moved, or out of range. The caller
    /// then needs a copy of the state to go back to.
    pub(crate) fn needs_backup<V: Vector>(self, forces: &Forces<V>, count: usize) -> bool {
        // Drift-kick-drift leaves no body out of range, but in a small scene a copy costs so little
        // that a failed step may as well be undone whole.
        count <= 256 || self == Self::Adaptive || forces.has_damped_springs()
    }

    /// Moves every body by `dt` as if it touched nothing.
    pub(crate) fn integrate<V: Vector>(
        self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        dt: f64,
        workspace: &mut Workspace<V>,
    ) -> Result<()> {
        let Some((integrator, count)) = self.fixed_steps(bodies, forces, dt) else {
            return workspace.adaptive.integrate(bodies, forces, dt);
        };
        let length = dt / f64::from(count);
        (0..count).try_for_each(|_| {
            integrator.take_fixed_step(bodies, forces, length, Lorentz::Within, workspace)
        })
    }

    /// The rule and the number of the equal steps that make up `dt`, unless the steps adapt.
    pub(crate) fn fixed_steps<V: Vector>(
        self,
        bodies: &Bodies<V>,
        forces: &Forces<V>,
        dt: f64,
    ) -> Option<(Self, u32)> {
        if self == Self::Leapfrog || !forces.has_damped_springs() {
            return (self != Self::Adaptive).then_some((self, 1));
        }
        let [decay, frequency] = forces.fastest_spring_rates(bodies);
        if self == Self::Euler {
            // Euler's straight drift stretches a damper that turns, and a stiff one never recovers.
            return Some((if decay * dt > 1.0 { Self::Leapfrog } else { self }, 1));
        }
        let (angle, least, most) = STIFF_STEPS;
        let count = (frequency * dt / angle).max(least).min(most) as u32;
        (decay * dt > STIFF_DAMPING).then_some((Self::Leapfrog, count))
    }

    /// The time into a fixed step at which forces are evaluated.
    fn evaluation_time(self, dt: f64) -> f64 {
        if self == Self::Euler { 0.0 } else { 0.5 * dt }
    }

    pub(crate) fn take_fixed_step<V: Vector>(
        self,
        bodies: &mut Bodies<V>,
        forces: &mut Forces<V>,
        dt: f64,
        lorentz: Lorentz,
        workspace: &mut Workspace<V>,
    ) -> Result<()> {
        debug_assert_ne!(self, Self::Adaptive);
        let before = self.evaluation_time(dt);
        let drifts = [before, dt - before];
        if forces.has_damped_springs() {
            workspace.damped.run(bodies, forces, drifts, lorentz)
        } else {
            workspace.drift_kick_drift.run(bodies, forces, dt, drifts, lorentz)
        }
    }
}
