//! The laws that bodies that turn keep, alone and together with the engine's other features.

mod conservation;
mod contacts;
mod events;
mod joints;
mod presets;
mod refusals;
mod saving;
mod sleep;
mod variations;

use rand_core::RngCore;
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use starwheel::{Body, DVec2, ErrorCode, EventKind, Joint, Simulation2, dvec2};
#[cfg(not(target_arch = "wasm32"))]
use std::prelude::v1::test;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// `base` with the keys of `more`.
fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// A rigid scene at 60 steps a second under a gravity of 10, unless it says otherwise.
fn try_load(scene: Value) -> starwheel::Result<Simulation2> {
    let gravity = json!([{ "type": "uniform", "acceleration": [0, -10] }]);
    let usual = json!({ "dt": 1.0 / 60.0, "rigid": {}, "forces": gravity });
    Simulation2::from_json(&with(usual, scene).to_string())
}

fn run(scene: Value, steps: u32) -> Simulation2 {
    let mut sim = try_load(scene).unwrap();
    sim.step_by(steps).unwrap();
    sim
}

fn block(position: [f64; 2], size: [f64; 2]) -> Value {
    json!({ "position": position, "shape": { "type": "box", "size": size } })
}

fn fixed(body: Value) -> Value {
    with(body, json!({ "fixed": true }))
}

/// A wide fixed box whose top is the line y = 0.
fn floor() -> Value {
    fixed(block([0.0, -1.0], [200.0, 2.0]))
}

fn energy(sim: &Simulation2) -> f64 {
    sim.diagnostics().unwrap().energy()
}

fn fastest(sim: &Simulation2) -> f64 {
    sim.velocities().iter().map(|velocity| velocity.length()).fold(0.0, f64::max)
}

fn is_asleep(sim: &Simulation2, id: u32) -> bool {
    sim.body(id).unwrap().sleeping.unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}

/// Makes scenes from a seed.
struct Dice(Pcg32);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 15))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 2_f64.powi(32)
    }

    fn below(&mut self, count: u32) -> u32 {
        self.0.next_u32() % count
    }

    fn vector(&mut self, most: f64) -> [f64; 2] {
        [self.between(-most, most), self.between(-most, most)]
    }

    /// A body of any kind of shape, which reaches less than 0.7 from its position.
    fn body(&mut self, position: [f64; 2], speed: f64) -> Value {
        let (a, b) = (self.between(0.2, 0.45), self.between(0.1, 0.2));
        let shape = match self.below(7) {
            0 => Value::Null,
            1 => json!({ "type": "box", "size": [2.0 * a, 3.0 * b] }),
            2 => json!({ "type": "capsule", "from": [-a, 0], "to": [a, 0], "radius": b }),
            3 => json!({ "type": "polygon", "points": [[-a, -b], [a, -b], [b, a]] }),
            4 => {
                json!({ "type": "polygon", "points": [[-a, -a], [a, -a], [a, 0], [0, 0], [0, a], [-a, a]] })
            }
            5 => json!({ "type": "mask", "rows": ["###", "#.#"], "pixelSize": 0.6 * a }),
            _ => json!({ "type": "compound", "parts": [
                { "radius": b, "offset": [a, 0] },
                { "shape": { "type": "box", "size": [2.0 * a, b] }, "orientation": 0.1 },
            ] }),
        };
        json!({
            "position": position, "radius": if shape.is_null() { a } else { 0.0 }, "shape": shape,
            "orientation": self.between(-3.0, 3.0), "mass": self.between(0.5, 3.0),
            "velocity": self.vector(speed), "angularVelocity": self.between(-speed, speed),
        })
    }

    /// `side` × `side` bodies that do not overlap, 1.5 apart around the origin.
    fn crowd(&mut self, side: u32, speed: f64) -> Vec<Value> {
        let place = |index: u32| 1.5 * (f64::from(index) - f64::from(side - 1) / 2.0);
        (0..side * side).map(|at| self.body([place(at % side), place(at / side)], speed)).collect()
    }

    /// Joints that nothing drives, between some neighbours in a row of a crowd.
    fn joints(&mut self, crowd: &[Value]) -> Vec<Value> {
        let mut joints = Vec::new();
        for (a, pair) in crowd.windows(2).enumerate() {
            let [from, to] = [0, 1].map(|end| &pair[end]["position"]);
            let anchor = json!([from[0].as_f64().unwrap() + 0.75, from[1]]);
            let spring = json!({ "frequency": self.between(0.5, 3.0), "dampingRatio": 0.2 });
            let keys = match self.below(12) {
                _ if from[1] != to[1] => continue,
                0 => json!({ "type": "revolute", "anchor": anchor }),
                1 => {
                    json!({ "type": "revolute", "anchor": anchor, "limits": [-0.5, 0.7], "motor": { "maxTorque": 0.5 } })
                }
                2 => {
                    json!({ "type": "prismatic", "anchor": anchor, "axis": [1, 0.2], "limits": [0, 0.5] })
                }
                3 => json!({ "type": "distance" }),
                4 => json!({ "type": "distance", "limits": [0, 2], "collide": true }),
                5 => json!({ "type": "weld", "anchor": anchor }),
                6 => json!({ "type": "wheel", "axis": [0, 1], "spring": spring }),
                7 => json!({ "type": "weld", "anchor": anchor, "spring": spring }),
                _ => continue,
            };
            joints.push(with(keys, json!({ "a": a, "b": a + 1 })));
        }
        joints
    }

    /// A jointed crowd in a box.
    fn room(&mut self, side: u32, speed: f64, restitution: f64) -> Value {
        let (bodies, half) = (self.crowd(side, speed), 0.75 * f64::from(side) + 1.0);
        json!({
            "bounds": { "min": [-half, -half], "max": [half, half], "restitution": restitution },
            "collisions": { "restitution": restitution, "friction": self.between(0.0, 1.0) },
            "joints": self.joints(&bodies), "bodies": bodies,
        })
    }
}
