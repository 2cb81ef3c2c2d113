//! Whose turn it is to be reborn.
//!
//! A lifetime is cut into turns, and the rows of the bodies are dealt among them. The rota thus
//! follows from the time alone: there is nothing to save, and no need to search for the oldest.

use super::model::LIFETIME;
use std::ops::Range;

/// Prime, so that a turn's rows do not share a set of the cache.
const TURNS: usize = 1021;
/// From one turn's first row to the next's. It spreads even a few stars over a lifetime.
const STRIDE: usize = 631;
/// The inverse of the stride, modulo the turns.
const BACK: usize = 788;
const _: () = assert!(STRIDE * BACK % TURNS == 1);

/// A turn, counted from time 0.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    count: f64,
    /// Which turn of a lifetime it is.
    place: usize,
}

impl Turn {
    /// The last turn that has begun after so many rotations.
    pub fn at(rotations: f64) -> Self {
        let count = (rotations * (TURNS as f64 / LIFETIME)).floor();
        Self { count, place: (count as i64).rem_euclid(TURNS as i64) as usize }
    }

    /// The rotations that have passed since each row from `first` on last had its turn.
    #[inline(always)]
    pub fn ages(self, first: usize) -> impl Iterator<Item = f64> {
        let mut turns = self.place + TURNS - first % TURNS * BACK % TURNS;
        std::iter::repeat_with(move || {
            let since = turns % TURNS;
            turns += TURNS - BACK;
            f64::from(since as u32) * (LIFETIME / TURNS as f64)
        })
    }

    /// Those of `rows` whose turn came after `earlier`, up to and with this one. None comes twice.
    pub fn rows_since(self, earlier: Self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        let (turns, place) = (((self.count - earlier.count) as usize).min(TURNS), self.place);
        (0..turns).flat_map(move |back| {
            let first = (place + TURNS - back) * STRIDE % TURNS;
            (rows.start + (first + TURNS - rows.start % TURNS) % TURNS..rows.end).step_by(TURNS)
        })
    }
}
