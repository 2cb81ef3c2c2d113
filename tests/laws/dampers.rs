//! Spring damping is stable, and right, at any value.

use crate::test;
use starwheel::forces::{Spring, Uniform};
use starwheel::{Body, Integrator, Scene, Simulation2};

const INTEGRATORS: [Integrator; 3] =
    [Integrator::Euler, Integrator::Leapfrog, Integrator::Adaptive];

fn falling(integrator: Integrator) -> Scene {
    Scene::new().dt(1.0 / 60.0).integrator(integrator).force(Uniform::new([0.0, -10.0]))
}

#[test]
fn an_overdamped_spring_creeps_at_the_rate_of_its_slow_mode() {
    for integrator in INTEGRATORS {
        for damping in [60.0, 1e3, 1e5, 1e9] {
            let scene = falling(integrator)
                .force(Spring::new(0, 1, 1.0, 100.0).damping(damping))
                .body(Body::new().fixed(true))
                .body(Body::new().position([0.0, -1.0]));
            let mut sim = Simulation2::new(&scene).unwrap();
            sim.step_by(60).unwrap();
            let fast = 0.5 * damping + f64::sqrt(0.25 * damping * damping - 100.0);
            let slow = 100.0 / fast;
            let stretch = 0.1 * (-fast * (-slow).exp_m1() - slow) / (fast - slow);
            let speed = 0.1 * slow * fast * (-slow).exp() / (fast - slow);
            let found = [-1.0 - sim.positions()[1].y, -sim.velocities()[1].y];
            assert!(
                (found[0] / stretch - 1.0).abs() < 0.02,
                "{integrator:?}, {damping}: {found:?}"
            );
            assert!((found[1] / speed - 1.0).abs() < 0.05, "{integrator:?}, {damping}: {found:?}");
        }
    }
}

#[test]
fn a_nearly_rigid_damper_swings_like_a_rod() {
    let scene = falling(Integrator::Leapfrog)
        .force(Spring::new(0, 1, 1.0, 1.0).damping(1e12))
        .body(Body::new().fixed(true))
        .body(Body::new().position([1.0, 0.0]));
    let mut sim = Simulation2::new(&scene).unwrap();
    sim.step_by(600).unwrap();
    assert!((sim.positions()[1].length() - 1.0).abs() < 1e-3, "{}", sim.positions()[1]);
    assert!(sim.diagnostics().unwrap().energy().abs() < 0.05);
}

#[test]
fn dampers_of_any_strength_only_take_energy_from_a_net() {
    for integrator in INTEGRATORS {
        for damping in [3.0, 210.0, 1e4, 1e15, 1e60] {
            let mut scene = falling(integrator);
            for cell in 0..12 {
                let position = [f64::from(cell % 6), f64::from(cell / 6)];
                let velocity = [0.0, if cell % 5 == 1 { 3.0 } else { 0.0 }];
                let mass = [1.0, 0.2, 5.0][cell as usize % 3];
                let body = Body::new().position(position).velocity(velocity).mass(mass);
                scene = scene.body(body.fixed(cell == 0 || cell == 5));
                let links =
                    [(1, 1.0, cell % 6 < 5), (6, 1.0, cell < 6), (7, 2f64.sqrt(), cell < 3)];
                for (step, length, _) in links.into_iter().filter(|link| link.2) {
                    scene =
                        scene.force(Spring::new(cell, cell + step, length, 50.0).damping(damping));
                }
            }
            let mut sim = Simulation2::new(&scene).unwrap();
            let first = sim.diagnostics().unwrap().energy();
            for step in 0..if integrator == Integrator::Adaptive { 20 } else { 300 } {
                sim.step().unwrap();
                let energy = sim.diagnostics().unwrap().energy();
                assert!(
                    energy < first,
                    "{integrator:?}, {damping}, step {step}: {first} to {energy}"
                );
            }
        }
    }
}
