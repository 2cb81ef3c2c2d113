//! A uniform magnetic field, and the way that any magnetic field turns a charge.

use super::ForceId;
use super::law::{Block, FieldKind, Law};
use crate::describe::description;
use crate::error::{Error, Result};
use crate::math::{Coords, Vector, check};
use glam::DVec3;
use serde::de::{SeqAccess, Visitor, value::SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

description! {
    /// a = q·v×B / m, with the same B everywhere. It never changes a speed.
    pub struct Magnetic {
        /// The force's id. Only a scene may choose it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<ForceId>,
        /// Any text. A slider or an arrow knows the force by it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// B: a number in 2D, and a vector in 3D.
        pub field: MagneticField,
    }
}

/// The value of a uniform magnetic field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum MagneticField {
    /// In 2D: its strength along +z, out of the plane.
    Across(f64),
    /// In 3D: the vector.
    Vector(Coords),
}

impl From<f64> for MagneticField {
    fn from(strength: f64) -> Self {
        Self::Across(strength)
    }
}

impl From<DVec3> for MagneticField {
    fn from(field: DVec3) -> Self {
        Self::Vector(field.into())
    }
}

impl<'de> Deserialize<'de> for MagneticField {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrVector;

        impl<'de> Visitor<'de> for NumberOrVector {
            type Value = MagneticField;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a number in 2D, or an array of 3 numbers in 3D")
            }

            fn visit_f64<E>(self, strength: f64) -> Result<MagneticField, E> {
                Ok(strength.into())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<MagneticField, A::Error> {
                Coords::deserialize(SeqAccessDeserializer::new(numbers)).map(MagneticField::Vector)
            }
        }

        deserializer.deserialize_any(NumberOrVector)
    }
}

impl Magnetic {
    /// A uniform `field`: a number in 2D, and a [`DVec3`] in 3D.
    pub fn new(field: impl Into<MagneticField>) -> Self {
        Self { id: None, name: None, field: field.into() }
    }

    fn vector(&self) -> DVec3 {
        match self.field {
            MagneticField::Across(strength) => DVec3::Z * strength,
            MagneticField::Vector(field) => field.to(),
        }
    }
}

impl Law for Magnetic {
    fn check(&self, dimensions: usize) -> Result<()> {
        match (self.field, dimensions) {
            (MagneticField::Across(strength), 2) => check::finite("field", strength),
            (MagneticField::Vector(field), 3) => field.check("field", 3),
            (_, 2) => {
                Err(Error::invalid("must be a number in a 2D scene: the field along +z")
                    .at("field"))
            }
            _ => Err(Error::invalid("must be an array of 3 numbers in a 3D scene").at("field")),
        }
    }

    fn accelerate_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &[V], out: &mut [V]) {
        add_lorentz_acceleration(block, velocities, out, &|_| self.vector());
    }

    fn kick_by_velocity<V: Vector>(&self, block: &Block<V>, velocities: &mut [V], duration: f64) {
        boris_rotate(block, velocities, duration, &|_| self.vector());
    }

    fn field_kind(&self) -> Option<FieldKind> {
        Some(FieldKind::Magnetic)
    }

    fn field(&self, _: DVec3) -> DVec3 {
        self.vector()
    }
}

/// B at a position.
type FieldAt<'a> = &'a dyn Fn(DVec3) -> DVec3;

/// The place in the block of each charged body, and its q·B / m.
fn gyrofrequencies<V: Vector>(
    block: &Block<V>,
    field: FieldAt,
) -> impl Iterator<Item = (usize, DVec3)> {
    let charges = block.bodies.charges.values().map_or(&[][..], |charges| &charges[block.rows()]);
    charges.iter().enumerate().filter(|(_, charge)| **charge != 0.0).map(move |(at, charge)| {
        (at, field(block.positions[at].to_3d()) * (charge / block.bodies.masses[block.first + at]))
    })
}

/// Adds q·v×B / m.
#[inline(never)]
pub(super) fn add_lorentz_acceleration<V: Vector>(
    block: &Block<V>,
    velocities: &[V],
    out: &mut [V],
    field: FieldAt,
) {
    for (at, gyrofrequency) in gyrofrequencies(block, field) {
        out[at] += V::from_3d(velocities[at].to_3d().cross(gyrofrequency));
    }
}

/// Rotates each velocity about B (Boris 1970), which keeps its length at any `duration`.
pub(super) fn boris_rotate<V: Vector>(
    block: &Block<V>,
    velocities: &mut [V],
    duration: f64,
    field: FieldAt,
) {
    for (at, gyrofrequency) in gyrofrequencies(block, field) {
        let (velocity, half) = (velocities[at].to_3d(), gyrofrequency * (0.5 * duration));
        let halfway = velocity + velocity.cross(half);
        let whole = half * (2.0 / (1.0 + half.length_squared()));
        velocities[at] = V::from_3d(velocity + halfway.cross(whole));
    }
}
