use crate::{plane, test};
use starwheel::ErrorCode::{InvalidInput, Limit, UnknownBody, UnknownForce, Unsupported};
use starwheel::forces::Spring;
use starwheel::{AnySimulation, Body, BodyChanges, NewBodies, PresetOptions, Simulation2, dvec2};

#[test]
fn a_bad_scene_gets_a_code_and_a_message_that_names_the_place() {
    #[rustfmt::skip]
    let table = [
        (r#"{ "bodies": [{}, { "mass": -1 }] }"#, InvalidInput, "bodies[1].mass must be 0 or more, got -1"),
        (r#"{ "bodies": [{ "restituion": 1 }] }"#, InvalidInput, r#"bodies[0]: unknown key "restituion"; did you mean "restitution"?"#),
        (r#"{ "bodies": [{ "mass": "1" }] }"#, InvalidInput, r#"bodies[0].mass must be a number, got "1""#),
        (r#"{ "bodies": [{ "position": [1, null] }] }"#, InvalidInput, "bodies[0].position[1] must be a number, got null"),
        (r#"{ "bodies": [{ "position": [1, 1e61] }] }"#, InvalidInput, "bodies[0].position[1] must be a finite number"),
        (r#"{ "bodies": [{ "position": [1, 2, 3] }] }"#, InvalidInput, "bodies[0].position must have 2 numbers in a 2D scene, got 3"),
        (r#"{ "bodies": [{ "mass": 0, "charge": 1 }] }"#, InvalidInput, "bodies[0].charge needs a body with a mass"),
        (r#"{ "bodies": [{ "color": "reddish" }] }"#, InvalidInput, "bodies[0].color must be a CSS hex colour"),
        (r#"{ "bodies": [{ "id": 1 }, { "id": 1 }] }"#, InvalidInput, "bodies[1].id must be unique"),
        (r#"{ "bodies": {} }"#, InvalidInput, "bodies must be an array, got an object"),
        (r#"{ "forces": 3 }"#, InvalidInput, "forces must be an array, got 3"),
        (r#"{ "forces": [{ "type": "gravty" }] }"#, InvalidInput, r#"forces[0]: unknown value "gravty"; did you mean "gravity"?"#),
        (r#"{ "forces": [{ "rate": 1 }] }"#, InvalidInput, "forces[0].type is required"),
        (r#"{ "forces": [{ "type": "halo", "speed": 1 }] }"#, InvalidInput, "forces[0].coreRadius is required"),
        (r#"{ "forces": [{ "softening": true, "type": "gravity" }] }"#, InvalidInput, "forces[0].softening must be a number, got true"),
        (r#"{ "forces": [{ "type": "attractor", "strength": 1, "body": 4 }] }"#, InvalidInput, "forces[0].body: no body has id 4"),
        (r#"{ "dt": 0 }"#, InvalidInput, "dt must be more than 0, got 0"),
        (r#"{ "dt": 1, "dt": 2 }"#, InvalidInput, "dt is given twice"),
        (r#"{ "dimensions": 4 }"#, InvalidInput, "dimensions must be 2 or 3, got 4"),
        (r#"{ "seed": 1.5 }"#, InvalidInput, "seed must be a whole number"),
        (r#"{ "version": 2, "novel": 1 }"#, Unsupported, "version 2 is newer"),
        (r#"{ "populations": [{ "type": "galaxy", "count": 1e9 }] }"#, Limit, "populations[0].count: 1000000000 bodies are too many"),
        ("{\n  \"dt\": 1,\n}", InvalidInput, "line 3 column 1; remove the comma"),
        (r#"{ "dt": NaN }"#, InvalidInput, "line 1 column 9; JSON has no NaN"),
        ("// a scene\n{}", InvalidInput, "JSON has no comments"),
        (" ", InvalidInput, "it is empty"),
        ("galaxy", InvalidInput, "give the JSON itself"),
        ("[]", InvalidInput, "a scene must be an object, got an array"),
    ];
    for (scene, code, message) in table {
        let error = AnySimulation::from_json(scene).unwrap_err();
        assert!(
            error.code() == code && error.to_string().contains(message),
            "{:?}: {error}",
            error.code()
        );
    }
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut sim = plane(
        r#"{ "bodies": [{}, { "position": [1, 0] }, { "mass": 0 }],
        "forces": [{ "type": "spring", "a": 0, "b": 1, "length": 1, "stiffness": 1 }] }"#,
    );
    let before = sim.to_json().unwrap();
    let two = [dvec2(5.0, 5.0); 2];
    let refusals = [
        (sim.add_body(&Body::new().mass(f64::NAN)).map(drop), InvalidInput),
        (sim.add_body(&Body::new().id(9)).map(drop), InvalidInput),
        (
            sim.add_bodies(NewBodies::default().positions(&two).masses(&[1.0, -1.0])).map(drop),
            InvalidInput,
        ),
        (
            sim.add_bodies(NewBodies::default().positions(&two).radii(&[1.0])).map(drop),
            InvalidInput,
        ),
        (sim.set_bodies(BodyChanges::default().ids(&[0, 8]).positions(&two)), UnknownBody),
        (sim.set_bodies(BodyChanges::default().ids(&[0, 2]).thrusts(&two)), InvalidInput),
        (sim.patch_body(0, r#"{ "position": [3, 3], "mass": 0 }"#), InvalidInput),
        (sim.patch_force(0, r#"{ "type": "gravity" }"#), InvalidInput),
        (sim.add_force(Spring::new(0, 2, 1.0, 1.0)).map(drop), InvalidInput),
        (sim.add_force(Spring::new(0, 8, 1.0, 1.0)).map(drop), UnknownBody),
        (sim.apply_impulse(2, dvec2(1.0, 0.0)), InvalidInput),
        (sim.remove_body(8), UnknownBody),
        (sim.remove_force(8), UnknownForce),
        (sim.set_dt(f64::INFINITY), InvalidInput),
        (sim.advance(-1.0, 8).map(drop), InvalidInput),
        (sim.step_by(1_000_000_001), InvalidInput),
        (
            Simulation2::preset("galaxy", &PresetOptions::new().count(1_000_000_000)).map(drop),
            Limit,
        ),
    ];
    for (index, (result, code)) in refusals.into_iter().enumerate() {
        assert_eq!(result.map_err(|error| error.code()), Err(code), "call {index}");
    }
    assert_eq!(sim.to_json().unwrap(), before);
}
