use crate::{assert_near, plane, test};
use starwheel::forces::{Attractor, Damping, Drag, Gravity, Ground, Magnetic, Spring, Uniform};
use starwheel::scene::Scatter;
use starwheel::{Body, DVec2, ErrorCode, Integrator, Scene, Simulation2, dvec2};

/// Where the last body is after `duration`, taken in `steps` steps.
fn end_of(scene: &Scene, integrator: Integrator, duration: f64, steps: u32) -> DVec2 {
    let scene = scene.clone().integrator(integrator).dt(duration / f64::from(steps));
    let mut sim = Simulation2::new(&scene).unwrap();
    sim.step_by(steps).unwrap();
    *sim.positions().last().unwrap()
}

/// The power of `dt` that the error goes as.
fn order(scene: &Scene, integrator: Integrator, duration: f64, exact: DVec2) -> f64 {
    let error = |steps| end_of(scene, integrator, duration, steps).distance(exact);
    (error(400) / error(800)).log2()
}

/// An orbit of semi-major axis 1 that starts at its nearest point, and where it is at `time`.
fn kepler(eccentricity: f64, time: f64) -> (Scene, DVec2) {
    let speed = ((1.0 + eccentricity) / (1.0 - eccentricity)).sqrt();
    let planet = Body::new().position([1.0 - eccentricity, 0.0]).velocity([0.0, speed]);
    let anomaly = (0..10_000).fold(time, |anomaly, _| time + eccentricity * f64::sin(anomaly));
    let minor = (1.0 - eccentricity * eccentricity).sqrt();
    (
        Scene::new().force(Attractor::new(1.0)).body(planet),
        dvec2(anomaly.cos() - eccentricity, minor * anomaly.sin()),
    )
}

#[test]
fn euler_is_first_order_and_leapfrog_second() {
    let (scene, exact) = kepler(0.4, 2.0);
    assert!((order(&scene, Integrator::Euler, 2.0, exact) - 1.0).abs() < 0.05);
    assert!((order(&scene, Integrator::Leapfrog, 2.0, exact) - 2.0).abs() < 0.05);
}

#[test]
fn adaptive_is_near_rounding_at_any_dt() {
    for eccentricity in [0.0, 0.6, 0.99] {
        let (scene, exact) = kepler(eccentricity, 20.0);
        for steps in [1, 7, 300] {
            assert_near(end_of(&scene, Integrator::Adaptive, 20.0, steps), exact, 1e-10);
        }
    }
}

#[test]
fn leapfrog_stays_second_order_with_forces_that_depend_on_velocity() {
    let scene = Scene::new()
        .force(Uniform::new([0.0, -3.0]))
        .force(Drag::new(0.3).wind([1.0, 0.0]).scale_height(4.0))
        .force(Magnetic::new(1.5))
        .force(Damping::new(0.4))
        .force(Spring::new(0, 1, 1.0, 5.0).damping(0.7))
        .force(Spring::new(1, 2, 1.0, 3.0).damping(0.4))
        .body(Body::new().fixed(true))
        .body(Body::new().position([1.5, 0.0]).velocity([0.0, 2.0]).charge(1.0))
        .body(Body::new().position([2.0, 1.0]).mass(2.0).charge(-1.0));
    let reference = end_of(&scene, Integrator::Adaptive, 2.0, 4);
    assert!((order(&scene, Integrator::Leapfrog, 2.0, reference) - 2.0).abs() < 0.05);
}

#[test]
fn adaptive_passes_through_kinks_and_jumps_in_a_force() {
    // The spring's pull flips as its ends cross, and gravity has a kink at the clamp.
    let mut sim = plane(
        r#"{ "integrator": "adaptive", "dt": 0.1, "bodies": [{}, { "position": [3, 0] }],
        "forces": [{ "type": "gravity", "minDistance": 0.5 },
                   { "type": "spring", "a": 0, "b": 1, "length": 1, "stiffness": 4 }] }"#,
    );
    let before = sim.diagnostics().unwrap().energy();
    sim.step_by(100).unwrap();
    assert!((sim.diagnostics().unwrap().energy() - before).abs() < 1e-6);
}

#[test]
fn adaptive_works_far_from_the_origin() {
    let (scene, exact) = kepler(0.6, 10.0);
    let far = dvec2(1e9, -1e9);
    let planet = scene.bodies[0].clone().position(dvec2(0.4, 0.0) + far);
    let scene = Scene::new().force(Attractor::new(1.0).position(far)).body(planet);
    assert_near(end_of(&scene, Integrator::Adaptive, 10.0, 10) - far, exact, 1e-3);
}

#[test]
fn adaptive_serves_a_crowd_on_any_solver() {
    for solver in [starwheel::Solver::Auto, starwheel::Solver::Tree] {
        let stars = Scatter::new(400, [0.0, 0.0], [4.0, 4.0]).body(Body::new().mass(0.01));
        let scene =
            Scene::new().force(Gravity::new().softening(0.2).solver(solver)).population(stars);
        let fine = end_of(&scene, Integrator::Leapfrog, 0.5, 200);
        assert_near(end_of(&scene, Integrator::Adaptive, 0.5, 2), fine, 2e-3);
    }
}

#[test]
fn a_head_on_meeting_of_points_is_a_limit_that_leaves_the_state_as_it_was() {
    let mut sim = plane(
        r#"{ "integrator": "adaptive", "dt": 5, "forces": [{ "type": "gravity" }],
        "bodies": [{ "position": [-1, 0] }, { "position": [1, 0] }] }"#,
    );
    let error = sim.step().unwrap_err();
    assert!(error.code() == ErrorCode::Limit && error.to_string().contains("softening"), "{error}");
    assert_eq!((sim.positions(), sim.time()), (&[dvec2(-1.0, 0.0), dvec2(1.0, 0.0)][..], 0.0));
}

#[test]
fn ground_holds_and_stops_under_every_integrator() {
    let ground = Scene::new().force(Ground::new(3.0));
    let held = ground.clone().body(Body::new().position([2.0, 1.0]).thrust([2.9, 0.0]));
    let sliding = ground.body(Body::new().velocity([6.0, 0.0]));
    for integrator in [Integrator::Euler, Integrator::Leapfrog, Integrator::Adaptive] {
        assert_eq!(end_of(&held, integrator, 5.0, 500), dvec2(2.0, 1.0));
        assert_near(end_of(&sliding, integrator, 5.0, 500), dvec2(6.0, 0.0), 0.04);
    }
}

#[test]
fn a_spring_too_stiff_for_dt_diverges_by_name_and_leaves_all_finite() {
    for damping in [0.0, 0.1] {
        let scene = Scene::new()
            .force(Spring::new(0, 1, 1.0, 1e9).damping(damping))
            .body(Body::new().fixed(true))
            .body(Body::new().name("bob").position([2.0, 0.0]));
        let mut sim = Simulation2::new(&scene).unwrap();
        let error = sim.step_by(1000).unwrap_err();
        assert_eq!(error.code(), ErrorCode::Diverged);
        assert!(
            ["body 1", "bob", "too stiff"].iter().all(|word| error.to_string().contains(word)),
            "{error}"
        );
        assert_eq!(plane(&sim.to_json().unwrap()).positions(), sim.positions());
    }
}
