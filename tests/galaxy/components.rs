//! The halo, the bulge and the first wave that a population asks for, and the rotation curve.

use crate::{SEEDS, mode, scene};
use starwheel::forces::{Force, Gravity};
use starwheel::{
    DVec2, GalaxyBulge, GalaxyHalo, GalaxyPopulation, RotationCurveOptions, Scene, Simulation2,
    Simulation3,
};
use std::f64::consts::PI;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

/// Halo speed and core, and bulge mass and radius.
pub const RECIPES: [[f64; 4]; 6] = [
    [0.62, 2.0, 0.7, 0.3],
    [0.0, 2.0, 0.7, 0.3],
    [0.55, 2.0, 0.0, 0.3],
    [0.0, 2.0, 0.0, 0.3],
    [1.5, 0.0, 0.1, 0.05],
    [0.9, 6.0, 5.0, 1.5],
];

pub fn with_recipe(count: u64, [speed, core, mass, radius]: [f64; 4]) -> GalaxyPopulation {
    GalaxyPopulation::new(count)
        .halo(GalaxyHalo::new(speed, core))
        .bulge(GalaxyBulge::new(mass, radius))
}

#[test]
fn the_disc_starts_in_virial_balance_for_any_halo_and_bulge() {
    for (recipe, seed) in RECIPES.into_iter().zip(SEEDS.into_iter().cycle()) {
        for (rebirth_radius, bar) in [(0.0, 0.0), (2.0, 0.0), (1.6, 1.6)] {
            let galaxy = with_recipe(6_000, recipe).rebirth_radius(rebirth_radius).bar(bar);
            let sim = Simulation2::new(&scene(galaxy).seed(seed)).unwrap();
            let twice_kinetic: f64 = sim.velocities().iter().map(|v| v.length_squared()).sum();
            let pulls = sim.accelerations().unwrap();
            let virial: f64 = sim.positions().iter().zip(pulls).map(|(x, a)| -x.dot(a)).sum();
            let ratio = twice_kinetic / virial;
            // A bar's streaming motion comes on top of the balance.
            let within = if bar > 0.0 { 0.12 } else { 0.06 };
            assert!(
                (ratio - 1.0).abs() < within,
                "{ratio} for {recipe:?}, {rebirth_radius}, {bar}"
            );
        }
    }
}

#[test]
fn the_first_wave_has_the_arms_and_the_pitch_asked_for() {
    // The amplitude of a trailing logarithmic spiral.
    let amplitude = |sim: &Simulation2, arms: u32, pitch: f64| {
        let unwind = |x: &DVec2| DVec2::from_angle(x.length().ln() / pitch.tan()).rotate(*x);
        mode(sim.positions().iter().map(unwind), arms, 1.0..4.0)
    };
    for (arms, pitch) in [(1, 0.3), (2, 0.2), (3, 0.5), (4, 0.3), (6, 0.6)] {
        let galaxy = GalaxyPopulation::new(10_000).pitch(pitch);
        let [wavy, smooth] =
            [arms, 0].map(|arms| Simulation2::new(&scene(galaxy.clone().arms(arms))).unwrap());
        let found = amplitude(&wavy, arms, pitch);
        let others = [
            amplitude(&wavy, arms + 1, pitch),
            amplitude(&wavy, arms, pitch / 3.0),
            amplitude(&smooth, arms, pitch),
        ];
        assert!(others.iter().all(|&other| other < 0.5 * found), "{found} against {others:?}");
    }
}

#[test]
fn extreme_keys_start_a_finite_galaxy_or_are_refused() {
    let extremes = [0.0, 1e-300, 1e-9, 1.0, 1e9, 1e60];
    for (key, live) in (0..6).flat_map(|key| [(key, false), (key, true)]) {
        for value in extremes {
            let mut keys = [0.62, 2.0, 0.7, 0.3, 0.3, 0.0];
            keys[key] = value;
            let galaxy = with_recipe(24, [keys[0], keys[1], keys[2], keys[3]])
                .pitch(keys[4])
                .rebirth_radius(keys[5]);
            let scene = scene(galaxy.live(live).rebirth(true).velocity([1.0, 0.0, 0.0]))
                .dimensions(3)
                .dt(2.0);
            let Ok(mut sim) = Simulation3::new(&scene) else {
                assert!(value > 1.0 || key == 3 || key == 4, "{keys:?}");
                continue;
            };
            sim.step_by(2).ok();
            let (state, curve) = (
                sim.galaxies().unwrap()[0],
                sim.rotation_curve(0, &RotationCurveOptions::new().bins(3)).unwrap(),
            );
            let vectors =
                [sim.positions(), sim.velocities(), &[state.center, state.velocity, state.normal]]
                    .concat();
            assert!(vectors.iter().all(|vector| vector.is_finite()), "{keys:?}");
            assert!(
                [curve.measured, curve.disc, curve.bulge, curve.halo]
                    .concat()
                    .iter()
                    .all(|speed| speed.is_finite()),
                "{keys:?}"
            );
        }
    }
}

