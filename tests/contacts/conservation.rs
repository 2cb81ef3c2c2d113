//! Momentum, energy, closed boxes and scale, on seeded crowds.

use super::*;
use starwheel::{DVec2, DVec3};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn keeps_momentum_and_adds_no_energy<V: Vector>(seed: u64) {
    let mut dice = Dice::new(seed);
    let (side, restitution) =
        (if V::DIM == 2 { 7 } else { 4 }, [0.0, 0.5, 0.9, 1.0][seed as usize % 4]);
    let bodies = dice.crowd(V::DIM, side, [2.0, 10.0, 40.0][seed as usize % 3], seed % 5 < 3, 1.0);
    let mut sim: Simulation<V> = load(json!({
        "bounds": { "min": vec![0; V::DIM], "max": vec![side; V::DIM], "edge": "wrap" },
        "collisions": { "restitution": restitution, "friction": if seed % 8 < 4 { 0.0 } else { 0.5 } },
        "bodies": bodies,
    }));
    let first = sim.diagnostics().unwrap();
    let mut energy = first.energy();
    for step in 0..100 {
        sim.step().unwrap();
        let now = sim.diagnostics().unwrap();
        assert!((now.momentum - first.momentum).length() < 1e-8, "seed {seed}, step {step}");
        assert!(
            now.energy() <= energy * (1.0 + 1e-10),
            "seed {seed}, step {step}: {energy} to {}",
            now.energy()
        );
        energy = now.energy();
    }
    assert!(sim.events().len() > 20);
    if seed % 8 == 3 {
        assert_near(energy / first.energy(), 1.0, 1e-9);
    }
}

#[test]
fn contacts_keep_momentum_and_never_add_energy() {
    (0..24).for_each(keeps_momentum_and_adds_no_energy::<DVec2>);
    (24..36).for_each(keeps_momentum_and_adds_no_energy::<DVec3>);
}

#[test]
fn an_elastic_gas_keeps_its_energy_under_gravity() {
    let bodies = Dice::new(1).crowd(2, 10, 6.0, false, 1.0);
    let bounds = json!({ "min": [0, 0], "max": [10, 40], "restitution": 1 });
    let mut sim = run(
        json!({ "forces": gravity(), "bounds": bounds, "collisions": { "restitution": 1 }, "bodies": bodies }),
        0,
    );
    let energy = sim.diagnostics().unwrap().energy();
    sim.step_by(2000).unwrap();
    assert_near(sim.diagnostics().unwrap().energy() / energy, 1.0, 1e-3);
}

#[test]
fn a_falling_crowd_never_has_more_energy_than_it_began_with() {
    for seed in 0..12 {
        let rules = json!({ "restitution": ([0.0, 0.6, 0.95][seed as usize % 3]), "friction": 0.3 * (seed / 3 % 2) as f64 });
        let bodies = Dice::new(seed).crowd(2, 8, 1.0, seed % 2 == 0, 1.0);
        let bounds = json!({ "min": [0, 0], "max": [8, 8], "restitution": rules["restitution"] });
        let mut sim = run(
            json!({ "forces": gravity(), "bounds": bounds, "collisions": rules, "bodies": bodies }),
            0,
        );
        let first = sim.diagnostics().unwrap().energy();
        let mut least = first;
        for step in 0..300 {
            sim.step().unwrap();
            let energy = sim.diagnostics().unwrap().energy();
            // Lifting a body out of an overlap may give a little back.
            assert!(
                energy <= (least + 0.001 * first).min(first * (1.0 + 1e-12)),
                "seed {seed}, step {step}: {least} to {energy}"
            );
            least = least.min(energy);
        }
    }
}

