//! The direct sum, the mesh and the choice among solvers, each against the plain scalar sum.

mod choice;
mod direct;
mod mesh;
mod multilevel;
mod tree;

use super::{Field, Kernel, Particles, Settings, Solver};
use crate::bytes::Writer;
use crate::math::{Random, Vector};
use glam::DVec2;

/// Bodies and the law between them.
#[derive(Clone)]
struct Case<V> {
    positions: Vec<V>,
    strengths: Vec<f64>,
    settings: Settings,
}

/// A disc of mass 1 whose surface density goes as e^(−r), cut at 6.
fn disc(count: usize, softening: f64, seed: u64) -> Case<DVec2> {
    let mut random = Random::new(seed, 0);
    let point = || {
        let radius = -libm::log(random.uniform() * random.uniform());
        random.direction::<DVec2>() * radius
    };
    let points = std::iter::repeat_with(point).filter(|point| point.length_squared() < 36.0);
    Case::new(points.take(count).collect(), softening)
}

/// A box from −1 to 1, of mass 1.
fn scatter<V: Vector>(count: usize, softening: f64, seed: u64) -> Case<V> {
    let mut random = Random::new(seed, 0);
    Case::new((0..count).map(|_| V::from_fn(|_| random.between(-1.0, 1.0))).collect(), softening)
}

fn saved(field: &Field) -> Vec<u8> {
    let mut writer = Writer::default();
    field.save(&mut writer).unwrap();
    writer.bytes
}

impl<V: Vector> Case<V> {
    fn new(positions: Vec<V>, softening: f64) -> Self {
        let kernel = Kernel::new(softening, 0.0);
        Self {
            strengths: vec![1.0 / positions.len() as f64; positions.len()],
            positions,
            settings: Settings { kernel, solver: Solver::Auto, tolerance: 0.005 },
        }
    }

    fn on(mut self, solver: Solver) -> Self {
        self.settings.solver = solver;
        self
    }

    fn push(&mut self, position: V, strength: f64) {
        self.positions.push(position);
        self.strengths.push(strength);
    }

    fn particles(&self) -> Particles<'_> {
        let is_uniform = self.strengths.windows(2).all(|two| two[0] == two[1]);
        Particles { is_uniform, ..Particles::at_rest(&self.positions, &self.strengths) }
    }

    /// The field at every body, taken in blocks of an awkward size.
    fn solve(&self, field: &mut Field) -> Vec<V> {
        field.solve(&self.particles(), &self.settings).unwrap();
        let mut out = vec![V::ZERO; self.positions.len()];
        for (block, (positions, out)) in
            self.positions.chunks(255).zip(out.chunks_mut(255)).enumerate()
        {
            field.add_to(255 * block, positions, 1.0, out);
        }
        out
    }

    fn exact_field(&self, index: usize) -> V {
        let pulls = self.positions.iter().zip(&self.strengths).map(|(&source, &strength)| {
            let offset = source - self.positions[index];
            offset * self.settings.kernel.inverse_cube(offset.length_squared()) * strength
        });
        pulls.fold(V::ZERO, |sum, pull| sum + pull)
    }

    fn exact_potential(&self) -> f64 {
        let pair = |i: usize, j: usize| {
            let offset = self.positions[i] - self.positions[j];
            self.strengths[i]
                * self.strengths[j]
                * self.settings.kernel.potential(offset.length_squared())
        };
        (0..self.positions.len()).map(|i| (0..i).map(|j| pair(i, j)).sum::<f64>()).sum()
    }

    fn relative_error(&self, found: &[V], index: usize) -> f64 {
        let exact = self.exact_field(index);
        (found[index] - exact).length() / exact.length()
    }

    /// The median and the 99th percentile of the error, as `tolerance` is defined.
    fn errors(&self, found: &[V]) -> (f64, f64) {
        let quantile = |mut values: Vec<f64>, share: f64| {
            values.sort_by(f64::total_cmp);
            values[(share * (values.len() - 1) as f64) as usize]
        };
        let indices = (0..found.len()).step_by(found.len().div_ceil(1000));
        let pairs: Vec<_> = indices.map(|index| (found[index], self.exact_field(index))).collect();
        let floor = 0.1 * quantile(pairs.iter().map(|(_, exact)| exact.length()).collect(), 0.5);
        let error = |&(found, exact): &(V, V)| (found - exact).length() / exact.length().max(floor);
        let errors: Vec<_> = pairs.iter().map(error).collect();
        (quantile(errors.clone(), 0.5), quantile(errors, 0.99))
    }

    /// Solves once more with `field`, and returns the solver that kept the tolerance.
    #[track_caller]
    fn keeps_tolerance_with(&self, field: &mut Field) -> Solver {
        let found = self.solve(field);
        assert!(found.iter().all(|value| value.abs().max_element().is_finite()));
        let ((median, tail), tolerance) = (self.errors(&found), self.settings.tolerance);
        assert!(median <= tolerance && tail <= 10.0 * tolerance, "{median}, {tail} at {tolerance}");
        field.solver()
    }

    #[track_caller]
    fn keeps_tolerance(&self) -> Solver {
        self.keeps_tolerance_with(&mut Field::default())
    }

    fn potential(&self) -> f64 {
        Field::default().potential(&self.particles(), &self.settings).unwrap()
    }
}
