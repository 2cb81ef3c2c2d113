//! Sequential impulses for contacts, four at a time.
//!
//! A contact's normal and levers stay fixed through the step (see `rolling.rs`), so its separation is linear in the
//! bodies' displacements. That is exact for a circle, whose contact point does not turn with it.

use super::coloring::{Coloring, Member};
use super::lanes::{BodyPairs, Motion, flushed, get, reciprocal, set, whole};
use super::rolling::{Roll, Surfaces};
use super::slots::{STILL, Slots, Units};
use super::softness::{CONTACT, FIXED_CONTACT, Softness};
use super::{Group, Kick, storable};
use crate::error::{Result, push, resize};
use crate::math::lanes::all;
use crate::rigid::contact::{Contact, MARGIN, SLOP};
use bytemuck::{Pod, Zeroable};
use wide::f32x4;

/// The share of its size that an overlap is undone by at most, in a step.
const MAX_PUSH: f64 = 0.1;
/// The share of its size that a body is sunk into a fixed one when it counts as crushed.
const CRUSHED: f64 = 0.3;
/// A separation that no body covers, in any island's units.
pub(super) const FAR: f32 = 1e12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NormalConstraint {
    pub arms: [f32x4; 2],
    mass: f32x4,
    /// At the start of the step.
    pub start_separation: f32x4,
    /// After the last drift.
    separation: f32x4,
    impulse: f32x4,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FrictionConstraint {
    pub arms: [f32x4; 2],
    mass: f32x4,
    pub coefficient: f32x4,
    pub surface_speed: f32x4,
    impulse: f32x4,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Batch {
    pub bodies: BodyPairs,
    pub normal: [f32x4; 2],
    pub points: [NormalConstraint; 2],
    pub friction: FrictionConstraint,
    pub size: f32x4,
    /// The greatest normal impulse of any pass.
    pub peak_impulse: f32x4,
    /// The greatest angular impulse against rolling, for each unit of normal impulse.
    rolling_length: f32x4,
    rolling_impulse: f32x4,
    /// The impulses that the last half kick started from.
    guesses: [f32x4; 4],
}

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

impl Batch {
    /// The lane must have its bodies.
    #[inline]
    fn fill_lane(
        &mut self,
        surfaces: &mut Surfaces,
        lane: usize,
        contact: &Contact,
        group: &Group,
        units: &Units,
    ) {
        let [a, b] = [0, 1].map(|end| &group.bodies[contact.bodies[end] as usize]);
        let (shift, turn) = contact.drift(a, b);
        let normal = a.pose().rotate(contact.normal);
        set(&mut self.normal[0], lane, normal.x);
        set(&mut self.normal[1], lane, normal.y);
        // A still body's levers are never used, and those of a vast floor might not fit in f32.
        let scales = self
            .bodies
            .slots
            .map(|slots| if slots[lane] == STILL { 0.0 } else { units.per_length });
        let set_arms = |lanes: &mut [f32x4; 2], arms: [f64; 2]| {
            set(&mut lanes[0], lane, arms[0] * scales[0]);
            set(&mut lanes[1], lane, arms[1] * scales[1]);
        };
        let (apart, [height_a, height_b]) = (shift.dot(contact.normal), contact.tangent_arms);
        let slip = (contact.normal.perp_dot(shift) + turn * height_b) * units.per_length;
        let radii = [contact.radii[0] * units.per_length, contact.radii[1] * units.per_length];
        surfaces.fill_lane(lane, radii, slip, turn);
        let to_impulse = f64::from(Kick::FIRST.duration) * units.per_force;
        for (at, (point, found)) in self.points.iter_mut().zip(&contact.points).enumerate() {
            let separation = (found.separation + apart + turn * found.arms[1]) * units.per_length;
            let is_there = at < contact.count as usize && separation < FAR.into();
            set_arms(&mut point.arms, found.arms);
            set(&mut point.start_separation, lane, if is_there { separation } else { FAR.into() });
            set(&mut point.impulse, lane, found.force * to_impulse);
        }
        let material = &contact.material;
        set_arms(&mut self.friction.arms, [height_a + apart, height_b]);
        set(&mut self.friction.coefficient, lane, material.friction.min(FAR.into()));
        let surface_speed = material.surface_speed * group.substep * units.per_length;
        set(&mut self.friction.surface_speed, lane, surface_speed);
        set(&mut self.friction.impulse, lane, contact.tangent_force * to_impulse);
        set(&mut self.size, lane, contact.size * units.per_length);
        if material.rolling_length > 0.0 {
            set(
                &mut self.rolling_length,
                lane,
                (material.rolling_length * units.per_length).min(FAR.into()),
            );
            set(
                &mut self.rolling_impulse,
                lane,
                contact.rolling_torque * to_impulse * units.per_length,
            );
        }
    }

    /// Follows the surfaces to where they are now, and those that bear a load for `time` more.
    #[inline(always)]
    fn roll_on(&mut self, surfaces: &Surfaces, velocities: &[f32x4], time: f32) {
        let ([first, second], motions) = (self.points, self.bodies.gather(velocities));
        let time = all(time) & (first.impulse + second.impulse).simd_gt(f32x4::ZERO);
        let slip = rate(&motions, self.tangent(), self.friction.arms) * time;
        let Roll { angle, against, to_centers } =
            surfaces.roll(slip, [motions[0].angle * time, motions[1].angle * time]);

        let ([x, y], cosine) = (self.normal, all(1.0) - all(0.5) * angle * angle);
        self.normal = [x * cosine - y * angle, y * cosine + x * angle];
        let second_is_deeper = second.start_separation.simd_lt(first.start_separation);
        for end in 0..2 {
            let change = (self.friction.arms[end] + to_centers[end]) * against[end];
            self.points.iter_mut().for_each(|point| point.arms[end] += change);
            self.friction.arms[end] -=
                second_is_deeper.select(second.arms[end], first.arms[end]) * against[end];
        }
    }

    #[inline(always)]
    fn impulses(&mut self) -> [&mut f32x4; 4] {
        let [first, second] = &mut self.points;
        [
            &mut first.impulse,
            &mut second.impulse,
            &mut self.friction.impulse,
            &mut self.rolling_impulse,
        ]
    }

    #[inline(always)]
    fn make_whole(&mut self) {
        let guesses = self.guesses;
        for (impulse, guess) in self.impulses().into_iter().zip(guesses) {
            *impulse = whole(*impulse, guess);
        }
    }

    #[inline(always)]
    fn apply_all(&self, velocities: &mut [f32x4]) {
        let mut motions = self.bodies.gather(velocities);
        for point in &self.points {
            self.apply(&mut motions, self.normal, point.arms, point.impulse);
        }
        self.apply(&mut motions, self.tangent(), self.friction.arms, self.friction.impulse);
        self.bodies.twist(&mut motions, [self.rolling_impulse; 2]);
        self.bodies.scatter(motions, velocities);
    }

    #[inline(always)]
    fn tangent(&self) -> [f32x4; 2] {
        [-self.normal[1], self.normal[0]]
    }

    /// The mass that an impulse with these arms moves: 1 / (J·M⁻¹·Jᵀ).
    #[inline(always)]
    fn find_masses(&mut self) {
        let BodyPairs { inverse_mass: linear, inverse_inertia: angular, .. } = self.bodies;
        let mass = |[a, b]: [f32x4; 2]| {
            reciprocal(linear[0] + linear[1] + angular[0] * a * a + angular[1] * b * b)
        };
        self.points.iter_mut().for_each(|point| point.mass = mass(point.arms));
        self.friction.mass = mass(self.friction.arms);
    }

    /// Brings the separations up to date.
    #[inline(always)]
    fn measure(&mut self, displacements: &[f32x4]) {
        let moved = self.bodies.gather(displacements);
        for point in &mut self.points {
            point.separation = point.start_separation + rate(&moved, self.normal, point.arms);
        }
    }

    #[inline(always)]
    fn apply(
        &self,
        motions: &mut [Motion; 2],
        [x, y]: [f32x4; 2],
        arms: [f32x4; 2],
        impulse: f32x4,
    ) {
        self.bodies.push(motions, [x * impulse, y * impulse]);
        self.bodies.twist(motions, [arms[0] * impulse, arms[1] * impulse]);
    }

    /// One pass over the batch. `excess` gives what a point's impulse is too great by, from the
    /// speed at which it opens.
    #[inline(always)]
    fn solve(
        &mut self,
        velocities: &mut [f32x4],
        carry: f32,
        has_rolling: bool,
        excess: impl Fn(&NormalConstraint, f32x4) -> f32x4,
    ) {
        let mut motions = self.bodies.gather(velocities);
        let mut load = f32x4::ZERO;
        for at in 0..2 {
            let point = NormalConstraint {
                impulse: self.points[at].impulse * all(carry),
                ..self.points[at]
            };
            let speed = rate(&motions, self.normal, point.arms);
            let impulse = (point.impulse - excess(&point, speed)).fast_max(f32x4::ZERO);
            self.apply(&mut motions, self.normal, point.arms, impulse - point.impulse);
            self.points[at].impulse = impulse;
            load += impulse;
        }
        self.peak_impulse = self.peak_impulse.fast_max(load);

        // Coulomb's law: the impulse that would stop the sliding, up to μ times the normal one.
        let FrictionConstraint { arms, mass, coefficient, surface_speed, impulse } = self.friction;
        let (before, slip) =
            (impulse * all(carry), rate(&motions, self.tangent(), arms) + surface_speed);
        self.friction.impulse = within(before - mass * slip, coefficient * load);
        self.apply(&mut motions, self.tangent(), arms, self.friction.impulse - before);

        if has_rolling {
            let inertia =
                reciprocal(self.bodies.inverse_inertia[0] + self.bodies.inverse_inertia[1]);
            let (before, roll) =
                (self.rolling_impulse * all(carry), motions[1].angle - motions[0].angle);
            self.rolling_impulse = within(before - inertia * roll, self.rolling_length * load);
            self.bodies.twist(&mut motions, [self.rolling_impulse - before; 2]);
        }
        self.bodies.scatter(motions, velocities);
    }
}

/// How fast, or how far, the second bodies' points move from the first's along a direction.
#[inline(always)]
fn rate([a, b]: &[Motion; 2], [x, y]: [f32x4; 2], arms: [f32x4; 2]) -> f32x4 {
    ((b.x - a.x) * x + (b.y - a.y) * y) + (b.angle * arms[1] - a.angle * arms[0])
}

#[inline(always)]
fn within(value: f32x4, limit: f32x4) -> f32x4 {
    value.fast_max(-limit).fast_min(limit)
}
