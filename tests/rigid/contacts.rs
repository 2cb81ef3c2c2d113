//! Surfaces, seams, and the kinds of body.

use super::{test, *};

#[test]
fn every_shape_slides_over_the_seams_of_every_kind_of_floor() {
    let along = |x: i32| f64::from(x) - 2.0;
    let tiles: Vec<_> = (0..30).map(|x| fixed(block([along(x), -0.5], [1.0, 1.0]))).collect();
    let points: Vec<_> = (0..30).map(|x| [along(x), 0.0]).collect();
    let chain = fixed(json!({ "shape": { "type": "chain", "points": points } }));
    let rows = ["#".repeat(30), "#.".repeat(15), "#".repeat(30)];
    let mask = fixed(json!({ "position": [13, -1.5], "shape": { "type": "mask", "rows": rows } }));
    let capsule = json!({ "type": "capsule", "from": [-0.3, 0], "to": [0.3, 0], "radius": 0.3 });
    let sliders = [
        block([0.0, 0.3], [0.6, 0.6]),
        block([0.0, 0.3], [2.5, 0.6]),
        json!({ "position": [0, 0.3], "radius": 0.3 }),
        json!({ "position": [0, 0.3], "shape": capsule }),
    ];
    for (kind, ground) in [tiles, vec![chain], vec![mask]].iter().enumerate() {
        for (slider, speed) in sliders.iter().flat_map(|slider| [(slider, 1.0), (slider, 20.0)]) {
            let mut bodies =
                vec![with(slider.clone(), json!({ "velocity": [speed, 0], "friction": 0 }))];
            bodies.extend(ground.iter().cloned());
            let sim = run(json!({ "bodies": bodies }), if speed > 1.0 { 60 } else { 200 });
            let velocity = sim.velocities()[0];
            assert!(velocity.abs_diff_eq(dvec2(speed, 0.0), 0.01), "{kind}, {slider}: {velocity}");
        }
    }
}

#[test]
fn a_ladder_stands_with_its_foot_in_a_corner_of_tiles() {
    let tiles =
        [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [2.5, 1.5]].map(|at| fixed(block(at, [1.0, 1.0])));
    let ladder = json!({ "shape": { "type": "polygon", "points": [[0, 0], [2, 1.5], [1, 1.2]] }, "friction": 0 });
    let sim = run(json!({ "bodies": ([&[ladder][..], &tiles].concat()) }), 200);
    assert!(sim.positions()[0].length() < 0.02, "{}", sim.positions()[0]);
}

#[test]
fn a_corner_that_lands_on_a_seam_does_not_fall_in() {
    let tiles = [-0.5, 0.5].map(|x| fixed(block([x, -0.5], [1.0, 1.0])));
    for (x, half) in [(0.0, 0.1), (0.0, 1.0), (1e-4, 0.3), (-0.003, 1.0)] {
        let shape = json!({ "type": "polygon", "points": [[0, 0], [half, 1], [-half, 1]] });
        let wedge = json!({ "position": [x, 1], "shape": shape, "fixedRotation": true });
        let sim = run(json!({ "bodies": [wedge, tiles[0], tiles[1]] }), 90);
        assert!(sim.positions()[0].abs_diff_eq(dvec2(x, 0.0), 0.005), "{}", sim.positions()[0]);
    }
}

#[test]
fn a_one_way_ledge_is_passed_from_below_and_holds_from_above() {
    let ledge = fixed(with(block([0.0, 2.0], [4.0, 0.2]), json!({ "oneWay": [0, 1] })));
    for (speed, height) in [(9.0, 2.6), (5.8, 0.5)] {
        let jumper = with(block([0.0, 0.5], [1.0, 1.0]), json!({ "velocity": [0, speed] }));
        assert_near(
            run(json!({ "bodies": [jumper, ledge, floor()] }), 200).positions()[0].y,
            height,
            0.01,
        );
    }
}

