//! Sequential impulses for contacts: the passes of a step over their batches.

use super::coloring::{Coloring, Member};
use super::contact_batch::Batch;
use super::lanes::{flushed, get};
use super::rolling::Surfaces;
use super::slots::Slots;
use super::softness::{CONTACT, FIXED_CONTACT, Softness};
use super::{Group, Kick, storable};
use crate::error::{Result, push, resize};
use crate::math::lanes::all;
use crate::rigid::contact::{Contact, MARGIN, SLOP};
use bytemuck::Zeroable;
use wide::f32x4;

/// The share of its size that an overlap is undone by at most, in a step.
const MAX_PUSH: f64 = 0.1;
/// The share of its size that a body is sunk into a fixed one when it counts as crushed.
const CRUSHED: f64 = 0.3;

#[derive(Default)]
pub(super) struct ContactSolver {
    pub batches: Vec<Batch>,
    /// The bodies that have ended deep in a fixed one.
    pub crushed: Vec<u32>,
    /// The contacts that bounce, each with its restitution.
    pub bouncing: Vec<(Member, f64)>,
    coloring: Coloring,
    /// Those of each batch.
    surfaces: Vec<Surfaces>,
    /// The share of a step that a sub-step is.
    substep_share: f32,
    has_rolling: bool,
}

impl ContactSolver {
    pub fn prepare(
        &mut self,
        group: &Group,
        contacts: &[Contact],
        slots: &mut Slots,
    ) -> Result<()> {
        self.coloring.members.clear();
        for edge in group.islands.edges.iter().filter(|edge| group.has_island(edge.island)) {
            let a = slots.for_constraint(group, edge.bodies[0], edge.island)?;
            let b = slots.for_constraint(group, edge.bodies[1], edge.island)?;
            self.coloring.add(edge.contact, edge.island, [a, b])?;
        }
        self.batches.clear();
        resize(&mut self.batches, self.coloring.pack(slots)?, Batch::zeroed())?;
        self.surfaces.clear();
        resize(&mut self.surfaces, self.batches.len(), Surfaces::zeroed())?;
        (self.substep_share, self.has_rolling) = (1.0 / group.substeps as f32, false);
        self.bouncing.clear();
        for member in &self.coloring.members {
            let (contact, (batch, lane)) =
                (&contacts[member.index as usize], member.batch_and_lane());
            let (surfaces, batch) = (&mut self.surfaces[batch], &mut self.batches[batch]);
            let units = slots.fill_lane(&mut batch.bodies, lane, member.island, member.slots);
            batch.fill_lane(surfaces, lane, contact, group, &units);
            self.has_rolling |= contact.material.rolling_length > 0.0;
            if contact.material.restitution > 0.0 {
                push(&mut self.bouncing, (*member, contact.material.restitution))?;
            }
        }
        for (batch, surfaces) in self.batches.iter_mut().zip(&self.surfaces) {
            batch.roll_on(surfaces, &slots.velocities, 0.5 * group.substeps as f32);
        }
        Ok(())
    }

    /// Applies the impulses that the last step ended with.
    pub fn warm_start(&mut self, slots: &mut Slots) {
        for batch in &mut self.batches {
            batch.find_masses();
            batch.measure(&slots.displacements);
            batch.guesses = batch.impulses().map(|impulse| *impulse);
            batch.apply_all(&mut slots.velocities);
        }
    }

    /// Applies the impulses of a whole kick, after a half one.
    pub fn warm_start_whole(&mut self, slots: &mut Slots) {
        for batch in &mut self.batches {
            batch.make_whole();
            batch.apply_all(&mut slots.velocities);
        }
    }

