//! Which rows of the bodies belong to which galaxy.

use super::description::Galaxy;
use crate::bodies::{Bodies, PackedStar};
use crate::error::{Result, push, resize};
use crate::math::Vector;
use std::ops::Range;

/// The stars of one galaxy.
#[derive(Clone, Default)]
pub(crate) struct StarRange {
    /// From its first star to its last. After removals, other bodies may lie between them.
    pub rows: Range<usize>,
    pub count: usize,
}

/// The bodies, sorted into stars of each galaxy and the rest.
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
            self.sort(bodies.stars.values(), bodies.len(), galaxies.len())?;
        }
        debug_assert_eq!(self.galaxies.len(), galaxies.len());
        self.sorted_at = state;
        Ok(())
    }

    fn sort(&mut self, stars: Option<&[PackedStar]>, count: usize, galaxies: usize) -> Result<()> {
        self.others.clear();
        self.galaxies.clear();
        resize(&mut self.galaxies, galaxies, StarRange::default())?;
        let Some(stars) = stars else {
            self.others.push(0..count);
            return Ok(());
        };
        let mut start = 0;
        for run in stars.chunk_by(|a, b| a.tag == b.tag) {
            let rows = start..start + run.len();
            start = rows.end;
            if let Some(range) = run[0].galaxy().and_then(|index| self.galaxies.get_mut(index)) {
                range.rows = if range.count == 0 { rows } else { range.rows.start..rows.end };
                range.count += run.len();
            } else {
                push(&mut self.others, rows)?;
            }
        }
        Ok(())
    }
}
