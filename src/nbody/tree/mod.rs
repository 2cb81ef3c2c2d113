//! The tree solver: a fast multipole method (FMM) with mutual cell-to-cell interactions (Dehnen
//! 2002, astro-ph/0202512), linear in the number of bodies.
//!
//! An evaluation builds the tree, forms the multipoles in an upward pass (P2M, M2M), traverses
//! pairs of cells (M2L, P2P), and evaluates the local expansions in a downward pass (L2L, L2P).
//! [`Workspace::prepare`] and [`Workspace::field`] list these phases. A 2D scene is a flat 3D one
//! whose expansions have fewer terms. Threads share each phase by the parts of [`parts::Partition`].

mod acceptance;
mod build;
mod cell;
mod expansions;
mod field_estimate;
mod interaction_lists;
mod interactions;
mod lanes;
mod leaves;
mod log2;
mod m2l;
mod morton;
mod net_force;
mod p2p;
mod p2p_kernel;
mod params;
mod parts;
mod point;
mod scratch;
mod shifts;
mod store;
mod sums;
mod terms;
mod traversal;
mod view;

use super::{Kernel, Particles};
use crate::error::{Result, resize};
use crate::parallel::{self, MAX_PARTS};
use build::Builder;
use cell::{Cell, SOURCES, Summary};
use expansions::Expansions;
use field_estimate::FieldEstimate;
use interactions::{Interactions, TreeState};
use net_force::NetForce;
use params::Params;
use point::Point;
use terms::Terms;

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
        for (index, &field) in workspace.builder.order(0..particles.len()).zip(&workspace.field) {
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
    #[inline(never)]
    fn load(&mut self, particles: &Particles) -> Result<&mut Workspace> {
        let workspace = self.workspace.get_or_insert_default();
        resize(&mut workspace.field, particles.len(), Point::default())?;
        let (len, mut bounds) =
            (parallel::part_len(particles.len()), [[Point::default(); 2]; MAX_PARTS]);
        let chunks = workspace.field.chunks_mut(len).zip(&mut bounds).enumerate();
        parallel::for_each(chunks, |(chunk, (points, bounds))| {
            let load = if particles.dimensions == 2 { load::<2> } else { load::<3> };
            *bounds = load(&particles.slice(chunk * len..chunk * len + points.len()), points);
        });
        let corners = bounds[..particles.len().div_ceil(len)].as_flattened();
        workspace.bounds = Point::bounds(corners.iter().copied());
        Ok(workspace)
    }
}

/// Fills `points` with the bodies, and returns their bounds.
fn load<const D: usize>(particles: &Particles, points: &mut [Point]) -> [Point; 2] {
    let [positions, velocities] =
        [particles.positions, particles.velocities].map(|flat| flat.as_chunks::<D>().0);
    let bodies = positions.iter().zip(velocities).zip(particles.strengths);
    Point::bounds(points.iter_mut().zip(bodies).map(
        |(point, ((position, velocity), &strength))| {
            *point = Point::from_axes(position, strength)
                + Point::from_axes(velocity, 0.0) * particles.drift_time;
            *point
        },
    ))
}

#[derive(Default)]
struct Workspace {
    /// The bodies on the way in, and the field at each sorted body on the way out.
    field: Vec<Point>,
    bounds: [Point; 2],
    /// The bodies in the tree's order.
    bodies: Vec<Point>,
    cells: Vec<Cell>,
    summaries: Vec<Summary>,
    builder: Builder,
    field_estimate: FieldEstimate,
    expansions: Expansions,
    interactions: Interactions,
    /// One for each part.
    net_forces: Vec<NetForce>,
}

impl Workspace {
    fn field(&mut self, mut params: Params) -> Result<NetForce> {
        self.prepare(&mut params)?;
        self.traverse(&params)?;
        self.expansions.downward_pass(&self.cells, &self.builder.partition);
        let net_force = self.l2p()?;
        for coincident in self.builder.coincident() {
            let shared = self.field[coincident.start];
            self.field[coincident].fill(shared);
        }
        Ok(net_force)
    }

    fn energy(&mut self, mut params: Params) -> Result<f64> {
        let among_coincident = self.prepare(&mut params)? * params.kernel.potential(0.0);
        Ok(among_coincident + self.traverse(&params)?)
    }

    /// Builds the tree and its multipoles. Returns what [`Self::merge_coincident`] does.
    fn prepare(&mut self, params: &mut Params) -> Result<f64> {
        self.builder.build(params, &self.field, self.bounds, &mut self.cells)?;
        self.sort_bodies()?;
        let coincident_products = self.merge_coincident();
        let Builder { partition, leaves, .. } = &self.builder;
        cell::measure(&mut self.cells, partition, leaves, &mut self.summaries, &self.bodies)?;
        if self.summaries[SOURCES].net.abs() != self.summaries[SOURCES].abs_strength {
            params.mix_signs();
        }
        self.field_estimate.run(params, &mut self.cells, &mut self.summaries, &self.bodies)?;
        let terms = &mut self.expansions.terms;
        if (terms.dimensions, terms.order) != (params.dimensions, params.order) {
            *terms = Terms::new(params.dimensions, params.order);
        }
        self.expansions.upward_pass(&self.cells, partition, leaves, &self.bodies)?;
        Ok(coincident_products)
    }

    /// Puts the bodies in the tree's order.
    #[inline(never)]
    fn sort_bodies(&mut self) -> Result<()> {
        let Self { field, bodies, builder, .. } = self;
        resize(bodies, field.len(), Point::default())?;
        let partition = &builder.partition;
        parallel::for_each(
            partition.parts.iter().zip(partition.by_bodies(bodies)),
            |(part, bodies)| {
                for (body, index) in bodies.iter_mut().zip(builder.order(part.bodies.clone())) {
                    *body = field[index];
                }
            },
        );
        Ok(())
    }

    /// Gives the first body of each run of coincident bodies the strength of all. Returns the sum
    /// over their pairs of the product of the strengths.
    fn merge_coincident(&mut self) -> f64 {
        let mut products = 0.0;
        for coincident in self.builder.coincident() {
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
        let Self { cells, expansions, bodies, field, builder, interactions, .. } = self;
        let partition = &builder.partition;
        interactions.run(&mut TreeState { params, partition, cells, expansions, bodies, field })
    }

    /// L2P: adds the far field to the bodies. Each part is added to the net force while it is in
    /// the cache.
    fn l2p(&mut self) -> Result<NetForce> {
        let Self { cells, expansions, bodies, field, net_forces, .. } = self;
        let Builder { partition, leaves, .. } = &self.builder;
        for leaves in [&self.interactions.singles, &leaves[partition.top.leaves.clone()]] {
            expansions.l2p(cells, leaves, bodies, field, 0);
        }
        let mut net_force =
            NetForce::new(self.summaries[SOURCES].abs_strength, self.field_estimate.floor);
        net_forces.clear();
        resize(net_forces, partition.parts.len(), net_force)?;
        let parts = partition.parts.iter().zip(partition.by_bodies(field)).zip(&mut *net_forces);
        parallel::for_each(parts, |((part, field), net_force)| {
            expansions.l2p(cells, &leaves[part.leaves.clone()], bodies, field, part.bodies.start);
            net_force.accumulate(&bodies[part.bodies.clone()], field);
        });
        net_forces.iter().for_each(|part| net_force.include(part));
        Ok(net_force)
    }
}
