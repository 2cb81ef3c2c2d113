//! What impacts exchange with an integrator whose forces are not constant.
//!
//! A free flight has one acceleration for the whole step, taken on a path that a bounce leaves.
//! Used as it is, it would do work that the true forces do not.

use super::cache::Partner;
use super::swept_body::SweptBody;
use super::walls::Side;
use crate::bodies::{BodyId, ByRow};
use crate::error::{Result, push};
use crate::math::Vector;

/// One bounce, for the integrator to correct.
#[derive(Clone, Copy)]
pub(crate) struct Bounce<V> {
    /// The rows of the two bodies. A wall has none.
    pub rows: [Option<u32>; 2],
    /// The parts of a change in their relative velocity that they take.
    pub shares: [f64; 2],
    /// Since the start of the flight.
    pub time: f64,
    /// From the first body to the second.
    pub normal: V,
    /// What it added to the second body's velocity, relative to the first's.
    pub change: V,
}

/// What a contact, resting or not, did to one body.
#[derive(Clone, Copy)]
pub(crate) struct ContactImpulse<V> {
    pub body: BodyId,
    pub other: Partner,
    /// Whether the other is a wall or a fixed body.
    pub is_from_fixed: bool,
    /// What it added to the body's velocity.
    pub change: V,
}

#[derive(Default)]
pub(crate) struct Coupling<V> {
    /// By row, the part of the flight's acceleration that depends on velocity. An impact reflects
    /// it with the velocity.
    pub resistances: ByRow<V>,
    pub has_resistances: bool,
    /// Whether to list the `bounces`.
    pub lists_bounces: bool,
    pub bounces: Vec<Bounce<V>>,
    /// Whether to append to the `impulses`.
    pub lists_impulses: bool,
    pub impulses: Vec<ContactImpulse<V>>,
    /// The impacts that bodies have had in this step. All of its flights share one budget.
    pub impacts: usize,
}

impl<V: Vector> Coupling<V> {
    /// The impacts that each of `count` bodies may have in a flight: its part of what is left of
    /// those `shared` in the step, but no fewer than the `least`.
    pub(super) fn impact_budget(&self, count: usize, shared: usize, least: usize) -> u32 {
        (shared.saturating_sub(self.impacts) / count.max(1)).max(least) as u32
    }

    /// Starts a flight. The `impulses` and `impacts` are left as they are.
    pub fn clear(&mut self) {
        self.has_resistances = false;
        self.bounces.clear();
        self.lists_bounces = false;
    }

    #[inline]
    pub(super) fn resistance(&self, body: &SweptBody<V>) -> V {
        if self.has_resistances && !body.is_wall() { self.resistances[body.row()] } else { V::ZERO }
    }

    #[inline]
    pub(super) fn add_resistance(&mut self, body: &SweptBody<V>, change: V) {
        if self.has_resistances {
            self.resistances[body.row()] += change;
        }
    }

    /// Notes that a contact added `change` to the velocity of `b`, relative to that of `a`.
    #[cold]
    pub(super) fn note_impulse(
        &mut self,
        [a, b]: [&SweptBody<V>; 2],
        wall: Option<Side>,
        shares: [f64; 2],
        change: V,
    ) -> Result<()> {
        for (body, other, share) in [(a, b, -shares[0]), (b, a, shares[1])] {
            if share != 0.0 && change != V::ZERO {
                let (is_from_fixed, change) = (other.is_fixed(), change * share);
                let other = wall.map_or(Partner::Body(other.id), Partner::Wall);
                push(
                    &mut self.impulses,
                    ContactImpulse { body: body.id, other, is_from_fixed, change },
                )?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn note_bounce(&mut self, bounce: Bounce<V>) -> Result<()> {
        if self.lists_bounces { push(&mut self.bounces, bounce) } else { Ok(()) }
    }
}