#[test]
fn rolling_resistance_slows_a_disc_by_two_thirds_of_its_share_of_gravity() {
    let disc = json!({ "position": [0, 0.5], "radius": 0.5, "velocity": [4, 0], "angularVelocity": -8, "rollingResistance": 0.15 });
    let mut sim = run(json!({ "bodies": [disc, floor()] }), 120);
    assert_near(sim.velocities()[0].x, 2.0, 0.02);
    sim.step_by(240).unwrap();
    assert_near(sim.positions()[0].x, 8.0, 0.1);
}

#[test]
fn a_bounce_reaches_the_square_of_its_restitution_and_a_flat_one_does_not_spin() {
    for body in [json!({ "position": [0, 4.5], "radius": 0.5 }), block([0.0, 4.5], [2.0, 1.0])] {
        let mut sim =
            run(json!({ "collisions": { "restitution": 0.7 }, "bodies": [body, floor()] }), 80);
        let (height, speed) = (sim.positions()[0].y - 0.5, sim.velocities()[0].y);
        assert_near(height + speed * speed / 20.0, 4.0 * 0.49, 1e-3);
        assert_near(sim.orientations().next().unwrap(), 0.0, 1e-4);
        sim.step_by(500).unwrap();
        assert!(is_asleep(&sim, 0));
    }
}

#[test]
fn a_blow_runs_through_a_row_of_balls() {
    let ball =
        |x: f64, speed: f64| json!({ "position": [x, 0], "radius": 0.5, "velocity": [speed, 0] });
    let bodies = [ball(0.0, 0.0), ball(1.0, 0.0), ball(2.0, 0.0), ball(3.0, 0.0), ball(4.7, -3.0)];
    let sim =
        run(json!({ "forces": [], "collisions": { "restitution": 1 }, "bodies": bodies }), 60);
    for (velocity, expected) in sim.velocities().iter().zip([-3.0, 0.0, 0.0, 0.0, 0.0]) {
        assert_near(velocity.x, expected, 1e-3);
    }
}

#[test]
fn a_fast_ball_that_passes_a_corner_is_not_disturbed() {
    let ball = json!({ "position": [-3, 0.65], "radius": 0.1, "velocity": [200, 0] });
    let sim =
        run(json!({ "forces": [], "bodies": [ball, fixed(block([0.0, 0.0], [1.0, 1.0]))] }), 3);
    assert_eq!(sim.velocities()[0], dvec2(200.0, 0.0));
}

#[test]
fn a_moving_platform_carries_a_crate_and_a_flipper_throws_a_ball() {
    let lift = with(floor(), json!({ "velocity": [1, 0.5] }));
    let sim = run(json!({ "bodies": [block([0.0, 0.5], [1.0, 1.0]), lift] }), 300);
    assert!(sim.velocities()[0].abs_diff_eq(dvec2(1.0, 0.5), 1e-3));

    let arm = json!({ "type": "capsule", "from": [0, 0], "to": [3, 0], "radius": 0.1 });
    let flipper = fixed(json!({ "shape": arm, "angularVelocity": 3 }));
    let ball = json!({ "position": [2, 0.3], "radius": 0.2, "restitution": 1, "friction": 0 });
    let sim = run(json!({ "forces": [], "bodies": [ball, flipper] }), 2);
    assert_near(sim.velocities()[0].y, 2.0 * 3.0 * 2.0, 0.05);
    assert_eq!(sim.positions()[1], DVec2::ZERO);
}

#[test]
fn a_tracer_rests_on_a_body_without_pushing_it_and_a_point_rests_on_a_segment() {
    let tracer = json!({ "position": [0.9, 3], "radius": 0.2, "mass": 0 });
    let ledge = fixed(json!({ "shape": { "type": "segment", "from": [4, 0], "to": [6, 0] } }));
    let bodies = [block([0.0, 0.0], [2.0, 0.2]), tracer, json!({ "position": [5, 1] }), ledge];
    let sim = run(json!({ "bodies": bodies, "joints": [{ "type": "revolute", "b": 0 }] }), 200);
    assert_near(sim.orientations().next().unwrap(), 0.0, 1e-6);
    assert!(sim.positions()[1].abs_diff_eq(dvec2(0.9, 0.3), 0.01));
    assert!(sim.positions()[2].abs_diff_eq(dvec2(5.0, 0.0), 0.01));
}

