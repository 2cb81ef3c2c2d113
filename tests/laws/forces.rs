use crate::{assert_near, plane, test};
use starwheel::forces::{Attractor, Electric, Gravity, Halo, Planet, Spring, Uniform};
use starwheel::scene::Scatter;
use starwheel::{Body, DVec3, Force, Scene, Simulation3, dvec2, dvec3};

fn cast() -> Scene {
    let body = |position: [f64; 3], mass: f64, charge: f64| {
        Body::new().position(position).mass(mass).charge(charge)
    };
    Scene::new()
        .dimensions(3)
        .body(body([0.1, 0.2, 0.3], 2.0, 1.0))
        .body(body([0.4, 0.0, 0.5], 3.0, -2.0))
        .body(body([-1.5, 2.0, -0.7], 0.5, 0.5))
}

#[test]
fn each_conservative_force_is_the_slope_of_its_potential() {
    let forces: [Force; 10] = [
        Gravity::new().constant(2.0).softening(0.3).into(),
        Gravity::new().softening(0.1).min_distance(1.0).into(),
        Electric::new().constant(3.0).min_distance(1.0).into(),
        Uniform::new([1.0, -2.0, 3.0]).into(),
        Planet::new([0.0, 0.0, -9.0], 2.0).into(),
        Attractor::new(4.0).position([1.0, 1.0, 0.0]).softening(0.5).into(),
        Attractor::new(4.0).body(1).into(),
        Halo::new(1.5, 0.7).into(),
        Halo::new(1.5, 0.0).body(0).into(),
        Spring::new(0, 2, 1.0, 6.0).into(),
    ];
    for force in forces {
        let scene = cast().force(force);
        let accelerations = Simulation3::new(&scene).unwrap().accelerations().unwrap();
        for (row, body) in scene.bodies.iter().enumerate() {
            let potential = |shift: DVec3| {
                let mut moved = scene.clone();
                moved.bodies[row].position = (body.position.to::<DVec3>() + shift).into();
                Simulation3::new(&moved).unwrap().diagnostics().unwrap().potential_energy
            };
            let slope =
                DVec3::AXES.map(|axis| (potential(axis * 1e-5) - potential(axis * -1e-5)) / 2e-5);
            assert_near(accelerations[row] * body.mass, -DVec3::from(slope), 1e-6);
        }
    }
}

#[test]
fn a_carrier_takes_the_reaction_from_every_block_of_bodies() {
    let crowd = Scatter::new(700, [1.0; 3], [4.0; 3]).speed(0.5).body(Body::new().mass(0.01));
    let scene = cast()
        .force(Halo::new(1.0, 1.0).body(1))
        .force(Attractor::new(1.0).softening(0.4).body(600));
    let mut sim = Simulation3::new(&scene.dt(0.002).population(crowd)).unwrap();
    let before = sim.diagnostics().unwrap();
    sim.step_by(200).unwrap();
    let after = sim.diagnostics().unwrap();
    assert_near(after.momentum, before.momentum, 1e-11);
    assert_near(after.angular_momentum, before.angular_momentum, 1e-10);
    assert!(sim.position(1).unwrap().distance(dvec3(0.4, 0.0, 0.5)) > 0.01);
}

#[test]
fn singular_points_add_nothing() {
    let mut sim = plane(
        r#"{ "bodies": [{ "charge": 1 }, { "charge": 1 }], "forces": [
        { "type": "gravity" }, { "type": "electric" }, { "type": "attractor", "strength": 1 },
        { "type": "halo", "speed": 1, "coreRadius": 0 }, { "type": "wire", "current": 1 },
        { "type": "spring", "a": 0, "b": 1, "length": 1, "stiffness": 1, "damping": 1 }] }"#,
    );
    sim.step_by(3).unwrap();
    assert_eq!(sim.positions(), [dvec2(0.0, 0.0); 2]);
    assert_eq!(sim.diagnostics().unwrap().energy(), 0.5);
}

#[test]
fn a_fixed_body_travels_at_its_own_velocity_and_still_pulls() {
    let mut sim = plane(
        r#"{ "dt": 0.5, "forces": [{ "type": "gravity" }, { "type": "damping", "rate": 1 }],
        "bodies": [{ "fixed": true, "velocity": [1, 0], "mass": 8 }, { "position": [0, 2] }] }"#,
    );
    assert_eq!(sim.accelerations().unwrap(), [dvec2(0.0, 0.0), dvec2(0.0, -2.0)]);
    sim.step_by(4).unwrap();
    assert_eq!(sim.positions()[0], dvec2(2.0, 0.0));
}

#[test]
fn the_order_of_bodies_changes_nothing_but_rounding() {
    let scene = cast().dt(0.001).force(Gravity::new().softening(0.1)).force(Electric::new());
    let mut reversed = scene.clone();
    reversed.bodies.reverse();
    let [mut first, mut second] = [scene, reversed].map(|scene| Simulation3::new(&scene).unwrap());
    first.step_by(100).unwrap();
    second.step_by(100).unwrap();
    for (&a, &b) in first.positions().iter().zip(second.positions().iter().rev()) {
        assert_near(a, b, 1e-13);
    }
}

#[test]
fn ground_answers_the_other_forces_in_the_accelerations() {
    let sim = plane(
        r#"{ "forces": [{ "type": "ground", "deceleration": 3 }],
        "bodies": [{ "thrust": [2, 0] }, { "thrust": [5, 0] }, { "velocity": [0, 7] }] }"#,
    );
    assert_eq!(sim.accelerations().unwrap(), [dvec2(0.0, 0.0), dvec2(2.0, 0.0), dvec2(0.0, -3.0)]);
}
