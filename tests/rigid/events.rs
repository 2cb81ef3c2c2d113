//! What a rigid scene reports.

use super::{test, *};
use EventKind::{Arrive, ContactBegin, ContactEnd, Remove, Wall};

fn kinds(sim: &mut Simulation2) -> Vec<EventKind> {
    sim.events().iter().map(|event| event.kind).collect()
}

#[test]
fn a_landing_on_many_parts_begins_once_at_its_true_time_and_ends_with_the_body() {
    let table = json!({ "position": [0, 6], "shape": { "type": "mask", "rows": ["#.#", "###"] } });
    let mut sim = run(json!({ "bodies": [floor(), table] }), 300);
    let [event] = sim.events()[..] else { panic!("not one event") };
    assert_eq!(
        (event.kind, event.a, event.b, event.normal),
        (ContactBegin, Some(0), Some(1), DVec2::Y)
    );
    assert_near(event.time, 1.0, 1e-3);
    assert_near(event.speed, 10.0, 0.01);
    assert_near(event.point.y, 0.0, 1e-6);
    sim.remove_body(1).unwrap();
    sim.step_by(2).unwrap();
    assert_eq!(kinds(&mut sim), [ContactEnd]);
}

#[test]
fn a_sensor_reports_a_pass_at_any_speed_and_pushes_nothing() {
    for speed in [2.0, 5_000.0] {
        let ball = json!({ "position": [-2, 0], "radius": 0.1, "velocity": [speed, 0] });
        let gate = fixed(with(block([0.0, 0.0], [0.1, 2.0]), json!({ "sensor": true })));
        let mut sim = run(json!({ "forces": [], "bodies": [ball, gate] }), 120);
        assert_eq!(kinds(&mut sim), [ContactBegin, ContactEnd]);
        assert_eq!(sim.velocities()[0].x, speed);
    }
}

#[test]
fn a_sensor_reports_a_fixed_body_that_moves_and_none_that_stands() {
    for speed in [2.0, 5_000.0] {
        let gate = fixed(with(block([0.0, 0.0], [0.1, 2.0]), json!({ "sensor": true })));
        let lift = with(fixed(block([-2.5, 0.5], [1.0, 0.2])), json!({ "velocity": [speed, 0] }));
        let mut sim = run(json!({ "bodies": [gate, lift, floor()] }), 120);
        let [begin, end] = sim.events()[..] else { panic!("not two events") };
        assert_eq!((begin.kind, begin.b, end.kind), (ContactBegin, Some(1), ContactEnd));
        assert_near(begin.time, 1.95 / speed, 1e-4);
    }
}

#[test]
fn a_lift_that_stops_in_a_sensor_touches_it_until_it_leaves() {
    let gate = fixed(with(block([0.0, 0.0], [2.0, 2.0]), json!({ "sensor": true })));
    let seek = json!({ "seek": { "target": [0, 0], "speed": 5 } });
    let lift = with(fixed(block([0.0, 3.0], [1.0, 0.2])), seek);
    let mut sim = run(json!({ "bodies": [gate, lift] }), 60);
    assert_eq!(kinds(&mut sim), [ContactBegin, Arrive]);
    sim = Simulation2::restore(&sim.snapshot().unwrap()).unwrap();
    sim.patch_body(1, r#"{ "friction": 0.1 }"#).unwrap();
    sim.step_by(10).unwrap();
    assert_eq!(kinds(&mut sim), []);
    sim.patch_body(1, r#"{ "velocity": [0, 5] }"#).unwrap();
    sim.step_by(30).unwrap();
    assert_eq!(kinds(&mut sim), [ContactEnd]);
}

#[test]
fn bodies_pass_through_each_other_while_either_ignores_the_other() {
    for (id, other) in [(1, 2), (2, 1)] {
        let bodies = [floor(), block([0.0, 0.5], [3.0, 1.0]), block([0.0, 1.25], [0.5, 0.5])];
        let mut sim = run(json!({ "bodies": bodies }), 120);
        sim.events();
        sim.set_body(id, &sim.body(id).unwrap().ignore(vec![other])).unwrap();
        sim.step_by(120).unwrap();
        assert_near(sim.position(2).unwrap().y, 0.25, 0.005);
        assert_eq!(kinds(&mut sim), [ContactEnd, ContactBegin]);
    }
}

#[test]
fn walls_edges_and_targets_give_their_events_once() {
    let bounds = json!({ "min": [-5, 0], "max": [5, 9], "edge": { "maxX": "remove" } });
    let bodies = [
        block([-3.0, 2.0], [1.0, 1.0]),
        json!({ "position": [0, 8], "radius": 0.2, "velocity": [5, 0] }),
        json!({ "position": [0, 4], "radius": 0.2, "seek": { "target": [0, 6], "speed": 1 } }),
    ];
    let mut sim = run(json!({ "bounds": bounds, "bodies": bodies }), 125);
    assert_eq!(kinds(&mut sim), [Wall, Remove, Arrive]);
    assert_near(sim.position(0).unwrap().y, 0.5, 0.002);
}
