//! The integrators, forces, fields and editing, held to closed forms, natively and in wasm.

mod advance;
mod angles;
mod dampers;
mod editing;
mod fields;
mod forces;
mod game_keys;
mod integrators;
mod orbits;
mod presets;
mod refusals;
mod released;

#[cfg(not(target_arch = "wasm32"))]
use core::prelude::v1::test;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

fn plane(json: &str) -> starwheel::Simulation2 {
    starwheel::Simulation::from_json(json).unwrap()
}

#[track_caller]
fn assert_near<V: starwheel::Vector>(found: V, expected: V, within: f64) {
    assert!(
        (found - expected).length() <= within,
        "{found:?} is not within {within} of {expected:?}"
    );
}
