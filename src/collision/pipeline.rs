//! One step of contacts, as a list of phases.

use super::broad_phase::BroadPhase;
use super::cache::{ContactCache, Partner};
use super::context::{ContactContext, Pair};
use super::coupling::Coupling;
use super::depenetration::Depenetration;
use super::events::ContactLog;
use super::impacts::Impacts;
use super::narrow_phase::{BodyPair, NarrowPhase, time_of_impact};
use super::rules::{Bounds, Collisions, Response};
use super::solver::Solver;
use super::spatial_order::SpatialOrder;
use super::swept_body::{Flight, SweptBody};
use super::walls::Walls;
use super::{merge, wall_impacts};
use crate::bodies::{Bodies, BodyId, EditMark, EventQueue};
use crate::bytes::{Reader, Writer};
use crate::error::Result;
use crate::geometry::Collider;
use crate::math::Vector;

/// A shorter step has no contacts. Nothing moves 1e-90 in it, and dividing by it would overflow.
const MIN_DT: f64 = 1e-150;

/// The scene's rules for walls and contacts.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub bounds: Option<&'a Bounds>,
    pub collisions: Option<&'a Collisions>,
}

impl Rules<'_> {
    fn walls<V: Vector>(self) -> Walls<V> {
        let mut walls = Walls::new(self.bounds);
        if let Some(collisions) = self.collisions {
            walls.restitution_combine = collisions.restitution_combine;
        }
        walls
    }
}

/// What contacts remember from one step to the next, and their working space.
#[derive(Default)]
pub(crate) struct Contacts<V> {
    cache: ContactCache,
    pipeline: Pipeline<V>,
    /// A still body can be outside the bounds only if it has been edited since this.
    checked: EditMark,
    outside: Vec<u32>,
}

impl<V: Vector> Contacts<V> {
    /// Corrects `bodies`, which hold the end of each free flight, and lists those that are gone.
    /// A body that meets nothing is left exactly as it is.
    pub fn resolve(
        &mut self,
        bodies: &mut Bodies<V>,
        flight: &Flight<V>,
        rules: Rules,
        coupling: &mut Coupling<V>,
        events: &mut EventQueue<V>,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        let walls = rules.walls();
        let log = &mut ContactLog { cache: &mut self.cache, events, coupling };
        match rules.collisions {
            _ if flight.dt < MIN_DT => Ok(()),
            Some(rules) => {
                // Between flights, the cache holds the impulses of a whole step.
                log.cache.scale_impulses(flight.share);
                let outcome = self.pipeline.step(bodies, flight, &walls, rules, log);
                log.cache.scale_impulses(1.0 / flight.share);
                outcome?;
                self.pipeline.store(bodies, &walls, flight.dt, removed)
            }
            None => wall_impacts::bounce_each(&walls, bodies, flight, log),
        }
    }

    /// The time of the first merge, or of the first impact too fast to rest, on the free flights.
    /// It changes nothing.
    pub fn first_impact(
        &mut self,
        bodies: &Bodies<V>,
        flight: &Flight<V>,
        rules: Rules,
    ) -> Result<Option<f64>> {
        let walls = rules.walls();
        match rules.collisions {
            _ if flight.dt < MIN_DT => Ok(None),
            Some(rules) => {
                self.pipeline.first_impact(bodies, flight, &walls, rules, &mut self.cache)
            }
            None => Ok(wall_impacts::first_impact(&walls, bodies, flight)),
        }
    }

    /// Moves any body that is in a wall back inside.
    pub fn confine(&self, bodies: &mut Bodies<V>, bounds: Option<&Bounds>) {
        let walls = Walls::new(bounds);
        for row in bodies.moving_rows() {
            if !bodies.fixed.get(row) {
                let shape = Collider::of(bodies, row).aabb();
                bodies.positions[row] = walls.confine(bodies.positions[row], &shape);
            }
        }
    }

    /// Ends a step at `time`: deals with the bodies that have crossed a side that wraps or removes.
    pub fn wrap_and_remove(
        &mut self,
        bodies: &mut Bodies<V>,
        bounds: Option<&Bounds>,
        time: f64,
        events: &mut EventQueue<V>,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        let walls = Walls::new(bounds);
        walls.find_outside(bodies, self.checked, &mut self.outside)?;
        self.checked = bodies.edit_mark();
        walls.wrap_and_remove(bodies, &self.outside, time, events, removed)
    }

