//! Loads and speeds that must neither hang nor lose a body.

use super::*;
use starwheel::ErrorCode;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn heap(count: u32, body: Value) -> Value {
    json!({ "type": "scatter", "count": count, "min": [0, 0], "max": [0, 0], "body": body })
}

#[test]
fn too_many_contacts_are_refused_and_nothing_changes() {
    // 4,001 bodies make 8,002,000 pairs.
    for count in [4001, 100_000] {
        let mut sim = run(
            json!({ "collisions": {}, "populations": [heap(count, json!({ "radius": 1, "velocity": [1, 0] }))] }),
            0,
        );
        assert_eq!(sim.step().unwrap_err().code(), ErrorCode::Limit);
        assert!(sim.positions().iter().all(|position| position.length() == 0.0));
        assert_eq!((sim.time(), sim.events().len()), (0.0, 0));
    }
}

#[test]
fn points_on_one_spot_are_not_contacts() {
    let ball = json!({ "position": [9, 0], "radius": 1 });
    let mut sim = run(
        json!({ "collisions": {}, "bodies": [ball], "populations": [heap(50_000, json!({}))] }),
        2,
    );
    assert!(sim.events().is_empty());
}

#[test]
fn a_heap_merges_into_one_body() {
    let sim = run(
        json!({ "collisions": { "response": "merge" }, "populations": [heap(400, json!({ "radius": 1 }))] }),
        2,
    );
    assert_eq!(sim.masses(), [400.0]);
}

#[test]
fn any_speed_and_any_size_stay_in_the_box() {
    let bodies = json!([
        { "position": [0.3, 0.3], "velocity": [1e50, -3e49], "radius": 0.1 },
        { "position": [0.7, 0.7], "velocity": [-1e9, 3e9], "radius": 0.1 },
        { "position": [9, 0.5], "velocity": [1, 1], "shape": { "type": "box", "size": [3, 0.1] } },
    ]);
    for collisions in [json!(null), json!({ "restitution": 1 })] {
        let bounds = json!({ "min": [0, 0], "max": [1, 1], "restitution": 1 });
        let sim = run(json!({ "bounds": bounds, "collisions": collisions, "bodies": bodies }), 3);
        assert!(
            sim.positions().iter().all(|at| at.min_element() >= 0.0 && at.max_element() <= 1.0)
        );
        assert_eq!(sim.positions()[2].x, 0.5);
    }
}

#[test]
fn a_vanishing_step_leaves_a_scene_that_can_be_saved_and_opened() {
    for dt in [5e-324, 1e-200, 1e-149] {
        let ball = |x: f64| json!({ "position": [x, 0], "velocity": [-x, 1], "radius": 0.5 });
        let bodies = [ball(0.0), ball(0.9), ball(-0.9)];
        let mut sim = run(json!({ "dt": dt, "collisions": {}, "bodies": bodies }), 3);
        Simulation2::restore(&sim.snapshot().unwrap()).unwrap();
        assert!(sim.events().iter().all(|event| event.point.is_finite()), "{dt}");
    }
}

#[test]
fn a_ball_crushed_against_a_wall_stays_in_the_box() {
    for restitution in [0.0, 0.9] {
        let press = json!({ "position": [0, 2], "velocity": [0, -1], "shape": { "type": "box", "size": [4, 1] }, "fixed": true });
        let bounds = json!({ "min": [-5, 0], "max": [5, 5], "restitution": restitution });
        let bodies = json!([{ "position": [0, 0.5], "radius": 0.5 }, press]);
        let sim = run(
            json!({ "bounds": bounds, "collisions": { "restitution": restitution }, "bodies": bodies }),
            120,
        );
        assert_near(sim.positions()[0].y, 2.5, 2.0);
        assert_near(fastest(&sim), 0.0, 50.0);
    }
}

/// Galperin, "Playing pool with π" (2003).
#[test]
fn a_heavy_block_and_a_wall_count_the_digits_of_pi() {
    let light = json!({ "position": [1, 0], "radius": 0.5 });
    let heavy = json!({ "position": [3, 0], "velocity": [-1, 0], "radius": 0.5, "mass": 1e6 });
    let bounds = json!({ "min": [0, -1], "max": [1e3, 1], "restitution": 1 });
    let mut sim = run(
        json!({ "bounds": bounds, "collisions": { "restitution": 1 }, "bodies": [light, heavy] }),
        600,
    );
    assert_eq!(
        count(&mut sim, [EventKind::ContactBegin, EventKind::Wall]).iter().sum::<usize>(),
        3141
    );
}

#[test]
fn a_bullet_does_not_pass_through_a_crowd() {
    let mut bodies = Dice::new(4).crowd(2, 12, 0.0, false, 1.0);
    bodies.push(json!({ "position": [-20, 6.2], "velocity": [4000, 0], "radius": 0.5 }));
    let mut sim = run(json!({ "collisions": { "restitution": 1 }, "bodies": bodies }), 1);
    assert!(sim.events()[0].point.x < 1.0);
    assert_near(sim.diagnostics().unwrap().energy() / 8e6, 1.0, 1e-9);
    assert_near(deepest(&sim), 0.0, 1e-3);
}

#[test]
fn a_heap_on_layers_that_ignore_each_other_has_no_pairs() {
    // Testing their pairs would pass the limit of a step. Each still finds what it can meet.
    let bullets = [2, 4, 8].map(|layer| {
        heap(
            15_000,
            json!({ "radius": 0.1, "velocity": [40, 0], "layer": layer, "collidesWith": 1 }),
        )
    });
    let target = json!({ "position": [2, 0], "radius": 0.5, "fixed": true });
    let sim = run(json!({ "collisions": {}, "bodies": [target], "populations": bullets }), 2);
    assert!(sim.velocities()[1..].iter().all(|velocity| (velocity.x + 36.0).abs() < 1e-9));
}
