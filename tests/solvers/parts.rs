//! Scenes large enough for the tree to be divided into several parts.

use crate::assert_within;
use crate::scenes::{Cloud, Kind};
use starwheel::{DVec2, DVec3, Solver, Vector};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const COUNT: usize = 20_000;
/// One body in so many is checked against the plain sum.
const STRIDE: usize = 67;

impl<V: Vector> Cloud<V> {
    /// The acceleration of one body by the plain sum.
    fn plain_sum(&self, index: usize) -> V {
        let pulls = self.positions.iter().zip(&self.strengths).map(|(&source, &strength)| {
            let offset = source - self.positions[index];
            let soft = offset.length_squared() + self.softening * self.softening;
            let square = soft.max(self.min_distance * self.min_distance);
            if square > 0.0 { offset * (strength / square / square.sqrt()) } else { V::ZERO }
        });
        let field = pulls.fold(V::ZERO, |sum, pull| sum + pull);
        if self.is_charged() { field * -self.strengths[index] } else { field }
    }
}

fn keeps_tolerance_in_parts<V: Vector>(kind: Kind) {
    let cloud = kind.cloud::<V>(COUNT, 1);
    let found = cloud.accelerations(Solver::Tree, 0.005);
    let found: Vec<V> = found.into_iter().step_by(STRIDE).collect();
    let exact: Vec<V> = (0..COUNT).step_by(STRIDE).map(|index| cloud.plain_sum(index)).collect();
    assert_within(&found, &exact, 0.005, &format!("{kind:?}"));
}

/// These have tracers, coincident bodies, wide leaves beside dense cells, and close pairs.
const AWKWARD: [Kind; 6] = [
    Kind::Sphere,
    Kind::Tracers,
    Kind::HalfAtOrigin,
    Kind::Escapers,
    Kind::Binaries,
    Kind::Neutral,
];

#[test]
fn tolerance_is_kept_across_parts() {
    for kind in AWKWARD {
        keeps_tolerance_in_parts::<DVec2>(kind);
        keeps_tolerance_in_parts::<DVec3>(kind);
    }
}

#[test]
fn the_energy_counts_each_pair_once_across_parts() {
    let cloud = Kind::Escapers.cloud::<DVec3>(9000, 2);
    let exact = cloud.energy(Solver::Direct, 1.0);
    assert!((cloud.energy(Solver::Tree, 1e-4) - exact).abs() <= 1e-4 * exact.abs());
}

#[cfg(all(feature = "threads", not(target_arch = "wasm32")))]
#[test]
fn the_number_of_threads_changes_no_bit() {
    for kind in AWKWARD {
        let cloud = kind.cloud::<DVec3>(COUNT, 3);
        let [alone, shared @ ..] = [1, 2, 8].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| cloud.accelerations(Solver::Tree, 0.02))
        });
        assert!(shared.iter().all(|found| *found == alone), "{kind:?}");
    }
}
