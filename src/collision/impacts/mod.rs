//! Impacts, played one at a time in the order that they happen.
//!
//! Each changes two paths at its true moment, and what those paths will meet is then forecast
//! anew. A budget bounds the work: past it, movable bodies may overlap until the next step, but
//! nothing passes a wall or a fixed body.

mod forecast;

use super::Response;
use super::merge::{self, Merge};
use super::search::Search;
use super::stage::{Fate, Pair, Spot, Stage};
use super::strike::Strike;
use crate::bodies::EventKind;
use crate::error::{Result, out_of_memory, push, reserve};
use crate::math::Vector;
use forecast::forecast;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Impacts that the bodies of a scene share in one step.
const STRIKES: usize = 1 << 15;
/// What each body may always have.
const LEAST_STRIKES: usize = 32;
/// A body in a pile gets this many times fewer: the pile's solver spreads a blow more cheaply.
const PILE_DISCOUNT: u32 = 8;
/// Forecasts after impacts in one step: so many for the scene, and so many more for each body.
const FORECASTS: (u64, u64) = (1 << 18, 256);

/// A ratio of masses at which impacts alone are too slow to stop the heavier body.
const CRUSHING: f64 = 10.0;

/// A meeting that will happen, unless one of the paths changes first.
#[derive(Clone, Copy)]
struct Forecast<V> {
    pair: Pair,
    /// The strikes that each body had taken when this was forecast.
    strikes: [u32; 2],
    spot: Spot<V>,
}

#[derive(Default)]
pub(super) struct Impacts<V> {
    pub merges: Vec<Merge>,
    forecasts: Vec<Forecast<V>>,
    /// The bits of each forecast's time, which sort as the time does, and its place.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    nearby: Vec<Pair>,
    most_strikes: u32,
    /// Forecasts made after impacts so far, and their budget.
    work: u64,
    most_work: u64,
}

