//! The inputs that all layers of a picture share.

use super::camera::Projection;
use super::fit::Fit;
use super::scene_ref::SceneRef;
use super::style::Style;
use crate::simulation::View;

/// What every layer of one picture is drawn from.
pub(super) struct Frame<'a> {
    pub scene: &'a SceneRef<'a>,
    pub view: &'a View,
    pub projection: &'a Projection,
    pub style: &'a Style,
    pub fit: &'a Fit,
}
