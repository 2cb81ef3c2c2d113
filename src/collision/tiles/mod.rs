//! Plays a large scene in which nothing rests one tile at a time, so that the work stays in the
//! cache. Impacts come in order of time, and over a whole scene they would jump about in memory.
//!
//! Each tile is played with a rim of its neighbours' bodies. What happens at the outside of the
//! rim may be wrong, but seldom spreads far in one step. If every body whose path touches two tiles
//! ends alike in both, no error reached either, and the result is that of playing the scene whole.
//! If not, nothing is kept, and the scene is played whole.

mod cast;

use super::broad::Entry;
use super::lattice::Lattice;
use super::mover::Landing;
use super::round::{Round, Setting};
use crate::bodies::{Bodies, Event, EventQueue};
use crate::error::{Result, reserve, resize};
use crate::math::Vector;
use cast::Cast;
use xxhash_rust::xxh64::xxh64;

/// The fewest bodies in a tile, on average. They take about 3 MB; smaller tiles have more rim.
const BODIES_PER_TILE: usize = 10_000;
/// A share of a tile's width that is more than any rounding of its edges.
const BLUR: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Tiles<V> {
    cast: Cast,
    /// By tile, the fingerprints of the bodies that earlier tiles share with it, less its own
    /// fingerprints of them. That is zero if they all agree.
    balances: Vec<u64>,
    /// The tiles that one box touches.
    touched: Vec<usize>,
    /// The events of one tile, with those of its rim.
    heard: EventQueue<V>,
    events: Vec<Event<V>>,
    landings: Vec<Landing<V>>,
}

impl<V: Vector> Tiles<V> {
    /// Plays the step and returns true, or returns false and changes nothing.
    pub fn play(
        &mut self,
        round: &mut Round<V>,
        bodies: &mut Bodies<V>,
        setting: &Setting<V>,
        events: &mut EventQueue<V>,
    ) -> Result<bool> {
        if bodies.len() < 2 * BODIES_PER_TILE {
            return Ok(false);
        }
        let lattice = Lattice::new(setting.flight.positions, bodies.len() / BODIES_PER_TILE);
        if !self.cast.share_out(&lattice, bodies, setting.flight.positions)? {
            return Ok(false);
        }
        self.events.clear();
        self.landings.clear();
        self.balances.clear();
        resize(&mut self.balances, lattice.len(), 0)?;
        for tile in 0..lattice.len() {
            self.heard.unread.clear();
            let inside = lattice.aabb(tile, -BLUR);
            round.play(
                bodies,
                setting,
                Some((&self.cast.members[tile], &inside)),
                &mut self.heard,
            )?;
            self.compare(tile, &lattice, round, setting.flight.dt);
            let is_sound = self.heard.overflow.take().is_none() && self.balances[tile] == 0;
            if !is_sound || !round.touches.list.is_empty() {
                round.touches.list.clear();
                return Ok(false);
            }
            self.keep(tile, &lattice, round, bodies, setting)?;
        }
        self.landings.iter().for_each(|landing| landing.write(bodies));
        events.extend(&self.events);
        Ok(true)
    }

    /// Enters, in the balances, the end of a body for each of its paths that touches this tile and
    /// another.
    #[inline(never)]
    fn compare(&mut self, tile: usize, lattice: &Lattice<V>, round: &Round<V>, dt: f64) {
        let outside = lattice.aabb(tile, BLUR);
        for Entry { aabb, slot, .. } in &round.search.leavers {
            if !outside.overlaps(aabb) {
                continue;
            }
            lattice.touched(aabb, &mut self.touched);
            if self.touched.contains(&tile) {
                let mover = &round.movers[*slot as usize];
                let end = [mover.position(dt), mover.velocity(dt)];
                let print = xxh64(bytemuck::cast_slice(&end), mover.row.into());
                for &other in self.touched.iter().filter(|&&other| other != tile) {
                    let (later, sign) = if other > tile { (other, 1) } else { (tile, u64::MAX) };
                    self.balances[later] =
                        self.balances[later].wrapping_add(print.wrapping_mul(sign));
                }
            }
        }
    }

    /// Notes the events that happened in a tile, and the ends of the bodies that started in it.
    #[inline(never)]
    fn keep(
        &mut self,
        tile: usize,
        lattice: &Lattice<V>,
        round: &Round<V>,
        bodies: &Bodies<V>,
        setting: &Setting<V>,
    ) -> Result<()> {
        reserve(&mut self.events, self.heard.unread.len())?;
        self.events
            .extend(self.heard.unread.iter().filter(|event| lattice.number(event.point) == tile));
        reserve(&mut self.landings, round.movers.len())?;
        let own = round.changed().filter(|mover| self.cast.home(mover.row()) == tile);
        self.landings
            .extend(own.map(|mover| mover.landing(bodies, setting.walls, setting.flight.dt)));
        Ok(())
    }
}
