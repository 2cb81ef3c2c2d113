//! Constraints that give a little, as a damped spring does.

use super::Kick;

/// A spring on the mass that a constraint moves.
#[derive(Clone, Copy)]
pub(super) struct Spring {
    /// In radians per sub-step.
    omega: f32,
    damping_ratio: f32,
}

/// As stiff as one pass in each sub-step can keep stable in a deep pile.
pub(super) const CONTACT: Spring = Spring { omega: 0.9, damping_ratio: 10.0 };
/// Stiffer, so that a pile does not press its lowest bodies into the floor.
pub(super) const FIXED_CONTACT: Spring = Spring { omega: 1.8, damping_ratio: 10.0 };
/// The joints of a mechanism that has too many loops to be solved directly.
pub(super) const JOINT: Spring = Spring { omega: 1.8, damping_ratio: 2.0 };

/// The terms of one implicit step of a [`Spring`]. A constraint with error `C`, rate `v`, mass `m`
/// and impulse `P` changes that impulse by `−mass_scale·m·(v + bias_rate·C) − impulse_scale·P`.
#[derive(Clone, Copy)]
pub(super) struct Softness {
    pub bias_rate: f32,
    pub mass_scale: f32,
    pub impulse_scale: f32,
}

impl Spring {
    /// Follows from P = −τ·m·(ω²·(C + v) + 2ζω·v), for a kick of duration τ and a drift of 1.
    pub fn softness(self, kick: Kick) -> Softness {
        let spread = 2.0 * self.damping_ratio + self.omega;
        let impulse_scale = 1.0 / (1.0 + kick.duration * self.omega * spread);
        Softness { bias_rate: self.omega / spread, mass_scale: 1.0 - impulse_scale, impulse_scale }
    }
}

/// The share of its size that a box sinks by, where `load` is the force on it over its mass and its
/// size. Each of its two corners moves about a fifth of its mass.
pub(in crate::rigid) fn contact_sink(load: f64, substep: f64) -> f64 {
    load * substep * substep / (0.4 * f64::from(CONTACT.omega * CONTACT.omega))
}
