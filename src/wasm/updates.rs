//! Steps that are taken on one thread and shown on another. `www/src/worker/runner.ts` uses these.

use super::Outcome;
use super::arguments::{class_of, number, refuse, whole_or};
use super::arrays::{self, is_engine_memory, length_of, read_block};
use super::buffers::{copy, copy_joined};
use super::simulation::{Simulation, edit, read};
use crate::limits::{MAX_SNAPSHOT_BYTES, MAX_STEPS};
use crate::math::check;
use wasm_bindgen::prelude::*;

/// @internal Takes `n` steps, and returns the update that they make. It drops older events.
#[wasm_bindgen(js_name = stepForUpdate, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
pub fn step_for_update(
    simulation: &Simulation,
    #[wasm_bindgen(unchecked_param_type = "number")] n: JsValue,
) -> Outcome {
    let steps = whole_or(1, "n", &n, MAX_STEPS)?;
    copy(&edit!(simulation, sim => sim.step_for_update(steps))?, JsValue::UNDEFINED)
}

/// @internal All positions and then all velocities, in `out` or else in a new array.
#[wasm_bindgen(js_name = motionOf, unchecked_return_type = "Float64Array<ArrayBuffer>")]
pub fn motion_of(
    simulation: &Simulation,
    #[wasm_bindgen(unchecked_optional_param_type = "Float64Array")] out: JsValue,
) -> Outcome {
    read!(simulation, sim => copy_joined([sim.positions(), sim.velocities()], out))
}

/// @internal Takes in the steps of a copy, from its update and its motion. The picture stays put.
#[wasm_bindgen(js_name = applyUpdate)]
pub fn apply_update(
    simulation: &Simulation,
    #[wasm_bindgen(unchecked_param_type = "Uint8Array")] update: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Float64Array")] motion: JsValue,
) -> Outcome<()> {
    let length = length_of(&motion)
        .filter(|_| class_of(&motion) == "Float64Array" && !is_engine_memory(&motion))
        .ok_or_else(|| refuse("a Float64Array of your own", &motion).at("motion"))?;
    let update = arrays::bytes(&update, MAX_SNAPSHOT_BYTES).map_err(|error| error.at("update"))?;
    let read = &mut |first, block: &mut [f64]| read_block(&motion, first, block);
    Ok(edit!(simulation, sim => sim.apply_update(&update, (length, read)))?)
}

/// @internal Brings the picture `steps` nearer to the present. Returns how many it still lags by.
#[wasm_bindgen]
pub fn glide(
    simulation: &Simulation,
    #[wasm_bindgen(unchecked_param_type = "number")] steps: JsValue,
) -> Outcome<f64> {
    let steps = number("steps", &steps)?;
    check::not_negative("steps", steps)?;
    Ok(edit!(simulation, sim => sim.glide(steps)))
}
