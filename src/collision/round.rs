//! One step's contacts among a set of bodies: the whole scene, or one tile of it.

use super::broad::Aabb;
use super::impacts::Impacts;
use super::mover::Mover;
use super::order::Order;
use super::piles::Piles;
use super::search::Search;
use super::stage::{Fate, Stage};
use super::touches::Touches;
use super::walls::Walls;
use super::{Collisions, Flight, Response};
use crate::bodies::{Bodies, EventQueue};
use crate::error::{Result, resize};
use crate::math::Vector;

/// What holds for every body in a step.
pub(super) struct Setting<'a, V> {
    pub flight: Flight<'a, V>,
    pub walls: &'a Walls<V>,
    pub rules: &'a Collisions,
}

#[derive(Default)]
pub(super) struct Round<V> {
    /// The only part that outlives a step.
    pub touches: Touches,
    order: Order,
    pub movers: Vec<Mover<V>>,
    fates: Vec<Fate>,
    pub search: Search<V>,
    piles: Piles<V>,
    pub impacts: Impacts<V>,
}

impl<V: Vector> Round<V> {
    /// Works out the true path of each body, or only of those in the rows of a `tile`. A tile must
    /// start with no touches, and keeps all that it makes, even those that are over.
    #[inline(never)]
    pub fn play(
        &mut self,
        bodies: &Bodies<V>,
        &Setting { flight, walls, rules }: &Setting<V>,
        tile: Option<(&[u32], &Aabb<V>)>,
        events: &mut EventQueue<V>,
    ) -> Result<()> {
        let Self { touches, order, movers, fates, search, piles, impacts } = self;
        match tile {
            Some((rows, _)) => order.choose(rows)?,
            None => order.arrange(flight.positions)?,
        }
        let tile = tile.map(|(_, inside)| inside);
        touches.open(order, &bodies.ids)?;
        fates.clear();
        resize(fates, order.rows.len() + 1, Fate::Free)?;
        let stage = &mut Stage {
            bodies,
            flight,
            walls,
            rules,
            order,
            tile,
            movers,
            fates,
            touches,
            events,
        };

        search.launch(stage)?;
        search.find_pairs(stage)?;
        if rules.response == Response::Bounce {
            piles.settle(stage, &mut search.pairs)?;
        }
        impacts.play(stage, search, piles.moved())?;
        piles.release(stage);
        if tile.is_none() {
            stage.part();
        }
        Ok(())
    }

    /// The paths that are no longer free flights.
    pub fn changed(&self) -> impl Iterator<Item = &Mover<V>> {
        let touched = self.movers.iter().zip(&self.fates).filter(|&(_, &fate)| fate != Fate::Free);
        touched.map(|(mover, _)| mover).filter(|mover| mover.changed && !mover.is_gone())
    }
}
