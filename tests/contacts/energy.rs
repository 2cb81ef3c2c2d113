//! Every integrator with every force, among walls and contacts, on seeded scenes.

use super::*;
use starwheel::{BodyChanges, DVec2, DVec3, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const SIDE: u32 = 2;

/// Each kind of force, with seeded strengths, and whether it keeps energy.
fn forces(dice: &mut Dice, dimensions: usize) -> Vec<(Value, bool)> {
    let mut number = |usual: f64| usual * dice.between(0.5, 1.5);
    let down = |g: f64| [0.0, -g, 0.0][..dimensions].to_vec();
    let middle = vec![0.9; dimensions];
    let ring = |stiffness: f64, damping: f64| -> Value {
        let spring = |a: u32| json!({ "type": "spring", "a": a, "b": (a + 1) % 4, "length": 1.1, "stiffness": stiffness, "damping": damping });
        (0..4).map(spring).collect()
    };
    let field = if dimensions == 2 { json!(number(6.0)) } else { json!([number(2.0), 3, -4]) };
    let magnetic = json!({ "type": "magnetic", "field": field });
    let uniform = json!({ "type": "uniform", "acceleration": down(number(5.0)) });
    vec![
        (json!([{ "type": "gravity", "constant": number(1.0), "softening": 0.4 }]), true),
        (json!([{ "type": "electric", "constant": number(3.0), "softening": 0.4 }]), true),
        (json!([magnetic]), true),
        (json!([magnetic, uniform]), true),
        (
            json!([{ "type": "wire", "position": middle, "current": number(4.0), "softening": 0.4 }]),
            true,
        ),
        (json!([uniform]), true),
        (json!([{ "type": "planet", "acceleration": down(number(10.0)), "radius": 2 }]), true),
        (
            json!([{ "type": "attractor", "position": middle, "strength": number(5.0), "softening": 0.6 }]),
            true,
        ),
        (
            json!([{ "type": "halo", "position": middle, "speed": number(3.0), "coreRadius": 0.6 }]),
            true,
        ),
        (ring(number(100.0), 0.0), true),
        (ring(number(100.0), number(1.0)), false),
        (ring(number(100.0), number(1e5)), false),
        (json!([{ "type": "drag", "coefficient": number(0.5) }]), false),
        (json!([{ "type": "damping", "rate": number(0.5) }]), false),
        (json!([{ "type": "ground", "deceleration": number(1.0) }]), false),
    ]
}

/// The energy that the integrator keeps in free flight. For Euler and leapfrog it differs from the
/// true one by their own error: it is `½·m·v·(v + a·dt) + U` where the forces are next evaluated.
fn energy<V: Vector>(sim: &Simulation<V>, integrator: &str, conserves: bool) -> f64 {
    if integrator == "adaptive" || !conserves {
        return sim.diagnostics().unwrap().energy();
    }
    let mut ahead = Simulation::<V>::restore(&sim.snapshot().unwrap()).unwrap();
    let lead = if integrator == "euler" { 0.0 } else { 0.5 * sim.dt() };
    let states = sim.positions().iter().zip(sim.velocities());
    let positions: Vec<V> = states.map(|(&x, &v)| x + v * lead).collect();
    ahead.set_bodies(BodyChanges::default().positions(&positions)).unwrap();
    let bodies = sim.masses().iter().zip(sim.velocities()).zip(ahead.accelerations().unwrap());
    let power: f64 = bodies.map(|((mass, velocity), a)| mass * velocity.dot(a)).sum();
    ahead.diagnostics().unwrap().energy() + 0.5 * sim.dt() * power
}

/// `error` is the integrator's own, as a share of the kinetic energy at the start.
fn keeps_energy<V: Vector>(integrator: &str, error: f64, steps: u32, seed: u64) -> Vec<String> {
    let (mut dice, mut faults) = (Dice::new(seed), Vec::new());
    for (forces, conserves) in forces(&mut dice, V::DIM) {
        for (restitution, collides) in [(1.0, false), (1.0, true), (0.8, false), (0.8, true)] {
            let mut bodies = dice.crowd(V::DIM, SIDE, 4.0, true, 1.0);
            for body in &mut bodies {
                body["mass"] = json!(dice.between(1.0, 3.0));
                body["charge"] = json!(dice.between(-1.0, 1.0));
            }
            let mut sim: Simulation<V> = load(json!({
                "dt": 1.0 / 60.0, "integrator": integrator, "forces": forces, "bodies": bodies,
                "bounds": { "min": vec![0; V::DIM], "max": vec![SIDE; V::DIM], "restitution": restitution },
                "collisions": collides.then(|| json!({ "restitution": restitution })),
            }));
            let (first, mut scale) = (energy(&sim, integrator, conserves), 0.0_f64);
            let (mut gain, mut loss) = (0.0_f64, 0.0_f64);
            for _ in 0..steps / 10 {
                scale = scale.max(sim.diagnostics().unwrap().kinetic_energy);
                sim.step_by(10).unwrap();
                let change = energy(&sim, integrator, conserves) - first;
                (gain, loss) = (gain.max(change), loss.max(-change));
            }
            assert!(sim.events().len() > 1, "nothing met");
            let is_elastic = conserves && restitution == 1.0;
            let worst = if is_elastic { gain.max(loss) } else { gain } / scale;
            if worst > error {
                faults.push(format!(
                    "{integrator}, {}D, seed {seed}, restitution {restitution}, collisions {collides}: gained {:.1e}, lost {:.1e} under {}",
                    V::DIM, gain / scale, loss / scale, forces[0]
                ));
            }
        }
    }
    faults
}

fn assert_energy_is_kept(integrator: &str, error: f64, steps: u32, seeds: u64) {
    let both = |seed| {
        let plane = keeps_energy::<DVec2>(integrator, error, steps, seed);
        [plane, keeps_energy::<DVec3>(integrator, error, steps, seed)].concat()
    };
    let faults: Vec<_> = (0..seeds).flat_map(both).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn balls_that_fall_together_keep_their_energy_at_any_adaptive_step() {
    for (radius, dt) in [(0.01, 0.02), (0.05, 1.0), (0.3, 4.0)] {
        let bodies = json!([
            { "position": [-1, 0], "radius": radius, "mass": 3 },
            { "position": [1, 0], "velocity": [0, 0.05], "radius": radius },
        ]);
        let scene = json!({ "dt": dt, "integrator": "adaptive", "forces": [{ "type": "gravity" }], "collisions": { "restitution": 1 }, "bodies": bodies });
        let mut sim = run(scene, (8.0 / dt) as u32);
        assert_near(sim.diagnostics().unwrap().energy(), -1.49875, 1e-6);
        assert!(sim.events().len() >= 4);
    }
}

/// A block of 4 × 4 beads on springs, dropped on a floor.
fn jelly(integrator: &str, restitution: f64, damping: f64) -> Simulation2 {
    let at = |cell: u32| {
        dvec2(
            3.0 + 0.5 * f64::from(cell % 4) + 0.05 * f64::from(cell / 4),
            2.0 + 0.5 * f64::from(cell / 4),
        )
    };
    let mut forces = gravity().as_array().unwrap().clone();
    for (a, b) in (0..16).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let length = at(a).distance(at(b));
        if length < 0.8 {
            forces.push(json!({ "type": "spring", "a": a, "b": b, "length": length, "stiffness": 900, "damping": damping }));
        }
    }
    let bodies: Vec<_> =
        (0..16).map(|cell| json!({ "position": at(cell).to_array(), "radius": 0.15 })).collect();
    let bounds = json!({ "min": [0, 0], "max": [10, 10], "restitution": restitution });
    load(
        json!({ "dt": 1.0 / 60.0, "integrator": integrator, "forces": forces, "bounds": bounds, "bodies": bodies }),
    )
}

#[test]
fn an_elastic_jelly_keeps_its_energy() {
    let mut sim = jelly("leapfrog", 1.0, 0.0);
    let first = sim.diagnostics().unwrap().energy();
    sim.step_by(1200).unwrap();
    assert_near(sim.diagnostics().unwrap().energy() / first, 1.0, 0.03);
}

#[test]
fn a_frame_of_stiff_dampers_lands_and_stands_without_collapsing() {
    for (integrator, restitution) in [("leapfrog", 0.0), ("leapfrog", 0.6), ("euler", 0.5)] {
        for damping in [1e4, 1e9] {
            let mut sim = jelly(integrator, restitution, damping);
            let first = sim.diagnostics().unwrap().energy();
            for _ in 0..300 {
                sim.step().unwrap();
                assert!(
                    sim.diagnostics().unwrap().energy() < 1.001 * first,
                    "{integrator}, {damping}"
                );
            }
            assert_near(sim.positions()[15].y, 1.65, 0.03);
            assert_near(fastest(&sim), 0.0, 0.01);
        }
    }
}

#[test]
fn under_euler_contacts_add_no_energy_and_elastic_ones_take_none() {
    assert_energy_is_kept("euler", 0.01, 400, 1);
}

#[test]
fn under_leapfrog_contacts_add_no_energy_and_elastic_ones_take_none() {
    assert_energy_is_kept("leapfrog", 0.01, 400, 1);
}

#[test]
fn under_the_adaptive_integrator_contacts_add_no_energy_and_elastic_ones_take_none() {
    assert_energy_is_kept("adaptive", 1e-6, 60, 1);
}

/// Five times as long as the tests above, with the same error allowed in each 400 steps.
#[test]
#[ignore = "takes minutes"]
fn energy_is_kept_in_longer_runs_of_more_scenes() {
    assert_energy_is_kept("euler", 0.05, 2000, 8);
    assert_energy_is_kept("leapfrog", 0.05, 2000, 8);
    assert_energy_is_kept("adaptive", 1e-6, 60, 4);
}
