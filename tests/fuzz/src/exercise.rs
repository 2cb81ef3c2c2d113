//! What must hold of any input to a reader. The tests of past findings use this file too.

use starwheel::forces::Gravity;
use starwheel::render::{Renderer, Screen};
use starwheel::scene::{Population, TableOptions, inspect_csv};
use starwheel::{AnySimulation, Result, Scene, Simulation, Vector, with_simulation};

/// Populations are cut down to this, so that each input takes milliseconds.
const MOST_BODIES: u64 = 300;

/// Opens a scene file, and runs it if it loads. Like the others, it returns the reader's refusal.
pub fn scene(bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let opened = match Scene::from_json(&text) {
        Ok(mut scene) if !scene.populations.is_empty() => {
            scene.populations.truncate(3);
            for population in &mut scene.populations {
                match population {
                    Population::Scatter(scatter) => scatter.count %= MOST_BODIES + 1,
                    Population::Galaxy(galaxy) => galaxy.count %= MOST_BODIES + 1,
                    Population::Plummer(plummer) => plummer.count %= MOST_BODIES + 1,
                    _ => {}
                }
            }
            AnySimulation::new(&scene)
        }
        _ => AnySimulation::from_json_bytes(bytes),
    };
    with_simulation!(&mut opened?, sim => run(sim));
    Ok(())
}

/// Opens a table, and runs it under gravity if it loads.
pub fn table(bytes: &[u8]) -> Result<()> {
    let columns = ["mass", "x", "y", "z", "vx", "vy", "-"].map(|name| Some(name.into()));
    let _ = AnySimulation::from_csv_with(bytes, &TableOptions::new().columns(columns.to_vec()));
    let mut any = AnySimulation::from_csv(bytes)?;
    let report = inspect_csv(bytes, &TableOptions::new()).expect("what loads can be inspected");
    assert_eq!(report.rows, with_simulation!(&any, sim => sim.count()));
    let written = with_simulation!(&any, sim => sim.to_csv()).unwrap();
    let twin = AnySimulation::from_csv(&written).expect("our own table reads back");
    assert_eq!(with_simulation!(&twin, sim => sim.to_csv()).unwrap(), written);
    with_simulation!(&mut any, sim => {
        sim.add_force(Gravity::new()).unwrap();
        run(sim);
    });
    Ok(())
}

/// Opens a snapshot whatever its checksum, and runs it if it loads.
pub fn snapshot(bytes: &[u8]) -> Result<()> {
    with_simulation!(&mut AnySimulation::restore(&reseal(bytes))?, sim => run(sim));
    Ok(())
}

/// Replaces a snapshot's checksum, as a careful forger would.
pub fn reseal(snapshot: &[u8]) -> Vec<u8> {
    let sealed = &snapshot[..snapshot.len().saturating_sub(8)];
    [sealed, &xxhash_rust::xxh64::xxh64(sealed, 0).to_le_bytes()].concat()
}

/// A step may be refused, but it must leave a simulation that is finite and can be saved.
fn run<V: Vector>(sim: &mut Simulation<V>) {
    let mut renderer = Renderer::new();
    let _ = renderer.track(sim);
    let stepped = sim.step_by(2);
    let mut twin =
        Simulation::<V>::restore(&sim.snapshot().unwrap()).expect("our own snapshot opens");
    if stepped.is_ok() {
        assert_eq!(twin.step(), sim.step());
        assert!(twin.snapshot() == sim.snapshot(), "a restored run continues bit for bit");
    }
    let smooth: Vec<_> = sim.interpolated_positions().collect();
    let mut vectors = sim.positions().iter().chain(sim.velocities()).chain(&smooth);
    assert!(vectors.all(|vector| vector.to_3d().is_finite()), "every body is finite");
    let _ = sim.diagnostics();
    for &id in sim.ids().iter().take(4) {
        let from = sim.position(id).unwrap();
        let _ = (sim.contacts(id), sim.query_point(from, 1.0));
        let _ = sim.raycast(from, V::splat(1.0), f64::INFINITY);
    }
    let _ = renderer.draw(sim, Screen::new(24, 16));
    let scene = sim.to_json().unwrap();
    match Simulation::<V>::from_json(&scene) {
        Ok(reloaded) => assert_eq!(reloaded.to_json().unwrap(), scene),
        // Only a scene at time 0 is refused for a mesh that its bodies have outgrown.
        Err(error) => assert!(
            sim.time() == 0.0 && error.to_string().contains("\"mesh\""),
            "our own scene: {error}"
        ),
    }
}
