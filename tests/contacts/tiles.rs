//! Fixed shapes that touch act as one solid.

use super::*;
use starwheel::{DVec2, DVec3, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// The walls of a room three tiles across, whose inside starts at `corner` on every axis.
fn room(dimensions: usize, tile: f64, corner: f64) -> Vec<Value> {
    let cells = (0..5u32.pow(dimensions as u32)).map(|cell| {
        (0..dimensions as u32).map(|axis| cell / 5u32.pow(axis) % 5).collect::<Vec<_>>()
    });
    let wall = |cell: Vec<u32>| {
        let position: Vec<_> =
            cell.iter().map(|&at| corner + tile * (f64::from(at) - 0.5)).collect();
        json!({ "position": position, "shape": { "type": "box", "size": vec![tile; dimensions] }, "fixed": true })
    };
    cells.filter(|cell| cell.contains(&0) || cell.contains(&4)).map(wall).collect()
}

fn stays_in_a_room<V: Vector>(seed: u64) {
    let mut dice = Dice::new(seed);
    let (tile, corner) =
        ([1.0, 0.1, 32.0][seed as usize % 3], [0.0, -0.7, 1e3][seed as usize / 3 % 3]);
    let shapes = [
        json!({}),
        json!({ "radius": 1e-15 * tile }),
        json!({ "radius": 1e-7 * tile }),
        json!({ "radius": dice.between(0.05, 0.4) * tile }),
        json!({ "radius": 1.499 * tile }),
        json!({ "shape": { "type": "box", "size": vec![0.0; V::DIM] } }),
        json!({ "shape": { "type": "box", "size": ([0.0, tile, 0.0][..V::DIM]) } }),
        json!({ "shape": { "type": "box", "size": dice.vector(V::DIM, 0.1 * tile, tile) } }),
        json!({ "shape": { "type": "box", "size": vec![3.0 * tile; V::DIM] } }),
    ];
    let (mut bodies, speed) = (Vec::new(), tile * [2.0, 500.0][seed as usize / 9 % 2]);
    for (kind, shape) in shapes.iter().enumerate() {
        // One falls straight down a seam, one is aimed at a corner, and one goes anywhere.
        for velocity in
            [vec![0.0; V::DIM], vec![-speed; V::DIM], dice.vector(V::DIM, -speed, speed)]
        {
            let mut body = shape.clone();
            let at = if kind % 4 == 0 && kind > 0 { 1.5 } else { 1.0 };
            body["position"] = json!(vec![corner + at * tile; V::DIM]);
            (body["velocity"], body["layer"], body["collidesWith"]) =
                (json!(velocity), json!(2), json!(1));
            bodies.push(body);
        }
    }
    let count = bodies.len();
    bodies.extend(room(V::DIM, tile, corner));
    let pull = [[0.0, -10.0 * tile, 0.0], [3.0 * tile, -10.0 * tile, tile]][seed as usize % 2];
    let mut sim: Simulation<V> = load(json!({
        "integrator": (["leapfrog", "euler", "adaptive"][seed as usize / 2 % 3]),
        "forces": [{ "type": "uniform", "acceleration": pull[..V::DIM] }],
        "collisions": { "restitution": ([0.0, 0.5, 0.0, 0.9][seed as usize % 4]), "friction": 0.1 * (seed % 5 / 3) as f64 },
        "bodies": bodies,
    }));
    for step in 0..60 {
        sim.step().unwrap();
        for (body, &at) in sim.positions()[..count].iter().enumerate() {
            let off_middle = (at - V::splat(corner + 1.5 * tile)).abs().max_element();
            assert!(
                off_middle < 1.500001 * tile,
                "seed {seed}, step {step}: body {body} at {at:?}"
            );
        }
    }
}

#[test]
fn no_body_of_any_size_leaves_a_closed_room_of_tiles() {
    (0..18).for_each(stays_in_a_room::<DVec2>);
    [0, 1, 5, 10, 14].into_iter().for_each(stays_in_a_room::<DVec3>);
}

#[test]
fn a_sunk_body_moves_on_tiles_as_it_does_on_one_slab() {
    let mut dice = Dice::new(1);
    let shapes = [
        (json!({}), 0.0),
        (json!({ "radius": 0.3 }), 0.3),
        (json!({ "shape": { "type": "box", "size": [0.8, 1.6] } }), 0.8),
        (json!({ "shape": { "type": "mask", "rows": ["###", ".#."], "pixelSize": 0.2 } }), 0.2),
    ];
    let mask = json!({ "type": "mask", "rows": ["##", "##"], "pixelSize": 0.5 });
    for (mut body, height) in shapes {
        for (depth, weight) in [0.0, 1e-9, 2e-4, 0.002, 0.1, 1.1]
            .into_iter()
            .flat_map(|depth| [(depth, 0), (depth, 20)])
        {
            let speed = dice.between(-6.0, 6.0);
            body["position"] = json!([dice.between(-0.5, 0.5), height - depth]);
            body["velocity"] = json!([speed, 0]);
            let end = |ground: Vec<Value>| {
                let forces = json!([{ "type": "uniform", "acceleration": [0, -weight] }]);
                let bodies = [vec![body.clone()], ground].concat();
                let sim = run(
                    json!({ "forces": forces, "collisions": { "restitution": 0 }, "bodies": bodies }),
                    60,
                );
                assert!(
                    sim.velocities()[0].distance(dvec2(speed, 0.0)) < 1e-6,
                    "{body}, weight {weight}: {}",
                    sim.velocities()[0]
                );
                sim.positions()[0]
            };
            let slab = end(vec![
                json!({ "position": [0, -1.5], "shape": { "type": "box", "size": [30, 3] }, "fixed": true }),
            ]);
            assert_near(slab.y, height, 1e-3);
            for shape in [&floor(0.0, 1.0)["shape"], &mask] {
                let tile = |cell: i32| json!({ "position": [cell / 3 - 15, -0.5 - f64::from(cell % 3)], "shape": shape, "fixed": true });
                assert_near(end((0..90).map(tile).collect()).distance(slab), 0.0, 1e-3);
            }
        }
    }
}

#[test]
fn a_point_slides_over_the_joins_of_segments_and_boxes() {
    let segment = |from: f64, to: f64| json!({ "shape": { "type": "segment", "from": [from, 0], "to": [to, 0] }, "fixed": true });
    let point = json!({ "position": [0.5, 0.3], "velocity": [3, 0] });
    let bodies = [
        point,
        segment(0.0, 1.0),
        segment(1.0, 3.0),
        floor(3.25, 0.5),
        segment(3.5, 8.0),
        floor(19.0, 22.0),
    ];
    let sim = run(
        json!({ "forces": gravity(), "collisions": { "restitution": 0 }, "bodies": bodies }),
        160,
    );
    assert_near(sim.positions()[0].distance(dvec2(12.5, 0.0)), 0.0, 1e-6);
}

#[test]
fn a_body_sunk_into_a_corner_of_tiles_comes_out_into_the_room() {
    for body in
        [json!({ "radius": 0.4 }), json!({ "shape": { "type": "box", "size": [0.8, 0.8] } })]
    {
        let mut bodies = [vec![body], room(2, 1.0, 0.0)].concat();
        bodies[0]["position"] = json!([0.1, 0.25]);
        let sim = run(json!({ "collisions": {}, "bodies": bodies }), 60);
        assert_near(sim.positions()[0].distance(dvec2(0.4, 0.4)), 0.0, 0.05);
        assert_eq!(fastest(&sim), 0.0);
    }
}

#[test]
fn a_box_that_lands_while_pushed_against_a_wall_rests_with_one_contact() {
    for (case, integrator) in (0..60).zip(["leapfrog", "euler"].into_iter().cycle()) {
        let wall = |y: f64, height: f64| json!({ "position": [1.5, y], "shape": { "type": "box", "size": [1, height] }, "fixed": true });
        let player = json!({ "position": [0.6, 0.81 + 0.0371 * f64::from(case)], "shape": { "type": "box", "size": [0.8, 1.6] } });
        let mut bodies = vec![player, floor(0.0, 10.0)];
        if case % 4 < 2 {
            bodies.push(wall(3.0, 6.0))
        } else {
            bodies.extend((0..6).map(|y| wall(0.5 + f64::from(y), 1.0)))
        }
        let forces = json!([{ "type": "uniform", "acceleration": [0, -30] }]);
        let mut sim = run(
            json!({ "dt": 1.0 / 60.0, "integrator": integrator, "forces": forces, "collisions": { "restitution": 0 }, "bodies": bodies }),
            0,
        );
        for _ in 0..120 {
            let velocity = dvec2(5.0, sim.velocities()[0].y);
            sim.set_body(0, &sim.body(0).unwrap().velocity(velocity)).unwrap();
            sim.step().unwrap();
        }
        let with_floor = sim.events().into_iter().filter(|event| event.b == Some(1));
        let kinds: Vec<_> = with_floor.map(|event| event.kind).collect();
        assert_eq!(kinds, [EventKind::ContactBegin], "case {case}: {}", sim.positions()[0]);
        assert_near(sim.positions()[0].distance(dvec2(0.6, 0.8)), 0.0, 5e-4);
    }
}
