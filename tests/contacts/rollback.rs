//! Returning to a snapshot in place, and editing many bodies at once.

use super::*;
use starwheel::{Body, NewBodies, PresetOptions, Shape, Simulation3, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// One frame of a game, whose input depends on the `frame` alone.
fn play(sim: &mut Simulation2, frame: u64) {
    let dice = &mut Dice::new(frame);
    let id = sim.ids()[dice.between(0.0, sim.count() as f64 - 0.5) as usize];
    let from = sim.position(id).unwrap();
    match frame % 10 {
        3 => drop(sim.add_body(&Body::new().position(from + dvec2(0.1, 2.0)).radius(0.2))),
        7 => sim.remove_bodies(&[id]).unwrap(),
        // What a query finds steers the run, so a wrong answer would show.
        _ => {
            let hit = sim.raycast(from, dvec2(0.3, -1.0), 5.0).unwrap();
            let load: f64 = sim.contacts(id).unwrap().iter().map(|contact| contact.impulse).sum();
            let push = dvec2(hit.map_or(0.0, |hit| 0.1 * hit.distance), load.min(1.0));
            sim.apply_impulse(id, push).unwrap();
        }
    }
    sim.advance(1.3 * sim.dt(), 8).unwrap();
}

#[test]
fn rolling_back_and_replaying_at_every_frame_equals_the_unbroken_run() {
    let mut bodies = Dice::new(1).crowd(2, 4, 2.0, true, 1.0);
    bodies.extend((0..6).map(|x| floor(f64::from(x), 1.0)));
    let bounds = json!({ "min": [-1, -2], "max": [6, 9] });
    let mut scene =
        json!({ "bodies": bodies, "forces": gravity(), "bounds": bounds, "collisions": {} });
    let exact = run(scene.clone(), 0);
    scene["rigid"] = json!({});
    let ragdoll = Simulation2::preset("ragdoll", &PresetOptions::new()).unwrap();
    for mut unbroken in [exact, run(scene, 0), ragdoll] {
        let mut saves = vec![unbroken.snapshot().unwrap()];
        let mut sim = Simulation2::restore(&saves[0]).unwrap();
        for frame in 0..60_u64 {
            play(&mut unbroken, frame);
            // A wrong guess at the input, which the rollback must leave no trace of.
            play(&mut sim, frame + 1000);
            let first = frame.saturating_sub(3);
            sim.load(&saves[first as usize]).unwrap();
            (first..=frame).for_each(|frame| play(&mut sim, frame));
            saves.push(sim.snapshot().unwrap());
            assert!(saves.last() == unbroken.snapshot().ok().as_ref(), "frame {frame}");
        }
    }
}

#[test]
fn a_refused_load_changes_nothing() {
    let mut sim = Simulation2::preset("bridge", &PresetOptions::new()).unwrap();
    let start = sim.snapshot().unwrap();
    sim.step_by(5).unwrap();
    let (before, mut damaged) = (sim.snapshot().unwrap(), start.clone());
    damaged[start.len() / 2] ^= 1;
    let in_space = Simulation3::default().snapshot().unwrap();
    for (bytes, cause) in [(&damaged[..], "damaged"), (b"{}", "not a Starwheel"), (&in_space, "3D")]
    {
        assert!(sim.load(bytes).unwrap_err().to_string().contains(cause), "{cause}");
        assert!(sim.snapshot().unwrap() == before);
    }
}

#[test]
fn bodies_added_with_shared_keys_equal_those_added_one_by_one() {
    let (positions, numbers) = ([dvec2(0.0, 1.0), dvec2(3.0, 1.0)], [0.5, 2.0]);
    let new = NewBodies::default().positions(&positions);
    let tile = Body::new().shape(Shape::cuboid([1.0, 2.0])).fixed(true).layer(4).name("tile");
    let ball = Body::new().density(3.0).velocity([1.0, 0.0]).charge(2.0);
    let [mut many, mut each] = [0; 2].map(|_| run(json!({ "rigid": {} }), 0));
    many.add_bodies(new.body(&tile).masses(&numbers)).unwrap();
    many.add_bodies(new.body(&ball).radii(&numbers)).unwrap();
    let items = positions.into_iter().zip(numbers);
    let tiles = items.clone().map(|(at, mass)| tile.clone().position(at).mass(mass));
    for body in tiles.chain(items.map(|(at, radius)| ball.clone().position(at).radius(radius))) {
        each.add_body(&body).unwrap();
    }
    assert_eq!(many.to_scene().unwrap(), each.to_scene().unwrap());

    let (before, pushed) = (many.snapshot().unwrap(), Body::new().thrust([1.0, 0.0]));
    let bad = Body::new().friction(-1.0);
    for (refused, place) in [
        (new.body(&tile).radii(&numbers), "radii"),
        (new.body(&ball).masses(&numbers), "masses"),
        (new.body(&ball).radii(&[1.0, 0.0]), "radii[1]"),
        (new.body(&pushed).masses(&[1.0, 0.0]), "masses[1]"),
        (new.body(&bad), "body.friction"),
    ] {
        assert_eq!(many.add_bodies(refused).unwrap_err().place(), place);
    }
    assert_eq!(many.remove_bodies(&[0, 9]).unwrap_err().place(), "ids[1]");
    assert!(many.snapshot().unwrap() == before);

    many.remove_bodies(&[0, 2, 0]).unwrap();
    [0, 2].into_iter().try_for_each(|id| each.remove_body(id)).unwrap();
    assert_eq!(many.ids(), each.ids());
}
