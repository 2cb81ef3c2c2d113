//! A weld: the two bodies move as one. With a spring it bends about its anchor.

use super::equations::{Ends, Equations, Role};
use super::{Definition, JointState};

pub(super) const DEFINITION: Definition = Definition {
    name: "weld",
    keys: &["anchor", "referenceAngle", "spring"],
    has_pin: true,
    equations,
};

fn equations(joint: &JointState, ends: &Ends, out: &mut Equations) {
    match joint.spring {
        None => out.lock(Role::Angle, ends.angle()),
        spring => out.spring(ends.angle(), spring, ends.inertia_about_anchors()),
    }
}
