//! Moves the bodies that contacts and joints act on, in sub-steps.
//!
//! A step is a leapfrog: half a kick, then drifts with a whole kick between each two, and half a
//! kick to close. Every kick is corrected by impulses, so that the drift after it keeps the
//! constraints. The last is corrected so that the velocities keep them, as in RATTLE (Andersen
//! 1983). Contacts are soft, and a second pass after each drift takes back the speed that pushing
//! out of an overlap gave (Catto's "soft step", 2024).
//!
//! Islands with the same number of sub-steps are solved together, so that SIMD lanes are filled.

mod coloring;
mod contact_batch;
mod contacts;
mod impacts;
mod joint_terms;
mod lanes;
mod mechanism;
mod ordering;
mod pins;
mod rolling;
mod rows;
mod skyline;
mod slots;
mod softness;

pub(super) use softness::contact_sink;

use super::World;
use super::body::RigidBody;
use super::islands::{Islands, MAX_LEVEL};
use crate::error::Result;
use contacts::ContactSolver;
use impacts::{Impacts, Moment};
use ordering::JointPlan;
use pins::PinSolver;
use slots::Slots;

/// Working space. Nothing in it but the plan outlives a step, and that follows from the joints.
#[derive(Default)]
pub(super) struct Solver {
    slots: Slots,
    contacts: ContactSolver,
    impacts: Impacts,
    pins: PinSolver,
    plan: JointPlan,
}

/// The awake islands that take the same sub-steps.
struct Group<'a> {
    bodies: &'a [RigidBody],
    islands: &'a Islands,
    level: u32,
    substeps: u32,
    /// The length of a sub-step, which is the solver's unit of time.
    substep: f64,
}

impl Group<'_> {
    #[inline]
    fn has_island(&self, index: u32) -> bool {
        let island = &self.islands.list[index as usize];
        index != 0 && island.is_awake && island.has_constraints && island.level == self.level
    }
}

/// One kick of the leapfrog.
#[derive(Clone, Copy)]
struct Kick {
    /// In sub-steps.
    duration: f32,
    /// The share of the last kick's impulses that it starts from.
    carry: f32,
}

impl Kick {
    const FIRST: Self = Self { duration: 0.5, carry: 1.0 };

    /// The kick after `drifts` of the step's `substeps` drifts.
    fn after(drifts: u32, substeps: u32) -> Self {
        match drifts < substeps {
            true => Self { duration: 1.0, carry: 1.0 },
            false => Self { duration: 0.5, carry: if substeps == 1 { 1.0 } else { 0.5 } },
        }
    }
}

/// A force as it is kept and saved. With a tiny `dt`, a finite impulse can be an infinite force. One
/// that is not a number has made its bodies so too, and the step is then refused.
#[inline]
fn storable(force: f64) -> f64 {
    const MOST: f64 = 1e150;
    if force.abs() < MOST { force } else { MOST.copysign(force) }
}

impl World {
    /// Replaces the free flight of every body that a contact or a joint pushes.
    pub(super) fn solve(&mut self, dt: f64) -> Result<()> {
        let solver = &mut self.solver;
        solver.plan.update(&self.joints, &self.bodies)?;
        let busy =
            self.islands.list.iter().filter(|island| island.is_awake && island.has_constraints);
        let levels = busy.fold(0, |levels, island| levels | 1 << island.level);
        for level in (0..=MAX_LEVEL).filter(|level| levels >> level & 1 == 1) {
            let substeps = self.settings.substeps << level;
            let substep = dt / f64::from(substeps);
            let group =
                Group { bodies: &self.bodies, islands: &self.islands, level, substeps, substep };

            solver.slots.load(&group)?;
            solver.contacts.prepare(&group, &self.contacts, &mut solver.slots)?;
            solver.impacts.prepare(&group, &solver.contacts, &solver.slots)?;
            solver.plan.prepare(&group, self.joints.all(), &solver.slots);
            solver.pins.prepare(&group, &solver.plan.pins, self.joints.all(), &mut solver.slots)?;

            solver.run_substeps(substeps, self.joints.all());

            solver.plan.active().for_each(|mechanism| mechanism.store(self.joints.all_mut()));
            solver.pins.store(&solver.slots, self.joints.all_mut());
            self.touching.is_stale |= solver.contacts.store(&mut self.contacts, &mut solver.slots);
            for body in solver.contacts.crushed.drain(..) {
                self.bodies[body as usize].is_crushed = true;
            }
            solver.slots.store(&mut self.bodies);
        }
        Ok(())
    }
}

impl Solver {
    fn run_substeps(&mut self, substeps: u32, joints: &[super::JointState]) {
        let Self { slots, contacts, impacts, pins, plan } = self;
        let mut kick = Kick::FIRST;
        impacts.bounce(contacts, slots, Moment::Start);
        slots.kick(kick);
        contacts.warm_start(slots);
        pins.warm_start(slots);
        plan.active().for_each(|mechanism| mechanism.warm_start(joints, slots, kick));
        for drifts in 1..=substeps {
            pins.solve(slots, kick);
            contacts.solve(slots, kick);
            plan.active().for_each(|mechanism| mechanism.solve_positions(joints, slots));
            slots.drift();

            let is_last = drifts == substeps;
            impacts.bounce(
                contacts,
                slots,
                if is_last { Moment::End } else { Moment::BetweenDrifts },
            );
            if !is_last {
                pins.relax(slots);
                contacts.relax(slots);
            }

            kick = Kick::after(drifts, substeps);
            if drifts == 1 && !is_last {
                // The first whole kick has only a half one to start from.
                slots.kick(kick);
                contacts.warm_start_whole(slots);
                pins.warm_start_whole(slots);
                plan.active().for_each(|mechanism| mechanism.make_whole());
            } else {
                slots.repeat_kick(kick);
            }
            plan.active().for_each(|mechanism| mechanism.warm_start(joints, slots, kick));
        }
        pins.close(slots, kick);
        contacts.close(slots, kick);
        plan.active().for_each(|mechanism| mechanism.solve_velocities(slots));
    }
}
