//! The tree by itself, with no audit to tighten it.

use super::{Case, disc, scatter};
use crate::math::Vector;
use crate::nbody::Tree;
use bytemuck::cast_slice_mut;
use glam::{DVec2, DVec3};

/// The greater of the median error and a tenth of the 99th percentile, in tolerances.
fn share_used<V: Vector>(case: &Case<V>, tolerance: f64) -> f64 {
    let mut found = vec![V::ZERO; case.positions.len()];
    Tree::default()
        .field(&case.particles(), &case.settings.kernel, tolerance, cast_slice_mut(&mut found))
        .unwrap();
    let (median, tail) = case.errors(&found);
    median.max(0.1 * tail) / tolerance
}

#[test]
fn the_error_is_within_the_tolerance_and_not_far_within() {
    let mut charges = scatter::<DVec3>(3000, 0.0, 3);
    charges.strengths.iter_mut().step_by(2).for_each(|charge| *charge = -*charge);
    for tolerance in [1e-2, 1e-3, 1e-4, 1e-5] {
        let shares = [
            share_used(&disc(3000, 0.05, 1), tolerance),
            share_used(&scatter::<DVec2>(3000, 0.0, 2), tolerance),
            share_used(&scatter::<DVec3>(3000, 0.01, 2), tolerance),
            share_used(&charges, tolerance),
        ];
        assert!(
            shares.iter().all(|share| (0.05..=1.0).contains(share)),
            "{shares:?} at {tolerance}"
        );
    }
}

#[test]
fn a_result_does_not_depend_on_what_was_solved_before() {
    let solve = |tree: &mut Tree, case: &Case<DVec2>, tolerance: f64| {
        let mut found = vec![DVec2::NAN; case.positions.len()];
        tree.field(&case.particles(), &case.settings.kernel, tolerance, cast_slice_mut(&mut found))
            .unwrap();
        found
    };
    let (case, mut used) = (disc(1000, 0.05, 4), Tree::default());
    solve(&mut used, &scatter(2500, 0.0, 5), 1e-5);
    assert_eq!(solve(&mut used, &case, 0.005), solve(&mut Tree::default(), &case, 0.005));
}
