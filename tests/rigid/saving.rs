//! Snapshots, saved scenes, and reading.

use super::{test, *};

/// One of the edits that a game makes between steps. Those that are refused change nothing.
fn edit(sim: &mut Simulation2, seed: u64) {
    let mut dice = Dice::new(seed);
    let (id, joint) = (sim.ids()[dice.below(sim.count() as u32) as usize], dice.below(12));
    let _refusal = match dice.below(40) {
        0 => sim.remove_body(id),
        1 => sim
            .add_body(&Body::from_json(&dice.body([0.0, 3.0], 2.0).to_string()).unwrap())
            .map(drop),
        2 => sim.apply_impulse_at(id, dice.vector(3.0).into(), dice.vector(3.0).into()),
        3 => sim.patch_body(id, r#"{ "radius": 0.3, "friction": 0.2 }"#),
        4 => sim.remove_joint(joint),
        5 => sim.patch_joint(joint, r#"{ "breakForce": 15 }"#),
        6 => sim.add_joint(&Joint::revolute(id, sim.position(id).unwrap() + 0.2)).map(drop),
        7 => sim.patch_body(id, r#"{ "fixed": true, "velocity": [0, 0], "angularVelocity": 0 }"#),
        _ => Ok(()),
    };
}

#[test]
fn a_run_continues_bit_for_bit_from_a_snapshot_at_any_step() {
    let (mut has_slept, mut has_broken) = (false, false);
    for seed in 0..6 {
        let mut scene = Dice::new(seed).room(4, 3.0, 0.3 * (seed % 2) as f64);
        let gate = fixed(with(block([0.0, -3.0], [2.0, 2.0]), json!({ "sensor": true })));
        scene["bodies"].as_array_mut().unwrap().push(gate);
        let (mut unbroken, mut restored) = (run(scene.clone(), 0), run(scene, 0));
        for step in 0..500 {
            // The edits fall on either side of the snapshot, and pause while the pile settles.
            let edit = |sim: &mut Simulation2, side: u64| {
                if !(60..400).contains(&step) {
                    edit(sim, 10_000 * seed + 2 * step + side);
                }
            };
            edit(&mut restored, 0);
            restored = Simulation2::restore(&restored.snapshot().unwrap()).unwrap();
            edit(&mut unbroken, 0);
            for sim in [&mut unbroken, &mut restored] {
                edit(sim, 1);
                sim.advance(sim.dt(), 1).unwrap();
            }
            assert!(restored.snapshot() == unbroken.snapshot(), "seed {seed}, step {step}");
            has_slept |= unbroken.ids().iter().any(|&id| is_asleep(&unbroken, id));
        }
        has_broken |= restored.events().iter().any(|event| event.joint.is_some());
    }
    assert!(has_slept && has_broken);
}

#[test]
fn so_does_one_with_characters_of_any_shape_and_a_lift_that_passes_a_sensor() {
    let mut has_stood = false;
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let mut scene = dice.room(3, 2.0, 0.3 * (seed % 2) as f64);
        let gate = with(block([0.0, -2.0], [2.0, 2.0]), json!({ "sensor": true }));
        let lift = with(block([-2.0, -2.6], [1.5, 0.2]), json!({ "velocity": [1, 0.1] }));
        scene["bodies"].as_array_mut().unwrap().extend([gate, lift].map(fixed));
        let (mut unbroken, mut restored) = (run(scene.clone(), 0), run(scene, 0));
        for step in 0..400 {
            let (id, walk) = (dice.below(9), dice.between(-3.0, 3.0).trunc());
            let patch = match dice.below(20) {
                _ if (150..350).contains(&step) => json!({ "walk": 0 }),
                0..3 => json!({ "character": {}, "walk": walk }),
                3 => json!({ "velocity": [walk, 4] }),
                4 => json!({ "ignore": [dice.below(11)] }),
                _ => Value::Null,
            };
            let changes = |sim: &Simulation2| {
                patch != json!({ "walk": 0 }) || sim.body(id).unwrap().walk != 0.0
            };
            for sim in [&mut unbroken, &mut restored] {
                if !patch.is_null() && changes(sim) {
                    sim.patch_body(id, &patch.to_string()).unwrap();
                }
            }
            restored = Simulation2::restore(&restored.snapshot().unwrap()).unwrap();
            assert_eq!(restored.body(id).unwrap(), unbroken.body(id).unwrap());
            has_stood |= restored.body(id).unwrap().ground.is_some();
            [&mut unbroken, &mut restored].into_iter().for_each(|sim| sim.step().unwrap());
            assert!(restored.snapshot() == unbroken.snapshot(), "seed {seed}, step {step}");
        }
    }
    assert!(has_stood);
}

#[test]
fn a_saved_scene_opens_as_it_was_and_goes_on_alike() {
    for seed in 0..6 {
        let mut sim = run(Dice::new(seed).room(3, 1.0, 0.0), 10);
        let text = sim.to_json().unwrap();
        let mut copy = Simulation2::from_json(&text).unwrap();
        assert_eq!(copy.to_json().unwrap(), text);
        sim.step_by(10).unwrap();
        copy.step_by(10).unwrap();
        assert!(sim.positions().iter().zip(copy.positions()).all(|(a, b)| a.abs_diff_eq(*b, 0.01)));
    }
}

#[test]
fn what_is_read_can_be_written_back_and_changes_nothing() {
    let mut sim = run(Dice::new(3).room(4, 1.0, 0.0), 30);
    let before = sim.to_json().unwrap();
    for id in sim.ids().to_vec() {
        sim.set_body(id, &sim.body(id).unwrap()).unwrap();
    }
    for joint in sim.joints().collect::<Vec<_>>() {
        sim.set_joint(joint.id.unwrap(), &joint).unwrap();
    }
    assert_eq!(sim.to_json().unwrap(), before);
}

#[test]
fn orientations_are_interpolated_as_positions_are() {
    let mut sim = run(json!({ "bodies": [{ "radius": 1, "angularVelocity": 60 }] }), 0);
    sim.advance(2.25 / 60.0, 8).unwrap();
    assert_near(sim.interpolated_orientations().next().unwrap(), 1.25, 1e-9);
    sim.patch_body(0, r#"{ "orientation": 9 }"#).unwrap();
    assert_eq!(sim.interpolated_orientations().next(), Some(9.0));
}
