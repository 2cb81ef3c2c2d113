//! Checks of an approximate solver against the direct sum, on a seeded sample of bodies.

use super::direct::field_at;
use super::{Particles, Settings, direct_f32};
use crate::math::{Random, Vector};
use crate::parallel;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// The bodies in one window of the rolling audit, and the most that one evaluation checks.
const WINDOW: usize = 64;
const MAX_CHECKS: usize = 4;
/// What checking one body costs, in pairs for each body of the input.
const CHECK_COST: f64 = 1.5;
/// The share of a solver's time that the rolling audit may take.
const BUDGET: f64 = 0.02;
/// A small scene may take this share instead, up to so many pairs, to fill its window sooner.
const SMALL_BUDGET: (f64, f64) = (0.1, 40_000.0);
/// The share of the tolerance that a sample may use; the rest allows for its being a sample.
const MARGIN: f64 = 0.85;

/// One body's error and the size of its exact field.
type BodyError = [f64; 2];

/// A solver's field at the body of an index.
pub(super) type FieldAt<'a> = &'a dyn Fn(usize) -> DVec3;

/// Some bodies and the exact field at each.
pub(super) struct Sample {
    indices: Vec<usize>,
    exact: Vec<DVec3>,
}

impl Sample {
    /// Draws enough bodies to judge a solver at once, for about the cost of a step of the tree.
    pub fn new(particles: &Particles, settings: &Settings, seed: u32) -> Self {
        let count = particles.len();
        let size = (25_000_000 / count.max(1)).clamp(WINDOW, 512).min(count);
        // One from each equal run of the list, so that no population is missed by chance.
        let mut random = Random::new(seed.into(), 1);
        let start = |run: usize| (run as u64 * count as u64 / size as u64) as usize;
        let (mut indices, mut points) = (vec![0; size], vec![DVec3::ZERO; size]);
        for (run, (index, point)) in indices.iter_mut().zip(&mut points).enumerate() {
            *index = start(run) + random.index(start(run + 1) - start(run));
            *point = particles.position(*index);
        }
        let mut exact = vec![DVec3::ZERO; size];
        exact_field(particles, settings, &points, &mut exact);
        Self { indices, exact }
    }

    /// How many times too large the error of what was `found` is. Up to 1 passes.
    pub fn excess(&self, tolerance: f64, found: FieldAt) -> f64 {
        let pairs = self.indices.iter().zip(&self.exact);
        let samples: Vec<_> = pairs.map(|(&i, &exact)| body_error(found(i), exact)).collect();
        // A sample this small has no reliable 99th percentile, so the 99.5th is used.
        let (median, tail) = errors(&samples, &mut vec![0.0; samples.len()], samples.len() / 200);
        (median / MARGIN).max(0.1 * tail) / tolerance
    }
}

/// An audit that is spread over many evaluations, so that none of them stalls.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RollingAudit {
    samples: [BodyError; WINDOW],
    filled: u64,
    /// The pairs that may be spent.
    credit: f64,
}

impl RollingAudit {
    /// Adds its share of an evaluation that cost `cost` pairs to the credit, and checks as many
    /// bodies as that pays for. When the window is full, returns how many times too large their
    /// error was.
    pub fn advance(
        &mut self,
        particles: &Particles,
        settings: &Settings,
        (cost, seed): (f64, u32),
        found: FieldAt,
    ) -> Option<f64> {
        self.credit += (BUDGET * cost).max((SMALL_BUDGET.0 * cost).min(SMALL_BUDGET.1));
        let price = CHECK_COST * particles.len() as f64;
        let mut random = Random::new(seed.into(), 2);
        for _ in 0..MAX_CHECKS {
            if self.credit < price {
                return None;
            }
            self.credit -= price;
            let (index, mut exact) = (random.index(particles.len()), [DVec3::ZERO]);
            exact_field(particles, settings, &[particles.position(index)], &mut exact);
            self.samples[self.filled as usize] = body_error(found(index), exact[0]);
            self.filled = (self.filled + 1) % WINDOW as u64;
            if self.filled == 0 {
                break;
            }
        }
        // What one evaluation cannot spend is not saved up, or a later one would stall.
        self.credit = self.credit.min(price);
        (self.filled == 0).then(|| {
            // Windows follow each other without end, so their worst bodies would tighten a sound
            // solver for ever. The second worst is about the 97th percentile, and is given less
            // room.
            let (median, tail) = errors(&self.samples, &mut [0.0; WINDOW], 1);
            // The cap keeps two odd bodies from forcing a much finer mesh; a real miss recurs.
            (median / MARGIN / settings.tolerance).max((0.15 * tail / settings.tolerance).min(1.5))
        })
    }

    pub fn is_valid(&self) -> bool {
        self.filled < WINDOW as u64 && self.credit >= 0.0
    }
}

/// Writes the direct sum at some `points`, closely enough to judge the tolerance. Threads share
/// the points if there are many, and otherwise the bodies.
fn exact_field(particles: &Particles, settings: &Settings, points: &[DVec3], out: &mut [DVec3]) {
    let sum = |particles: &Particles, points: &[DVec3], out: &mut [DVec3]| {
        let is_coarse = settings.tolerance >= direct_f32::FINEST_TOLERANCE;
        if !(is_coarse && direct_f32::field_at(particles, &settings.kernel, points, out)) {
            out.fill(DVec3::ZERO);
            field_at(particles, &settings.kernel, points, out);
        }
    };
    let (count, len) = (particles.len(), parallel::part_len(particles.len()));
    if points.len() > 1 {
        let len = if len < count { points.len().div_ceil(8).max(16) } else { points.len() };
        let parts = points.chunks(len).zip(out.chunks_mut(len));
        return parallel::for_each(parts, |(points, out)| sum(particles, points, out));
    }
    let mut sums = [[DVec3::ZERO]; parallel::MAX_PARTS];
    parallel::for_each((0..count).step_by(len).zip(&mut sums), |(first, out)| {
        sum(&particles.slice(first..count.min(first + len)), points, out);
    });
    out[0] = sums.iter().map(|[sum]| sum).sum();
}

fn body_error(field: DVec3, exact: DVec3) -> BodyError {
    // Squares of the strongest and weakest fields would leave the range of an `f64`.
    let size = |vector: DVec3| {
        let largest = vector.abs().max_element();
        if largest == 0.0 { 0.0 } else { Vector::length(vector / largest) * largest }
    };
    [size(field - exact), size(exact)]
}

/// The median relative error, and the worst but for the `skipped` worst. Where pulls cancel, the
/// exact field is floored at a tenth of its median.
fn errors(samples: &[BodyError], sorted: &mut [f64], skipped: usize) -> (f64, f64) {
    let mut sort = |measure: &dyn Fn(BodyError) -> f64| {
        sorted
            .iter_mut()
            .zip(samples)
            .for_each(|(value, &body_error)| *value = measure(body_error));
        crate::math::sort_floats(sorted);
        (sorted[sorted.len() / 2], sorted[sorted.len() - 1 - skipped])
    };
    let floor = 0.1 * sort(&|[_, exact]| exact).0;
    sort(&|[error, exact]| match error {
        0.0 => 0.0,
        _ => (error / exact.max(floor)).min(f64::MAX),
    })
}
