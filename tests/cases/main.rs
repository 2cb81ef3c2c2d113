//! Runs every scene in the folders beside this file against its known answers.

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::value::RawValue;
use starwheel::{AnySimulation, Simulation, Vector, with_simulation};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/cases");

#[derive(Deserialize)]
struct Case {
    about: String,
    scene: Box<RawValue>,
    checks: Vec<Check>,
}

#[derive(Deserialize)]
struct Check {
    /// The steps taken in all when the check is made.
    steps: u32,
    quantity: String,
    /// `None` skips an entry.
    values: Vec<Option<f64>>,
    within: f64,
}

fn flat<V: Vector>(vectors: &[V]) -> Vec<f64> {
    bytemuck::cast_slice(vectors).to_vec()
}

fn measure<V: Vector>(sim: &Simulation<V>, quantity: &str, events: &[&str]) -> Vec<f64> {
    let sums = || sim.diagnostics().unwrap();
    match quantity {
        "positions" => flat(sim.positions()),
        "velocities" => flat(sim.velocities()),
        "accelerations" => flat(&sim.accelerations().unwrap()),
        "masses" => sim.masses().to_vec(),
        "orientations" => sim.orientations().collect(),
        "angularVelocities" => sim.angular_velocities().collect(),
        "inertias" => sim.inertias().collect(),
        "radii" => sim.radii().collect(),
        "ids" => sim.ids().iter().map(|&id| id.into()).collect(),
        "count" => vec![sim.count() as f64],
        "speeds" => sim.velocities().iter().map(|velocity| velocity.length()).collect(),
        "energy" => vec![sums().energy()],
        "kineticEnergy" => vec![sums().kinetic_energy],
        "momentum" => flat(&[sums().momentum]),
        "angularMomentum" if V::DIM == 2 => vec![sums().angular_momentum.z],
        "angularMomentum" => flat(&[sums().angular_momentum]),
        _ => {
            let kind = quantity.strip_prefix("events:").expect("a known quantity");
            vec![events.iter().filter(|&&event| event == kind).count() as f64]
        }
    }
}

fn run<V: Vector>(sim: &mut Simulation<V>, checks: &[Check]) -> Result<(), String> {
    let (mut taken, mut events) = (0, Vec::new());
    for Check { steps, quantity, values, within } in checks {
        sim.step_by(steps - taken).map_err(|error| error.to_string())?;
        taken = *steps;
        events.extend(sim.events().iter().map(|event| event.kind.as_str()));
        let found = measure(sim, quantity, &events);
        let near = |(found, value): (&f64, &Option<f64>)| {
            value.is_none_or(|value| (found - value).abs() <= *within)
        };
        if found.len() != values.len() || !found.iter().zip(values).all(near) {
            return Err(format!(
                "{quantity} after {steps} steps is {found:?}, not within {within} of {values:?}"
            ));
        }
    }
    Ok(())
}

fn run_folder(folder: &str) {
    let files: Vec<_> = CASES.get_dir(folder).expect("the folder exists").files().collect();
    assert!(!files.is_empty());
    let mut failures = Vec::new();
    for file in files {
        let case: Case = serde_json::from_slice(file.contents()).unwrap();
        let outcome = AnySimulation::from_json(case.scene.get())
            .map_err(|error| error.to_string())
            .and_then(|mut any| with_simulation!(&mut any, sim => run(sim, &case.checks)));
        if let Err(failure) = outcome {
            failures.push(format!("{}: {}\n  {failure}", file.path().display(), case.about));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_classic_rules_and_central_forces_hold() {
    run_folder("classic");
}

#[test]
fn orbits_match_kepler_and_the_ephemeris() {
    run_folder("orbits");
}

#[test]
fn charges_follow_coulomb_and_lorentz() {
    run_folder("fields");
}

#[test]
fn thrown_and_driven_bodies_match_their_closed_forms() {
    run_folder("motion");
}

#[test]
fn impacts_match_their_closed_forms() {
    run_folder("contacts");
}

#[test]
fn contacts_agree_with_forces_dampers_and_tiles() {
    run_folder("faults");
}

#[test]
fn bodies_that_turn_match_their_closed_forms() {
    run_folder("rigid");
}
