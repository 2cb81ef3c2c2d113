//! A hinge: the anchors stay together, and the bodies turn about them.

use super::equations::{Ends, Equations};
use super::{Definition, JointState};

pub(super) const DEFINITION: Definition = Definition {
    name: "revolute",
    keys: &["anchor", "referenceAngle", "limits", "motor", "motor.maxTorque", "spring"],
    has_pin: true,
    equations,
};

fn equations(joint: &JointState, ends: &Ends, out: &mut Equations) {
    let angle = ends.angle();
    out.spring(angle, joint.spring, ends.inertia_about_anchors());
    out.motor(angle, joint.motor);
    out.limits(angle, joint.limits);
}
