//! Checks of an approximate solver against the direct sum, on a seeded sample of bodies.

use super::direct::field_at;
use super::{Cloud, Settings, rough};
use crate::math::{Random, Vector};
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// The bodies in one verdict of the rolling audit, and the most that one evaluation checks.
const WINDOW: usize = 64;
const MAX_INSTALMENT: usize = 4;
/// What checking one body costs, in pairs for each body of the cloud.
const CHECK_COST: f64 = 1.5;
/// The share of a solver's time that the rolling audit may take.
const BUDGET: f64 = 0.02;
/// A small scene may take this share instead, up to so many pairs, for its verdicts to come soon.
const SMALL_BUDGET: (f64, f64) = (0.1, 40_000.0);
/// The share of the tolerance that a sample may use; the rest allows for its being a sample.
const MARGIN: f64 = 0.85;

/// One body's error and the size of its exact field.
type Finding = [f64; 2];

/// A solver's field at the body of an index.
pub(super) type Found<'a> = &'a dyn Fn(usize) -> DVec3;

/// Some bodies and the exact field at each.
pub(super) struct Sample {
    indices: Vec<usize>,
    exact: Vec<DVec3>,
}

impl Sample {
    /// Draws enough bodies to judge a solver at once, for about the cost of a step of the tree.
    pub fn new(cloud: &Cloud, Settings { kernel, tolerance, .. }: &Settings, seed: u32) -> Self {
        let count = cloud.len();
        let size = (25_000_000 / count.max(1)).clamp(WINDOW, 512).min(count);
        // One from each equal run of the list, so that no population is missed by chance.
        let mut random = Random::new(seed.into(), 1);
        let start = |run: usize| (run as u64 * count as u64 / size as u64) as usize;
        let (mut indices, mut points) = (vec![0; size], vec![DVec3::ZERO; size]);
        for (run, (index, point)) in indices.iter_mut().zip(&mut points).enumerate() {
            *index = start(run) + random.index(start(run + 1) - start(run));
            *point = cloud.position(*index);
        }
        let is_coarse = *tolerance >= rough::FINEST_TOLERANCE;
        let rough = if is_coarse { rough::field_at(cloud, kernel, &points) } else { None };
        let exact = rough.unwrap_or_else(|| {
            let mut exact = vec![DVec3::ZERO; size];
            field_at(cloud, kernel, &points, &mut exact);
            exact
        });
        Self { indices, exact }
    }

    /// How many times too large the error of what was `found` is. Up to 1 passes.
    pub fn excess(&self, tolerance: f64, found: Found) -> f64 {
        let pairs = self.indices.iter().zip(&self.exact);
        let findings: Vec<_> = pairs.map(|(&i, &exact)| finding(found(i), exact)).collect();
        // A sample this small has no 99th percentile to trust, so it answers for the 99.5th.
        let (median, tail) =
            errors(&findings, &mut vec![0.0; findings.len()], findings.len() / 200);
        (median / MARGIN).max(0.1 * tail) / tolerance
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
    /// Takes its share of an evaluation that cost `cost` pairs, and checks as many bodies as it has
    /// saved up for. Once there are enough, returns how many times too large their error was.
    pub fn advance(
        &mut self,
        cloud: &Cloud,
        settings: &Settings,
        (cost, seed): (f64, u32),
        found: Found,
    ) -> Option<f64> {
        self.credit += (BUDGET * cost).max((SMALL_BUDGET.0 * cost).min(SMALL_BUDGET.1));
        let price = CHECK_COST * cloud.len() as f64;
        let mut random = Random::new(seed.into(), 2);
        for _ in 0..MAX_INSTALMENT {
            if self.credit < price {
                return None;
            }
            self.credit -= price;
            let (index, mut exact) = (random.index(cloud.len()), [DVec3::ZERO]);
            field_at(cloud, &settings.kernel, &[cloud.position(index)], &mut exact);
            self.findings[self.filled as usize] = finding(found(index), exact[0]);
            self.filled = (self.filled + 1) % WINDOW as u64;
            if self.filled == 0 {
                break;
            }
        }
        // What one evaluation cannot spend is not saved up, or a later one would stall.
        self.credit = self.credit.min(price);
        (self.filled == 0).then(|| {
            // Verdicts never end, so judging each by its very worst body would tighten a sound
            // solver for ever. The second worst is about the 97th percentile, and is given less room.
            let (median, tail) = errors(&self.findings, &mut [0.0; WINDOW], 1);
            // Nor may two odd bodies cost a much finer mesh at once; a real miss comes up again.
            (median / MARGIN / settings.tolerance).max((0.15 * tail / settings.tolerance).min(1.5))
        })
    }

    pub fn is_valid(&self) -> bool {
        self.filled < WINDOW as u64 && self.credit >= 0.0
    }
}

fn finding(field: DVec3, exact: DVec3) -> Finding {
    // Squares of the strongest and weakest fields would leave the range of an `f64`.
    let size = |vector: DVec3| {
        let largest = vector.abs().max_element();
        if largest == 0.0 { 0.0 } else { Vector::length(vector / largest) * largest }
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
