use crate::{assert_near, plane, test};
use starwheel::FieldKind::{Electric, Gravity, Magnetic};
use starwheel::forces::{self, Wire};
use starwheel::{
    Body, DVec2, ErrorCode, FieldLineOptions, PresetOptions, Region, Scene, Simulation,
    Simulation2, Simulation3, Vector, dvec2, dvec3,
};

fn charges<V: Vector>(list: &[(V, f64)]) -> Simulation<V> {
    let bodies = list
        .iter()
        .map(|&(at, charge)| Body::new().position(starwheel::Coords::from(at)).charge(charge));
    let scene = Scene::new().dimensions(V::DIM as u32).force(forces::Electric::new());
    Simulation::new(&scene.bodies(bodies.collect::<Vec<_>>())).unwrap()
}

fn within<V: Vector>(half: f64) -> FieldLineOptions {
    FieldLineOptions::new().bounds(Region::new(V::splat(-half), V::splat(half)))
}

/// Checks that each line runs along the field, from a positive charge or the bounds to a
/// negative charge or the bounds. Returns how many lines touch each charge.
fn count_ends<V: Vector>(list: &[(V, f64)], count: u32) -> Vec<usize> {
    let sim = charges(list);
    let lines = sim.field_lines(Electric, &within::<V>(50.0).count(count)).unwrap();
    let is_end = |point: V, sign: f64| {
        (point.abs().max_element() - 50.0).abs() < 1e-9
            || list.iter().any(|&(at, charge)| at == point && charge * sign > 0.0)
    };
    for line in &lines {
        assert!(is_end(line[0], 1.0) && is_end(line[line.len() - 1], -1.0), "{line:?}");
        for pair in line.windows(2) {
            let field = sim.field_at(Electric, (pair[0] + pair[1]) * 0.5).unwrap();
            assert!(field.normalize_or_zero().dot((pair[1] - pair[0]).normalize_or_zero()) > 0.99);
        }
    }
    list.iter().map(|(at, _)| lines.iter().filter(|line| line.contains(at)).count()).collect()
}

#[test]
fn fields_match_their_closed_forms() {
    let sim = plane(
        r#"{ "bodies": [{ "mass": 8, "charge": -2 }], "forces": [
        { "type": "gravity", "constant": 2 }, { "type": "uniform", "acceleration": [0, -1] },
        { "type": "attractor", "position": [2, 1], "strength": 3 }, { "type": "electric", "constant": 6 },
        { "type": "wire", "current": 3, "constant": 2 }] }"#,
    );
    for (kind, field) in
        [(Gravity, dvec2(-4.0, 2.0)), (Electric, dvec2(-3.0, 0.0)), (Magnetic, dvec2(0.0, 3.0))]
    {
        assert_near(sim.field_at(kind, dvec2(2.0, 0.0)).unwrap(), field, 1e-14);
    }
}

#[test]
fn lines_end_on_charges_or_the_bounds_in_proportion_to_each_charge() {
    let (left, right) = (dvec2(-1.0, 0.0), dvec2(1.0, 0.0));
    assert_eq!(count_ends(&[(left, 1.0), (right, -1.0)], 16), [16, 16]);
    assert_eq!(count_ends(&[(left, 2.0), (right, -1.0)], 16), [16, 8]);
    assert_eq!(count_ends(&[(left, -3.0), (right, -1.0)], 20), [15, 5]);
    let (below, above) = (dvec3(0.0, 1.0, -1.0), dvec3(0.5, 0.0, 1.0));
    assert_eq!(count_ends(&[(below, 1.0), (above, -3.0)], 60), [20, 60]);
}

#[test]
fn a_dipole_line_keeps_its_flux() {
    // Along a line of two charges, Σ q·cos θ is constant, with θ measured from their axis.
    let (left, right) = (dvec2(-1.0, 0.0), dvec2(1.0, 0.0));
    let flux = |point: DVec2| (point - left).normalize().x - (point - right).normalize().x;
    let options = within::<DVec2>(20.0).seeds(vec![[0.3, 2.0].into()]);
    let lines = charges(&[(left, 1.0), (right, -1.0)]).field_lines(Electric, &options).unwrap();
    let [first, inner @ .., last] = &lines[0][..] else { panic!("a line has two ends") };
    assert_eq!((lines.len(), *first, *last), (1, left, right));
    assert!(inner.iter().all(|&point| (flux(point) - flux(dvec2(0.3, 2.0))).abs() < 1e-5));
}

#[test]
fn lines_close_around_a_wire_by_the_right_hand_rule() {
    let centre = dvec3(1.0, 2.0, 0.0);
    let sim = Simulation3::new(&Scene::new().dimensions(3).force(Wire::new(centre, 2.0))).unwrap();
    let lines = sim.field_lines(Magnetic, &FieldLineOptions::new().count(5)).unwrap();
    assert_eq!(lines.len(), 5);
    for line in lines {
        let radius = line[0].distance(centre);
        assert_eq!(line.first(), line.last());
        assert!(line.iter().all(|point| (point.distance(centre) / radius - 1.0).abs() < 1e-5));
        let turn: f64 = line
            .windows(2)
            .map(|pair| (pair[0] - centre).truncate().angle_to((pair[1] - centre).truncate()))
            .sum();
        assert!((turn - std::f64::consts::TAU).abs() < 1e-6);
    }
}

#[test]
fn lines_of_a_uniform_field_cross_the_bounds() {
    let sim = plane(r#"{ "forces": [{ "type": "uniform", "acceleration": [0, -2] }] }"#);
    let lines = sim.field_lines(Gravity, &within::<DVec2>(1.0).count(4)).unwrap();
    let ends: Vec<_> = lines.iter().map(|line| (line[0], line[line.len() - 1])).collect();
    assert_eq!(ends, [-0.75, -0.25, 0.25, 0.75].map(|x| (dvec2(x, 1.0), dvec2(x, -1.0))));
    assert!(sim.field_lines(Electric, &FieldLineOptions::new()).unwrap().is_empty());
}

#[test]
fn lines_that_would_take_too_long_are_refused() {
    let sim = Simulation2::preset("classic", &PresetOptions::new().count(50_000)).unwrap();
    let error = sim.field_lines(Gravity, &FieldLineOptions::new().count(5_000)).unwrap_err();
    assert_eq!(error.code(), ErrorCode::Limit);
}
