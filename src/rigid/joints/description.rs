//! The description of a joint.

use crate::bodies::{BodyId, JointId};
use crate::describe::{description, is_default};
use crate::error::{Error, Number, Result};
use crate::math::{Coords, check};

/// The kinds of [`Joint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum JointKind {
    /// A hinge.
    Revolute,
    /// A slider that does not turn.
    Prismatic,
    /// A rod, a spring or a rope.
    Distance,
    /// Two bodies that move as one.
    Weld,
    /// A wheel on a suspension.
    Wheel,
    /// A spring that drags a body toward a target.
    Mouse,
}

description! {
    /// Ties body `b` to body `a`, or to the world. `docs/rigid.md` lists the keys of each kind.
    ///
    /// Anchors and axes are in the world's coordinates, at the bodies' present poses. Each replaces
    /// its local form, which is the one that a simulation gives back.
    ///
    /// ```
    /// use starwheel::Joint;
    /// use starwheel::rigid::Motor;
    ///
    /// let elbow = Joint::revolute(1, [2.0, 0.0]).a(0).limits([0.0, 2.5]);
    /// let fan = Joint::revolute(2, [5.0, 3.0]).motor(Motor::turning(6.0, 100.0));
    /// ```
    #[serde(expecting = "an object")]
    pub struct Joint {
        /// The joint's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<JointId>,
        /// What it does.
        #[serde(rename = "type")]
        pub kind: JointKind,
        /// Any text.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// The id of the first body. Without it, the world.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub a: Option<BodyId>,
        /// The id of the second body.
        pub b: BodyId,
        /// Where the bodies are joined. Without it, at the position of `b`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub anchor: Option<Coords>,
        /// Where a distance joint holds `a`. Without it, at that body's position.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub anchor_a: Option<Coords>,
        /// The same for `b`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub anchor_b: Option<Coords>,
        /// The direction in which a prismatic or a wheel joint lets `b` travel.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub axis: Option<Coords>,
        /// The anchor in the frame of `a`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub local_anchor_a: Option<Coords>,
        /// The anchor in the frame of `b`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub local_anchor_b: Option<Coords>,
        /// The axis in the frame of `a`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub local_axis: Option<Coords>,
        /// The orientation of `b` less that of `a` when the joint's angle is 0. Without it, now.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reference_angle: Option<f64>,
        /// The length of a distance joint. Without it, the present one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub length: Option<f64>,
        /// Where a mouse joint drags its anchor. Without it, where that is now.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub target: Option<Coords>,
        /// The least and the greatest angle, travel or length.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub limits: Option<[f64; 2]>,
        /// Drives the joint.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub motor: Option<Motor>,
        /// Pulls the joint toward its angle or travel of 0, its length, or its target.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub spring: Option<JointSpring>,
        /// The greatest force of a mouse joint. Without it, there is no limit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub max_force: Option<f64>,
        /// Whether the two bodies still collide with each other.
        #[serde(default, skip_serializing_if = "is_default")]
        pub collide: bool,
        /// The force past which the joint breaks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub break_force: Option<f64>,
        /// Read only: its present angle.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub angle: Option<f64>,
        /// Read only: its present travel along its axis, or the distance between its anchors.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub translation: Option<f64>,
        /// Read only: the force that it put on `b` in the last step.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub force: Option<Coords>,
        /// Read only: the torque that it put on `b` about the anchor in the last step.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub torque: Option<f64>,
    }
}

description! {
    /// Drives a joint at a speed, as far as its strength allows. At speed 0 it is a brake.
    #[derive(Copy)]
    #[serde(expecting = "an object")]
    pub struct Motor {
        /// In radians or lengths per unit of time, of `b` against `a`.
        #[serde(default)]
        pub speed: f64,
        /// The strength of a revolute or a wheel joint's motor.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub max_torque: Option<f64>,
        /// The strength of a prismatic joint's motor.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub max_force: Option<f64>,
    }
}

description! {
    /// A joint's spring, given by how it would move the joint's two bodies.
    #[derive(Copy)]
    #[serde(expecting = "an object")]
    pub struct JointSpring {
        /// Swings per unit of time.
        pub frequency: f64,
        /// 0 swings for ever, and 1 comes to rest soonest.
        #[serde(default)]
        pub damping_ratio: f64,
    }
}

impl Motor {
    /// The motor of a revolute or a wheel joint.
    pub fn turning(speed: f64, max_torque: f64) -> Self {
        Self { speed, max_torque: Some(max_torque), max_force: None }
    }

    /// The motor of a prismatic joint.
    pub fn sliding(speed: f64, max_force: f64) -> Self {
        Self { speed, max_torque: None, max_force: Some(max_force) }
    }
}

impl JointSpring {
    /// A spring of `frequency` swings per unit of time.
    pub fn new(frequency: f64, damping_ratio: f64) -> Self {
        Self { frequency, damping_ratio }
    }
}

impl Joint {
    /// A joint between `b` and the world, with no other key set.
    pub fn new(kind: JointKind, b: BodyId) -> Self {
        Self {
            id: None,
            kind,
            name: None,
            a: None,
            b,
            anchor: None,
            anchor_a: None,
            anchor_b: None,
            axis: None,
            local_anchor_a: None,
            local_anchor_b: None,
            local_axis: None,
            reference_angle: None,
            length: None,
            target: None,
            limits: None,
            motor: None,
            spring: None,
            max_force: None,
            collide: false,
            break_force: None,
            angle: None,
            translation: None,
            force: None,
            torque: None,
        }
    }

