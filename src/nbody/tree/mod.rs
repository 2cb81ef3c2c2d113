//! The tree solver: a mutual cell-to-cell method, linear in the number of bodies.
//!
//! [`Workspace::prepare`] and [`Workspace::field`] read as the algorithm. A 2D scene is a flat 3D
//! one whose series have fewer terms.

mod balance;
mod build;
mod cell;
mod criterion;
mod expansions;
mod far;
mod job;
mod lanes;
mod level;
mod near;
mod point;
mod rows;
mod scratch;
mod sieve;
mod store;
mod survey;
mod terms;
mod walk;

use super::{Cloud, Kernel};
use crate::error::{Result, reserve};
use balance::Balance;
use build::Builder;
use cell::{Cell, SOURCES, Summary, TRACERS};
use expansions::Expansions;
use job::Job;
use point::Point;
use survey::Survey;
use terms::Terms;
use walk::{Ground, Walk};

/// The tree solver. It keeps only scratch memory: a result depends on the cloud alone.
#[derive(Default)]
pub(crate) struct Tree {
    workspace: Option<Box<Workspace>>,
}

impl Tree {
    /// The time that [`Self::field`] takes, in pairs of the direct sum.
    pub fn cost(dimensions: usize, count: usize, sources: usize, tolerance: f64) -> f64 {
        let each = job::cost(dimensions, tolerance);
        each * (sources as f64 + 0.5 * (count - sources) as f64)
    }

    /// Overwrites `out` with the field at each body, to `tolerance`.
    pub fn field(
        &mut self,
        cloud: &Cloud,
        kernel: &Kernel,
        tolerance: f64,
        out: &mut [f64],
    ) -> Result<()> {
        let workspace = self.take_in(cloud)?;
        let balance = workspace.field(Job::new(cloud.dimensions, kernel, tolerance))?;
        let correction = balance.correction();
        for (index, &field) in workspace.builder.order().zip(&workspace.field) {
            cloud.write(out, index, (field - correction * field.strength()).vector());
        }
        Ok(())
    }

    /// The sum over pairs of their strengths times the kernel's depth.
    pub fn potential(&mut self, cloud: &Cloud, kernel: &Kernel, tolerance: f64) -> Result<f64> {
        self.take_in(cloud)?
            .energy(Job { wants_energy: true, ..Job::new(cloud.dimensions, kernel, tolerance) })
    }

    /// Copies the cloud into the workspace.
    fn take_in(&mut self, cloud: &Cloud) -> Result<&mut Workspace> {
        let workspace = self.workspace.get_or_insert_default();
        let point = |(index, &strength)| Point::new(cloud.position(index), strength);
        workspace.field.clear();
        reserve(&mut workspace.field, cloud.len())?;
        workspace.field.extend(cloud.strengths.iter().enumerate().map(point));
        Ok(workspace)
    }
}

#[derive(Default)]
struct Workspace {
    /// The cloud on the way in, and the field at each sorted body on the way out.
    field: Vec<Point>,
    /// The bodies in the tree's order.
    bodies: Vec<Point>,
    cells: Vec<Cell>,
    summaries: Vec<Summary>,
    builder: Builder,
    survey: Survey,
    expansions: Expansions,
    walk: Walk,
}

impl Workspace {
    fn field(&mut self, mut job: Job) -> Result<Balance> {
        self.prepare(&mut job)?;
        // The walk may add leaves of single bodies, which have no parent to inherit from.
        let (cells, leaves) = (self.cells.len(), self.builder.leaves.len());
        self.walk(&job)?;
        self.expansions.descend(&self.cells[..cells]);
        let balance = self.hand_out(leaves);
        for twins in &self.builder.twins {
            let shared = self.field[twins.start];
            self.field[twins.clone()].fill(shared);
        }
        Ok(balance)
    }

    fn energy(&mut self, mut job: Job) -> Result<f64> {
        let among_twins = self.prepare(&mut job)? * job.kernel.depth(0.0);
        Ok(among_twins + self.walk(&job)?)
    }

    /// Builds the tree and all that a walk reads. Returns what [`Self::merge_twins`] does.
    fn prepare(&mut self, job: &mut Job) -> Result<f64> {
        self.builder.build(&self.field, job.dimensions, job.leaf, &mut self.cells)?;
        self.bodies.clear();
        reserve(&mut self.bodies, self.field.len())?;
        self.bodies.extend(self.builder.order().map(|index| self.field[index]));
        self.field.fill(Point::default());
        let twin_products = self.merge_twins();
        cell::measure(&mut self.cells, &self.builder.leaves, &mut self.summaries, &self.bodies)?;
        if self.summaries[SOURCES].net.abs() != self.summaries[SOURCES].weight {
            job.mix_signs();
        }
        self.survey.run(job, &mut self.cells, &mut self.summaries, &self.bodies)?;
        let terms = &mut self.expansions.terms;
        if (terms.dimensions, terms.order) != (job.dimensions, job.order) {
            *terms = Terms::new(job.dimensions, job.order);
        }
        let (leaves, tracers) = (&self.builder.leaves, self.cells[TRACERS].start);
        let sources = leaves.partition_point(|&leaf| self.cells[leaf as usize].start < tracers);
        self.expansions.ascend(&self.cells, &leaves[..sources], &self.bodies)?;
        Ok(twin_products)
    }

    /// Gives the first body of each run of twins the strength of all. Returns the sum over their
    /// pairs of the product of the strengths.
    fn merge_twins(&mut self) -> f64 {
        let mut products = 0.0;
        for twins in &self.builder.twins {
            let mut total = 0.0;
            for twin in &self.bodies[twins.clone()] {
                products += total * twin.strength();
                total += twin.strength();
            }
            let position = self.bodies[twins.start].vector();
            self.bodies[twins.clone()].fill(Point::new(position, 0.0));
            self.bodies[twins.start] = Point::new(position, total);
        }
        products
    }

    fn walk(&mut self, job: &Job) -> Result<f64> {
        let Self { cells, expansions, bodies, field, walk, .. } = self;
        if self.summaries[SOURCES].weight == 0.0 {
            return Ok(0.0);
        }
        walk.run(&mut Ground {
            job,
            cells,
            leaves: &mut self.builder.leaves,
            expansions,
            bodies,
            field,
        })
    }

    /// Adds the far field to the bodies. The first `built` leaves hold each body once, so those
    /// are done last, and each run of them is weighed while it is in the cache.
    fn hand_out(&mut self, built: usize) -> Balance {
        let Self { cells, expansions, bodies, field, .. } = self;
        let (leaves, singles) = self.builder.leaves.split_at(built);
        expansions.hand_out(cells, singles, bodies, field);
        let mut balance = Balance::new(self.summaries[SOURCES].weight, self.survey.floor);
        for run in leaves.chunks(32) {
            expansions.hand_out(cells, run, bodies, field);
            let range = cells[run[0] as usize].bodies().start
                ..cells[run[run.len() - 1] as usize].bodies().end;
            balance.weigh(&bodies[range.clone()], &mut field[range]);
        }
        balance
    }
}
