//! The inputs that all layers of a picture share.

use super::camera::Projection;
use super::fit::Fit;
use super::reference_frame::Tracker;
use super::scene_ref::SceneRef;
use super::style::Style;
use crate::simulation::View;
use std::ops::Range;

/// What every layer of one picture is drawn from.
pub(super) struct Frame<'a> {
    pub scene: &'a SceneRef<'a>,
    pub view: &'a View,
    pub projection: &'a Projection,
    pub style: &'a Style,
    pub fit: &'a Fit,
    pub tracker: &'a Tracker,
    /// The runs of rows that are in no galaxy.
    pub rows: &'a [Range<usize>],
    /// The row of the body that glows.
    pub sun: Option<usize>,
}

impl Frame<'_> {
    pub fn time_scale(&self) -> f64 {
        time_scale(self.view, self.scene)
    }
}

/// The simulated time to a second on screen: a step in 25 ms, unless the view says.
pub(super) fn time_scale(view: &View, scene: &SceneRef) -> f64 {
    view.time_scale.unwrap_or(scene.dt / 0.025)
}
