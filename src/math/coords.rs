//! A vector as scenes write it, before the number of dimensions is known.

use super::{Vector, check};
use crate::error::{Error, Result};
use glam::DVec3;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// A vector in a description of a body, a force or a scene.
///
/// Descriptions learn their number of dimensions when they are loaded, so they hold vectors in
/// this form. Make one from a glam vector or an array. The default is zero in any dimension.
///
/// ```
/// use starwheel::{Coords, DVec2, dvec2};
///
/// let position = Coords::from([3.0, 4.0]);
/// assert_eq!(position.to::<DVec2>(), dvec2(3.0, 4.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coords {
    values: [f64; 3],
    /// How many numbers were given; 0 for the default.
    len: usize,
}

impl Coords {
    /// The vector in the space of `V`.
    #[inline]
    pub fn to<V: Vector>(self) -> V {
        V::from_fn(|axis| self.values[axis])
    }

    /// The numbers that were given.
    pub fn as_slice(&self) -> &[f64] {
        &self.values[..self.len]
    }

    /// Whether every component is zero.
    pub fn is_zero(&self) -> bool {
        self.values == [0.0; 3]
    }

    /// The first `dimensions` components of `vector`.
    pub(crate) fn from_3d(vector: DVec3, dimensions: usize) -> Self {
        let z = if dimensions == 3 { vector.z } else { 0.0 };
        Self { values: [vector.x, vector.y, z], len: dimensions }
    }

    /// Whether this is the default, which scenes leave out.
    pub(crate) fn is_unset(&self) -> bool {
        self.len == 0
    }

    /// Refuses a vector of another dimension, or with a number out of range.
    pub(crate) fn check(&self, key: &str, dimensions: usize) -> Result<()> {
        if self.len != 0 && self.len != dimensions {
            let problem = format!(
                "must have {dimensions} numbers in a {dimensions}D scene, got {}",
                self.len
            );
            return Err(Error::invalid(problem).at(key));
        }
        check::all_finite(key, self.as_slice())
    }
}

impl<V: Vector> From<V> for Coords {
    fn from(vector: V) -> Self {
        Self::from_3d(vector.to_3d(), V::DIM)
    }
}

impl From<[f64; 2]> for Coords {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { values: [x, y, 0.0], len: 2 }
    }
}

impl From<[f64; 3]> for Coords {
    fn from(values: [f64; 3]) -> Self {
        Self { values, len: 3 }
    }
}

crate::describe::settable_from!(Coords: glam::DVec2, DVec3, [f64; 2], [f64; 3]);

impl Serialize for Coords {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_slice().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Coords {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(CoordsVisitor)
    }
}

struct CoordsVisitor;

impl<'de> Visitor<'de> for CoordsVisitor {
    type Value = Coords;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of 2 or 3 numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Coords, A::Error> {
        let mut coords = Coords::default();
        while let Some(number) = numbers.next_element()? {
            let Some(slot) = coords.values.get_mut(coords.len) else {
                return Err(de::Error::custom("must be an array of 2 or 3 numbers, got more"));
            };
            *slot = number;
            coords.len += 1;
        }
        if coords.len < 2 {
            return Err(de::Error::invalid_length(coords.len, &self));
        }
        Ok(coords)
    }
}

#[cfg(all(feature = "schema", not(target_arch = "wasm32")))]
impl schemars::JsonSchema for Coords {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Vector".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "One number for each dimension.",
            "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 3
        })
    }
}
