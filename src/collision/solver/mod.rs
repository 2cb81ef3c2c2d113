//! The contact solver: contacts that rest or overlap, solved together for the whole step.
//!
//! Velocities come first: no contact may close. Then positions are corrected on their own, so
//! that bodies leave an overlap without gaining speed.

mod constraints;
mod island_solver;
mod islands;
mod overlaps;
mod soft;
mod speed_limit;

use super::cache::ContactCache;
use super::context::{ContactContext, Pair};
use super::events::ContactLog;
use super::impulse::shares;
use super::narrow_phase::{BodyPair, Contact};
use super::swept_body::{Support, SweptBody};
use crate::error::{Result, reserve};
use crate::math::Vector;
use glam::DVec3;
use island_solver::{Island, IslandSolver, LoadedContact};
use islands::Islands;

#[derive(Default)]
pub(super) struct Solver<V> {
    islands: Islands,
    island_solver: IslandSolver<V>,
}

impl<V: Vector> Solver<V> {
    /// Changes `paths` so that no resting contact closes. The pairs of an island that needs no
    /// solving go back to `pairs`.
    pub fn solve(
        &mut self,
        context: &ContactContext<V>,
        contacts: &[Contact<V>],
        paths: &mut [SweptBody<V>],
        pairs: &mut Vec<Pair>,
        log: &mut ContactLog<V>,
    ) -> Result<()> {
        let Self { islands, island_solver } = self;
        islands.find(paths.len(), contacts)?;
        if islands.order.len() < contacts.len() {
            reserve(pairs, contacts.len() - islands.order.len())?;
            let idle = islands.idle().map(|place| &contacts[place]);
            pairs.extend(idle.filter(|contact| !contact.may_impact).map(|contact| contact.pair));
        }
        island_solver.begin(if islands.order.is_empty() { 0 } else { paths.len() })?;
        for places in islands.each() {
            island_solver.solve(&Island { context, contacts, places }, paths, log)?;
        }
        // An impulse is cached only for as long as the solver renews it.
        for cached in log.cache.list.iter_mut().filter(|cached| cached.confirmed == 0) {
            cached.impulse = DVec3::ZERO;
        }
        Ok(())
    }

    /// Forgets the last step.
    pub fn clear(&mut self) {
        self.island_solver.members.clear();
        self.island_solver.loaded.clear();
    }

    /// The slots whose paths the solver may have changed.
    pub fn bodies(&self) -> &[u32] {
        &self.island_solver.members
    }

    /// Takes back the work done by contacts that an impact opened part way through the step.
    ///
    /// The solver's forces last the whole step. Without this, they would go on lifting a body that
    /// has left, and an elastic pile would heat up.
    pub fn release_opened(
        &self,
        context: &ContactContext<V>,
        contacts: &[Contact<V>],
        paths: &mut [SweptBody<V>],
        cache: &mut ContactCache,
    ) {
        let dt = context.flight.dt;
        for &LoadedContact { slots, contact, cached, impulse } in &self.island_solver.loaded {
            if slots.iter().all(|&slot| paths[slot as usize].impacts == 0) {
                continue;
            }
            let Contact { pair, normal, .. } = contacts[contact as usize];
            let both = BodyPair::new(context, paths, pair);
            let (a, b) = (both.a, both.b);
            let elastic = both.material(cache).restitution == 1.0
                || (a.support != Support::Piled && b.support != Support::Piled);
            let travel = |body: &SweptBody<V>| {
                let start = context.flight.positions.get(body.row());
                start.map_or(V::ZERO, |&start| body.position(dt) - start)
            };
            let opened = (travel(b) - travel(a)).dot(normal);
            let parting = (b.velocity(dt) - a.velocity(dt)).dot(normal);
            let [share_a, share_b] = shares(a.mass, b.mass);
            cache.list[cached as usize].confirmed = 0;
            if elastic && parting > 0.0 && opened > 0.0 {
                let excess = normal * (impulse * opened / (parting * dt)).min(impulse).min(parting);
                // This changes the velocity and not the path.
                paths[pair.a as usize].pseudo_velocity -= excess * share_a;
                paths[pair.b as usize].pseudo_velocity += excess * share_b;
            }
        }
    }
}
