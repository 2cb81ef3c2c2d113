//! Queries among many bodies give what testing each body gives, whatever was done just before.

use super::*;
use starwheel::{
    Body, BodyChanges, BodyId, DVec2, DVec3, QueryFilter, QueryShape, RayHit, Shape, dvec2,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const SIDE: f64 = 12.0;

type Ask<'a, V, Answer> = &'a dyn Fn(&Simulation<V>, &QueryFilter) -> Answer;

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn point<V: Vector>(&mut self, low: f64, high: f64) -> V {
        let numbers = self.vector(V::DIM, low, high);
        V::from_fn(|axis| numbers[axis])
    }

    fn outline(&mut self, dimensions: usize, turns: bool) -> Value {
        let (size, end) = (self.vector(dimensions, 0.2, 1.5), self.vector(2, -1.0, 1.0));
        let hook = [[0.0, 0.0], [1.0, 0.0], [0.3, 0.3], [0.0, size[0] + 0.4]];
        let kinds = match dimensions {
            3 => 2,
            _ if turns => 6,
            _ => 4,
        };
        let mut keys = match self.below(kinds) {
            0 => json!({ "radius": size[0] / 2.0 }),
            1 => json!({ "shape": { "type": "box", "size": size } }),
            2 => {
                json!({ "shape": { "type": "mask", "rows": ["###", "#..", "##."], "pixelSize": 0.3 } })
            }
            3 => json!({ "shape": { "type": "segment", "from": [0, 0], "to": end } }),
            4 => json!({ "shape": { "type": "polygon", "points": hook } }),
            _ => {
                json!({ "shape": { "type": "capsule", "from": [0, 0], "to": end, "radius": 0.2 } })
            }
        };
        if turns {
            keys["orientation"] = json!(self.between(-3.0, 3.0));
        }
        keys
    }

    fn body(&mut self, dimensions: usize, turns: bool) -> Body {
        let mut body = self.outline(dimensions, turns);
        body["position"] = json!(self.vector(dimensions, 0.0, SIDE));
        body["fixed"] = json!(body["shape"]["type"] == "segment" || self.below(3) == 0);
        if self.below(2) == 0 {
            body["velocity"] = json!(self.vector(dimensions, -9.0, 9.0));
        }
        (body["layer"], body["sensor"]) = (json!(self.below(4)), json!(self.below(5) == 0));
        Body::from_json(&body.to_string()).unwrap()
    }

    fn edit<V: Vector>(&mut self, sim: &mut Simulation<V>) {
        let (id, body) = (sim.ids()[self.below(sim.count())], self.body(V::DIM, sim.is_rigid()));
        let (ids, vectors) = ([id], [self.point(0.0, SIDE)]);
        let changes = BodyChanges::default().ids(&ids);
        match self.below(12) {
            0 => sim.step(),
            1 | 2 => sim.remove_body(id),
            3 | 4 => sim.add_body(&body).map(drop),
            5 | 6 => sim.set_bodies(changes.positions(&vectors)),
            7 => sim.set_bodies(changes.velocities(&vectors)),
            _ => sim.set_body(id, &body),
        }
        .unwrap();
    }
}

/// Each body that `filter` sees, alone in a scene with the same `rules`.
fn apart<V: Vector>(
    sim: &Simulation<V>,
    rules: &Value,
    filter: &QueryFilter,
) -> Vec<Simulation<V>> {
    let empty = load::<V>(rules.clone()).to_scene().unwrap();
    let bodies = sim.ids().iter().map(|&id| (id, sim.body(id).unwrap()));
    let seen = bodies.filter(|(id, body)| {
        filter.collides_with.is_none_or(|layers| layers & body.layer != 0)
            && (filter.sensors || !body.sensor)
            && !filter.ignore.contains(id)
    });
    seen.map(|(_, body)| Simulation::new(&empty.clone().body(body)).unwrap()).collect()
}

