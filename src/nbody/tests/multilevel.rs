//! The mesh of several levels, on clouds that are mostly empty space.

use super::*;
use crate::bytes::Reader;
use crate::nbody::mesh::{Mesh, choose_layout};
use glam::dvec2;

/// The halves of a disc, each moved so far from the middle.
pub(super) fn two_clumps(count: usize, distance: f64) -> Case<DVec2> {
    let mut case = disc(count, 0.17, 1).on(Solver::Mesh);
    for (index, position) in case.positions.iter_mut().enumerate() {
        *position += dvec2(0.8, -0.6) * if index % 2 == 0 { distance } else { -distance };
    }
    case
}

/// A disc, of which a quarter is drawn out into two curved tails of some length.
fn tails(count: usize, length: f64) -> Case<DVec2> {
    let (mut case, mut random) = (disc(count, 0.17, 2).on(Solver::Mesh), Random::new(3, 0));
    for (index, position) in case.positions[..count / 4].iter_mut().enumerate() {
        let (along, side) = (random.uniform(), if index % 2 == 0 { length } else { -length });
        let (sin, cos) = libm::sincos(2.0 * along);
        *position = *position * 0.5 + dvec2(cos, sin) * along * side;
    }
    case
}

/// The field, which must be from a mesh of several levels and within the tolerance.
#[track_caller]
fn on_levels(case: &Case<DVec2>) -> Vec<DVec2> {
    let mut field = Field::default();
    assert_eq!(case.keeps_tolerance_with(&mut field), Solver::Mesh);
    assert!(!field.has_single_mesh());
    case.solve(&mut field)
}

#[test]
fn levels_keep_each_tolerance_on_far_clumps_and_tails() {
    for (tolerance, distance) in [(0.02, 60.0), (0.005, 40.0), (0.002, 15.0)] {
        for mut case in [two_clumps(6001, distance), tails(8003, distance)] {
            case.settings.tolerance = tolerance;
            on_levels(&case);
        }
    }
}

#[test]
fn levels_hardly_add_to_the_error_of_one() {
    // With no audit, which would choose the cell.
    let solve = |case: &Case<DVec2>| {
        let (particles, Settings { kernel, tolerance, .. }) = (case.particles(), case.settings);
        let (layout, _) = choose_layout(&particles, &kernel, tolerance, false).unwrap();
        let (mut mesh, mut found) = (Mesh::default(), vec![DVec2::ZERO; particles.len()]);
        mesh.deposit(&particles, &layout).unwrap();
        assert!(mesh.solve(&particles, &kernel, tolerance).unwrap());
        mesh.add_to(0, &case.positions, 1.0, &mut found);
        (layout.levels(), found)
    };
    let alone = disc(30_000, 0.17, 1);
    let mut wide = alone.clone();
    for &position in &alone.positions[..10_000] {
        wide.push(position + dvec2(80.0, 60.0), 0.0);
    }
    let ((none, usual), (levels, found)) = (solve(&alone), solve(&wide));
    assert!(none == 0 && levels >= 3);
    let (usual, error) = (alone.errors(&usual).0, alone.errors(&found[..30_000]).0);
    assert!(error < 1.15 * usual, "{error} against {usual}");
    // The tracers feel the disc through the coarsest level alone.
    assert!((30_000..40_000).step_by(100).all(|index| wide.relative_error(&found, index) < 1e-3));
}

#[test]
fn levels_keep_the_tolerance_for_signs_a_line_a_clamp_and_any_units() {
    let changes: [fn(&mut Case<DVec2>); 4] = [
        |case| case.strengths.iter_mut().step_by(3).for_each(|strength| *strength *= -1.0),
        |case| case.positions.iter_mut().for_each(|position| position.y *= 0.5),
        |case| case.settings.kernel = Kernel::new(0.0, 0.4),
        |case| {
            case.positions.iter_mut().for_each(|position| *position = *position * 3e19 + 1e28);
            case.strengths.fill(2e41);
            case.settings.kernel = Kernel::new(0.17 * 3e19, 0.0);
        },
    ];
    for change in changes {
        let mut case = two_clumps(4000, 40.0);
        case.settings.tolerance = 0.02;
        change(&mut case);
        on_levels(&case);
    }
}

#[test]
fn a_heavy_body_beyond_the_levels_pulls_and_is_pulled() {
    for (position, strength) in [(dvec2(200.0, 30.0), 1e3), (dvec2(1e23, 0.0), 1e45)] {
        let mut case = tails(6000, 45.0);
        case.push(position, strength);
        assert!(case.relative_error(&on_levels(&case), 6000) < 0.001);
    }
}

#[test]
fn levels_keep_momentum_also_with_an_escaper() {
    let mut escaping = tails(6000, 45.0);
    escaping.push(dvec2(300.0, -200.0), escaping.strengths[0]);
    for case in [two_clumps(6000, 30.0), tails(6000, 45.0), escaping] {
        let found = on_levels(&case);
        let (net, total): (DVec2, f64) =
            (found.iter().sum(), found.iter().map(|value| value.length()).sum());
        assert!(net.length() < 1e-6 * total, "{net} of {total}");
    }
}

#[test]
fn the_potential_of_a_wide_cloud_is_that_of_all_pairs() {
    let mut clamped = two_clumps(2000, 40.0);
    (clamped.settings.kernel, clamped.settings.tolerance) = (Kernel::new(0.0, 0.4), 0.02);
    for case in [two_clumps(2000, 20.0), tails(2000, 30.0), clamped] {
        on_levels(&case);
        let ratio = case.potential() / case.exact_potential();
        assert!((ratio - 1.0).abs() < 0.001, "{ratio}");
    }
}

#[test]
fn clumps_that_merge_and_part_keep_the_tolerance_and_go_on_from_a_save_bit_for_bit() {
    let (mut field, mut kinds) = (Field::default(), Vec::new());
    for step in 0..600 {
        let mut case = two_clumps(2000, f64::from(step - 256) * 0.08);
        case.settings.tolerance = 0.05;
        if step % 32 != 0 {
            case.solve(&mut field);
            continue;
        }
        let mut loaded = Field::load(&mut Reader { rest: &saved(&field) }).unwrap();
        assert!(case.solve(&mut loaded) == case.solve(&mut field), "step {step}");
        assert_eq!(case.keeps_tolerance_with(&mut field.fork()), Solver::Mesh);
        kinds.push(field.has_single_mesh());
    }
    kinds.dedup();
    assert_eq!(kinds, [false, true, false]);
}
