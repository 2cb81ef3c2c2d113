//! A shape that is cast, and belongs to no body.

use super::Placed;
use crate::bodies::Shape;
use crate::bodies::shape::{Solid, check_outline};
use crate::describe::description;
use crate::error::{Error, Result};
use crate::geometry::Collider;
use crate::math::check;

description! {
    /// The shape of a cast. With neither a radius nor a shape it is a point.
    ///
    /// ```
    /// use starwheel::{QueryShape, Shape};
    ///
    /// let ball = QueryShape::new().radius(0.5);
    /// let plank = QueryShape::new().shape(Shape::cuboid([2.0, 0.1])).orientation(0.3);
    /// ```
    #[derive(Default)]
    #[serde(default)]
    pub struct QueryShape {
        /// The radius of a circle or a sphere.
        pub radius: f64,
        /// An outline to have instead of a radius.
        pub shape: Option<Shape>,
        /// In 2D: how far it is turned, in radians counter-clockwise.
        pub orientation: f64,
    }
}

impl QueryShape {
    /// A point.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks it for a space of `dimensions`, and makes its solid.
    pub(crate) fn solid(&self, dimensions: usize) -> Result<Option<Solid>> {
        check::finite("orientation", self.orientation)?;
        if dimensions != 2 && self.orientation != 0.0 {
            return Err(
                Error::invalid("must be 0 in a 3D scene, where nothing turns").at("orientation")
            );
        }
        check_outline(self.radius, self.shape.as_ref(), dimensions, true)?;
        self.shape.as_ref().map(Solid::new).transpose().map_err(|error| error.at("shape"))
    }

    pub(crate) fn placed<'a>(&self, solid: Option<&'a Solid>, dimensions: usize) -> Placed<'a> {
        // Only the tests of `planar` know these, and two segments together.
        let is_planar =
            self.orientation != 0.0 || matches!(solid, Some(Solid::Figure(_) | Solid::Segment(..)));
        let collider = Collider { radius: self.radius, solid };
        Placed { collider, orientation: self.orientation, is_planar, dimensions }
    }
}