    /// Corrects a kick, so that the next drift closes no more than the gaps, and undoes a part of
    /// each overlap.
    pub fn solve(&mut self, slots: &mut Slots, kick: Kick) {
        let max_push = all(-(MAX_PUSH as f32) * self.substep_share);
        let (free, fixed) = self.batches.split_at_mut(self.coloring.first_fixed_batch);
        for (batches, spring) in [(free, CONTACT), (fixed, FIXED_CONTACT)] {
            let Softness { bias_rate, mass_scale, impulse_scale } = spring.softness(kick);
            for batch in batches {
                let least = batch.size * max_push;
                batch.solve(&mut slots.velocities, kick.carry, self.has_rolling, |point, speed| {
                    let is_apart = point.separation.simd_gt(f32x4::ZERO);
                    let bias = (point.separation * all(bias_rate)).fast_max(least);
                    let soft = all(mass_scale) * point.mass * (speed + bias)
                        + all(impulse_scale) * point.impulse;
                    is_apart.select(point.mass * (speed + point.separation), soft)
                });
            }
        }
    }

    /// After a drift, takes back the speed that undoing the overlaps gave.
    pub fn relax(&mut self, slots: &mut Slots) {
        self.solve_rigidly(slots, 1.0, 0.0, 1.0);
    }

    /// Corrects the last kick. Only shapes that touch take part, so a body that is about to land
    /// ends the step with its true speed.
    pub fn close(&mut self, slots: &mut Slots, kick: Kick) {
        for batch in &mut self.batches {
            batch.guesses = batch.impulses().map(|impulse| *impulse * all(kick.carry));
        }
        self.solve_rigidly(slots, kick.carry, SLOP as f32, 1e6);
        self.batches.iter_mut().for_each(Batch::make_whole);
    }

    /// Lets each contact close at `gap_rate` times what its gap exceeds `slop` of its size by.
    fn solve_rigidly(&mut self, slots: &mut Slots, carry: f32, slop: f32, gap_rate: f32) {
        for batch in &mut self.batches {
            batch.measure(&slots.displacements);
            let slop = batch.size * all(slop);
            batch.solve(&mut slots.velocities, carry, self.has_rolling, |point, speed| {
                let gap = point.separation.fast_max(f32x4::ZERO);
                point.mass
                    * (speed + gap + (gap - slop).fast_max(f32x4::ZERO) * all(gap_rate - 1.0))
            });
        }
    }

    /// Keeps the forces for the next step, and notes which bodies were pushed. Returns whether any
    /// contact has begun or ceased to touch.
    pub fn store(&mut self, contacts: &mut [Contact], slots: &mut Slots) -> bool {
        let mut has_changed = false;
        for member in &self.coloring.members {
            let (contact, (batch, lane)) =
                (&mut contacts[member.index as usize], member.batch_and_lane());
            let (batch, units) =
                (&self.batches[batch], slots.units_of(member.island, member.slots));
            let force = |impulse: &f32x4| storable(flushed(impulse, lane) * units.force);
            contact.points[0].force = force(&batch.points[0].impulse);
            contact.points[1].force = force(&batch.points[1].impulse);
            contact.tangent_force = force(&batch.friction.impulse);
            contact.rolling_torque = storable(force(&batch.rolling_impulse) * units.length);

            let has_pushed = get(&batch.peak_impulse, lane) > 0.0;
            let least = batch.points[0].separation.fast_min(batch.points[1].separation);
            let (separation, size) = (get(&least, lane), get(&batch.size, lane));
            let reach = if contact.touches == 1 { MARGIN } else { SLOP };
            let touches = u32::from(has_pushed || separation <= reach * size);
            has_changed |= std::mem::replace(&mut contact.touches, touches) != touches;
            for end in 0..2 {
                let is_moved = get(&batch.bodies.inverse_mass[end], lane) > 0.0;
                slots.list[member.slots[end] as usize].is_pushed |= has_pushed && is_moved;
                if separation < -CRUSHED * size && slots.is_fixed(member.slots[1 - end]) {
                    self.crushed.push(contact.bodies[end]);
                }
            }
        }
        has_changed
    }
}