impl<V: Vector> Impacts<V> {
    /// Plays the step's impacts among the pairs of `search`. The slots in `moved` are already off
    /// their free flights.
    pub fn play(
        &mut self,
        stage: &mut Stage<V>,
        search: &mut Search<V>,
        moved: &[u32],
    ) -> Result<()> {
        let count = stage.count();
        self.merges.clear();
        self.forecasts.clear();
        self.queue.clear();
        self.most_strikes = (STRIKES / stage.bodies.len().max(1)).max(LEAST_STRIKES) as u32;
        (self.work, self.most_work) = (0, FORECASTS.0 + FORECASTS.1 * count as u64);

        self.look_ahead(stage, &search.pairs, 0.0)?;
        for &slot in moved {
            stage.fates[slot as usize] = Fate::Moved;
            if search.has_strayed(stage, slot) {
                self.follow(stage, search, slot, 0.0)?;
            }
        }
        while let Some(Reverse((_, place))) = self.queue.pop() {
            let Forecast { pair, strikes, spot } = self.forecasts[place as usize];
            let (a, b) = stage.movers(pair);
            if [a.strikes, b.strikes] != strikes {
                continue;
            }
            self.meet(stage, pair, &spot)?;
            for (slot, before) in [pair.a, pair.b].into_iter().zip(strikes) {
                let mover = &stage.movers[slot as usize];
                if mover.strikes != before {
                    stage.fates[slot as usize] = Fate::Struck;
                    if !mover.retired {
                        self.follow(stage, search, slot, spot.time)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Queues the meetings of `pairs` after `now`.
    fn look_ahead(&mut self, stage: &Stage<V>, pairs: &[Pair], now: f64) -> Result<()> {
        for &pair in pairs {
            let Some(spot) = forecast(stage, pair, now) else { continue };
            let (a, b) = stage.movers(pair);
            let known = || stage.response(pair) == Response::Report && stage.touch(pair).is_some();
            if !a.is_gone() && !b.is_gone() && !known() {
                reserve(&mut self.forecasts, 1)?;
                self.queue.try_reserve(1).map_err(|_| out_of_memory())?;
                self.queue.push(Reverse((spot.time.abs().to_bits(), self.forecasts.len() as u32)));
                self.forecasts.push(Forecast { pair, strikes: [a.strikes, b.strikes], spot });
            }
        }
        Ok(())
    }

    /// Forecasts what a body will meet on the path that it takes at `now`.
    fn follow(
        &mut self,
        stage: &mut Stage<V>,
        search: &mut Search<V>,
        slot: u32,
        now: f64,
    ) -> Result<()> {
        let mover = &mut stage.movers[slot as usize];
        let spent = self.work > 2 * self.most_work;
        if stage.rules.response == Response::Merge && spent {
            return Ok(());
        }
        if spent {
            mover.park(now, stage.flight.dt);
            return Ok(());
        }
        let mut nearby = std::mem::take(&mut self.nearby);
        search.follow(stage, slot, now, &mut nearby)?;
        self.work += nearby.len() as u64 + 4;
        self.look_ahead(stage, &nearby, now)?;
        self.nearby = nearby;
        Ok(())
    }

    fn meet(&mut self, stage: &mut Stage<V>, pair: Pair, spot: &Spot<V>) -> Result<()> {
        match stage.response(pair) {
            Response::Bounce => self.bounce(stage, pair, spot),
            Response::Report => stage.begin(pair, spot, stage.closing(pair, spot)).map(drop),
            Response::Merge => push(&mut self.merges, merge::join(stage, pair, spot)),
        }
    }

    #[inline(never)]
    fn bounce(&mut self, stage: &mut Stage<V>, pair: Pair, spot: &Spot<V>) -> Result<()> {
        let ((slot_a, slot_b), (a, b)) = (pair.slots(), stage.movers(pair));
        let most = self.most_strikes / if a.held || b.held { PILE_DISCOUNT } else { 1 };
        let tired = a.strikes.min(b.strikes) >= most || self.work > self.most_work;
        if a.retired || b.retired || (tired && !a.is_fixed() && !b.is_fixed()) {
            return jam(stage, pair, spot);
        }
        let rattles = (a.is_fixed() || b.is_fixed())
            && a.strikes.max(b.strikes) >= 8 * self.most_strikes.min(1024);

        let outcome = if let Some(side) = stage.side(pair) {
            let body = &mut stage.movers[slot_a];
            stage.walls.strike(stage.bodies, &stage.flight, body, (spot.time, side), stage.events)
        } else {
            let strike =
                Strike { time: spot.time, normal: spot.normal, surface: stage.surface(pair) };
            let Ok([a, b]) = stage.movers.get_disjoint_mut([slot_a, slot_b]) else { return Ok(()) };
            strike.apply(a, b, &stage.flight)
        };
        if rattles {
            let slot = if stage.movers[slot_a].is_fixed() { slot_b } else { slot_a };
            stage.movers[slot].park(spot.time, stage.flight.dt);
        }

        let key = stage.key(pair);
        if !outcome.bounced {
            stage.begin(pair, spot, outcome.speed)?;
        } else if stage.touch(pair).is_none() {
            stage.report(EventKind::ContactBegin, key, spot, outcome.speed);
            stage.report(EventKind::ContactEnd, key, spot, stage.closing(pair, spot));
        }
        Ok(())
    }
}

/// Leaves an impact that is over the budget to the next step. Unless it is elastic, it is given a
/// load, by which the solver of piles will take it up.
fn jam<V: Vector>(stage: &mut Stage<V>, pair: Pair, spot: &Spot<V>) -> Result<()> {
    let speed = stage.closing(pair, spot);
    if speed > 0.0 && stage.surface(pair).restitution < 1.0 {
        let place = stage.begin(pair, spot, speed)?;
        let load = &mut stage.touches.list[place].load;
        if load.length_squared() < speed * speed && (spot.normal * speed).is_in_range() {
            *load = (spot.normal * speed).to_3d();
        }
        // A light body under a heavy one stays where it is pinned, and is not run through.
        let (a, b) = stage.movers(pair);
        let (light, heavy) = if a.mass < b.mass { (pair.a, pair.b) } else { (pair.b, pair.a) };
        let deep = speed * (stage.flight.dt - spot.time) > 0.5 * a.size.min(b.size);
        if a.mass.max(b.mass) > CRUSHING * a.mass.min(b.mass) && a.mass.min(b.mass) > 0.0 {
            for slot in [light, heavy].into_iter().take(1 + usize::from(deep)) {
                let mover = &mut stage.movers[slot as usize];
                if !mover.retired && !mover.is_fixed() {
                    mover.park(spot.time, stage.flight.dt);
                }
            }
        }
    }
    Ok(())
}
