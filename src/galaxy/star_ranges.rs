//! Which rows of the bodies belong to which galaxy.

use super::description::Galaxy;
use crate::bodies::{Bodies, BodyId};
use crate::error::{Result, push};
use crate::math::Vector;
use std::ops::Range;

/// The bodies of one galaxy.
#[derive(Clone, Default)]
pub(crate) struct StarRange {
    /// The tag of its disc's stars.
    pub tag: u16,
    /// From the disc's first star to its last. After removals, other bodies may lie between them.
    pub rows: Range<usize>,
    pub count: usize,
    /// The runs of rows of a live galaxy's bulge and halo.
    pub bulge: Vec<Range<usize>>,
    pub halo: Vec<Range<usize>>,
}

impl StarRange {
    pub(super) fn disc_rows<V: Vector>(&self, bodies: &Bodies<V>) -> impl Iterator<Item = usize> {
        self.rows.clone().filter(|&row| bodies.stars.get(row).tag == self.tag)
    }
}

/// The bodies, sorted into those of each galaxy and the rest.
#[derive(Clone, Default)]
pub(crate) struct StarRanges {
    pub galaxies: Vec<StarRange>,
    /// Runs of rows that are in no galaxy.
    pub others: Vec<Range<usize>>,
    /// The serial of the simulation, and the revision of its bodies, when they were sorted.
    sorted_at: Option<[u64; 2]>,
}

impl StarRanges {
    /// Sorts the rows again, unless nothing has changed.
    pub(super) fn update<V: Vector>(
        &mut self,
        serial: u64,
        galaxies: &[Galaxy],
        bodies: &Bodies<V>,
    ) -> Result<()> {
        let state = Some([serial, bodies.revision]);
        if self.sorted_at.take() != state {
            self.sort(galaxies, bodies)?;
        }
        debug_assert_eq!(self.galaxies.len(), galaxies.len());
        self.sorted_at = state;
        Ok(())
    }

    fn sort<V: Vector>(&mut self, galaxies: &[Galaxy], bodies: &Bodies<V>) -> Result<()> {
        self.others.clear();
        self.galaxies.clear();
        self.galaxies.extend(
            (1..=galaxies.len() as u16).map(|tag| StarRange { tag, ..StarRange::default() }),
        );
        let Some(stars) = bodies.stars.values() else {
            return self.sort_non_stars(0..bodies.len(), galaxies, bodies.ids.as_slice());
        };
        let mut start = 0;
        for run in stars.chunk_by(|a, b| a.tag == b.tag) {
            let rows = start..start + run.len();
            start = rows.end;
            if let Some(range) = run[0].galaxy().and_then(|index| self.galaxies.get_mut(index)) {
                range.rows = if range.count == 0 { rows } else { range.rows.start..rows.end };
                range.count += run.len();
            } else {
                self.sort_non_stars(rows, galaxies, bodies.ids.as_slice())?;
            }
        }
        Ok(())
    }

    fn sort_non_stars(
        &mut self,
        rows: Range<usize>,
        galaxies: &[Galaxy],
        ids: &[BodyId],
    ) -> Result<()> {
        let live = || {
            galaxies.iter().enumerate().filter_map(|(index, galaxy)| Some((index, galaxy.live?)))
        };
        if live().next().is_none() {
            return push(&mut self.others, rows);
        }
        for row in rows {
            let holds = |[first, end]: [BodyId; 2]| (first..end).contains(&ids[row]);
            let runs = match live().find(|(_, live)| holds(live.bulge) || holds(live.halo)) {
                Some((index, live)) if holds(live.bulge) => &mut self.galaxies[index].bulge,
                Some((index, _)) => &mut self.galaxies[index].halo,
                None => &mut self.others,
            };
            match runs.last_mut() {
                Some(last) if last.end == row => last.end += 1,
                _ => push(runs, row..row + 1)?,
            }
        }
        Ok(())
    }
}
