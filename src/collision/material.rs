//! Restitution and friction.

use super::rules::CombineRule;
use crate::bodies::Material;
use crate::geometry::lanes::exact_min;

/// How two surfaces behave together.
#[derive(Clone, Copy)]
pub(super) struct PairMaterial {
    pub restitution: f64,
    pub friction: f64,
}

impl PairMaterial {
    /// Restitution by `rule`, and the geometric mean of friction. `self` is for unset values.
    #[inline]
    pub fn combine(self, a: &Material, b: &Material, rule: CombineRule) -> Self {
        let [friction_a, friction_b] = [a, b].map(|side| side.friction.unwrap_or(self.friction));
        let [restitution_a, restitution_b] =
            [a, b].map(|side| side.restitution.unwrap_or(self.restitution));
        let friction =
            if friction_a == friction_b { friction_a } else { (friction_a * friction_b).sqrt() };
        Self { restitution: rule.apply(restitution_a, restitution_b), friction }
    }

    /// The closing speed up to which a contact rests, if a step presses it by the speed `pressed`.
    ///
    /// A rebound would be over within a few steps. Resting loses the energy of closing, so nearly
    /// elastic surfaces go on to much shorter hops.
    #[inline]
    pub fn resting_speed(self, pressed: f64) -> f64 {
        pressed * exact_min(0.125 + 20.0 * (1.0 - self.restitution), 2.0)
    }
}
