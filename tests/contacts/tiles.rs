//! Scenes large enough to be played tile by tile.

use super::*;
use starwheel::{DVec2, DVec3, Event};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// A gas of about 42,000 bodies, and `extra` ones. Far off, two sensors may touch: a scene in which
/// anything does is played whole.
fn gas<V: Vector>(seed: u64, extra: &[Value], whole: bool) -> Simulation<V> {
    let side = if V::DIM == 2 { 205 } else { 35 };
    let mut bodies = Dice::new(seed).crowd(V::DIM, side, 3.0, seed % 2 == 1, 1.0);
    bodies.extend_from_slice(extra);
    for x in [-50.0, if whole { -49.0 } else { -40.0 }] {
        let sensor = json!({ "position": vec![x; V::DIM], "radius": 1, "sensor": true });
        bodies.push(sensor);
    }
    let bounds = json!({ "min": vec![-60; V::DIM], "max": vec![side; V::DIM], "restitution": 1 });
    load(json!({ "bounds": bounds, "collisions": { "restitution": 1 }, "bodies": bodies }))
}

fn ends_as_when_played_whole<V: Vector>(seed: u64, extra: &[Value]) {
    let [(tiled, heard), (whole, expected)] = [false, true].map(|whole| {
        let mut sim = gas::<V>(seed, extra, whole);
        sim.step_by(8).unwrap();
        let in_gas = |event: &Event<V>| event.point[0] > -30.0;
        let mut events: Vec<_> = sim.events().into_iter().filter(in_gas).collect();
        events.sort_by_key(|event| (event.time.to_bits(), event.a, event.b, event.kind.as_str()));
        (sim, events)
    });
    let count = tiled.count() - 2;
    assert!(tiled.positions()[..count] == whole.positions()[..count], "seed {seed}");
    assert!(tiled.velocities()[..count] == whole.velocities()[..count], "seed {seed}");
    assert!(expected.len() > 4000 && heard == expected, "seed {seed}");
}

#[test]
fn tiles_give_the_bodies_and_the_events_that_playing_the_scene_whole_does() {
    ends_as_when_played_whole::<DVec2>(0, &[]);
    ends_as_when_played_whole::<DVec2>(1, &[]);
    ends_as_when_played_whole::<DVec3>(2, &[]);
}

#[test]
fn a_blow_that_runs_across_tiles_within_a_step_is_not_lost() {
    // A row of balls on a layer of their own, all but touching, from one side to the other.
    let ball = |place: u32| {
        let velocity = [if place == 0 { 5 } else { 0 }, 0];
        let position = [20.0 + 1.0001 * f64::from(place), 30.0];
        json!({ "position": position, "velocity": velocity, "radius": 0.5, "layer": 2, "collidesWith": 2 })
    };
    let row: Vec<_> = (0..160).map(ball).collect();
    ends_as_when_played_whole::<DVec2>(4, &row);
    let mut sim = gas::<DVec2>(4, &row, false);
    sim.step().unwrap();
    assert_near(sim.velocities()[sim.count() - 3].x, 5.0, 1e-9);
}
