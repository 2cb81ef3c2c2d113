//! Checks of an approximate solver against the direct sum, on a seeded sample of bodies.

use super::direct::Direct;
use super::{Cloud, Kernel};
use crate::error::Result;
use crate::math::{Random, Vector};
use bytemuck::{Pod, Zeroable};

/// The bodies in one instalment of the rolling audit, and in one verdict.
const BATCH: usize = 4;
const WINDOW: usize = 64;
/// The share of a solver's time that the rolling audit may take.
const BUDGET: f64 = 0.02;
/// A small scene may take this share instead, up to so many pairs, for its verdicts to come soon.
const SMALL_BUDGET: (f64, f64) = (0.1, 40_000.0);
/// The share of the tolerance that a sample may use; the rest allows for its being a sample.
const MARGIN: f64 = 0.85;

/// One body's error and the size of its exact field.
type Finding = [f64; 2];

/// Some bodies and the exact field at each.
pub(super) struct Sample<V> {
    indices: Vec<usize>,
    exact: Vec<V>,
}

impl<V: Vector> Sample<V> {
    /// Draws enough bodies to judge a solver at once, for about the cost of a step of the tree.
    pub fn new(cloud: &Cloud<V>, kernel: &Kernel, direct: &mut Direct, seed: u32) -> Result<Self> {
        let count = cloud.len();
        let size = (25_000_000 / count.max(1)).clamp(WINDOW, 512).min(count);
        // One from each equal run of the list, so that no population is missed by chance.
        let mut random = Random::new(seed.into(), 1);
        let start = |run: usize| (run as u64 * count as u64 / size as u64) as usize;
        let draw = |run: usize| start(run) + random.index(start(run + 1) - start(run));
        let indices: Vec<usize> = (0..size).map(draw).collect();
        let points: Vec<V> = indices.iter().map(|&index| cloud.position(index)).collect();
        let mut exact = vec![V::ZERO; size];
        direct.field_at(cloud, kernel, &points, &mut exact)?;
        Ok(Self { indices, exact })
    }

    /// How many times too large the error of `field` is. Up to 1 passes.
    pub fn excess(&self, tolerance: f64, field: &dyn Fn(usize) -> V) -> f64 {
        let pairs = self.indices.iter().zip(&self.exact);
        let findings: Vec<_> = pairs.map(|(&i, &exact)| finding(field(i), exact)).collect();
        // A sample this small has no 99th percentile to trust, so it answers for the 99.5th.
        let (median, tail) =
            errors(&findings, &mut vec![0.0; findings.len()], findings.len() / 200);
        (median / MARGIN).max(0.1 * tail) / tolerance
    }
}

/// The few bodies in one instalment of a [`Rolling`] audit, and the exact field at each.
pub(super) struct Batch<V> {
    indices: [usize; BATCH],
    exact: [V; BATCH],
}

impl<V: Vector> Batch<V> {
    pub fn new(cloud: &Cloud<V>, kernel: &Kernel, direct: &mut Direct, seed: u32) -> Result<Self> {
        let mut random = Random::new(seed.into(), 2);
        let indices = [(); BATCH].map(|()| random.index(cloud.len()));
        let mut exact = [V::ZERO; BATCH];
        direct.field_at(cloud, kernel, &indices.map(|index| cloud.position(index)), &mut exact)?;
        Ok(Self { indices, exact })
    }

    pub fn findings(&self, field: &dyn Fn(usize) -> V) -> [Finding; BATCH] {
        std::array::from_fn(|k| finding(field(self.indices[k]), self.exact[k]))
    }
}

/// An audit that is spread over many evaluations, so that none of them stalls.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Rolling {
    findings: [Finding; WINDOW],
    filled: u64,
    /// The pairs that may be spent.
    credit: f64,
}

impl Rolling {
    /// Takes its share of an evaluation that cost `cost` pairs, and says whether it has saved up
    /// enough for a [`Batch`] among `count` bodies.
    pub fn can_afford(&mut self, cost: f64, count: usize) -> bool {
        self.credit += (BUDGET * cost).max((SMALL_BUDGET.0 * cost).min(SMALL_BUDGET.1));
        // The pass over the bodies costs about as much as two more of them in the batch.
        self.credit >= ((BATCH + 2) * count) as f64
    }

    /// Files a batch. Once there are enough, returns how many times too large their error was.
    pub fn record(&mut self, findings: [Finding; BATCH], tolerance: f64) -> Option<f64> {
        self.findings[self.filled as usize..][..BATCH].copy_from_slice(&findings);
        self.filled = (self.filled + BATCH as u64) % WINDOW as u64;
        self.credit = 0.0;
        (self.filled == 0).then(|| {
            // Verdicts never end, so judging each by its very worst body would tighten a sound
            // solver for ever. The second worst is about the 97th percentile, and is given less room.
            let (median, tail) = errors(&self.findings, &mut [0.0; WINDOW], 1);
            // Nor may two odd bodies cost a much finer mesh at once; a real miss comes up again.
            (median / MARGIN / tolerance).max((0.15 * tail / tolerance).min(1.5))
        })
    }

    pub fn is_valid(&self) -> bool {
        self.filled < WINDOW as u64
            && self.filled.is_multiple_of(BATCH as u64)
            && self.credit >= 0.0
    }
}

fn finding<V: Vector>(field: V, exact: V) -> Finding {
    // Squares of the strongest and weakest fields would leave the range of an `f64`.
    let size = |vector: V| {
        let largest = vector.abs().max_element();
        if largest == 0.0 { 0.0 } else { (vector / largest).length() * largest }
    };
    [size(field - exact), size(exact)]
}

/// The median relative error, and the worst but for the `spared` worst. Where pulls cancel, the
/// exact field is floored at a tenth of its median.
fn errors(findings: &[Finding], sorted: &mut [f64], spared: usize) -> (f64, f64) {
    let mut sort = |measure: &dyn Fn(Finding) -> f64| {
        sorted.iter_mut().zip(findings).for_each(|(value, &finding)| *value = measure(finding));
        crate::math::sort_floats(sorted);
        (sorted[sorted.len() / 2], sorted[sorted.len() - 1 - spared])
    };
    let floor = 0.1 * sort(&|[_, exact]| exact).0;
    sort(&|[error, exact]| match error {
        0.0 => 0.0,
        _ => (error / exact.max(floor)).min(f64::MAX),
    })
}
