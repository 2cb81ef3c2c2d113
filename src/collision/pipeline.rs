//! One step of contacts, as a list of phases.

use super::broad_phase::BroadPhase;
use super::cache::ContactCache;
use super::context::{ContactContext, Pair};
use super::events::ContactLog;
use super::impacts::Impacts;
use super::narrow_phase::NarrowPhase;
use super::rules::{Bounds, Collisions, Response};
use super::solver::Solver;
use super::spatial_order::SpatialOrder;
use super::swept_body::{Flight, SweptBody};
use super::walls::Walls;
use super::{merge, wall_impacts};
use crate::bodies::{Bodies, BodyId, EventQueue};
use crate::bytes::{Reader, Writer};
use crate::error::Result;
use crate::math::Vector;

/// A shorter step has no contacts. Nothing moves 1e-90 in it, and dividing by it would overflow.
const MIN_DT: f64 = 1e-150;

/// The scene's rules for walls and contacts.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub bounds: Option<&'a Bounds>,
    pub collisions: Option<&'a Collisions>,
}

/// What contacts remember from one step to the next, and their working space.
#[derive(Default)]
pub(crate) struct Contacts<V> {
    cache: ContactCache,
    pipeline: Pipeline<V>,
}

impl<V: Vector> Contacts<V> {
    /// Corrects `bodies`, which hold the end of each free flight, and lists those that are gone.
    /// A body that meets nothing is left exactly as it is.
    pub fn resolve(
        &mut self,
        bodies: &mut Bodies<V>,
        flight: &Flight<V>,
        rules: Rules,
        events: &mut EventQueue<V>,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        let walls = Walls::new(rules.bounds);
        match rules.collisions {
            _ if flight.dt < MIN_DT => {}
            Some(rules) => {
                let log = &mut ContactLog { cache: &mut self.cache, events };
                self.pipeline.step(bodies, flight, &walls, rules, log)?;
                self.pipeline.store(bodies, &walls, flight.dt, removed)?;
            }
            None => wall_impacts::bounce_each(&walls, bodies, flight, events),
        }
        walls.wrap_and_remove(bodies, flight.time + flight.dt, events, removed)
    }

    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        self.cache.save(writer)
    }

    pub fn load(reader: &mut Reader) -> Result<Self> {
        Ok(Self { cache: ContactCache::load(reader)?, pipeline: Pipeline::default() })
    }
}

/// The working space of each phase. None of it outlives a step.
#[derive(Default)]
struct Pipeline<V> {
    order: SpatialOrder,
    /// By slot: one for each body, and then one that stands for the walls.
    paths: Vec<SweptBody<V>>,
    pairs: Vec<Pair>,
    broad_phase: BroadPhase<V>,
    narrow_phase: NarrowPhase<V>,
    solver: Solver<V>,
    impacts: Impacts<V>,
}

impl<V: Vector> Pipeline<V> {
    /// Works out the true path of each body.
    fn step(
        &mut self,
        bodies: &Bodies<V>,
        &flight: &Flight<V>,
        walls: &Walls<V>,
        rules: &Collisions,
        log: &mut ContactLog<V>,
    ) -> Result<()> {
        let Self { order, paths, pairs, broad_phase, narrow_phase, solver, impacts } = self;
        order.sort(flight.positions)?;
        log.cache.index(order, &bodies.ids)?;
        let context = &ContactContext { bodies, flight, walls, rules, order };

        broad_phase.build(context, paths, pairs)?;
        broad_phase.find_pairs(context, paths, pairs)?;
        solver.clear();
        let mut contacts = &[][..];
        if rules.response == Response::Bounce {
            contacts = narrow_phase.find_contacts(context, paths, log.cache, pairs)?;
            solver.solve(context, contacts, paths, pairs, log)?;
        }
        impacts.schedule(context, paths, log.cache, pairs)?;
        impacts.resolve(context, solver.bodies(), broad_phase, paths, log)?;
        solver.release_opened(context, contacts, paths, log.cache);
        log.end_separated(context, paths);
        Ok(())
    }

    /// Writes the end of each path that a phase has changed, and lists the bodies that merged away.
    fn store(
        &self,
        bodies: &mut Bodies<V>,
        walls: &Walls<V>,
        dt: f64,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        for slots in [self.broad_phase.confined(), self.solver.bodies(), self.impacts.bodies()] {
            slots.iter().for_each(|&slot| walls.store(&self.paths[slot as usize], dt, bodies));
        }
        merge::commit(&self.impacts.merges, bodies, removed)
    }
}
