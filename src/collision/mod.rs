//! Walls, and contacts between bodies.
//!
//! The integrator flies every body as if it were alone; this layer corrects the flights that meet
//! something. Contacts that lean are solved together, so that piles lie still. Impacts are taken
//! one at a time, at their true moments, so that a gas keeps its energy and nothing tunnels.

mod broad;
mod geometry;
mod impacts;
mod lanes;
mod merge;
mod mover;
mod parting;
mod piles;
mod queries;
mod rules;
mod search;
mod stage;
mod strike;
mod touches;
mod walls;

pub use queries::RayHit;
pub(crate) use queries::{overlapping, raycast};
pub use rules::{Bounds, Collisions, Edge, Edges, Response, Sides};

use crate::bodies::{Bodies, BodyId, EventQueue};
use crate::bytes::{Reader, Writer};
use crate::error::Result;
use crate::math::Vector;
use impacts::Impacts;
use mover::Mover;
use piles::Piles;
use search::Search;
use stage::Stage;
use touches::Touches;
use walls::Walls;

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
    /// The only part that outlives a step.
    touches: Touches,
    movers: Vec<Mover<V>>,
    search: Search<V>,
    piles: Piles<V>,
    impacts: Impacts<V>,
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
            Some(collisions) => {
                self.collide(bodies, flight, &walls, collisions, events, removed)?
            }
            None => walls.bounce_each(bodies, flight, events),
        }
        walls.wrap_and_remove(bodies, flight.time + flight.dt, events, removed)
    }

    fn collide(
        &mut self,
        bodies: &mut Bodies<V>,
        flight: &Flight<V>,
        walls: &Walls<V>,
        rules: &Collisions,
        events: &mut EventQueue<V>,
        removed: &mut Vec<BodyId>,
    ) -> Result<()> {
        let Self { touches, movers, search, piles, impacts } = self;
        let mut stage = Stage { bodies, flight: *flight, walls, rules, movers, touches, events };
        search.launch(&mut stage)?;
        search.find_pairs(&stage)?;
        stage.touches.open()?;
        if rules.response == Response::Bounce {
            piles.settle(&mut stage, &mut search.pairs)?;
        }
        impacts.play(&mut stage, search, piles.moved())?;
        piles.release(&mut stage);
        stage.part();
        mover::land(movers, bodies, walls, flight.dt);
        merge::commit(&impacts.merges, bodies, removed)
    }

    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        self.touches.save(writer)
    }

    pub fn load(reader: &mut Reader) -> Result<Self> {
        Ok(Self { touches: Touches::load(reader)?, ..Self::default() })
    }
}
