//! The multipole acceptance criterion: whether two cells are far enough apart for M2L.
//!
//! The error of a pair is about `strength / (s·gap) · θ^order`, with `s` the softened distance,
//! `gap` that between their surfaces, and `θ` the sum of the radii over `s`. It is held to a
//! fraction of the field where it acts, so light cells are accepted at wide opening angles and
//! heavy ones at narrow (after Dehnen 2014, doi:10.1186/s40668-014-0001-7).

use super::cell::Cell;
use super::log2::{BIAS, Log2, OCTAVE, biased_log2_each, log2};
use super::params::Params;
use crate::math::lanes::{columns, greater, high_words, unzip};
use wide::{f64x2, i32x4};

/// The rounding of an `f32`, with a margin.
const ROUNDING: Log2 = -22 * OCTAVE;
/// A pair's field may be this many times the typical one without overflowing an `f32`.
const MAX_GAIN: Log2 = 90 * OCTAVE;

/// Two pairs of cells: three softened squares of lengths, and two masks.
struct Geometry {
    /// Between the centres.
    square: f64x2,
    /// Between the surfaces.
    gap: f64x2,
    span: f64x2,
    converges: f64x2,
    wider: f64x2,
}

/// The outcome of testing a cell against four others. Each mask has a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Outcomes {
    pub accepted: u32,
    /// Those that are to be halved if they are rejected, rather than the cell itself.
    pub splits: u32,
    /// Those for which [`AcceptanceCriterion::accepts_exactly`] decides.
    pub needs_check: u32,
    /// Those, and any that may be [unbalanced](AcceptanceCriterion::is_unbalanced) and rejected.
    pub rare: u32,
    pub children: i32x4,
}

pub(super) struct AcceptanceCriterion {
    smoothing: f64,
    min_distance_squared: f64,
    leaf: i32,
    /// The true distance at which `min_distance` sets in, or −∞.
    clamp: f64,
    tolerance: Log2,
    budget: Log2,
    order: Log2,
    dimensions: Log2,
    /// More bodies than this cost more by P2P than by M2L.
    max_p2p_bodies: i32,
}

impl AcceptanceCriterion {
    /// The criterion for series of so many `terms`.
    pub fn new(params: &Params, terms: usize) -> Self {
        let reach = params.kernel.min_distance_squared - params.smoothing;
        Self {
            smoothing: params.smoothing,
            min_distance_squared: params.kernel.min_distance_squared,
            leaf: params.leaf as i32,
            clamp: if reach > 0.0 { reach.sqrt() } else { f64::NEG_INFINITY },
            tolerance: params.tolerance,
            budget: params.budget,
            order: params.order as Log2,
            dimensions: params.dimensions as Log2,
            max_p2p_bodies: 10 * terms as i32,
        }
    }

    /// The test of other cells against `cell`.
    #[inline(never)]
    pub fn test_for(&self, cell: &Cell) -> Test {
        let splat = i32x4::splat;
        let unbalanced = match cell.count as i32 {
            count if count > self.max_p2p_bodies => [0, self.leaf + 1],
            2.. if cell.is_leaf() => [self.max_p2p_bodies, i32::MAX],
            _ => [0, 0],
        };
        let clamp = if self.clamp > 0.0 { log2(self.min_distance_squared) + 1 + BIAS } else { 0 };
        Test {
            sphere: cell.sphere(),
            diameter: f64x2::splat(2.0 * cell.radius),
            smoothing: f64x2::splat(self.smoothing),
            effective_strength: splat(cell.effective_strength + BIAS),
            error_weight: splat(cell.error_weight + BIAS),
            order: splat(self.order),
            budget: splat(2 * self.budget),
            rounding: splat(self.tolerance - ROUNDING),
            clamp: splat(clamp),
            is_leaf: splat(-i32::from(cell.is_leaf())),
            unbalanced: unbalanced.map(splat),
        }
    }

    /// Whether the wider of two cells is a leaf, and the other populous.
    pub fn is_unbalanced(&self, cell: &Cell, other: &Cell) -> bool {
        let (wide, narrow) = if other.radius > cell.radius { (other, cell) } else { (cell, other) };
        wide.is_leaf() && wide.count > 1 && narrow.count as i32 > self.max_p2p_bodies
    }

