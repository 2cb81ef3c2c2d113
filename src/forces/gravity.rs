//! Newton's gravity between every pair of bodies.

use super::law::{Block, ForceInput, Law, Prepared};
use super::pair::{self, pair_force};
use crate::error::Result;
use crate::math::Vector;
use crate::nbody::Settings;

pair_force! {
    /// Every body attracts every other: a = Σ G·mⱼ·d / s³, where d leads to body j and
    /// s² = max(|d|² + softening², minDistance²).
    Gravity, "G, the constant of gravitation."
}

impl Law for Gravity {
    fn check(&self, dimensions: usize) -> Result<()> {
        self.check_keys(dimensions)
    }

    fn pair_settings(&self) -> Option<Settings> {
        Some(self.settings())
    }

    fn prepare<V: Vector>(&self, input: &ForceInput<V>, prepared: &mut Prepared<V>) -> Result<()> {
        pair::solve(input, &input.bodies.masses, self.settings(), prepared)
    }

    fn accelerate<V: Vector>(&self, block: &Block<V>, prepared: &Prepared<V>, out: &mut [V]) {
        if let Some(field) = &prepared.field {
            field.add_to(block.first, block.positions, self.constant, out);
        }
    }

    fn potential<V: Vector>(&self, all: &Block<V>, prepared: &mut Prepared<V>) -> Result<f64> {
        let particles = pair::particles(&ForceInput::now(all.bodies), &all.bodies.masses);
        Ok(-self.constant * pair::field(prepared).potential(&particles, &self.settings())?)
    }
}
