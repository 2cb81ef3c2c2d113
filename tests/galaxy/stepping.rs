//! The disc kernel agrees with the general step.

use crate::{galaxy, preset, scene};
use starwheel::forces::Uniform;
use starwheel::{Body, ErrorCode, GalaxyPopulation, Integrator, Scene, Simulation2, Solver, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// A galaxy with no rebirth, whose count is no multiple of four, with one star off the mesh.
fn disc() -> Scene {
    let mut scene = galaxy(8_003).to_scene().unwrap();
    scene.galaxies[0].rebirth = false;
    scene.bodies[100].position = [40.0, 3.0].into();
    scene
}

/// Takes a step with and without a zero force, which rules the disc kernel out, and asserts that
/// they agree. The kernel rounds differently, so the share of velocities that differ at all tells
/// whether it ran.
fn share_rounded_differently(scene: &Scene) -> f64 {
    let [mut alone, mut general] = [(); 2].map(|()| Simulation2::new(scene).unwrap());
    general.add_force(Uniform::new([0.0, 0.0])).unwrap();
    alone.step().unwrap();
    general.step().unwrap();
    assert_eq!(alone.solver(), Some(Solver::Mesh));
    let state = |sim: &Simulation2| [sim.positions(), sim.velocities()].concat();
    for (a, b) in state(&alone).into_iter().zip(state(&general)) {
        assert!(a.abs_diff_eq(b, 1e-14), "{a} and {b}");
    }
    let differing = alone.velocities().iter().zip(general.velocities()).filter(|(a, b)| a != b);
    differing.count() as f64 / alone.count() as f64
}

#[test]
fn the_disc_kernel_runs_and_differs_from_the_general_step_only_by_rounding() {
    let without = |force| {
        let mut scene = disc();
        scene.forces.remove(force);
        scene
    };
    for scene in [disc(), disc().integrator(Integrator::Euler), without(1), without(2)] {
        let share = share_rounded_differently(&scene);
        assert!(share > 0.005, "the disc kernel did not run: {share}");
    }
}

#[test]
fn the_disc_kernel_serves_galaxies_that_move() {
    let lone = scene(GalaxyPopulation::new(8_003).velocity([0.3, 0.1]));
    for scene in [lone, preset("galaxies", 20_000, 1)] {
        let share = share_rounded_differently(&scene);
        assert!(share > 0.005, "the disc kernel did not run: {share}");
    }
}

#[test]
fn thrust_rules_the_disc_kernel_out() {
    let mut scene = disc();
    scene.bodies[7].thrust = [1e-4, 0.0].into();
    assert_eq!(share_rounded_differently(&scene), 0.0);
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
