//! The galaxy: its arms, its rebirth, and its scale.

mod arms;
mod population;
mod rebirth;
mod stepping;

use starwheel::{PresetOptions, Scene, Simulation2};

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Steps of the preset in half a rotation.
const HALF_ROTATION: u32 = 335;

fn galaxy(count: u64) -> Simulation2 {
    Simulation2::preset("galaxy", &PresetOptions::new().count(count)).unwrap()
}

/// The saved form of a galaxy whose stars have no mass. It steps quickly, and is still reborn.
fn weightless(sim: &Simulation2) -> Scene {
    let mut scene = sim.to_scene().unwrap();
    scene.bodies.iter_mut().for_each(|body| body.mass = 0.0);
    scene
}
