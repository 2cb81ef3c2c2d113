//! Joints, one kind a file. Each kind states its equations, and the solver knows only those.

mod description;
mod distance;
mod equations;
mod mouse;
mod prismatic;
mod revolute;
mod set;
mod state;
mod weld;
mod wheel;

pub use description::{Joint, JointKind, JointSpring, Motor};
pub(super) use equations::{Ends, Equation, Equations, Law};
pub(super) use set::Joints;
pub(crate) use state::JointState;

/// What sets one kind of joint apart.
struct Definition {
    name: &'static str,
    /// The keys that it takes, besides those of every joint.
    keys: &'static [&'static str],
    /// Whether it holds its two anchors together.
    has_pin: bool,
    /// Appends its equations but for those of the pin: the same ones at every pose.
    equations: fn(&JointState, &Ends, &mut Equations),
}

impl JointKind {
    fn definition(self) -> &'static Definition {
        match self {
            Self::Revolute => &revolute::DEFINITION,
            Self::Prismatic => &prismatic::DEFINITION,
            Self::Distance => &distance::DEFINITION,
            Self::Weld => &weld::DEFINITION,
            Self::Wheel => &wheel::DEFINITION,
            Self::Mouse => &mouse::DEFINITION,
        }
    }
}
