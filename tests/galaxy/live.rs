//! Live galaxies, whose halo and bulge are bodies.

use crate::components::{RECIPES, with_recipe};
use crate::{SEEDS, median, preset, scene};
use starwheel::forces::Gravity;
use starwheel::{
    Body, DVec3, GalaxyChanges, GalaxyPopulation, RotationCurveOptions, Scene, Simulation3, dvec3,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn live(galaxy: GalaxyPopulation) -> Scene {
    scene(galaxy.live(true)).dimensions(3)
}

fn disc_rows(sim: &Simulation3) -> Vec<usize> {
    (0..sim.count()).filter(|&row| sim.body(sim.ids()[row]).unwrap().star.is_some()).collect()
}

#[test]
fn its_rotation_curve_is_what_its_keys_ask_for() {
    for (recipe, seed) in RECIPES.into_iter().zip(SEEDS.into_iter().cycle()) {
        let [speed, core, mass, radius] = recipe;
        let galaxy = with_recipe(6_000, recipe).normal([1.0, 2.0, -1.0]).position([5.0, 0.0, 1.0]);
        let sim = Simulation3::new(&live(galaxy).seed(seed)).unwrap();
        assert_eq!((sim.count(), sim.forces().count()), (6_000, 1));
        let curve = sim.rotation_curve(0, &RotationCurveOptions::new()).unwrap();
        for (bin, &r) in curve.radius.iter().enumerate().filter(|(_, r)| (1.0..5.0).contains(*r)) {
            let (halo, bulge) =
                (speed * r / r.hypot(core), r * (mass / r.hypot(radius).powi(3)).sqrt());
            assert!((curve.halo[bin] - halo).abs() <= 0.1 * halo, "halo at {r} of {recipe:?}");
            assert!((curve.bulge[bin] - bulge).abs() <= 0.1 * bulge, "bulge at {r} of {recipe:?}");
        }
    }
}

#[test]
fn its_bulge_halo_and_disc_each_start_in_virial_balance() {
    for (recipe, seed) in RECIPES.into_iter().zip(SEEDS.into_iter().cycle()) {
        let sim = Simulation3::new(&live(with_recipe(5_000, recipe)).seed(seed)).unwrap();
        let (pulls, parts) =
            (sim.accelerations().unwrap(), sim.to_scene().unwrap().galaxies[0].live.unwrap());
        let disc = [parts.bulge[1].max(parts.halo[1]), 5_000];
        for [first, end] in
            [parts.bulge, parts.halo, disc].into_iter().filter(|[first, end]| first < end)
        {
            let rows = first as usize..end as usize;
            let twice_kinetic: f64 =
                rows.clone().map(|row| sim.velocities()[row].length_squared()).sum();
            let ratio =
                twice_kinetic / rows.map(|row| -sim.positions()[row].dot(pulls[row])).sum::<f64>();
            assert!((ratio - 1.0).abs() < 0.12, "{ratio} from {first} in {recipe:?}");
        }
    }
}

#[test]
fn its_centre_is_the_densest_part_of_its_bulge_and_its_normal_is_measured() {
    let normal = dvec3(1.0, -2.0, 2.0) / 3.0;
    let mut saved = Simulation3::new(&live(GalaxyPopulation::new(3_000).normal(normal).spin(-1.0)))
        .unwrap()
        .to_scene()
        .unwrap();
    // A fifth of the bulge is thrown far off, and the stated normal is made wrong.
    saved.bodies[..60]
        .iter_mut()
        .for_each(|body| *body = body.clone().position([40.0, 0.0, 0.0]).velocity([9.0, 0.0, 0.0]));
    saved.galaxies[0].normal = DVec3::X.into();
    let state = Simulation3::new(&saved).unwrap().galaxies().unwrap()[0];
    assert!(state.center.length() < 1e-3 && state.velocity.length() < 1e-3, "{state:?}");
    assert!(state.normal.dot(normal) > 0.999, "{state:?}");
}

#[test]
fn it_goes_on_from_a_scene_or_a_snapshot_after_removals_and_with_rebirth() {
    let mut sim = Simulation3::new(&preset("merger", 200, 1)).unwrap();
    sim.set_galaxy(1, &GalaxyChanges::new().rebirth(true)).unwrap();
    sim.step_by(20).unwrap();
    for id in [3, 20, 104, 130] {
        sim.remove_body(id).unwrap();
        sim.add_body(&Body::new().mass(0.01).position([0.0, f64::from(id), 0.0])).unwrap();
    }
    let mut copies = [
        Simulation3::from_json(&sim.to_json().unwrap()),
        Simulation3::restore(&sim.snapshot().unwrap()),
    ]
    .map(Result::unwrap);
    sim.step_by(50).unwrap();
    for copy in &mut copies {
        // Reading must not change the run.
        copy.rotation_curve(1, &RotationCurveOptions::new()).unwrap();
        for _ in 0..50 {
            copy.galaxies().unwrap();
            copy.step().unwrap();
        }
        assert_eq!((copy.to_scene(), copy.galaxies()), (sim.to_scene(), sim.galaxies()));
    }
    let stars = sim.to_scene().unwrap().bodies.into_iter().filter_map(|body| body.star);
    let reborn: Vec<_> = stars.filter(|star| star.born > 0.0).map(|star| star.galaxy).collect();
    assert!(reborn.len() > 5 && reborn.iter().all(|&galaxy| galaxy == 1), "{reborn:?}");
}

fn assert_the_disc_keeps_its_size(count: u64, dt: f64) {
    for seed in SEEDS {
        let gravity = Gravity::new().softening(0.17).tolerance(0.02);
        let scene =
            live(GalaxyPopulation::new(count)).forces(vec![gravity.into()]).dt(dt).seed(seed);
        let mut sim = Simulation3::new(&scene).unwrap();
        let rows = disc_rows(&sim);
        let half_mass_radius = |sim: &Simulation3| {
            let center = sim.galaxies().unwrap()[0].center;
            median(rows.iter().map(|&row| sim.positions()[row].distance(center)))
        };
        let (first, mut worst) = (half_mass_radius(&sim), 0.0_f64);
        for _ in 0..5 {
            sim.step_by((13.4 / dt).round() as u32).unwrap();
            worst = worst.max((half_mass_radius(&sim) / first - 1.0).abs());
        }
        println!("{count} live bodies: the half-mass radius within {worst:.3}");
        assert!(worst < 0.15);
    }
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn a_small_disc_keeps_its_half_mass_radius_for_five_rotations() {
    assert_the_disc_keeps_its_size(3_000, 0.15);
}

#[test]
#[ignore = "takes minutes"]
fn a_disc_keeps_its_half_mass_radius_for_five_rotations() {
    assert_the_disc_keeps_its_size(15_000, 0.1);
}

/// Follows the preset for so many `seconds` on screen.
fn assert_they_merge(count: u64, seconds: u32) {
    for seed in SEEDS {
        let mut sim = Simulation3::new(&preset("merger", count, seed)).unwrap();
        let steps_in_a_second = (sim.view().time_scale.unwrap() / sim.dt()).round() as u32;
        let totals = |sim: &Simulation3| {
            let totals = sim.diagnostics().unwrap();
            (totals.kinetic_energy + totals.potential_energy, totals.center_of_mass)
        };
        let ((energy, center), mut worst, mut last_apart) = (totals(&sim), [0.0_f64; 2], 0);
        for second in (3..=seconds).step_by(3) {
            sim.step_by(3 * steps_in_a_second).unwrap();
            let (now, pair) = (totals(&sim), sim.galaxies().unwrap());
            worst =
                [worst[0].max((now.0 / energy - 1.0).abs()), worst[1].max(now.1.distance(center))];
            last_apart =
                if pair[0].center.distance(pair[1].center) < 0.5 { last_apart } else { second };
        }
        println!(
            "a merger of {count}: energy {:.1e}, centre of mass {:.0e}, apart until {last_apart} s",
            worst[0], worst[1]
        );
        assert!(worst[0] < 0.003 && worst[1] < 1e-6 && last_apart < seconds);
    }
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn a_small_merger_keeps_energy_and_momentum_and_ends_as_one() {
    assert_they_merge(1_200, 60);
}

#[test]
#[ignore = "takes minutes"]
fn the_merger_keeps_energy_and_momentum_and_ends_as_one() {
    assert_they_merge(30_000, 90);
}

#[test]
fn the_samples_of_a_live_galaxy_and_a_core_open_whole() {
    let saved = Simulation3::from_json(include_str!("../samples/live-saved-v1.json")).unwrap();
    let restored =
        Simulation3::restore(include_bytes!("../samples/live-saved-v1.snapshot")).unwrap();
    let scene = saved.to_scene().unwrap();
    assert_eq!(scene, restored.to_scene().unwrap());
    let [live, rigid] = &scene.galaxies[..] else { panic!("there are two") };
    assert_eq!(live.live.map(|ids| [ids.bulge, ids.halo]), Some([[0, 2], [2, 8]]));
    assert_eq!((rigid.core.map(|core| core.body), rigid.rebirth_radius), (Some(14), 1.0));
}
