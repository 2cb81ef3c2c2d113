//! What seeded crowds of every shape and joint keep.

use super::{test, *};

#[test]
fn contacts_and_joints_keep_momentum_and_angular_momentum() {
    for seed in 0..24 {
        let mut dice = Dice::new(seed);
        let bodies = dice.crowd(4, 2.0);
        let scene = json!({
            "forces": [], "collisions": { "restitution": dice.between(-1.0, 1.0).max(0.0) },
            "joints": dice.joints(&bodies), "bodies": bodies,
        });
        let mut sim = run(scene, 0);
        let before = sim.diagnostics().unwrap();
        sim.step_by(120).unwrap();
        let after = sim.diagnostics().unwrap();
        assert!(sim.events().len() > 1, "seed {seed} has no contacts");
        // Each body has a momentum of about 3, and is about 2.5 from the origin.
        assert!(after.momentum.abs_diff_eq(before.momentum, 1e-3), "seed {seed}: {after:?}");
        let change = after.angular_momentum.z - before.angular_momentum.z;
        assert!(change.abs() < 0.3, "seed {seed}: {change}");
    }
}

#[test]
fn no_undriven_scene_gains_energy() {
    for seed in 0..24 {
        let mut sim = run(Dice::new(seed).room(4, 3.0, [0.0, 0.5, 1.0][seed as usize % 3]), 0);
        // The energy that it would give up by falling to the floor.
        let scale = 10.0 * 4.0 * sim.masses().iter().sum::<f64>();
        let mut least = energy(&sim);
        for step in 0..300 {
            sim.step().unwrap();
            let gain = (energy(&sim) - least) / scale;
            assert!(gain < 0.001, "seed {seed} has gained {gain} by step {step}");
            least = least.min(energy(&sim));
        }
    }
}

#[test]
fn an_elastic_gas_of_discs_keeps_its_energy() {
    let gas = json!({ "type": "scatter", "count": 40, "min": [1, 1], "max": [19, 19], "speed": 4, "body": { "radius": 0.3 } });
    let elastic = json!({ "restitution": 1, "friction": 0 });
    let bounds = with(json!({ "min": [0, 0], "max": [20, 20] }), elastic.clone());
    let mut sim = run(
        json!({ "forces": [], "bounds": bounds, "collisions": elastic, "populations": [gas] }),
        60,
    );
    let before = energy(&sim);
    sim.step_by(1200).unwrap();
    assert!(sim.events().len() > 300);
    assert_near(energy(&sim) / before, 1.0, 0.01);
}

#[test]
fn nothing_leaves_a_closed_box_of_no_thickness() {
    let corners = [[-4, -4], [4, -4], [4, 4], [-4, 4]];
    for seed in 0..18 {
        let mut dice = Dice::new(seed);
        let mut bodies = dice.crowd(4, [5.0, 50.0, 500.0][seed as usize % 3]);
        bodies[0]["mass"] = json!(200);
        bodies.push(json!({ "position": [3.5, 0], "velocity": dice.vector(100.0) }));
        bodies.push(json!({ "position": [-3.5, 0], "radius": 0.05, "mass": 0 }));
        let shape = json!({ "type": "chain", "points": corners, "closed": true });
        bodies.push(fixed(json!({ "shape": shape })));
        let mut sim =
            run(json!({ "collisions": { "restitution": seed % 2 }, "bodies": bodies }), 0);
        for step in 0..200 {
            sim.step().unwrap();
            // A body's position may be a little outside its shape.
            let lost = sim.positions().iter().position(|at| at.abs().max_element() > 4.3);
            assert_eq!(lost, None, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_scene_runs_alike_in_any_units_and_far_from_the_origin() {
    let topple = |length: f64, mass: f64, origin: f64| {
        let scaled = |at: [f64; 2], size: [f64; 2]| {
            with(
                block(at.map(|x| origin + x * length), size.map(|x| x * length)),
                json!({ "mass": mass }),
            )
        };
        let leaning = with(scaled([0.0, 1.2], [0.4, 2.0]), json!({ "orientation": -0.5 }));
        let bodies =
            [fixed(scaled([0.0, -1.0], [40.0, 2.0])), leaning, scaled([1.6, 0.4], [0.8, 0.8])];
        let forces = [json!({ "type": "uniform", "acceleration": [0, -10.0 * length] })];
        (run(json!({ "forces": forces, "bodies": bodies }), 200).positions()[1] - origin) / length
    };
    let usual = topple(1.0, 1.0, 0.0);
    for (length, mass, origin) in [(1e-9, 1e-27, 0.0), (1e20, 1e40, 0.0), (1.0, 1.0, 1e7)] {
        assert!(topple(length, mass, origin).abs_diff_eq(usual, 1e-3), "{length}, {origin}");
    }
}

#[test]
fn a_body_that_rocks_without_slipping_keeps_its_swing() {
    for size in [1.0, 0.2, 0.05] {
        let ballast = json!({ "radius": 0.55 * size, "offset": [0, -0.4 * size] });
        let toy = json!({ "type": "compound", "parts": [{ "radius": size }, ballast, ballast] });
        let toy = json!({ "position": [0, size], "orientation": 0.3, "shape": toy });
        let log = fixed(json!({ "position": [0, -size], "radius": size }));
        let plank = block([0.0, 0.1 * size], [3.0 * size, 0.2 * size]);
        let plank = with(plank, json!({ "angularVelocity": 0.3 / size.sqrt() }));
        // Either body may be the first of the pair.
        let scenes = [([floor(), toy], 1), ([log.clone(), plank.clone()], 1), ([plank, log], 0)];
        for (bodies, rocker) in scenes {
            let mut sim = run(json!({ "rigid": { "sleep": false }, "bodies": bodies }), 0);
            let mut widest_swing = || {
                let angles = (0..300).map(|_| {
                    sim.step().unwrap();
                    sim.body(rocker).unwrap().orientation.abs()
                });
                angles.fold(0.0, f64::max)
            };
            let swings = [(); 3].map(|()| widest_swing());
            assert!((0.9..1.005).contains(&(swings[2] / swings[0])), "{size}: {swings:?}");
        }
    }
}

#[test]
fn the_potential_and_the_orbit_of_a_lopsided_body_are_those_of_its_centre_of_mass() {
    let lopsided = json!({ "type": "compound", "parts": [{ "radius": 0.1, "offset": [1, 0] }] });
    let bodies = json!([
        { "mass": 4, "shape": lopsided },
        { "mass": 0, "position": [5, 0], "velocity": [0, 1] },
    ]);
    let sim = run(json!({ "forces": [{ "type": "gravity" }], "bodies": bodies }), 0);
    assert_near(
        sim.potential_at(starwheel::FieldKind::Gravity, dvec2(3.0, 0.0)).unwrap(),
        -2.0,
        1e-12,
    );
    let orbit = sim.orbit_of(1, 0).unwrap();
    assert_near(orbit.semi_major_axis, 4.0, 1e-12);
    assert_near(orbit.eccentricity, 0.0, 1e-12);
}
