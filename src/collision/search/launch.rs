//! The start of a step: each body's free flight, and the box that it sweeps.

use super::{Filed, NOISE_MARGIN, Search, add_walls, is_in_range, swept};
use crate::bodies::shape::Solid;
use crate::collision::broad::{Aabb, Entry};
use crate::collision::fetch::{self, BATCH};
use crate::collision::lanes::largest;
use crate::collision::mover::{Mover, SLOP};
use crate::collision::stage::{Fate, Stage};
use crate::error::{Result, push, reserve, resize};
use crate::math::Vector;

impl<V: Vector> Search<V> {
    /// Starts each body on its free flight, files the box that it sweeps, and lists its walls.
    #[inline(never)]
    pub fn launch(&mut self, stage: &mut Stage<V>) -> Result<()> {
        let (bodies, count) = (stage.bodies, stage.count());
        stage.movers.clear();
        reserve(stage.movers, count + 1)?;
        self.leavers.clear();
        self.pairs.clear();
        self.filed.clear();
        self.sized.entries.clear();
        self.points.entries.clear();
        resize(&mut self.filed, count, Filed::Nowhere)?;
        let (flight, room, mut hull) = (stage.flight, stage.walls.room, Aabb::empty());
        let clear = stage.tile.map_or(room, |tile| tile.intersection(&room));
        let plain = bodies.filters.values().is_none() && bodies.solids.values().is_none();
        for (slot, &row) in stage.order.rows.iter().enumerate() {
            // A tile's rows ascend, and the processor fetches those ahead by itself.
            if slot % BATCH == 0 && stage.tile.is_none() {
                fetch::bodies(bodies, &flight, &stage.order.rows[slot..count.min(slot + BATCH)]);
            }
            let mover = Mover::launch(bodies, &flight, row as usize);
            stage.movers.push(mover);
            // The margin reaches what a body would lean on, were its fall stopped.
            let margin = 2.0 * SLOP * mover.size + largest(mover.kick) * flight.dt;
            let bend = mover.start + mover.slope * (0.5 * flight.dt);
            let track = Aabb::around(mover.start, bend, bodies.positions[row as usize]);
            let mut aabb = track.grown(mover.size + margin + NOISE_MARGIN * mover.noise);
            if !(mover.is_ball && clear.contains(&aabb)) {
                if !(mover.is_ball && room.contains(&aabb)) {
                    aabb = self.sweep_with_care(stage, slot, margin)?;
                }
                self.watch(stage, slot as u32, &aabb.union(&track))?;
            }
            // A flight that ran away is reported after the step.
            if is_in_range(&aabb) && (plain || is_tangible(stage, slot)) {
                self.file(slot, aabb, mover.size > 0.0)?;
                hull = hull.union(&aabb);
            }
        }
        self.hull = hull;
        stage.movers.push(Mover::wall());
        self.sized.build(count, 0.0)?;
        if self.sized.entries.is_empty() {
            self.points.entries.clear();
            self.filed.fill(Filed::Nowhere);
        }
        let cell = if self.points.entries.is_empty() { 0.0 } else { self.sized.median_width() };
        self.points.build(count, cell)
    }

    /// The box that any shape sweeps once it is inside the walls. Lists the walls that it is near.
    #[inline(never)]
    fn sweep_with_care(
        &mut self,
        stage: &mut Stage<V>,
        slot: usize,
        margin: f64,
    ) -> Result<Aabb<V>> {
        if !stage.movers[slot].is_fixed() {
            let shape = stage.shape(slot);
            stage.walls.admit(&mut stage.movers[slot], &shape);
            stage.fates[slot] = Fate::Moved;
        }
        let aabb = swept(stage, slot, 0.0, margin);
        add_walls(stage, slot, &aabb, &mut self.pairs)?;
        Ok(aabb)
    }

    #[inline(always)]
    fn file(&mut self, slot: usize, aabb: Aabb<V>, sized: bool) -> Result<()> {
        self.filed[slot] = if sized { Filed::Sized } else { Filed::Point };
        let entries = if sized { &mut self.sized.entries } else { &mut self.points.entries };
        push(entries, Entry::new(aabb, slot as u32))
    }
}

/// Whether a body is on any layer, meets any, and has anything solid.
#[inline(never)]
fn is_tangible<V: Vector>(stage: &Stage<V>, slot: usize) -> bool {
    let row = stage.movers[slot].row();
    let (filter, solid) = (stage.bodies.filters.get(row), stage.bodies.solids.get(row).as_deref());
    filter.layer != 0
        && filter.collides_with != 0
        && !matches!(solid, Some(Solid::Mask(mask)) if mask.count == 0)
}
