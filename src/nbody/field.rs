//! The field of one pair force: it runs the planned solver, and holds it to the tolerance.

use super::audit::Sample;
use super::direct::{Direct, check_pairs};
use super::mesh::{Layout, Mesh, Table};
use super::plan::Plan;
use super::{Cloud, Settings, Solver, Tree};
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
    pub fn admit(cloud: &Cloud, settings: &Settings) -> Result<()> {
        let Settings { kernel, solver, tolerance } = *settings;
        match solver {
            Solver::Direct => check_pairs(cloud.len(), cloud.sources()),
            Solver::Mesh
                if cloud.len() > 0 && Layout::choose(cloud, &kernel, tolerance).is_none() =>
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

    /// Evaluates the field, for [`Self::add_to`] to hand out.
    pub fn solve(&mut self, cloud: &Cloud, settings: &Settings) -> Result<()> {
        if is_exact(cloud, settings) {
            if !self.plan.is_empty() {
                self.plan = Plan::default();
            }
            return self.run(cloud, settings).map(drop);
        }
        let fresh = self.plan.follow(cloud);
        self.solve_within_tolerance(cloud, settings, fresh)
    }

    /// Runs the plan. A solver that is new to these bodies must first pass an audit, and is
    /// tightened or changed until one does; after that the audit is spread over the evaluations.
    fn solve_within_tolerance(
        &mut self,
        cloud: &Cloud,
        settings: &Settings,
        mut untried: bool,
    ) -> Result<()> {
        let (mut choose, mut sample) = (self.plan.is_due(), None);
        loop {
            untried |= choose && self.plan.choose(cloud, settings);
            choose = true;
            if !self.run(cloud, settings)? {
                continue;
            }
            if self.solver() == Solver::Direct {
                return Ok(());
            }
            if !untried {
                self.audit_a_little(cloud, settings);
                return Ok(());
            }
            let seed = self.plan.age;
            let sample = sample.get_or_insert_with(|| Sample::new(cloud, settings, seed));
            let excess = sample.excess(settings.tolerance, &|index| self.at(cloud, index));
            if excess <= 1.0 || !self.plan.correct(excess) {
                return Ok(());
            }
        }
    }

    /// Runs the planned solver once. Returns false if the bodies have outgrown the mesh.
    fn run(&mut self, cloud: &Cloud, settings: &Settings) -> Result<bool> {
        let (kernel, aim) = (&settings.kernel, self.plan.aim(settings.tolerance));
        let Self { direct, tree, mesh, values, .. } = self;
        let solver = self.plan.solver();
        if solver == Solver::Mesh {
            let is_new = self.plan.has_new_layout();
            let outsiders = mesh.deposit(cloud, &self.plan.layout)?;
            let serves = self.plan.allows(outsiders) && mesh.solve(cloud, kernel, aim)?;
            if !serves {
                self.plan.reject_layout(is_new);
            }
            return Ok(serves);
        }
        resize(values, cloud.positions.len(), 0.0)?;
        match solver {
            Solver::Direct => direct.field(cloud, kernel, values)?,
            _ => tree.field(cloud, kernel, aim, values)?,
        }
        Ok(true)
    }

    fn audit_a_little(&mut self, cloud: &Cloud, settings: &Settings) {
        let Plan { mut audit, cost, age, .. } = self.plan;
        let verdict = audit.advance(cloud, settings, (cost, age), &|index| self.at(cloud, index));
        self.plan.audit = audit;
        if let Some(excess) = verdict {
            self.plan.correct(excess);
        }
    }

    fn at(&self, cloud: &Cloud, index: usize) -> DVec3 {
        let (position, mut field) = (cloud.position(index).to_array(), [0.0; 3]);
        let dimensions = cloud.dimensions;
        self.add_flat(index * dimensions, &position[..dimensions], 1.0, &mut field[..dimensions]);
        field.into()
    }

    /// The field within the mesh, if that made it, for a loop that reads it by itself.
    pub fn table(&self) -> Option<Table<'_>> {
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

    /// `Σ strength·strength·depth` over all pairs.
    pub fn potential(&mut self, cloud: &Cloud, settings: &Settings) -> Result<f64> {
        let kernel = &settings.kernel;
        if is_exact(cloud, settings) {
            return self.direct.potential(cloud, cloud.len(), kernel);
        }
        let fresh = self.plan.follow(cloud);
        if fresh || self.solver() == Solver::Mesh {
            self.solve_within_tolerance(cloud, settings, fresh)?;
        }
        let Self { direct, tree, mesh, .. } = self;
        let aim = self.plan.aim(settings.tolerance);
        match self.plan.solver() {
            Solver::Mesh => mesh.potential(cloud, kernel, aim),
            Solver::Direct => direct.potential(cloud, cloud.len(), kernel),
            _ => tree.potential(cloud, kernel, aim),
        }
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
fn is_exact(cloud: &Cloud, settings: &Settings) -> bool {
    let mut sources = cloud.strengths.iter().filter(|&&strength| strength != 0.0);
    match settings.solver {
        Solver::Direct => true,
        Solver::Auto => cloud.len() <= EXACT_SOURCES || sources.nth(EXACT_SOURCES).is_none(),
        Solver::Tree | Solver::Mesh => cloud.len() == 0,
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
