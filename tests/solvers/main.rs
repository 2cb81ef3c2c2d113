//! The tree and `auto` against the direct sum, on seeded scenes, through the public interface.

mod parts;
mod scenes;

use scenes::{Cloud, Dice, Kind};
use starwheel::forces::{Electric, Gravity};
use starwheel::{BodyChanges, DVec2, DVec3, Force, NewBodies, Scene, Simulation, Solver, Vector};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const TOLERANCES: [f64; 4] = [1e-2, 1e-3, 1e-4, 1e-5];

impl<V: Vector> Cloud<V> {
    fn is_charged(&self) -> bool {
        self.strengths.iter().any(|&strength| strength < 0.0)
    }

    fn simulation(&self, solver: Solver, tolerance: f64) -> Simulation<V> {
        macro_rules! force {
            ($law:ident) => {{
                let law = $law::new().softening(self.softening).min_distance(self.min_distance);
                Force::from(law.solver(solver).tolerance(tolerance))
            }};
        }
        let bodies = NewBodies::default().positions(&self.positions);
        let (force, bodies) = if self.is_charged() {
            (force!(Electric), bodies.charges(&self.strengths))
        } else {
            (force!(Gravity), bodies.masses(&self.strengths))
        };
        // So short a step moves no body far, whatever the scene's units.
        let scene = Scene::new().dimensions(V::DIM as u32).dt(1e-50).force(force);
        let mut sim = Simulation::new(&scene).unwrap();
        sim.add_bodies(bodies).unwrap();
        sim
    }

    fn accelerations(&self, solver: Solver, tolerance: f64) -> Vec<V> {
        self.simulation(solver, tolerance).accelerations().unwrap()
    }

    fn exact(&self) -> Vec<V> {
        self.accelerations(Solver::Direct, 1.0)
    }

    fn energy(&self, solver: Solver, tolerance: f64) -> f64 {
        self.simulation(solver, tolerance).diagnostics().unwrap().potential_energy
    }
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(share * (values.len() - 1) as f64) as usize]
}

/// The error of each body, as `tolerance` defines it.
fn errors<V: Vector>(found: &[V], exact: &[V]) -> Vec<f64> {
    let floor = 0.1 * quantile(exact.iter().map(|exact| exact.length()), 0.5);
    let error = |(&found, &exact): (&V, &V)| (found - exact).length() / exact.length().max(floor);
    found.iter().zip(exact).map(error).collect()
}

#[track_caller]
fn assert_within<V: Vector>(found: &[V], exact: &[V], tolerance: f64, what: &str) {
    let errors = errors(found, exact);
    assert!(errors.iter().all(|error| error.is_finite()), "{what}: not finite");
    let [median, tail] = [0.5, 0.99].map(|share| quantile(errors.iter().copied(), share));
    assert!(
        median <= tolerance && tail <= 10.0 * tolerance,
        "{what} in {}D at {tolerance}: median {median}, 99th percentile {tail}",
        V::DIM
    );
}

fn keeps_tolerance<V: Vector>(kind: Kind, count: usize, seed: u64) {
    let cloud = kind.cloud::<V>(count, seed);
    let exact = cloud.exact();
    for tolerance in TOLERANCES {
        for solver in [Solver::Tree, Solver::Auto] {
            let mut sim = cloud.simulation(solver, tolerance);
            let what = format!("{solver:?} on {count} of {kind:?}, seed {seed}");
            assert_within(&sim.accelerations().unwrap(), &exact, tolerance, &what);
            if solver == Solver::Tree {
                sim.step().unwrap();
                assert_eq!(sim.solver(), Some(solver), "{what} at {tolerance} fell back");
            }
        }
    }
}

fn keeps_momentum<V: Vector>(kind: Kind) {
    let sim = kind.cloud::<V>(1500, 2).simulation(Solver::Tree, 0.01);
    let accelerations = sim.accelerations().unwrap();
    let forces = || accelerations.iter().zip(sim.masses()).map(|(&each, &mass)| each * mass);
    let net = forces().fold(V::ZERO, |sum, force| sum + force).abs().max_element();
    let total: f64 = forces().map(|force| force.abs().max_element()).sum();
    assert!(net <= 1e-13 * total, "{kind:?} in {}D: net force {net} of {total}", V::DIM);
}

fn finds_energy<V: Vector>(kind: Kind) {
    let cloud = kind.cloud::<V>(1000, 3);
    let exact = cloud.energy(Solver::Direct, 1.0);
    // The energy of mixed charges is a small difference, so it is judged by that of the pairs.
    let pairs = if kind == Kind::Neutral { exact.abs().max(1000.0) } else { exact.abs() };
    for tolerance in [1e-2, 1e-4] {
        let miss = (cloud.energy(Solver::Tree, tolerance) - exact).abs();
        assert!(miss <= tolerance * pairs, "{kind:?} in {}D: {miss} of {exact}", V::DIM);
    }
}

macro_rules! kinds {
    ($($name:ident: $kind:ident,)*) => {
        const KINDS: &[Kind] = &[$(Kind::$kind),*];

        mod tolerance_is_kept {
            use super::{DVec2, DVec3, Kind, keeps_tolerance};
            #[cfg(target_arch = "wasm32")]
            use wasm_bindgen_test::wasm_bindgen_test as test;

            $(#[test]
            fn $name() {
                keeps_tolerance::<DVec2>(Kind::$kind, 1600, 1);
                keeps_tolerance::<DVec3>(Kind::$kind, 1200, 1);
            })*
        }
    };
}

