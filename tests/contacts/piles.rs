//! Bodies that rest on each other.

use super::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn pit(restitution: f64, bodies: &[Value]) -> Value {
    let bounds = json!({ "min": [0, 0], "max": [15, 15], "restitution": restitution });
    json!({ "forces": gravity(), "bounds": bounds, "collisions": { "restitution": restitution }, "bodies": bodies })
}

#[test]
fn a_box_three_quarters_full_comes_to_rest() {
    let mut dice = Dice::new(3);
    let ball = |cell: u32| {
        let position = [cell % 14, cell / 14].map(|at| 0.6 + 1.06 * f64::from(at));
        json!({ "position": position, "velocity": dice.vector(2, -2.0, 2.0), "radius": 0.5 })
    };
    let sim = run(pit(0.8, &(0..196).map(ball).collect::<Vec<_>>()), 1200);
    assert_near(fastest(&sim), 0.0, 0.01);
    assert_near(deepest(&sim), 0.0, 0.005);
}

#[test]
fn a_pile_forty_deep_lies_firm_and_still() {
    let mut dice = Dice::new(1);
    let ball = |cell: u32| {
        let [x, y] = [cell % 18, cell / 18].map(|at| 1.1 * (f64::from(at) + 0.5));
        json!({ "position": [x + dice.between(-0.04, 0.04), y], "radius": 0.5 })
    };
    let mut scene = pit(0.0, &(0..800).map(ball).collect::<Vec<_>>());
    scene["bounds"]["max"] = json!([20, 60]);
    scene["forces"][0]["acceleration"] = json!([0, -50]);
    scene["dt"] = json!(1.0 / 60.0);
    let sim = run(scene, 500);
    assert_near(fastest(&sim), 0.0, 0.05);
    assert_near(deepest(&sim), 0.0, 0.05);
}

#[test]
fn a_stack_of_boxes_stands_still_under_every_integrator() {
    let crate_at = |level: u32| json!({ "position": [5, 0.5 + f64::from(level)], "shape": { "type": "box", "size": [1, 1] } });
    for integrator in ["euler", "leapfrog", "adaptive"] {
        let mut scene = pit(0.9, &(0..12).map(crate_at).collect::<Vec<_>>());
        scene["integrator"] = json!(integrator);
        let sim = run(scene, 200);
        assert_near(sim.positions()[11].y, 11.5, 1e-3);
        assert_near(fastest(&sim), 0.0, 1e-6);
    }
}

#[test]
fn a_heavy_ball_rests_on_a_light_one() {
    for mass in [1e2, 1e4, 1e6] {
        let heavy = json!({ "position": [5, 2], "radius": 0.5, "mass": mass });
        let sim = run(pit(0.3, &[json!({ "position": [5, 0.5], "radius": 0.5 }), heavy]), 200);
        assert!((sim.positions()[1].y - 1.5).abs() < 0.005, "mass {mass}: {:?}", sim.positions());
        assert_near(fastest(&sim), 0.0, 1e-3);
    }
}

#[test]
fn bodies_created_on_top_of_each_other_part_gently() {
    for heap in [2, 40] {
        let mut sim =
            run(json!({ "collisions": {}, "bodies": vec![json!({ "radius": 0.5 }); heap] }), 0);
        for _ in 0..200 {
            let before = sim.positions().to_vec();
            sim.step().unwrap();
            let moves = before.iter().zip(sim.positions()).map(|(from, to)| from.distance(*to));
            assert_near(moves.fold(0.0, f64::max), 0.0, 0.5);
        }
        assert_near(deepest(&sim), 0.0, 1e-3);
        assert_near(fastest(&sim), 0.0, 1e-9);
        assert!(sim.positions().iter().all(|position| position.length() < (heap as f64).sqrt()));
    }
}

#[test]
fn an_impulse_passes_through_a_touching_row_on_the_floor() {
    let mut balls: Vec<_> =
        (0..5).map(|place| json!({ "position": [4 + place, 0.5], "radius": 0.5 })).collect();
    balls[0] = json!({ "position": [3.01, 0.5], "velocity": [2, 0], "radius": 0.5 });
    let sim = run(pit(1.0, &balls), 40);
    for (velocity, expected) in sim.velocities().iter().zip([0.0, 0.0, 0.0, 0.0, 2.0]) {
        assert_near(velocity.x, expected, 1e-9);
    }
}

#[test]
fn friction_stops_a_sliding_box_where_coulomb_says() {
    let slider = json!({ "position": [0, 0.5], "velocity": [4, 0], "friction": 0.8, "shape": { "type": "box", "size": [1, 1] } });
    let on_a_box =
        json!({ "collisions": { "friction": 0.2 }, "bodies": [slider, floor(0.0, 20.0)] });
    let on_a_wall =
        json!({ "bounds": { "min": [-9, 0], "max": [9, 9], "friction": 0.2 }, "bodies": [slider] });
    for mut scene in [on_a_box, on_a_wall] {
        scene["forces"] = gravity();
        let sim = run(scene, 100);
        assert_near(sim.positions()[0].x, 4.0 * 4.0 / (2.0 * 0.4 * 10.0), 1e-6);
        assert_near(fastest(&sim), 0.0, 1e-9);
    }
}

