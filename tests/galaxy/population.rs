//! The population: its count, its scale, its frame, and what it refuses.

use crate::arms::spiral_strengths;
use crate::scene;
use starwheel::forces::Gravity;
use starwheel::{
    AnySimulation, DVec2, DVec3, ErrorCode, GalaxyPopulation, PresetOptions, Scene, Simulation2,
    Simulation3, dvec2, dvec3,
};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[test]
fn presets_have_exactly_the_bodies_asked_for() {
    for name in ["galaxy", "galaxies", "barred", "whirlpool", "andromeda"] {
        for count in [0, 1, 2, 3, 7, 300] {
            let mut sim = Simulation2::preset(name, &PresetOptions::new().count(count)).unwrap();
            sim.step_by(30).unwrap();
            assert_eq!(sim.count() as u64, count);
        }
    }
}

#[test]
fn the_disc_is_exponential() {
    let sim = crate::galaxy(50_000);
    let within = |radius: f64| 1.0 - (1.0 + radius) * (-radius).exp();
    for radius in [0.5, 1.0, 2.0, 4.0] {
        let inside = sim.positions().iter().filter(|position| position.length() < radius).count();
        assert!(
            (inside as f64 / 50_000.0 - within(radius) / within(5.5)).abs() < 0.02,
            "at {radius}"
        );
    }
    assert!((sim.masses().iter().sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn a_galaxy_in_si_units_moves_as_the_model_does() {
    let (constant, mass, radius) = (6.674e-11, 1e41, 1e20_f64);
    let tick = (radius * radius * radius / (constant * mass)).sqrt();
    let gravity = Gravity::new().constant(constant).softening(0.17 * radius);
    let real = Scene::new()
        .dt(0.02 * tick)
        .force(gravity)
        .population(GalaxyPopulation::new(200).mass(mass).radius(radius));
    let mut sims =
        [real, scene(GalaxyPopulation::new(200))].map(|scene| Simulation2::new(&scene).unwrap());
    sims.iter_mut().for_each(|sim| sim.step_by(1).unwrap());
    for row in 0..200 {
        assert!((sims[0].positions()[row] / radius).abs_diff_eq(sims[1].positions()[row], 1e-6));
        assert!(
            (sims[0].velocities()[row] / radius * tick)
                .abs_diff_eq(sims[1].velocities()[row], 1e-6)
        );
    }
}

#[test]
fn arms_trail_whichever_way_it_spins() {
    let sim = Simulation2::new(&scene(GalaxyPopulation::new(10_000).spin(-1.0))).unwrap();
    let stars = sim.positions().iter().zip(sim.velocities());
    assert!(
        stars.filter(|(position, velocity)| position.perp_dot(**velocity) < 0.0).count() > 9_500
    );
    let mirrored: Vec<DVec2> =
        sim.positions().iter().map(|position| dvec2(position.x, -position.y)).collect();
    assert!(spiral_strengths(&mirrored)[0] > 0.2);
}

#[test]
fn a_moving_galaxy_takes_its_halo_along() {
    let (start, velocity) = (dvec2(100.0, -50.0), dvec2(3.0, 4.0));
    let mut sim =
        Simulation2::new(&scene(GalaxyPopulation::new(250).position(start).velocity(velocity)))
            .unwrap();
    sim.step_by(700).unwrap();
    let core = sim.positions()[0];
    assert!(core.distance(start + velocity * sim.time()) < 1.5, "{core}");
    assert!(sim.positions().iter().filter(|star| star.distance(core) < 6.0).count() > 235);
}

#[test]
fn in_3d_it_is_a_thin_disc_that_turns_about_its_normal() {
    let normal = dvec3(1.0, -2.0, 2.0);
    let mut sim =
        Simulation3::new(&scene(GalaxyPopulation::new(250).normal(normal)).dimensions(3)).unwrap();
    sim.step_by(300).unwrap();
    let stars = || sim.positions().iter().zip(sim.velocities());
    let spin: DVec3 = stars().map(|(position, velocity)| position.cross(*velocity)).sum();
    assert!(spin.normalize().dot(normal / 3.0) > 0.999);
    let height = (stars().map(|(position, _)| position.dot(normal / 3.0).powi(2)).sum::<f64>()
        / 250.0)
        .sqrt();
    assert!((0.02..0.15).contains(&height), "{height}");
}

#[test]
fn bad_keys_are_refused_by_name() {
    for (keys, place) in [
        (r#""mass": 0"#, "populations[0].mass"),
        (r#""radius": -1"#, "populations[0].radius"),
        (r#""spin": 0"#, "populations[0].spin"),
        (r#""normal": [0, 1]"#, "populations[0].normal"),
        (r#""pinned": true, "velocity": [1, 0]"#, "populations[0].velocity"),
        (r#""halo": { "speed": -1 }"#, "populations[0].halo.speed"),
        (r#""halo": { "coreRadius": -1 }"#, "populations[0].halo.coreRadius"),
        (r#""bulge": { "mass": -1 }"#, "populations[0].bulge.mass"),
        (r#""bulge": { "radius": 0 }"#, "populations[0].bulge.radius"),
        (r#""arms": 2.5"#, "populations[0].arms"),
        (r#""arms": 33"#, "populations[0].arms"),
        (r#""bar": -1"#, "populations[0].bar"),
        (r#""bar": 1, "arms": 3"#, "populations[0].arms"),
        (r#""pitch": 18"#, "populations[0].pitch"),
        (r#""rebirthRadius": -1"#, "populations[0].rebirthRadius"),
        (r#""live": true"#, "populations[0].live"),
        (r#""mass": 1e60, "radius": 1e-300"#, "populations[0]"),
        (r#""radius": 4e59, "mass": 1e60"#, "populations[0]"),
    ] {
        let json =
            format!(r#"{{ "populations": [{{ "type": "galaxy", "count": 500, {keys} }}] }}"#);
        let error = AnySimulation::from_json(&json).unwrap_err();
        assert_eq!((error.code(), error.place()), (ErrorCode::InvalidInput, place), "{error}");
    }
}

#[test]
fn a_live_galaxy_that_cannot_work_is_refused_by_name() {
    let live = |count| GalaxyPopulation::new(count).live(true);
    for (scene, place) in [
        (scene(live(9)), "populations[0].count"),
        (scene(live(100).pinned(true)), "populations[0].pinned"),
        (Scene::new().population(live(100)), "populations[0].live"),
    ] {
        assert_eq!(Simulation3::new(&scene.dimensions(3)).unwrap_err().place(), place);
    }
}

#[test]
fn a_scene_may_have_as_many_galaxies_as_the_limit_and_no_more() {
    let most = starwheel::limits::MAX_GALAXIES;
    let load =
        |count| Simulation2::new(&Scene::new().galaxies(vec![starwheel::Galaxy::default(); count]));
    assert!(load(most).is_ok());
    assert_eq!(load(most + 1).unwrap_err().code(), ErrorCode::Limit);
}
