//! What the user asks of a sum over all pairs.

use super::Kernel;
use crate::error::{Error, Result};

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
    /// Refuses a mesh that could serve no bodies at all.
    pub fn check(&self, dimensions: usize) -> Result<()> {
        let problem = match self.solver {
            Solver::Mesh if dimensions != 2 => "cannot be \"mesh\" in 3D; use \"auto\" or \"tree\"",
            Solver::Mesh if self.kernel.smoothing() == 0.0 => {
                "cannot be \"mesh\" with no softening; add some, or use \"auto\" or \"tree\""
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(problem).at("solver"))
    }
}
