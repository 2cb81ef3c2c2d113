//! Coulomb's force between every pair of charges.

use super::law::{BLOCK, Block, ForceInput, Law, Prepared};
use super::pair::{self, pair_force};
use crate::error::Result;
use crate::math::Vector;
use crate::nbody::Settings;

pair_force! {
    /// Like charges repel and unlike ones attract: a = −Σ k·qᵢ·qⱼ·d / (mᵢ·s³), with d and s as
    /// in `gravity`.
    Electric, "k, Coulomb's constant."
}

impl Law for Electric {
    fn check(&self, dimensions: usize) -> Result<()> {
        self.check_keys(dimensions)
    }

    fn pair_settings(&self) -> Option<Settings> {
        Some(self.settings())
    }

    fn prepare<V: Vector>(&self, input: &ForceInput<V>, prepared: &mut Prepared<V>) -> Result<()> {
        let Some(charges) = input.bodies.charges.values() else { return Ok(()) };
        pair::solve(input, charges, self.settings(), prepared)
    }

    fn accelerate<V: Vector>(&self, block: &Block<V>, prepared: &Prepared<V>, out: &mut [V]) {
        let (Some(field), Some(charges)) = (&prepared.field, block.bodies.charges.values()) else {
            return;
        };
        let fields = &mut [V::ZERO; BLOCK][..out.len()];
        field.add_to(block.first, block.positions, -self.constant, fields);
        for ((row, field), out) in block.rows().zip(fields).zip(out) {
            if charges[row] != 0.0 {
                *out += *field * (charges[row] / block.bodies.masses[row]);
            }
        }
    }

    fn potential<V: Vector>(&self, all: &Block<V>, prepared: &mut Prepared<V>) -> Result<f64> {
        let Some(charges) = all.bodies.charges.values() else { return Ok(0.0) };
        let particles = pair::particles(&ForceInput::now(all.bodies), charges);
        Ok(self.constant * pair::field(prepared).potential(&particles, &self.settings())?)
    }
}
