//! Field lines are kept between pictures, and must never be stale.

use crate::{Image, scene, square};
use starwheel::forces::{Attractor, Electric};
use starwheel::render::{Renderer, Screen};
use starwheel::{AnySimulation, Simulation2, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// Asserts that each edit changes the picture, into what a new renderer draws.
fn assert_follows(keys: &str, edits: &[fn(&mut Simulation2)]) {
    let mut any =
        scene(&format!(r#"{keys}, "view": {{ "fieldLines": true, "minPixelRadius": 0 }}"#));
    let (mut renderer, screen) = (Renderer::new(), Screen::new(100, 100));
    renderer.set_view(square()).unwrap();
    let mut last = Image::drawn(&mut renderer, &any, screen).pixels;
    assert!(Image::drawn(&mut renderer, &any, screen).pixels == last);
    for (index, edit) in edits.iter().enumerate() {
        let AnySimulation::Two(sim) = &mut any else { panic!("the scene is flat") };
        edit(sim);
        let now = Image::drawn(&mut renderer, &any, screen).pixels;
        assert!(now != last && now == Image::of(&any, square(), screen).pixels, "edit {index}");
        last = now;
    }
}

const WALLS: &str = r#""bounds": { "min": [-5, -5], "max": [5, 5] }"#;

#[test]
fn electric_lines_follow_the_charges_and_the_force() {
    let keys = r#""forces": [{ "type": "electric" }],
        "bodies": [{ "position": [-1, 0], "charge": 1 }, { "position": [1, 0], "charge": -1 }]"#;
    assert_follows(
        &format!("{WALLS}, {keys}"),
        &[
            |sim| sim.set_body(0, &sim.body(0).unwrap().position(dvec2(-2.0, 1.0))).unwrap(),
            |sim| sim.set_body(1, &sim.body(1).unwrap().charge(-3.0)).unwrap(),
            |sim| sim.step_by(20).unwrap(),
            |sim| sim.set_force(0, Electric::new().constant(-1.0)).unwrap(),
        ],
    );
}

#[test]
fn lines_of_gravity_follow_a_tracer_that_carries_an_attractor() {
    let keys = r#""forces": [{ "type": "attractor", "strength": 1, "body": 0 }],
        "bodies": [{ "mass": 0 }]"#;
    assert_follows(
        &format!("{WALLS}, {keys}"),
        &[
            |sim| sim.set_body(0, &sim.body(0).unwrap().position(dvec2(2.0, 1.0))).unwrap(),
            |sim| drop(sim.add_force(Attractor::new(2.0))),
            |sim| sim.remove_force(0).unwrap(),
        ],
    );
}
