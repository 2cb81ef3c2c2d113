//! Finding bodies by point, box and ray.

use super::Outcome;
use super::arguments::number_or;
use super::arrays::vector;
use super::buffers::id_array;
use super::plain_data::to_js;
use super::simulation::{Simulation, read};
use crate::bodies::BodyId;
use crate::math::Coords;
use wasm_bindgen::prelude::*;

#[derive(serde::Serialize)]
struct HitReport {
    id: BodyId,
    distance: f64,
    point: Coords,
    normal: Coords,
}

#[wasm_bindgen]
impl Simulation {
    /// The ids of the bodies that lie within `radius` of `point`. The default radius is 0.
    #[wasm_bindgen(js_name = queryPoint, unchecked_return_type = "BodyId[]")]
    pub fn query_point(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vector")] point: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] radius: JsValue,
    ) -> Outcome {
        let radius = number_or(0.0, "radius", &radius);
        Ok(id_array(&read!(self, sim => sim.query_point(vector("point", &point)?, radius?))?))
    }

    /// The ids of the bodies that touch the box from `min` to `max`.
    #[wasm_bindgen(js_name = queryBox, unchecked_return_type = "BodyId[]")]
    pub fn query_box(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vector")] min: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] max: JsValue,
    ) -> Outcome {
        Ok(id_array(
            &read!(self, sim => sim.query_box(vector("min", &min)?, vector("max", &max)?))?,
        ))
    }

    /// The first body that a ray meets, or null. A body that holds `origin` is passed over.
    #[wasm_bindgen(unchecked_return_type = "RayHit | null")]
    pub fn raycast(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vector")] origin: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] direction: JsValue,
        #[wasm_bindgen(js_name = maxDistance, unchecked_optional_param_type = "number")]
        max_distance: JsValue,
    ) -> Outcome {
        let reach = number_or(f64::INFINITY, "maxDistance", &max_distance);
        let hit = read!(self, sim => {
            let (origin, direction) = (vector("origin", &origin)?, vector("direction", &direction)?);
            sim.raycast(origin, direction, reach?)?.map(|hit| HitReport {
                id: hit.id,
                distance: hit.distance,
                point: hit.point.into(),
                normal: hit.normal.into(),
            })
        });
        to_js(&hit)
    }
}
