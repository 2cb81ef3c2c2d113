//! A saved run continues as if it had never stopped, and a damaged one is refused.

use crate::exercise::reseal;
use crate::{assert_refused, test};
use starwheel::{
    AnySimulation, Body, ErrorCode, PresetOptions, Simulation2, Simulation3, presets,
    with_simulation,
};

/// A scene that uses every column of a body.
const EVERYTHING: &str = include_str!("../samples/scene-v1.json");

fn step(any: &mut AnySimulation, steps: u32) {
    with_simulation!(any, sim => sim.step_by(steps)).unwrap();
}

fn scene(any: &AnySimulation) -> String {
    with_simulation!(any, sim => sim.to_json()).unwrap()
}

/// Saves and restores at several moments, so that some fall between a solver's periodic tasks.
fn assert_continues(name: &str, start: impl Fn() -> AnySimulation) {
    let (mut unbroken, mut broken) = (start(), start());
    for steps in [1, 2, 7, 11] {
        broken = AnySimulation::restore(&broken.snapshot().unwrap()).unwrap();
        step(&mut broken, steps);
        step(&mut unbroken, steps);
    }
    assert!(scene(&broken) == scene(&unbroken), "{name}: the bodies differ");
    assert!(broken.snapshot() == unbroken.snapshot(), "{name}: the hidden state differs");
}

/// A run of [`EVERYTHING`] with unread events and a part of a step left over.
fn under_way() -> Simulation2 {
    let mut sim = Simulation2::from_json(EVERYTHING).unwrap();
    sim.advance(30.5 * sim.dt(), 100).unwrap();
    sim
}

#[test]
fn every_preset_continues_bit_for_bit() {
    for preset in presets() {
        assert_continues(preset.name, || {
            AnySimulation::preset(preset.name, &PresetOptions::new().count(600)).unwrap()
        });
    }
}

#[test]
fn every_solver_continues_bit_for_bit() {
    for solver in ["auto", "direct", "tree", "mesh"] {
        let scene = format!(
            r#"{{ "forces": [{{ "type": "gravity", "softening": 0.1, "solver": "{solver}" }}],
                  "populations": [{{ "type": "scatter", "count": 1200, "min": [0, 0], "max": [1, 1], "speed": 1,
                                     "body": {{ "mass": 0.001 }} }}] }}"#
        );
        assert_continues(solver, || AnySimulation::from_json(&scene).unwrap());
    }
}

#[test]
fn every_preset_keeps_its_bodies_ids_and_forces_after_removals() {
    for preset in presets() {
        let mut any = AnySimulation::preset(preset.name, &PresetOptions::new().count(40)).unwrap();
        step(&mut any, 2);
        with_simulation!(&mut any, sim => {
            for id in [sim.ids().last(), sim.ids().first()].map(|id| id.copied()).into_iter().flatten() {
                sim.remove_body(id).ok();
            }
        });
        let restored = AnySimulation::restore(&any.snapshot().unwrap()).unwrap();
        let reloaded = AnySimulation::from_json(&scene(&any)).unwrap();
        let saved = scene(&any);
        let next_id =
            |any: &mut AnySimulation| with_simulation!(any, sim => sim.add_body(&Body::new()));
        let id = next_id(&mut any);
        for mut twin in [restored, reloaded] {
            assert!(scene(&twin) == saved, "{}", preset.name);
            assert_eq!(next_id(&mut twin), id, "{}", preset.name);
        }
    }
}

#[test]
fn events_interpolation_and_the_time_left_over_survive() {
    let mut sim = under_way();
    let mut twin = Simulation2::restore(&sim.snapshot().unwrap()).unwrap();
    assert_eq!(twin.to_scene(), sim.to_scene());
    let smooth: Vec<_> = sim.interpolated_positions().collect();
    assert!(smooth != sim.positions() && twin.interpolated_positions().eq(smooth));
    let events = sim.events();
    assert!(!events.is_empty() && twin.events() == events);
    assert_eq!(twin.advance(0.6 * twin.dt(), 8), Ok(1));
    assert_continues("everything", || under_way().into());
}

#[test]
fn a_snapshot_is_compact() {
    let scene = r####"{ "populations": [{ "type": "scatter", "count": 1000, "min": [0, 0], "max": [1, 1], "body":
        { "name": "a name that every body shares", "shape": { "type": "mask", "rows": ["#.#"], "pixelSize": 1 } } }] }"####;
    let bytes = Simulation2::from_json(scene).unwrap().snapshot().unwrap().len();
    // An id, a position, a velocity, a mass, and a byte each for the name and the shape.
    assert!((46_000..46_500).contains(&bytes), "{bytes}");
}

#[test]
fn any_cut_or_flipped_bit_is_refused() {
    let whole = under_way().snapshot().unwrap();
    for at in 0..whole.len() {
        assert_refused(Simulation2::restore(&whole[..at]), ErrorCode::InvalidInput, &["snapshot"]);
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        let code =
            if (12..16).contains(&at) { ErrorCode::Unsupported } else { ErrorCode::InvalidInput };
        assert_refused(Simulation2::restore(&flipped), code, &["snapshot"]);
    }
    assert_refused(
        Simulation2::restore(&[&whole[..], &[0]].concat()),
        ErrorCode::InvalidInput,
        &["damaged"],
    );
    assert_refused(Simulation3::restore(&whole), ErrorCode::InvalidInput, &["2D"]);
}

#[test]
fn a_forgery_is_refused_or_runs_with_finite_bodies() {
    let whole = under_way().snapshot().unwrap();
    let mut opened = 0;
    for at in 0..whole.len() - 12 {
        let mut forged = whole.clone();
        forged[at..at + 2].copy_from_slice(if at % 3 == 0 { &[0xf0, 0x7f] } else { &[0xff, 0xff] });
        if let Ok(mut sim) = Simulation2::restore(&reseal(&forged)) {
            opened += 1;
            let _ = sim.step();
            assert!(
                sim.positions().iter().chain(sim.velocities()).all(|vector| vector.is_finite()),
                "byte {at}"
            );
        }
    }
    assert!(opened > 100, "the forgeries must get past the checksum");
}

#[test]
fn a_section_from_a_later_release_is_skipped() {
    let sim = under_way();
    let whole = sim.snapshot().unwrap();
    let grown = reseal(&[&whole[..16], b"new!\x03\0\0\0abc", &whole[16..]].concat());
    assert_eq!(Simulation2::restore(&grown).unwrap().snapshot(), Ok(whole));
}

#[test]
fn a_snapshot_opens_without_hidden_state_in_another_layout() {
    let sim = under_way();
    let mut bytes = sim.snapshot().unwrap();
    for name in [b"sol", b"con"] {
        let at = bytes.windows(3).rposition(|window| window == name).unwrap();
        bytes[at + 3] = b'0';
    }
    let mut twin = Simulation2::restore(&reseal(&bytes)).unwrap();
    assert_eq!(twin.to_scene(), sim.to_scene());
    assert_eq!(twin.step(), Ok(()));
}
