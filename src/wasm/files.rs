//! Snapshots, tables and saved scenes.

use super::Outcome;
use super::arrays::{self, text_file};
use super::buffers::{copy, id_array};
use super::plain_data::{self, description, to_js};
use super::simulation::{Simulation, edit, read};
use crate::error::{Error, Result};
use crate::limits::{MAX_SNAPSHOT_BYTES, MAX_TEXT_BYTES};
use crate::scene::{TableOptions, TableReport, inspect_csv};
use crate::simulation::AnySimulation;
use serde::{Serialize, Serializer};
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Inspection {
    rows: usize,
    #[serde(serialize_with = "as_object")]
    columns: Vec<(String, &'static str)>,
    ignored: Vec<String>,
}

fn as_object<S: Serializer>(pairs: &[(String, &str)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(heading, key)| (heading, key)))
}

fn snapshot_file(bytes: &JsValue) -> Result<Vec<u8>> {
    arrays::bytes(bytes, MAX_SNAPSHOT_BYTES).map_err(|error| error.at("the snapshot"))
}

fn table_arguments(table: &JsValue, options: &JsValue) -> Result<(Vec<u8>, TableOptions)> {
    Ok((text_file(table).map_err(|error| error.at("the table"))?, description("options", options)?))
}

#[wasm_bindgen]
impl Simulation {
    /// Continues from a {@link snapshot}: bit for bit, in the release that wrote it.
    pub fn restore(
        #[wasm_bindgen(unchecked_param_type = "Bytes")] bytes: JsValue,
    ) -> Outcome<Simulation> {
        Ok(AnySimulation::restore(&snapshot_file(&bytes)?)?.into())
    }

    /// Returns to a {@link snapshot} in place, as for rollback. It must have the same
    /// {@link dimensions}. If it is refused, nothing changes.
    pub fn load(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Bytes")] bytes: JsValue,
    ) -> Outcome<()> {
        let snapshot = snapshot_file(&bytes);
        Ok(edit!(self, sim => sim.load(&snapshot?))?)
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
        #[wasm_bindgen(unchecked_optional_param_type = "TableOptions")] options: JsValue,
    ) -> Outcome {
        let before = self.count()?;
        let (file, options) = table_arguments(&table, &options)?;
        edit!(self, sim => {
            sim.add_bodies_from_csv_with(&file, &options)?;
            Ok(id_array(&sim.ids()[before..]))
        })
    }

    /// Says what {@link addBodiesFromCsv} would read of a table, or refuses it as that would.
    #[wasm_bindgen(js_name = inspectCsv, unchecked_return_type = "TableReport")]
    pub fn inspect_csv(
        #[wasm_bindgen(unchecked_param_type = "string | Bytes")] table: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "TableOptions")] options: JsValue,
    ) -> Outcome {
        let (file, options) = table_arguments(&table, &options)?;
        let TableReport { rows, columns, ignored, .. } = inspect_csv(file, &options)?;
        to_js(&Inspection { rows, columns, ignored })
    }

    /// A message for the user if a column of numbers is ignored while the mass or the velocity
    /// takes its default, and otherwise null.
    #[wasm_bindgen(js_name = csvWarning, unchecked_return_type = "string | null")]
    pub fn csv_warning(
        #[wasm_bindgen(unchecked_param_type = "string | Bytes")] table: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "TableOptions")] options: JsValue,
    ) -> Outcome {
        let (file, options) = table_arguments(&table, &options)?;
        Ok(inspect_csv(file, &options)?.warning.map_or(JsValue::NULL, JsValue::from))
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
