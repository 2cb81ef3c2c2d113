use super::*;
use crate::ErrorCode;
use glam::DVec3;

fn matches_the_plain_sum<V: Vector>() {
    for (seed, count) in [0, 1, 2, 3, 4, 7, 64, 257, 600, 301].into_iter().enumerate() {
        let mut case = scatter::<V>(count, 0.0, seed as u64).on(Solver::Direct);
        case.settings.kernel = Kernel::new([0.0, 0.05][seed % 2], [0.0, 0.0, 0.3][seed % 3]);
        let mut random = Random::new(seed as u64, 1);
        // Every other scene has sources of one strength, which take a loop of their own.
        case.strengths.fill_with(|| [0.0, 2.5, 1.0, -3.0][random.index(2 + 2 * (seed / 2 % 2))]);
        if count > 3 {
            case.positions[3] = case.positions[0];
        }
        for (index, &found) in case.solve(&mut Field::default()).iter().enumerate() {
            let exact = case.exact_field(index);
            assert!((found - exact).length() <= 1e-12 * exact.length(), "{index} of {count}");
        }
        let exact = case.exact_potential();
        assert!((case.potential() - exact).abs() <= 1e-11 * exact.abs(), "{count} bodies");
    }
}

#[test]
fn the_direct_sum_is_the_plain_sum_with_tracers_signs_coincident_bodies_and_a_clamp() {
    matches_the_plain_sum::<DVec2>();
    matches_the_plain_sum::<DVec3>();
}

#[test]
fn the_largest_strengths_at_the_smallest_softening_stay_finite() {
    let mut case = Case::new(vec![DVec2::ZERO; 5], 1e-100);
    case.strengths.fill(1e60);
    assert_eq!(case.solve(&mut Field::default()), [DVec2::ZERO; 5]);
}

#[test]
fn tracers_are_no_sources_so_they_do_not_count_toward_the_limit_on_pairs() {
    let mut case = scatter::<DVec2>(200_000, 0.0, 1).on(Solver::Direct);
    let refusal = Field::check_solver(&case.particles(), &case.settings).unwrap_err();
    assert_eq!(refusal.code(), ErrorCode::Limit);
    let refusal = Field::default().solve(&case.particles(), &case.settings).unwrap_err();
    assert_eq!(refusal.code(), ErrorCode::Limit);

    case.strengths[3..].fill(0.0);
    Field::check_solver(&case.particles(), &case.settings).unwrap();
    assert!(case.relative_error(&case.solve(&mut Field::default()), 199_999) < 1e-14);
}

fn sum_in_f32(case: &Case<DVec2>, points: &[DVec3]) -> Option<Vec<DVec3>> {
    let (kernel, mut fields) = (&case.settings.kernel, points.to_vec());
    crate::nbody::direct_f32::field_at(&case.particles(), kernel, points, &mut fields)
        .then_some(fields)
}

#[test]
fn the_f32_sum_is_the_plain_sum_to_five_digits_or_declines() {
    let sum = |case: &Case<DVec2>| {
        let points: Vec<_> = case.positions[..20].iter().map(|at| at.extend(0.0)).collect();
        sum_in_f32(case, &points)
    };
    for (scale, shift) in [(1.0, 0.0), (1e-40, 0.0), (1e40, 1e45)] {
        let mut case = disc(3003, 0.05 * scale, 7);
        case.positions.iter_mut().for_each(|at| *at = *at * scale + shift);
        case.strengths[5..9].copy_from_slice(&[0.0, -1e-3, 1e-2, 1e-9]);
        for (index, found) in sum(&case).unwrap().into_iter().enumerate() {
            let exact = case.exact_field(index);
            assert!((found.truncate() - exact).length() < 2e-5 * exact.length(), "{scale}");
        }
        for (position, strength) in [(1e23 * scale, 1.0), (shift, 1e30)] {
            let mut extreme = case.clone();
            extreme.push(DVec2::splat(position), strength);
            assert!(sum(&extreme).is_none());
        }
    }
    assert!(sum(&disc(100, 0.0, 1)).is_none() && sum(&disc(100, 1e-4, 1)).is_none());
}

#[test]
fn the_f32_sum_is_the_plain_sum_for_subnormal_strengths() {
    let mut case = disc(500, 0.05, 7);
    case.strengths.fill(1e-310);
    let point = case.positions[1].extend(0.0);
    let points = [point, point + 1.0];
    let found = sum_in_f32(&case, &points);
    let [found, exact] = [found.unwrap()[0].truncate(), case.exact_field(1)].map(|a| a * 1e300);
    assert!((found - exact).length() < 2e-5 * exact.length(), "{found} and {exact}");
}
