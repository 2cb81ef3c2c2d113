use crate::{assert_near, test};
use starwheel::{
    AnySimulation, PresetOptions, Scene, Simulation2, Simulation3, presets, with_simulation,
};

#[test]
fn every_preset_is_a_scene_that_a_user_could_have_written() {
    let options = PresetOptions::new().count(300).seed(5);
    for preset in presets() {
        let text = Scene::preset(preset.name, &options).unwrap().to_json().unwrap();
        let runs = [AnySimulation::preset(preset.name, &options), AnySimulation::from_json(&text)];
        let [built, written] = runs.map(|any| {
            with_simulation!(any.unwrap(), sim => {
                let mut sim = sim;
                sim.step_by(10).unwrap();
                sim.to_json().unwrap()
            })
        });
        assert!(built == written, "{}", preset.name);
    }
}

#[test]
fn the_cluster_is_in_virial_balance() {
    let sim = Simulation3::preset("cluster", &PresetOptions::new().count(4_000)).unwrap();
    let sums = sim.diagnostics().unwrap();
    // Plummer's model has W = −3π/32·G·M²/a, and 2K = −W.
    assert!((sums.potential_energy / (-3.0 * std::f64::consts::PI / 32.0) - 1.0).abs() < 0.05);
    assert!((2.0 * sums.kinetic_energy / sums.potential_energy + 1.0).abs() < 0.05);
}

#[test]
fn the_earth_is_back_after_a_sidereal_year_and_orbits_in_the_plane() {
    let mut sim = Simulation3::preset("solar-system", &PresetOptions::new()).unwrap();
    let earth = |sim: &Simulation3| sim.positions()[3] - sim.positions()[0];
    let start = earth(&sim);
    sim.set_dt(365.256_363 * 86_400.0 / 100.0).unwrap();
    sim.step_by(100).unwrap();
    assert_near(earth(&sim), start, 3e-4 * start.length());
    assert!(start.z.abs() < 1e-4 * start.length());
}

#[test]
fn every_charge_in_the_cyclotron_has_the_same_period() {
    let mut sim = Simulation2::preset("cyclotron", &PresetOptions::new()).unwrap();
    sim.set_dt(std::f64::consts::TAU / 1.5 / 1000.0).unwrap();
    sim.step_by(1000).unwrap();
    assert!(sim.positions().iter().all(|position| position.length() < 1e-4));
}
