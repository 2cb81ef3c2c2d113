//! Adding, reading, changing and removing bodies.

use super::Outcome;
use super::arguments::{body_id, whole};
use super::arrays::{Columns, as_id, id_list, vector};
use super::buffers::id_array;
use super::plain_data::{description, json_text, named_description, to_js};
use super::simulation::{Simulation, edit, read};
use crate::bodies::{Body, BodyId, Color};
use crate::error::{ErrorCode, Result, reserve};
use crate::math::{Coords, Vector};
use crate::simulation::{BodyChanges, NewBodies};
use glam::DVec3;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// A body, with the keys that a scene leaves out when they are at their defaults.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BodyState<'a> {
    radius: f64,
    charge: f64,
    fixed: bool,
    drag: f64,
    damping: f64,
    gravity_scale: f64,
    sensor: bool,
    layer: u32,
    collides_with: u32,
    thrust: Coords,
    #[serde(flatten)]
    turning: Option<TurningState>,
    #[serde(flatten)]
    body: &'a Body,
}

/// The same for the keys of a rigid scene.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TurningState {
    orientation: f64,
    angular_velocity: f64,
    fixed_rotation: bool,
    torque: f64,
    angular_damping: f64,
    rolling_resistance: f64,
    surface_speed: f64,
    walk: f64,
    // These two are the defaults, which the body's own keys follow and replace.
    ignore: [BodyId; 0],
    ground: (),
}

impl TurningState {
    fn of(body: &Body) -> Option<Self> {
        body.sleeping.map(|_| Self {
            orientation: body.orientation,
            angular_velocity: body.angular_velocity,
            fixed_rotation: body.fixed_rotation,
            torque: body.torque,
            angular_damping: body.angular_damping,
            rolling_resistance: body.rolling_resistance,
            surface_speed: body.surface_speed,
            walk: body.walk,
            ignore: [],
            ground: (),
        })
    }
}

