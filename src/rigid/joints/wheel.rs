//! A wheel on a suspension: `b` turns freely, and moves along an axis that is fixed in `a`.

use super::equations::{Ends, Equations, Role};
use super::{Definition, JointState};

pub(super) const DEFINITION: Definition = Definition {
    name: "wheel",
    keys: &["anchor", "axis", "referenceAngle", "limits", "motor", "motor.maxTorque", "spring"],
    has_pin: false,
    equations,
};

fn equations(joint: &JointState, ends: &Ends, out: &mut Equations) {
    let travel = ends.along(joint.axis);
    out.lock(Role::Y, ends.along(joint.axis.perp()));
    out.spring(travel, joint.spring, ends.reduced_mass());
    out.motor(ends.angle(), joint.motor);
    out.limits(travel, joint.limits);
}
