//! The multipole acceptance criterion: whether two cells are far enough apart for M2L.
//!
//! The error of a pair is about `strength / (s·gap) · θ^order`, with `s` the softened distance,
//! `gap` that between their surfaces, and `θ` the sum of the radii over `s`. It is held to a
//! fraction of the field where it acts, so light cells are accepted at wide opening angles and
//! heavy ones at narrow (after Dehnen 2014, doi:10.1186/s40668-014-0001-7).

use super::cell::Cell;
use super::log2::{Log2, OCTAVE, log2, log2_each};
use super::params::Params;
use crate::math::lanes::{columns, greater, high_words, unzip};
use wide::{f64x2, i32x4};

/// The rounding of an `f32`, with a margin.
const ROUNDING: Log2 = -22 * OCTAVE;
/// A pair's field may be this many times the typical one without overflowing an `f32`.
const MAX_GAIN: Log2 = 90 * OCTAVE;

/// Two pairs of cells: three softened squares of lengths, and three masks.
struct Geometry {
    /// Between the centres.
    square: f64x2,
    /// Between the surfaces.
    gap: f64x2,
    span: f64x2,
    converges: f64x2,
    /// Whether any of their bodies may lie within `min_distance`.
    clamped: f64x2,
    wider: f64x2,
}

/// The outcome of testing a cell against four others. Each mask has a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Outcomes {
    pub accepted: u32,
    /// Those for which [`AcceptanceCriterion::accepts_exactly`] decides.
    pub needs_check: u32,
    /// Those that are to be halved if they are rejected, rather than the cell itself.
    pub splits: u32,
    /// Those where the wider of the pair is a leaf, and the other populous.
    pub unbalanced: u32,
    pub children: i32x4,
}

pub(super) struct AcceptanceCriterion {
    smoothing: f64,
    min_distance_squared: f64,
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
            clamp: if reach > 0.0 { reach.sqrt() } else { f64::NEG_INFINITY },
            tolerance: params.tolerance,
            budget: params.budget,
            order: params.order as Log2,
            dimensions: params.dimensions as Log2,
            max_p2p_bodies: 10 * terms as i32,
        }
    }

    /// Measures two `others` against `cell`.
    #[inline(always)]
    fn measure(&self, cell: &Cell, [a, b]: [&Cell; 2]) -> Geometry {
        let ([xy, zr], [a, b]) = (cell.sphere(), [a.sphere(), b.sphere()]);
        let [x, y] = unzip(a[0] - xy, b[0] - xy);
        let [z, excess] = unzip(a[1] - zr, b[1] - zr);
        let (distance_squared, radii) = (x * x + y * y + z * z, excess + 2.0 * cell.radius);
        let gap = distance_squared.sqrt() - radii;
        let clear = gap.fast_max(f64x2::ZERO);
        Geometry {
            square: distance_squared + self.smoothing,
            gap: clear * clear + self.smoothing,
            // Between unequal cells the wider one errs more than the sum of the radii suggests.
            span: radii * radii + (excess + excess) * excess,
            converges: (radii * radii).simd_lt(distance_squared + self.smoothing),
            clamped: gap.simd_lt(f64x2::splat(self.clamp)),
            wider: excess.simd_gt(f64x2::ZERO),
        }
    }

    #[inline(always)]
    pub fn test(&self, cell: &Cell, others: [&Cell; 4]) -> Outcomes {
        let low = self.measure(cell, [others[0], others[1]]);
        let high = self.measure(cell, [others[2], others[3]]);
        let square = log2_each([low.square, high.square]);
        let acceptance_fields = |at: usize| others[at].acceptance_fields();
        let [effective_strength, error_weight, children, counts] = columns([
            acceptance_fields(0),
            acceptance_fields(1),
            acceptance_fields(2),
            acceptance_fields(3),
        ]);
        let splat = i32x4::splat;
        let relative_strength = (effective_strength + splat(cell.error_weight))
            .max(error_weight + splat(cell.effective_strength));
        let angle = log2_each([low.span, high.span]) - square;
        // The logarithms are of squared lengths, so this is that of the squared error.
        let error = relative_strength + relative_strength - square - log2_each([low.gap, high.gap])
            + angle * splat(self.order);
        let accepted =
            high_words([low.converges, high.converges]) & error.simd_lt(splat(2 * self.budget));
        let rounding_matters =
            accepted & (relative_strength - square).simd_gt(splat(self.tolerance - ROUNDING));
        let wider = high_words([low.wider, high.wider]).to_bitmask();
        let leaves = children.simd_eq(i32x4::ZERO).to_bitmask();
        let populous = counts.simd_gt(splat(self.max_p2p_bodies)).to_bitmask();
        let all_if = |condition: bool| 15 * u32::from(condition);
        Outcomes {
            accepted: accepted.to_bitmask(),
            needs_check: (rounding_matters | high_words([low.clamped, high.clamped])).to_bitmask(),
            splits: !leaves & (wider | all_if(cell.is_leaf())),
            unbalanced: (all_if(cell.count as i32 > self.max_p2p_bodies) & leaves & wider)
                | (all_if(cell.is_leaf() & (cell.count > 1)) & populous & !wider),
            children,
        }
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
