//! What the rigid model remembers between steps, and a step as a list of phases.

use super::body::{Collider, RigidBody, scenery};
use super::broad_phase::BroadPhase;
use super::character::Characters;
use super::contact::Contact;
use super::events::Touching;
use super::islands::Islands;
use super::joints::Joints;
use super::solver::Solver;
use super::{Rigid, Store};
use crate::bodies::{BodyId, EditMark, EventQueue};
use crate::collision::{Bounds, Collisions};
use crate::error::Result;
use crate::integrate::State;
use glam::DVec2;

/// What a step needs from the simulation.
pub(crate) struct Step<'a> {
    pub time: f64,
    pub dt: f64,
    /// The sum of the forces that stand for gravity near the ground, if there is a character.
    pub gravity: DVec2,
    /// Moves every body by `dt` under the forces alone.
    pub integrate: &'a mut dyn FnMut(&mut Store) -> Result<()>,
    pub events: &'a mut EventQueue<DVec2>,
    /// Receives the bodies that have left the bounds.
    pub removed: &'a mut Vec<BodyId>,
}

/// The rigid model. The state of the bodies stays in the [`Store`]; this holds what follows from
/// it, the contacts, and the joints.
pub(crate) struct World {
    pub settings: Rigid,
    pub joints: Joints,
    pub(super) bounds: Option<Bounds>,
    pub(super) collisions: Collisions,
    /// The ground, the four walls, and then the bodies in order of id. That order is the order of
    /// everything else, so a run does not depend on the history of the store's rows.
    pub(super) bodies: Vec<RigidBody>,
    /// The number of those that were removed. They keep their places until they are half of all.
    pub(super) removed: usize,
    /// In order, the indices of the bodies that a step visits: all that are not still, and the
    /// still ones that were just edited or have just stopped.
    pub(super) stepped: Vec<u32>,
    /// The convex parts of the bodies, in their order.
    pub(super) colliders: Vec<Collider>,
    /// The revision of the store that `bodies` and `colliders` were made from.
    pub(super) revision: Option<u64>,
    /// The end of the store's log, and its next id, at that time.
    pub(super) seen: EditMark,
    pub(super) next_id: BodyId,
    /// Every pair of colliders that is near enough to be watched, in order.
    pub(super) contacts: Vec<Contact>,
    pub(super) touching: Touching,
    pub(super) broad_phase: BroadPhase,
    pub(super) islands: Islands,
    pub(super) characters: Characters,
    pub(super) solver: Solver,
    /// The store's positions and velocities while it holds the free flight.
    pub(super) backup: State<DVec2>,
}

impl World {
    /// A world with no bodies yet. The rules must have passed their checks.
    pub fn new(settings: Rigid, bounds: Option<&Bounds>, collisions: Option<&Collisions>) -> Self {
        let (bodies, colliders) = scenery(bounds);
        Self {
            settings,
            joints: Joints::default(),
            bounds: bounds.cloned(),
            collisions: collisions.cloned().unwrap_or_else(Rigid::collisions),
            bodies,
            removed: 0,
            stepped: Vec::new(),
            colliders,
            revision: None,
            seen: EditMark::default(),
            next_id: 0,
            contacts: Vec::new(),
            touching: Touching::default(),
            broad_phase: BroadPhase::default(),
            islands: Islands::default(),
            characters: Characters::default(),
            solver: Solver::default(),
            backup: Default::default(),
        }
    }

    pub(super) fn stepped_bodies(&self) -> impl Iterator<Item = &RigidBody> {
        self.stepped.iter().map(|&index| &self.bodies[index as usize])
    }

    /// Advances the bodies by one step. If it fails, they stay where they were.
    pub fn step(&mut self, store: &mut Store, step: &mut Step) -> Result<()> {
        let has_changed = self.take_in_edits(store, step)?;
        let has_motion = self.integrate(store, step)?;
        if !(has_changed || has_motion) {
            return Ok(());
        }
        self.find_characters(store, step)?;
        self.find_pairs()?;
        self.walk_characters(step.dt)?;
        self.update_contacts();
        self.build_islands(store, step.dt)?;
        self.solve(step.dt)?;
        self.sweep_fast_bodies();
        self.settle_characters(step);
        self.check_in_range(store)?;
        self.report_contacts(step)?;
        self.put_to_sleep(store, step.dt);
        self.store_characters(store);
        self.store_bodies(store, step)?;
        self.break_joints(store, step)
    }
}
