//! The field of one pair force: it runs the planned solver, and holds it to the tolerance.

use super::audit::Sample;
use super::direct::{Direct, check_pairs};
use super::mesh::{FieldTable, Mesh, choose_layout};
use super::plan::Plan;
use super::{Particles, Settings, Solver, Tree};
use crate::bytes::{Reader, Writer, damaged};
use crate::error::{Error, Number, Result, resize};
use crate::math::Vector;
use bytemuck::{cast_slice, cast_slice_mut};
use glam::DVec3;

/// Up to this many sources, `auto` is exact.
const EXACT_SOURCES: usize = 256;

/// `Σ strength·d / s³` at every body, by whichever solver serves.
#[derive(Default)]
pub(crate) struct Field {
    plan: Plan,
    direct: Direct,
    tree: Tree,
    mesh: Mesh,
    /// The field at each body, unless the mesh has it.
    values: Vec<f64>,
}

impl Field {
    /// Refuses, at set-up, a solver that was asked for by name and cannot serve these bodies.
    pub fn check_solver(particles: &Particles, settings: &Settings) -> Result<()> {
        let Settings { kernel, solver, tolerance } = *settings;
        match solver {
            Solver::Direct => check_pairs(particles.len(), particles.sources()),
            Solver::Mesh
                if particles.len() > 0
                    && choose_layout(particles, &kernel, tolerance, false).is_none() =>
            {
                Err(too_sharp(kernel.smoothing()))
            }
            _ => Ok(()),
        }
    }

    /// A copy of the plan with no scratch space, on which reads run without changing the run.
    pub fn fork(&self) -> Self {
        let mut fork = Self::with_plan(&self.plan);
        fork.mesh.share_spectra(&self.mesh);
        fork
    }

    #[inline(never)]
    fn with_plan(plan: &Plan) -> Self {
        Self { plan: *plan, ..Self::default() }
    }

    /// The solver of the last evaluation; never `Auto`.
    pub fn solver(&self) -> Solver {
        self.plan.solver()
    }

    /// Evaluates the field, for [`Self::add_to`] to read.
    pub fn solve(&mut self, particles: &Particles, settings: &Settings) -> Result<()> {
        if is_exact(particles, settings) {
            if !self.plan.is_empty() {
                self.plan = Plan::default();
            }
            return self.run(particles, settings).map(drop);
        }
        let fresh = self.plan.update(particles);
        self.solve_within_tolerance(particles, settings, fresh)
    }

    /// Runs the plan. A solver that is new to these bodies must first pass an audit, and is
    /// tightened or changed until one does; after that the audit is spread over the evaluations.
    fn solve_within_tolerance(
        &mut self,
        particles: &Particles,
        settings: &Settings,
        mut unaudited: bool,
    ) -> Result<()> {
        let is_due = self.plan.is_due();
        let (mut choose, mut sample) = (is_due, None);
        loop {
            unaudited |= choose && self.plan.choose(particles, settings);
            choose = true;
            if !self.run(particles, settings)? {
                continue;
            }
            if self.solver() == Solver::Direct {
                return Ok(());
            }
            if !unaudited {
                // One evaluation does not wait for both a choice and a check.
                if !is_due {
                    self.continue_audit(particles, settings);
                }
                return Ok(());
            }
            let seed = self.plan.age;
            let sample = sample.get_or_insert_with(|| Sample::new(particles, settings, seed));
            let excess = sample.excess(settings.tolerance, &|index| self.at(particles, index));
            if excess <= 1.0 || !self.plan.correct(excess) {
                return Ok(());
            }
        }
    }

    /// Runs the planned solver once. Returns false if the mesh no longer fits the bodies.
    fn run(&mut self, particles: &Particles, settings: &Settings) -> Result<bool> {
        let (kernel, target) = (&settings.kernel, self.plan.target(settings.tolerance));
        let Self { direct, tree, mesh, values, .. } = self;
        let solver = self.plan.solver();
        if solver == Solver::Mesh {
            let is_new = self.plan.has_new_layout();
            let outliers = mesh.deposit(particles, &self.plan.layout)?;
            let is_usable = self.plan.allows(outliers) && mesh.solve(particles, kernel, target)?;
            if !is_usable {
                self.plan.reject_layout(is_new);
            }
            return Ok(is_usable);
        }
        resize(values, particles.positions.len(), 0.0)?;
        match solver {
            Solver::Direct => direct.field(particles, kernel, values)?,
            _ => tree.field(particles, kernel, target, values)?,
        }
        Ok(true)
    }

