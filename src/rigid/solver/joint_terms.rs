//! The bias, softness and bounds of the row for each law that a joint's equation may have.

use super::Kick;
use super::rows::Row;
use super::softness::JOINT;
use crate::rigid::joints::{Equation, Law};

// Lengths are shares of the mechanism's size, and angles are in radians.

/// A limit this near counts as reached.
const SLOP: f64 = 1e-4;
/// An error up to this is undone in one sub-step, and a larger one by `LARGE_ERROR_SHARE` in each.
const MAX_CORRECTION: f64 = 0.02;
const LARGE_ERROR_SHARE: f64 = 0.05;
/// How the joints of a tree give. It is so little that they lose no energy to speak of.
pub(super) const IN_TREE: Flexibility = Flexibility { compliance: 1e-3, recovery: 1.0 };
/// A loop can be pulled straight, where its tension would have no bound if it did not give.
pub(super) const IN_LOOP: Flexibility = Flexibility { compliance: 0.05, recovery: 4.0 };
/// A joint's compliance grows by this much for each unit of error, which bounds the forces of
/// joints that contradict each other.
const COMPLIANCE_PER_ERROR: f64 = 10.0;

/// A joint is a very stiff, damped spring. It is stated in the scene's own sub-steps, since a spring
/// that stiffened whenever its island took more of them would gain energy.
#[derive(Clone, Copy, Default)]
pub(super) struct Flexibility {
    /// It stretches by this share of what its force would move the whole island in a sub-step.
    compliance: f64,
    /// The sub-steps in which it undoes an error.
    recovery: f64,
}

/// The units of a mechanism in this step.
#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    pub substep: f64,
    /// The sub-step of an island that takes no more than the scene asks for.
    pub usual_substep: f64,
    pub flexibility: Flexibility,
    /// The island's unit of length, which its slots are in.
    pub slot_length: f64,
    /// The longest lever or rod.
    pub size: f64,
    /// That of the island.
    pub mass: f64,
}

impl Scale {
    /// Sets the row of an equation, for a kick of this `duration`. `mobility` is its J·M⁻¹·Jᵀ.
    pub fn set_terms(
        &self,
        row: &mut Row,
        equation: &Equation,
        mobility: f64,
        duration: f64,
        will_drift: bool,
    ) {
        let (h, value, is_angle) =
            (self.substep, equation.coordinate.value, equation.coordinate.is_angle());
        let (unit, inertia) = if is_angle {
            (1.0, self.mass * self.size * self.size)
        } else {
            (self.size, self.mass)
        };
        let either_way = |force: f64| [-force * duration, force * duration];
        (row.bias, row.softness, row.regularization) = (0.0, 0.0, IN_TREE.compliance / inertia);
        match equation.law {
            Law::Lock | Law::Stop => {
                let is_stop = matches!(equation.law, Law::Stop);
                let (gap, error) = if is_stop && value > 0.0 { (value, 0.0) } else { (0.0, value) };
                row.bounds = [if is_stop { 0.0 } else { f64::NEG_INFINITY }, f64::INFINITY];
                let compliance =
                    self.flexibility.compliance + COMPLIANCE_PER_ERROR * error.abs() / unit;
                let give = compliance * self.usual_substep
                    / (self.flexibility.recovery * duration * inertia);
                if will_drift {
                    let most = (MAX_CORRECTION * unit).max(LARGE_ERROR_SHARE * error.abs());
                    let recovery = error.max(-most).min(most)
                        / (self.flexibility.recovery * self.usual_substep);
                    (row.bias, row.softness, row.regularization) = (gap / h + recovery, give, 0.0);
                } else if gap > SLOP * unit {
                    row.bounds = [0.0; 2];
                } else {
                    row.regularization = give;
                }
            }
            Law::Motor { speed, max_force } => {
                (row.bias, row.bounds) = (-speed, either_way(max_force))
            }
            Law::Spring { stiffness, damping, max_force } if stiffness > 0.0 => {
                // The impulse is −duration·(k·(C + θ·h·v) + c·v). With θ near 0 the spring keeps its
                // energy, and θ rises to 1 as it gets too stiff for that to be stable.
                let theta = (2.0 * h * h * stiffness * mobility - 0.5).clamp(1e-9, 1.0);
                let resistance = damping + theta * h * stiffness;
                (row.bias, row.softness) =
                    (stiffness * value / resistance, (duration * resistance).recip());
                row.bounds = either_way(max_force);
            }
            Law::Spring { .. } => row.bounds = [0.0; 2],
        }
    }

    /// Makes a row as soft as the pins are, since a few sweeps cannot undo its whole error.
    pub fn soften(&self, row: &mut Row, equation: &Equation, mobility: f64, duration: f64) {
        let value = equation.coordinate.value;
        if matches!(equation.law, Law::Lock) || (matches!(equation.law, Law::Stop) && value < 0.0) {
            let softness =
                JOINT.softness(Kick { duration: (duration / self.substep) as f32, carry: 1.0 });
            row.bias = f64::from(softness.bias_rate) * value / self.substep;
            let give = mobility * f64::from(softness.impulse_scale / softness.mass_scale);
            row.softness = if give > 0.0 { give } else { row.softness };
        }
    }
}
