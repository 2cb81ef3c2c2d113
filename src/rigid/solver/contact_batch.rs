//! The constraints of four contacts, one in each SIMD lane, and one pass of impulses over them.
//!
//! A contact's normal and levers stay fixed through the step (see `rolling.rs`), so its separation
//! is linear in the bodies' displacements. That is exact for a circle, whose contact point does not
//! turn with it.

use super::lanes::{BodyPairs, Motion, reciprocal, set, whole};
use super::rolling::{Roll, Surfaces};
use super::slots::{STILL, Units};
use super::{Group, Kick};
use crate::math::lanes::all;
use crate::rigid::contact::Contact;
use bytemuck::{Pod, Zeroable};
use wide::f32x4;

/// A separation that no body covers, in any island's units.
const FAR: f32 = 1e12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NormalConstraint {
    pub arms: [f32x4; 2],
    pub mass: f32x4,
    /// At the start of the step.
    pub start_separation: f32x4,
    /// After the last drift.
    pub separation: f32x4,
    pub impulse: f32x4,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FrictionConstraint {
    pub arms: [f32x4; 2],
    pub mass: f32x4,
    pub coefficient: f32x4,
    pub surface_speed: f32x4,
    pub impulse: f32x4,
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
    pub rolling_impulse: f32x4,
    /// The impulses that the last half kick started from.
    pub guesses: [f32x4; 4],
}

impl Batch {
    /// The lane must have its bodies.
    #[inline]
    pub fn fill_lane(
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
    pub fn roll_on(&mut self, surfaces: &Surfaces, velocities: &[f32x4], time: f32) {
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
    pub fn impulses(&mut self) -> [&mut f32x4; 4] {
        let [first, second] = &mut self.points;
        [
            &mut first.impulse,
            &mut second.impulse,
            &mut self.friction.impulse,
            &mut self.rolling_impulse,
        ]
    }

    #[inline(always)]
    pub fn make_whole(&mut self) {
        let guesses = self.guesses;
        for (impulse, guess) in self.impulses().into_iter().zip(guesses) {
            *impulse = whole(*impulse, guess);
        }
    }

    #[inline(always)]
    pub fn apply_all(&self, velocities: &mut [f32x4]) {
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
    pub fn find_masses(&mut self) {
        let BodyPairs { inverse_mass: linear, inverse_inertia: angular, .. } = self.bodies;
        let mass = |[a, b]: [f32x4; 2]| {
            reciprocal(linear[0] + linear[1] + angular[0] * a * a + angular[1] * b * b)
        };
        self.points.iter_mut().for_each(|point| point.mass = mass(point.arms));
        self.friction.mass = mass(self.friction.arms);
    }

    /// Brings the separations up to date.
    #[inline(always)]
    pub fn measure(&mut self, displacements: &[f32x4]) {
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
    pub fn solve(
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
