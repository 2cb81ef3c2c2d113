//! Snapshots, tables and saved scenes.

use super::arrays;
use super::engine::Engine;
use crate::bodies::BodyId;
use crate::error::{Error, Result};
use crate::limits::MAX_TEXT_BYTES;
use crate::simulation::AnySimulation;
use crate::with_simulation;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    pub fn restore(snapshot: &Uint8Array) -> Result<Engine> {
        AnySimulation::restore(&arrays::bytes(snapshot)?).map(Self)
    }

    pub fn snapshot(&self) -> Result<Vec<u8>> {
        with_simulation!(&self.0, sim => sim.snapshot())
    }

    /// Returns the id of the first new body.
    #[wasm_bindgen(js_name = addTable)]
    pub fn add_table(&mut self, file: &Uint8Array) -> Result<BodyId> {
        let file = arrays::bytes(file)?;
        Ok(with_simulation!(&mut self.0, sim => sim.add_bodies_from_csv(&file))?.start)
    }

    #[wasm_bindgen(js_name = toTable)]
    pub fn to_table(&self) -> Result<String> {
        loadable("table", with_simulation!(&self.0, sim => sim.to_csv())?)
    }

    #[wasm_bindgen(js_name = toScene)]
    pub fn to_scene(&self) -> Result<String> {
        loadable("scene", with_simulation!(&self.0, sim => sim.to_json())?)
    }
}

/// Refuses text that could not be read back, and that may be more than JavaScript can hold.
fn loadable(kind: &str, text: String) -> Result<String> {
    if text.len() <= MAX_TEXT_BYTES {
        return Ok(text);
    }
    Err(Error::limit(format!(": the {kind} is over the limit of 256 MiB; save a snapshot")))
}
