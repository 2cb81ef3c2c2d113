//! The built-in scenes.

use super::arrays;
use crate::error::Result;
use crate::scene::{Scene, json, presets};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// A line for each preset: its name, a space, and what it shows.
#[wasm_bindgen(js_name = presetList)]
pub fn preset_list() -> String {
    let lines = presets().iter().flat_map(|preset| [preset.name, " ", preset.about, "\n"]);
    lines.collect()
}

#[wasm_bindgen(js_name = presetScene)]
pub fn preset_scene(name: &str, options: &Uint8Array) -> Result<String> {
    Scene::preset(name, &json::read(&arrays::text(options)?)?)?.to_json()
}
