//! The rows of a table's latest time, which are the ones that become bodies.

use super::dates::{NamesByDate, calendar_order};
use super::field::{Field, is_date, is_identity};
use super::number::Mark;
use super::read::Table;
use super::records::Records;
use crate::bodies::Body;
use crate::error::{Error, Result, quoted};
use crate::math::check;

/// A column that gives each row's time.
#[derive(Clone, Copy)]
enum Clock {
    Time,
    /// Dates as numbers, such as Julian days.
    Days(usize),
    /// Calendar dates, which give only an order.
    Calendar(usize),
}

/// The rows of the latest time; in a table with no times, every row.
pub(super) struct Latest<'a> {
    pub table: Table<'a>,
    /// The column of times, and the latest in it.
    clock: Option<(Clock, f64)>,
    /// The number of bodies, as far as it is known before they are read.
    pub count: usize,
    /// Whether a name stands at several dates, though the dates are not the time.
    pub has_uneven_dates: bool,
}

impl<'a> Latest<'a> {
    pub fn of(table: Table<'a>) -> Result<Self> {
        let mut uneven = false;
        let clock = match table.gives(Field::Time) {
            true => Some(Clock::Time),
            false => find_dates(&table, &mut uneven)?,
        };
        let Some(clock) = clock else {
            return Ok(Self { count: table.count, table, clock: None, has_uneven_dates: uneven });
        };
        let (time, count) = find_last_time(&table, clock)?;
        Ok(Self { table, clock: Some((clock, time)), count, has_uneven_dates: false })
    }

    /// The time, if the table gives it as a number, and otherwise 0.
    pub fn time(&self) -> f64 {
        if let Some((Clock::Time | Clock::Days(_), time)) = self.clock { time } else { 0.0 }
    }

    /// The field that a column is read as.
    pub fn field_in(&self, column: usize) -> Option<Field> {
        match self.clock {
            Some((Clock::Days(at) | Clock::Calendar(at), _)) if at == column => Some(Field::Time),
            _ => self.table.header.field_in(column),
        }
    }

    /// Visits each body, checked for a space of `dimensions`.
    pub fn for_each_body(
        &self,
        dimensions: usize,
        visit: &mut dyn FnMut(Body) -> Result<()>,
    ) -> Result<()> {
        self.table.for_each_row(&mut |row| {
            if let Some((clock, latest)) = self.clock
                && time_of(&self.table, row, clock)? != latest
            {
                return Ok(());
            }
            let body = self.table.body(row, dimensions)?;
            body.check(dimensions).map_err(|error| row.refuse(&format!(": {error}")))?;
            visit(body)
        })
    }
}

/// The column of dates, if every date in it lists the same bodies. It sets `uneven` for one in
/// which only some bodies recur.
fn find_dates(table: &Table, uneven: &mut bool) -> Result<Option<Clock>> {
    let headings = &table.header.headings;
    let identity = (table.header.column(Field::Name).or(table.header.column(Field::Id)))
        .or_else(|| headings.iter().position(|heading| is_identity(heading)));
    let Some(identity) = identity.filter(|_| table.count > 0) else { return Ok(None) };
    let mut refusal = None;
    // A file may give each date in a few ways.
    for column in (0..headings.len()).filter(|&column| is_date(&headings[column])).take(4) {
        let (mut names, mut complete) = (NamesByDate::default(), true);
        let (mut numbers, mut unordered) = (true, None);
        table.for_each_row(&mut |row| {
            let date = row.cell(column);
            complete &= !date.is_empty() && !row.cell(identity).is_empty();
            numbers &= Mark::is_number(date);
            if !numbers && unordered.is_none() && calendar_order(date).is_none() {
                let problem =
                    format!("must be a number or a date such as 2024-01-31, got {}", quoted(date));
                unordered = Some(Error::invalid(problem).at(&table.header.place(row, column)));
            }
            names.add(date, row.cell(identity))
        })?;
        match unordered {
            _ if !complete || !names.all_list_the_same() => *uneven |= names.repeats,
            None if numbers => return Ok(Some(Clock::Days(column))),
            None => return Ok(Some(Clock::Calendar(column))),
            Some(error) => refusal = Some(error).filter(|_| names.repeats),
        }
    }
    refusal.map_or(Ok(None), Err)
}

fn time_of(table: &Table, row: &Records, clock: Clock) -> Result<f64> {
    let (column, time) = match clock {
        Clock::Time => return table.number(row, Field::Time),
        Clock::Days(column) => {
            // Dates take no part in settling the table's decimal mark.
            let cell = row.cell(column);
            let mark = Mark::shown_by(cell).or(table.mark());
            (column, mark.unwrap_or(Mark::Point).read(cell))
        }
        Clock::Calendar(column) => (column, calendar_order(row.cell(column))),
    };
    let problem = || Error::invalid("must be written as the other dates are");
    (time.ok_or_else(problem).and_then(|time| check::finite("", time).map(|()| time)))
        .map_err(|error| error.at(&table.header.place(row, column)))
}

/// The latest time, and the number of its rows.
fn find_last_time(table: &Table, clock: Clock) -> Result<(f64, usize)> {
    let (mut last, mut count) = (f64::NEG_INFINITY, 0);
    table.for_each_row(&mut |row| {
        let time = time_of(table, row, clock)?;
        if time > last {
            (last, count) = (time, 0);
        }
        count += usize::from(time == last);
        Ok(())
    })?;
    Ok((last, count))
}
