//! Scenes: their format, the populations and presets that fill them, and files.

mod format;
pub(crate) mod json;
mod load;
mod patch;
mod populations;
mod presets;
mod save;
pub(crate) mod text;

pub use format::{SCENE_VERSION, Scene};
pub use populations::{Population, Scatter};
pub use presets::{Preset, PresetOptions, presets};