#[test]
fn torque_damping_and_an_impulse_at_a_point_follow_their_closed_forms() {
    let disc = json!({ "radius": 1, "mass": 2, "torque": 3, "angularDamping": 0.5 });
    let mut sim = run(json!({ "forces": [], "bodies": [disc] }), 120);
    let spin = 6.0 * (1.0 - (-1.0_f64).exp());
    assert_near(sim.body(0).unwrap().angular_velocity, spin, 1e-9);
    sim.apply_impulse_at(0, dvec2(0.0, 4.0), dvec2(0.5, 0.0)).unwrap();
    assert_near(sim.body(0).unwrap().angular_velocity, spin + 2.0, 1e-9);
    assert_eq!(sim.velocities()[0], dvec2(0.0, 2.0));
}

#[test]
fn gravity_between_bodies_acts_at_their_centres_of_mass() {
    let lopsided =
        json!({ "shape": { "type": "compound", "parts": [{ "radius": 0.1, "offset": [0, 2] }] } });
    let scene =
        json!({ "forces": [{ "type": "gravity" }], "bodies": [lopsided, { "position": [4, 2] }] });
    let mut sim = run(scene, 0);
    assert_near(energy(&sim), -0.25, 1e-12);
    assert!(sim.accelerations().unwrap()[0].abs_diff_eq(dvec2(0.0625, 0.0), 1e-12));
    sim.step_by(60).unwrap();
    assert_near(sim.positions()[0].y, 0.0, 1e-12);
}

#[test]
fn queries_see_shapes_as_they_are_turned() {
    let diamond =
        with(block([5.0, 0.0], [2.0, 2.0]), json!({ "orientation": std::f64::consts::FRAC_PI_4 }));
    let sim = run(json!({ "bodies": [diamond] }), 0);
    assert_eq!(sim.query_point(dvec2(6.3, 0.0), 0.0).unwrap(), [0]);
    assert!(sim.query_point(dvec2(5.9, 0.9), 0.1).unwrap().is_empty());
    assert!(sim.query_box(dvec2(5.8, 0.8), dvec2(1e30, 1e30)).unwrap().is_empty());
    let hit = sim.raycast(dvec2(0.0, 0.5), DVec2::X, f64::INFINITY).unwrap().unwrap();
    assert_near(hit.distance, 5.5 - 2_f64.sqrt(), 1e-12);
    assert!(hit.normal.abs_diff_eq(dvec2(-1.0, 1.0).normalize(), 1e-12));
    assert_eq!(sim.raycast(dvec2(5.0, 0.0), DVec2::X, 9.0).unwrap(), None);
}

#[test]
fn the_forces_of_contacts_and_joints_on_a_body_at_rest_cancel_its_weight() {
    let forces = [json!({ "type": "uniform", "acceleration": [2, -10] })];
    let bodies = [
        floor(),
        block([0.0, 0.5], [2.0, 1.0]),
        block([0.0, 1.5], [1.0, 1.0]),
        json!({ "position": [5, 3] }),
    ];
    let joints = [json!({ "type": "revolute", "b": 3 })];
    let sim = run(json!({ "forces": forces, "bodies": bodies, "joints": joints }), 100);
    let found = sim.contact_forces().unwrap();
    let expected = [(1, Some(0), 2.0), (1, Some(2), -1.0), (2, Some(1), 1.0), (3, None, 1.0)];
    assert_eq!(found.len(), expected.len());
    for (found, (body, other, weights)) in found.iter().zip(expected) {
        assert_eq!((found.body, found.other), (body, other));
        assert!(found.force.abs_diff_eq(dvec2(-2.0, 10.0) * weights, 0.05), "{found:?}");
    }
}
