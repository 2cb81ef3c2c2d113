//! Which bodies each tile plays: those that start in it, and a rim of its neighbours'.

use super::BLUR;
use crate::bodies::Bodies;
use crate::collision::broad::Aabb;
use crate::collision::lanes::{high, larger, low};
use crate::collision::lattice::{Lattice, sample};
use crate::collision::mover::extent;
use crate::error::{Result, reserve, resize};
use crate::math::Vector;
use wide::f64x2;

/// The width of the rim, in widths of the box that a usual body sweeps.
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
        let widths = sample(bodies.len()).map(|row| swept(bodies, starts, row).width());
        let rim = RIM * widths.clone().sum::<f64>() / widths.count() as f64;
        let mut spare = (RIM_SHARE * bodies.len() as f64) as usize;

        resize(&mut self.members, lattice.len(), Vec::new())?;
        self.members.iter_mut().for_each(Vec::clear);
        // A body that starts in the core of a tile is in no other, whichever body it is.
        let margin = rim + farthest_reach(bodies, starts);
        resize(&mut self.homes, starts.len(), 0)?;
        let core = lattice.core(margin, BLUR);
        for (home, &start) in self.homes.iter_mut().zip(starts) {
            let (tile, in_core) = lattice.locate(start, core);
            *home = 2 * tile as u16 + u16::from(in_core);
        }
        // In a pass of its own, so that no store waits for the arithmetic to give its address.
        for (row, &home) in (0..).zip(&self.homes) {
            if home % 2 == 1 {
                enlist(&mut self.members[usize::from(home / 2)], row)?;
                continue;
            }
            let aabb = swept(bodies, starts, row as usize).grown(rim);
            if !(aabb.min.is_in_range() && aabb.max.is_in_range()) {
                return Ok(false);
            }
            lattice.touched(&aabb, &mut self.touched);
            let Some(left) = spare.checked_sub(self.touched.len() - 1) else { return Ok(false) };
            spare = left;
            for &tile in &self.touched {
                enlist(&mut self.members[tile], row)?;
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

#[inline(always)]
fn enlist(members: &mut Vec<u32>, row: u32) -> Result<()> {
    if members.len() == members.capacity() {
        reserve(members, 1)?;
    }
    members.push(row);
    Ok(())
}

/// About the box that a body sweeps in its free flight.
#[inline(always)]
fn swept<V: Vector>(bodies: &Bodies<V>, starts: &[V], row: usize) -> Aabb<V> {
    let is_ball = bodies.solids.get(row).is_none();
    let size = if is_ball { *bodies.radii.get(row) } else { extent(bodies, row).width() };
    let (start, end) = (starts[row], bodies.positions[row]);
    Aabb { min: low(start, end), max: high(start, end) }.grown(size)
}

/// The farthest from its start that any body's [`swept`] box reaches along an axis.
#[inline(never)]
fn farthest_reach<V: Vector>(bodies: &Bodies<V>, starts: &[V]) -> f64 {
    if bodies.solids.values().is_some() {
        return (0..starts.len())
            .fold(0.0, |most, row| larger(most, swept(bodies, starts, row).width()));
    }
    let radii = bodies.radii.values().unwrap_or_default();
    let flat = bytemuck::cast_slice::<V, f64>;
    greatest(radii, radii, |radius, _| radius)
        + greatest(flat(starts), flat(&bodies.positions), |start, end| (end - start).abs())
}

/// The greatest `measure` of two numbers at the same place in two lists, or 0.
#[inline(always)]
fn greatest(first: &[f64], second: &[f64], measure: impl Fn(f64x2, f64x2) -> f64x2) -> f64 {
    let last = |list: &[f64]| f64x2::splat(list.last().copied().unwrap_or(0.0));
    let twos = first.as_chunks().0.iter().zip(second.as_chunks().0);
    let start = measure(last(first), last(second));
    let [a, b] = twos
        .fold(start, |most, (&a, &b)| most.fast_max(measure(f64x2::new(a), f64x2::new(b))))
        .to_array();
    larger(a, b)
}
