//! What a body touches now, in both contact models.

use super::*;
use starwheel::{Body, DVec2, DVec3, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// The same bodies under gravity in each model, after `steps` steps.
fn in_both_models(mut scene: Value, steps: u32) -> [Simulation2; 2] {
    (scene["forces"], scene["dt"]) = (gravity(), json!(0.01));
    scene["collisions"] = json!({ "restitution": 0, "friction": 0.6 });
    let exact = run(scene.clone(), steps);
    scene["rigid"] = json!({});
    [exact, run(scene, steps)]
}

fn crate_at(x: f64, y: f64, mass: f64) -> Value {
    json!({ "position": [x, y], "shape": { "type": "box", "size": [1, 1] }, "mass": mass })
}

fn others(sim: &Simulation2, id: u32) -> Vec<Option<u32>> {
    sim.contacts(id).unwrap().iter().map(|contact| contact.other).collect()
}

#[test]
fn each_face_of_a_stack_bears_the_weight_above_it() {
    let bodies = [crate_at(0.0, 0.5, 2.0), crate_at(0.0, 1.5, 3.0), floor(0.0, 9.0)];
    for sim in in_both_models(json!({ "bodies": bodies }), 300) {
        let [above, below] = sim.contacts(0).unwrap()[..] else { panic!("{sim:?}") };
        for (contact, other, height, up, mass) in
            [(above, 1, 1.0, -1.0, 3.0), (below, 2, 0.0, 1.0, 5.0)]
        {
            assert_eq!(contact.other, Some(other));
            assert_near(contact.point.distance(dvec2(0.0, height)), 0.0, 0.01);
            assert_near(contact.normal.distance(DVec2::Y * up), 0.0, 1e-3);
            assert_near(contact.impulse / (mass * 10.0 * 0.01), 1.0, 0.01);
        }
        let floor = sim.contacts(2).unwrap()[0];
        assert_eq!((floor.other, floor.impulse), (Some(0), below.impulse));
        assert_near(floor.normal.y, -1.0, 1e-6);
    }
}

#[test]
fn a_ball_in_a_corner_touches_two_walls() {
    let scene = json!({
        "bounds": { "min": [0, 0], "max": [9, 9] },
        "bodies": [{ "position": [0.5, 0.5], "radius": 0.5, "mass": 2 }],
        "forces": gravity(), "dt": 0.01,
    });
    let [exact, rigid] = in_both_models(scene.clone(), 100);
    for sim in [exact, rigid, run(scene, 100)] {
        let [side, ground] = sim.contacts(0).unwrap()[..] else { panic!("{sim:?}") };
        assert_eq!([side.other, ground.other], [None; 2]);
        assert_eq!([side.normal, ground.normal], [DVec2::X, DVec2::Y]);
        assert_near(ground.point.distance(dvec2(0.5, 0.0)), 0.0, 1e-3);
        assert_near(side.impulse, 0.0, 1e-4);
        assert_near(ground.impulse, 0.2, 2e-3);
    }
}

#[test]
fn a_box_does_not_touch_the_side_of_the_next_tile() {
    let bodies = [crate_at(1.0, 0.5, 1.0), floor(0.0, 1.0), floor(1.0, 1.0), floor(2.0, 1.0)];
    for sim in in_both_models(json!({ "bodies": bodies }), 50) {
        assert_eq!(others(&sim, 0), [Some(2)]);
    }
}

#[test]
fn contacts_follow_an_edit_at_once() {
    let bodies = [crate_at(0.0, 0.5, 1.0), floor(0.0, 2.0), floor(5.0, 2.0)];
    for mut sim in in_both_models(json!({ "bodies": bodies }), 20) {
        assert_eq!(others(&sim, 0), [Some(1)]);
        sim.patch_body(0, r#"{ "position": [5, 0.5] }"#).unwrap();
        assert_eq!((others(&sim, 0), sim.contacts(0).unwrap()[0].impulse), (vec![Some(2)], 0.0));
        sim.patch_body(2, r#"{ "layer": 2, "collidesWith": 2 }"#).unwrap();
        assert_eq!(others(&sim, 0), []);

        let coin = Body::new().position([5.0, 0.5]).radius(0.2).sensor(true).fixed(true);
        let coin = sim.add_body(&coin).unwrap();
        assert_eq!((others(&sim, 0), others(&sim, coin)), (vec![], vec![Some(0)]));
        sim.remove_body(0).unwrap();
        assert_eq!(others(&sim, coin), []);
        assert!(sim.contacts(0).is_err());
    }
}

#[test]
fn what_a_body_passes_through_does_not_touch_it() {
    let ledge = |x| {
        let mut ledge = floor(x, 2.0);
        ledge["oneWay"] = json!([0, 1]);
        ledge
    };
    let scene = json!({
        "rigid": {},
        "bodies": [
            ledge(0.0), crate_at(0.0, 0.5, 1.0), crate_at(0.0, -1.5, 1.0),
            ledge(5.0), crate_at(5.0, 0.2, 1.0),
            crate_at(9.0, 0.0, 1.0), crate_at(9.5, 0.0, 1.0),
            ledge(14.0), crate_at(14.0, 0.5, 1.0),
        ],
        "joints": [{ "type": "weld", "a": 5, "b": 6 }],
    });
    let mut sim = run(scene, 0);
    assert_eq!([0, 3, 5].map(|id| others(&sim, id)), [vec![Some(1)], vec![], vec![]]);
    sim.patch_body(8, r#"{ "ignore": [7] }"#).unwrap();
    assert_eq!([7, 8].map(|id| others(&sim, id)), [[], []]);

    // A sensor lists a fixed body only while that moves.
    let gate = Body::new().position([14.0, -0.8]).radius(0.1).sensor(true).fixed(true);
    let gate = sim.add_body(&gate).unwrap();
    assert_eq!(others(&sim, gate), []);
    sim.patch_body(7, r#"{ "velocity": [1, 0] }"#).unwrap();
    assert_eq!(others(&sim, gate), [Some(7)]);
}

#[test]
fn spheres_touch_across_the_seam_of_a_box_that_wraps() {
    let sim: Simulation<DVec3> = load(json!({
        "bounds": { "min": [0, 0, 0], "max": [9, 9, 9], "edge": "wrap" }, "collisions": {},
        "bodies": [{ "position": [1, 1, 0.25], "radius": 0.5 }, { "position": [1, 1, 8.25], "radius": 0.5 }],
    }));
    let [contact] = sim.contacts(0).unwrap()[..] else { panic!() };
    assert_eq!((contact.other, contact.normal, contact.point.z), (Some(1), DVec3::Z, 8.75));
}
