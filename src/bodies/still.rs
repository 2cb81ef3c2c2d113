//! Which bodies stand still, so that a step need not visit them.
//!
//! A body is still if it is fixed, and has no velocity, no spin and no `seek`. Every other body is
//! called moving, even while it rests. A step walks the moving rows alone. Whatever it keeps about
//! still bodies, it brings up to date from a log of their edits.

use super::{Bodies, BodyId};
use crate::error::push;
use crate::math::Vector;
use std::ops::Range;
use std::sync::Arc;

/// The log reaches back this many edits, and one more for each still body. A reader that is further
/// behind looks at every body.
const MIN_LOG: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct StillSet {
    /// In order, with a moving row between each two. [`Runs`] shares them, so that a loop over the
    /// moving rows can write to the bodies.
    runs: Arc<Vec<Range<usize>>>,
    count: usize,
    /// The latest edits, and the number of those before them.
    log: Vec<StillEdit>,
    forgotten: u64,
}

/// An entry in the log.
#[derive(Clone, Copy)]
pub(crate) struct StillEdit {
    pub id: BodyId,
    /// Whether the body has only taken the row of one that was removed.
    pub is_new_row: bool,
}

/// A place in the log of edits to still bodies. The default lies before everything.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct EditMark(Option<u64>);

/// Runs of consecutive rows, in order.
#[derive(Clone)]
pub(crate) struct Runs {
    skipped: Option<Arc<Vec<Range<usize>>>>,
    /// The next of the `skipped` runs.
    next: usize,
    left: Range<usize>,
}

impl Iterator for Runs {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        while let Some(skipped) = self.skipped.as_ref().and_then(|runs| runs.get(self.next)) {
            let run = self.left.start..skipped.start;
            (self.next, self.left.start) = (self.next + 1, skipped.end);
            if !run.is_empty() {
                return Some(run);
            }
        }
        Some(std::mem::take(&mut self.left)).filter(|run| !run.is_empty())
    }
}

impl StillSet {
    /// The first run that ends after `row`.
    #[inline]
    fn run_after(&self, row: usize) -> usize {
        self.runs.partition_point(|run| run.end <= row)
    }

    #[inline]
    fn contains(&self, row: usize) -> bool {
        self.runs.get(self.run_after(row)).is_some_and(|run| run.start <= row)
    }

    fn insert(&mut self, row: usize) {
        let (at, mut run) = (self.run_after(row), row..row + 1);
        let runs = Arc::make_mut(&mut self.runs);
        if runs.get(at).is_some_and(|next| next.start == run.end) {
            run.end = runs.remove(at).end;
        }
        match runs[..at].last_mut().filter(|last| last.end == row) {
            Some(last) => last.end = run.end,
            None => runs.insert(at, run),
        }
        self.count += 1;
    }

    fn remove(&mut self, row: usize) {
        let at = self.run_after(row);
        let runs = Arc::make_mut(&mut self.runs);
        let Range { start, end } = runs[at];
        match (start < row, row + 1 < end) {
            (true, true) => {
                runs[at].end = row;
                runs.insert(at + 1, row + 1..end);
            }
            (true, false) => runs[at].end = row,
            (false, true) => runs[at].start = row + 1,
            (false, false) => drop(runs.remove(at)),
        }
        self.count -= 1;
    }

    /// Puts a row in the set or takes it out, and returns whether it was in.
    #[inline(never)]
    fn set(&mut self, row: usize, is_still: bool) -> bool {
        let was_still = self.contains(row);
        match (was_still, is_still) {
            (false, true) => self.insert(row),
            (true, false) => self.remove(row),
            _ => {}
        }
        was_still
    }

    fn log(&mut self, id: BodyId, is_new_row: bool) {
        let kept = MIN_LOG + self.count;
        if self.log.len() >= 2 * kept {
            self.forgotten += self.log.drain(..self.log.len() - kept).len() as u64;
        }
        if push(&mut self.log, StillEdit { id, is_new_row }).is_err() {
            self.forgotten += self.log.drain(..).len() as u64 + 1;
        }
    }
}

/// Reading.
impl<V: Vector> Bodies<V> {
    #[inline]
    pub fn is_still(&self, row: usize) -> bool {
        *self.fixed.get(row) && self.still.contains(row)
    }

