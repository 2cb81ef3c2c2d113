//! Which rows of the bodies belong to which galaxy.

use crate::bodies::PackedStar;
use crate::error::{Result, push, resize};
use std::ops::Range;

/// The stars of one galaxy.
#[derive(Clone, Default)]
pub(crate) struct Members {
    /// From its first star to its last. After removals, other bodies may lie between them.
    pub rows: Range<usize>,
    pub count: usize,
}

/// The bodies, sorted into stars of each galaxy and the rest.
#[derive(Clone, Default)]
pub(crate) struct Census {
    pub galaxies: Vec<Members>,
    /// Runs of rows that are in no galaxy.
    pub others: Vec<Range<usize>>,
    /// What was counted: the bodies' revision, number and address, and the number of galaxies.
    counted: Option<(u64, [usize; 3])>,
}

impl Census {
    /// Counts again, unless nothing has changed. `stars` is the column of that name, among `count`
    /// bodies at a `revision`.
    pub fn update(
        &mut self,
        stars: Option<&[PackedStar]>,
        (count, revision): (usize, u64),
        galaxies: usize,
    ) -> Result<()> {
        let address = stars.map_or(0, |stars| stars.as_ptr().addr());
        let state = Some((revision, [count, address, galaxies]));
        if self.counted.take() != state {
            self.take(stars, count, galaxies)?;
        }
        self.counted = state;
        Ok(())
    }

    fn take(&mut self, stars: Option<&[PackedStar]>, count: usize, galaxies: usize) -> Result<()> {
        self.others.clear();
        self.galaxies.clear();
        resize(&mut self.galaxies, galaxies, Members::default())?;
        let Some(stars) = stars else {
            self.others.push(0..count);
            return Ok(());
        };
        let mut start = 0;
        for run in stars.chunk_by(|a, b| a.tag == b.tag) {
            let rows = start..start + run.len();
            start = rows.end;
            if let Some(members) = self.galaxies.get_mut(usize::from(run[0].tag).wrapping_sub(1)) {
                members.rows = if members.count == 0 { rows } else { members.rows.start..rows.end };
                members.count += run.len();
            } else {
                push(&mut self.others, rows)?;
            }
        }
        Ok(())
    }
}
