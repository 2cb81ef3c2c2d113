//! Orbital elements against REBOUND, and the potential against closed forms.

use crate::{plane, test};
use serde_json::Value;
use starwheel::ErrorCode::InvalidInput;
use starwheel::forces::Gravity;
use starwheel::{AnySimulation, Body, DVec2, DVec3, FieldKind, Orbit, PresetOptions, Scene};
use starwheel::{Simulation2, Simulation3, dvec2};
use std::f64::consts::{FRAC_PI_3, PI, TAU};

fn with_a_star() -> Simulation3 {
    let star = Body::new().mass(3.0).position([0.5, -1.0, 0.25]).velocity([0.1, 0.2, -0.3]);
    Simulation3::new(&Scene::new().dimensions(3).force(Gravity::new().constant(0.8)).body(star))
        .unwrap()
}

fn place(sim: &mut Simulation3, orbit: Orbit) -> (u32, [DVec3; 2]) {
    let id = sim.add_body(&Body::new().mass(0.5).orbit(orbit)).unwrap();
    (id, [sim.position(id).unwrap(), sim.velocity(id).unwrap()])
}

#[test]
fn elements_give_rebounds_state_and_the_state_gives_them_back() {
    let fixture: Value = serde_json::from_str(include_str!("orbits.json")).unwrap();
    let cases = fixture["orbits"].as_array().unwrap();
    assert_eq!(cases.len(), 25);
    for case in cases {
        let [a, e, inclination, node, periapsis, anomaly]: [f64; 6] =
            serde_json::from_value(case["elements"].clone()).unwrap();
        let orbit = (Orbit::new(0, a).eccentricity(e).inclination(inclination))
            .ascending_node(node)
            .argument_of_periapsis(periapsis)
            .mean_anomaly(anomaly);
        let mut sim = with_a_star();
        let (id, state) = place(&mut sim, orbit);
        let found = sim.orbit_of(id, 0).unwrap();
        let (_, again) = place(&mut sim, found.clone());
        for (index, key) in ["position", "velocity"].into_iter().enumerate() {
            let expected = DVec3::from_array(serde_json::from_value(case[key].clone()).unwrap());
            for vector in [state[index], again[index]] {
                assert!(vector.distance(expected) <= 1e-12 * expected.length(), "{key} of {case}");
            }
        }
        let near = |x: f64, y: f64| (x - y).abs() <= 1e-11 * (1.0 + y.abs());
        assert!(near(found.semi_major_axis, a) && near(found.eccentricity, e), "{found:?}");
        assert!(near(found.inclination, inclination) && near(found.ascending_node, node));
        assert!(near(found.argument_of_periapsis, if e == 0.0 { 0.0 } else { periapsis }));
        let period = case["period"].as_f64().filter(|_| e < 1.0);
        assert!(near(found.period.unwrap_or(0.0), period.unwrap_or(0.0)), "{found:?}");
    }
}

#[test]
fn the_mean_anomaly_grows_evenly_with_time() {
    for (a, e, inclination) in [(2.0, 0.9, 0.0), (2.0, 0.5, PI), (-2.0, 1.5, 0.0)] {
        let mut sim = plane(
            r#"{ "dt": 0.5, "integrator": "adaptive", "forces": [{ "type": "gravity" }],
            "bodies": [{ "name": "Sun", "mass": 7 }] }"#,
        );
        let orbit =
            Orbit::new("Sun", a).eccentricity(e).inclination(inclination).mean_anomaly(-1.0);
        let id = sim.add_body(&Body::new().orbit(orbit)).unwrap();
        sim.step_by(6).unwrap();
        // The mean motion is √(G·(M + m) / |a|³) = 1.
        let found = sim.orbit_of(id, "Sun").unwrap();
        assert!((found.mean_anomaly - 2.0).abs() < 1e-9, "{found:?}");
        assert_eq!(found.inclination, inclination);
    }
}

