//! What a body has only in a rigid scene.

use super::figure::{MassProperties, Pose};
use super::shape::Solid;
use super::{Bodies, Body, Shape, needs_mass};
use crate::error::{Error, Result};
use crate::math::{Coords, Vector, check};
use glam::DVec2;
use std::sync::Arc;

/// A body's settings for the rigid model. [`Body`] says what each means.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct RigidTraits {
    pub inertia: Option<f64>,
    pub fixed_rotation: bool,
    pub torque: f64,
    pub angular_damping: f64,
    pub rolling_resistance: f64,
    pub surface_speed: f64,
    pub one_way: Option<Coords>,
}

/// Whether a body of a rigid scene needs to be stepped.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Activity {
    /// It was added or changed since the last step.
    Edited,
    /// It is stepped, and has been nearly still for this long.
    Awake { still_for: f64 },
    /// It stays as it is while the forces give it this acceleration, and nothing disturbs it.
    Asleep { acceleration: DVec2 },
}

impl Body {
    /// Its solid and its mass. It refuses what a scene that `is_rigid`, or is not, cannot have.
    pub(crate) fn solid_and_mass(&self, is_rigid: bool) -> Result<(Option<Arc<Solid>>, f64)> {
        if !is_rigid && let Some(key) = self.rigid_key() {
            return Err(needs_rigid(key));
        }
        self.check_can_walk()?;
        let at_shape = |error: Error| error.at("shape");
        let solid = self.shape.as_ref().map(Solid::new).transpose().map_err(at_shape)?;
        if let Some(mask @ Solid::Mask(_)) = solid.as_ref().filter(|_| is_rigid) {
            mask.parts().map_err(at_shape)?;
        }
        let by_density = |density| {
            mass_by_density(density, MassProperties::of_body(self.radius, solid.as_ref()))
        };
        let mass = self.density.map_or(Ok(self.mass), by_density)?;
        Ok((solid.map(Arc::new), mass))
    }

    /// The first key that is set and that only a rigid scene can have.
    fn rigid_key(&self) -> Option<&'static str> {
        let keys = [
            ("orientation", self.orientation != 0.0),
            ("angularVelocity", self.angular_velocity != 0.0),
            ("density", self.density.is_some()),
            ("inertia", self.inertia.is_some()),
            ("fixedRotation", self.fixed_rotation),
            ("torque", self.torque != 0.0),
            ("angularDamping", self.angular_damping != 0.0),
            ("rollingResistance", self.rolling_resistance != 0.0),
            ("surfaceSpeed", self.surface_speed != 0.0),
            ("oneWay", self.one_way.is_some()),
            ("ignore", !self.ignore.is_empty()),
            ("character", self.character.is_some()),
            ("walk", self.walk != 0.0),
            ("shape", self.shape.as_ref().is_some_and(Shape::is_figure)),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }

    pub(super) fn check_rigid_keys(&self) -> Result<()> {
        check::finite("orientation", self.orientation)?;
        check::finite("angularVelocity", self.angular_velocity)?;
        check::positive("density", self.density.unwrap_or(1.0))?;
        check::positive("inertia", self.inertia.unwrap_or(1.0))?;
        check::finite("torque", self.torque)?;
        check::not_negative("angularDamping", self.angular_damping)?;
        check::not_negative("rollingResistance", self.rolling_resistance)?;
        check::finite("surfaceSpeed", self.surface_speed)?;
        if self.density.is_some() && self.mass != 1.0 {
            let problem = "cannot be given with a mass; keep one of them";
            return Err(Error::invalid(problem).at("density"));
        }
        if self.mass == 0.0 && self.torque != 0.0 {
            return Err(needs_mass("torque"));
        }
        match self.one_way {
            Some(side) if side.is_zero() => Err(Error::invalid("must not be zero").at("oneWay")),
            side => side.unwrap_or_default().check("oneWay", 2),
        }
    }
}

