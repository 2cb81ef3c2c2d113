//! The arms trail, they last, and the stars' own gravity makes them.

use crate::{HALF_ROTATION, galaxy, median, weightless};
use starwheel::{BodyChanges, DVec2, PresetOptions, Simulation2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// The greatest amplitudes of trailing and of leading logarithmic spirals, with two to four arms
/// and pitch angles of 10° to 40°, among the stars 1 to 4 scale lengths out.
pub fn spiral_strengths(positions: &[DVec2]) -> [f64; 2] {
    let polar: Vec<(f64, f64)> = positions
        .iter()
        .filter(|position| (1.0..4.0).contains(&position.length()))
        .map(|position| (position.y.atan2(position.x), position.length().ln()))
        .collect();
    // Stars in a thin ring share their ln r, so each ring is summed once for all pitches.
    const RINGS: usize = 128;
    let width = 4f64.ln() / RINGS as f64;
    let mut best = [0.0_f64; 2];
    for arms in [2.0, 3.0, 4.0] {
        let mut rings = [DVec2::ZERO; RINGS];
        for &(angle, log) in &polar {
            rings[(log / width) as usize] += DVec2::from_angle(arms * angle);
        }
        for degrees in 10..=40 {
            for (best, sense) in best.iter_mut().zip([1.0, -1.0]) {
                let winding = sense * arms / f64::from(degrees).to_radians().tan();
                let wound = |(ring, sum): (usize, &DVec2)| {
                    DVec2::from_angle(winding * (ring as f64 + 0.5) * width).rotate(*sum)
                };
                let sum: DVec2 = rings.iter().enumerate().map(wound).sum();
                *best = best.max(sum.length() / polar.len() as f64);
            }
        }
    }
    best
}

fn assert_arms_last(mut sim: Simulation2, rotations: usize) {
    let history: Vec<[f64; 2]> = (0..2 * rotations)
        .map(|_| {
            sim.step_by(HALF_ROTATION).unwrap();
            spiral_strengths(sim.positions())
        })
        .collect();
    let weakest = history.iter().map(|strengths| strengths[0]).fold(1.0, f64::min);
    let medians = history
        .windows(8)
        .map(|window| [0, 1].map(|sense| median(window.iter().map(|strengths| strengths[sense]))));
    let worst = medians.fold([f64::MAX; 2], |worst, [trailing, leading]| {
        [worst[0].min(trailing), worst[1].min(trailing / leading)]
    });
    println!(
        "{} stars: weakest {weakest:.3}, median {:.3}, {:.2} times leading",
        sim.count(),
        worst[0],
        worst[1]
    );
    assert!(weakest >= 0.07 && worst[0] >= 0.12 && worst[1] >= 1.8, "{history:.3?}");
}

#[test]
fn the_first_frame_has_trailing_arms() {
    for count in [10_000, 100_000] {
        let [trailing, leading] = spiral_strengths(galaxy(count).positions());
        println!("{count} stars: {trailing:.3} in the first frame");
        assert!(trailing >= 0.2 && leading < trailing / 3.0, "{trailing} against {leading}");
    }
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn trailing_arms_last_four_rotations() {
    assert_arms_last(galaxy(10_000), 4);
}

#[test]
#[ignore = "takes minutes"]
fn trailing_arms_last_forty_rotations() {
    for (count, seed) in [(10_000, 1), (20_000, 2), (200_000, 1)] {
        let options = PresetOptions::new().count(count).seed(seed);
        assert_arms_last(Simulation2::preset("galaxy", &options).unwrap(), 40);
    }
}

#[test]
fn arms_vanish_when_the_discs_gravity_is_averaged_around_each_ring() {
    let real = galaxy(10_000);
    let mut sim = Simulation2::new(&weightless(&real)).unwrap();
    let ring = |position: DVec2| ((position.length_squared().sqrt() * 8.0) as usize).min(63);
    let (with, without) = (real.accelerations().unwrap(), sim.accelerations().unwrap());
    let mut rings = [(0.0, 0.0_f64); 64];
    for (row, &position) in real.positions().iter().enumerate() {
        let (pull, weight) = &mut rings[ring(position)];
        *pull += (with[row] - without[row]).dot(position);
        *weight += position.length_squared();
    }
    let kicks = rings.map(|(pull, weight)| pull / weight.max(1e-9) * sim.dt());

    let mut velocities = Vec::new();
    for half_rotations in 1..=6 {
        for _ in 0..HALF_ROTATION {
            velocities.clear();
            let stars = sim.positions().iter().zip(sim.velocities());
            velocities.extend(
                stars.map(|(&position, &velocity)| velocity + position * kicks[ring(position)]),
            );
            sim.set_bodies(BodyChanges::default().velocities(&velocities)).unwrap();
            sim.step().unwrap();
        }
        let [trailing, _] = spiral_strengths(sim.positions());
        println!("{trailing:.3} after {half_rotations} half rotations of averaged gravity");
        assert!(
            half_rotations < 4 || trailing < 0.06,
            "{trailing} after {half_rotations} half rotations"
        );
    }
}

#[test]
fn each_star_is_torqued_as_the_direct_sum_says() {
    let mut sim = galaxy(20_000);
    sim.step_by(50).unwrap();
    let (before, velocities, dt) = (sim.positions().to_vec(), sim.velocities().to_vec(), sim.dt());
    let middle: Vec<DVec2> = before
        .iter()
        .zip(&velocities)
        .map(|(&position, &velocity)| position + velocity * dt / 2.0)
        .collect();
    sim.step().unwrap();

    let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
    for row in (0..sim.count())
        .step_by(40)
        .filter(|&row| sim.positions()[row].distance(before[row]) < 2.0 * dt)
    {
        let pull = |(other, mass): (&DVec2, &f64)| {
            let squared = (other - middle[row]).length_squared() + 0.17 * 0.17;
            (other - middle[row]) * (mass / (squared * squared.sqrt()))
        };
        let expected = middle[row].perp_dot(middle.iter().zip(sim.masses()).map(pull).sum()) * dt;
        let actual = sim.positions()[row].perp_dot(sim.velocities()[row])
            - before[row].perp_dot(velocities[row]);
        (xx, xy, yy) = (xx + expected * expected, xy + expected * actual, yy + actual * actual);
    }
    let (slope, correlation) = (xy / xx, xy / (xx * yy).sqrt());
    println!("slope {slope:.4}, correlation {correlation:.4}");
    assert!(
        (0.9..1.1).contains(&slope) && correlation > 0.95,
        "slope {slope}, correlation {correlation}"
    );
}
