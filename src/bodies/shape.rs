//! The shapes of bodies that are not circles or spheres.

use crate::describe::{description, settable_from, tagged};
use crate::error::Result;
use crate::math::{Coords, check};

tagged! {
    /// A body's outline, centred on its position. Shapes do not turn.
    pub enum Shape {
        /// A box along the axes.
        Box(Cuboid) = "box",
        /// A line with no thickness, for fixed bodies in 2D.
        Segment(Segment) = "segment",
        /// A grid of solid and empty pixels, in 2D.
        Mask(Mask) = "mask",
    }
}

settable_from!(Shape: Cuboid, Segment, Mask);

description! {
    /// A box along the axes.
    pub struct Cuboid {
        /// The whole length of each side.
        pub size: Coords,
    }
}

description! {
    /// A line with no thickness.
    pub struct Segment {
        /// One end, relative to the body's position.
        pub from: Coords,
        /// The other end.
        pub to: Coords,
    }
}

description! {
    /// A grid of solid and empty pixels.
    pub struct Mask {
        /// Rows of `#` (solid) and `.` (empty). The first has the least y.
        pub rows: Vec<String>,
        /// The side of one pixel.
        pub pixel_size: f64,
    }
}

impl Shape {
    pub(crate) fn check(&self, dimensions: usize, _fixed: bool) -> Result<()> {
        match self {
            Self::Box(cuboid) => cuboid.size.check("size", dimensions),
            Self::Segment(segment) => segment.from.check("from", dimensions),
            Self::Mask(mask) => check::positive("pixelSize", mask.pixel_size),
        }
    }
}

/// A shape in the form that contacts and the renderer work on.
#[derive(Clone, PartialEq)]
pub(crate) struct Solid(Shape);

impl Solid {
    /// `shape` must have passed its check.
    pub fn new(shape: &Shape) -> Result<Self> {
        Ok(Self(shape.clone()))
    }

    pub fn describe(&self) -> Shape {
        self.0.clone()
    }
}
