//! Inputs that fuzzing has found a fault with, held to the fuzz targets' own checks.

use crate::{exercise, test};
use starwheel::{AnySimulation, EventKind, Simulation2, with_simulation};

#[test]
fn the_samples_pass_the_fuzzers_checks() {
    let scene = include_str!("../samples/scene-v1.json");
    exercise::scene(scene.as_bytes()).unwrap();
    exercise::snapshot(&Simulation2::from_json(scene).unwrap().snapshot().unwrap()).unwrap();
    exercise::table(include_bytes!("../samples/planets/excel-de.csv")).unwrap();
}

#[test]
fn a_snapshot_opens_after_its_bodies_have_outgrown_the_mesh() {
    exercise::scene(
        br#"{"dt":257,"forces":[{"type":"gravity","softening":0.2,"solver":"mesh"}],
        "populations":[{"type":"scatter","count":200,"min":[0,0],"max":[1,0],"speed":1}]}"#,
    )
    .unwrap();
}

#[test]
fn the_lines_of_a_vanishingly_weak_field_are_drawn_without_a_hang() {
    exercise::scene(
        br#"{"forces":[{"type":"electric","constant":5e-324}],
        "view":{"center":[0,0],"width":6,"fieldLines":"electric"},
        "bodies":[{"position":[1e39,0],"charge":1,"fixed":true},{"charge":-1,"fixed":true}]}"#,
    )
    .unwrap();
}

#[test]
fn the_trail_of_a_body_at_the_greatest_speed_is_drawn() {
    exercise::scene(
        br#"{"forces":[{"type":"magnetic","field":1.5}],"view":{"center":[0,0],"width":9,"trails":true},
        "bodies":[{"velocity":[1e60,0.75],"radius":0.09,"charge":1}]}"#,
    )
    .unwrap();
}

#[test]
fn a_snapshot_opens_with_an_event_past_the_limit_on_numbers() {
    exercise::scene(include_bytes!("merge-at-the-limit.json")).unwrap();
}

#[test]
fn a_joint_is_refused_if_what_it_saves_would_pass_the_limit_on_numbers() {
    let joints = [
        ("anchor", r#""type":"revolute","b":0,"anchor":[1e60,0]"#),
        ("anchor", r#""type":"weld","a":0,"b":1"#),
        ("anchor", r#""type":"mouse","b":0,"localAnchorB":[-1e60,0]"#),
        ("anchorB", r#""type":"distance","b":0,"anchorA":[0,0],"anchorB":[1e60,0]"#),
        ("length", r#""type":"distance","a":0,"b":1"#),
        ("referenceAngle", r#""type":"revolute","a":2,"b":3"#),
    ];
    for (key, joint) in joints {
        let scene = format!(
            r#"{{"rigid":{{}},"joints":[{{{joint}}}],"bodies":[{{"position":[-9e59,0]}},
            {{"position":[9e59,0]}},{{"orientation":-9e59}},{{"orientation":9e59}}]}}"#
        );
        let refusal = exercise::scene(scene.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(&format!("joints[0].{key} would be more than 1e60")), "{refusal}");
    }
}

#[test]
fn a_snapshot_opens_after_a_body_in_contact_has_spun_out_of_range() {
    exercise::scene(
        br#"{"dt":0.0166,"rigid":{},"bodies":[{"mass":1e-300,"torque":1,"position":[0.5,-0.9],
        "shape":{"type":"polygon","points":[[-0.8,0.7],[-1.2,1.1],[0.8,0]]}},{"position":[0.5,0.8]}]}"#,
    )
    .unwrap();
}

#[test]
fn the_sub_steps_of_a_step_share_one_budget_of_impacts() {
    for (collisions, most) in [("", 1_100_000), (r#""collisions":{"restitution":1},"#, 100_000)] {
        let scene = format!(
            r#"{{{collisions}"integrator":"adaptive","forces":[{{"type":"magnetic","field":5}}],
            "bounds":{{"min":[0,0],"max":[20,5e-324],"restitution":1}},
            "bodies":[{{"charge":1,"position":[10,0.5],"velocity":[10,3]}}]}}"#
        );
        let mut sim = Simulation2::from_json(&scene).unwrap();
        sim.step().unwrap();
        let impacts: u64 = sim.events().iter().map(|event| event.count.max(1)).sum();
        assert!((1000..most).contains(&impacts), "{impacts} impacts");
    }
}

