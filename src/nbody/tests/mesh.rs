use super::*;
use glam::dvec2;

fn meshed_disc(count: usize) -> Case<DVec2> {
    disc(count, 0.17, 1).on(Solver::Mesh)
}

/// A disc, and `count` more bodies like its own in a ring that reaches from its edge to `radius`.
fn disc_with_escapers(count: usize, radius: f64) -> Case<DVec2> {
    let (mut case, mut random) = (meshed_disc(4000), Random::new(2, 0));
    for _ in 0..count {
        let distance = 6.0 * libm::pow(radius / 6.0, random.uniform());
        case.push(random.direction::<DVec2>() * distance, case.strengths[0]);
    }
    case
}

#[test]
fn the_mesh_keeps_each_tolerance_on_discs_and_boxes() {
    for (seed, tolerance) in [0.02, 0.005, 0.001].into_iter().enumerate() {
        let seed = seed as u64;
        for case in [disc(3001, 0.17, seed), disc(20_002, 0.3, seed), scatter(3003, 0.05, seed)] {
            let mut case = case.on(Solver::Mesh);
            case.settings.tolerance = tolerance;
            assert_eq!(case.keeps_tolerance(), Solver::Mesh);
        }
    }
}

#[test]
fn the_mesh_keeps_the_tolerance_in_any_units_and_far_from_the_origin() {
    for (length, strength, shift) in [(3e19, 2e41, 0.0), (1e-10, -1.6e-19, 0.0), (1.0, 1.0, 1e9)] {
        let mut case = meshed_disc(2000);
        case.positions.iter_mut().for_each(|position| *position = *position * length + shift);
        case.strengths.fill(strength);
        case.settings.kernel = Kernel::new(0.17 * length, 0.0);
        assert_eq!(case.keeps_tolerance(), Solver::Mesh);
    }
}

#[test]
fn the_mesh_keeps_the_tolerance_for_signs_tracers_coincident_bodies_a_line_and_a_clamp() {
    let changes: [fn(&mut Case<DVec2>); 7] = [
        |case| case.strengths.iter_mut().step_by(2).for_each(|strength| *strength *= -1.0),
        |case| case.strengths[300..].fill(0.0),
        |case| case.positions[..1000].fill(dvec2(0.3, 0.4)),
        |case| case.positions.iter_mut().for_each(|position| position.y = 2.0),
        |case| case.settings.kernel = Kernel::new(0.0, 0.4),
        |case| case.settings.kernel = Kernel::new(1000.0, 0.0),
        |case| {
            let masses = case.strengths.iter_mut().enumerate();
            masses.for_each(|(index, mass)| *mass = libm::pow(10.0, (index % 11) as f64));
        },
    ];
    for change in changes {
        let mut case = meshed_disc(3000);
        change(&mut case);
        assert_eq!(case.keeps_tolerance(), Solver::Mesh);
    }
}

#[test]
fn a_heavy_body_beyond_the_mesh_pulls_and_is_pulled() {
    for (position, strength) in
        [(dvec2(9.0, 1.0), 3.0), (dvec2(-40.0, 90.0), 2e3), (dvec2(1e23, 0.0), 1e45)]
    {
        let mut case = meshed_disc(3000);
        case.push(position, strength);
        let mut field = Field::default();
        assert_eq!(case.keeps_tolerance_with(&mut field), Solver::Mesh);
        assert!(case.relative_error(&case.solve(&mut field), 3000) < 0.001);
    }
}

#[test]
fn escapers_keep_the_tolerance_themselves_and_hardly_change_the_error_of_the_rest() {
    let alone = meshed_disc(4000);
    let usual = alone.errors(&alone.solve(&mut Field::default())).0;
    for (count, radius) in [(10, 1e3), (100, 30.0), (900, 60.0)] {
        let (case, mut field) = (disc_with_escapers(count, radius), Field::default());
        assert_eq!(case.keeps_tolerance_with(&mut field), Solver::Mesh);
        let found = case.solve(&mut field);
        assert!(case.errors(&found).0 < 1.5 * usual);
        let above =
            |bound| (4000..found.len()).filter(|&i| case.relative_error(&found, i) > bound).count();
        assert!(above(0.005) <= count / 2 && above(0.05) <= count / 100);
    }
}

#[test]
fn the_mesh_keeps_momentum_also_with_escapers() {
    for case in [meshed_disc(4000), disc_with_escapers(20, 20.0)] {
        let found = case.solve(&mut Field::default());
        let (net, total): (DVec2, f64) =
            (found.iter().sum(), found.iter().map(|value| value.length()).sum());
        assert!(net.length() < 1e-6 * total, "{net} of {total}");
    }
}

#[test]
fn the_potential_on_the_mesh_is_that_of_all_pairs() {
    let mut far = meshed_disc(1000);
    far.push(dvec2(50.0, 0.0), 20.0);
    for case in [meshed_disc(30), meshed_disc(2001), far, disc_with_escapers(900, 1e5)] {
        let ratio = case.potential() / case.exact_potential();
        assert!((ratio - 1.0).abs() < 0.001, "{ratio}");
    }
}

#[test]
fn a_mesh_that_cannot_serve_is_refused_at_set_up_and_replaced_later() {
    let mut case = meshed_disc(1000);
    assert!(case.settings.check(2).is_ok() && case.settings.check(3).is_err());
    assert!(disc(10, 0.0, 1).on(Solver::Mesh).settings.check(2).is_err());
    Field::check_solver(&case.particles(), &case.settings).unwrap();
    let mut field = Field::default();
    assert_eq!(case.keeps_tolerance_with(&mut field), Solver::Mesh);

    case.positions.iter_mut().for_each(|position| *position *= 1000.0);
    let refusal = Field::check_solver(&case.particles(), &case.settings).unwrap_err();
    assert!(refusal.to_string().contains("softening"));
    assert_ne!(case.keeps_tolerance_with(&mut field), Solver::Mesh);
}
