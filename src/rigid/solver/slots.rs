//! The solver's copy of the bodies: velocities and displacements, in f32.
//!
//! Each island has its own unit of length, each constraint its own unit of mass, and time is counted
//! in sub-steps. So f32 serves at any scale, at any ratio of masses, and far from the origin.

use super::lanes::{BodyPairs, flushed, set};
use super::{Group, Kick};
use crate::error::{Result, push, resize};
use crate::math::lanes::all;
use crate::rigid::body::{Kind, RigidBody, State};
use glam::{DVec2, DVec3, dvec2};
use wide::f32x4;

/// The slot of everything that is fixed and still.
pub(super) const STILL: u32 = 0;

/// The radians that a chain's zigzag mode may advance in a sub-step. It is unstable from 2.
const MAX_ZIGZAG: f64 = 1.5;

/// The greatest mass times length squared over inertia that a body is solved with.
const MAX_INERTIA_RATIO: f64 = 1e18;

/// An island's units, each with its reciprocal. Its force is that on a mass of 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Units {
    pub length: f64,
    pub per_length: f64,
    pub force: f64,
    pub per_force: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub body: u32,
    pub island: u32,
    /// Both are 0 for a fixed body, and 1 for a tracer.
    mass: f64,
    inverse_mass: f64,
    /// Its inverse inertia over its inverse mass.
    inertia_ratio: f64,
    is_tracer: bool,
    /// Whether any impulse has acted on it. If none has, it keeps its free flight.
    pub is_pushed: bool,
}

/// Each motion is `[x, y, angle, 0]`.
#[derive(Default)]
pub(super) struct Slots {
    pub list: Vec<Slot>,
    pub velocities: Vec<f32x4>,
    /// The velocities before the present kick, plus any change that the next should not repeat.
    pub before_kick: Vec<f32x4>,
    /// Since the start of the step.
    pub displacements: Vec<f32x4>,
    pub accelerations: Vec<f32x4>,
    /// The slot of each body in the group.
    pub of_body: Vec<u32>,
    /// Those of each island in the group.
    pub units: Vec<Units>,
    pub substep: f64,
    /// The slots from this one on stand for fixed bodies that move.
    first_fixed: usize,
}

fn motion(linear: DVec2, angular: f64) -> f32x4 {
    f32x4::new([linear.x as f32, linear.y as f32, angular as f32, 0.0])
}

impl RigidBody {
    /// If the sub-steps are too long for the tension in its joints, the body is given the inertia
    /// that keeps it stable (Andrews, Teichmann and Kry 2017).
    pub(super) fn stable_inverse_inertia(&self, substep: f64) -> f64 {
        let stiffness = self.joint_stiffness * substep * substep;
        let most = MAX_ZIGZAG * MAX_ZIGZAG;
        if self.inverse_inertia * stiffness > most {
            most / stiffness
        } else {
            self.inverse_inertia
        }
    }
}

impl Slots {
    pub fn load(&mut self, group: &Group) -> Result<()> {
        let (islands, h) = (group.islands, group.substep);
        self.substep = h;
        self.list.clear();
        [&mut self.velocities, &mut self.accelerations].into_iter().for_each(Vec::clear);
        resize(&mut self.of_body, group.bodies.len(), STILL)?;
        self.units.clear();
        resize(&mut self.units, islands.list.len(), Units::default())?;
        self.add(Slot::default(), f32x4::ZERO, f32x4::ZERO)?;
        for (index, island) in islands.members.iter().map(|&index| (index, islands.of_body[index]))
        {
            if !group.has_island(island) {
                continue;
            }
            let (body, units) = (&group.bodies[index], &mut self.units[island as usize]);
            if units.length == 0.0 {
                let whole = &islands.list[island as usize];
                let length = [whole.size, body.travel().length()].into_iter().find(|&of| of > 0.0);
                *units = Units::new(length.unwrap_or(1.0), h);
            }
            let (units, is_tracer) = (*units, body.kind == Kind::Tracer);
            let mass = if is_tracer { 1.0 } else { body.mass.max(f64::MIN_POSITIVE) };
            let inertia_ratio = body.stable_inverse_inertia(h) * mass * units.length * units.length;
            let slot = Slot {
                body: index as u32,
                island,
                mass,
                inverse_mass: mass.recip(),
                inertia_ratio: inertia_ratio.min(MAX_INERTIA_RATIO),
                is_tracer,
                is_pushed: islands.list[island as usize].has_joints,
            };
            let scale = h * units.per_length;
            let velocity = motion(body.start.velocity * scale, body.start.spin * h);
            let push = motion(body.acceleration * (scale * h), body.angular_acceleration * h * h);
            self.of_body[index] = self.add(slot, velocity, push)?;
        }
        self.first_fixed = self.list.len();
        self.displacements.clear();
        self.before_kick.clear();
        self.fill_columns()
    }

    fn add(&mut self, slot: Slot, velocity: f32x4, acceleration: f32x4) -> Result<u32> {
        push(&mut self.list, slot)?;
        push(&mut self.velocities, velocity)?;
        push(&mut self.accelerations, acceleration)?;
        Ok(self.list.len() as u32 - 1)
    }

    fn fill_columns(&mut self) -> Result<()> {
        resize(&mut self.displacements, self.list.len(), f32x4::ZERO)?;
        resize(&mut self.before_kick, self.list.len(), f32x4::ZERO)
    }

