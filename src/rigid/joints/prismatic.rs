//! A slider: `b` moves along an axis that is fixed in `a`, and neither turns against the other.

use super::equations::{Ends, Equations, Role};
use super::{Definition, JointState};

pub(super) const DEFINITION: Definition = Definition {
    name: "prismatic",
    keys: &["anchor", "axis", "referenceAngle", "limits", "motor", "motor.maxForce", "spring"],
    has_pin: false,
    equations,
};

fn equations(joint: &JointState, ends: &Ends, out: &mut Equations) {
    let travel = ends.along(joint.axis);
    out.lock(Role::Y, ends.along(joint.axis.perp()));
    out.lock(Role::Angle, ends.angle());
    out.spring(travel, joint.spring, ends.reduced_mass());
    out.motor(travel, joint.motor);
    out.limits(travel, joint.limits);
}
