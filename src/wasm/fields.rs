//! Probing fields, and tracing their lines.

use super::arrays::{self, coords};
use super::engine::Engine;
use crate::error::Result;
use crate::forces::FieldKind;
use crate::math::Coords;
use crate::scene::json;
use crate::with_simulation;
use js_sys::{Array, Float64Array, Uint8Array};
use wasm_bindgen::prelude::*;

/// `kind` is a JSON string.
fn field_kind(kind: &str) -> Result<FieldKind> {
    json::read(kind).map_err(|error| error.at("kind"))
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = fieldAt)]
    pub fn field_at(&self, kind: &str, point: &[f64]) -> Result<String> {
        let (kind, point) = (field_kind(kind)?, coords(point));
        let field: Coords =
            with_simulation!(&self.0, sim => sim.field_at(kind, point.to())?.into());
        json::to_text(&field)
    }

    /// A `Float64Array` for each line.
    #[wasm_bindgen(js_name = fieldLines)]
    pub fn field_lines(&self, kind: &str, options: &Uint8Array) -> Result<Array> {
        let (kind, options) = (field_kind(kind)?, json::read(&arrays::text(options)?)?);
        let lines = Array::new();
        with_simulation!(&self.0, sim => for line in sim.field_lines(kind, &options)? {
            lines.push(&Float64Array::from(bytemuck::cast_slice::<_, f64>(&line)));
        });
        Ok(lines)
    }
}
