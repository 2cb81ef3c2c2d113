//! Probing fields, and tracing their lines.

use super::Outcome;
use super::arguments::{self, word};
use super::arrays::{flat, item, length_of, vector};
use super::buffers::copy_vectors;
use super::plain_data::{description, to_js};
use super::simulation::{Simulation, read};
use crate::error::Result;
use crate::fields::FieldLineOptions;
use crate::forces::FieldKind;
use crate::math::Coords;
use js_sys::{Array, Object, Reflect};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use wasm_bindgen::prelude::*;

fn field_kind(kind: &JsValue) -> Result<FieldKind> {
    let kind: Result<_> = FieldKind::deserialize(word("kind", kind)?.into_deserializer());
    kind.map_err(|error| error.at("kind"))
}

/// The options, whose `seeds` may be one flat array.
fn line_options(options: &JsValue, dimensions: usize) -> Outcome<FieldLineOptions> {
    let [seeds, count, bounds] = arguments::options(options, ["seeds", "count", "bounds"])?;
    if length_of(&seeds).is_none() || item(&seeds, 0)?.as_f64().is_none() {
        return Ok(description("options", options)?);
    }
    let numbers = flat(&seeds, dimensions, Ok).map_err(|error| error.at("seeds"))?;
    let point = |xyz: &[f64]| match *xyz {
        [x, y] => Coords::from([x, y]),
        _ => Coords::from([xyz[0], xyz[1], xyz[2]]),
    };
    let others = Object::new();
    Reflect::set(&others, &"count".into(), &count)?;
    Reflect::set(&others, &"bounds".into(), &bounds)?;
    let seeds: Vec<_> = numbers.chunks(dimensions).map(point).collect();
    Ok(description::<FieldLineOptions>("options", &others)?.seeds(seeds))
}

#[wasm_bindgen]
impl Simulation {
    /// The field at a point.
    #[wasm_bindgen(js_name = fieldAt, unchecked_return_type = "Point")]
    pub fn field_at(
        &self,
        #[wasm_bindgen(unchecked_param_type = "FieldKind")] kind: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] point: JsValue,
    ) -> Outcome {
        let field: Coords =
            read!(self, sim => sim.field_at(field_kind(&kind)?, vector("point", &point)?)?.into());
        to_js(&field)
    }

    /// The potential energy of a unit mass or charge at a point, with the zeros of {@link diagnostics}.
    #[wasm_bindgen(js_name = potentialAt)]
    pub fn potential_at(
        &self,
        #[wasm_bindgen(unchecked_param_type = "\"gravity\" | \"electric\"")] kind: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] point: JsValue,
    ) -> Outcome<f64> {
        Ok(read!(self, sim => sim.potential_at(field_kind(&kind)?, vector("point", &point)?))?)
    }

    /// Lines that run along a field, each a flat array of points.
    #[wasm_bindgen(js_name = fieldLines, unchecked_return_type = "Float64Array[]")]
    pub fn field_lines(
        &self,
        #[wasm_bindgen(unchecked_param_type = "FieldKind")] kind: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "FieldLineOptions")] options: JsValue,
    ) -> Outcome<Array> {
        let options = line_options(&options, self.dimensions()?)?;
        read!(self, sim => {
            let lines = sim.field_lines(field_kind(&kind)?, &options)?;
            lines.iter().map(|line| copy_vectors(line, JsValue::UNDEFINED)).collect()
        })
    }
}
