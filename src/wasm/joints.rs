//! Adding, reading, changing and removing the joints of a rigid scene.

use super::Outcome;
use super::arguments::joint_id;
use super::plain_data::{json_text, to_js};
use super::simulation::{Simulation, edit, read};
use crate::bodies::JointId;
use crate::rigid::Joint;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Simulation {
    /// Whether the scene has `rigid`, so that its bodies turn and can have joints.
    #[wasm_bindgen(getter)]
    pub fn rigid(&self) -> Outcome<bool> {
        read!(self, sim => Ok(sim.is_rigid()))
    }

    /// Copies of the joints, as {@link getJoint} gives them.
    #[wasm_bindgen(unchecked_return_type = "JointState[]")]
    pub fn joints(&self) -> Outcome {
        to_js::<Vec<Joint>>(&read!(self, sim => sim.joints().collect()))
    }

    /// Adds a joint at the bodies' present poses, and returns its id.
    #[wasm_bindgen(js_name = addJoint, unchecked_return_type = "JointId")]
    pub fn add_joint(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Omit<Joint, \"id\">")] joint: JsValue,
    ) -> Outcome<JointId> {
        let joint = json_text("joint", &joint).and_then(|text| Joint::from_json(&text));
        Ok(edit!(self, sim => sim.add_joint(&joint?))?)
    }

    /// A joint in its bodies' own frames, with its present angle or travel, force and torque.
    #[wasm_bindgen(js_name = getJoint, unchecked_return_type = "JointState")]
    pub fn get_joint(
        &self,
        #[wasm_bindgen(unchecked_param_type = "JointId")] id: JsValue,
    ) -> Outcome {
        to_js(&read!(self, sim => sim.joint(joint_id(&id)?))?)
    }

    /// Changes the keys of a joint that `patch` names.
    #[wasm_bindgen(js_name = setJoint)]
    pub fn set_joint(
        &self,
        #[wasm_bindgen(unchecked_param_type = "JointId")] id: JsValue,
        #[wasm_bindgen(unchecked_param_type = "JointPatch")] patch: JsValue,
    ) -> Outcome<()> {
        let patch = json_text("patch", &patch);
        Ok(edit!(self, sim => sim.patch_joint(joint_id(&id)?, &patch?))?)
    }

    /// Removes a joint.
    #[wasm_bindgen(js_name = removeJoint)]
    pub fn remove_joint(
        &self,
        #[wasm_bindgen(unchecked_param_type = "JointId")] id: JsValue,
    ) -> Outcome<()> {
        Ok(edit!(self, sim => sim.remove_joint(joint_id(&id)?))?)
    }
}
