//! `gravityScale` and `restitutionCombine`, in both contact models.

use crate::{assert_near, plane, test};
use serde_json::{Value, json};
use starwheel::forces::{Attractor, Planet, Uniform};
use starwheel::{Body, DVec2, Scene, Simulation2, Simulation3, dvec2, dvec3};

/// The scene in the exact model, and in the rigid one.
fn in_both_models(mut scene: Value) -> [Simulation2; 2] {
    let exact = plane(&scene.to_string());
    scene["rigid"] = json!({});
    [exact, plane(&scene.to_string())]
}

/// The simulation itself, and what a snapshot and a saved scene make of it.
fn with_copies(sim: Simulation2) -> [Simulation2; 3] {
    let restored = Simulation2::restore(&sim.snapshot().unwrap()).unwrap();
    let reloaded = plane(&sim.to_scene().unwrap().to_json().unwrap());
    [sim, restored, reloaded]
}

#[test]
fn a_body_falls_by_its_gravity_scale_and_keeps_its_energy() {
    let scales = [1.0, 0.0, 2.5, -0.5];
    let body = |at: usize| json!({ "position": [3 * at, 4], "radius": 0.5, "mass": 2, "gravityScale": scales[at] });
    let scene = json!({
        "forces": [{ "type": "uniform", "acceleration": [0, -10] }],
        "collisions": {}, "bodies": (0..4).map(body).collect::<Vec<_>>(),
    });
    for mut sim in in_both_models(scene).into_iter().flat_map(with_copies) {
        sim.step_by(40).unwrap();
        for (position, scale) in sim.positions().iter().zip(scales) {
            assert!((position.y - (4.0 - 5.0 * scale)).abs() < 1e-12, "{scale}: {position}");
        }
        let at_start = 2.0 * 10.0 * 4.0 * scales.iter().sum::<f64>();
        assert!((sim.diagnostics().unwrap().energy() - at_start).abs() < 1e-10);
    }
}

#[test]
fn gravity_scale_multiplies_uniform_and_planet_and_no_other_force() {
    let scene = Scene::new()
        .dimensions(3)
        .force(Uniform::new([1.0, 0.0, 0.0]))
        .force(Planet::new([0.0, 0.0, -8.0], 2.0))
        .force(Attractor::new(5.0).position([0.0, 1.0, 2.0]))
        .body(Body::new().position([0.0, 0.0, 2.0]).gravity_scale(3.0));
    let sim = Simulation3::new(&scene).unwrap();
    assert_near(sim.accelerations().unwrap()[0], dvec3(3.0, 5.0, -6.0), 1e-14);
    assert!((sim.diagnostics().unwrap().potential_energy - (3.0 * 8.0 - 5.0)).abs() < 1e-13);

    let error = Simulation2::default().add_body(&Body::new().gravity_scale(f64::NAN)).unwrap_err();
    assert!(error.to_string().contains("gravityScale"), "{error}");
}

#[test]
fn a_sleeping_body_stays_asleep_under_its_own_scale_and_rises_when_that_turns() {
    let mut sim = plane(
        r#"{"rigid": {}, "forces": [{"type": "uniform", "acceleration": [0, -10]}],
            "bounds": {"min": [-5, 0], "max": [5, 50]},
            "bodies": [{"position": [0, 0.5], "radius": 0.5, "gravityScale": 2}]}"#,
    );
    sim.step_by(80).unwrap();
    assert_eq!(sim.body(0).unwrap().sleeping, Some(true));
    sim.set_body(0, &sim.body(0).unwrap().gravity_scale(-1.0)).unwrap();
    sim.step_by(40).unwrap();
    assert_near(sim.velocity(0).unwrap(), dvec2(0.0, 10.0), 0.05);
}

#[test]
fn each_rule_gives_the_restitution_of_two_bodies_and_of_a_body_and_a_wall() {
    for (rule, restitution) in [("max", 0.8), ("min", 0.2), ("mean", 0.5), ("product", 0.16)] {
        let ball = |position: [f64; 2], speed: f64, restitution: Option<f64>| json!({ "position": position, "velocity": [speed, 0], "radius": 0.5, "restitution": restitution });
        let scene = json!({
            "bounds": { "min": [-9, -9], "max": [9, 9], "restitution": 0.8 },
            "collisions": { "restitution": 0.8, "restitutionCombine": rule },
            "bodies": [
                ball([-1.01, 0.0], 2.0, Some(0.2)),
                ball([1.01, 0.0], -2.0, None),
                ball([7.99, 5.0], 2.0, Some(0.2)),
            ],
        });
        for mut sim in in_both_models(scene).into_iter().flat_map(with_copies) {
            sim.step_by(40).unwrap();
            for (&velocity, sign) in sim.velocities().iter().zip([-1.0, 1.0, -1.0]) {
                assert_near(velocity, DVec2::X * (2.0 * sign * restitution), 1e-5);
            }
        }
    }
}
