//! Files that version 1 wrote still open, and mean what they meant.

use crate::test;
use starwheel::{Color, EventKind, Shape, Simulation2, dvec2};

#[test]
fn a_scene_of_version_1_opens() {
    let sim = Simulation2::from_json(include_str!("../samples/scene-v1.json")).unwrap();
    assert_eq!((sim.time(), sim.dt(), &sim.ids()[7..10]), (1.0, 0.02, &[7, 20, 21][..]));
    let first = sim.body(0).unwrap();
    assert_eq!((first.name.as_deref(), first.color), (Some("Cérès"), Some(Color::hex(0xff8800))));
    assert!(
        matches!(sim.body(5).unwrap().shape, Some(Shape::Mask(mask)) if mask.rows == ["#.#", "###"])
    );
}

#[test]
fn a_snapshot_of_version_1_holds_what_its_saved_scene_holds() {
    let mut sim = Simulation2::restore(include_bytes!("../samples/saved-v1.snapshot")).unwrap();
    let saved = Simulation2::from_json(include_str!("../samples/saved-v1.json")).unwrap();
    assert_eq!(sim.to_scene(), saved.to_scene());

    // In 30 steps of 0.02 the lift rose at a speed of 1, and body 2 left the bounds.
    assert!(sim.position(20).unwrap().abs_diff_eq(dvec2(6.0, 0.6), 1e-12));
    assert!(sim.events().iter().any(|event| (event.kind, event.a) == (EventKind::Remove, Some(2))));
    sim.step_by(20).unwrap();
    assert!(sim.position(20).unwrap().abs_diff_eq(dvec2(6.0, 1.0), 1e-12));
}

#[test]
fn a_rigid_snapshot_of_version_1_holds_what_its_saved_scene_holds() {
    let mut sim =
        Simulation2::restore(include_bytes!("../samples/rigid-saved-v1.snapshot")).unwrap();
    let saved = Simulation2::from_json(include_str!("../samples/rigid-saved-v1.json")).unwrap();
    assert_eq!(sim.to_scene(), saved.to_scene());

    // The crate on the shelf sleeps, the thread has broken, and the paddle turns at a rate of 1.5.
    assert_eq!(sim.body(1).unwrap().sleeping, Some(true));
    assert!(sim.events().iter().any(|event| event.joint == Some(6)));
    sim.step_by(80).unwrap();
    assert!((sim.body(2).unwrap().orientation - 6.0).abs() < 1e-9);
}
