//! The bar of `barred`, and the tidal arms of `whirlpool`.

use crate::{SEEDS, median, mode, preset};
use starwheel::Simulation2;

fn assert_the_bar_lasts(count: u64, rotations: usize) {
    for seed in SEEDS {
        let mut sim = Simulation2::new(&preset("barred", count, seed)).unwrap();
        let history: Vec<f64> = (0..rotations)
            .map(|_| {
                sim.step_by((13.4 / sim.dt()).round() as u32).unwrap();
                mode(sim.positions().iter().copied(), 2, 0.3..1.5)
            })
            .collect();
        let (least, middle) =
            (history.iter().copied().fold(1.0, f64::min), median(history.iter().copied()));
        println!("a bar of {count} stars: at least {least:.2}, median {middle:.2}");
        assert!(least >= 0.2 && middle >= 0.25, "{history:.2?}");
    }
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn a_small_bar_lasts_two_rotations() {
    assert_the_bar_lasts(8_000, 2);
}

#[test]
#[ignore = "takes minutes"]
fn the_bar_lasts_thirty_rotations() {
    assert_the_bar_lasts(200_000, 30);
}

/// The passage is taken to last from the closest approach to one rotation after it.
fn assert_the_companion_draws_out_two_arms(count: u64) {
    for seed in SEEDS {
        let mut sim = Simulation2::new(&preset("whirlpool", count, seed)).unwrap();
        let mut history = Vec::new();
        while sim.time() < 26.0 {
            let (pair, stars) =
                (sim.galaxies().unwrap(), &sim.positions()[1..(count - count / 25) as usize]);
            let modes = [1, 2, 3, 4, 5, 6]
                .map(|order| mode(stars.iter().map(|x| x - pair[0].center), order, 1.0..4.0));
            history.push((pair[0].center.distance(pair[1].center), modes));
            sim.step_by((1.0 / sim.dt()).round() as u32).unwrap();
        }
        let closest =
            (0..history.len()).min_by(|&a, &b| history[a].0.total_cmp(&history[b].0)).unwrap();
        let passage = &history[closest..closest + 14];
        let means = [0, 1, 2, 3, 4, 5]
            .map(|at| passage.iter().map(|(_, modes)| modes[at]).sum::<f64>() / 14.0);
        println!("a whirlpool of {count}: closest at time {closest}, modes 1 to 6 {means:.3?}");
        assert!(history[0].1[1] < 0.04, "the disc starts with no arms");
        assert!(means[1] > 0.08 && means.iter().all(|&mean| mean <= means[1]));
    }
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn two_arms_are_the_strongest_mode_of_a_small_whirlpool() {
    assert_the_companion_draws_out_two_arms(12_000);
}

#[test]
#[ignore = "takes a minute"]
fn two_arms_are_the_strongest_mode_of_the_whirlpool() {
    assert_the_companion_draws_out_two_arms(160_000);
}
