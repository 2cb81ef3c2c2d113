//! The tree solver: a fast multipole method (FMM) with mutual cell-to-cell interactions (Dehnen
//! 2002, astro-ph/0202512), linear in the number of bodies.
//!
//! An evaluation builds the tree, forms the multipoles in an upward pass (P2M, M2M), traverses
//! pairs of cells (M2L, P2P), and evaluates the local expansions in a downward pass (L2L, L2P).
//! [`Workspace::prepare`] and [`Workspace::field`] list these phases. A 2D scene is a flat 3D one
//! whose expansions have fewer terms.

mod acceptance;
mod build;
mod cell;
mod expansions;
mod field_estimate;
mod interaction_lists;
mod lanes;
mod log2;
mod m2l;
mod net_force;
mod p2p;
mod p2p_kernel;
mod params;
mod point;
mod scratch;
mod store;
mod terms;
mod traversal;

use super::{Kernel, Particles};
use crate::error::{Result, reserve};
use build::Builder;
use cell::{Cell, SOURCES, Summary, TRACERS};
use expansions::Expansions;
use field_estimate::FieldEstimate;
use net_force::NetForce;
use params::Params;
use point::Point;
use terms::Terms;
use traversal::{Traversal, TreeState};

/// The tree solver. It keeps only scratch memory: a result depends on the bodies alone.
#[derive(Default)]
pub(crate) struct Tree {
    workspace: Option<Box<Workspace>>,
}

impl Tree {
    /// The time that [`Self::field`] takes, in pairs of the direct sum.
    pub fn cost(dimensions: usize, count: usize, sources: usize, tolerance: f64) -> f64 {
        let each = params::cost(dimensions, tolerance);
        each * (sources as f64 + 0.5 * (count - sources) as f64)
    }

    /// Overwrites `out` with the field at each body, to `tolerance`.
    pub fn field(
        &mut self,
        particles: &Particles,
        kernel: &Kernel,
        tolerance: f64,
        out: &mut [f64],
    ) -> Result<()> {
        let workspace = self.load(particles)?;
        let net_force = workspace.field(Params::new(particles.dimensions, kernel, tolerance))?;
        let correction = net_force.correction();
        for (index, &field) in workspace.builder.order().zip(&workspace.field) {
            particles.write(out, index, (field - correction * field.strength()).vector());
        }
        Ok(())
    }

    /// The sum over pairs of their strengths times the kernel's potential.
    pub fn potential(
        &mut self,
        particles: &Particles,
        kernel: &Kernel,
        tolerance: f64,
    ) -> Result<f64> {
        self.load(particles)?.energy(Params {
            wants_energy: true,
            ..Params::new(particles.dimensions, kernel, tolerance)
        })
    }

    /// Copies the bodies into the workspace.
    fn load(&mut self, particles: &Particles) -> Result<&mut Workspace> {
        let workspace = self.workspace.get_or_insert_default();
        let point = |(index, &strength)| Point::new(particles.position(index), strength);
        workspace.field.clear();
        reserve(&mut workspace.field, particles.len())?;
        workspace.field.extend(particles.strengths.iter().enumerate().map(point));
        Ok(workspace)
    }
}

#[derive(Default)]
struct Workspace {
    /// The bodies on the way in, and the field at each sorted body on the way out.
    field: Vec<Point>,
    /// The bodies in the tree's order.
    bodies: Vec<Point>,
    cells: Vec<Cell>,
    summaries: Vec<Summary>,
    builder: Builder,
    field_estimate: FieldEstimate,
    expansions: Expansions,
    traversal: Traversal,
}

impl Workspace {
    fn field(&mut self, mut params: Params) -> Result<NetForce> {
        self.prepare(&mut params)?;
        // The traversal may add leaves of single bodies, which have no parent to inherit from.
        let (cells, leaves) = (self.cells.len(), self.builder.leaves.len());
        self.traverse(&params)?;
        self.expansions.downward_pass(&self.cells[..cells]);
        let net_force = self.l2p(leaves);
        for coincident in &self.builder.coincident {
            let shared = self.field[coincident.start];
            self.field[coincident.clone()].fill(shared);
        }
        Ok(net_force)
    }

    fn energy(&mut self, mut params: Params) -> Result<f64> {
        let among_coincident = self.prepare(&mut params)? * params.kernel.potential(0.0);
        Ok(among_coincident + self.traverse(&params)?)
    }

    /// Builds the tree and its multipoles. Returns what [`Self::merge_coincident`] does.
    fn prepare(&mut self, params: &mut Params) -> Result<f64> {
        self.builder.build(&self.field, params.dimensions, params.leaf, &mut self.cells)?;
        self.bodies.clear();
        reserve(&mut self.bodies, self.field.len())?;
        self.bodies.extend(self.builder.order().map(|index| self.field[index]));
        self.field.fill(Point::default());
        let coincident_products = self.merge_coincident();
        cell::measure(&mut self.cells, &self.builder.leaves, &mut self.summaries, &self.bodies)?;
        if self.summaries[SOURCES].net.abs() != self.summaries[SOURCES].abs_strength {
            params.mix_signs();
        }
        self.field_estimate.run(params, &mut self.cells, &mut self.summaries, &self.bodies)?;
        let terms = &mut self.expansions.terms;
        if (terms.dimensions, terms.order) != (params.dimensions, params.order) {
            *terms = Terms::new(params.dimensions, params.order);
        }
        let (leaves, tracers) = (&self.builder.leaves, self.cells[TRACERS].start);
        let sources = leaves.partition_point(|&leaf| self.cells[leaf as usize].start < tracers);
        self.expansions.upward_pass(&self.cells, &leaves[..sources], &self.bodies)?;
        Ok(coincident_products)
    }

    /// Gives the first body of each run of coincident bodies the strength of all. Returns the sum
    /// over their pairs of the product of the strengths.
    fn merge_coincident(&mut self) -> f64 {
        let mut products = 0.0;
        for coincident in &self.builder.coincident {
            let mut total = 0.0;
            for body in &self.bodies[coincident.clone()] {
                products += total * body.strength();
                total += body.strength();
            }
            let position = self.bodies[coincident.start].vector();
            self.bodies[coincident.clone()].fill(Point::new(position, 0.0));
            self.bodies[coincident.start] = Point::new(position, total);
        }
        products
    }

    fn traverse(&mut self, params: &Params) -> Result<f64> {
        let Self { cells, expansions, bodies, field, traversal, .. } = self;
        if self.summaries[SOURCES].abs_strength == 0.0 {
            return Ok(0.0);
        }
        traversal.run(&mut TreeState {
            params,
            cells,
            leaves: &mut self.builder.leaves,
            expansions,
            bodies,
            field,
        })
    }

    /// L2P: adds the far field to the bodies. The first `built` leaves hold each body once, so
    /// those are done last, and each run of them is added to the net force while it is in the
    /// cache.
    fn l2p(&mut self, built: usize) -> NetForce {
        let Self { cells, expansions, bodies, field, .. } = self;
        let (leaves, singles) = self.builder.leaves.split_at(built);
        expansions.l2p(cells, singles, bodies, field);
        let mut net_force =
            NetForce::new(self.summaries[SOURCES].abs_strength, self.field_estimate.floor);
        for run in leaves.chunks(32) {
            expansions.l2p(cells, run, bodies, field);
            let range = cells[run[0] as usize].bodies().start
                ..cells[run[run.len() - 1] as usize].bodies().end;
            net_force.accumulate(&bodies[range.clone()], &mut field[range]);
        }
        net_force
    }
}
