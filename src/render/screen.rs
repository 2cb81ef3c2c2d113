//! The size that a picture is asked for in, and the picture that comes back.

use super::annotations::Text;
use crate::error::Result;
use crate::limits::{MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE};
use crate::math::check;

/// The surface to draw on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Screen {
    /// Pixels from left to right.
    pub width: u32,
    /// Pixels from top to bottom.
    pub height: u32,
    /// Pixels to a CSS pixel, which sets the width of lines and the least size of bodies.
    pub pixel_ratio: f64,
}

impl Screen {
    /// A screen of so many pixels, with a pixel ratio of 1.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, pixel_ratio: 1.0 }
    }

    /// The same pixels, with so many to a CSS pixel.
    #[must_use]
    pub fn pixel_ratio(self, pixel_ratio: f64) -> Self {
        Self { pixel_ratio, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::positive("pixelRatio", self.pixel_ratio)
    }

    /// The width and height that are drawn, and how much of the screen's they are.
    pub(super) fn picture_size(&self) -> (usize, usize, f64) {
        let (width, height) = (f64::from(self.width), f64::from(self.height));
        let by_area = (MAX_PICTURE_PIXELS as f64 / (width * height)).sqrt();
        let shrink = by_area.min(MAX_PICTURE_SIDE as f64 / width.max(height)).min(1.0);
        let side = |pixels: f64| (pixels * shrink).max(pixels.min(1.0)) as usize;
        (side(width), side(height), shrink)
    }
}

/// A finished picture. Past the [`limits`](crate::limits) it is smaller than the screen, and is
/// meant to be stretched over it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Picture<'a> {
    /// Pixels from left to right.
    pub width: u32,
    /// Pixels from top to bottom.
    pub height: u32,
    /// Red, green, blue and opacity for each pixel, row by row from the top; not premultiplied.
    pub rgba: &'a [u8],
    /// The labels, the clock and the scale bar's caption, which are not among the pixels.
    pub texts: &'a [Text],
}