kinds! {
    on_a_disc: Disc,
    on_a_sphere: Sphere,
    in_a_box: Box,
    on_a_line: Line,
    on_a_softened_line: SoftLine,
    on_a_lattice: Lattice,
    in_clumps_far_apart: Clumps,
    with_half_the_bodies_at_the_origin: HalfAtOrigin,
    with_every_body_on_two_others: Triplets,
    with_binaries_closer_than_f32_resolves: Binaries,
    with_a_body_at_1e23: Outlier,
    with_escapers_at_every_distance: Escapers,
    with_masses_across_ten_orders: WideMasses,
    around_one_great_mass: Sun,
    with_tracers: Tracers,
    with_a_wide_min_distance: Clamped,
    in_si_units: SiUnits,
    with_numbers_near_1e60: Huge,
    with_numbers_near_1e_minus_40: Tiny,
    in_a_neutral_mix_of_charges: Neutral,
    between_charged_plates: Plates,
}

#[test]
#[ignore = "a soak: several minutes"]
fn tolerance_is_kept_at_any_seed_and_size() {
    for seed in 10..20 {
        let mut dice = Dice::new(seed);
        for &kind in KINDS {
            let count = (300.0 * libm::pow(40.0, dice.uniform())) as usize;
            keeps_tolerance::<DVec2>(kind, count, seed);
            keeps_tolerance::<DVec3>(kind, count, seed);
        }
    }
}

#[test]
fn the_tree_keeps_momentum_to_rounding() {
    for &kind in KINDS {
        keeps_momentum::<DVec2>(kind);
        keeps_momentum::<DVec3>(kind);
    }
}

#[test]
fn the_tree_finds_the_potential_energy() {
    for &kind in KINDS {
        finds_energy::<DVec2>(kind);
        finds_energy::<DVec3>(kind);
    }
}

#[test]
fn the_tree_serves_any_small_count() {
    for count in 2..70 {
        for kind in [Kind::Box, Kind::Tracers, Kind::HalfAtOrigin, Kind::Neutral] {
            let cloud = kind.cloud::<DVec3>(count + 3, count as u64);
            assert_within(&cloud.accelerations(Solver::Tree, 1e-3), &cloud.exact(), 1e-3, "few");
        }
    }
    assert_eq!(Kind::Box.cloud::<DVec2>(1, 1).accelerations(Solver::Tree, 0.01), [DVec2::ZERO]);
    assert_eq!(Kind::Box.cloud::<DVec2>(0, 1).accelerations(Solver::Tree, 0.01), []);
}

#[test]
fn bodies_on_one_point_feel_nothing_and_have_the_energy_of_their_pairs() {
    let count = 50_000;
    for softening in [0.0, 0.5] {
        let (positions, strengths) = (vec![DVec3::splat(7.0); count], vec![2.0; count]);
        let cloud = Cloud { positions, strengths, softening, min_distance: 0.0 };
        assert!(cloud.accelerations(Solver::Tree, 0.005).iter().all(|&each| each == DVec3::ZERO));
        let pairs = (count as f64) * (count as f64 - 1.0) / 2.0;
        let exact = if softening > 0.0 { -4.0 * pairs / softening } else { 0.0 };
        assert_eq!(cloud.energy(Solver::Tree, 0.005), exact);
    }
}

#[test]
fn both_members_of_a_close_binary_feel_each_other() {
    let cloud = Kind::Binaries.cloud::<DVec3>(2000, 4);
    let errors = errors(&cloud.accelerations(Solver::Tree, 0.005), &cloud.exact());
    assert!(errors.chunks(8).all(|group| group[0] < 1e-6 && group[1] < 1e-6));
}

#[test]
fn dust_of_1e_minus_30_suns_or_of_no_mass_does_not_disturb_the_sun_or_itself() {
    for dust in [1e-20, 0.0] {
        let mut cloud = Kind::Sun.cloud::<DVec2>(3000, 8);
        cloud.strengths[1..].fill(dust);
        let mut sim = cloud.simulation(Solver::Tree, 0.005);
        let (found, exact) = (sim.accelerations().unwrap(), cloud.exact());
        assert_within(&found, &exact, 0.005, "dust");
        // The sun's acceleration is 1e-30 of the dust's, so it is held to the rounding of theirs.
        let bound = if dust > 0.0 { 1e-16 * exact[1].length() } else { 0.0 };
        assert!((found[0] - exact[0]).length() <= bound);
        let energy = cloud.energy(Solver::Direct, 1.0);
        assert!((cloud.energy(Solver::Tree, 0.005) - energy).abs() <= 0.005 * energy.abs());
        sim.step().unwrap();
        assert_eq!(sim.solver(), Some(Solver::Tree));
    }
}

#[test]
fn the_order_of_the_bodies_changes_no_bit() {
    let cloud = Kind::Sphere.cloud::<DVec3>(3000, 5);
    let mut reversed = cloud.clone();
    reversed.positions.reverse();
    let mut found = reversed.accelerations(Solver::Tree, 0.005);
    found.reverse();
    assert_eq!(found, cloud.accelerations(Solver::Tree, 0.005));
}

#[test]
fn tolerance_is_kept_after_every_body_is_moved_at_once() {
    let mut sim = Kind::Sphere.cloud::<DVec2>(1500, 6).simulation(Solver::Tree, 1e-3);
    for kind in [Kind::SoftLine, Kind::Clumps, Kind::Sphere] {
        sim.step().unwrap();
        let cloud = kind.cloud::<DVec2>(1500, 7);
        sim.set_bodies(BodyChanges::default().positions(&cloud.positions)).unwrap();
        assert_within(&sim.accelerations().unwrap(), &cloud.exact(), 1e-3, "moved");
    }
}
