//! A rod between two anchors. With a spring it stretches, and with limits it is a rope.

use super::equations::{Ends, Equations, Role};
use super::{Definition, JointState};

pub(super) const DEFINITION: Definition = Definition {
    name: "distance",
    keys: &["anchorA", "anchorB", "length", "limits", "spring"],
    has_pin: false,
    equations,
};

fn equations(joint: &JointState, ends: &Ends, out: &mut Equations) {
    let distance = ends.distance();
    let stretch = distance.less(joint.length);
    if joint.spring.is_none() && joint.limits.is_none() {
        return out.lock(Role::X, stretch);
    }
    out.spring(stretch, joint.spring, ends.reduced_mass());
    // A distance is never negative. A stop at 0 would halt anchors that pass close to each other.
    let unless_zero = |low: f64| if low > 0.0 { low } else { f64::NEG_INFINITY };
    out.limits(distance, joint.limits.map(|[low, high]| [unless_zero(low), high]));
}