    /// Has the next step compare every body with the bounds.
    pub fn recheck_bounds(&mut self) {
        self.checked = EditMark::default();
    }

    /// What a resting contact added in the last step to the velocity of `partner`, relative to that
    /// of `body`.
    pub fn impulse(&self, body: BodyId, partner: Partner) -> V {
        V::from_3d(self.cache.impulse(body, partner))
    }

    /// A copy that takes the same next step.
    pub fn fork(&self) -> Self {
        Self { cache: self.cache.clone(), ..Self::default() }
    }

    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        self.cache.save(writer)
    }

    pub fn load(reader: &mut Reader) -> Result<Self> {
        Ok(Self { cache: ContactCache::load(reader)?, ..Self::default() })
    }
}

/// The working space of each phase. No result depends on what it keeps between steps.
#[derive(Default)]
struct Pipeline<V> {
    order: SpatialOrder,
    /// By slot: one for each body in the order, one that stands for the walls, and then one for
    /// each other still body that a path has come near.
    paths: Vec<SweptBody<V>>,
    pairs: Vec<Pair>,
    broad_phase: BroadPhase<V>,
    depenetration: Depenetration<V>,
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
        let Self { order, paths, pairs, broad_phase, depenetration, narrow_phase, solver, impacts } =
            self;
        let (runs, seam) = broad_phase.still.begin(bodies, rules)?;
        order.sort(flight.positions, runs)?;
        log.cache.index(order, &bodies.ids)?;
        let context = &ContactContext::new(bodies, flight, walls, rules, (order, seam));

        broad_phase.build(context, paths, pairs)?;
        broad_phase.find_pairs(context, paths, pairs)?;
        depenetration.lift(context, broad_phase, paths, pairs, log)?;
        solver.clear();
        let mut contacts = &[][..];
        if rules.response == Response::Bounce {
            contacts = narrow_phase.find_contacts(context, paths, log.cache, pairs)?;
            solver.solve(context, contacts, paths, pairs, log)?;
        }
        impacts.schedule(context, paths, log, pairs)?;
        impacts.resolve(context, solver.bodies(), broad_phase, paths, log)?;
        solver.release_opened(context, contacts, paths, log.cache);
        log.end_separated(context, &mut broad_phase.still, paths)?;
        depenetration.lower(paths);
        Ok(())
    }

    fn first_impact(
        &mut self,
        bodies: &Bodies<V>,
        &flight: &Flight<V>,
        walls: &Walls<V>,
        rules: &Collisions,
        cache: &mut ContactCache,
    ) -> Result<Option<f64>> {
        let Self { order, paths, pairs, broad_phase, .. } = self;
        let (runs, seam) = broad_phase.still.begin(bodies, rules)?;
        order.sort(flight.positions, runs)?;
        cache.index(order, &bodies.ids)?;
        let context = &ContactContext::new(bodies, flight, walls, rules, (order, seam));
        broad_phase.build(context, paths, pairs)?;
        broad_phase.find_pairs(context, paths, pairs)?;
        let impact = |&pair: &Pair| {
            let pair = BodyPair::new(context, paths, pair);
            let at = time_of_impact(&pair, 0.0).filter(|_| pair.find_in(cache).is_none())?;
            let pressed = (pair.a.kick - pair.b.kick).dot(at.normal).max(0.0) / flight.share;
            let counts = match pair.response() {
                Response::Bounce => {
                    pair.closing_speed(&at) > pair.material(cache).resting_speed(pressed)
                }
                response => response == Response::Merge,
            };
            counts.then_some(at.time)
        };
        Ok(pairs.iter().filter_map(impact).reduce(f64::min))
    }

    /// Writes the end of each path that a phase has changed, and lists the bodies that merged away.
    fn store(
        &self,
        bodies: &mut Bodies<V>,
        walls: &Walls<V>,
        dt: f64,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        let Self { broad_phase, depenetration, solver, impacts, .. } = self;
        for slots in
            [broad_phase.confined(), depenetration.bodies(), solver.bodies(), impacts.bodies()]
        {
            slots.iter().for_each(|&slot| walls.store(&self.paths[slot as usize], dt, bodies));
        }
        merge::commit(&self.impacts.merges, bodies, removed)
    }
}
