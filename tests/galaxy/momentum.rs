//! Newton's third law for rigid halos, whose cores take the reaction.

use crate::{SEEDS, preset, scene};
use starwheel::{
    Body, DVec2, DVec3, GalaxyPopulation, Integrator, Scene, Simulation, Simulation2, Simulation3,
    Vector, dvec2, dvec3,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// Σ m·x and Σ m·v over Σ m, with each core's inertia as its mass.
fn center_of_mass<V: Vector>(sim: &Simulation<V>) -> [V; 2] {
    let mut masses = sim.masses().to_vec();
    for core in sim.to_scene().unwrap().galaxies.iter().filter_map(|galaxy| galaxy.core) {
        let row = sim.ids().iter().position(|&id| id == core.body).unwrap();
        assert_eq!(std::mem::replace(&mut masses[row], core.inertia), 0.0);
    }
    [sim.positions(), sim.velocities()].map(|values| {
        let sum =
            values.iter().zip(&masses).fold(V::ZERO, |sum, (&value, &mass)| sum + value * mass);
        sum / masses.iter().sum::<f64>()
    })
}

#[test]
fn a_population_starts_with_exactly_its_centre_and_momentum() {
    let (position, velocity) = (dvec3(3.0, -4.0, 1.0), dvec3(0.2, 0.1, -0.3));
    for (count, live) in [(2, false), (501, false), (11, true), (501, true)] {
        let galaxy = GalaxyPopulation::new(count).live(live).position(position).velocity(velocity);
        let sim = Simulation3::new(&scene(galaxy).dimensions(3)).unwrap();
        let (totals, state) = (sim.diagnostics().unwrap(), sim.galaxies().unwrap()[0]);
        let mean_velocity = totals.momentum / sim.masses().iter().sum::<f64>();
        for (found, stated) in [
            (totals.center_of_mass, position),
            (state.center, position),
            (mean_velocity, velocity),
            (state.velocity, velocity),
        ] {
            assert!(found.abs_diff_eq(stated, 1e-12), "{found} with {count} bodies");
        }
    }
}

#[test]
fn a_cores_inertia_is_the_mass_of_its_halo_and_bulge_within_the_disc() {
    let sim =
        Simulation2::new(&scene(GalaxyPopulation::new(50).mass(3.0).radius(2.0).pinned(false)))
            .unwrap();
    // A circular speed v at a radius r encloses the mass v²·r.
    let squared = 0.62 * 0.62 * 30.25 / 34.25 + 0.7 * 30.25 / 30.34_f64.powf(1.5);
    let inertia = sim.to_scene().unwrap().galaxies[0].core.unwrap().inertia;
    assert!((inertia - 3.0 * squared * 5.5).abs() < 1e-12, "{inertia}");
}

#[test]
fn unequal_galaxies_and_a_visitor_keep_their_momentum_through_rebirths() {
    let galaxy = |mass: f64, x: f64| {
        GalaxyPopulation::new(60).mass(mass).position([x, 0.0, 0.1 * x]).velocity([
            0.0,
            0.05 * x,
            0.1,
        ])
    };
    let trio = scene(galaxy(1.0, -3.0))
        .population(galaxy(0.3, 5.0).radius(0.6).normal([1.0, 1.0, 0.0]))
        .population(galaxy(0.5, 9.0).live(true).rebirth(true))
        .body(Body::new().mass(0.4).position([0.0, 4.0, 0.0]))
        .dimensions(3)
        .dt(0.1);
    for (integrator, steps) in
        [(Integrator::Leapfrog, 300), (Integrator::Euler, 100), (Integrator::Adaptive, 3)]
    {
        let mut sim = Simulation3::new(&trio.clone().integrator(integrator)).unwrap();
        let [start, velocity] = center_of_mass(&sim);
        sim.step_by(steps).unwrap();
        let [end, last_velocity] = center_of_mass(&sim);
        assert!(last_velocity.abs_diff_eq(velocity, 1e-12), "{integrator:?}");
        assert!(end.abs_diff_eq(start + velocity * sim.time(), 1e-10), "{integrator:?}");
    }
}

#[test]
fn the_pairs_of_the_presets_are_at_rest_at_the_origin() {
    for name in ["galaxies", "whirlpool"] {
        let totals = center_of_mass(&Simulation2::new(&preset(name, 200, 1)).unwrap());
        assert!(totals.iter().all(|total| total.length() < 1e-12), "{name}: {totals:?}");
    }
}

#[test]
fn a_save_with_no_inertia_runs_as_it_did_in_version_1() {
    // On the direct sum, since a release may change how the mesh rounds.
    let save = include_str!("../samples/stars-saved-v1.json").replace("\"mesh\"", "\"direct\"");
    let mut sim = Simulation2::from_json(&save).unwrap();
    sim.step_by(200).unwrap();
    // Version 1 gives these for the core and a star that has been reborn.
    for (id, position) in
        [(0, dvec2(-5.4109381835, -2.2016618419)), (2, dvec2(-4.0030453282, -2.3568930507))]
    {
        assert!(sim.position(id).unwrap().abs_diff_eq(position, 1e-9), "body {id}");
    }
}

/// The preset, and the same pair in 3D.
fn assert_the_pair_stays_in_view(count: u64, steps: u32, in_3d: bool) {
    fn follow<V: Vector>(mut sim: Simulation<V>, steps: u32) {
        let (mut drift, mut reach) = (0.0_f64, DVec3::ZERO);
        for _ in 0..steps / 200 {
            sim.step_by(200).unwrap();
            let stars =
                sim.positions().iter().fold(V::ZERO, |sum, &x| sum + x) / sim.count() as f64;
            drift = drift.max(stars.length());
            reach = sim
                .galaxies()
                .unwrap()
                .iter()
                .fold(reach, |most, galaxy| most.max(galaxy.center.to_3d().abs()));
        }
        let pair = sim.galaxies().unwrap();
        let apart = (pair[0].center - pair[1].center).length();
        println!(
            "{}D pair: the stars' centre within {drift:.2}, the cores within {reach:.1}, and {apart:.2} apart",
            V::DIM
        );
        assert!(drift < 2.0 && reach.x < 17.0 && reach.y < 15.0 && apart < 1.0);
    }
    for seed in SEEDS {
        let flat = preset("galaxies", count, seed);
        if !in_3d {
            follow::<DVec2>(Simulation2::new(&flat).unwrap(), steps);
            continue;
        }
        let galaxy =
            |side: f64| {
                GalaxyPopulation::new(count / 2)
                    .position([7.0 * side, -1.5 * side, 0.0])
                    .velocity([-0.33 * side, 0.34 * side, 0.0])
            };
        let space: Scene = scene(galaxy(1.0)).population(galaxy(-1.0).normal([0.0, 1.0, 1.0]));
        follow(Simulation3::new(&space.dimensions(3).dt(0.04).seed(seed)).unwrap(), steps);
    }
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn two_rigid_galaxies_merge_where_they_met() {
    assert_the_pair_stays_in_view(200, 7_000, false);
}

#[test]
#[ignore = "takes minutes"]
fn two_rigid_galaxies_stay_in_view_for_ten_minutes() {
    assert_the_pair_stays_in_view(20_000, 24_000, false);
    assert_the_pair_stays_in_view(1_000, 24_000, true);
}
