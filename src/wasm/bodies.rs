//! Adding, reading, changing and removing bodies.

use super::arrays::{self, coords, vectors};
use super::engine::Engine;
use crate::bodies::{Body, BodyId, Color};
use crate::error::{Result, reserve};
use crate::scene::json;
use crate::simulation::{BodyChanges, NewBodies};
use crate::with_simulation;
use js_sys::{Float64Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = addBody)]
    pub fn add_body(&mut self, body: &Uint8Array) -> Result<BodyId> {
        let body = Body::from_json(&arrays::text(body)?)?;
        with_simulation!(&mut self.0, sim => sim.add_body(&body))
    }

    #[wasm_bindgen(js_name = getBody)]
    pub fn body(&self, id: BodyId) -> Result<String> {
        json::to_text(&with_simulation!(&self.0, sim => sim.body(id))?)
    }

    #[wasm_bindgen(js_name = setBody)]
    pub fn patch_body(&mut self, id: BodyId, patch: &Uint8Array) -> Result<()> {
        let patch = arrays::text(patch)?;
        with_simulation!(&mut self.0, sim => sim.patch_body(id, &patch))
    }

    #[wasm_bindgen(js_name = removeBody)]
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        with_simulation!(&mut self.0, sim => sim.remove_body(id))
    }

    #[wasm_bindgen(js_name = hasBody)]
    pub fn has_body(&self, id: BodyId) -> bool {
        with_simulation!(&self.0, sim => sim.has_body(id))
    }

    #[wasm_bindgen(js_name = applyImpulse)]
    pub fn apply_impulse(&mut self, id: BodyId, impulse: &[f64]) -> Result<()> {
        let impulse = coords(impulse);
        with_simulation!(&mut self.0, sim => sim.apply_impulse(id, impulse.to()))
    }

    /// Returns the id of the first.
    #[wasm_bindgen(js_name = addBodies)]
    pub fn add_bodies(
        &mut self,
        positions: Option<Float64Array>,
        velocities: Option<Float64Array>,
        masses: Option<Float64Array>,
        charges: Option<Float64Array>,
        radii: Option<Float64Array>,
        colors: Option<Uint8Array>,
    ) -> Result<BodyId> {
        let (positions, velocities) = (arrays::floats(positions)?, arrays::floats(velocities)?);
        let (masses, charges) = (arrays::floats(masses)?, arrays::floats(charges)?);
        let radii = arrays::floats(radii)?;
        let colors = colors.as_ref().map(read_colors).transpose()?;
        let ids = with_simulation!(&mut self.0, sim => sim.add_bodies(NewBodies {
            positions: vectors("positions", &positions)?,
            velocities: vectors("velocities", &velocities)?,
            masses: masses.as_deref(),
            charges: charges.as_deref(),
            radii: radii.as_deref(),
            colors: colors.as_deref(),
        }))?;
        Ok(ids.start)
    }

    #[wasm_bindgen(js_name = setBodies)]
    pub fn set_bodies(
        &mut self,
        ids: Option<Uint32Array>,
        positions: Option<Float64Array>,
        velocities: Option<Float64Array>,
        thrusts: Option<Float64Array>,
    ) -> Result<()> {
        let ids = ids.as_ref().map(arrays::ids).transpose()?;
        let (positions, velocities) = (arrays::floats(positions)?, arrays::floats(velocities)?);
        let thrusts = arrays::floats(thrusts)?;
        with_simulation!(&mut self.0, sim => sim.set_bodies(BodyChanges {
            ids: ids.as_deref(),
            positions: vectors("positions", &positions)?,
            velocities: vectors("velocities", &velocities)?,
            thrusts: vectors("thrusts", &thrusts)?,
        }))
    }
}

fn read_colors(array: &Uint8Array) -> Result<Vec<Color>> {
    let bytes = arrays::bytes(array)?;
    arrays::check_stride("colors", bytes.len(), 4)?;
    let mut colors = Vec::new();
    reserve(&mut colors, bytes.len() / 4)?;
    colors.extend(bytes.as_chunks().0.iter().copied().map(Color));
    Ok(colors)
}