fn agree_with_each_body<V: Vector>(seed: u64, rules: Value) {
    let dice = &mut Dice::new(seed);
    let mut sim = load::<V>(rules.clone());
    for _ in 0..if V::DIM == 2 { 60 } else { 150 } {
        sim.add_body(&dice.body(V::DIM, sim.is_rigid())).unwrap();
    }
    let mut found = [0; 4];
    for _ in 0..25 {
        dice.edit(&mut sim);
        let filter = match dice.below(3) {
            0 => QueryFilter::new().collides_with(2).sensors(false).ignore(sim.ids()[..9].to_vec()),
            _ => QueryFilter::new(),
        };
        let (each, before) = (apart(&sim, &rules, &filter), sim.snapshot().unwrap());
        for _ in 0..3 {
            let [from, to] = [0; 2].map(|_| dice.point::<V>(-1.0, SIDE + 1.0));
            let (max, radius) = (from + dice.point(0.0, 3.0), dice.between(0.0, 1.5));
            let reach = [f64::INFINITY, 3.0][dice.below(2)];
            let turns = V::DIM == 2 && dice.below(2) == 0;
            let like = dice.body(V::DIM, turns);
            let shape = QueryShape::new()
                .radius(like.radius)
                .shape(like.shape)
                .orientation(like.orientation);

            let lists: [Ask<V, Vec<BodyId>>; 2] = [
                &|sim, filter| sim.query_point_filtered(from, radius, filter).unwrap(),
                &|sim, filter| sim.query_box_filtered(from, max, filter).unwrap(),
            ];
            for (kind, list) in lists.iter().enumerate() {
                let alone = each.iter().flat_map(|one| list(one, &QueryFilter::new()));
                let expected: Vec<_> = alone.collect();
                assert_eq!(list(&sim, &filter), expected, "seed {seed}, {rules}");
                found[kind] += expected.len();
            }
            let casts: [Ask<V, Option<RayHit<V>>>; 2] = [
                &|sim, filter| sim.raycast_filtered(from, to - from, reach, filter).unwrap(),
                &|sim, filter| sim.cast_shape(&shape, from, to, filter).unwrap(),
            ];
            for (kind, cast) in casts.iter().enumerate() {
                let alone = each.iter().filter_map(|one| cast(one, &QueryFilter::new()));
                let expected = alone.min_by(|a, b| a.distance.total_cmp(&b.distance));
                assert_eq!(cast(&sim, &filter), expected, "seed {seed}, {rules}");
                if let Some(hit) = expected {
                    let there = sim.query_point(hit.point, 1e-7).unwrap();
                    assert!(there.contains(&hit.id), "seed {seed}: {hit:?} of {shape:?}");
                    found[2 + kind] += 1;
                }
            }
        }
        assert!(sim.snapshot().unwrap() == before, "reading changed the simulation");
    }
    assert!(found.iter().all(|&count| count >= 10), "too few were found: {found:?}");
}

fn wrapping(dimensions: usize) -> Value {
    json!({ "bounds": { "min": vec![0; dimensions], "max": vec![SIDE; dimensions], "edge": "wrap" } })
}

#[test]
fn every_query_gives_what_testing_each_body_gives() {
    for seed in 0..2 {
        let merging = json!({ "collisions": { "response": "merge" } });
        for rules in [json!({}), wrapping(2), merging, json!({ "rigid": {} })] {
            agree_with_each_body::<DVec2>(seed, rules);
        }
        for rules in [json!({}), wrapping(3)] {
            agree_with_each_body::<DVec3>(seed, rules);
        }
    }
}

