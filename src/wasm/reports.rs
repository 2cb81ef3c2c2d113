//! Events and totals, in the shapes that JavaScript gets.

use super::engine::Engine;
use crate::bodies::{BodyId, Event};
use crate::describe::is_default;
use crate::error::Result;
use crate::math::{Coords, Vector};
use crate::scene::json;
use crate::simulation::Diagnostics;
use crate::with_simulation;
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
impl Engine {
    pub fn events(&mut self) -> Result<String> {
        let events: Vec<EventReport> =
            with_simulation!(&mut self.0, sim => sim.events().iter().map(Into::into).collect());
        json::to_text(&events)
    }

    pub fn diagnostics(&self) -> Result<String> {
        let totals: DiagnosticsReport = with_simulation!(&self.0, sim => sim.diagnostics()?.into());
        json::to_text(&totals)
    }
}
