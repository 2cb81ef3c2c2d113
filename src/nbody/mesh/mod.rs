//! The particle-mesh (PM) solver, for softened scenes in 2D: deposit the bodies on nodes by cloud
//! in cell, convolve the nodes with the force law by FFT, and interpolate the field back.
//!
//! It convolves with the softened 1/r² force itself. A 2D Poisson solve would give 1/r instead.
//! A wide mesh has several levels, and only the coarsest takes the FFT.

mod convolution;
mod cost;
mod deposit;
mod fft;
mod gather;
mod layout;
mod locator;
mod marks;
mod multilevel;
mod outside;
mod placement;
mod potential;
mod stencil;

pub(crate) use gather::FieldTable;
pub(super) use layout::Layout;
pub(crate) use locator::{BATCH, CellCoords};
pub(super) use placement::choose_layout;

use super::{Kernel, Particles};
use crate::error::{Result, resize};
use convolution::{Convolution, Scratch};
use deposit::Deposit;
use glam::DVec2;
use locator::{FIRST_SLOT, Locator};
use multilevel::Multilevel;
use outside::Outside;
use potential::PotentialKernel;
use std::sync::{Arc, OnceLock};
use stencil::{Stencil, smoothed_force};
use wide::f32x4;

/// The spectra for one shape, cell and kernel. They are costly and never change, so copies of a
/// mesh share them.
struct Spectra {
    shape: [usize; 2],
    /// The kernel with lengths in the finest cells.
    kernel: Kernel,
    force: Convolution,
    /// One for each level below the coarsest, the finest first.
    stencils: Vec<Stencil>,
    /// Most runs never ask for it.
    potential_kernel: OnceLock<PotentialKernel>,
}

/// The nodes and their scratch space. Nothing in it outlives an evaluation but as a cache.
#[derive(Default)]
pub(super) struct Mesh {
    layout: Layout,
    locator: Locator,
    spectra: Option<Arc<Spectra>>,
    /// By slot: first the moments of each cell, and then the table of the field. They share one
    /// buffer so that only one of them has to stay in cache.
    cells: Vec<f32x4>,
    /// The strength on each node of the coarsest level.
    density: Vec<f32>,
    /// The field on those nodes, in multiples of `field_unit`.
    field: Vec<[f32; 2]>,
    field_unit: f64,
    deposit: Deposit,
    finer: Multilevel,
    scratch: Scratch,
    outside: Outside,
}

impl Mesh {
    pub fn share_spectra(&mut self, other: &Self) {
        self.spectra.clone_from(&other.spectra);
    }

    /// Puts the bodies on the nodes of `layout`, and returns how many lie outside.
    pub fn deposit(&mut self, particles: &Particles, layout: &Layout) -> Result<usize> {
        debug_assert!(particles.dimensions == 2 && layout.is_valid());
        let [width, height] = layout.shape();
        let slots = FIRST_SLOT + layout.finest_nodes();
        if width * height > self.density.capacity() || slots > self.cells.capacity() {
            // Growing each buffer in turn would double it, and leave its old place unused.
            *self = Self {
                spectra: self.spectra.take().filter(|s| s.shape == [width, height]),
                ..Self::default()
            };
        }
        (self.layout, self.locator) = (*layout, Locator::new(layout));
        resize(&mut self.density, width * height, 0.0)?;
        let Self { locator, cells, density, finer, .. } = self;
        let (outliers, factor) =
            (&mut self.outside.indices, deposit::moment_factor(particles, layout.unit));
        if layout.levels() == 0 {
            finer.forget();
            resize(cells, slots, f32x4::ZERO)?;
            self.deposit.run(particles, locator, layout.unit, cells, outliers)?;
            deposit::moments_to_nodes(&cells[FIRST_SLOT..], layout.shape(), factor, density);
        } else {
            finer.reset(layout, cells)?;
            outliers.clear();
            let (rows, marks) = (0..particles.len(), Some(&mut finer.marks));
            deposit::deposit(particles, rows, locator, layout.unit, cells, outliers, marks)?;
            finer.restrict(&cells[FIRST_SLOT..], factor, density)?;
        }
        Ok(self.outside.indices.len())
    }