    fn continue_audit(&mut self, particles: &Particles, settings: &Settings) {
        let Plan { mut audit, cost, age, .. } = self.plan;
        let excess =
            audit.advance(particles, settings, (cost, age), &|index| self.at(particles, index));
        self.plan.audit = audit;
        if let Some(excess) = excess {
            self.plan.correct(excess);
        }
    }

    fn at(&self, particles: &Particles, index: usize) -> DVec3 {
        let (position, mut field) = (particles.position(index).to_array(), [0.0; 3]);
        let dimensions = particles.dimensions;
        self.add_flat(index * dimensions, &position[..dimensions], 1.0, &mut field[..dimensions]);
        field.into()
    }

    /// The field within the mesh, if that made it, for a loop that reads it by itself.
    pub fn table(&self) -> Option<FieldTable<'_>> {
        (self.solver() == Solver::Mesh).then(|| self.mesh.table())
    }

    /// Adds `scale` times the field at the bodies `first..`, which lie at `positions`, to `out`.
    #[inline]
    pub fn add_to<V: Vector>(&self, first: usize, positions: &[V], scale: f64, out: &mut [V]) {
        self.add_flat(first * V::DIM, cast_slice(positions), scale, cast_slice_mut(out));
    }

    #[inline(never)]
    fn add_flat(&self, start: usize, positions: &[f64], scale: f64, out: &mut [f64]) {
        if self.solver() == Solver::Mesh {
            return self.mesh.add_to(start / 2, cast_slice(positions), scale, cast_slice_mut(out));
        }
        for (out, &value) in out.iter_mut().zip(&self.values[start..]) {
            *out += value * scale;
        }
    }

    /// `Σ strength·strength·potential` over all pairs.
    pub fn potential(&mut self, particles: &Particles, settings: &Settings) -> Result<f64> {
        let kernel = &settings.kernel;
        if is_exact(particles, settings) {
            return self.direct.potential(particles, particles.len(), kernel);
        }
        let fresh = self.plan.update(particles);
        if fresh || self.solver() == Solver::Mesh {
            self.solve_within_tolerance(particles, settings, fresh)?;
        }
        let Self { direct, tree, mesh, .. } = self;
        let target = self.plan.target(settings.tolerance);
        match self.plan.solver() {
            Solver::Mesh => mesh.potential(particles, kernel, target),
            Solver::Direct => direct.potential(particles, particles.len(), kernel),
            _ => tree.potential(particles, kernel, target),
        }
    }

    #[cfg(test)]
    pub(super) fn has_single_mesh(&self) -> bool {
        self.solver() == Solver::Mesh && self.plan.layout.levels() == 0
    }

    /// Writes all that affects the next evaluation.
    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        writer.list(if self.plan.is_empty() { &[] } else { std::slice::from_ref(&self.plan) })
    }

    pub fn load(reader: &mut Reader) -> Result<Self> {
        let plan = reader.list::<Plan>()?.pop().unwrap_or_default();
        if !plan.is_valid() {
            return Err(damaged());
        }
        Ok(Self::with_plan(&plan))
    }
}

/// Whether the direct sum serves, with no plan to make.
fn is_exact(particles: &Particles, settings: &Settings) -> bool {
    let mut sources = particles.strengths.iter().filter(|&&strength| strength != 0.0);
    match settings.solver {
        Solver::Direct => true,
        Solver::Auto => particles.len() <= EXACT_SOURCES || sources.nth(EXACT_SOURCES).is_none(),
        Solver::Tree | Solver::Mesh => particles.len() == 0,
    }
}

#[cold]
fn too_sharp(softening: f64) -> Error {
    Error::invalid(format!(
        ": the solver \"mesh\" needs cells finer than the softening, {}, and these bodies would \
         take over a million of them; raise the softening or the tolerance, or use \"auto\"",
        Number(softening)
    ))
}
