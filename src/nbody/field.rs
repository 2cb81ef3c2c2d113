//! One pair force's sum, by whichever solver suits it.

use super::{Cloud, Kernel};
use crate::bytes::{Reader, Writer};
use crate::error::{Result, resize};
use crate::math::Vector;

/// A way to sum the inverse-square law over all pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(all(feature = "schema", not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Solver {
    /// The cheapest of the others that keeps the tolerance.
    #[default]
    Auto,
    /// Every pair, exactly.
    Direct,
    /// Cells of bodies act on each other.
    Tree,
    /// A convolution on a grid, for softened forces in 2D.
    Mesh,
}

/// What the user asked of the sum.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Settings {
    pub kernel: Kernel,
    pub solver: Solver,
    pub tolerance: f64,
}

impl Settings {
    pub fn check(&self, _dimensions: usize) -> Result<()> {
        Ok(())
    }
}

/// The field of a cloud at each of its bodies.
#[derive(Default)]
pub(crate) struct Field<V: Vector> {
    sums: Vec<V>,
}

impl<V: Vector> Field<V> {
    pub fn admit(_cloud: &Cloud<V>, _settings: &Settings) -> Result<()> {
        Ok(())
    }

    pub fn solve(&mut self, cloud: &Cloud<V>, settings: &Settings) -> Result<()> {
        self.sums.clear();
        resize(&mut self.sums, cloud.len(), V::ZERO)?;
        for i in 0..cloud.len() {
            for j in 0..i {
                let offset = cloud.position(j) - cloud.position(i);
                let pull = offset * settings.kernel.inverse_cube(offset.length_squared());
                self.sums[i] += pull * cloud.strengths[j];
                self.sums[j] -= pull * cloud.strengths[i];
            }
        }
        Ok(())
    }

    pub fn add_to(&self, first: usize, _positions: &[V], scale: f64, out: &mut [V]) {
        out.iter_mut().zip(&self.sums[first..]).for_each(|(out, &sum)| *out += sum * scale);
    }

    pub fn potential(&mut self, cloud: &Cloud<V>, settings: &Settings) -> Result<f64> {
        let mut sum = 0.0;
        for i in 0..cloud.len() {
            for j in 0..i {
                let depth =
                    settings.kernel.depth((cloud.position(j) - cloud.position(i)).length_squared());
                sum += cloud.strengths[i] * cloud.strengths[j] * depth;
            }
        }
        Ok(sum)
    }

    pub fn fork(&self) -> Self {
        Self::default()
    }

    pub fn solver(&self) -> Solver {
        Solver::Direct
    }

    pub fn save(&self, _writer: &mut Writer) -> Result<()> {
        Ok(())
    }

    pub fn load(_reader: &mut Reader) -> Result<Self> {
        Ok(Self::default())
    }
}