#[test]
fn a_snapshot_opens_after_a_body_has_run_away_from_a_contact() {
    let scene = r#"{"collisions":{},"bounds":{"min":[-8,-0.5],"max":[8,8]},
        "forces":[{"type":"uniform","acceleration":[0,-5]},
        {"type":"spring","a":0,"b":1,"length":1,"stiffness":1,"damping":0.1},
        {"type":"drag","coefficient":0.01}],
        "bodies":[{"radius":0.5},{"position":[0,1],"radius":0.5},{"position":[0,2],"radius":0.5}]}"#;
    let mut sim = Simulation2::from_json(scene).unwrap();
    sim.step_by(3).unwrap();
    sim.patch_body(2, r#"{"mass":1e-300,"thrust":[1e23,0]}"#).unwrap();
    sim.step().unwrap_err();
    let events = Simulation2::restore(&sim.snapshot().unwrap()).unwrap().events();
    let last = events.last().unwrap();
    assert_eq!((last.kind, last.b, last.speed), (EventKind::ContactEnd, Some(2), 0.0));
}

#[test]
fn a_snapshot_is_refused_if_a_character_has_lost_its_shape() {
    let scene = r#"{"rigid":{},"bodies":[{"shape":{"type":"box","size":[1,2]},"character":{}}]}"#;
    let mut bytes = Simulation2::from_json(scene).unwrap().snapshot().unwrap();
    exercise::snapshot(&bytes).unwrap();
    // Under another tag, the section of shapes is skipped.
    let tag = bytes.windows(4).position(|window| window == b"shap").unwrap();
    bytes[tag] = b'?';
    assert!(exercise::snapshot(&bytes).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_table_with_a_radius_or_a_charge_of_minus_zero_is_written_the_same_twice() {
    let scene = r#"{"bodies":[{"radius":1,"charge":1},{"radius":1,"charge":1}]}"#;
    let mut sim = Simulation2::from_json(scene).unwrap();
    sim.patch_body(0, r#"{"radius":-0.0,"charge":-0.0}"#).unwrap();
    let written = sim.to_csv().unwrap();
    let twin = AnySimulation::from_csv(&written).unwrap();
    assert_eq!(with_simulation!(&twin, sim => sim.to_csv()).unwrap(), written);
}

#[test]
fn a_damper_that_runs_away_leaves_its_fixed_end_as_it_was() {
    exercise::scene(
        br#"{"dt":1e60,"collisions":{"restitution":1},
        "forces":[{"type":"uniform","acceleration":[0,-9.81]},
        {"type":"spring","a":0,"b":1,"length":4,"stiffness":1e60,"damping":10}],
        "bodies":[{"fixed":true},{"position":[0,-4.0005]}]}"#,
    )
    .unwrap();
}

#[test]
fn a_snapshot_keeps_no_contact_between_bodies_that_may_not_meet() {
    let scene = r#"{"rigid":{"sleep":false},"forces":[{"type":"uniform","acceleration":[0,-10]}],
        "bodies":[{"radius":1,"fixed":true,"layer":2},{"radius":1,"position":[0,2]}]}"#;
    let mut sim = Simulation2::from_json(scene).unwrap();
    sim.step_by(3).unwrap();
    let mut forged = sim.snapshot().unwrap();
    let first_layer = forged.windows(4).position(|tag| tag == b"filt").unwrap() + 8;
    assert_eq!(std::mem::take(&mut forged[first_layer]), 2);
    let mut sim = Simulation2::restore(&exercise::reseal(&forged)).unwrap();
    sim.step_by(40).unwrap();
    let fall = 2.0 - sim.position(1).unwrap().y;
    assert!((fall - 5.0).abs() < 0.05, "it fell by {fall} in a second");
}
