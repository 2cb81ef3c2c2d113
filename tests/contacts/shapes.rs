//! Every pair of shapes, and the seams between them.

use super::*;
use starwheel::ErrorCode;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// Shapes that reach 0.5 from their centres along x. The last must be fixed.
fn shapes() -> [Value; 4] {
    [
        json!({ "radius": 0.5 }),
        json!({ "shape": { "type": "box", "size": [1, 1] } }),
        json!({ "shape": { "type": "mask", "rows": [".##.", "####", "####", ".##."], "pixelSize": 0.25 } }),
        json!({ "shape": { "type": "segment", "from": [0.5, -2], "to": [0.5, 2] } }),
    ]
}

#[test]
fn every_pair_of_shapes_bounces_at_its_surfaces_at_any_speed() {
    for (mut target, steps) in
        shapes().into_iter().flat_map(|shape| [(shape.clone(), 1), (shape, 97)])
    {
        target["fixed"] = json!(true);
        for mut bullet in shapes().into_iter().take(3) {
            bullet["position"] = json!([41, 0]);
            bullet["velocity"] = json!([-4000.0 / f64::from(steps), 0]);
            let mut sim = run(
                json!({ "collisions": { "restitution": 1 }, "bodies": [bullet, target] }),
                steps,
            );
            assert_near(sim.positions()[0].distance([61.0, 0.0].into()), 0.0, 1e-6);
            let begin = sim.events()[0];
            assert_near(begin.point.x, 0.5, 1e-6);
            assert_near(begin.point.y, 0.0, 0.5);
            assert_near(begin.normal.x, -1.0, 1e-9);
        }
    }
}

#[test]
fn bodies_slide_over_the_seams_of_a_tiled_floor() {
    for mut slider in shapes().into_iter().take(3) {
        slider["position"] = json!([0, 0.5]);
        slider["velocity"] = json!([4, 0]);
        let bodies: Vec<_> =
            [slider].into_iter().chain((0..12).map(|x| floor(x.into(), 1.0))).collect();
        let sim = run(
            json!({ "forces": gravity(), "collisions": { "restitution": 0 }, "bodies": bodies }),
            100,
        );
        assert_near(sim.positions()[0].distance([10.0, 0.5].into()), 0.0, 1e-4);
    }
}

#[test]
fn bodies_come_to_rest_in_the_corner_of_a_mask() {
    let cup =
        json!({ "type": "mask", "rows": ["######", "#....#", "#....#", "#....#"], "pixelSize": 1 });
    let forces = json!([{ "type": "uniform", "acceleration": [3, -10] }]);
    for body in shapes().into_iter().take(3) {
        let bodies = json!([body, { "shape": cup, "fixed": true }]);
        let sim = run(
            json!({ "forces": forces, "collisions": { "restitution": 0.3 }, "bodies": bodies }),
            200,
        );
        assert_near(sim.positions()[0].distance([1.5, -0.5].into()), 0.0, 2e-3);
        assert_near(fastest(&sim), 0.0, 1e-6);
    }
}

#[test]
fn a_body_buried_in_a_mask_comes_out() {
    let block = json!({ "type": "mask", "rows": vec!["#".repeat(40); 40], "pixelSize": 0.1 });
    for mut body in shapes().into_iter().take(3) {
        body["position"] = json!([1.2, 0.03]);
        let sim = run(
            json!({ "collisions": {}, "bodies": [body, { "shape": block, "fixed": true }] }),
            200,
        );
        assert_near(sim.positions()[0].abs().max_element(), 2.5, 0.15);
    }
}

#[test]
fn a_bad_shape_is_refused_by_its_place() {
    let mask = |rows: Value| json!({ "type": "mask", "rows": rows, "pixelSize": 1 });
    for (shape, code, place) in [
        (mask(json!(["##", "#"])), ErrorCode::InvalidInput, "bodies[0].shape.rows[1]"),
        (mask(json!(["#é"])), ErrorCode::InvalidInput, "bodies[0].shape.rows[0]"),
        (mask(json!(["#".repeat(4097)])), ErrorCode::Limit, "bodies[0].shape.rows"),
        (
            json!({ "type": "box", "size": [1, -1] }),
            ErrorCode::InvalidInput,
            "bodies[0].shape.size[1]",
        ),
        (shapes()[3]["shape"].clone(), ErrorCode::InvalidInput, "bodies[0].shape"),
    ] {
        let error = Simulation2::from_json(&json!({ "bodies": [{ "shape": shape }] }).to_string())
            .unwrap_err();
        assert_eq!((error.code(), error.place()), (code, place));
    }
    run(json!({ "bodies": [{ "shape": mask(json!(["#".repeat(4096)])) }] }), 0);
}
