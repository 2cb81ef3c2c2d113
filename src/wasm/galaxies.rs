//! Reading and changing galaxies.

use super::Outcome;
use super::arguments::{number, whole};
use super::plain_data::{description, json_text, to_js};
use super::simulation::{Simulation, edit, read};
use crate::error::Result;
use crate::galaxy::{GalaxyState, RotationCurve};
use crate::math::{Coords, Vector};
use crate::scene::json;
use js_sys::{Float64Array, Object, Reflect};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct GalaxyReport {
    center: Coords,
    velocity: Coords,
    normal: Coords,
}

impl<V: Vector> From<GalaxyState<V>> for GalaxyReport {
    fn from(GalaxyState { center, velocity, normal }: GalaxyState<V>) -> Self {
        Self { center: center.into(), velocity: velocity.into(), normal: normal.into() }
    }
}

fn galaxy_index(index: &JsValue) -> Result<usize> {
    let index = whole(number("index", index)?, u32::MAX).map_err(|error| error.at("index"))?;
    Ok(index as usize)
}

#[wasm_bindgen]
impl Simulation {
    /// Each galaxy's centre, velocity and normal, in the scene's order.
    #[wasm_bindgen(unchecked_return_type = "GalaxyState[]")]
    pub fn galaxies(&self) -> Outcome {
        to_js::<Vec<GalaxyReport>>(
            &read!(self, sim => sim.galaxies()?.into_iter().map(Into::into).collect()),
        )
    }

    /// Stops or resumes the rebirth of a galaxy's stars.
    #[wasm_bindgen(js_name = setGalaxy)]
    pub fn set_galaxy(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] index: JsValue,
        #[wasm_bindgen(unchecked_param_type = "GalaxyChanges")] changes: JsValue,
    ) -> Outcome<()> {
        let changes = json_text("changes", &changes).and_then(|text| json::read(&text));
        Ok(edit!(self, sim => sim.set_galaxy(galaxy_index(&index)?, &changes?))?)
    }

    /// The stars' mean speed around a galaxy's centre, and the circular speed of each part alone.
    #[wasm_bindgen(js_name = rotationCurve, unchecked_return_type = "RotationCurve")]
    pub fn rotation_curve(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] index: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "RotationCurveOptions")] options: JsValue,
    ) -> Outcome<Object> {
        let options = description("options", &options);
        let RotationCurve { radius, measured, disc, bulge, halo } =
            read!(self, sim => sim.rotation_curve(galaxy_index(&index)?, &options?)?);
        let curve = Object::new();
        let keys = ["radius", "measured", "disc", "bulge", "halo"];
        for (key, values) in keys.into_iter().zip([radius, measured, disc, bulge, halo]) {
            Reflect::set(&curve, &key.into(), &Float64Array::from(&values[..]))?;
        }
        Ok(curve)
    }
}
