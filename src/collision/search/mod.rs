//! Finds the pairs whose paths come near each other, also round the sides that wrap.

mod launch;
mod pairs;

use super::broad::{Aabb, Entry, Index};
use super::stage::{Pair, Stage};
use crate::error::{Result, push, reserve};
use crate::limits::MAX_NUMBER;
use crate::math::Vector;

/// A box has room for this many times the rounding error of its path.
const NOISE_MARGIN: f64 = 16.0;
/// The most times round a wrapping axis that a path is followed in one step.
const MOST_TURNS: f64 = 4.0;

#[derive(Default)]
pub(super) struct Search<V> {
    pub pairs: Vec<Pair>,
    /// The bodies that have a size.
    sized: Index<V>,
    /// Those that have none. They never meet each other, so their pairs are never sought.
    points: Index<V>,
    /// By slot, which of those two it is in.
    filed: Vec<Filed>,
    /// The box of each path that has left the stage's `tile`.
    pub leavers: Vec<Entry<V>>,
    /// Around every path.
    hull: Aabb<V>,
}

#[derive(Clone, Copy, PartialEq)]
enum Filed {
    Sized,
    Point,
    Nowhere,
}

/// Appends a pair for each wall that `aabb` reaches.
#[inline(never)]
fn add_walls<V: Vector>(
    stage: &Stage<V>,
    slot: usize,
    aabb: &Aabb<V>,
    pairs: &mut Vec<Pair>,
) -> Result<()> {
    if !stage.walls.room.contains(aabb) && !stage.movers[slot].is_fixed() {
        reserve(pairs, 2 * V::DIM)?;
        let reached = (0..2 * V::DIM).filter(|&side| stage.walls.gap(aabb, side) < 0.0);
        pairs.extend(reached.map(|side| stage.wall_pair(slot, side)));
    }
    Ok(())
}

/// The box that a body sweeps from `time` on, with `margin` to spare.
#[inline(never)]
fn swept<V: Vector>(stage: &Stage<V>, slot: usize, time: f64, margin: f64) -> Aabb<V> {
    let (mover, shape) = (&stage.movers[slot], stage.shape(slot));
    let track = mover.track(time, stage.flight.dt);
    let margin = V::splat(margin + NOISE_MARGIN * mover.noise);
    Aabb { min: track.min + shape.min - margin, max: track.max + shape.max + margin }
}

#[inline(always)]
fn is_in_range<V: Vector>(aabb: &Aabb<V>) -> bool {
    Aabb { min: V::splat(-2.0 * MAX_NUMBER), max: V::splat(2.0 * MAX_NUMBER) }.contains(aabb)
}

impl<V: Vector> Search<V> {
    #[inline(always)]
    fn watch(&mut self, stage: &Stage<V>, slot: u32, aabb: &Aabb<V>) -> Result<()> {
        if stage.tile.is_some_and(|tile| !tile.contains(aabb)) {
            push(&mut self.leavers, Entry::new(*aabb, slot))?;
        }
        Ok(())
    }

    fn index(&mut self, slot: u32) -> Option<&mut Index<V>> {
        match self.filed[slot as usize] {
            Filed::Sized => Some(&mut self.sized),
            Filed::Point => Some(&mut self.points),
            Filed::Nowhere => None,
        }
    }

    /// Visits each image of the other bodies that may reach `aabb`, with `aabb` carried back by it.
    fn images(
        &mut self,
        stage: &Stage<V>,
        aabb: &Aabb<V>,
        visit: &mut ImageVisitor<V>,
    ) -> Result<()> {
        if stage.walls.period == V::ZERO {
            return visit(self, [0; 3], aabb);
        }
        let (mut least, mut most) = ([0; 3], [0; 3]);
        for axis in (0..V::DIM).filter(|&axis| stage.walls.period[axis] > 0.0) {
            let turns =
                |length: f64| (length / stage.walls.period[axis]).clamp(0.0, MOST_TURNS) as i8;
            least[axis] = -turns(self.hull.max[axis] - aabb.min[axis]);
            most[axis] = turns(aabb.max[axis] - self.hull.min[axis]);
        }
        for z in least[2]..most[2] + 1 {
            for y in least[1]..most[1] + 1 {
                for x in least[0]..most[0] + 1 {
                    visit(self, [x, y, z], &aabb.shifted(-stage.carry([x, y, z])))?;
                }
            }
        }
        Ok(())
    }

    /// Whether a body's new path may meet more than the pairs that were listed for it.
    pub fn has_strayed(&mut self, stage: &Stage<V>, slot: u32) -> bool {
        let aabb = swept(stage, slot as usize, 0.0, 0.0);
        let mover = &stage.movers[slot as usize];
        mover.changed
            && (mover.coasts
                || self.index(slot).is_none_or(|index| !index.aabb(slot).contains(&aabb)))
    }

    /// Files the path that a body takes from `time` on, and lists what it may meet on it.
    pub fn follow(
        &mut self,
        stage: &Stage<V>,
        slot: u32,
        time: f64,
        pairs: &mut Vec<Pair>,
    ) -> Result<()> {
        let aabb = swept(stage, slot as usize, time, 0.0);
        self.watch(stage, slot, &aabb)?;
        pairs.clear();
        add_walls(stage, slot as usize, &aabb, pairs)?;
        let Some(index) = self.index(slot).filter(|_| is_in_range(&aabb)) else {
            return Ok(());
        };
        index.update(slot, &aabb)?;
        self.hull = self.hull.union(&aabb);
        let meets_points =
            self.filed[slot as usize] == Filed::Sized && !self.points.entries.is_empty();
        self.images(stage, &aabb, &mut |search, image, moved| {
            for index in [&mut search.sized, &mut search.points]
                .into_iter()
                .take(1 + usize::from(meets_points))
            {
                let slots = index.query(moved)?;
                if pairs.capacity() - pairs.len() < slots.len() {
                    reserve(pairs, slots.len())?;
                }
                for &other in slots {
                    if stage.can_meet(slot, other) {
                        pairs.push(stage.pair(slot, other, image));
                    }
                }
            }
            Ok(())
        })
    }
}

type ImageVisitor<'a, V> = dyn FnMut(&mut Search<V>, [i8; 3], &Aabb<V>) -> Result<()> + 'a;
