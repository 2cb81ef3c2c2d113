//! What contacts report.

use super::*;
use starwheel::dvec2;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const CONTACT: [EventKind; 2] = [EventKind::ContactBegin, EventKind::ContactEnd];

#[test]
fn a_bounce_reports_its_moment_place_and_speed() {
    let bodies =
        json!([{ "position": [3.1, 0], "velocity": [-4, 0], "radius": 1 }, { "radius": 0.5 }]);
    let events = run(json!({ "dt": 0.25, "collisions": {}, "bodies": bodies }), 3).events();
    assert_eq!(events.iter().map(|event| event.kind).collect::<Vec<_>>(), CONTACT);
    assert_eq!((events[0].a, events[0].b, events[0].normal), (Some(0), Some(1), dvec2(-1.0, 0.0)));
    assert_near(events[0].time, 0.4, 1e-12);
    assert_near(events[0].point.x, 0.5, 1e-12);
    assert_near(events[0].speed, 4.0, 1e-12);
}

#[test]
fn a_resting_body_reports_nothing_until_it_leaves_or_is_removed() {
    let ball = |x: f64| json!({ "position": [x, 1], "radius": 0.5 });
    let bodies = json!([ball(0.0), ball(2.0), floor(0.0, 10.0)]);
    let mut sim = run(
        json!({ "forces": gravity(), "collisions": { "restitution": 0 }, "bodies": bodies }),
        200,
    );
    assert_eq!(count(&mut sim, CONTACT), [2, 0]);
    sim.apply_impulse(0, dvec2(0.0, 5.0)).unwrap();
    sim.remove_body(1).unwrap();
    sim.step().unwrap();
    assert_eq!(count(&mut sim, CONTACT), [0, 2]);
    assert_near(sim.velocity(0).unwrap().y, 4.75, 1e-9);
}

#[test]
fn a_body_that_lies_on_a_wall_reports_no_bounces() {
    let bounds = json!({ "min": [-1, 0], "max": [1, 9], "restitution": 0 });
    let mut sim = run(
        json!({ "forces": gravity(), "bounds": bounds, "bodies": [{ "position": [0, 5] }] }),
        200,
    );
    let events = sim.events();
    assert_eq!((events.len(), events[0].b, events[0].normal), (1, None, dvec2(0.0, 1.0)));
    assert_near(events[0].speed, 10.0, 1e-9);
}

#[test]
fn a_sensor_sees_the_path_after_a_bounce_and_not_the_one_before_it() {
    let sensor =
        |x: f64| json!({ "position": [x, 0], "radius": 0.5, "sensor": true, "fixed": true });
    let wall =
        json!({ "position": [5, 0], "shape": { "type": "box", "size": [1, 9] }, "fixed": true });
    let bodies = json!([{ "velocity": [1000, 0], "radius": 0.5 }, sensor(-8.0), sensor(8.0), wall]);
    let events = run(json!({ "collisions": { "restitution": 1 }, "bodies": bodies }), 1).events();
    assert_eq!(events.iter().map(|event| event.b.unwrap()).collect::<Vec<_>>(), [3, 3, 1, 1]);
}

#[test]
fn begins_and_ends_alternate_for_every_pair() {
    let bounds = json!({ "min": [0, 0], "max": [6, 6] });
    let mut bodies = Dice::new(9).crowd(2, 6, 5.0, true, 1.0);
    bodies[7]["sensor"] = json!(true);
    let mut sim = run(
        json!({ "forces": gravity(), "bounds": bounds, "collisions": { "restitution": 0.5 }, "bodies": bodies }),
        300,
    );
    let mut touching = std::collections::BTreeSet::new();
    for event in sim.events() {
        match event.kind {
            EventKind::ContactBegin => {
                assert!(event.a < event.b && touching.insert((event.a, event.b)), "{event:?}")
            }
            EventKind::ContactEnd => assert!(touching.remove(&(event.a, event.b)), "{event:?}"),
            _ => {}
        }
    }
    assert!(touching.len() > 20);
}

#[test]
fn a_landing_exactly_at_the_end_of_a_step_gives_one_wall_event() {
    for (speed, dt) in [(5.0, 1.0 / 60.0), (2.5, 0.025), (10.0, 0.125), (4.0, 0.01), (3.0, 0.05)] {
        for collisions in [json!({ "restitution": 0 }), json!(null)] {
            let bounds = json!({ "min": [-1, 0], "max": [1, 9], "restitution": 0 });
            let jumper = json!({ "position": [0, 0.5], "velocity": [0, speed], "radius": 0.5 });
            let scene = json!({ "dt": dt, "forces": gravity(), "bounds": bounds, "collisions": collisions, "bodies": [jumper] });
            let events = run(scene, 200).events();
            assert_eq!(
                events.iter().map(|event| event.kind).collect::<Vec<_>>(),
                [EventKind::Wall]
            );
            assert_near(events[0].time, speed / 5.0, 1e-9);
            assert_near(events[0].speed, speed, 1e-9);
        }
    }
}
