//! What one call asks for, and the settings that follow from it.

use super::log2::{Log2, log2};
use crate::nbody::Kernel;

/// Below this, the rounding of `f32` is the error, and no setting helps.
const FINEST: f64 = 1e-6;

/// The most bodies in a leaf, at any tolerance.
pub(super) const MAX_LEAF: usize = 64;

/// The settings for the tolerances from one of them up. They were fitted to the hardest of many
/// kinds of scene; `benches/suites/tree.mjs` shows the error that they give.
struct Tier {
    from: f64,
    order: usize,
    leaf: usize,
    /// The estimated error that one pair of cells may make, in tolerances. Estimates are of the
    /// worst body, and so well above the typical error.
    allowance: f64,
    /// The time that a body takes, in pairs of the direct sum.
    cost: f64,
}

const fn tier(from: f64, order: usize, leaf: usize, allowance: f64, cost: f64) -> Tier {
    Tier { from, order, leaf, allowance, cost }
}

/// For 2D, and for 3D.
static TIERS: [&[Tier]; 2] = [
    &[
        tier(3e-3, 4, 24, 34.0, 180.0),
        tier(2e-4, 6, 32, 28.0, 270.0),
        tier(1e-5, 8, 40, 34.0, 440.0),
        tier(FINEST, 9, 40, 8.0, 700.0),
    ],
    &[
        tier(3e-3, 4, 20, 27.0, 400.0),
        tier(5e-4, 5, 24, 15.0, 900.0),
        tier(5e-5, 6, 32, 24.0, 2000.0),
        tier(8e-6, 8, 48, 48.0, 4500.0),
        tier(FINEST, 9, 48, 14.0, 9000.0),
    ],
];

/// The tier for a tolerance, and by how much its allowance may be raised.
fn choose(dimensions: usize, tolerance: f64) -> (&'static Tier, f64) {
    let tiers = TIERS[dimensions - 2];
    let tier = tiers.iter().find(|tier| tolerance >= tier.from).unwrap_or(&tiers[tiers.len() - 1]);
    // A looser tolerance needs fewer pairs, so each may take a larger share of it.
    (tier, (tolerance / tier.from).sqrt().clamp(1.0, 1.5))
}

/// The time that a source takes, in pairs of the direct sum.
pub(super) fn cost(dimensions: usize, tolerance: f64) -> f64 {
    let (tier, looseness) = choose(dimensions, tolerance);
    tier.cost / looseness
}

pub(super) struct Params {
    pub dimensions: usize,
    pub kernel: Kernel,
    /// The square of the softening, kept above 0 so that its reciprocal is finite.
    pub smoothing: f64,
    pub wants_energy: bool,
    pub order: usize,
    /// The most bodies in a leaf, a multiple of 4.
    pub leaf: usize,
    pub tolerance: Log2,
    /// The estimated error that one pair of cells may make, relative to the field.
    pub budget: Log2,
    /// The first moment after the monopole that can be other than 0.
    pub first_moment: usize,
}

impl Params {
    /// The settings for strengths of one sign, which have no dipole about their centre.
    pub fn new(dimensions: usize, kernel: &Kernel, tolerance: f64) -> Self {
        let tolerance = tolerance.clamp(FINEST, 0.05);
        let (tier, looseness) = choose(dimensions, tolerance);
        Self {
            dimensions,
            kernel: *kernel,
            smoothing: kernel.softening_squared + 1e-200,
            wants_energy: false,
            order: tier.order,
            leaf: tier.leaf,
            tolerance: log2(tolerance),
            budget: log2(tolerance * tier.allowance * looseness),
            first_moment: 1 + dimensions,
        }
    }

    /// Allows for charges of both signs. Their field is noise, to which far cells add as much as
    /// near ones, and no moment of a round cell is small.
    pub fn mix_signs(&mut self) {
        self.first_moment = 1;
        self.budget -= log2(if self.dimensions == 2 { 3.3 } else { 5.0 });
    }
}