/// The error for a `key` in a scene that is not rigid.
pub(crate) fn needs_rigid(key: &str) -> Error {
    Error::invalid("needs bodies that turn; add \"rigid\": {} to the scene").at(key)
}

/// The mass of a shape of `density`.
fn mass_by_density(density: f64, shape: MassProperties) -> Result<f64> {
    if shape.area == 0.0 {
        return Err(Error::invalid("needs a shape that has an area; give a mass").at("density"));
    }
    let mass = density * shape.area;
    check::positive("density times area", mass).map(|()| mass)
}

impl<V: Vector> Bodies<V> {
    pub fn mass_properties(&self, row: usize) -> MassProperties {
        MassProperties::of_body(*self.radii.get(row), self.solids.get(row).as_deref())
    }

    /// The moment of inertia about the centre of mass.
    pub fn inertia(&self, row: usize) -> f64 {
        let of_shape = || self.masses[row] * self.mass_properties(row).unit_inertia;
        self.rigid_traits.get(row).inertia.unwrap_or_else(of_shape)
    }

    /// Whether torques and impulses change the body's angular velocity.
    pub fn can_turn(&self, row: usize) -> bool {
        !(*self.fixed.get(row) || self.rigid_traits.get(row).fixed_rotation)
            && self.characters.get(row).is_none()
            && self.masses[row] > 0.0
            && self.inertia(row).is_normal()
    }

    /// The point that the body turns about, in its own frame.
    pub fn local_center(&self, row: usize) -> DVec2 {
        if *self.fixed.get(row) { DVec2::ZERO } else { self.mass_properties(row).centroid }
    }

    /// Has the next step look at a body afresh, and wake it and whatever it touches.
    #[inline]
    pub fn mark_edited(&mut self, row: usize) {
        if let Some(activities) = self.activities.values_mut() {
            activities[row] = Activity::Edited;
        }
        self.log_if_still(row);
    }

    /// The orientation `lag` of the way back to the one before the last step of `advance`.
    pub fn orientation_between(&self, row: usize, lag: f64) -> f64 {
        let now = *self.orientations.get(row);
        self.previous_orientations.get(row).map_or(now, |previous| now + (previous - now) * lag)
    }

    pub(super) fn write_rigid_keys(&mut self, row: usize, body: &Body) -> Result<()> {
        let count = self.len();
        if *self.orientations.get(row) != body.orientation {
            // It has turned in one jump, which interpolation must not smear.
            self.previous_orientations.set(row, None, count)?;
        }
        self.orientations.set(row, body.orientation, count)?;
        self.angular_velocities.set(row, body.angular_velocity, count)?;
        self.mark_edited(row);
        let traits = RigidTraits {
            inertia: body.inertia,
            fixed_rotation: body.fixed_rotation,
            torque: body.torque,
            angular_damping: body.angular_damping,
            rolling_resistance: body.rolling_resistance,
            surface_speed: body.surface_speed,
            one_way: body.one_way,
        };
        self.rigid_traits.set(row, traits, count)?;
        self.write_character_keys(row, body)
    }

    /// A body with the rigid keys of a row, and no others.
    pub(super) fn rigid_keys(&self, row: usize) -> Body {
        let traits = self.rigid_traits.get(row);
        Body {
            orientation: *self.orientations.get(row),
            angular_velocity: *self.angular_velocities.get(row),
            inertia: traits.inertia,
            fixed_rotation: traits.fixed_rotation,
            torque: traits.torque,
            angular_damping: traits.angular_damping,
            rolling_resistance: traits.rolling_resistance,
            surface_speed: traits.surface_speed,
            one_way: traits.one_way,
            ..self.character_keys(row)
        }
    }
}

impl Bodies<DVec2> {
    /// The frame of a body's shape.
    pub fn pose(&self, row: usize) -> Pose {
        Pose::new(self.positions[row], *self.orientations.get(row))
    }

    /// The point that the body turns about, in the world.
    pub fn center(&self, row: usize) -> DVec2 {
        self.pose(row).transform(self.local_center(row))
    }
}
