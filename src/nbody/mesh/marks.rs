//! Marks on the groups of four nodes of a row that are in use.

use super::locator::FIRST_SLOT;
use crate::error::{Result, reserve, resize};
use bytemuck::cast;
use wide::i8x16;

/// The marks before those of the groups, where bodies outside the mesh leave theirs.
const SPARE: usize = 16;

/// A byte for each group, so that marking one is a single store.
#[derive(Default)]
pub(super) struct Marks(Vec<i8>);

impl Marks {
    /// Makes room for the groups of so many nodes, none of them marked.
    pub fn reset(&mut self, nodes: usize) -> Result<()> {
        self.0.clear();
        resize(&mut self.0, SPARE + nodes.div_ceil(64) * 16, 0)
    }

    #[inline(always)]
    pub fn mark_node(&mut self, node: usize) {
        self.0[SPARE + node / 4] = -1;
    }

    /// Marks the two lower nodes of the cell in a slot.
    #[inline(always)]
    pub fn mark_cell(&mut self, slot: u32) {
        let node = 4 * SPARE + slot as usize - FIRST_SLOT;
        self.0[node / 4] = -1;
        self.0[(node + 1) / 4] = -1;
    }

    /// Lists the marked groups of the first `nodes` in order, and unmarks them.
    #[inline(never)]
    pub fn take(&mut self, nodes: usize, groups: &mut Vec<u32>) -> Result<()> {
        groups.clear();
        reserve(groups, nodes / 4)?;
        let runs = &mut self.0[SPARE..].as_chunks_mut::<16>().0[..nodes.div_ceil(64)];
        for (run, marks) in runs.iter_mut().enumerate() {
            let mut bits = cast::<_, i8x16>(std::mem::take(marks)).to_bitmask();
            while bits != 0 {
                groups.push(16 * run as u32 + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        Ok(())
    }
}
