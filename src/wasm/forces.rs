//! Adding, reading, changing and removing forces.

use super::Outcome;
use super::arguments::force_id;
use super::plain_data::{json_text, to_js};
use super::simulation::{Simulation, edit, read};
use crate::forces::{Force, ForceId};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Simulation {
    /// Copies of the forces, each with its id.
    #[wasm_bindgen(unchecked_return_type = "ForceState[]")]
    pub fn forces(&self) -> Outcome {
        read!(self, sim => to_js(&sim.forces().collect::<Vec<_>>()))
    }

    /// Adds a force, and returns its id.
    #[wasm_bindgen(js_name = addForce, unchecked_return_type = "ForceId")]
    pub fn add_force(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Force")] force: JsValue,
    ) -> Outcome<ForceId> {
        let force = json_text("force", &force).and_then(|text| Force::from_json(&text));
        Ok(edit!(self, sim => sim.add_force(force?))?)
    }

    /// Changes the keys of a force that `patch` names.
    #[wasm_bindgen(js_name = setForce)]
    pub fn set_force(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ForceId")] id: JsValue,
        #[wasm_bindgen(unchecked_param_type = "ForcePatch")] patch: JsValue,
    ) -> Outcome<()> {
        let patch = json_text("patch", &patch);
        Ok(edit!(self, sim => sim.patch_force(force_id(&id)?, &patch?))?)
    }

    /// Removes a force.
    #[wasm_bindgen(js_name = removeForce)]
    pub fn remove_force(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ForceId")] id: JsValue,
    ) -> Outcome<()> {
        Ok(edit!(self, sim => sim.remove_force(force_id(&id)?))?)
    }
}
