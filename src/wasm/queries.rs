//! Finding bodies by point, box and ray.

use super::arrays::coords;
use super::engine::Engine;
use crate::bodies::BodyId;
use crate::error::Result;
use crate::math::Coords;
use crate::scene::json;
use crate::with_simulation;
use wasm_bindgen::prelude::*;

#[derive(serde::Serialize)]
struct HitReport {
    id: BodyId,
    distance: f64,
    point: Coords,
    normal: Coords,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = queryPoint)]
    pub fn query_point(&self, point: &[f64], radius: f64) -> Result<Vec<BodyId>> {
        let point = coords(point);
        with_simulation!(&self.0, sim => sim.query_point(point.to(), radius))
    }

    #[wasm_bindgen(js_name = queryBox)]
    pub fn query_box(&self, min: &[f64], max: &[f64]) -> Result<Vec<BodyId>> {
        let (min, max) = (coords(min), coords(max));
        with_simulation!(&self.0, sim => sim.query_box(min.to(), max.to()))
    }

    pub fn raycast(&self, origin: &[f64], direction: &[f64], max_distance: f64) -> Result<String> {
        let (origin, direction) = (coords(origin), coords(direction));
        let hit = with_simulation!(&self.0, sim => {
            sim.raycast(origin.to(), direction.to(), max_distance)?.map(|hit| HitReport {
                id: hit.id,
                distance: hit.distance,
                point: hit.point.into(),
                normal: hit.normal.into(),
            })
        });
        json::to_text(&hit)
    }
}
