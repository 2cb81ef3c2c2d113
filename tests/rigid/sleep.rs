//! What sleeps, and what wakes it.

use super::{test, *};

/// A seeded pile on a table, once it sleeps. The table is the last body.
fn sleeping_pile(seed: u64) -> Simulation2 {
    let mut bodies = Dice::new(seed).crowd(3, 0.0);
    bodies.iter_mut().for_each(|body| body["rollingResistance"] = json!(0.05));
    bodies.push(fixed(block([0.0, -3.0], [60.0, 1.0])));
    let sim = run(json!({ "bodies": bodies }), 600);
    assert!((0..9).all(|id| is_asleep(&sim, id)), "seed {seed}");
    sim
}

#[test]
fn a_sleeping_pile_stays_to_the_bit_and_falls_when_its_support_goes() {
    let patches = [
        r#"{ "position": [0, -90] }"#,
        r#"{ "sensor": true }"#,
        r#"{ "layer": 0 }"#,
        r#"{ "fixed": false }"#,
        "",
    ];
    for (seed, patch) in (0..10).zip(patches.iter().cycle()) {
        let mut sim = sleeping_pile(seed);
        let before = sim.positions().to_vec();
        sim.step_by(30).unwrap();
        assert_eq!(sim.positions(), before);
        if patch.is_empty() { sim.remove_body(9) } else { sim.patch_body(9, patch) }.unwrap();
        sim.step_by(30).unwrap();
        assert!((0..9).all(|row| sim.velocities()[row].y < -4.5), "seed {seed}: {patch}");
    }
}

#[test]
fn a_touch_an_impulse_a_changed_force_and_a_lost_joint_each_wake_a_body() {
    let disturbances: [fn(&mut Simulation2); 5] = [
        |sim| {
            drop(sim.add_body(&Body::new().position([-1.0, 0.0]).radius(0.2).velocity([9.0, 0.0])))
        },
        |sim| sim.apply_impulse(0, DVec2::X).unwrap(),
        |sim| sim.patch_force(0, r#"{ "acceleration": [3, -10] }"#).unwrap(),
        |sim| sim.remove_joint(0).unwrap(),
        |sim| sim.remove_body(1).unwrap(),
    ];
    for (index, disturb) in disturbances.into_iter().enumerate() {
        let bodies = [json!({ "radius": 0.5 }), fixed(json!({ "position": [0, 2] }))];
        let mut sim = run(
            json!({ "bodies": bodies, "joints": [{ "type": "distance", "a": 1, "b": 0 }] }),
            90,
        );
        assert!(is_asleep(&sim, 0));
        disturb(&mut sim);
        sim.step_by(20).unwrap();
        assert!(!is_asleep(&sim, 0) && sim.position(0).unwrap().length() > 0.05, "{index}");
    }
}

#[test]
fn a_slow_drifter_a_slow_belt_and_a_small_swing_never_stop() {
    let sim = run(json!({ "forces": [], "bodies": [{ "radius": 1, "velocity": [1e-7, 0] }] }), 600);
    assert_near(sim.positions()[0].x, 1e-6, 1e-12);

    let belt = with(floor(), json!({ "surfaceSpeed": 0.002 }));
    assert_near(
        run(json!({ "bodies": [block([0.0, 0.5], [1.0, 1.0]), belt] }), 600).positions()[0].x,
        0.02,
        1e-3,
    );

    let bob = json!({ "position": [0.02, -2], "radius": 0.1 });
    let mut sim = run(
        json!({ "bodies": [bob], "joints": [{ "type": "revolute", "b": 0, "anchor": [0, 0] }] }),
        0,
    );
    let before = energy(&sim);
    sim.step_by(600).unwrap();
    assert!(!is_asleep(&sim, 0) && (energy(&sim) - before).abs() < 1e-5);
}

#[test]
fn neighbours_fall_asleep_whatever_the_gap_between_them() {
    // They have contact points from a gap of about 0.02. One lands later, and so sleeps later.
    for gap in (0..30).map(|index| 0.019 + 0.0002 * f64::from(index)) {
        let bodies = [floor(), block([0.0, 0.5], [1.0; 2]), block([1.0 + gap, 0.8], [1.0; 2])];
        let sim = run(json!({ "bodies": bodies }), 200);
        assert!(is_asleep(&sim, 1) && is_asleep(&sim, 2), "{gap}");
    }
}
