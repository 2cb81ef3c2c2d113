//! Snapshots, tables and saved scenes.

use super::Outcome;
use super::arrays::{self, text_file};
use super::buffers::{copy, id_array};
use super::plain_data;
use super::simulation::{Simulation, edit, read};
use crate::error::{Error, Result};
use crate::limits::{MAX_SNAPSHOT_BYTES, MAX_TEXT_BYTES};
use crate::simulation::AnySimulation;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Simulation {
    /// Continues from a {@link snapshot}: bit for bit, in the release that wrote it.
    pub fn restore(
        #[wasm_bindgen(unchecked_param_type = "Bytes")] bytes: JsValue,
    ) -> Outcome<Simulation> {
        let snapshot =
            arrays::bytes(&bytes, MAX_SNAPSHOT_BYTES).map_err(|error| error.at("the snapshot"))?;
        Ok(AnySimulation::restore(&snapshot)?.into())
    }

    /// A compact save, for {@link Simulation.restore}.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn snapshot(&self) -> Outcome {
        copy(&read!(self, sim => sim.snapshot())?, JsValue::UNDEFINED)
    }

    /// Adds a body for each row of a table, and returns their ids. The columns are `x, y, z, vx,
    /// vy, vz, mass, radius, charge, name, color`; only the position is required.
    #[wasm_bindgen(js_name = addBodiesFromCsv, unchecked_return_type = "BodyId[]")]
    pub fn add_bodies_from_csv(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string | Bytes")] table: JsValue,
    ) -> Outcome {
        let before = self.count()?;
        let file = text_file(&table).map_err(|error| error.at("the table"))?;
        edit!(self, sim => {
            sim.add_bodies_from_csv(&file)?;
            Ok(id_array(&sim.ids()[before..]))
        })
    }

    /// The bodies as a CSV table, which {@link addBodiesFromCsv} and spreadsheets read.
    #[wasm_bindgen(js_name = toCsv)]
    pub fn to_csv(&self) -> Outcome<String> {
        Ok(loadable("table", read!(self, sim => sim.to_csv())?)?)
    }

    /// The present state as a scene, with its time and ids. Every number survives JSON exactly.
    #[wasm_bindgen(js_name = toScene, unchecked_return_type = "SavedScene")]
    pub fn to_scene(&self) -> Outcome {
        js_sys::JSON::parse(&loadable("scene", read!(self, sim => sim.to_json())?)?)
    }
}

/// @internal A scene as the bytes of a file, which can be sent to a worker where a proxy cannot.
#[wasm_bindgen(js_name = sceneFile, unchecked_return_type = "Uint8Array")]
pub fn scene_file(#[wasm_bindgen(unchecked_param_type = "SceneSource")] scene: JsValue) -> Outcome {
    copy(&plain_data::scene_file(&scene)?, JsValue::UNDEFINED)
}

/// Refuses text that could not be read back, and that may be more than JavaScript can hold.
fn loadable(kind: &str, text: String) -> Result<String> {
    if text.len() <= MAX_TEXT_BYTES {
        return Ok(text);
    }
    Err(Error::limit(format!(": the {kind} is over the limit of 256 MiB; save a snapshot")))
}
