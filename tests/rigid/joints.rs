//! Joints, beyond the closed forms in `tests/cases/rigid`.

use super::{test, *};
use std::f64::consts::TAU;

/// A chain of unit links along the x axis, hinged to the world at the origin.
fn chain(links: u32) -> (Vec<Value>, Vec<Value>) {
    let hinge =
        |b: u32| json!({ "type": "revolute", "a": b.checked_sub(1), "b": b, "anchor": [b, 0] });
    (0..links).map(|at| (block([f64::from(at) + 0.5, 0.0], [1.0, 0.2]), hinge(at))).unzip()
}

#[test]
fn a_joint_reports_the_force_and_the_torque_that_hold_a_beam() {
    let beam = with(block([2.0, 0.0], [4.0, 0.2]), json!({ "mass": 3 }));
    let sim = run(
        json!({ "bodies": [beam], "joints": [{ "type": "weld", "b": 0, "anchor": [0, 0] }] }),
        20,
    );
    let weld = sim.joint(0).unwrap();
    assert!(weld.force.unwrap().to::<DVec2>().abs_diff_eq(dvec2(0.0, 30.0), 0.01));
    assert_near(weld.torque.unwrap(), 60.0, 0.02);
    assert_near(weld.angle.unwrap(), 0.0, 1e-5);
}

#[test]
fn a_joint_breaks_only_past_its_force_and_says_so() {
    let joint = |b: u32, most: f64| json!({ "type": "distance", "b": b, "anchorA": [3 * b, 1], "breakForce": most });
    let bodies = [json!({ "radius": 0.1 }), json!({ "position": [3, 0], "radius": 0.1 })];
    let mut sim = run(json!({ "bodies": bodies, "joints": [joint(0, 10.5), joint(1, 9.5)] }), 60);
    let events: Vec<_> =
        sim.events().iter().map(|event| (event.kind, event.joint, event.a, event.b)).collect();
    assert_eq!(events, [(EventKind::JointBreak, Some(1), None, Some(1))]);
    assert_eq!(sim.joint(1).unwrap_err().code(), ErrorCode::UnknownJoint);
    assert!(sim.positions()[0].y > -1e-4 && sim.positions()[1].y < -4.0);
}

#[test]
fn an_undamped_spring_keeps_its_frequency_and_its_energy() {
    let spring = json!({ "frequency": 2 });
    let kinds = [
        json!({ "type": "revolute", "anchor": [-1, 0] }),
        json!({ "type": "weld", "anchor": [-1, 0] }),
        json!({ "type": "prismatic", "axis": [0, 1] }),
        json!({ "type": "distance", "anchorA": [0, 3] }),
    ];
    for (index, kind) in kinds.into_iter().enumerate() {
        let body =
            json!({ "radius": 0.3, "velocity": [0, 1], "angularVelocity": u32::from(index < 2) });
        let joint = with(kind, json!({ "b": 0, "spring": spring }));
        let mut sim = run(json!({ "forces": [], "bodies": [body], "joints": [joint] }), 0);
        let before = energy(&sim);
        sim.step_by(305).unwrap();
        assert_near(energy(&sim) / before, 1.0, 0.01);
        assert_near(sim.positions()[0].y * 2.0 * TAU, (TAU / 6.0).sin(), 0.02);
    }
}

