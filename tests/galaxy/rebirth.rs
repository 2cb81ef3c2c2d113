//! Rebirth: who is reborn, onto what, and what it survives.

use crate::{galaxy, scene, weightless};
use starwheel::forces::{Force, Gravity};
use starwheel::{Body, GalaxyChanges, GalaxyPopulation, PresetOptions, Scene, Simulation2, dvec2};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn births(sim: &Simulation2) -> Vec<f64> {
    sim.ids()
        .iter()
        .map(|&id| sim.body(id).unwrap().star.map_or(f64::NAN, |star| star.born))
        .collect()
}

#[test]
fn every_star_is_reborn_once_in_a_rotation_and_a_half_at_any_dt() {
    for steps in [1, 7, 300] {
        let mut sim = Simulation2::new(
            &weightless(&galaxy(1_500)).dt(1.5 * 13.4 * (1.0 + 1e-9) / f64::from(steps)),
        )
        .unwrap();
        // Long steps fling stars about, but that must not change whose turn it is.
        let (mut last, mut counts) = (births(&sim), vec![0; 1_500]);
        for _ in 0..steps {
            sim.step().unwrap();
            let now = births(&sim);
            (0..1_500).for_each(|row| counts[row] += u32::from(now[row] != last[row]));
            last = now;
        }
        // In the one long step, those born at time 0 are born at time 0 again.
        let once = counts.iter().filter(|&&count| count == 1).count();
        assert!(once >= 1_498 && counts.iter().all(|&count| count <= 1), "{once} in {steps} steps");
    }
}

#[test]
fn newborn_stars_are_on_circular_orbits_even_after_the_halo_is_edited() {
    let mut sim = galaxy(20_000);
    let Force::Halo(halo) = sim.force(1).unwrap().clone() else {
        panic!("the halo follows gravity")
    };
    sim.set_force(1, halo.speed(1.0)).unwrap();
    let before = births(&sim);
    sim.step_by(10).unwrap();
    let (after, pulls) = (births(&sim), sim.accelerations().unwrap());
    let newborn = (0..sim.count()).filter(|&row| after[row] != before[row]);
    let balance =
        |row: usize| sim.velocities()[row].length_squared() / -pulls[row].dot(sim.positions()[row]);
    let ratios: Vec<f64> = newborn.map(balance).collect();
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(
        (190..210).contains(&ratios.len()) && (mean - 1.0).abs() < 0.02,
        "{mean} of {}",
        ratios.len()
    );
}

#[test]
fn a_saved_scene_goes_on_as_the_original_does() {
    for name in ["galaxy", "galaxies", "barred", "whirlpool"] {
        let mut sim = Simulation2::preset(name, &PresetOptions::new().count(200)).unwrap();
        sim.step_by(40).unwrap();
        sim.remove_body(17).unwrap();
        let mut copy = Simulation2::from_json(&sim.to_json().unwrap()).unwrap();
        let before = births(&sim);
        [&mut sim, &mut copy].into_iter().for_each(|sim| sim.step_by(100).unwrap());
        assert_eq!(sim.to_scene().unwrap(), copy.to_scene().unwrap());
        assert!(
            births(&sim).iter().zip(before).filter(|(now, before)| **now > *before).count() > 10
        );
    }
}

#[test]
fn other_bodies_and_fixed_stars_are_left_alone() {
    let mut sim = Simulation2::new(&weightless(&galaxy(300)).dt(5.0)).unwrap();
    let far = dvec2(1e6, 0.0);
    let visitor = sim.add_body(&Body::new().mass(0.0).position(far)).unwrap();
    // The visitor takes the removed star's row, among the other stars.
    sim.remove_body(5).unwrap();
    let star = sim.body(9).unwrap().fixed(true).velocity([0.0, 0.0]);
    sim.set_body(9, &star).unwrap();
    sim.step_by(10).unwrap();
    assert!(sim.position(visitor).unwrap().distance(far) < 1.0);
    assert_eq!(sim.body(9).unwrap(), star);
}

#[test]
fn rebirth_stops_when_asked_or_when_the_core_is_removed() {
    let space = || Scene::new().force(Gravity::new().softening(0.17));
    let barren =
        Simulation2::new(&space().population(GalaxyPopulation::new(100).rebirth(false))).unwrap();
    let mut coreless =
        Simulation2::new(&space().population(GalaxyPopulation::new(100).pinned(false))).unwrap();
    coreless.remove_body(0).unwrap();
    for mut sim in [barren, coreless] {
        let before = births(&sim);
        sim.step_by(100).unwrap();
        assert_eq!(births(&sim), before);
    }
}

#[test]
fn rebirth_can_be_stopped_and_resumed_and_a_save_remembers_it() {
    let mut sim = galaxy(200);
    for rebirth in [false, true] {
        sim.set_galaxy(0, &GalaxyChanges::new().rebirth(rebirth)).unwrap();
        sim.set_galaxy(0, &GalaxyChanges::new()).unwrap();
        sim = Simulation2::restore(&sim.snapshot().unwrap()).unwrap();
        let before = births(&sim);
        sim.step_by(50).unwrap();
        assert_eq!(births(&sim) != before, rebirth);
    }
    assert_eq!(sim.set_galaxy(1, &GalaxyChanges::new()).unwrap_err().place(), "index");
}

#[test]
fn no_star_is_reborn_from_within_the_rebirth_radius_or_into_it() {
    for (radius, expected) in [(1.5, 150..400), (5.4, 0..20), (6.0, 0..1)] {
        let sim =
            Simulation2::new(&scene(GalaxyPopulation::new(2_000).rebirth_radius(radius))).unwrap();
        // Rotations pass quickly, and the stars hardly move.
        let mut saved = weightless(&sim).dt(1e-6);
        saved.galaxies[0].period = 4e-6;
        let mut sim = Simulation2::new(&saved.time(4e-6)).unwrap();
        let (before, starts) = (births(&sim), sim.positions().to_vec());
        sim.step().unwrap();
        let after = births(&sim);
        let reborn: Vec<_> = (0..2_000).filter(|&row| after[row] != before[row]).collect();
        assert!(expected.contains(&reborn.len()), "{} beyond {radius}", reborn.len());
        for row in reborn {
            assert!(starts[row].length().min(sim.positions()[row].length()) > radius - 1e-5);
        }
    }
}

#[test]
fn most_stars_of_a_tail_stay_in_it_at_their_turn() {
    let mut scene = weightless(&galaxy(1_000)).dt(1.5 * 13.4 / 10.0);
    scene.bodies.iter_mut().for_each(|body| body.position = [1e3, 0.0].into());
    let mut sim = Simulation2::new(&scene).unwrap();
    sim.step_by(10).unwrap();
    let left = sim.positions().iter().filter(|position| position.x > 900.0).count();
    assert!((740..860).contains(&left), "{left}");
}

#[test]
fn wild_galaxies_leave_every_body_finite() {
    let saved = weightless(&galaxy(100));
    for radius in [1e-300, 1.0, 1e60] {
        for period in [1e-300, 1.0, 1e60] {
            for (time, dt) in [(0.0, 0.02), (-1e60, 1e50), (1e15, 1.0)] {
                let wild = saved.galaxies[0].clone().radius(radius).period(period).star_mass(1e60);
                let mut sim =
                    Simulation2::new(&saved.clone().galaxies(vec![wild]).time(time).dt(dt))
                        .unwrap();
                let outcome = sim.step_by(3);
                assert!(
                    sim.positions().iter().chain(sim.velocities()).all(|vector| vector.is_finite()),
                    "{outcome:?}"
                );
            }
        }
    }
}