#[test]
fn a_slope_holds_a_ball_only_when_friction_exceeds_its_tangent() {
    for (friction, acceleration) in [(0.0, 6.0), (0.5, 2.0), (0.8, 0.0)] {
        let slope = json!({ "shape": { "type": "segment", "from": [-8, 6], "to": [8, -6] }, "fixed": true });
        let ball = json!({ "position": [0.3, 0.4], "radius": 0.5 });
        let sim = run(
            json!({ "forces": gravity(), "collisions": { "friction": friction }, "bodies": [ball, slope] }),
            40,
        );
        assert_near(sim.velocities()[0].length(), acceleration, 1e-6);
        assert_near(sim.positions()[0].x, 0.3 + 0.8 * acceleration / 2.0, 1e-6);
    }
}

#[test]
fn a_ball_slides_over_seams_and_under_pegs_as_if_they_were_not_there() {
    for speed in [0.3, 3.0] {
        let mut bodies =
            vec![json!({ "position": [0, 0.5], "velocity": [speed, 0], "radius": 0.5 })];
        for x in (0..32).map(f64::from) {
            let peg = json!({ "position": [x, 1.203], "radius": 0.2, "fixed": true });
            bodies.extend([floor(x, 1.0), peg]);
        }
        let sim = run(json!({ "forces": gravity(), "collisions": {}, "bodies": bodies }), 400);
        assert_near(sim.velocities()[0].x, speed, 1e-9);
    }
}

#[test]
fn a_moving_platform_carries_its_load() {
    let mut platform = floor(0.0, 10.0);
    platform["velocity"] = json!([1, 0.5]);
    let ball = json!({ "position": [0, 0.5], "radius": 0.5 });
    let sim = run(
        json!({ "forces": gravity(), "collisions": { "restitution": 0, "friction": 0.5 }, "bodies": [ball, platform] }),
        80,
    );
    assert_near(sim.velocities()[0].distance(sim.velocities()[1]), 0.0, 1e-9);
    assert_near(sim.positions()[0].y, 1.5, 1e-3);
}

#[test]
fn a_seeker_stops_at_an_obstacle_without_jitter() {
    let seeker =
        json!({ "position": [0, 3], "radius": 0.5, "seek": { "target": [1, -3], "speed": 40 } });
    let mut sim = run(json!({ "collisions": {}, "bodies": [seeker, floor(0.0, 10.0)] }), 100);
    assert_near(sim.positions()[0].distance([1.0, 0.5].into()), 0.0, 1e-6);
    assert_eq!(count(&mut sim, [EventKind::ContactBegin, EventKind::ContactEnd]), [1, 0]);
}

#[test]
fn a_tracer_rests_on_a_body_and_pushes_nothing() {
    let tracer = json!({ "position": [0, 3], "velocity": [0, -5], "radius": 0.5, "mass": 0 });
    let pressed = json!([{ "type": "attractor", "strength": 100, "softening": 1 }]);
    let sim = run(
        json!({ "forces": pressed, "collisions": { "restitution": 0.5 }, "bodies": [tracer, { "radius": 1 }] }),
        300,
    );
    assert_eq!(sim.positions()[1].length(), 0.0);
    assert_near(sim.positions()[0].y, 1.5, 1e-3);
}

#[test]
fn a_ball_pushed_along_the_floor_into_a_wall_comes_to_rest() {
    for integrator in ["euler", "leapfrog"] {
        let mut scene =
            pit(0.9, &[json!({ "position": [13, 2], "radius": 0.5, "thrust": [3, 0] })]);
        scene["integrator"] = json!(integrator);
        let sim = run(scene, 1500);
        assert_near(sim.positions()[0].distance([14.5, 0.5].into()), 0.0, 1e-3);
        assert_near(fastest(&sim), 0.0, 1e-6);
    }
}

#[test]
fn a_pile_in_space_comes_to_rest() {
    // The first is rigid, and the second has soft contacts.
    for side in [3, 6] {
        let bodies = Dice::new(7).crowd(3, side, 1.0, false, 1.0);
        let mut sim: Simulation<starwheel::DVec3> = load(json!({
            "forces": [{ "type": "uniform", "acceleration": [0, 0, -10] }],
            "bounds": { "min": [0, 0, 0], "max": [side, side, side], "restitution": 0.2, "friction": 0.5 },
            "collisions": { "restitution": 0.2, "friction": 0.5 },
            "bodies": bodies,
        }));
        sim.step_by(500).unwrap();
        assert_near(fastest(&sim), 0.0, 0.01);
        assert_near(deepest(&sim), 0.0, 0.005);
        let clearances: Vec<_> =
            sim.positions().iter().zip(sim.radii()).map(|(at, radius)| at.z - radius).collect();
        assert!(clearances.iter().all(|&gap| gap > -1e-9 && gap < 0.5 * f64::from(side)));
        assert!(clearances.iter().any(|&gap| gap > 0.1), "nothing lies on anything");
    }
}

#[test]
fn a_pile_is_as_stiff_beside_other_piles_as_it_is_alone() {
    let height_beside = |others: u32| {
        let ball = |column: u32, level: u32| json!({ "position": [1 + 2 * column, 0.5 + f64::from(level)], "radius": 0.5 });
        let tall = (0..200).map(|level| ball(0, level));
        let short = (0..4 * others).map(|cell| ball(1 + cell / 4, cell % 4));
        let mut scene = pit(0.0, &tall.chain(short).collect::<Vec<_>>());
        scene["bounds"]["max"] = json!([4000, 300]);
        run(scene, 60).positions()[199].y
    };
    assert_near(height_beside(800), height_beside(0), 1e-3);
}
