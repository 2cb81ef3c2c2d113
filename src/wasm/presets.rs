//! The built-in scenes.

use super::Outcome;
use super::arguments::{refuse, word};
use super::plain_data::{description, to_js};
use super::simulation::Simulation;
use crate::error::Result;
use crate::scene::{Scene, presets};
use crate::simulation::AnySimulation;
use wasm_bindgen::prelude::*;

fn scene(name: &JsValue, options: &JsValue) -> Result<Scene> {
    Scene::preset(&word("name", name)?, &description("options", options)?)
}

#[wasm_bindgen]
impl Simulation {
    /// Starts a built-in scene.
    pub fn preset(
        #[wasm_bindgen(unchecked_param_type = "PresetName")] name: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: JsValue,
    ) -> Outcome<Simulation> {
        Ok(AnySimulation::new(&scene(&name, &options)?)?.into())
    }

    /// The names of the built-in scenes.
    #[wasm_bindgen(unchecked_return_type = "PresetName[]")]
    pub fn presets() -> Outcome {
        to_js(&presets().iter().map(|preset| preset.name).collect::<Vec<_>>())
    }

    /// A built-in scene, to change or to save. Its populations are not expanded.
    #[wasm_bindgen(js_name = presetScene, unchecked_return_type = "Scene")]
    pub fn preset_scene(
        #[wasm_bindgen(unchecked_param_type = "PresetName")] name: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "PresetOptions")] options: JsValue,
    ) -> Outcome {
        to_js(&scene(&name, &options)?)
    }

    /// One line on what a built-in scene shows.
    #[wasm_bindgen(js_name = describePreset)]
    pub fn describe_preset(
        #[wasm_bindgen(unchecked_param_type = "PresetName")] name: JsValue,
    ) -> Outcome<String> {
        let found = presets().iter().find(|preset| name == preset.name);
        let preset =
            found.ok_or_else(|| refuse("one of Simulation.presets()", &name).at("name"))?;
        Ok(preset.about.into())
    }
}