#[test]
fn a_motor_and_a_limit_hold_a_small_weight_on_a_long_arm() {
    let bob = json!({ "position": [3, 0], "radius": 0.05 });
    let hinge = json!({ "type": "revolute", "b": 0, "anchor": [0, 0], "limits": [-1, 0.5], "motor": { "speed": 0.25, "maxTorque": 1e6 } });
    let mut sim = run(json!({ "bodies": [bob], "joints": [hinge] }), 60);
    assert_near(sim.joint(0).unwrap().angle.unwrap(), 0.25, 1e-3);
    sim.patch_joint(0, r#"{ "motor": { "speed": 0.25, "maxTorque": 40 } }"#).unwrap();
    sim.step_by(120).unwrap();
    assert_near(sim.joint(0).unwrap().angle.unwrap(), 0.5, 1e-3);
    sim.patch_joint(0, r#"{ "motor": null }"#).unwrap();
    sim.step_by(120).unwrap();
    assert_near(sim.joint(0).unwrap().angle.unwrap(), -1.0, 1e-3);
}

#[test]
fn a_ball_whirled_on_a_rope_keeps_its_speed() {
    let ball = json!({ "position": [2, 0], "velocity": [0, 10], "radius": 0.1 });
    let rope = json!({ "type": "distance", "b": 0, "anchorA": [0, 0], "limits": [0, 2] });
    let sim = run(json!({ "forces": [], "bodies": [ball], "joints": [rope] }), 600);
    assert_near(fastest(&sim), 10.0, 0.01);
    assert_near(sim.joint(0).unwrap().force.unwrap().to::<DVec2>().length(), 50.0, 0.1);
}

#[test]
fn a_whip_with_a_heavy_end_neither_stretches_nor_gains_energy() {
    let (mut bodies, joints) = chain(20);
    bodies[19]["mass"] = json!(100);
    let mut sim = run(json!({ "bodies": bodies, "joints": joints }), 0);
    for step in 0..400 {
        sim.step().unwrap();
        let stretch =
            sim.positions().windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
        assert!(stretch < 1.01 && energy(&sim) < 100.0, "step {step}: {stretch}, {}", energy(&sim));
    }
}

#[test]
fn a_bridge_that_is_pinned_straight_bears_a_heavy_crate() {
    let (mut bodies, mut joints) = chain(20);
    joints.push(json!({ "type": "revolute", "b": 19, "anchor": [20, 0] }));
    bodies.push(with(block([10.3, 3.0], [1.5, 1.5]), json!({ "mass": 30 })));
    let sim = run(json!({ "bodies": bodies, "joints": joints }), 400);
    // The crate lands at a speed of 6.6. The hinges have no friction, so the planks still ring.
    assert!(sim.velocities()[20].length() < 0.1 && fastest(&sim) < 0.5, "{}", fastest(&sim));
    assert!(sim.positions()[20].y > 0.5);
}

#[test]
fn a_net_with_many_loops_holds_together() {
    const SIDE: u32 = 24;
    for kind in ["revolute", "distance", "weld"] {
        let (mut bodies, mut joints) = (Vec::new(), Vec::new());
        for b in 0..SIDE * SIDE {
            let (x, y) = (f64::from(b % SIDE), -f64::from(b / SIDE));
            bodies.push(json!({ "position": [x, y], "radius": 0.3, "fixed": b < SIDE, "velocity": [u32::from(b >= SIDE), 0] }));
            let neighbors = [
                (b % SIDE > 0, b.wrapping_sub(1), [x - 0.5, y]),
                (b >= SIDE, b.wrapping_sub(SIDE), [x, y + 0.5]),
            ];
            for (_, a, anchor) in neighbors.into_iter().filter(|neighbor| neighbor.0) {
                joints.push(json!({ "type": kind, "a": a, "b": b, "anchor": (kind != "distance").then_some(anchor) }));
            }
        }
        let sim = run(json!({ "bodies": bodies, "joints": joints }), 100);
        assert_near(sim.positions().last().unwrap().y, 1.0 - f64::from(SIDE), 0.15);
        assert!(fastest(&sim) < 2.0, "{kind}");
    }
}

#[test]
fn joints_that_contradict_each_other_give_a_tame_result() {
    let pins = [[0.0, 0.0], [5.0, 0.0]].map(
        |at| json!({ "type": "revolute", "b": 0, "localAnchorA": at, "localAnchorB": [0.2, 0] }),
    );
    let rods = [[-3.0, 0.0], [3.0, 0.0]]
        .map(|at| json!({ "type": "distance", "b": 0, "anchorA": at, "length": 1 }));
    let driven = [
        json!({ "type": "weld", "b": 0 }),
        json!({ "type": "revolute", "b": 0, "limits": [1, 2], "motor": { "speed": -5, "maxTorque": 1e9 } }),
    ];
    for joints in [pins, rods, driven] {
        let sim = run(json!({ "bodies": [block([0.0, 0.0], [1.0, 0.2])], "joints": joints }), 300);
        assert!(sim.positions()[0].length() < 10.0 && fastest(&sim) < 100.0, "{joints:?}");
    }
}

#[test]
fn a_mouse_joint_pulls_with_no_more_than_its_force() {
    let mut sim = run(json!({ "forces": [], "bodies": [{ "radius": 0.5, "mass": 2 }] }), 0);
    sim.add_joint(&Joint::mouse(0, [0.0, 0.0]).target([30.0, 40.0]).max_force(10.0)).unwrap();
    sim.step_by(60).unwrap();
    assert!(sim.velocities()[0].abs_diff_eq(dvec2(3.0, 4.0), 0.01));
}

#[test]
fn a_joint_follows_a_fixed_body_that_turns_and_goes_with_its_body() {
    let bodies =
        [fixed(json!({ "radius": 0.2, "angularVelocity": 2 })), block([2.0, 0.0], [1.0, 0.2])];
    let mut sim =
        run(json!({ "bodies": bodies, "joints": [{ "type": "weld", "a": 0, "b": 1 }] }), 60);
    assert!(sim.positions()[1].abs_diff_eq(DVec2::from_angle(2.0) * 2.0, 1e-3));
    sim.remove_body(0).unwrap();
    assert_eq!((sim.joints().count(), sim.to_scene().unwrap().next_joint_id), (0, 1));
    sim.step().unwrap();
}
