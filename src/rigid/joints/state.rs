//! A joint as a simulation holds it: in its bodies' own frames, with its forces.

use super::equations::{Ends, Equations, Law, ROLES};
use super::{Joint, JointKind, JointSpring, Motor};
use crate::bodies::{BodyId, JointId, needs_mass};
use crate::error::{Error, Result};
use crate::geometry::planar::Pose;
use crate::limits::MAX_NUMBER;
use crate::math::Coords;
use crate::rigid::Store;
use glam::{DVec2, DVec3};

/// The fields that every step reads come first, so that they share cache lines.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct JointState {
    /// The indices of its bodies in the world.
    pub(in crate::rigid) bodies: [u32; 2],
    pub kind: JointKind,
    pub collide: bool,
    pub id: JointId,
    /// On `b`, as a mean over the last step.
    pub force: DVec2,
    pub(in crate::rigid) lever_lengths: [f64; 2],
    pub break_force: Option<f64>,
    pub motor: Option<Motor>,
    /// The anchors, from the centres of mass.
    pub(in crate::rigid) levers: [DVec2; 2],
    /// The force of each of its equations at the end of the last step, for warm starting.
    pub(in crate::rigid) forces: [f64; ROLES],
    pub torque: f64,

    pub a: Option<BodyId>,
    pub b: BodyId,
    /// In the frames of the bodies' shapes. For a mouse joint the first is its target.
    pub anchors: [DVec2; 2],
    /// A unit vector in the frame of `a`.
    pub axis: DVec2,
    pub reference_angle: f64,
    pub length: f64,
    pub limits: Option<[f64; 2]>,
    pub spring: Option<JointSpring>,
    pub max_force: Option<f64>,
    name: Option<String>,
}

/// The frame and the orientation of a body's shape, or of the world.
fn frame(store: &Store, row: Option<usize>) -> (Pose, f64) {
    row.map_or((Pose::IDENTITY, 0.0), |row| (store.pose(row), *store.orientations.get(row)))
}

fn row_of(store: &Store, key: &str, id: BodyId) -> Result<usize> {
    let row = store.ids.index_of(id).map_err(|error| error.at(key))?;
    if store.masses[row] == 0.0 && !store.fixed.get(row) { Err(needs_mass(key)) } else { Ok(row) }
}

impl JointState {
    /// Checks a joint, and fixes it to its bodies where they are now.
    pub(super) fn new(id: JointId, joint: &Joint, store: &Store) -> Result<Self> {
        joint.check()?;
        let row_a = joint.a.map(|id| row_of(store, "a", id)).transpose()?;
        let (a, angle_a) = frame(store, row_a);
        let (b, angle_b) = frame(store, Some(row_of(store, "b", joint.b)?));
        let in_frame = |pose: Pose, point: DVec2| pose.unrotate(point - pose.position);
        let local = |pose: Pose, world: Option<Coords>, local: Option<Coords>| {
            world.map(|point| in_frame(pose, point.to())).or(local.map(Coords::to))
        };
        let on_a = match joint.kind {
            JointKind::Mouse => joint.target.map(Coords::to),
            _ => local(a, joint.anchor.or(joint.anchor_a), joint.local_anchor_a),
        };
        let on_b =
            local(b, joint.anchor.or(joint.anchor_b), joint.local_anchor_b).unwrap_or_default();
        let on_a = match on_a {
            Some(anchor) => anchor,
            None if !joint.takes("anchorA") => in_frame(a, b.transform(on_b)),
            None if joint.a.is_some() => DVec2::ZERO,
            None => return Err(Error::invalid("is required without a body a").at("anchorA")),
        };
        let axis =
            joint.axis.map(|axis| a.unrotate(axis.to())).or(joint.local_axis.map(Coords::to));
        let axis = match axis.and_then(unit) {
            None if joint.takes("axis") => {
                return Err(Error::invalid("is required, and must not be zero").at("axis"));
            }
            axis => axis.unwrap_or(DVec2::X),
        };
        let length = joint.length.unwrap_or(a.transform(on_a).distance(b.transform(on_b)));
        let longest = joint.limits.map_or(length, |[_, high]| high);
        if joint.takes("length") && longest == 0.0 && joint.spring.is_none() {
            let problem = "must be more than 0; to hold two points together, use a revolute joint";
            return Err(Error::invalid(problem).at(if joint.limits.is_some() {
                "limits[1]"
            } else {
                "length"
            }));
        }
        let reference_angle = joint.reference_angle.unwrap_or(angle_b - angle_a);
        // A saved joint is read like one that a user wrote, so these have the same limit.
        let derived = [
            ("anchor", on_a.abs().max(on_b.abs()).max_element()),
            ("anchorA", on_a.abs().max_element()),
            ("anchorB", on_b.abs().max_element()),
            ("length", length),
            ("referenceAngle", reference_angle.abs()),
        ];
        if let Some((key, _)) =
            derived.iter().find(|(key, of)| *of > MAX_NUMBER && joint.takes(key))
        {
            let problem = "would be more than 1e60 in the frames of the joint's bodies";
            return Err(Error::invalid(problem).at(key));
        }
        Ok(Self {
            bodies: [0; 2],
            kind: joint.kind,
            collide: joint.collide,
            id,
            force: DVec2::ZERO,
            lever_lengths: [0.0; 2],
            break_force: joint.break_force,
            motor: joint.motor,
            levers: [DVec2::ZERO; 2],
            forces: [0.0; ROLES],
            torque: 0.0,
            a: joint.a,
            b: joint.b,
            anchors: [on_a, on_b],
            axis,
            reference_angle,
            length,
            limits: joint.limits,
            spring: joint.spring,
            max_force: joint.max_force,
            name: joint.name.clone(),
        })
    }

