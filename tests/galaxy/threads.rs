//! The mesh and the passes over the bodies give the same bits on any number of threads.

use crate::{preset, scene};
use starwheel::forces::{Attractor, Drag};
use starwheel::{
    BodyChanges, Error, ErrorCode, GalaxyPopulation, Integrator, Scene, Simulation2, Solver, dvec2,
};

/// Makes a simulation of `scene` and does `work` on it, on pools of several sizes. Asserts that all
/// end in the same state with the same outcome, and returns that.
fn same_on_any_pool(
    scene: &Scene,
    work: impl Fn(&mut Simulation2) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let run = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut sim = Simulation2::new(scene).unwrap();
            let outcome = work(&mut sim);
            assert_eq!(sim.solver(), Some(Solver::Mesh));
            (sim.snapshot().unwrap(), outcome)
        })
    };
    let alone = run(1);
    for threads in [2, 3, 8] {
        assert!(run(threads) == alone, "{threads} threads");
    }
    alone.1
}

#[test]
fn a_galaxy_and_two_of_them_run_alike_on_any_pool() {
    same_on_any_pool(&preset("galaxy", 150_001, 1), |sim| sim.step_by(20)).unwrap();
    same_on_any_pool(&preset("galaxies", 40_000, 2), |sim| sim.step_by(10)).unwrap();
}

#[test]
fn galaxies_far_apart_run_alike_on_any_pool() {
    let pair = scene(GalaxyPopulation::new(20_000))
        .population(GalaxyPopulation::new(20_000).position([50.0, 30.0]));
    same_on_any_pool(&pair, |sim| sim.step_by(10)).unwrap();
}

#[test]
fn the_general_step_runs_alike_on_any_pool() {
    let outcome = same_on_any_pool(&preset("galaxy", 40_000, 3), |sim| {
        sim.add_force(Drag::new(1e-7))?;
        sim.add_force(Attractor::new(0.01).softening(0.2).body(17))?;
        for id in [0, 9_000, 10_239, 10_240, 10_241, 39_999] {
            let body = sim.body(id)?.fixed(true).velocity([0.0, 0.0]);
            sim.set_body(id, &body)?;
        }
        let before = sim.positions().to_vec();
        sim.step_by(3)?;
        assert_eq!(before.iter().zip(sim.positions()).filter(|(a, b)| a == b).count(), 6);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_step_that_fails_names_the_same_body_and_leaves_the_same_state_on_any_pool() {
    let scene = preset("galaxy", 40_000, 4).dt(4.0).integrator(Integrator::Euler);
    let outcome = same_on_any_pool(&scene, |sim| {
        sim.set_galaxy(0, &starwheel::GalaxyChanges::default().rebirth(false))?;
        let mut velocities = sim.velocities().to_vec();
        for row in [19_000, 21_000, 39_000] {
            velocities[row] = dvec2(9e59, 0.0);
        }
        sim.set_bodies(BodyChanges::default().velocities(&velocities))?;
        sim.step()
    });
    let error = outcome.unwrap_err();
    assert_eq!(error.code(), ErrorCode::Diverged);
    assert!(error.to_string().contains("body 19000"), "{error}");
}
