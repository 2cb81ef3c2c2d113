//! Events and totals, in the shapes that JavaScript gets.

use super::Outcome;
use super::plain_data::to_js;
use super::simulation::{Simulation, edit, read};
use crate::bodies::{BodyId, Event, JointId};
use crate::describe::is_default;
use crate::math::{Coords, Vector};
use crate::simulation::Diagnostics;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct EventReport {
    r#type: &'static str,
    time: f64,
    a: Option<BodyId>,
    b: Option<BodyId>,
    point: Coords,
    normal: Coords,
    speed: f64,
    #[serde(skip_serializing_if = "is_default")]
    count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    joint: Option<JointId>,
}

impl<V: Vector> From<&Event<V>> for EventReport {
    fn from(event: &Event<V>) -> Self {
        Self {
            r#type: event.kind.as_str(),
            time: event.time,
            a: event.a,
            b: event.b,
            point: event.point.into(),
            normal: event.normal.into(),
            speed: event.speed,
            count: event.count,
            joint: event.joint,
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Spin {
    InPlane(f64),
    InSpace(Coords),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct DiagnosticsReport {
    kinetic_energy: f64,
    potential_energy: f64,
    momentum: Coords,
    angular_momentum: Spin,
    center_of_mass: Coords,
}

impl<V: Vector> From<Diagnostics<V>> for DiagnosticsReport {
    fn from(totals: Diagnostics<V>) -> Self {
        Self {
            kinetic_energy: totals.kinetic_energy,
            potential_energy: totals.potential_energy,
            momentum: totals.momentum.into(),
            angular_momentum: match V::DIM {
                2 => Spin::InPlane(totals.angular_momentum.z),
                _ => Spin::InSpace(totals.angular_momentum.into()),
            },
            center_of_mass: totals.center_of_mass.into(),
        }
    }
}

#[wasm_bindgen]
impl Simulation {
    /// Returns and clears what has happened since the last call, oldest first.
    #[wasm_bindgen(unchecked_return_type = "SimulationEvent[]")]
    pub fn events(&self) -> Outcome {
        to_js::<Vec<EventReport>>(
            &edit!(self, sim => sim.events().iter().map(Into::into).collect()),
        )
    }

    /// Energy, momentum and the centre of mass. It costs about a step.
    #[wasm_bindgen(unchecked_return_type = "Diagnostics")]
    pub fn diagnostics(&self) -> Outcome {
        to_js::<DiagnosticsReport>(&read!(self, sim => sim.diagnostics()?.into()))
    }
}