    pub fn still_count(&self) -> usize {
        self.still.count
    }

    pub fn still_rows(&self) -> impl Iterator<Item = usize> {
        self.still.runs.iter().cloned().flatten()
    }

    /// The rows that are not still. It does not borrow the bodies.
    #[inline(never)]
    pub fn moving_runs(&self) -> Runs {
        Runs { skipped: (self.still.count > 0).then(|| self.still.runs.clone()), ..self.all_runs() }
    }

    /// Those among some `rows`.
    pub fn moving_runs_within(&self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let skipped = &self.still.runs[self.still.run_after(rows.start)..];
        let starts = std::iter::once(rows.start).chain(skipped.iter().map(|run| run.end));
        let ends = skipped.iter().map(|run| run.start).chain([rows.end]);
        let runs = starts.zip(ends).take_while(move |&(start, _)| start < rows.end);
        runs.map(move |(start, end)| start..end.min(rows.end)).filter(|run| !run.is_empty())
    }

    /// Every row, in the form of [`Self::moving_runs`].
    pub fn all_runs(&self) -> Runs {
        Runs { skipped: None, next: 0, left: 0..self.len() }
    }

    pub fn moving_rows(&self) -> std::iter::Flatten<Runs> {
        self.moving_runs().flatten()
    }

    /// The end of the log.
    pub fn edit_mark(&self) -> EditMark {
        EditMark(Some(self.still.forgotten + self.still.log.len() as u64))
    }

    /// The bodies that were still before or after being added, changed in any way, given another
    /// row or removed since `mark`. An id may come twice. `None` if the log no longer reaches there.
    pub fn still_edits(&self, mark: EditMark) -> Option<&[StillEdit]> {
        self.still.log.get(mark.0?.checked_sub(self.still.forgotten)? as usize..)
    }

    /// The rows of those bodies, or else of every still one.
    pub fn edited_still_rows(&self, mark: EditMark) -> impl Iterator<Item = usize> {
        let edits = self.still_edits(mark);
        let all = if edits.is_some() { &[][..] } else { &self.still.runs };
        let rows = edits.unwrap_or_default().iter().filter_map(|edit| self.ids.find(edit.id));
        rows.chain(all.iter().cloned().flatten())
    }

    fn stands_still(&self, row: usize) -> bool {
        *self.fixed.get(row)
            && self.velocities[row] == V::ZERO
            && *self.angular_velocities.get(row) == 0.0
            && self.seeks.get(row).is_none()
    }

    /// Whether every change to a fixed body has been followed by [`Self::review_stillness`].
    pub fn is_stillness_current(&self) -> bool {
        self.fixed.values().is_none()
            || (0..self.len()).all(|row| self.is_still(row) == self.stands_still(row))
    }
}

/// Keeping up with edits.
impl<V: Vector> Bodies<V> {
    /// Call this after writing the velocity, spin or seek of bodies that may be fixed.
    #[inline]
    pub fn review_stillness(&mut self, rows: Range<usize>) {
        if self.fixed.values().is_some() {
            rows.for_each(|row| self.review_row(row));
        }
    }

    fn review_row(&mut self, row: usize) {
        let is_still = self.stands_still(row);
        if self.still.set(row, is_still) != is_still {
            self.still.log(self.id(row), false);
        }
    }

    /// Call this when a body changes.
    #[inline]
    pub fn log_if_still(&mut self, row: usize) {
        if self.is_still(row) {
            self.still.log(self.id(row), false);
        }
    }

    /// Call this before the last body takes the place of the one in `row`.
    pub(super) fn swap_remove_stillness(&mut self, row: usize) {
        let last = self.len() - 1;
        self.log_if_still(row);
        let is_still = self.still.set(last, false) && row != last;
        self.still.set(row, is_still);
        if is_still {
            self.still.log(self.id(last), true);
        }
    }

    /// Call this before the rows past the first `count` are dropped.
    pub(super) fn truncate_stillness(&mut self, count: usize) {
        while let Some(row) = self.still.runs.last().map(|run| run.end - 1)
            && row >= count
        {
            self.still.log(self.id(row), false);
            self.still.remove(row);
        }
    }
}