#[wasm_bindgen]
impl Simulation {
    /// Adds a body, and returns its id.
    #[wasm_bindgen(js_name = addBody, unchecked_return_type = "BodyId")]
    pub fn add_body(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Omit<Body, \"id\">")] body: JsValue,
    ) -> Outcome<BodyId> {
        let body = description("body", &body);
        Ok(edit!(self, sim => sim.add_body(&body?))?)
    }

    /// A copy of a body's present state.
    #[wasm_bindgen(js_name = getBody, unchecked_return_type = "BodyState")]
    pub fn get_body(
        &self,
        #[wasm_bindgen(unchecked_param_type = "BodyId")] id: JsValue,
    ) -> Outcome {
        let body = &read!(self, sim => sim.body(body_id(&id)?))?;
        let &Body { radius, charge, fixed, drag, damping, sensor, layer, collides_with, .. } = body;
        let thrust = Coords::from_3d(body.thrust.to::<DVec3>(), self.dimensions()?);
        to_js(&BodyState {
            radius,
            charge,
            fixed,
            drag,
            damping,
            gravity_scale: body.gravity_scale,
            sensor,
            layer,
            collides_with,
            thrust,
            turning: TurningState::of(body),
            body,
        })
    }

    /// Changes the keys of a body that `patch` names.
    #[wasm_bindgen(js_name = setBody)]
    pub fn set_body(
        &self,
        #[wasm_bindgen(unchecked_param_type = "BodyId")] id: JsValue,
        #[wasm_bindgen(unchecked_param_type = "BodyPatch")] patch: JsValue,
    ) -> Outcome<()> {
        let patch = json_text("patch", &patch);
        Ok(edit!(self, sim => sim.patch_body(body_id(&id)?, &patch?))?)
    }

    /// Removes a body, and every force and joint that names it.
    #[wasm_bindgen(js_name = removeBody)]
    pub fn remove_body(
        &self,
        #[wasm_bindgen(unchecked_param_type = "BodyId")] id: JsValue,
    ) -> Outcome<()> {
        Ok(edit!(self, sim => sim.remove_body(body_id(&id)?))?)
    }

    /// Whether a body has this id. It takes null, since an event's `b` may be that.
    #[wasm_bindgen(js_name = hasBody)]
    pub fn has_body(
        &self,
        #[wasm_bindgen(unchecked_param_type = "BodyId | null")] id: JsValue,
    ) -> Outcome<bool> {
        read!(self, sim => match body_id(&id) {
            Ok(id) => Ok(sim.has_body(id)),
            Err(error) if id.is_null() || error.code() == ErrorCode::UnknownBody => Ok(false),
            Err(error) => Err(error.into()),
        })
    }

    /// Changes a body's momentum at once. In a rigid scene, one at a `point` changes its spin too.
    #[wasm_bindgen(js_name = applyImpulse)]
    pub fn apply_impulse(
        &self,
        #[wasm_bindgen(unchecked_param_type = "BodyId")] id: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] impulse: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Vector")] point: JsValue,
    ) -> Outcome<()> {
        Ok(edit!(self, sim => {
            let (id, impulse) = (body_id(&id)?, vector("impulse", &impulse)?);
            match point.is_undefined() {
                true => sim.apply_impulse(id, impulse),
                false => sim.apply_impulse_at(id, impulse, vector("point", &point)?),
            }
        })?)
    }

    /// Adds many bodies at once, and returns their ids.
    #[wasm_bindgen(js_name = addBodies, unchecked_return_type = "BodyId[]")]
    pub fn add_bodies(
        &self,
        #[wasm_bindgen(unchecked_param_type = "NewBodies")] bodies: JsValue,
    ) -> Outcome {
        let (before, dimensions) = (self.count()?, self.dimensions()?);
        let keys = ["positions", "velocities", "masses", "charges", "radii", "colors", "body"];
        let columns = Columns::new("bodies", &bodies, keys)?;
        let numbers = |key, stride| columns.read(key, stride, Ok);
        let (positions, velocities) =
            (numbers("positions", dimensions)?, numbers("velocities", dimensions)?);
        let (masses, charges) = (numbers("masses", 1)?, numbers("charges", 1)?);
        let radii = numbers("radii", 1)?;
        let channels = columns.read("colors", 4, |channel| Ok(whole(channel, 255)? as u8))?;
        let colors = channels.as_deref().map(colors).transpose()?;
        let shared = columns.get("body").map(|body| named_description("body", body)).transpose()?;
        edit!(self, sim => {
            sim.add_bodies(NewBodies {
                positions: vectors(&positions),
                velocities: vectors(&velocities),
                masses: masses.as_deref(),
                charges: charges.as_deref(),
                radii: radii.as_deref(),
                colors: colors.as_deref(),
                body: shared.as_ref(),
            })?;
            Ok(id_array(&sim.ids()[before..]))
        })
    }

    /// Removes many bodies, as {@link removeBody} would in turn. An id may come more than once.
    #[wasm_bindgen(js_name = removeBodies)]
    pub fn remove_bodies(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] ids: JsValue,
    ) -> Outcome<()> {
        let ids = id_list("ids", &ids);
        Ok(edit!(self, sim => sim.remove_bodies(&ids?))?)
    }

    /// Changes many bodies at once.
    #[wasm_bindgen(js_name = setBodies)]
    pub fn set_bodies(
        &self,
        #[wasm_bindgen(unchecked_param_type = "BodyChanges")] changes: JsValue,
    ) -> Outcome<()> {
        let dimensions = self.dimensions()?;
        let keys = ["ids", "positions", "velocities", "thrusts"];
        let columns = Columns::new("changes", &changes, keys)?;
        let ids = columns.read("ids", 1, as_id)?;
        let flat = |key| columns.read(key, dimensions, Ok);
        let (positions, velocities) = (flat("positions")?, flat("velocities")?);
        let thrusts = flat("thrusts")?;
        Ok(edit!(self, sim => sim.set_bodies(BodyChanges {
            ids: ids.as_deref(),
            positions: vectors(&positions),
            velocities: vectors(&velocities),
            thrusts: vectors(&thrusts),
        }))?)
    }
}

/// `flat` must hold whole vectors.
fn vectors<V: Vector>(flat: &Option<Vec<f64>>) -> Option<&[V]> {
    flat.as_deref().map(bytemuck::cast_slice)
}

fn colors(channels: &[u8]) -> Result<Vec<Color>> {
    let mut colors = Vec::new();
    reserve(&mut colors, channels.len() / 4)?;
    colors.extend(channels.as_chunks().0.iter().copied().map(Color));
    Ok(colors)
}
