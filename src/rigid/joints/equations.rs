//! The terms that joints are stated in: a coordinate of two bodies, and a law that it obeys.
//!
//! A body's pose, velocity and inverse mass are each a 3-vector here, of x, y and the angle.

use super::{JointSpring, JointState, Motor};
use crate::geometry::planar::Pose;
use glam::{DVec2, DVec3};

/// A joint's two bodies at one moment.
pub(in crate::rigid) struct Ends {
    /// From the anchor of `a` to that of `b`.
    pub offset: DVec2,
    /// From each body's centre to its anchor.
    levers: [DVec2; 2],
    frame: Pose,
    /// Counted from the joint's reference angle.
    turned: f64,
    inverse_masses: [DVec3; 2],
}

/// A function of two bodies' poses.
#[derive(Clone, Copy)]
pub(in crate::rigid) struct Coordinate {
    pub value: f64,
    /// Its gradient with respect to the pose of each body.
    pub jacobian: [DVec3; 2],
}

impl Coordinate {
    pub fn less(self, amount: f64) -> Self {
        Self { value: self.value - amount, ..self }
    }

    fn negated(self) -> Self {
        Self { value: -self.value, jacobian: self.jacobian.map(|gradient| -gradient) }
    }

    pub fn is_angle(&self) -> bool {
        self.jacobian[1].truncate() == DVec2::ZERO
    }
}

impl Ends {
    /// Each body is given by the frame of its centre, and its angle.
    #[inline]
    pub fn new(joint: &JointState, [a, b]: [(Pose, f64); 2], inverse_masses: [DVec3; 2]) -> Self {
        let levers = [a.0.rotate(joint.levers[0]), b.0.rotate(joint.levers[1])];
        let offset = (b.0.position - a.0.position) + (levers[1] - levers[0]);
        Self {
            offset,
            levers,
            frame: a.0,
            turned: b.1 - a.1 - joint.reference_angle,
            inverse_masses,
        }
    }

    /// The angle of `b` against `a`.
    pub fn angle(&self) -> Coordinate {
        Coordinate { value: self.turned, jacobian: [-DVec3::Z, DVec3::Z] }
    }

    /// The offset along an axis that is fixed in the world.
    pub fn gap(&self, axis: DVec2) -> Coordinate {
        let [a, b] = self.levers.map(|lever| axis.extend(lever.perp_dot(axis)));
        Coordinate { value: self.offset.dot(axis), jacobian: [-a, b] }
    }

    /// The offset along an axis that turns with `a`.
    pub fn along(&self, local_axis: DVec2) -> Coordinate {
        let axis = self.frame.rotate(local_axis);
        let mut coordinate = self.gap(axis);
        coordinate.jacobian[0].z -= self.offset.perp_dot(axis);
        coordinate
    }

    /// The length of the offset.
    pub fn distance(&self) -> Coordinate {
        self.gap(self.offset.normalize_or(DVec2::Y))
    }

    /// The mass that a spring between the two centres would move.
    pub fn reduced_mass(&self) -> f64 {
        (self.inverse_masses[0].x + self.inverse_masses[1].x).recip()
    }

    /// The moment of inertia that a spring would move if each body turned about its anchor.
    pub fn inertia_about_anchors(&self) -> f64 {
        let inverse = |end: usize| {
            let DVec3 { x: linear, z: angular, .. } = self.inverse_masses[end];
            if angular > 0.0 {
                (angular.recip() + self.levers[end].length_squared() / linear).recip()
            } else {
                0.0
            }
        };
        (inverse(0) + inverse(1)).recip()
    }
}

/// What a joint does to a coordinate.
#[derive(Clone, Copy)]
pub(in crate::rigid) enum Law {
    /// Holds it at 0.
    Lock,
    /// Keeps it at 0 or above.
    Stop,
    /// Changes it at `speed`.
    Motor { speed: f64, max_force: f64 },
    /// Pulls it toward 0.
    Spring { stiffness: f64, damping: f64, max_force: f64 },
}

/// An equation's place in its joint, under which its force is remembered.
#[derive(Clone, Copy)]
pub(in crate::rigid) enum Role {
    X,
    Y,
    Angle,
    Spring,
    Motor,
    LowerLimit,
    UpperLimit,
}

pub(super) const ROLES: usize = Role::UpperLimit as usize + 1;

#[derive(Clone, Copy)]
pub(in crate::rigid) struct Equation {
    pub role: Role,
    pub coordinate: Coordinate,
    pub law: Law,
}

#[derive(Default)]
pub(in crate::rigid) struct Equations {
    pub list: Vec<Equation>,
}

impl Equations {
    /// Appends a joint's equations. Those of its pin may be left to the caller.
    pub fn append(&mut self, joint: &JointState, ends: &Ends, with_pin: bool) {
        let definition = joint.kind.definition();
        if definition.has_pin && with_pin {
            self.lock(Role::X, ends.gap(DVec2::X));
            self.lock(Role::Y, ends.gap(DVec2::Y));
        }
        (definition.equations)(joint, ends, self);
    }

    pub(super) fn push(&mut self, role: Role, coordinate: Coordinate, law: Law) {
        self.list.push(Equation { role, coordinate, law });
    }

    pub(super) fn lock(&mut self, role: Role, coordinate: Coordinate) {
        self.push(role, coordinate, Law::Lock);
    }

    /// A spring that would swing `mass` at its frequency. An infinite mass needs none.
    pub(super) fn spring(
        &mut self,
        coordinate: Coordinate,
        spring: Option<JointSpring>,
        mass: f64,
    ) {
        if let Some(spring) = spring {
            let (stiffness, damping) = spring.constants(mass);
            let law = Law::Spring { stiffness, damping, max_force: f64::INFINITY };
            self.push(Role::Spring, coordinate, law);
        }
    }

    pub(super) fn motor(&mut self, coordinate: Coordinate, motor: Option<Motor>) {
        if let Some(Motor { speed, max_torque, max_force }) = motor {
            let max_force = max_torque.or(max_force).unwrap_or_default();
            self.push(Role::Motor, coordinate, Law::Motor { speed, max_force });
        }
    }

    pub(super) fn limits(&mut self, coordinate: Coordinate, limits: Option<[f64; 2]>) {
        let Some([low, high]) = limits else { return };
        if low == high {
            return self.lock(Role::LowerLimit, coordinate.less(low));
        }
        if low.is_finite() {
            self.push(Role::LowerLimit, coordinate.less(low), Law::Stop);
        }
        self.push(Role::UpperLimit, coordinate.less(high).negated(), Law::Stop);
    }
}

impl JointSpring {
    /// The stiffness m·ω² and the damping 2·m·ζ·ω. Both are 0 if the mass is infinite.
    pub(super) fn constants(self, mass: f64) -> (f64, f64) {
        let omega = std::f64::consts::TAU * self.frequency;
        let mass = if mass.is_finite() { mass } else { 0.0 };
        (mass * omega * omega, 2.0 * mass * self.damping_ratio * omega)
    }
}
