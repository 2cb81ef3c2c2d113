//! The galaxy: its parts, its patterns, its rebirth and its encounters.

mod arms;
mod components;
mod live;
mod momentum;
mod patterns;
mod population;
mod rebirth;
mod stepping;
#[cfg(all(feature = "threads", not(target_arch = "wasm32")))]
mod threads;

use starwheel::forces::Gravity;
use starwheel::{DVec2, GalaxyPopulation, PresetOptions, Scene, Simulation2};
use std::ops::Range;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Steps of the preset in half a rotation.
const HALF_ROTATION: u32 = 335;

const SEEDS: [u64; 3] = [1, 2, 3];

fn scene(galaxy: GalaxyPopulation) -> Scene {
    Scene::new().dt(0.02).force(Gravity::new().softening(0.17)).population(galaxy)
}

fn preset(name: &str, count: u64, seed: u64) -> Scene {
    Scene::preset(name, &PresetOptions::new().count(count).seed(seed)).unwrap()
}

fn galaxy(count: u64) -> Simulation2 {
    Simulation2::preset("galaxy", &PresetOptions::new().count(count)).unwrap()
}

/// The saved form of a galaxy whose stars have no mass. It steps quickly, and is still reborn.
fn weightless(sim: &Simulation2) -> Scene {
    let mut scene = sim.to_scene().unwrap();
    scene.bodies.iter_mut().for_each(|body| body.mass = 0.0);
    scene
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// The amplitude |mean e^(i·order·θ)| of the points within some radii.
fn mode(points: impl Iterator<Item = DVec2>, order: u32, radii: Range<f64>) -> f64 {
    let within = points.filter(|point| radii.contains(&point.length()));
    let phases: Vec<_> =
        within.map(|point| DVec2::from_angle(f64::from(order) * point.to_angle())).collect();
    phases.iter().sum::<DVec2>().length() / phases.len() as f64
}
