//! Each preset shows what its line says.

use super::{test, *};
use starwheel::PresetOptions;

fn preset(name: &str, seconds: u32) -> Simulation2 {
    let mut sim = Simulation2::preset(name, &PresetOptions::new()).unwrap();
    sim.step_by(60 * seconds).unwrap();
    sim
}

#[test]
fn on_the_ramp_the_disc_gains_two_thirds_of_the_blocks_speed_and_the_hoop_a_half() {
    let sim = preset("ramp", 3);
    let [block, disc, hoop] = [1, 3, 5].map(|id| sim.velocity(id).unwrap().length());
    assert_near(block, 3.0 * 9.81 * 0.09_f64.sin(), 0.01);
    assert_near(disc / block, 2.0 / 3.0, 0.005);
    assert_near(hoop / block, 0.5, 0.005);
}

#[test]
fn the_double_pendulums_part_and_keep_their_energy() {
    let (start, sim) = (preset("double-pendulum", 0), preset("double-pendulum", 20));
    assert!(sim.positions()[1].distance(sim.positions()[3]) > 0.05);
    assert_near(energy(&sim) / energy(&start), 1.0, 0.005);
}

#[test]
fn every_domino_falls() {
    assert!(preset("dominoes", 12).orientations().all(|angle| angle < -1.0));
}

#[test]
fn the_car_crosses_the_hills_and_the_seesaw_upright() {
    let car = preset("car", 15).body(1).unwrap();
    assert!(car.position.to::<DVec2>().x > 24.0 && car.orientation.abs() < 1.0, "{car:?}");
}

#[test]
fn whatever_nothing_drives_comes_to_rest() {
    for name in ["ramp", "pyramid", "dominoes", "bridge", "ragdoll"] {
        assert_eq!(fastest(&preset(name, 40)), 0.0, "{name}");
    }
}
