//! A disc on the mesh takes loops of its own, which must do what the general ones do.

use crate::galaxy;
use starwheel::forces::Uniform;
use starwheel::{Body, ErrorCode, Integrator, Scene, Simulation2, Solver, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// A galaxy with no rebirth, whose count is no multiple of four, with one star off the mesh.
fn disc() -> Scene {
    let mut scene = galaxy(8_003).to_scene().unwrap();
    scene.galaxies[0].rebirth = false;
    scene.bodies[100].position = [40.0, 3.0].into();
    scene
}

fn assert_same_steps(scene: &Scene) {
    let [mut alone, mut general] = [(); 2].map(|()| Simulation2::new(scene).unwrap());
    general.add_force(Uniform::new([0.0, 0.0])).unwrap();
    alone.step().unwrap();
    general.step().unwrap();
    assert_eq!(alone.solver(), Some(Solver::Mesh));
    let state = |sim: &Simulation2| [sim.positions(), sim.velocities()].concat();
    for (a, b) in state(&alone).into_iter().zip(state(&general)) {
        assert!(a.abs_diff_eq(b, 1e-14), "{a} and {b}");
    }
}

#[test]
fn a_force_of_nothing_changes_a_step_only_by_rounding() {
    assert_same_steps(&disc());
    assert_same_steps(&disc().integrator(Integrator::Euler));
    for well in [1, 2] {
        let mut scene = disc();
        scene.forces.remove(well);
        assert_same_steps(&scene);
    }
    let mut scene = disc();
    scene.bodies[7].thrust = [1e-4, 0.0].into();
    assert_same_steps(&scene);
}

#[test]
fn a_star_that_runs_away_is_named_and_left_as_it_was() {
    let mut scene = disc().dt(4.0).integrator(Integrator::Euler);
    scene.bodies[500].velocity = [9e59, 0.0].into();
    let mut sim = Simulation2::new(&scene).unwrap();
    let (before, error) = (sim.body(500).unwrap(), sim.step().unwrap_err());
    assert_eq!((error.code(), sim.solver()), (ErrorCode::Diverged, Some(Solver::Mesh)));
    assert!(error.to_string().contains("body 500"), "{error}");
    assert_eq!(sim.body(500).unwrap(), before);
}

#[test]
fn a_mass_that_is_changed_between_steps_is_felt_in_the_next() {
    let mut sim = Simulation2::new(&disc()).unwrap();
    sim.step().unwrap();
    sim.set_body(4_000, &Body::new().position(dvec2(1.0, 0.0)).mass(0.5)).unwrap();
    let mut restored = Simulation2::restore(&sim.snapshot().unwrap()).unwrap();
    sim.step().unwrap();
    restored.step().unwrap();
    assert!(sim.velocities() == restored.velocities());
}