    /// Its description, in its bodies' frames.
    pub fn describe(&self) -> Joint {
        let plain = Joint::new(self.kind, self.b);
        let first_anchor = Some(self.anchors[0].into());
        Joint {
            id: Some(self.id),
            name: self.name.clone(),
            a: self.a,
            local_anchor_a: first_anchor.filter(|_| !plain.takes("target")),
            target: first_anchor.filter(|_| plain.takes("target")),
            local_anchor_b: Some(self.anchors[1].into()),
            local_axis: plain.takes("axis").then(|| self.axis.into()),
            reference_angle: plain.takes("referenceAngle").then_some(self.reference_angle),
            length: plain.takes("length").then_some(self.length),
            limits: self.limits,
            motor: self.motor,
            spring: self.spring,
            max_force: self.max_force,
            collide: self.collide,
            break_force: self.break_force,
            ..plain
        }
    }

    /// Its description, with its present angle, travel and force.
    pub fn read(&self, store: &Store) -> Joint {
        let (joint, ends) = (self.describe(), self.ends_now(store));
        let travel = joint.takes("axis").then(|| ends.along(self.axis));
        Joint {
            angle: joint.reference_angle.map(|_| ends.angle().value),
            translation: travel.or(joint.length.map(|_| ends.distance())).map(|of| of.value),
            force: Some((self.force + 0.0).into()),
            torque: Some(self.torque + 0.0),
            ..joint
        }
    }

    /// The energy in its spring. A mouse joint is outside the scene, and has none.
    pub fn spring_energy(&self, store: &Store) -> f64 {
        if self.spring.is_none() || self.kind == JointKind::Mouse {
            return 0.0;
        }
        let mut equations = Equations::default();
        equations.append(self, &self.ends_now(store), false);
        let energies = equations.list.iter().map(|equation| match equation.law {
            Law::Spring { stiffness, .. } => {
                0.5 * stiffness * equation.coordinate.value * equation.coordinate.value
            }
            _ => 0.0,
        });
        energies.sum()
    }

    /// The rows of its bodies, which must both exist. The world has none.
    pub fn rows(&self, store: &Store) -> [Option<usize>; 2] {
        [self.a, Some(self.b)].map(|id| store.ids.find(id?))
    }

    fn ends_now(&self, store: &Store) -> Ends {
        let (rows, mut joint) = (self.rows(store), self.clone());
        let frames = [0, 1].map(|end| {
            let (pose, angle) = frame(store, rows[end]);
            let center = rows[end].map_or(DVec2::ZERO, |row| store.local_center(row));
            joint.levers[end] = self.anchors[end] - center;
            (Pose { position: pose.transform(center), ..pose }, angle)
        });
        let inverse_mass = |row: usize| {
            let angular = if store.can_turn(row) { store.inertia(row).recip() } else { 0.0 };
            DVec2::splat(store.masses[row].recip()).extend(angular)
        };
        let movable = rows.map(|row| row.filter(|&row| !store.fixed.get(row)));
        Ends::new(&joint, frames, movable.map(|row| row.map_or(DVec3::ZERO, inverse_mass)))
    }

    pub(super) fn has_bodies(&self, store: &Store) -> bool {
        self.a.into_iter().chain([self.b]).all(|id| store.ids.find(id).is_some())
    }

    /// Whether it holds its two anchors together.
    pub(in crate::rigid) fn has_pin(&self) -> bool {
        self.kind.definition().has_pin
    }

    /// Whether that is all it does.
    pub(in crate::rigid) fn is_only_a_pin(&self) -> bool {
        self.kind == JointKind::Revolute
            && (self.limits.is_none() && self.motor.is_none() && self.spring.is_none())
    }

    #[inline]
    pub(in crate::rigid) fn is_driving(&self) -> bool {
        self.motor.is_some_and(|motor| motor.speed != 0.0)
    }

    /// The length of a distance joint when it is taut.
    #[inline]
    pub(in crate::rigid) fn rod_length(&self) -> Option<f64> {
        let taut = || self.limits.map_or(self.length, |[_, high]| high);
        (self.kind == JointKind::Distance && self.spring.is_none()).then(taut)
    }
}

/// The unit vector along `vector`. One that already is stays as it is, so a saved axis reads back
/// exactly.
fn unit(vector: DVec2) -> Option<DVec2> {
    if (vector.length_squared() - 1.0).abs() < 1e-14 {
        return Some(vector);
    }
    (vector / vector.abs().max_element()).try_normalize()
}
