//! A step leaves out the fixed bodies that stand still. That must change no result, in either model.

use super::{Dice, assert_near, floor, gravity, load};
use serde_json::{Value, json};
use starwheel::{
    Body, BodyChanges, BodyId, Character, Coords, DVec2, DVec3, EventKind, Joint, Seek, Shape,
    Simulation, Simulation2, Vector, dvec2,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// The scene in the exact model, and in the rigid one.
fn in_both_models(scene: &Value) -> [Simulation2; 2] {
    let mut rigid = scene.clone();
    rigid["rigid"] = json!({});
    [load(scene.clone()), load(rigid)]
}

/// Unit tiles from x = `from` on, whose tops are the line y = 0.
fn tiles(from: i32, count: i32) -> Vec<Value> {
    (from..from + count).map(|x| floor(x.into(), 1.0)).collect()
}

fn level(bodies: &[Vec<Value>]) -> Value {
    json!({
        "dt": 1.0 / 60.0, "forces": gravity(), "bodies": bodies.concat(),
        "collisions": { "restitution": 0, "friction": 0.3 },
    })
}

fn pick(dice: &mut Dice, count: usize) -> usize {
    (dice.between(0.0, count as f64) as usize).min(count - 1)
}

fn random_vector<V: Vector>(dice: &mut Dice, most: f64) -> V {
    let [x, y, z] = [0; 3].map(|_| dice.between(-most, most));
    V::from_3d(DVec3::new(x, y, 0.2 * z))
}

fn random_body<V: Vector>(dice: &mut Dice, is_fixed: bool) -> Body {
    let mut position = random_vector::<V>(dice, 5.0);
    if is_fixed {
        // On a grid, so that many touch.
        position = V::from_3d(position.to_3d().round());
    }
    let body =
        Body::new().position(Coords::from(position)).fixed(is_fixed).sensor(pick(dice, 12) == 0);
    match pick(dice, 4) {
        0 => body.radius(dice.between(0.1, 0.4)),
        _ if is_fixed => body.shape(Shape::cuboid(V::splat(1.0))),
        1 => body.velocity(Coords::from(random_vector::<V>(dice, 30.0))).radius(0.05),
        _ => body.shape(Shape::cuboid(V::splat(0.6))),
    }
}

/// One edit of any kind, which follows from the seed and from the state.
fn edit<V: Vector>(sim: &mut Simulation<V>, seed: u64) {
    let dice = &mut Dice::new(seed);
    let ids = [0; 2].map(|_| sim.ids()[pick(dice, sim.count())]);
    let (id, vector) = (ids[0], [random_vector::<V>(dice, 4.0)]);
    let (body, changes) = (sim.body(id).unwrap(), BodyChanges::default().ids(&ids[..1]));
    let is_fixed = body.fixed;
    let changed = match pick(dice, 16) {
        0 | 1 => return sim.remove_body(id).unwrap(),
        kind @ 2..=4 => {
            sim.add_body(&random_body::<V>(dice, kind > 2)).unwrap();
            return;
        }
        5 => return sim.set_bodies(changes.positions(&vector)).unwrap(),
        6 => return sim.set_bodies(changes.velocities(&vector)).unwrap(),
        7 => return sim.set_bodies(changes.velocities(&[V::ZERO])).unwrap(),
        8 if sim.is_rigid() && id != ids[1] => {
            let [a, b] = [ids[1], id].map(|id| sim.position(id).unwrap());
            return drop(sim.add_joint(&Joint::distance(id, a, b).a(ids[1])));
        }
        8 | 9 => body.fixed(!is_fixed).velocity(Coords::from(V::ZERO)),
        10 => body.seek(Seek::new(sim.position(id).unwrap() + vector[0] * 0.1, 3.0)),
        11 => body.restitution(0.7).collides_with(pick(dice, 2) as u32),
        12 if V::DIM == 2 => body.radius(0.0).shape(Shape::mask(["#.#", "###"], 0.3)),
        13 if sim.is_rigid() && !is_fixed => body.character(Character::default()).walk(2.0),
        _ => random_body::<V>(dice, true),
    };
    sim.set_body(id, &changed).unwrap();
}

/// A restored simulation has nothing kept from earlier steps, so it looks at every body afresh.
fn assert_edits_leave_nothing_stale<V: Vector>(seed: u64, is_rigid: bool) {
    let dice = &mut Dice::new(seed);
    let (down, ends) = (&[0, -10, 0][..V::DIM], [vec![-6; V::DIM], vec![6; V::DIM]]);
    let forces = [
        json!({ "type": "uniform", "acceleration": down }),
        json!({ "type": "planet", "acceleration": down, "radius": 20 }),
        json!({ "type": "drag", "coefficient": 0.1 }),
        json!({ "type": "gravity", "softening": 0.5 }),
    ];
    let edges = ["bounce", "remove", if is_rigid { "open" } else { "wrap" }];
    let mut sim: Simulation<V> = load(json!({
        "dt": 0.02, "rigid": is_rigid.then(|| json!({})), "forces": forces[..1 + seed as usize % 4],
        "bounds": { "min": ends[0], "max": ends[1], "edge": edges[seed as usize % 3] },
        "collisions": { "restitution": 0.4, "friction": 0.3 },
    }));
    for index in 0..70 {
        sim.add_body(&random_body::<V>(dice, index % 7 != 3)).unwrap();
    }
    let mut touches = 0;
    for frame in 0..120 {
        // The twin is restored before the edits or after them.
        let edits = pick(dice, 3) as u64;
        let edit_all = |sim: &mut Simulation<V>| {
            (0..edits).for_each(|at| edit(sim, seed << 20 | frame << 4 | at));
        };
        let before = sim.snapshot().unwrap();
        edit_all(&mut sim);
        let saved = if frame % 2 == 0 { before } else { sim.snapshot().unwrap() };
        let mut twin = Simulation::<V>::restore(&saved).unwrap();
        if frame % 2 == 0 {
            edit_all(&mut twin);
        }
        for sim in [&mut sim, &mut twin] {
            match frame % 10 {
                9 => sim.step().unwrap(),
                _ => drop(sim.advance(0.023, 8).unwrap()),
            }
        }
        assert!(sim.snapshot().unwrap() == twin.snapshot().unwrap(), "seed {seed}, frame {frame}");
        touches += sim.events().iter().filter(|it| it.kind == EventKind::ContactBegin).count();
    }
    assert!(touches > 10, "seed {seed} has only {touches} contacts");
}

#[test]
fn after_random_edits_a_step_equals_that_of_a_restored_snapshot() {
    for seed in 0..12 {
        assert_edits_leave_nothing_stale::<DVec2>(seed, false);
        assert_edits_leave_nothing_stale::<DVec2>(seed, true);
        assert_edits_leave_nothing_stale::<DVec3>(seed, false);
    }
}

#[test]
fn far_tiles_before_or_after_the_others_change_no_bit() {
    let mut crowd = Dice::new(3).crowd(2, 3, 4.0, true, 1.0);
    crowd.push(json!({ "position": [-3, 1], "radius": 0.5, "fixed": true, "velocity": [1, 0] }));
    let (count, near) = (crowd.len(), tiles(-15, 30));
    let plain = level(&[crowd.clone(), near.clone()]);
    let wide = level(&[tiles(-600, 300), crowd, near, tiles(100, 300)]);
    for (mut plain, mut wide) in in_both_models(&plain).into_iter().zip(in_both_models(&wide)) {
        plain.step_by(200).unwrap();
        wide.step_by(200).unwrap();
        assert_eq!(plain.positions()[..count], wide.positions()[300..300 + count]);
        assert!(plain.positions()[..count].iter().all(|at| (0.0..3.0).contains(&at.y)));
        assert_eq!(plain.events().len(), wide.events().len());
    }
}

/// Where there are many moving bodies, the exact model takes the still ones in with them.
#[test]
fn a_body_takes_the_same_path_whether_or_not_still_bodies_are_kept_apart() {
    for seed in 0..12 {
        let dice = &mut Dice::new(seed);
        let obstacle = |at: u32| {
            let position = [f64::from(at % 5) * 2.0 + 0.1, f64::from(at / 5) * 2.0 + 0.1];
            let mut body = json!({ "position": position, "fixed": true });
            match at % 4 {
                0 => body["radius"] = json!(0.5),
                1 => body["shape"] = json!({ "type": "box", "size": [1, 0.6] }),
                2 => {
                    body["shape"] =
                        json!({ "type": "segment", "from": [-0.5, 0], "to": [0.5, 0.3] })
                }
                _ => {}
            }
            body
        };
        let ball = json!({ "position": [1, 1], "velocity": dice.vector(2, 10.0, 40.0), "radius": 0.2 * (seed % 3) as f64 });
        let mut scene = level(&[vec![ball], (0..25).map(obstacle).collect()]);
        scene["collisions"]["restitution"] = json!(0.9);
        scene["bounds"] = json!({ "min": [0, 0], "max": [10, 10], "edge": "wrap" });
        let (mut apart, mut together): (Simulation2, Simulation2) =
            (load(scene.clone()), load(scene));
        for _ in 0..30 {
            together.add_body(&Body::new().collides_with(0_u32)).unwrap();
        }
        apart.step_by(60).unwrap();
        together.step_by(60).unwrap();
        assert!(apart.positions()[0].abs_diff_eq(together.positions()[0], 1e-6), "seed {seed}");
        assert!(!apart.events().is_empty(), "seed {seed}");
    }
}

#[test]
fn an_edit_to_a_tile_reaches_the_crate_that_rests_on_it_in_the_next_step() {
    const TILE: BodyId = 6;
    fn change(sim: &mut Simulation2, change: fn(Body) -> Body) {
        sim.set_body(TILE, &change(sim.body(TILE).unwrap())).unwrap();
    }
    fn only_tile<'a>() -> BodyChanges<'a, DVec2> {
        BodyChanges::default().ids(&[TILE])
    }
    let falling = -10.0 / 60.0;
    type Edit = fn(&mut Simulation2);
    let edits: [(Edit, f64); 9] = [
        (|sim| sim.remove_body(TILE).unwrap(), falling),
        (|sim| change(sim, |tile| tile.position([0.0, -9.0])), falling),
        (|sim| sim.set_bodies(only_tile().positions(&[dvec2(0.0, -9.0)])).unwrap(), falling),
        (|sim| change(sim, |tile| tile.shape(Shape::cuboid([0.5, 0.5]))), falling),
        (|sim| change(sim, |tile| tile.sensor(true)), falling),
        (|sim| change(sim, |tile| tile.fixed(false).shape(Shape::cuboid([0.9, 1.0]))), falling),
        (|sim| change(sim, |tile| tile.velocity([0.0, 0.1])), 0.1),
        (|sim| sim.set_bodies(only_tile().velocities(&[dvec2(0.0, 0.1)])).unwrap(), 0.1),
        (|sim| change(sim, |tile| tile.seek(Seek::new([0.0, 5.0], 0.1))), 0.1),
    ];
    let load = json!({ "position": [0, 0.25], "shape": { "type": "box", "size": [0.5, 0.5] } });
    for (index, (edit, speed)) in edits.into_iter().enumerate() {
        for mut sim in in_both_models(&level(&[vec![load.clone()], tiles(-5, 11)])) {
            sim.step_by(120).unwrap();
            assert_ne!(sim.body(0).unwrap().sleeping, Some(false));
            edit(&mut sim);
            sim.step().unwrap();
            let found = sim.velocities()[0].y;
            assert!(
                (found - speed).abs() < 0.03,
                "edit {index}: {found}, rigid: {}",
                sim.is_rigid()
            );
        }
    }
}

#[test]
fn a_tile_counts_however_many_edits_come_between_two_steps() {
    let ball = json!({ "position": [0, 0.5], "radius": 0.5 });
    for mut sim in in_both_models(&level(&[vec![ball], tiles(10, 5)])) {
        sim.step().unwrap();
        sim.set_body(1, &sim.body(1).unwrap().position([0.0, -0.6])).unwrap();
        for at in 0..5000 {
            let place = [dvec2(20.0, at.into())];
            sim.set_bodies(BodyChanges::default().ids(&[2]).positions(&place)).unwrap();
        }
        sim.step_by(30).unwrap();
        assert_near(sim.positions()[0].y, 0.4, 0.01);
    }
}

#[test]
fn a_tile_that_is_put_outside_the_bounds_is_removed() {
    let mut scene = level(&[tiles(0, 5)]);
    scene["bounds"] = json!({ "min": [-1, -5], "max": [3.5, 5], "edge": "remove" });
    for mut sim in in_both_models(&scene) {
        sim.step_by(5).unwrap();
        assert_eq!(sim.ids(), [0, 1, 2, 3]);
        sim.set_body(1, &sim.body(1).unwrap().position([0.0, 9.0])).unwrap();
        sim.step().unwrap();
        assert_eq!(sim.ids(), [0, 3, 2]);
    }
}

#[test]
fn a_lift_is_interpolated_up_to_its_arrival_and_then_shown_at_rest() {
    let lift = json!({ "radius": 1, "fixed": true, "seek": { "target": [2, 0], "speed": 1 } });
    let scene = json!({ "dt": 1, "bodies": [lift], "bounds": { "min": [-9, -9], "max": [9, 9] } });
    for mut sim in in_both_models(&scene) {
        sim.advance(0.5, 8).unwrap();
        for expected in [0.5, 1.5, 2.0, 2.0] {
            sim.advance(1.0, 8).unwrap();
            assert_eq!(sim.interpolated_positions().next(), Some(dvec2(expected, 0.0)));
        }
    }
}

#[test]
fn still_bodies_pull_from_where_they_were_last_put() {
    let sun = |x: f64| json!({ "position": [x, 0], "mass": 4, "fixed": true, "radius": 0.1 });
    let scene = json!({
        "dt": 1e-3, "forces": [{ "type": "gravity" }], "collisions": {},
        "bodies": [sun(2.0), { "mass": 1, "radius": 0.1 }, sun(1e9)],
    });
    for mut sim in in_both_models(&scene) {
        sim.step().unwrap();
        assert_near(sim.velocities()[1].x, 1e-3, 1e-8);
        sim.set_body(0, &sim.body(0).unwrap().position([0.0, 1.0])).unwrap();
        sim.step().unwrap();
        assert_near(sim.velocities()[1].y, 4e-3, 1e-8);
    }
}
