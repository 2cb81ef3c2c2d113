//! Finding bodies by point, box, ray, moving shape and touch.

use super::Outcome;
use super::arguments::{body_id, check_keys, flag, member, number, number_or, whole};
use super::arrays::{id_list, vector};
use super::buffers::id_array;
use super::plain_data::{json_text, to_js};
use super::simulation::{Simulation, read};
use crate::bodies::BodyId;
use crate::error::Result;
use crate::geometry::{QueryFilter, RayHit};
use crate::math::{Coords, Vector};
use crate::scene::json;
use crate::simulation::Contact;
use wasm_bindgen::prelude::*;

#[derive(serde::Serialize)]
struct HitReport {
    id: BodyId,
    distance: f64,
    point: Coords,
    normal: Coords,
}

impl HitReport {
    fn of<V: Vector>(RayHit { id, distance, point, normal }: RayHit<V>) -> Self {
        Self { id, distance, point: point.into(), normal: normal.into() }
    }
}

#[derive(serde::Serialize)]
struct ContactReport {
    other: Option<BodyId>,
    point: Coords,
    normal: Coords,
    impulse: f64,
}

impl ContactReport {
    fn of<V: Vector>(Contact { other, point, normal, impulse }: Contact<V>) -> Self {
        Self { other, point: point.into(), normal: normal.into(), impulse }
    }
}

/// It is read key by key, since a game makes hundreds of queries a frame, and JSON costs more than
/// a query does.
fn read_filter(object: &JsValue) -> Result<QueryFilter> {
    let mut filter = QueryFilter::new();
    if object.is_undefined() {
        return Ok(filter);
    }
    check_keys("filter", object, &["collidesWith", "sensors", "ignore"])?;
    let mut read = || -> Result<()> {
        let given =
            |key| member(object, key).map(|value| Some(value).filter(|it| !it.is_undefined()));
        if let Some(layers) = given("collidesWith")? {
            let bits = whole(number("collidesWith", &layers)?, u32::MAX);
            filter.collides_with = Some(bits.map_err(|error| error.at("collidesWith"))?);
        }
        filter.sensors = given("sensors")?.map_or(Ok(true), |value| flag("sensors", &value))?;
        filter.ignore = given("ignore")?.map_or(Ok(Vec::new()), |ids| id_list("ignore", &ids))?;
        Ok(())
    };
    read().map_err(|error| error.at("filter"))?;
    Ok(filter)
}

#[wasm_bindgen]
impl Simulation {
    /// The ids of the bodies that lie within `radius` of `point`. The default radius is 0.
    #[wasm_bindgen(js_name = queryPoint, unchecked_return_type = "BodyId[]")]
    pub fn query_point(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vector")] point: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] radius: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "QueryFilter")] filter: JsValue,
    ) -> Outcome {
        let (radius, filter) = (number_or(0.0, "radius", &radius), read_filter(&filter));
        Ok(id_array(&read!(self, sim => {
            sim.query_point_filtered(vector("point", &point)?, radius?, &filter?)
        })?))
    }

    /// The ids of the bodies that touch the box from `min` to `max`.
    #[wasm_bindgen(js_name = queryBox, unchecked_return_type = "BodyId[]")]
    pub fn query_box(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vector")] min: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] max: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "QueryFilter")] filter: JsValue,
    ) -> Outcome {
        let filter = read_filter(&filter);
        Ok(id_array(&read!(self, sim => {
            sim.query_box_filtered(vector("min", &min)?, vector("max", &max)?, &filter?)
        })?))
    }

    /// The first body that a ray meets, or null. A body that holds `origin` is passed over.
    #[wasm_bindgen(unchecked_return_type = "RayHit | null")]
    pub fn raycast(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vector")] origin: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] direction: JsValue,
        #[wasm_bindgen(js_name = maxDistance, unchecked_optional_param_type = "number")]
        max_distance: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "QueryFilter")] filter: JsValue,
    ) -> Outcome {
        let reach = number_or(f64::INFINITY, "maxDistance", &max_distance);
        let filter = read_filter(&filter);
        to_js(&read!(self, sim => {
            let (origin, direction) = (vector("origin", &origin)?, vector("direction", &direction)?);
            sim.raycast_filtered(origin, direction, reach?, &filter?)?.map(HitReport::of)
        }))
    }

    /// The first body that a shape meets as it goes straight from `from` to `to`, or null. A body
    /// that it starts in is passed over.
    #[wasm_bindgen(js_name = castShape, unchecked_return_type = "RayHit | null")]
    pub fn cast_shape(
        &self,
        #[wasm_bindgen(unchecked_param_type = "QueryShape")] shape: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] from: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] to: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "QueryFilter")] filter: JsValue,
    ) -> Outcome {
        let shape = json_text("the shape", &shape).and_then(|text| json::read(&text));
        let filter = read_filter(&filter);
        to_js(&read!(self, sim => {
            let (from, to) = (vector("from", &from)?, vector("to", &to)?);
            sim.cast_shape(&shape?, from, to, &filter?)?.map(HitReport::of)
        }))
    }

    /// What a body touches now, with an item for each face. Sensors do not count, but a sensor
    /// lists the bodies that are in it.
    #[wasm_bindgen(unchecked_return_type = "Contact[]")]
    pub fn contacts(
        &self,
        #[wasm_bindgen(unchecked_param_type = "BodyId")] id: JsValue,
    ) -> Outcome {
        to_js(&read!(self, sim => {
            sim.contacts(body_id(&id)?)?.into_iter().map(ContactReport::of).collect::<Vec<_>>()
        }))
    }
}
