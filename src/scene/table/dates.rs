//! Columns of dates. One is the time if every date lists the same bodies, and is otherwise a fact
//! about each body, such as when it was found.

use super::number::Mark;
use crate::error::{Result, out_of_memory};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh64::xxh64;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Which names each date lists, by their hashes.
#[derive(Default)]
pub(super) struct NamesByDate {
    /// For each date, the sum of its names.
    sums: FxHashMap<u64, u64>,
    /// For each name, its first date.
    first_dates: FxHashMap<u64, u64>,
    /// Whether some name stands at more than one date.
    pub repeats: bool,
}

impl NamesByDate {
    pub fn add(&mut self, date: &str, name: &str) -> Result<()> {
        let [date, name] = [date, name].map(|text| xxh64(text.as_bytes(), 0));
        (self.sums.try_reserve(1).and(self.first_dates.try_reserve(1)))
            .map_err(|_| out_of_memory())?;
        let sum = self.sums.entry(date).or_default();
        *sum = sum.wrapping_add(name);
        self.repeats |= *self.first_dates.entry(name).or_insert(date) != date;
        Ok(())
    }

    pub fn all_list_the_same(&self) -> bool {
        let first = self.sums.values().next();
        self.sums.values().all(|sum| Some(sum) == first)
    }
}

/// A number that grows with a calendar date whose year comes first, such as `2024-01-31 12:00` or
/// `A.D. 2024-Jan-31`. In other orders the day and the month cannot be told apart.
pub(super) fn calendar_order(cell: &str) -> Option<f64> {
    let cell = cell.trim_start_matches("A.D. ").trim_end_matches('Z');
    let mut parts = cell.split(['-', '/', ' ', 'T', ':']).filter(|part| !part.is_empty());
    let year =
        parts.next().filter(|year| year.len() == 4).and_then(|year| Mark::Point.read(year))?;
    let month = parts.next()?;
    let named = MONTHS.iter().position(|name| name.eq_ignore_ascii_case(month));
    let month = named.map(|index| index as f64 + 1.0).or_else(|| Mark::Point.read(month))?;
    let mut order = 12.0 * year + month;
    for base in [31.0, 24.0, 60.0, 60.0] {
        order = order * base + parts.next().map_or(Some(0.0), |part| Mark::Point.read(part))?;
    }
    parts.next().is_none().then_some(order)
}
