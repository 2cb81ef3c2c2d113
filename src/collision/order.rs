//! Gives each body a slot, so that bodies which are near in space are near in memory.
//!
//! Rows keep the order in which the bodies were made, which says nothing of where they now are.
//! Contacts work by slot instead, and so pass through memory from one end to the other.

use super::lattice::Lattice;
use crate::bodies::{BodyId, Ids};
use crate::error::{Result, resize};
use crate::math::Vector;

#[derive(Default)]
pub(super) struct Order {
    /// By slot, the body's row.
    pub rows: Vec<u32>,
    /// By row, the body's slot.
    slots: Vec<u32>,
    /// By cell, its next free slot.
    next: Vec<u32>,
}

impl Order {
    /// Sorts all the bodies by where they are.
    pub fn arrange<V: Vector>(&mut self, positions: &[V]) -> Result<()> {
        let lattice = Lattice::new(positions, positions.len() / 2);
        resize(&mut self.slots, positions.len(), 0)?;
        self.next.clear();
        resize(&mut self.next, lattice.len(), 0)?;
        for (cell, &position) in self.slots.iter_mut().zip(positions) {
            *cell = lattice.number(position) as u32;
            self.next[*cell as usize] += 1;
        }
        self.assign()
    }

    /// Takes only the bodies in `rows`, as they come. They cannot then be found by id.
    pub fn choose(&mut self, rows: &[u32]) -> Result<()> {
        self.slots.clear();
        resize(&mut self.rows, rows.len(), 0)?;
        self.rows.copy_from_slice(rows);
        Ok(())
    }

    /// The slot of the body with this id, if it is still there.
    #[inline]
    pub fn find(&self, ids: &Ids, id: BodyId) -> Option<usize> {
        Some(*self.slots.get(ids.find(id)?)? as usize)
    }

    /// Turns each row's cell into its slot, given the number of bodies in each cell.
    fn assign(&mut self) -> Result<()> {
        resize(&mut self.rows, self.slots.len(), 0)?;
        counts_to_starts(&mut self.next);
        for (row, slot) in self.slots.iter_mut().enumerate() {
            let next = &mut self.next[*slot as usize];
            *slot = std::mem::replace(next, *next + 1);
            self.rows[*slot as usize] = row as u32;
        }
        Ok(())
    }
}

/// The middle of a counting sort: turns the size of each group into where it starts. Returns the total.
pub(super) fn counts_to_starts(counts: &mut [u32]) -> u32 {
    counts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total))
}
