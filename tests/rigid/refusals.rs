//! Bad input gets an error that names its place and its cause.

use super::{test, *};
use ErrorCode::{InvalidInput, Limit, Unsupported};
use starwheel::{Character, NewBodies};

#[track_caller]
fn assert_refused(scene: Value, code: ErrorCode, words: &str) {
    let text = with(json!({ "rigid": {} }), scene).to_string();
    let error = starwheel::AnySimulation::from_json(&text).unwrap_err();
    assert!(
        error.code() == code && error.to_string().contains(words),
        "{:?}: {error}",
        error.code()
    );
}

#[test]
fn what_only_the_exact_model_has_is_unsupported() {
    assert_refused(json!({ "dimensions": 3 }), Unsupported, "dimensions");
    assert_refused(json!({ "integrator": "adaptive" }), Unsupported, "integrator");
    assert_refused(json!({ "collisions": { "response": "merge" } }), Unsupported, "merge");
    let bounds = json!({ "min": [0, 0], "max": [1, 1], "edge": { "maxY": "wrap" } });
    assert_refused(json!({ "bounds": bounds }), Unsupported, "wrap");
}

#[test]
fn a_rigid_key_in_another_scene_says_to_add_rigid() {
    let capsule = json!({ "type": "capsule", "from": [0, 0], "to": [1, 0], "radius": 1 });
    let scatter = json!({ "type": "scatter", "count": 2, "min": [0, 0], "max": [1, 1], "body": { "torque": 1 } });
    for scene in [
        json!({ "bodies": [{ "orientation": 1 }] }),
        json!({ "bodies": [{ "shape": capsule }] }),
        json!({ "populations": [scatter] }),
        json!({ "bodies": [{}], "joints": [{ "type": "weld", "b": 0 }] }),
    ] {
        assert_refused(with(scene, json!({ "rigid": null })), InvalidInput, "add \"rigid\": {}");
    }
    assert_refused(json!({ "bodies": [{ "isStatic": true }] }), InvalidInput, "mean \"fixed\"");
    assert_refused(json!({ "bodies": [{ "angle": 1 }] }), InvalidInput, "mean \"orientation\"");
}

#[test]
fn a_shape_that_cannot_exist_is_refused() {
    let polygon =
        |points: Value| json!({ "bodies": [{ "shape": { "type": "polygon", "points": points } }] });
    assert_refused(polygon(json!([[0, 0], [1, 1], [1, 0], [0, 1]])), InvalidInput, "cross");
    assert_refused(
        polygon(json!([[0, 0], [1, 1], [3, 3]])),
        InvalidInput,
        "bodies[0].shape.points must enclose an area",
    );
    assert_refused(polygon(json!([[0, 0], [0, 0], [0, 0]])), InvalidInput, "area");
    assert_refused(polygon(json!(vec![[0, 0]; 1025])), Limit, "1024");
    let chain = json!({ "type": "chain", "points": [[0, 0], [1, 0]] });
    assert_refused(json!({ "bodies": [{ "shape": chain }] }), InvalidInput, "fixed");
    let rows: Vec<_> = (0..200).map(|row| ["#.", ".#"][row % 2].repeat(100)).collect();
    assert_refused(
        json!({ "bodies": [{ "shape": { "type": "mask", "rows": rows } }] }),
        Limit,
        "16384",
    );
    assert_refused(json!({ "bodies": [{ "density": 2 }] }), InvalidInput, "area");
    assert_refused(
        json!({ "bodies": [{ "density": 2, "mass": 3, "radius": 1 }] }),
        InvalidInput,
        "keep one",
    );
}

#[test]
fn a_joint_that_cannot_exist_is_refused() {
    for (joint, words) in [
        (json!({ "a": 0 }), "joints[0].b must be another body"),
        (json!({ "a": 7 }), "no body has id 7"),
        (json!({ "a": 1 }), "joints[0].a needs a body with a mass"),
        (json!({ "limits": [1, 0] }), "limits[1] must be at least"),
        (json!({ "motor": { "speed": 1 } }), "motor.maxTorque is required"),
        (json!({ "motor": { "maxForce": 1 } }), "not for a revolute joint"),
        (json!({ "type": "prismatic", "axis": [0, 0] }), "axis is required"),
        (json!({ "type": "distance", "anchorA": [0, 0] }), "use a revolute joint"),
    ] {
        let joint = with(json!({ "type": "revolute", "b": 0 }), joint);
        assert_refused(
            json!({ "bodies": [{}, { "mass": 0 }], "joints": [joint] }),
            InvalidInput,
            words,
        );
    }
}

#[test]
fn walls_and_contacts_default_to_no_bounce_and_some_friction() {
    let scene = json!({ "bounds": { "min": [0, 0], "max": [1, 1], "friction": 0 }, "collisions": { "restitution": 0.9 } });
    let scene = run(scene, 0).to_scene().unwrap();
    let (walls, pairs) = (scene.bounds.unwrap(), scene.collisions.unwrap());
    assert_eq!(
        [walls.restitution, walls.friction, pairs.restitution, pairs.friction],
        [0.0, 0.0, 0.9, 0.6]
    );
}

#[test]
fn extreme_numbers_give_a_finite_state_or_an_error() {
    let keys = [
        "mass",
        "inertia",
        "torque",
        "angularVelocity",
        "friction",
        "surfaceSpeed",
        "rollingResistance",
        "orientation",
    ];
    for seed in 0..120 {
        let mut dice = Dice::new(seed);
        let mut scene = dice.room(2, 3.0, (seed % 2) as f64);
        let extreme = [5e-324, 1e-60, 1e-20, 1e20, 1e60][dice.below(5) as usize];
        match keys.get(seed as usize % 10) {
            Some(key) => scene["bodies"][0][key] = json!(extreme),
            None if seed % 10 == 8 => scene["dt"] = json!(extreme),
            None => scene["bodies"][0]["velocity"] = json!([extreme, 0]),
        }
        let mut sim = try_load(scene).unwrap();
        if let Err(error) = sim.step_by(60) {
            assert_eq!(error.code(), ErrorCode::Diverged, "seed {seed}");
        }
        assert!(sim.positions().iter().chain(sim.velocities()).all(|vector| vector.is_finite()));
        Simulation2::restore(&sim.snapshot().unwrap())
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn bodies_that_share_a_character_or_a_density_each_need_a_radius() {
    for shared in [Body::new().character(Character::new()), Body::new().density(1.0)] {
        let mut sim = Simulation2::from_json(r#"{"rigid":{}}"#).unwrap();
        let (before, positions) = (sim.snapshot(), [DVec2::X; 2]);
        let with_radii =
            |radii| NewBodies::default().positions(&positions).radii(radii).body(&shared);
        let refusal = sim.add_bodies(with_radii(&[1.0, 0.0])).unwrap_err().to_string();
        assert!(refusal.starts_with("radii[1] ") && refusal.contains("needs"), "{refusal}");
        assert_eq!(sim.snapshot(), before);
        assert_eq!(sim.add_bodies(with_radii(&[1.0, 2.0])), Ok(0..2));
        let second = sim.body(1).unwrap();
        assert_eq!((second.radius, second.character), (2.0, shared.character));
    }
}