#[test]
fn nothing_leaves_a_box_of_walls_segments_or_thin_boxes() {
    for seed in 0..18 {
        let speed = [3.0, 300.0][seed as usize / 9];
        let mut bodies = Dice::new(seed).crowd(2, 5, speed, true, 1.0);
        bodies.push(json!({ "position": [1, 1], "velocity": [speed, -0.7 * speed] }));
        bodies[12]["mass"] = json!(1000);
        let restitution = [0.0, 0.7, 1.0][seed as usize / 3 % 3];
        let mut scene =
            json!({ "forces": gravity(), "collisions": { "restitution": restitution } });
        for (x, y, across) in
            [(2.5, 0.0, true), (2.5, 5.0, true), (0.0, 2.5, false), (5.0, 2.5, false)]
        {
            let [half, size] =
                if across { [[2.5, 0.0], [5.0, 0.01]] } else { [[0.0, 2.5], [0.01, 5.0]] };
            let segment = json!({ "type": "segment", "from": [-half[0], -half[1]], "to": half });
            match [Some(segment), Some(json!({ "type": "box", "size": size })), None]
                [seed as usize % 3]
                .take()
            {
                Some(shape) => {
                    bodies.push(json!({ "position": [x, y], "shape": shape, "fixed": true }))
                }
                None => {
                    scene["bounds"] =
                        json!({ "min": [0, 0], "max": [5, 5], "restitution": restitution })
                }
            }
        }
        scene["bodies"] = json!(bodies);
        let mut sim = run(scene, 0);
        for step in 0..30 {
            sim.step().unwrap();
            for (body, at) in sim.positions()[..26].iter().enumerate() {
                assert!(
                    at.min_element() >= 0.0 && at.max_element() <= 5.0,
                    "seed {seed}, step {step}: {body} at {at}"
                );
            }
        }
    }
}

#[test]
fn a_scene_behaves_the_same_at_any_scale() {
    for seed in 0..24 {
        let restitution = [1.0, 0.5, 0.0][seed as usize % 3];
        let ending = |scale: f64| {
            let sim = run(
                json!({
                    "forces": [{ "type": "uniform", "acceleration": [0, -10.0 * scale] }],
                    "bounds": { "min": [0, 0], "max": [3.0 * scale, 3.0 * scale], "restitution": restitution },
                    "collisions": { "restitution": restitution, "friction": 0.2 },
                    "bodies": Dice::new(seed).crowd(2, 3, 2.0, seed % 2 == 0, scale),
                }),
                50,
            );
            sim.positions().iter().map(|&position| position / scale).collect::<Vec<_>>()
        };
        for scale in [1e-3, 1e6] {
            for (plain, scaled) in ending(1.0).into_iter().zip(ending(scale)) {
                assert!(
                    plain.distance(scaled) <= 1e-6,
                    "seed {seed}, scale {scale}: {plain} and {scaled}"
                );
            }
        }
    }
}

#[test]
fn the_order_of_the_bodies_does_not_matter() {
    let mut bodies = Dice::new(5).crowd(2, 6, 3.0, true, 1.0);
    let ending = |bodies: &[Value]| {
        run(json!({ "collisions": {}, "bodies": bodies }), 30).positions().to_vec()
    };
    let forward = ending(&bodies);
    bodies.reverse();
    for (a, b) in forward.into_iter().zip(ending(&bodies).into_iter().rev()) {
        assert!(a.distance(b) < 1e-8, "{a} and {b}");
    }
}

#[test]
fn merging_keeps_mass_momentum_charge_and_volume() {
    let mut bodies = Dice::new(2).crowd(3, 4, 4.0, false, 1.0);
    bodies.iter_mut().for_each(|body| body["charge"] = json!(0.5));
    let mut sim: Simulation<DVec3> =
        load(json!({ "collisions": { "response": "merge" }, "bodies": bodies }));
    let totals = |sim: &Simulation<DVec3>| {
        let (sums, mass) = (sim.diagnostics().unwrap(), sim.masses().iter().sum::<f64>());
        let start = sums.center_of_mass - sums.momentum * (sim.time() / mass);
        [
            mass,
            sums.momentum.x,
            start.y,
            sim.charges().sum(),
            sim.radii().map(|radius| radius.powi(3)).sum(),
        ]
    };
    let before = totals(&sim);
    sim.step_by(60).unwrap();
    assert!(sim.count() < 48);
    before
        .into_iter()
        .zip(totals(&sim))
        .for_each(|(before, after)| assert_near(after, before, 1e-10));
}
