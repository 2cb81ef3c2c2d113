//! Adding, reading, changing and removing forces.

use super::arrays;
use super::engine::Engine;
use crate::error::Result;
use crate::forces::{Force, ForceId};
use crate::scene::json;
use crate::with_simulation;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    pub fn forces(&self) -> Result<String> {
        json::to_text::<Vec<&Force>>(&with_simulation!(&self.0, sim => sim.forces().collect()))
    }

    #[wasm_bindgen(js_name = addForce)]
    pub fn add_force(&mut self, force: &Uint8Array) -> Result<ForceId> {
        let force = Force::from_json(&arrays::text(force)?)?;
        with_simulation!(&mut self.0, sim => sim.add_force(force))
    }

    #[wasm_bindgen(js_name = setForce)]
    pub fn patch_force(&mut self, id: ForceId, patch: &Uint8Array) -> Result<()> {
        let patch = arrays::text(patch)?;
        with_simulation!(&mut self.0, sim => sim.patch_force(id, &patch))
    }

    #[wasm_bindgen(js_name = removeForce)]
    pub fn remove_force(&mut self, id: ForceId) -> Result<()> {
        with_simulation!(&mut self.0, sim => sim.remove_force(id))
    }
}