#[test]
fn a_patch_can_put_a_body_on_an_orbit() {
    let mut sim = plane(r#"{ "forces": [{ "type": "gravity" }], "bodies": [{}, { "mass": 3 }] }"#);
    sim.patch_body(1, r#"{ "orbit": { "around": 0, "semiMajorAxis": 4 } }"#).unwrap();
    assert_eq!((sim.positions()[1], sim.velocities()[1]), (dvec2(4.0, 0.0), dvec2(0.0, 1.0)));
    assert!(sim.patch_body(1, r#"{ "orbit": { "around": 1, "semiMajorAxis": 4 } }"#).is_err());
    sim.patch_body(1, r#"{ "velocity": [1, 0] }"#).unwrap();
    assert!(sim.orbit_of(1, 0).unwrap_err().to_string().contains("straight line"));
}

#[test]
fn an_orbit_that_cannot_be_is_refused_by_its_key() {
    let refusal = |scene: &str| {
        let error = AnySimulation::from_json(scene).unwrap_err();
        assert_eq!(error.code(), InvalidInput, "{error}");
        error.to_string()
    };
    let scene = |keys: &str, beside: &str| {
        format!(
            r#"{{ "forces": [{{ "type": "gravity" }}],
            "bodies": [{{ "name": "Sun" }}, {{ "orbit": {{ {keys} }} {beside} }}] }}"#
        )
    };
    let circle = r#""around": 0, "semiMajorAxis": 1"#;
    for (keys, words) in [
        (
            r#""around": "Snu", "semiMajorAxis": 1"#,
            r#"orbit.around: no body has the name "Snu"; did"#,
        ),
        (r#""around": 1, "semiMajorAxis": 1"#, "bodies[1].orbit.around: no body has id 1"),
        (r#""around": 0, "semiMajorAxis": -1"#, "semiMajorAxis must be more than 0"),
        (&format!(r#"{circle}, "eccentricity": 2"#), "less than 0 for a hyperbola"),
        (&format!(r#"{circle}, "eccentricity": 1"#), "parabola"),
        (&format!(r#"{circle}, "inclination": 1"#), "0 or π in a 2D scene"),
    ] {
        let message = refusal(&scene(keys, ""));
        assert!(message.contains(words), "{message}");
    }
    assert!(refusal(&scene(circle, r#", "position": [1, 0]"#)).contains("keep one"));
    assert!(refusal(&scene(circle, "").replace("gravity", "electric")).contains("\"gravity\""));
    let template = format!(
        r#"{{ "populations": [{{ "type": "scatter", "count": 1, "min": [0, 0], "max": [1, 1],
        "body": {{ "orbit": {{ {circle} }} }} }}] }}"#
    );
    assert!(refusal(&template).contains("populations[0].body.orbit"));
}

#[test]
fn the_potential_at_a_point_is_the_energy_of_a_unit_body_there() {
    let point = dvec2(1.5, 2.0);
    for (kind, force) in [
        (FieldKind::Gravity, r#"{ "type": "gravity", "constant": 2, "softening": 0.5 }"#),
        (FieldKind::Gravity, r#"{ "type": "gravity", "minDistance": 4 }"#),
        (FieldKind::Gravity, r#"{ "type": "attractor", "strength": 3, "body": 0 }"#),
        (FieldKind::Gravity, r#"{ "type": "halo", "speed": 2, "coreRadius": 1 }"#),
        (FieldKind::Gravity, r#"{ "type": "uniform", "acceleration": [1, -9] }"#),
        (FieldKind::Gravity, r#"{ "type": "planet", "acceleration": [0, -9], "radius": 5 }"#),
        (FieldKind::Electric, r#"{ "type": "electric", "constant": 3 }"#),
    ] {
        let bodies = r#"[{ "mass": 5, "charge": -2, "position": [0.5, 0] }]"#;
        let mut sim = plane(&format!(r#"{{ "forces": [{force}], "bodies": {bodies} }}"#));
        let potential = sim.potential_at(kind, point).unwrap();
        let before = sim.diagnostics().unwrap().potential_energy;
        sim.add_body(&Body::new().position(point).charge(1.0)).unwrap();
        let gain = sim.diagnostics().unwrap().potential_energy - before;
        assert!(
            potential != 0.0 && (potential - gain).abs() < 1e-12,
            "{force}: {potential} {gain}"
        );
    }
    let sim = plane(r#"{ "forces": [{ "type": "gravity" }], "bodies": [{ "mass": 5 }] }"#);
    assert_eq!(sim.potential_at(FieldKind::Gravity, point), Ok(-2.0));
    assert!(sim.potential_at(FieldKind::Magnetic, point).is_err());
}

#[test]
fn the_trojans_stay_about_l4_and_l5_for_a_hundred_orbits() {
    let mut sim = Simulation2::preset("trojans", &PresetOptions::new().count(42)).unwrap();
    let period = sim.orbit_of("Jupiter", "Sun").unwrap().period.unwrap();
    while sim.time() < 100.0 * period {
        sim.step_by(50).unwrap();
        let [sun, jupiter, asteroids @ ..] = sim.positions() else { unreachable!() };
        for (index, &asteroid) in asteroids.iter().enumerate() {
            let side = if index % 2 == 0 { FRAC_PI_3 } else { -FRAC_PI_3 };
            let point = DVec2::from_angle(side).rotate(jupiter - sun);
            assert!(point.angle_to(asteroid - sun).abs() < 0.55, "{index} at {}", sim.time());
            assert!((asteroid.distance(*sun) / point.length() - 1.0).abs() < 0.07);
        }
    }
}

#[test]
fn the_moon_has_its_month_and_its_distance() {
    let mut sim = Simulation2::preset("earth-moon", &PresetOptions::new()).unwrap();
    let moon = |sim: &Simulation2| sim.positions()[2] - sim.positions()[1];
    let (mut turned, mut distance, days) = (0.0, 0.0, 1000);
    for _ in 0..days {
        let before = moon(&sim);
        sim.step_by(48).unwrap();
        turned += before.angle_to(moon(&sim));
        distance += moon(&sim).length() / f64::from(days);
    }
    let month = f64::from(days) * TAU / turned;
    assert!(
        (month - 27.32).abs() < 0.15 && (distance / 3.85e8 - 1.0).abs() < 0.005,
        "{month} {distance}"
    );
}

#[test]
fn names_and_draggable_survive_every_save() {
    let sim = plane(
        r#"{ "forces": [{ "type": "damping", "rate": 1, "name": "<air>" }],
        "bodies": [{}, { "name": "post", "draggable": false }] }"#,
    );
    let saved = Simulation2::from_json(&sim.to_json().unwrap()).unwrap();
    for sim in [saved, Simulation2::restore(&sim.snapshot().unwrap()).unwrap()] {
        assert_eq!((sim.force(0).unwrap().name(), sim.find_body("post")), (Some("<air>"), Some(1)));
        assert_eq!([0, 1].map(|id| sim.body(id).unwrap().draggable), [true, false]);
    }
}