    /// The slot of a body for one constraint of `island`. A fixed body that moves gets a new one
    /// each time, since islands differ in their units.
    #[inline]
    pub fn for_constraint(&mut self, group: &Group, body: u32, island: u32) -> Result<u32> {
        if group.islands.of_body[body as usize] != 0 {
            return Ok(self.of_body[body as usize]);
        }
        let start = group.bodies[body as usize].start;
        if !start.is_moving() {
            return Ok(STILL);
        }
        let scale = self.substep * self.units[island as usize].per_length;
        let velocity = motion(start.velocity * scale, start.spin * self.substep);
        let slot = self.add(Slot { body, island, ..Slot::default() }, velocity, f32x4::ZERO)?;
        self.fill_columns().map(|()| slot)
    }

    #[inline]
    pub fn is_fixed(&self, slot: u32) -> bool {
        slot == STILL || slot as usize >= self.first_fixed
    }

    /// The slot whose mass is the unit of a constraint between two: the one that is easier to move.
    #[inline(always)]
    fn lighter(&self, slots: [u32; 2]) -> &Slot {
        let [a, b] = [&self.list[slots[0] as usize], &self.list[slots[1] as usize]];
        if b.is_tracer || (!a.is_tracer && b.inverse_mass > a.inverse_mass) { b } else { a }
    }

    /// The units of a constraint between two slots of an island.
    #[inline(always)]
    pub fn units_of(&self, island: u32, slots: [u32; 2]) -> Units {
        self.units[island as usize].for_mass_of(self.lighter(slots))
    }

    /// Puts two slots in a lane, and returns its units. To a tracer, any other body is too heavy to
    /// move.
    #[inline(always)]
    pub fn fill_lane(
        &self,
        pairs: &mut BodyPairs,
        lane: usize,
        island: u32,
        slots: [u32; 2],
    ) -> Units {
        let ends = [&self.list[slots[0] as usize], &self.list[slots[1] as usize]];
        let lighter = self.lighter(slots);
        for end in 0..2 {
            pairs.slots[end][lane % 4] = slots[end];
            if !ends[1 - end].is_tracer {
                let inverse_mass = lighter.mass * ends[end].inverse_mass;
                set(&mut pairs.inverse_mass[end], lane, inverse_mass);
                set(&mut pairs.inverse_inertia[end], lane, inverse_mass * ends[end].inertia_ratio);
            }
        }
        self.units[island as usize].for_mass_of(lighter)
    }

    /// Applies the forces.
    pub fn kick(&mut self, kick: Kick) {
        self.before_kick.copy_from_slice(&self.velocities);
        for (velocity, &acceleration) in self.velocities.iter_mut().zip(&self.accelerations) {
            *velocity += acceleration * all(kick.duration);
        }
    }

    /// Applies the forces again, and warm starts the contacts and pins. Together those made each
    /// body's last change of velocity, so repeating it takes no pass over the constraints.
    pub fn repeat_kick(&mut self, kick: Kick) {
        for (velocity, before) in self.velocities.iter_mut().zip(&mut self.before_kick) {
            let change = *velocity - std::mem::replace(before, *velocity);
            *velocity += change * all(kick.carry);
        }
    }

    pub fn drift(&mut self) {
        for (displacement, &velocity) in self.displacements.iter_mut().zip(&self.velocities) {
            *displacement += velocity;
        }
    }

    /// Changes a velocity in a way that the next kick does not repeat.
    #[inline]
    pub fn change_once(&mut self, slot: u32, change: DVec3) {
        let change = motion(change.truncate(), change.z);
        self.velocities[slot as usize] += change;
        self.before_kick[slot as usize] += change;
    }

    pub fn shift(&mut self, slot: u32, by: DVec3) {
        self.displacements[slot as usize] += motion(by.truncate(), by.z);
    }

    /// Gives the bodies that were pushed their new ends. So it does to one whose velocity is not a
    /// number, which has the step refused, since processors differ in whether that counts as a push.
    pub fn store(&self, bodies: &mut [RigidBody]) {
        let per_substep = self.substep.recip();
        for (index, slot) in self.list[..self.first_fixed].iter().enumerate().skip(1) {
            if !slot.is_pushed && self.velocities[index].is_nan().none() {
                continue;
            }
            let (body, length) =
                (&mut bodies[slot.body as usize], self.units[slot.island as usize].length);
            let (moved, velocity) = (&self.displacements[index], &self.velocities[index]);
            let linear = |motion: &f32x4| dvec2(flushed(motion, 0), flushed(motion, 1)) * length;
            body.end = State {
                center: body.start.center + linear(moved),
                angle: body.start.angle + flushed(moved, 2),
                velocity: linear(velocity) * per_substep,
                spin: flushed(velocity, 2) * per_substep,
            };
        }
    }
}

/// One slot's motion in f64.
#[inline]
pub(super) fn widened(motion: f32x4) -> DVec3 {
    let [x, y, angle, _] = motion.to_array();
    DVec3::new(x.into(), y.into(), angle.into())
}

impl Units {
    #[inline(always)]
    fn for_mass_of(self, slot: &Slot) -> Self {
        let per_force = self.per_force * slot.inverse_mass;
        // An infinite one would turn a force of 0 into NaN.
        let per_force = if per_force < f64::MAX { per_force } else { f64::MAX };
        Self { force: self.force * slot.mass, per_force, ..self }
    }

    fn new(length: f64, substep: f64) -> Self {
        let force = length / (substep * substep);
        Self { length, per_length: length.recip(), force, per_force: force.recip() }
    }
}
