//! The integrators, which move bodies through one step under the forces alone.

mod adaptive;
mod collocation;
mod disc;
mod divergence;
mod drift_kick_drift;

pub(crate) use divergence::{check_in_range, diverged};

use crate::bodies::Bodies;
use crate::error::Result;
use crate::forces::{Forces, Order};
use crate::math::Vector;
use adaptive::Adaptive;
use drift_kick_drift::DriftKickDrift;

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
    adaptive: Adaptive<V>,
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
        let [before, after] = match self {
            Self::Euler => [0.0, dt],
            Self::Leapfrog => [0.5 * dt, 0.5 * dt],
            Self::Adaptive => return workspace.adaptive.integrate(bodies, forces, dt),
        };
        if !forces.has_damped_springs() {
            return workspace.drift_kick_drift.run(bodies, forces, dt, [before, after]);
        }
        // Damping ties one body's velocity to another's, so the phases cannot share one pass.
        drift(bodies, before);
        forces.damp_springs(bodies, 0.5 * dt, Order::Forward);
        workspace.drift_kick_drift.run(bodies, forces, dt, [0.0; 2])?;
        forces.damp_springs(bodies, 0.5 * dt, Order::Backward);
        drift(bodies, after);
        Ok(())
    }
}

fn drift<V: Vector>(bodies: &mut Bodies<V>, duration: f64) {
    for (position, &velocity) in bodies.positions.iter_mut().zip(&bodies.velocities) {
        *position += velocity * duration;
    }
}
