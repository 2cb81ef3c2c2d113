//! A body between two things that it cannot push back.

use super::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// The most events in one step, and the greatest speed.
fn worst(scene: Value, steps: u32) -> (usize, f64) {
    let mut sim = run(scene, 0);
    (0..steps).fold((0, 0.0), |(events, speed), _| {
        sim.step().unwrap();
        (sim.events().len().max(events), fastest(&sim).max(speed))
    })
}

#[test]
fn a_paddle_that_pins_a_ball_gives_a_few_events_and_an_ordinary_speed() {
    for restitution in [0.0, 0.5, 0.9, 1.0] {
        for (pace, radius, has_bounds) in
            [(5.0, 0.2, true), (0.7, 0.5, true), (12.0, 0.1, false), (3.0, 0.0, false)]
        {
            let paddle = json!({ "position": [0, 2.03], "velocity": [0, -pace], "shape": { "type": "box", "size": [40, 1] }, "fixed": true });
            let ball = json!({ "position": [0, 0.8], "velocity": [0.5, 4], "radius": radius });
            let mut scene = json!({ "dt": 1.0 / 60.0, "collisions": { "restitution": restitution }, "bodies": [ball, paddle] });
            if has_bounds {
                scene["bounds"] =
                    json!({ "min": [-9, 0], "max": [9, 9], "restitution": restitution });
            } else {
                scene["bodies"].as_array_mut().unwrap().push(floor(0.0, 40.0));
            }
            let (events, speed) = worst(scene, (180.0 / pace) as u32);
            assert!(
                events <= 12 && speed < 40.0 + 6.0 * pace,
                "{restitution}, {pace}: {events} events, speed {speed}"
            );
        }
    }
}

#[test]
fn a_crate_that_lands_on_massless_sparks_gives_a_few_events_and_ordinary_speeds() {
    for (restitution, radius) in [(0.0, 0.05), (0.5, 0.0), (0.9, 0.05), (1.0, 0.02), (1.0, 0.0)] {
        let mut dice = Dice::new(2);
        let spark = |at: u32| json!({ "position": [0.12 * f64::from(at) - 1.8, dice.between(0.05, 0.5)], "radius": radius, "mass": 0 });
        let mut bodies: Vec<_> = (0..30).map(spark).collect();
        bodies.push(json!({ "position": [0, 3], "shape": { "type": "box", "size": [4, 1] } }));
        let bounds = json!({ "min": [-9, 0], "max": [9, 9], "restitution": restitution });
        let scene = json!({ "dt": 1.0 / 60.0, "forces": gravity(), "bounds": bounds, "collisions": { "restitution": restitution }, "bodies": bodies });
        let (events, speed) = worst(scene, 200);
        assert!(
            events <= 30 * 12 && speed < 80.0,
            "{restitution}, {radius}: {events} events, speed {speed}"
        );
    }
}

#[test]
fn a_very_light_ball_leaves_a_landing_pile_no_faster_than_the_landing_explains() {
    let mut faults = Vec::new();
    for seed in 0..24 {
        let (mut dice, side) = (Dice::new(seed), [5, 12][seed as usize / 12]);
        let (restitution, mass) =
            ([0.0, 0.3, 0.8][seed as usize % 3], [0.0, 1e-9, 1e-5, 1e-3][seed as usize % 4]);
        let ball = |cell: u32| {
            let x = 0.55 + 1.1 * f64::from(cell % side) + dice.between(-0.04, 0.04);
            let mass = if cell % 7 == 2 { mass } else { 1.0 };
            json!({ "position": [x, 3.0 + 1.1 * f64::from(cell / side)], "radius": 0.5, "mass": mass })
        };
        let bodies: Vec<_> = (0..side * side).map(ball).collect();
        let bounds = json!({ "min": [0, 0], "max": [1.1 * f64::from(side) + 0.3, 99], "restitution": restitution });
        let scene = json!({ "dt": 1.0 / 60.0, "forces": gravity(), "bounds": bounds, "collisions": { "restitution": restitution }, "bodies": bodies });
        // A free fall from the top of the pile.
        let landing = (20.0 * (3.0 + 1.1 * f64::from(side))).sqrt();
        let (_, speed) = worst(scene, 150);
        if speed > 3.0 * landing {
            faults.push(format!("seed {seed}: {speed} after a landing at {landing}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