    /// Finds the field of what was deposited. It returns false if the strengths have so outgrown
    /// the layout's unit that the field does not fit an `f32`.
    pub fn solve(&mut self, particles: &Particles, kernel: &Kernel, target: f64) -> Result<bool> {
        let (spectra, layout) = (self.spectra(kernel)?, self.layout);
        let smoothing = kernel.smoothing();
        resize(&mut self.field, self.density.len(), [0.0; 2])?;
        let nodes = &mut self.field;
        spectra.force.apply(&self.density, &mut self.scratch, nodes)?;
        self.field_unit =
            layout.unit * (layout.finest_cell() / smoothing) / (smoothing * smoothing);
        if !self.outside.indices.is_empty() {
            self.outside.collect(particles, &layout, &self.density, target)?;
            self.outside.solve(kernel, target)?;
            self.outside.add_to_nodes(&layout, self.field_unit, nodes);
        }
        self.cells[0] = f32x4::ZERO;
        let table = &mut self.cells[FIRST_SLOT..];
        Ok(match layout.levels() {
            0 => gather::tabulate(nodes, layout.shape(), table),
            _ => self.finer.tabulate(&spectra.stencils, nodes, table),
        })
    }

    /// The field that was found, but for that at the bodies outside.
    pub fn table(&self) -> FieldTable<'_> {
        let reach = self.layout.reach();
        FieldTable { locator: &self.locator, slots: &self.cells, unit: self.field_unit, reach }
    }

    /// Adds `scale` times the field at the bodies `first..`, which lie at `positions`, to `out`.
    pub fn add_to(&self, first: usize, positions: &[DVec2], scale: f64, out: &mut [DVec2]) {
        self.table().add_to(positions, scale, out);
        self.outside.add_to(first, scale, out);
    }

    /// Σ strength · strength · potential over all pairs of what was deposited.
    pub fn potential(
        &mut self,
        particles: &Particles,
        kernel: &Kernel,
        target: f64,
    ) -> Result<f64> {
        let (spectra, layout) = (self.spectra(kernel)?, self.layout);
        resize(&mut self.field, self.density.len(), [0.0; 2])?;
        let potential_kernel = match spectra.potential_kernel.get() {
            Some(potential_kernel) => potential_kernel,
            None => {
                let potential_kernel = PotentialKernel::new(&layout, &spectra.kernel)?;
                spectra.potential_kernel.get_or_init(|| potential_kernel)
            }
        };
        potential_kernel.coarsest.apply(&self.density, &mut self.scratch, &mut self.field)?;
        let terms = self.density.iter().zip(&self.field);
        let coarsest: f64 =
            terms.map(|(&node, potential)| f64::from(node) * f64::from(potential[1])).sum();
        let all = coarsest + self.finer.energy(&potential_kernel.finer);
        let pairs = 0.5 * (all - potential_kernel.self_energy(particles, &layout));
        let mut total = pairs * layout.unit * (layout.unit / kernel.smoothing());
        if !self.outside.indices.is_empty() {
            self.outside.collect(particles, &layout, &self.density, target)?;
            total += self.outside.potential(kernel, target)?;
        }
        Ok(total)
    }

    fn spectra(&mut self, kernel: &Kernel) -> Result<Arc<Spectra>> {
        let (shape, levels) = (self.layout.shape(), self.layout.levels());
        let area = self.layout.finest_cell() * self.layout.finest_cell();
        let kernel = Kernel {
            softening_squared: kernel.softening_squared / area,
            min_distance_squared: kernel.min_distance_squared / area,
        };
        let serves = |s: &Spectra| (s.shape, s.stencils.len(), s.kernel) == (shape, levels, kernel);
        let spectra = match self.spectra.take().filter(|spectra| serves(spectra)) {
            Some(spectra) => spectra,
            None => {
                let law = |offset: DVec2| smoothed_force(&kernel, levels, offset);
                let (force, mut stencils) = (Convolution::new(shape, levels, &law)?, Vec::new());
                for level in 0..levels {
                    stencils.push(Stencil::new(&kernel, level)?);
                }
                let potential_kernel = OnceLock::new();
                Arc::new(Spectra { shape, kernel, force, stencils, potential_kernel })
            }
        };
        Ok(self.spectra.insert(spectra).clone())
    }
}