    /// A hinge at `anchor`.
    pub fn revolute(b: BodyId, anchor: impl Into<Coords>) -> Self {
        Self::new(JointKind::Revolute, b).anchor(anchor.into())
    }

    /// A slider along `axis`.
    pub fn prismatic(b: BodyId, anchor: impl Into<Coords>, axis: impl Into<Coords>) -> Self {
        Self::new(JointKind::Prismatic, b).anchor(anchor.into()).axis(axis.into())
    }

    /// A rod between two anchors.
    pub fn distance(b: BodyId, anchor_a: impl Into<Coords>, anchor_b: impl Into<Coords>) -> Self {
        Self::new(JointKind::Distance, b).anchor_a(anchor_a.into()).anchor_b(anchor_b.into())
    }

    /// A weld at `anchor`.
    pub fn weld(b: BodyId, anchor: impl Into<Coords>) -> Self {
        Self::new(JointKind::Weld, b).anchor(anchor.into())
    }

    /// A wheel whose axle is at `anchor`, and travels along `axis`.
    pub fn wheel(b: BodyId, anchor: impl Into<Coords>, axis: impl Into<Coords>) -> Self {
        Self::new(JointKind::Wheel, b).anchor(anchor.into()).axis(axis.into())
    }

    /// Takes hold of `b` at `anchor`. Set its `target` to drag the body.
    pub fn mouse(b: BodyId, anchor: impl Into<Coords>) -> Self {
        Self::new(JointKind::Mouse, b).anchor(anchor.into())
    }

    /// Whether its kind has this key.
    pub(super) fn takes(&self, key: &str) -> bool {
        self.kind.definition().keys.contains(&key)
    }

    /// Refuses keys of another kind of joint, and values that make no sense.
    pub(super) fn check(&self) -> Result<()> {
        self.check_keys()?;
        if self.a == Some(self.b) {
            return Err(Error::invalid("must be another body than a").at("b"));
        }
        let vectors = [
            ("anchor", self.anchor),
            ("anchorA", self.anchor_a),
            ("anchorB", self.anchor_b),
            ("axis", self.axis),
            ("localAnchorA", self.local_anchor_a),
            ("localAnchorB", self.local_anchor_b),
            ("localAxis", self.local_axis),
            ("target", self.target),
        ];
        vectors.iter().try_for_each(|(key, vector)| vector.unwrap_or_default().check(key, 2))?;
        check::finite("referenceAngle", self.reference_angle.unwrap_or(0.0))?;
        check::not_negative("length", self.length.unwrap_or(0.0))?;
        check::not_negative("maxForce", self.max_force.unwrap_or(0.0))?;
        check::not_negative("breakForce", self.break_force.unwrap_or(0.0))?;
        if let Some([low, high]) = self.limits {
            let rule = if self.takes("length") { check::not_negative } else { check::finite };
            check::each("limits", &[low, high], rule)?;
            let rule = format!("at least limits[0], which is {}", Number(low));
            check::that("limits[1]", high, high >= low, &rule)?;
        }
        if let Some(JointSpring { frequency, damping_ratio }) = self.spring {
            check::positive("spring.frequency", frequency)?;
            check::not_negative("spring.dampingRatio", damping_ratio)?;
        }
        let Some(motor) = self.motor else { return Ok(()) };
        let key = if self.takes("motor.maxForce") { "motor.maxForce" } else { "motor.maxTorque" };
        let strength = motor.max_torque.or(motor.max_force);
        check::not_negative(key, strength.ok_or_else(|| Error::invalid("is required").at(key))?)?;
        check::finite("motor.speed", motor.speed)
    }

    fn check_keys(&self) -> Result<()> {
        let is_mouse = self.kind == JointKind::Mouse;
        let motor = self.motor.unwrap_or(Motor { speed: 0.0, max_torque: None, max_force: None });
        let given = [
            ("a", is_mouse && self.a.is_some()),
            ("localAnchorA", is_mouse && self.local_anchor_a.is_some()),
            ("localAxis", !self.takes("axis") && self.local_axis.is_some()),
            ("anchor", self.anchor.is_some()),
            ("anchorA", self.anchor_a.is_some()),
            ("anchorB", self.anchor_b.is_some()),
            ("axis", self.axis.is_some()),
            ("referenceAngle", self.reference_angle.is_some()),
            ("length", self.length.is_some()),
            ("target", self.target.is_some()),
            ("limits", self.limits.is_some()),
            ("motor", self.motor.is_some()),
            ("motor.maxTorque", motor.max_torque.is_some()),
            ("motor.maxForce", motor.max_force.is_some()),
            ("maxForce", self.max_force.is_some()),
        ];
        let Some((key, _)) = given.iter().find(|(key, is_given)| *is_given && !self.takes(key))
        else {
            return Ok(());
        };
        let (name, keys) = (self.kind.definition().name, self.kind.definition().keys.join(", "));
        Err(Error::invalid(format!("is not for a {name} joint, which takes {keys}")).at(key))
    }
}
