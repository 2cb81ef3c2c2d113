use crate::{plane, test};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use starwheel::forces::{Attractor, Gravity, Spring};
use starwheel::{Body, BodyChanges, Force, NewBodies, Simulation2, dvec2};
use std::collections::BTreeMap;

#[test]
fn ids_keep_their_bodies_through_any_adding_and_removing() {
    let config = Config { cases: 64, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let actions = prop::collection::vec((0..4u8, any::<prop::sample::Index>()), 0..80);
    let check = |actions: Vec<(u8, prop::sample::Index)>| {
        let (mut sim, mut model, mut next) = (Simulation2::default(), BTreeMap::new(), 0);
        for (action, pick) in actions {
            if action == 0 && !model.is_empty() {
                let id = *model.keys().nth(pick.index(model.len())).unwrap();
                sim.remove_body(id).unwrap();
                model.remove(&id);
            } else if action == 1 {
                sim = plane(&sim.to_json().unwrap());
            } else {
                let charge = if action == 2 { 0.0 } else { f64::from(next) };
                prop_assert_eq!(sim.add_body(&Body::new().charge(charge)).unwrap(), next);
                model.insert(next, charge);
                next += 1;
            }
            for id in 0..next {
                prop_assert_eq!(sim.body(id).ok().map(|body| body.charge), model.get(&id).copied());
            }
        }
        Ok(())
    };
    runner.run(&actions, check).unwrap();
}

#[test]
fn a_force_goes_when_its_body_does() {
    let mut sim = plane(r#"{ "bodies": [{}, {}, {}] }"#);
    sim.add_force(Spring::new(0, 1, 1.0, 1.0)).unwrap();
    sim.add_force(Attractor::new(1.0).body(1)).unwrap();
    let kept = sim.add_force(Spring::new(0, 2, 1.0, 1.0)).unwrap();
    sim.remove_body(1).unwrap();
    assert_eq!(sim.forces().map(Force::id).collect::<Vec<_>>(), [Some(kept)]);
    assert_eq!(sim.add_force(Gravity::new()).unwrap(), 3);
}

#[test]
fn a_scene_may_choose_ids_in_any_order() {
    let sim = plane(
        r#"{ "bodies": [{ "id": 7 }, {}, { "id": 2 }],
        "forces": [{ "id": 5, "type": "gravity" }, { "rate": 1, "id": 1, "type": "damping" }, { "type": "electric" }] }"#,
    );
    assert_eq!(sim.ids(), [7, 8, 2]);
    assert_eq!(sim.forces().filter_map(Force::id).collect::<Vec<_>>(), [1, 5, 6]);
}

#[test]
fn a_patch_changes_only_its_keys_and_replaces_their_rivals() {
    let mut sim = plane(
        r##"{ "bodies": [{ "mass": 3, "radius": 1, "color": "#f00" }],
        "forces": [{ "type": "attractor", "strength": 2, "position": [1, 1] }] }"##,
    );
    sim.patch_body(0, r#"{ "shape": { "type": "box", "size": [1, 2] }, "color": null }"#).unwrap();
    let body = sim.body(0).unwrap();
    assert_eq!((body.mass, body.radius, body.shape.is_some(), body.color), (3.0, 0.0, true, None));
    sim.patch_force(0, r#"{ "body": 0 }"#).unwrap();
    assert_eq!(sim.force(0).unwrap(), &Attractor::new(2.0).id(0).body(0).into());
}

#[test]
fn a_name_survives_every_escape() {
    let sim = plane(r#"{ "bodies": [{ "n\u0061me": "\"\\\/\b\f\n\r\t\u00e9\ud83c\udf0c é" }] }"#);
    assert_eq!(sim.body(0).unwrap().name.unwrap(), "\"\\/\u{8}\u{c}\n\r\té🌌 é");
    assert_eq!(plane(&sim.to_json().unwrap()).body(0), sim.body(0));
}

#[test]
fn thrusts_and_impulses_are_divided_by_the_mass() {
    let mut sim = Simulation2::default();
    sim.add_bodies(NewBodies::default().positions(&[dvec2(0.0, 0.0); 2]).masses(&[2.0, 4.0]))
        .unwrap();
    sim.set_bodies(BodyChanges::default().ids(&[1]).thrusts(&[dvec2(8.0, 0.0)])).unwrap();
    sim.apply_impulse(0, dvec2(0.0, 6.0)).unwrap();
    assert_eq!(sim.accelerations().unwrap(), [dvec2(0.0, 0.0), dvec2(2.0, 0.0)]);
    assert_eq!(sim.velocities(), [dvec2(0.0, 3.0), dvec2(0.0, 0.0)]);
}

#[test]
fn reading_never_changes_a_run() {
    let scene = r#"{ "forces": [{ "type": "gravity", "softening": 0.3, "constant": 1e-3 }],
        "populations": [{ "type": "scatter", "count": 3000, "min": [0, 0], "max": [4, 4], "speed": 1 }] }"#;
    let (mut watched, mut alone) = (plane(scene), plane(scene));
    for _ in 0..20 {
        watched.accelerations().unwrap();
        watched.diagnostics().unwrap();
        watched.step().unwrap();
    }
    alone.step_by(20).unwrap();
    assert_eq!(watched.positions(), alone.positions());
}

/// It would take minutes if each removal passed over the forces.
#[test]
fn removing_bodies_and_springs_one_by_one_keeps_the_rest_in_order() {
    use starwheel::forces::{Spring, Uniform};
    const COUNT: u32 = 60_000;
    let mut sim = Simulation2::default();
    for id in 0..COUNT {
        sim.add_body(&Body::new().position([f64::from(id), 0.0])).unwrap();
        if id > 0 {
            assert_eq!(sim.add_force(Spring::new(id - 1, id, 1.0, 1.0)).unwrap(), id - 1);
        }
    }
    let weight = sim.add_force(Uniform::new([0.0, -8.0])).unwrap();
    sim.set_force(0, Spring::new(COUNT - 1, COUNT - 3, 2.0, 1.0)).unwrap();
    (0..COUNT / 2).for_each(|id| sim.remove_body(id).unwrap());
    (COUNT / 2..COUNT - 3).for_each(|id| sim.remove_force(id).unwrap());
    let ids = |sim: &Simulation2| sim.forces().map(|force| force.id().unwrap()).collect::<Vec<_>>();
    assert_eq!(ids(&sim), [0, COUNT - 3, COUNT - 2, weight]);
    sim.remove_force(COUNT - 3).unwrap();
    assert!(sim.force(COUNT - 3).is_err() && sim.remove_force(COUNT - 3).is_err());
    assert_eq!((sim.forces().len(), ids(&sim)), (3, vec![0, COUNT - 2, weight]));
    assert!(sim.accelerations().unwrap().iter().all(|a| a.to_array() == [0.0, -8.0]));
    sim.remove_body(COUNT - 1).unwrap();
    sim.step().unwrap();
    assert_eq!(ids(&sim), [weight]);
}
