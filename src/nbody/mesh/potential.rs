//! The potential energy of the bodies on a mesh.

use super::convolution::Convolution;
use super::layout::Layout;
use super::locator::Locator;
use super::stencil::{Response, response, smoothing_radius};
use crate::error::Result;
use crate::nbody::{Kernel, Particles};
use glam::DVec2;

/// The potential, split among the levels as the force is. It is the second component of each part.
pub(super) struct PotentialKernel {
    pub coarsest: Convolution,
    /// What each level below has beyond the next, the finest first.
    pub finer: Vec<Response>,
    /// The potential at a unit node itself, at its neighbour along x and along y, and across the cell.
    nearby: [f32; 4],
}

/// The potential whose gradient is the force that `level` stands for, at an offset in its cells,
/// scaled to about 1 at 0.
fn smoothed_potential(kernel: &Kernel, level: usize, offset: DVec2) -> DVec2 {
    let inner = (offset * f64::from(1 << level)).length_squared();
    let edge = smoothing_radius(level) * smoothing_radius(level);
    let soft = edge + kernel.softening_squared;
    let potential = if inner < edge && soft > kernel.min_distance_squared {
        let t = (edge - inner) / soft;
        kernel.potential(edge) * (1.0 + t * (0.5 + t * (0.375 + t * (0.3125 + t * 0.273_437_5))))
    } else {
        kernel.potential(inner)
    };
    DVec2::Y * (potential * kernel.smoothing())
}

impl PotentialKernel {
    /// `kernel` has its lengths in the finest cells.
    pub fn new(layout: &Layout, kernel: &Kernel) -> Result<Self> {
        let (levels, law) = (layout.levels(), |level, d| smoothed_potential(kernel, level, d));
        let coarsest = Convolution::new(layout.shape(), levels, &|d| law(levels, d))?;
        let mut finer = Vec::new();
        for level in 0..levels {
            finer.push(response(level, &|d| law(level, d) - law(level + 1, d * 0.5))?);
        }
        let [own, above, ..] = response(0, &|d| law(0, d))?;
        Ok(Self { coarsest, finer, nearby: [own[0][1], own[1][1], above[0][1], above[1][1]] })
    }

    /// The self-energy of the bodies on the mesh, which belongs to no pair.
    pub fn self_energy(&self, particles: &Particles, layout: &Layout) -> f64 {
        let (locator, mut total) = (Locator::new(layout), 0.0);
        let [own, along_x, along_y, across] = self.nearby;
        for (index, strength) in particles.strengths.iter().enumerate() {
            let coords = locator.find([bytemuck::cast(particles.position(index).truncate()); 4]);
            // The chance that two draws from the body's cloud differ along each axis.
            let fractions = coords.fractions[0];
            let [x, y, ..] = (2.0 * fractions * (1.0 - fractions)).to_array();
            let (level, raised) = (own + (along_x - own) * x, along_y + (across - along_y) * x);
            let strength = if coords.slots[0] == 0 { 0.0 } else { strength / layout.unit };
            total += strength * strength * f64::from(level + (raised - level) * y);
        }
        total
    }
}