fn balls_follow_the_closed_form<V: Vector>(rules: Value) {
    let (dice, mut sim) = (&mut Dice::new(7), load::<V>(rules.clone()));
    let period = if rules["bounds"].is_null() { 0.0 } else { SIDE };
    for _ in 0..if V::DIM == 2 { 200 } else { 600 } {
        let ball = Body::new().radius(dice.between(0.05, 0.3)).fixed(dice.below(2) == 0);
        sim.add_body(&ball.position(starwheel::Coords::from(dice.point::<V>(0.0, SIDE)))).unwrap();
    }
    let shifts = (0..3_usize.pow(V::DIM as u32)).map(|code| {
        V::from_fn(|axis| period * ((code / 3_usize.pow(axis as u32) % 3) as f64 - 1.0))
    });
    let balls = sim.positions().iter().zip(sim.radii()).zip(0..);
    let images: Vec<_> = balls
        .flat_map(|((&at, radius), id)| shifts.clone().map(move |shift| (id, at + shift, radius)))
        .collect();
    let mut hits = 0;
    for _ in 0..200 {
        let (from, travel) = (dice.point::<V>(0.0, SIDE), dice.point::<V>(-4.0, 4.0));
        let (own, direction) = (dice.between(0.1, 0.5), travel / travel.length());
        let within = images.iter().filter(|ball| (ball.1 - from).length() <= ball.2 + own);
        let mut inside: Vec<_> = within.map(|ball| ball.0).collect();
        inside.dedup();
        assert_eq!(sim.query_point(from, own).unwrap(), inside);

        let entry = |&(id, center, radius): &(BodyId, V, f64)| {
            let along = (center - from).dot(direction);
            let aside = (center - from).length_squared() - along * along;
            let distance = along - ((radius + own).powi(2) - aside).sqrt();
            (!inside.contains(&id) && (0.0..travel.length()).contains(&distance))
                .then_some((id, distance))
        };
        let expected = images.iter().filter_map(entry).min_by(|a, b| a.1.total_cmp(&b.1));
        let (ball, filter) = (QueryShape::new().radius(own), QueryFilter::new().ignore(inside));
        let hit = sim.cast_shape(&ball, from, from + travel, &filter).unwrap();
        assert_eq!(hit.map(|hit| hit.id), expected.map(|(id, _)| id));
        if let Some((hit, (_, distance))) = hit.zip(expected) {
            assert_near(hit.distance, distance, 1e-9);
            hits += 1;
        }
    }
    assert!(hits > 50, "only {hits} hits");
}

#[test]
fn a_ball_among_balls_follows_the_closed_form() {
    for rules in [json!({}), wrapping(2), json!({ "rigid": {} })] {
        balls_follow_the_closed_form::<DVec2>(rules);
    }
    for rules in [json!({}), wrapping(3)] {
        balls_follow_the_closed_form::<DVec3>(rules);
    }
}

#[test]
fn a_cast_shape_slides_over_seams_and_stops_at_a_wall() {
    for mut scene in [json!({}), json!({ "rigid": {} })] {
        let mut bodies: Vec<_> = (0..10).map(|x| floor(f64::from(x), 1.0)).collect();
        bodies.push(json!({ "position": [8, 1], "shape": { "type": "box", "size": [1, 2] } }));
        bodies.push(json!({ "position": [0, 0.5], "radius": 0.5 }));
        scene["bodies"] = json!(bodies);
        let (sim, start) = (run(scene, 0), dvec2(0.0, 0.5));
        let cast = |shape: &QueryShape, from, to| {
            sim.cast_shape(shape, from, to, &QueryFilter::new()).unwrap()
        };
        let square = QueryShape::new().shape(Shape::cuboid([1.0, 1.0]));
        for shape in [&square, &QueryShape::new().radius(0.5)] {
            let wall = cast(shape, start, dvec2(9.0, 0.5)).unwrap();
            assert_eq!((wall.id, wall.normal), (10, DVec2::NEG_X));
            assert_near(wall.distance, 7.0, 1e-9);
            // One that rests a little sunk in still finds its floor, and can leave it.
            let ground = cast(shape, dvec2(3.0, 0.499), dvec2(3.0, 0.0)).unwrap();
            assert_eq!((ground.distance, ground.normal), (0.0, DVec2::Y));
            assert_eq!(cast(shape, dvec2(3.0, 0.499), dvec2(3.0, 5.0)), None);
            assert_eq!(cast(shape, start, start), None);
        }
        let diamond = square.orientation(std::f64::consts::FRAC_PI_4);
        let tip = cast(&diamond, dvec2(4.2, 3.0), dvec2(4.2, 0.0)).unwrap();
        assert_near(tip.distance, 3.0 - 0.5_f64.sqrt(), 1e-9);
        assert_near(tip.point.distance(dvec2(4.2, 0.0)), 0.0, 1e-7);
    }
}
