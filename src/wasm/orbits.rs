//! Finding a body by its name, and its orbit.

use super::Outcome;
use super::arguments::{body_id, refuse};
use super::plain_data::to_js;
use super::simulation::{Simulation, read};
use crate::bodies::BodyRef;
use crate::error::Result;
use wasm_bindgen::prelude::*;

fn body_ref(value: &JsValue) -> Result<BodyRef> {
    value
        .as_string()
        .map_or_else(|| body_id(value).map(BodyRef::Id), |name| Ok(BodyRef::Name(name)))
}

#[wasm_bindgen]
impl Simulation {
    /// The id of the first body that has this name, or null.
    #[wasm_bindgen(js_name = findBody, unchecked_return_type = "BodyId | null")]
    pub fn find_body(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: JsValue,
    ) -> Outcome {
        let name = name.as_string().ok_or_else(|| refuse("text", &name).at("name"));
        Ok(read!(self, sim => sim.find_body(&name?)).map_or(JsValue::NULL, JsValue::from))
    }

    /// The orbit that `body` would keep about `around` if there were nothing else.
    #[wasm_bindgen(js_name = orbitOf, unchecked_return_type = "OrbitState")]
    pub fn orbit_of(
        &self,
        #[wasm_bindgen(unchecked_param_type = "BodyRef")] body: JsValue,
        #[wasm_bindgen(unchecked_param_type = "BodyRef")] around: JsValue,
    ) -> Outcome {
        to_js(&read!(self, sim => sim.orbit_of(body_ref(&body)?, body_ref(&around)?))?)
    }
}
