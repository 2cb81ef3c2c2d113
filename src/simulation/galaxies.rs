//! Reading and changing galaxies. Their index is their order in the scene: first those of its
//! list `galaxies`, and then its populations.

use super::Simulation;
use crate::error::Result;
use crate::galaxy::{GalaxyChanges, GalaxyState, RotationCurve, RotationCurveOptions};
use crate::math::Vector;

impl<V: Vector> Simulation<V> {
    /// Each galaxy's centre, velocity and normal.
    pub fn galaxies(&self) -> Result<Vec<GalaxyState<V>>> {
        self.galaxies.states(&self.bodies, &self.forces)
    }

    /// Changes a galaxy: stops or resumes the rebirth of its stars.
    pub fn set_galaxy(&mut self, index: usize, changes: &GalaxyChanges) -> Result<()> {
        self.galaxies.change(index, changes)
    }

    /// A galaxy's rotation curve.
    ///
    /// ```
    /// use starwheel::{PresetOptions, RotationCurveOptions, Simulation2};
    ///
    /// let sim = Simulation2::preset("galaxy", &PresetOptions::new().count(5_000))?;
    /// let curve = sim.rotation_curve(0, &RotationCurveOptions::new())?;
    /// // In the outer disc the stars move much faster than their own gravity explains.
    /// assert!(curve.measured[20] > 1.4 * curve.disc[20]);
    /// # Ok::<(), starwheel::Error>(())
    /// ```
    pub fn rotation_curve(
        &self,
        index: usize,
        options: &RotationCurveOptions,
    ) -> Result<RotationCurve> {
        self.galaxies.rotation_curve(index, options, &self.bodies, &self.forces)
    }
}