/// The circular speed of a thin exponential disc with no edge (Freeman 1970), with the Bessel
/// functions from their integrals.
fn freeman_speed(radius: f64) -> f64 {
    let y = radius / 2.0;
    let integral = |end: f64, f: &dyn Fn(f64) -> f64| {
        (0..400).map(|k| f((f64::from(k) + 0.5) * end / 400.0)).sum::<f64>() * end / 400.0
    };
    let i = |n: f64| integral(PI, &|t| (y * t.cos()).exp() * (n * t).cos()) / PI;
    let k = |n: f64| integral(8.0, &|t| (-y * t.cosh()).exp() * (n * t).cosh());
    (2.0 * y * y * (i(0.0) * k(0.0) - i(1.0) * k(1.0))).sqrt()
}

#[test]
fn the_parts_of_a_rotation_curve_match_their_closed_forms_in_any_units() {
    let (constant, mass, radius) = (6.674e-11, 1e41, 1e20_f64);
    let unit = (constant * mass / radius).sqrt();
    let galaxy =
        with_recipe(60_000, [0.8, 1.5, 0.4, 0.5]).arms(0).mass(mass).radius(radius).spin(-1.0);
    // With no rebirth anywhere the disc starts unperturbed.
    let moving =
        galaxy.rebirth_radius(6.0).position([3.0 * radius, 0.0]).velocity([0.0, 2.0 * unit]);
    let gravity = Gravity::new().constant(constant).softening(0.03 * radius);
    let sim = Simulation2::new(&Scene::new().force(gravity).population(moving)).unwrap();
    let curve = sim.rotation_curve(0, &RotationCurveOptions::new()).unwrap();
    assert_eq!(curve.radius.len(), 24);
    for bin in 0..24 {
        let r = curve.radius[bin] / radius;
        let [measured, disc, bulge, halo] =
            [&curve.measured, &curve.disc, &curve.bulge, &curve.halo].map(|part| part[bin] / unit);
        assert!((r - (bin as f64 + 0.5) * 5.5 / 24.0).abs() < 1e-12);
        assert!((halo - 0.8 * r / r.hypot(1.5)).abs() < 1e-12);
        assert!((bulge - r * (0.4 / r.hypot(0.5).powi(3)).sqrt()).abs() < 1e-12);
        if (0.7..4.5).contains(&r) {
            // The 2.7% of Freeman's disc that lies beyond the edge is within it here.
            assert!(
                (disc * 0.9734_f64.sqrt() / freeman_speed(r) - 1.0).abs() < 0.05,
                "{disc} at {r}"
            );
            assert!(
                (measured / disc.hypot(bulge).hypot(halo) - 1.0).abs() < 0.06,
                "{measured} at {r}"
            );
        }
    }
}

#[test]
fn a_rotation_curve_follows_edited_and_removed_forces() {
    let mut sim = crate::galaxy(500);
    let Force::Halo(halo) = sim.force(1).unwrap().clone() else {
        panic!("the halo follows gravity")
    };
    let read =
        |sim: &Simulation2| sim.rotation_curve(0, &RotationCurveOptions::new().bins(5)).unwrap();
    let before = read(&sim);
    sim.set_force(1, halo.speed(1.24)).unwrap();
    sim.remove_force(2).unwrap();
    let after = read(&sim);
    assert!((after.halo[3] / before.halo[3] - 2.0).abs() < 1e-12);
    assert_eq!((after.bulge, after.disc), (vec![0.0; 5], before.disc));

    let refusal = |index, bins| {
        sim.rotation_curve(index, &RotationCurveOptions::new().bins(bins)).unwrap_err()
    };
    assert_eq!(
        [refusal(1, 24), refusal(0, 0), refusal(0, 1001)].each_ref().map(|error| error.place()),
        ["index", "bins", "bins"]
    );
}
