//! Walls, and contacts between bodies.
//!
//! The integrator flies every body as if it were alone; this layer corrects the flights that meet
//! something. Contacts that lean are solved together, so that piles lie still. Impacts are taken
//! one at a time, at their true moments, so that a gas keeps its energy and nothing tunnels.

mod broad;
mod fetch;
mod geometry;
mod impacts;
mod lanes;
mod lattice;
mod merge;
mod mover;
mod order;
mod parting;
mod piles;
mod queries;
mod round;
mod rules;
mod search;
mod stage;
mod strike;
mod tiles;
mod touches;
mod walls;

pub use queries::RayHit;
pub(crate) use queries::{overlapping, raycast};
pub use rules::{Bounds, Collisions, Edge, Edges, Response, Sides};

use crate::bodies::{Bodies, BodyId, EventQueue};
use crate::bytes::{Reader, Writer};
use crate::error::Result;
use crate::math::Vector;
use round::{Round, Setting};
use tiles::Tiles;
use touches::Touches;
use walls::Walls;

/// A shorter step has no contacts. Nothing moves 1e-90 in it, and dividing by it would overflow.
const LEAST_DT: f64 = 1e-150;

/// The state at the start of a step whose free flight has just been worked out.
#[derive(Clone, Copy)]
pub(crate) struct Flight<'a, V> {
    pub positions: &'a [V],
    pub velocities: &'a [V],
    pub time: f64,
    pub dt: f64,
    /// Whether each body took its whole kick first, and then moved in a straight line.
    pub straight: bool,
}

/// The scene's rules for walls and contacts.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub bounds: Option<&'a Bounds>,
    pub collisions: Option<&'a Collisions>,
}

/// What contacts remember from one step to the next, and their working space.
#[derive(Default)]
pub(crate) struct Contacts<V: Vector> {
    round: Round<V>,
    tiles: Tiles<V>,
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
            _ if flight.dt < LEAST_DT => {}
            Some(rules) => {
                let setting = Setting { flight: *flight, walls: &walls, rules };
                self.collide(bodies, &setting, events, removed)?
            }
            None => walls.bounce_each(bodies, flight, events),
        }
        walls.wrap_and_remove(bodies, flight.time + flight.dt, events, removed)
    }

    fn collide(
        &mut self,
        bodies: &mut Bodies<V>,
        setting: &Setting<V>,
        events: &mut EventQueue<V>,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        let (Self { round, tiles }, Setting { flight, walls, rules }) = (self, setting);
        let only_impacts = rules.response == Response::Bounce && round.touches.list.is_empty();
        if only_impacts && walls.period == V::ZERO && tiles.play(round, bodies, setting, events)? {
            return Ok(());
        }
        round.play(bodies, setting, None, events)?;
        round.changed().for_each(|mover| mover.landing(bodies, walls, flight.dt).write(bodies));
        merge::commit(&round.impacts.merges, bodies, removed)
    }

    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        self.round.touches.save(writer)
    }

    pub fn load(reader: &mut Reader) -> Result<Self> {
        let mut contacts = Self::default();
        contacts.round.touches = Touches::load(reader)?;
        Ok(contacts)
    }
}
