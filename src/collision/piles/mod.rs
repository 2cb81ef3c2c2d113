//! Contacts that lean or overlap, solved together for the whole step.
//!
//! Velocities come first: no contact may close. Then positions are corrected on their own, so
//! that bodies part from an overlap without gaining speed.

mod gather;
mod islands;
mod overlaps;
mod settle;
mod solver;
mod springs;

use super::mover::Mover;
use super::stage::{Fate, Pair, Stage};
use super::strike::shares;
use crate::error::{Result, reserve};
use crate::math::Vector;
use gather::{Contact, gather};
use glam::DVec3;
use islands::Islands;
use settle::{Prop, Settler};

/// A scene with fewer contacts than this gets more sweeps, up to what this many would cost.
const ORDINARY_CONTACTS: usize = 3000;
/// The most times as many sweeps that this gives.
const MOST_BONUS: usize = 200;

#[derive(Default)]
pub(super) struct Piles<V> {
    contacts: Vec<Contact<V>>,
    burdens: Vec<f64>,
    islands: Islands,
    settler: Settler<V>,
}

impl<V: Vector> Piles<V> {
    /// Solves the contacts among `pairs` that lean or overlap, and leaves the other pairs.
    pub fn settle(&mut self, stage: &mut Stage<V>, pairs: &mut Vec<Pair>) -> Result<()> {
        let Self { contacts, burdens, islands, settler } = self;
        contacts.clear();
        gather(stage, pairs, burdens, contacts)?;
        islands.find(stage, contacts)?;
        if islands.order.len() < contacts.len() {
            reserve(pairs, contacts.len() - islands.order.len())?;
            let idle = contacts
                .iter()
                .enumerate()
                .filter(|&(place, contact)| islands.is_idle(place) && !contact.watched);
            pairs.extend(idle.map(|(_, contact)| contact.pair));
        }
        let bonus = (ORDINARY_CONTACTS / islands.order.len().max(1)).clamp(1, MOST_BONUS);
        settler.reset(if islands.order.is_empty() { 0 } else { stage.movers.len() })?;
        for places in islands.each() {
            settler.settle(stage, contacts, places, bonus)?;
        }
        // A load lasts only as long as the solver renews it.
        for touch in stage.touches.list.iter_mut().filter(|touch| touch.confirmed == 0) {
            touch.load = DVec3::ZERO;
        }
        Ok(())
    }

    /// The slots whose paths the solver may have changed.
    pub fn moved(&self) -> &[u32] {
        &self.settler.members
    }

    /// Takes back the work done by contacts that an impact opened part way through the step.
    ///
    /// The solver's pushes last the whole step. Without this, they would go on lifting a body that
    /// has left, and an elastic pile would heat up.
    pub fn release(&mut self, stage: &mut Stage<V>) {
        let dt = stage.flight.dt;
        for &Prop { slots, contact, push } in &self.settler.props {
            if slots.iter().all(|&slot| stage.fates[slot as usize] != Fate::Struck) {
                continue;
            }
            let Contact { pair, normal, touch, .. } = self.contacts[contact as usize];
            let (a, b) = stage.movers(pair);
            let elastic = stage.surface(pair).restitution == 1.0 || !(a.packed || b.packed);
            let travel = |mover: &Mover<V>| {
                let start = stage.flight.positions.get(mover.row());
                start.map_or(V::ZERO, |&start| mover.position(dt) - start)
            };
            let opened = (travel(b) - travel(a)).dot(normal);
            let parting = (b.velocity(dt) - a.velocity(dt)).dot(normal);
            let parts = shares(a.mass, b.mass);
            stage.touches.list[touch as usize].confirmed = 0;
            if elastic && parting > 0.0 && opened > 0.0 {
                let refund = normal * (push * opened / (parting * dt)).min(push).min(parting);
                // Through the drift, which changes the velocity and not the path.
                stage.movers[pair.a as usize].drift -= refund * parts[0];
                stage.movers[pair.b as usize].drift += refund * parts[1];
            }
        }
    }
}
