//! The laws that contacts keep, and the faults of other engines that they must not have.

#[cfg(not(target_arch = "wasm32"))]
mod allocations;
mod conservation;
mod crushing;
mod energy;
mod events;
mod extremes;
mod forces;
mod piles;
mod queries;
mod rollback;
mod searching;
mod shapes;
mod still;
mod tiles;
mod touching;

use rand_core::RngCore;
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use starwheel::{EventKind, Simulation, Simulation2, Vector};

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

fn load<V: Vector>(mut scene: Value) -> Simulation<V> {
    scene["dimensions"] = json!(V::DIM);
    Simulation::from_json(&scene.to_string()).unwrap()
}

/// A scene in the plane, after `steps` steps.
fn run(scene: Value, steps: u32) -> Simulation2 {
    let mut sim = load(scene);
    sim.step_by(steps).unwrap();
    sim
}

fn gravity() -> Value {
    json!([{ "type": "uniform", "acceleration": [0, -10] }])
}

/// A fixed box whose top is the line y = 0.
fn floor(x: f64, width: f64) -> Value {
    json!({ "position": [x, -0.5], "shape": { "type": "box", "size": [width, 1] }, "fixed": true })
}

fn count(sim: &mut Simulation2, kinds: [EventKind; 2]) -> [usize; 2] {
    let events = sim.events();
    kinds.map(|kind| events.iter().filter(|event| event.kind == kind).count())
}

fn fastest<V: Vector>(sim: &Simulation<V>) -> f64 {
    sim.velocities().iter().map(|velocity| velocity.length()).fold(0.0, f64::max)
}

/// The deepest overlap among balls.
fn deepest<V: Vector>(sim: &Simulation<V>) -> f64 {
    let balls: Vec<_> = sim.positions().iter().zip(sim.radii()).collect();
    let pairs = balls.iter().enumerate().flat_map(|(i, a)| balls[..i].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.1 + b.1 - (*a.0 - *b.0).length()).fold(0.0, f64::max)
}

#[track_caller]
fn assert_near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}

/// Seeded numbers.
struct Dice(Pcg32);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), 1))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }

    fn vector(&mut self, dimensions: usize, low: f64, high: f64) -> Vec<f64> {
        (0..dimensions).map(|_| self.between(low, high)).collect()
    }

    /// Bodies of mixed masses that do not touch, one in each unit cell of a cube with `side` cells.
    /// With `shapes`, some are boxes, and in the plane some are masks. Lengths are times `scale`.
    fn crowd(
        &mut self,
        dimensions: usize,
        side: u32,
        speed: f64,
        shapes: bool,
        scale: f64,
    ) -> Vec<Value> {
        let body = |cell: u32| {
            let centre = |axis| scale * (f64::from(cell / side.pow(axis) % side) + 0.5);
            let mut body = json!({
                "position": (0..dimensions as u32).map(centre).collect::<Vec<_>>(),
                "velocity": self.vector(dimensions, -speed * scale, speed * scale),
                "mass": self.between(0.2, 5.0),
            });
            let size = self.vector(dimensions, 0.3 * scale, 0.9 * scale);
            match cell % 4 {
                1 if shapes => body["shape"] = json!({ "type": "box", "size": size }),
                2 if shapes && dimensions == 2 => {
                    body["shape"] = json!({ "type": "mask", "rows": ["###", "#..", "##."], "pixelSize": size[0] / 3.0 });
                }
                _ => body["radius"] = json!(size[0] / 2.0),
            }
            body
        };
        (0..side.pow(dimensions as u32)).map(body).collect()
    }
}
