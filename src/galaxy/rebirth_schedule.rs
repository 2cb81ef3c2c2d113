//! Which stars are due for rebirth.
//!
//! A lifetime is divided into time slots, and each row of the bodies belongs to one. The schedule
//! thus follows from the time alone: there is nothing to save, and no need to search for the
//! oldest.

use super::model::LIFETIME;
use std::ops::Range;

/// Prime, so that a slot's rows do not share a set of the cache.
const SLOTS: usize = 1021;
/// From one slot's first row to the next's. It spreads even a few stars over a lifetime.
const STRIDE: usize = 631;
/// The inverse of the stride, modulo the slots.
const INVERSE_STRIDE: usize = 788;
const _: () = assert!(STRIDE * INVERSE_STRIDE % SLOTS == 1);

/// A slot, counted from time 0.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    count: f64,
    /// Which slot of a lifetime it is.
    place: usize,
}

impl Slot {
    /// The last slot that has begun after so many rotations.
    pub fn at(rotations: f64) -> Self {
        let count = (rotations * (SLOTS as f64 / LIFETIME)).floor();
        Self { count, place: (count as i64).rem_euclid(SLOTS as i64) as usize }
    }

    /// The rotations that have passed since each row from `first` on was last due.
    #[inline(always)]
    pub fn ages(self, first: usize) -> impl Iterator<Item = f64> {
        let mut slots = self.place + SLOTS - first % SLOTS * INVERSE_STRIDE % SLOTS;
        std::iter::repeat_with(move || {
            let since = slots % SLOTS;
            slots += SLOTS - INVERSE_STRIDE;
            f64::from(since as u32) * (LIFETIME / SLOTS as f64)
        })
    }

    /// Those of `rows` whose slot came after `earlier`, up to and with this one. None comes twice.
    pub fn rows_since(self, earlier: Self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        let (slots, place) = (((self.count - earlier.count) as usize).min(SLOTS), self.place);
        debug_assert!(place < SLOTS);
        (0..slots).flat_map(move |back| {
            let first = (place + SLOTS - back) * STRIDE % SLOTS;
            (rows.start + (first + SLOTS - rows.start % SLOTS) % SLOTS..rows.end).step_by(SLOTS)
        })
    }
}
