//! Sequential impulses, four at a time, for the pins of mechanisms with too many loops to solve
//! directly. A pin holds a point of one body on a point of another.

use super::coloring::Coloring;
use super::lanes::{BodyPairs, Motion, flushed, reciprocal, set, whole};
use super::slots::{STILL, Slots};
use super::softness::{JOINT, Softness};
use super::{Group, Kick, storable};
use crate::error::{Result, resize};
use crate::math::lanes::all;
use crate::rigid::JointState;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, dvec2};
use wide::f32x4;

/// Four vectors in the plane.
type Vectors = [f32x4; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Batch {
    bodies: BodyPairs,
    /// From the first bodies' centres to the second's, at the start of the step.
    offset: Vectors,
    start_levers: [Vectors; 2],
    /// As they were before the last drift.
    levers: [Vectors; 2],
    /// The entries xx, xy and yy of the inverse of J·M⁻¹·Jᵀ.
    mass: [f32x4; 3],
    impulse: Vectors,
    /// The impulse that the last half kick started from.
    guess: Vectors,
}

#[derive(Default)]
pub(super) struct PinSolver {
    batches: Vec<Batch>,
    coloring: Coloring,
}

impl PinSolver {
    /// `pins` holds the index and the bodies of each joint.
    pub fn prepare(
        &mut self,
        group: &Group,
        pins: &[(u32, [u32; 2])],
        joints: &[JointState],
        slots: &mut Slots,
    ) -> Result<()> {
        self.coloring.members.clear();
        for &(index, bodies) in pins {
            let island = group.islands.index_of_pair(bodies);
            if group.has_island(island) {
                let a = slots.for_constraint(group, bodies[0], island)?;
                let b = slots.for_constraint(group, bodies[1], island)?;
                self.coloring.add(index, island, [a, b])?;
            }
        }
        self.batches.clear();
        resize(&mut self.batches, self.coloring.pack(slots)?, Batch::zeroed())?;
        for member in &self.coloring.members {
            let (joint, (batch, lane)) = (&joints[member.index as usize], member.batch_and_lane());
            let batch = &mut self.batches[batch];
            let set_vector = |lanes: &mut Vectors, vector: DVec2| {
                set(&mut lanes[0], lane, vector.x);
                set(&mut lanes[1], lane, vector.y);
            };
            let units = slots.fill_lane(&mut batch.bodies, lane, member.island, member.slots);
            let [a, b] = [0, 1].map(|end| {
                let pose = group.bodies[joint.bodies[end] as usize].pose();
                if member.slots[end] == STILL {
                    // Its anchor stands for its centre, which may be too far off for f32.
                    return pose.transform(joint.levers[end]);
                }
                set_vector(
                    &mut batch.start_levers[end],
                    pose.rotate(joint.levers[end]) * units.per_length,
                );
                pose.position
            });
            set_vector(&mut batch.offset, (b - a) * units.per_length);
            let to_impulse = f64::from(Kick::FIRST.duration) * units.per_force;
            set_vector(&mut batch.impulse, dvec2(joint.forces[0], joint.forces[1]) * to_impulse);
        }
        Ok(())
    }

    pub fn warm_start(&mut self, slots: &mut Slots) {
        for batch in &mut self.batches {
            (batch.levers, batch.guess) = (batch.start_levers, batch.impulse);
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

    /// Corrects a kick, so that the next drift undoes a part of each gap.
    pub fn solve(&mut self, slots: &mut Slots, kick: Kick) {
        self.aim_and_solve(slots, kick, JOINT.softness(kick));
    }

    /// After a drift, takes back the speed that undoing the gaps gave.
    pub fn relax(&mut self, slots: &mut Slots) {
        for batch in &mut self.batches {
            let mut motions = batch.bodies.gather(&slots.velocities);
            batch.solve(&mut motions, [f32x4::ZERO; 2], RIGID);
            batch.bodies.scatter(motions, &mut slots.velocities);
        }
    }

    /// Corrects the last kick.
    pub fn close(&mut self, slots: &mut Slots, kick: Kick) {
        for batch in &mut self.batches {
            batch.guess = [batch.impulse[0] * all(kick.carry), batch.impulse[1] * all(kick.carry)];
        }
        self.aim_and_solve(slots, kick, RIGID);
        self.batches.iter_mut().for_each(Batch::make_whole);
    }

    fn aim_and_solve(&mut self, slots: &mut Slots, kick: Kick, softness: Softness) {
        for batch in &mut self.batches {
            let mut motions = batch.bodies.gather(&slots.velocities);
            batch.impulse =
                [batch.impulse[0] * all(kick.carry), batch.impulse[1] * all(kick.carry)];
            let gap = batch.aim(&batch.bodies.gather(&slots.displacements), &mut motions);
            batch.solve(&mut motions, gap, softness);
            batch.bodies.scatter(motions, &mut slots.velocities);
        }
    }

    /// Keeps the forces for the next step, and adds them to those that the joints report.
    pub fn store(&self, slots: &Slots, joints: &mut [JointState]) {
        for member in &self.coloring.members {
            let (joint, (batch, lane)) =
                (&mut joints[member.index as usize], member.batch_and_lane());
            let [x, y] = &self.batches[batch].impulse;
            let unit = slots.units_of(member.island, member.slots).force;
            joint.force = (dvec2(flushed(x, lane), flushed(y, lane)) * unit).map(storable);
            [joint.forces[0], joint.forces[1]] = joint.force.to_array();
        }
    }
}

const RIGID: Softness = Softness { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

#[inline(always)]
fn cross([x, y]: Vectors, other: Vectors) -> f32x4 {
    x * other[1] - y * other[0]
}

/// Turns vectors by the angles of a step. The tangent of half the angle gives an exact rotation,
/// and two terms of its series give an angle that is right to the fourth order.
#[inline(always)]
fn turned([x, y]: Vectors, angle: f32x4) -> Vectors {
    let tangent = angle * (all(0.5) + angle * angle * all(1.0 / 24.0));
    let scale = all(2.0) / (all(1.0) + tangent * tangent);
    let (cos, sin) = (scale - all(1.0), scale * tangent);
    [cos * x - sin * y, sin * x + cos * y]
}

impl Batch {
    #[inline(always)]
    fn make_whole(&mut self) {
        self.impulse =
            [whole(self.impulse[0], self.guess[0]), whole(self.impulse[1], self.guess[1])];
    }

    #[inline(always)]
    fn apply_all(&self, velocities: &mut [f32x4]) {
        let mut motions = self.bodies.gather(velocities);
        self.apply(&mut motions, self.impulse);
        self.bodies.scatter(motions, velocities);
    }

    /// Turns the levers with the bodies, and returns the gaps. The kick has repeated the impulses
    /// at the old levers, so it is given the difference in torque.
    #[inline(always)]
    fn aim(&mut self, [a, b]: &[Motion; 2], motions: &mut [Motion; 2]) -> Vectors {
        let levers = [turned(self.start_levers[0], a.angle), turned(self.start_levers[1], b.angle)];
        let gained =
            |end: usize| cross(levers[end], self.impulse) - cross(self.levers[end], self.impulse);
        self.bodies.twist(motions, [gained(0), gained(1)]);
        self.levers = levers;

        let BodyPairs { inverse_mass, inverse_inertia: [first, second], .. } = self.bodies;
        let ([[ax, ay], [bx, by]], linear) = (levers, inverse_mass[0] + inverse_mass[1]);
        let xx = linear + first * ay * ay + second * by * by;
        let yy = linear + first * ax * ax + second * bx * bx;
        let xy = first * ax * ay + second * bx * by;
        let scale = reciprocal(xx * yy - xy * xy);
        self.mass = [yy * scale, xy * scale, xx * scale];
        [(self.offset[0] + bx - ax) + (b.x - a.x), (self.offset[1] + by - ay) + (b.y - a.y)]
    }

    #[inline(always)]
    fn solve(&mut self, motions: &mut [Motion; 2], gap: Vectors, softness: Softness) {
        let ([a, b], [[ax, ay], [bx, by]]) = (*motions, self.levers);
        let x = (b.x - b.angle * by) - (a.x - a.angle * ay) + gap[0] * all(softness.bias_rate);
        let y = (b.y + b.angle * bx) - (a.y + a.angle * ax) + gap[1] * all(softness.bias_rate);
        let [xx, xy, yy] = self.mass;
        let change = |rigid: f32x4, impulse: f32x4| {
            -(rigid * all(softness.mass_scale) + impulse * all(softness.impulse_scale))
        };
        let change =
            [change(xx * x + xy * y, self.impulse[0]), change(xy * x + yy * y, self.impulse[1])];
        self.impulse = [self.impulse[0] + change[0], self.impulse[1] + change[1]];
        self.apply(motions, change);
    }

    #[inline(always)]
    fn apply(&self, motions: &mut [Motion; 2], impulse: Vectors) {
        self.bodies.push(motions, impulse);
        self.bodies
            .twist(motions, [cross(self.levers[0], impulse), cross(self.levers[1], impulse)]);
    }
}
