//! How a scene asks to be shown. The simulation only keeps this for the renderer.

use crate::bodies::Color;
use crate::describe::description;
use crate::error::Result;
use crate::forces::FieldKind;
use crate::math::{Coords, check};

description! {
    /// The camera and the look of a picture. Every key is optional.
    #[derive(Default)]
    #[serde(default)]
    pub struct View {
        /// The point at the middle of the picture.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub center: Option<Coords>,
        /// The length that the picture spans from left to right.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub width: Option<f64>,
        /// Whether y grows down the screen.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub y_down: Option<bool>,
        /// The camera's bearing in 3D, in radians.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub azimuth: Option<f64>,
        /// The camera's angle above the xy plane in 3D, in radians.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub elevation: Option<f64>,
        /// The colour behind everything.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub background: Option<Color>,
        /// Whether bodies leave trails.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub trails: Option<bool>,
        /// The field whose lines are drawn.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub field_lines: Option<FieldKind>,
        /// The least radius that a body is drawn with, in CSS pixels.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub min_pixel_radius: Option<f64>,
        /// The simulated time to a second on screen. The default is one step every 25 ms.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub time_scale: Option<f64>,
    }
}

impl View {
    /// A view that leaves everything to the renderer.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn check(&self, dimensions: usize) -> Result<()> {
        self.center.unwrap_or_default().check("center", dimensions)?;
        check::positive("width", self.width.unwrap_or(1.0))?;
        check::finite("azimuth", self.azimuth.unwrap_or(0.0))?;
        check::finite("elevation", self.elevation.unwrap_or(0.0))?;
        check::not_negative("minPixelRadius", self.min_pixel_radius.unwrap_or(0.0))?;
        check::positive("timeScale", self.time_scale.unwrap_or(1.0))
    }
}
