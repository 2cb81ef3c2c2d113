//! The magnetic field of a straight current.

use super::law::{Block, FieldKind, Law, Place};
use super::{ForceId, magnetic};
use crate::describe::description;
use crate::error::Result;
use crate::math::{Coords, Vector, check};
use glam::DVec3;

description! {
    /// A current along +z, circled by B = constant·current·r / (r² + softening²) by the
    /// right-hand rule. B lies in the xy plane, so it bends paths in 3D only.
    pub struct Wire {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// A point on the wire.
        #[serde(default, skip_serializing_if = "Coords::is_unset")]
        pub position: Coords,
        /// Charge per unit of time, along +z.
        pub current: f64,
        /// μ₀ / 2π in the scene's units.
        #[serde(default = "crate::describe::one")]
        pub constant: f64,
        /// The radius inside which the field falls to zero.
        #[serde(default)]
        pub softening: f64,
    }
}

impl Wire {
    /// A thin wire through `position`.
    pub fn new(position: impl Into<Coords>, current: f64) -> Self {
        Self {
            id: None,
            name: None,
            position: position.into(),
            current,
            constant: 1.0,
            softening: 0.0,
        }
    }

    fn field_at(&self, point: DVec3) -> DVec3 {
        self.field(point - self.position.to::<DVec3>())
    }
}

impl Law for Wire {
    fn check(&self, dimensions: usize) -> Result<()> {
        self.position.check("position", dimensions)?;
        check::finite("current", self.current)?;
        check::finite("constant", self.constant)?;
        check::not_negative("softening", self.softening)
    }

    fn anchor(&self) -> Option<Place> {
        Some((Some(self.position), None))
    }

    fn accelerate_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &[V], out: &mut [V]) {
        if V::DIM == 3 {
            magnetic::add_lorentz_acceleration(block, velocities, out, &|point| {
                self.field_at(point)
            });
        }
    }

    fn kick_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &mut [V], duration: f64) {
        if V::DIM == 3 {
            magnetic::boris_rotate(block, velocities, duration, &|point| self.field_at(point));
        }
    }

    fn field_kind(&self) -> Option<FieldKind> {
        Some(FieldKind::Magnetic)
    }

    fn field(&self, offset: DVec3) -> DVec3 {
        let around = DVec3::Z.cross(offset);
        let s2 = around.length_squared() + self.softening * self.softening;
        if s2 > 0.0 { around / s2 * (self.constant * self.current) } else { DVec3::ZERO }
    }
}
