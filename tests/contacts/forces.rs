//! The forces that contacts are said to exert.

use super::*;
use starwheel::{DVec2, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[test]
fn the_forces_on_a_resting_body_sum_to_zero() {
    let ball = |y: f64, mass: f64| json!({ "position": [0.5, y], "radius": 0.5, "mass": mass });
    for integrator in ["euler", "leapfrog", "adaptive"] {
        for collisions in [json!({}), json!(null)] {
            let bodies = if collisions.is_null() {
                vec![ball(0.5, 5.0)]
            } else {
                vec![ball(0.5, 2.0), ball(1.5, 3.0)]
            };
            let forces = json!([{ "type": "uniform", "acceleration": [-1, -10] }]);
            let bounds = json!({ "min": [0, 0], "max": [9, 9] });
            let sim = run(
                json!({ "integrator": integrator, "forces": forces, "bounds": bounds, "collisions": collisions, "bodies": bodies }),
                20,
            );
            let contacts = sim.contact_forces().unwrap();
            assert_eq!(contacts.len(), if collisions.is_null() { 2 } else { 5 });
            let is_floor = |force: DVec2| force.distance(dvec2(0.0, 50.0)) < 1e-6;
            assert!(contacts.iter().any(|it| it.other.is_none() && is_floor(it.force)));
            for (body, weight) in (0..).zip(sim.accelerations().unwrap()) {
                let own = contacts.iter().filter(|it| it.body == body);
                assert_near(own.fold(weight, |sum, it| sum + it.acceleration).length(), 0.0, 1e-6);
            }
        }
    }
}

#[test]
fn a_bounce_gives_equal_and_opposite_forces_and_reading_them_changes_nothing() {
    let bodies = json!([{ "velocity": [4, 0], "radius": 0.5 }, { "position": [1.05, 0], "radius": 0.5, "mass": 3 }]);
    let sim = run(json!({ "collisions": { "restitution": 1 }, "bodies": bodies }), 0);
    let before = sim.snapshot().unwrap();
    let forces = sim.contact_forces().unwrap();
    assert_eq!(
        forces.iter().map(|it| (it.body, it.other)).collect::<Vec<_>>(),
        [(0, Some(1)), (1, Some(0))]
    );
    assert_near(forces[1].force.x * sim.dt(), 2.0 * 0.75 * 4.0, 1e-12);
    assert_near((forces[0].force + forces[1].force).length(), 0.0, 1e-12);
    assert_eq!(sim.snapshot().unwrap(), before);
}
