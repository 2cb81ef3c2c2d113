//! Which bodies each tile plays: those that start in it, and a rim of its neighbours'.

use super::BLUR;
use crate::bodies::Bodies;
use crate::collision::broad::Aabb;
use crate::collision::lanes::largest;
use crate::collision::lattice::{Lattice, sample};
use crate::collision::mover::{exact_max, extent};
use crate::error::{Result, push, resize};
use crate::math::Vector;
use crate::math::lanes::greater;

/// The width of the rim, in widths of the box that a usual body sweeps. A body that flies farther
/// into another tile makes them disagree.
const RIM: f64 = 3.0;
/// The most that the rims may add to the bodies, for tiles to be worth it.
const RIM_SHARE: f64 = 0.4;

#[derive(Default)]
pub(super) struct Cast {
    /// By tile, the rows of its bodies and of those in its rim.
    pub members: Vec<Vec<u32>>,
    /// By row, twice the tile that it starts in, and one more if that is in the core.
    homes: Vec<u16>,
    /// The tiles that one box touches.
    touched: Vec<usize>,
}

impl Cast {
    /// Lists the bodies of each tile and its rim, unless the rims would hold too many.
    #[inline(never)]
    pub fn share_out<V: Vector>(
        &mut self,
        lattice: &Lattice<V>,
        bodies: &Bodies<V>,
        starts: &[V],
    ) -> Result<bool> {
        let width =
            |row: usize| 2.0 * reach(bodies, row) + largest(bodies.positions[row] - starts[row]);
        let widths = sample(bodies.len()).map(width);
        let rim = RIM * widths.clone().sum::<f64>() / widths.count() as f64;
        let mut spare = (RIM_SHARE * bodies.len() as f64) as usize;

        resize(&mut self.members, lattice.len(), Vec::new())?;
        self.members.iter_mut().for_each(Vec::clear);
        // A body that starts in the core of a tile is in no other, whichever body it is.
        let margin = rim
            + match bodies.solids.values() {
                None => {
                    bodies.radii.values().unwrap_or_default().iter().copied().fold(0.0, exact_max)
                }
                Some(_) => (0..starts.len()).map(|row| reach(bodies, row)).fold(0.0, exact_max),
            };
        if !margin.is_finite() {
            return Ok(false);
        }
        resize(&mut self.homes, starts.len(), 0)?;
        let core = lattice.core(margin, BLUR);
        for (home, &start) in self.homes.iter_mut().zip(starts) {
            let (tile, in_core) = lattice.locate(start, core);
            *home = 2 * tile as u16 + u16::from(in_core);
        }
        // In a pass of its own, so that no store waits for the arithmetic to give its address.
        for (row, &home) in (0..).zip(&self.homes) {
            if home % 2 == 1 {
                push(&mut self.members[usize::from(home / 2)], row)?;
                continue;
            }
            let aabb = Aabb::at(starts[row as usize]).grown(reach(bodies, row as usize) + rim);
            lattice.touched(&aabb, &mut self.touched);
            let Some(left) = spare.checked_sub(self.touched.len() - 1) else { return Ok(false) };
            spare = left;
            for &tile in &self.touched {
                push(&mut self.members[tile], row)?;
            }
        }
        Ok(true)
    }

    /// The tile that a row starts in.
    #[inline]
    pub fn home(&self, row: usize) -> usize {
        usize::from(self.homes[row] / 2)
    }
}

/// The farthest that a body's shape reaches from its position along an axis.
#[inline(always)]
fn reach<V: Vector>(bodies: &Bodies<V>, row: usize) -> f64 {
    if bodies.solids.get(row).is_none() {
        return *bodies.radii.get(row);
    }
    let Aabb { min, max } = extent(bodies, row);
    greater(largest(min), largest(max))
}
