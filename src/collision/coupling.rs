//! What impacts exchange with an integrator whose forces are not constant.
//!
//! A free flight has one acceleration for the whole step, taken on a path that a bounce leaves.
//! Used as it is, it would do work that the true forces do not.

use super::swept_body::SweptBody;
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

#[derive(Default)]
pub(crate) struct Coupling<V> {
    /// By row, the part of the flight's acceleration that depends on velocity. An impact reflects
    /// it with the velocity. Empty if there is none.
    pub resistances: Vec<V>,
    /// Whether to list the `bounces`.
    pub lists_bounces: bool,
    pub bounces: Vec<Bounce<V>>,
}

impl<V: Vector> Coupling<V> {
    pub fn clear(&mut self) {
        self.resistances.clear();
        self.bounces.clear();
        self.lists_bounces = false;
    }

    #[inline]
    pub(super) fn resistance(&self, body: &SweptBody<V>) -> V {
        self.resistances.get(body.row()).copied().unwrap_or(V::ZERO)
    }

    #[inline]
    pub(super) fn add_resistance(&mut self, body: &SweptBody<V>, change: V) {
        if let Some(resistance) = self.resistances.get_mut(body.row()) {
            *resistance += change;
        }
    }

    #[inline]
    pub(super) fn note(&mut self, bounce: Bounce<V>) -> Result<()> {
        if self.lists_bounces { push(&mut self.bounces, bounce) } else { Ok(()) }
    }
}
