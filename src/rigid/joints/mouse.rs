//! A spring of limited force that drags a point of `b` toward a target in the world.

use super::equations::{Ends, Equations, Law, Role};
use super::{Definition, JointSpring, JointState};
use glam::DVec2;

pub(super) const DEFINITION: Definition = Definition {
    name: "mouse",
    keys: &["anchor", "target", "maxForce", "spring"],
    has_pin: false,
    equations,
};

const DEFAULT_SPRING: JointSpring = JointSpring { frequency: 5.0, damping_ratio: 0.7 };

fn equations(joint: &JointState, ends: &Ends, out: &mut Equations) {
    let (stiffness, damping) =
        joint.spring.unwrap_or(DEFAULT_SPRING).constants(ends.reduced_mass());
    // Each axis may use the force that the pull along the other leaves over, so that a joint at
    // its limit pulls straight toward the target.
    let most = joint.max_force.unwrap_or(f64::INFINITY);
    let pull = (ends.offset * stiffness).clamp_length_max(most);
    for (role, axis, other) in [(Role::X, DVec2::X, pull.y), (Role::Y, DVec2::Y, pull.x)] {
        let max_force = (most * most - other * other).max(0.0).sqrt();
        out.push(role, ends.gap(axis), Law::Spring { stiffness, damping, max_force });
    }
}
