//! Scenes: their format, the populations and presets that fill them, and files.

mod format;
mod ids;
pub(crate) mod json;
mod kind;
mod load;
mod patch;
mod populations;
mod presets;
mod rigid;
mod save;
#[cfg(all(feature = "schema", not(target_arch = "wasm32")))]
mod schema;
mod snapshot;
mod table;
pub(crate) mod text;

pub use format::{SCENE_VERSION, Scene};
pub use kind::FileKind;
pub use populations::{Plummer, Population, Scatter};
pub use presets::{Preset, PresetOptions, presets};
pub use table::{TableOptions, TableReport, inspect_csv};
