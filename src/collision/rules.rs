//! A scene's rules for walls and for contacts.

use crate::describe::{description, is_default, settable_from};
use crate::error::{Error, Number, Result};
use crate::math::{Coords, Vector, check};
use glam::DVec3;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

const DEFAULT_RESTITUTION: f64 = 0.9;

description! {
    /// A box around the scene.
    ///
    /// ```
    /// use starwheel::collision::{Bounds, Edge, Sides};
    ///
    /// let court = Bounds::new([0.0, 0.0], [16.0, 9.0]).restitution(1.0);
    /// let with_a_drain = court.edge(Sides::default().min_y(Edge::Remove));
    /// ```
    #[serde(expecting = "an object")]
    pub struct Bounds {
        /// The corner with the least coordinates.
        pub min: Coords,
        /// The opposite corner.
        pub max: Coords,
        /// What the sides do to a body.
        #[serde(default)]
        pub edge: Edges,
        /// The share of closing speed kept in a bounce off a wall, from 0 to 1. A body's own
        /// `restitution` is combined with it by `collisions.restitutionCombine`.
        #[serde(default = "default_restitution")]
        pub restitution: f64,
        /// The coefficient of friction of the walls.
        #[serde(default)]
        pub friction: f64,
    }
}

fn default_restitution() -> f64 {
    DEFAULT_RESTITUTION
}

impl Bounds {
    /// Walls that bounce, between two corners.
    pub fn new(min: impl Into<Coords>, max: impl Into<Coords>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self { min, max, edge: Edges::default(), restitution: DEFAULT_RESTITUTION, friction: 0.0 }
    }

    /// The width of each axis that wraps both ways, and 0 for the others.
    #[inline(never)]
    pub(crate) fn period<V: Vector>(&self) -> V {
        let size = self.max.to::<V>() - self.min.to();
        let wraps = |axis| [0, 1].map(|end| self.edge.side(axis, end)) == [Edge::Wrap; 2];
        V::from_fn(|axis| if wraps(axis) { size[axis] } else { 0.0 })
    }

    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        self.min.check("min", dimensions)?;
        self.max.check("max", dimensions)?;
        let (min, max) = (self.min.to::<DVec3>(), self.max.to::<DVec3>());
        if let Some(axis) = (0..dimensions).find(|&axis| max[axis] <= min[axis]) {
            let (least, got) = (Number(min[axis]), Number(max[axis]));
            let problem = format!("must be more than min[{axis}], which is {least}, got {got}");
            return Err(Error::invalid(problem).at_item("max", axis));
        }
        if let Edges::Each(sides) = self.edge
            && dimensions == 2
            && sides.min_z.or(sides.max_z).is_some()
        {
            let side = if sides.min_z.is_some() { "edge.minZ" } else { "edge.maxZ" };
            return Err(Error::invalid("needs a 3D scene; leave it out").at(side));
        }
        check::fraction("restitution", self.restitution)?;
        check::not_negative("friction", self.friction)
    }
}

/// What one side of the [`Bounds`] does to a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Edge {
    /// Turns it back when its surface arrives. Fixed bodies pass.
    #[default]
    Bounce,
    /// Carries it to the opposite side when its centre crosses.
    Wrap,
    /// Removes it when its centre crosses.
    Remove,
    /// Nothing.
    Open,
}

description! {
    /// A choice for each side of the [`Bounds`]. Those left out bounce.
    #[derive(Copy, Default)]
    #[serde(default, expecting = "an object")]
    pub struct Sides {
        /// The side with the least x.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub min_x: Option<Edge>,
        /// The side with the greatest x.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub max_x: Option<Edge>,
        /// The side with the least y.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub min_y: Option<Edge>,
        /// The side with the greatest y.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub max_y: Option<Edge>,
        /// The side with the least z.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub min_z: Option<Edge>,
        /// The side with the greatest z.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub max_z: Option<Edge>,
    }
}

/// What the sides of the [`Bounds`] do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Edges {
    /// The same on every side.
    All(Edge),
    /// A choice for each side.
    Each(Sides),
}

impl Edges {
    /// What the side at the least (`end` 0) or the greatest (`end` 1) coordinate of `axis` does.
    #[inline(never)]
    pub fn side(&self, axis: usize, end: usize) -> Edge {
        match *self {
            Self::All(edge) => edge,
            Self::Each(Sides { min_x, max_x, min_y, max_y, min_z, max_z }) => {
                [[min_x, max_x], [min_y, max_y], [min_z, max_z]][axis][end].unwrap_or_default()
            }
        }
    }
}

impl Default for Edges {
    fn default() -> Self {
        Self::All(Edge::default())
    }
}

impl From<Edge> for Edges {
    fn from(edge: Edge) -> Self {
        Self::All(edge)
    }
}

impl From<Sides> for Edges {
    fn from(sides: Sides) -> Self {
        Self::Each(sides)
    }
}

settable_from!(Edges: Edge, Sides);

/// By hand, because a derived untagged enum would not say which word or key was wrong.
impl<'de> Deserialize<'de> for Edges {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WordOrSides;

        impl<'de> Visitor<'de> for WordOrSides {
            type Value = Edges;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a word such as \"wrap\", or an object of sides")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Edges, E> {
                Edge::deserialize(StrDeserializer::new(word)).map(Edges::All)
            }

            fn visit_map<A: MapAccess<'de>>(self, sides: A) -> Result<Edges, A::Error> {
                Sides::deserialize(MapAccessDeserializer::new(sides)).map(Edges::Each)
            }
        }

        deserializer.deserialize_any(WordOrSides)
    }
}

description! {
    /// What bodies do when they meet.
    ///
    /// ```
    /// use starwheel::collision::{Collisions, Response};
    ///
    /// let sand = Collisions::new().restitution(0.1).friction(0.6);
    /// let dust = Collisions::new().response(Response::Merge);
    /// ```
    #[serde(default, expecting = "an object")]
    pub struct Collisions {
        /// Whether they bounce, merge or only report.
        pub response: Response,
        /// The share of closing speed kept in a bounce between bodies, from 0 to 1, for each body
        /// that sets none. It does not reach the walls, which have their own in `bounds`.
        pub restitution: f64,
        /// How the restitutions of two bodies, or of a body and a wall, make that of their contact.
        #[serde(skip_serializing_if = "is_default")]
        pub restitution_combine: CombineRule,
        /// The coefficient of friction.
        pub friction: f64,
    }
}

impl Default for Collisions {
    fn default() -> Self {
        Self {
            response: Response::Bounce,
            restitution: DEFAULT_RESTITUTION,
            restitution_combine: CombineRule::Max,
            friction: 0.0,
        }
    }
}

impl Collisions {
    /// Bounces that keep 0.9 of the closing speed, with no friction.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::fraction("restitution", self.restitution)?;
        check::not_negative("friction", self.friction)
    }
}

/// How the values of a contact's two sides make one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum CombineRule {
    /// The greater.
    #[default]
    Max,
    /// The lesser.
    Min,
    /// Half their sum.
    Mean,
    /// Their product.
    Product,
}

impl CombineRule {
    #[inline]
    pub(crate) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Max => {
                if a > b {
                    a
                } else {
                    b
                }
            }
            Self::Min => {
                if a < b {
                    a
                } else {
                    b
                }
            }
            Self::Mean => 0.5 * (a + b),
            Self::Product => a * b,
        }
    }
}

/// What two bodies do when they meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Response {
    /// They push each other apart.
    #[default]
    Bounce,
    /// They become one body, with their mass, momentum, charge, and area or volume.
    Merge,
    /// They pass through each other, and only the events tell of it.
    Report,
}
