//! The descriptions of polygons, capsules, chains and compounds.

use super::polygon;
use crate::bodies::Shape;
use crate::describe::{description, is_default};
use crate::error::{Error, Result};
use crate::limits::{MAX_PARTS, MAX_POLYGON_POINTS};
use crate::math::{Coords, check};
use std::ops::RangeInclusive;

description! {
    /// A polygon, convex or not.
    pub struct Polygon {
        /// Its corners, in either winding, relative to the body's position.
        pub points: Vec<Coords>,
    }
}

description! {
    /// Everything within `radius` of a line.
    pub struct Capsule {
        /// One end of the line, relative to the body's position.
        pub from: Coords,
        /// The other end.
        pub to: Coords,
        /// Half its thickness.
        pub radius: f64,
    }
}

description! {
    /// A line through several points, solid from both sides and smooth at its joins.
    pub struct Chain {
        /// The points, relative to the body's position.
        pub points: Vec<Coords>,
        /// Whether the last point is joined to the first.
        #[serde(default, skip_serializing_if = "is_default")]
        pub closed: bool,
    }
}

description! {
    /// Several shapes that move as one.
    pub struct Compound {
        /// The shapes. Where they overlap, their mass counts twice.
        pub parts: Vec<Part>,
    }
}

description! {
    /// One shape of a compound.
    #[derive(Default)]
    #[serde(default)]
    pub struct Part {
        /// The radius of its circle.
        #[serde(skip_serializing_if = "is_default")]
        pub radius: f64,
        /// An outline to have instead of a radius. It cannot be another compound.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub shape: Option<Shape>,
        /// Where it is, relative to the body's position.
        #[serde(skip_serializing_if = "Coords::is_unset")]
        pub offset: Coords,
        /// How far it is turned, in radians counter-clockwise.
        #[serde(skip_serializing_if = "is_default")]
        pub orientation: f64,
    }
}

impl Shape {
    /// A polygon with these corners, in either winding.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Coords>>) -> Self {
        Self::Polygon(Polygon { points: points.into_iter().map(Into::into).collect() })
    }

    /// Everything within `radius` of the line between two points.
    pub fn capsule(from: impl Into<Coords>, to: impl Into<Coords>, radius: f64) -> Self {
        Self::Capsule(Capsule { from: from.into(), to: to.into(), radius })
    }

    /// A line through these points, and back to the first if it is `closed`.
    pub fn chain(points: impl IntoIterator<Item = impl Into<Coords>>, closed: bool) -> Self {
        Self::Chain(Chain { points: points.into_iter().map(Into::into).collect(), closed })
    }

    /// Several shapes that move as one.
    pub fn compound(parts: impl IntoIterator<Item = Part>) -> Self {
        Self::Compound(Compound { parts: parts.into_iter().collect() })
    }

    /// Whether only a rigid scene can have it.
    pub(crate) fn is_figure(&self) -> bool {
        !matches!(self, Self::Box(_) | Self::Segment(_) | Self::Mask(_))
    }
}

fn check_count(key: &str, count: usize, allowed: RangeInclusive<usize>) -> Result<()> {
    let (least, most) = allowed.into_inner();
    let problem = || format!("must number from {least} to {most}, got {count}");
    match count {
        _ if count < least => Err(Error::invalid(problem()).at(key)),
        _ if count > most => Err(Error::limit(problem()).at(key)),
        _ => Ok(()),
    }
}

fn check_points(points: &[Coords], allowed: RangeInclusive<usize>) -> Result<()> {
    check_count("points", points.len(), allowed)?;
    let mut numbered = points.iter().enumerate();
    numbered.try_for_each(|(at, point)| point.check("", 2).map_err(|e| e.at_item("points", at)))
}

impl Polygon {
    pub(in crate::bodies) fn check(&self) -> Result<()> {
        check_points(&self.points, 3..=MAX_POLYGON_POINTS)?;
        polygon::check(&polygon::outline(&self.points)).map_err(|error| error.at("points"))
    }
}

impl Capsule {
    pub(in crate::bodies) fn check(&self) -> Result<()> {
        self.from.check("from", 2)?;
        self.to.check("to", 2)?;
        check::positive("radius", self.radius)
    }
}

impl Chain {
    pub(in crate::bodies) fn check(&self, fixed: bool) -> Result<()> {
        if !fixed {
            return Err(Error::invalid("is a chain, which needs a fixed body; set fixed to true"));
        }
        check_points(&self.points, 2 + usize::from(self.closed)..=MAX_PARTS)
    }
}

impl Compound {
    pub(in crate::bodies) fn check(&self, fixed: bool) -> Result<()> {
        check_count("parts", self.parts.len(), 1..=MAX_PARTS)?;
        let mut numbered = self.parts.iter().enumerate();
        numbered.try_for_each(|(at, part)| part.check(fixed).map_err(|e| e.at_item("parts", at)))
    }
}

impl Part {
    fn check(&self, fixed: bool) -> Result<()> {
        self.offset.check("offset", 2)?;
        check::finite("orientation", self.orientation)?;
        match &self.shape {
            None => check::positive("radius", self.radius),
            Some(_) if self.radius != 0.0 => {
                Err(Error::invalid("cannot be given with a shape; keep one of them").at("radius"))
            }
            Some(Shape::Compound(_)) => {
                Err(Error::invalid("cannot be a compound; list its parts here").at("shape"))
            }
            Some(shape) => shape.check(2, fixed).map_err(|error| error.at("shape")),
        }
    }
}
