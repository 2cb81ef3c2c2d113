use super::*;
use crate::bytes::Reader;
use glam::{DVec3, dvec2};

#[test]
fn auto_takes_the_cheapest_solver_that_serves() {
    let mut few_sources = disc(30_000, 0.17, 1);
    few_sources.strengths[256..].fill(0.0);
    assert_eq!(few_sources.keeps_tolerance(), Solver::Direct);
    assert_eq!(disc(10_000, 0.17, 1).keeps_tolerance(), Solver::Mesh);
    assert_eq!(disc(5000, 0.0, 1).keeps_tolerance(), Solver::Tree);
    assert_eq!(disc(5000, 0.01, 1).keeps_tolerance(), Solver::Tree);
    assert_eq!(scatter::<DVec3>(5000, 0.17, 1).keeps_tolerance(), Solver::Tree);
}

#[test]
fn a_tolerance_finer_than_f32_gets_the_direct_sum() {
    for solver in [Solver::Auto, Solver::Tree] {
        let mut case = disc(2000, 0.17, 1).on(solver);
        case.settings.tolerance = 1e-10;
        assert_eq!(case.keeps_tolerance(), Solver::Direct);
    }
}

#[test]
fn coincident_bodies_feel_nothing_and_do_not_fall_to_the_direct_sum() {
    for softening in [0.0, 0.1] {
        let (case, mut field) =
            (Case::new(vec![dvec2(3.3, -1.7); 20_000], softening), Field::default());
        assert!(case.solve(&mut field).iter().all(|value| value.length() < 1e-12));
        assert_ne!(field.solver(), Solver::Direct);
    }
}

#[test]
fn the_tolerance_holds_at_once_after_a_sudden_change() {
    let changes: [fn(&mut Case<DVec2>); 5] = [
        |case| case.positions = scatter(case.positions.len(), 0.0, 2).positions,
        |case| case.positions.iter_mut().for_each(|position| *position += 500.0),
        |case| case.strengths.iter_mut().step_by(2).for_each(|strength| *strength *= -1.0),
        |case| case.strengths[7] = 1e50,
        |case| {
            case.positions.truncate(700);
            case.strengths.truncate(700);
        },
    ];
    for change in changes {
        let (mut case, mut field) = (disc(10_000, 0.17, 1), Field::default());
        case.solve(&mut field);
        change(&mut case);
        case.keeps_tolerance_with(&mut field);
    }
}

#[test]
fn the_rolling_audit_catches_an_error_that_creeps_up() {
    // Ever more of the charge cancels, too slowly for any one evaluation to look like a change.
    let (mut case, mut field) = (disc(4000, 0.4, 1).on(Solver::Mesh), Field::default());
    for step in 0..400 {
        case.solve(&mut field);
        for index in (10 * step..10 * step + 10).step_by(2) {
            case.strengths[index] *= -1.0;
        }
    }
    for _ in 0..200 {
        case.solve(&mut field);
    }
    assert_eq!(case.keeps_tolerance_with(&mut field), Solver::Mesh);
}

#[test]
fn a_saved_or_forked_field_goes_on_bit_for_bit() {
    let (mut case, mut field) = (disc(5000, 0.3, 1).on(Solver::Mesh), Field::default());
    for step in 0..300 {
        case.positions.iter_mut().for_each(|position| *position = *position * 1.002 + 0.01);
        if step % 37 != 0 {
            case.solve(&mut field);
            continue;
        }
        let mut loaded = Field::load(&mut Reader { rest: &saved(&field) }).unwrap();
        let mut forked = field.fork();
        let expected = case.solve(&mut field);
        assert!(case.solve(&mut loaded) == expected && case.solve(&mut forked) == expected);
        assert_eq!(saved(&loaded), saved(&field));
    }
    assert_eq!(case.keeps_tolerance_with(&mut field), Solver::Mesh);
}

#[test]
fn a_damaged_plan_is_refused_or_harmless() {
    // The layout is among the first words.
    let cases = [(disc(300, 1.0, 1), usize::MAX), (multilevel::two_clumps(300, 20.0), 24)];
    for (case, words) in cases {
        let (case, mut field) = (case.on(Solver::Mesh), Field::default());
        case.solve(&mut field);
        let (bytes, mut refused) = (saved(&field), 0);
        for word in 0..words.min(bytes.len() / 4) {
            for value in [0, 1, 300, 0x1_000c, 0x4_0010, 0x7ff8_0000, u32::MAX] {
                let mut damaged = bytes.clone();
                damaged[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
                match Field::load(&mut Reader { rest: &damaged }) {
                    Ok(mut loaded) => {
                        assert!(case.solve(&mut loaded).iter().all(|v| v.is_finite()))
                    }
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused > 0);
    }
}