    /// The test near `min_distance`, and for a field so strong that rounding it would matter.
    #[inline(never)]
    pub fn accepts_exactly(&self, a: &Cell, b: &Cell, converges: bool) -> bool {
        let (distance_squared, radii) = (a.center.distance_squared(b.center), a.radius + b.radius);
        let relative_strength =
            (a.effective_strength + b.sensitivity).max(b.effective_strength + a.sensitivity);
        let square = log2(greater(distance_squared + self.smoothing, self.min_distance_squared));
        let (distance, gain) = (distance_squared.sqrt(), relative_strength - square);
        // Deep within the softening, the field and its rounding both shrink with the distance.
        let rounding = gain + log2(distance + radii) - square / 2 + ROUNDING;
        if rounding > self.tolerance || gain > MAX_GAIN {
            false
        } else if distance - radii >= self.clamp {
            converges
        } else if distance + radii <= self.clamp {
            true
        } else {
            // The pair straddles the kink in the law. Its error is of the first order in the angle,
            // and has the same sign as that of every other pair around the shell.
            let angle = log2(radii) - square / 2;
            angle < -OCTAVE
                && gain + (2 - self.dimensions) * angle < self.tolerance + 3 * OCTAVE / 2
        }
    }
}

/// The criterion for one cell, with each number in every lane. The logarithms of lengths keep their
/// [`BIAS`], so the cell's strength and weight have one too.
pub(super) struct Test {
    sphere: [f64x2; 2],
    diameter: f64x2,
    smoothing: f64x2,
    effective_strength: i32x4,
    error_weight: i32x4,
    order: i32x4,
    budget: i32x4,
    rounding: i32x4,
    /// With a gap below this, some bodies may lie within `min_distance`.
    clamp: i32x4,
    is_leaf: i32x4,
    /// A cell can be unbalanced with this one only if its count is between these.
    unbalanced: [i32x4; 2],
}

impl Test {
    /// Measures two `others` against the cell.
    #[inline(always)]
    fn measure(&self, [a, b]: [&Cell; 2]) -> Geometry {
        let ([xy, zr], [a, b]) = (self.sphere, [a.sphere(), b.sphere()]);
        let [x, y] = unzip(a[0] - xy, b[0] - xy);
        let [z, excess] = unzip(a[1] - zr, b[1] - zr);
        let (distance_squared, radii) = (x * x + y * y + z * z, excess + self.diameter);
        let clear = (distance_squared.sqrt() - radii).fast_max(f64x2::ZERO);
        Geometry {
            square: distance_squared + self.smoothing,
            gap: clear * clear + self.smoothing,
            // Between unequal cells the wider one errs more than the sum of the radii suggests.
            span: radii * radii + (excess + excess) * excess,
            converges: (radii * radii).simd_lt(distance_squared + self.smoothing),
            wider: excess.simd_gt(f64x2::ZERO),
        }
    }

    #[inline(always)]
    pub fn of(&self, others: [&Cell; 4]) -> Outcomes {
        let low = self.measure([others[0], others[1]]);
        let high = self.measure([others[2], others[3]]);
        let square = biased_log2_each([low.square, high.square]);
        let gap = biased_log2_each([low.gap, high.gap]);
        let angle = biased_log2_each([low.span, high.span]) - square;
        let converges = high_words([low.converges, high.converges]);
        let wider = high_words([low.wider, high.wider]);
        let fields = |at: usize| others[at].acceptance_fields();
        let [effective_strength, error_weight, children, counts] =
            columns([fields(0), fields(1), fields(2), fields(3)]);
        let relative_strength =
            (effective_strength + self.error_weight).max(error_weight + self.effective_strength);
        let gain = relative_strength - square;
        // The logarithms are of squared lengths, so this is that of the squared error.
        let error = gain + relative_strength - gap + angle * self.order;
        let accepted = converges & error.simd_lt(self.budget);
        let needs_check = (accepted & gain.simd_gt(self.rounding)) | gap.simd_lt(self.clamp);
        let unbalanced = counts.simd_gt(self.unbalanced[0]) & counts.simd_lt(self.unbalanced[1]);
        Outcomes {
            accepted: accepted.to_bitmask(),
            splits: (children.simd_gt(i32x4::ZERO) & (wider | self.is_leaf)).to_bitmask(),
            needs_check: needs_check.to_bitmask(),
            rare: (needs_check | (unbalanced & !accepted)).to_bitmask(),
            children,
        }
    }
}
