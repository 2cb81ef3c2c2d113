//! Bounces, each at its true moment.
//!
//! Before a drift, each bouncing contact that will close during it gets its impulse, from the speed
//! that the parabola has at the impact. The bodies are set back by what that impulse would have
//! moved them until then, so they end the drift where they should. Impacts are taken one pair at a
//! time, so none adds energy and an impact runs through a row. What is left is the other passes' work.

use super::Group;
use super::coloring::Member;
use super::contact_batch::Batch;
use super::contacts::ContactSolver;
use super::lanes::{get, set};
use super::slots::{Slots, widened};
use crate::error::{Result, push};
use crate::rigid::contact::SLOP;
use glam::{DVec2, DVec3, dvec2};
use wide::f32x4;

/// Passes over the bouncing contacts before each drift, at most.
const MAX_ROUNDS: usize = 8;
/// A contact bounces if it closes faster than the forces add in this many steps.
const RESTING_STEPS: f64 = 2.0;

/// Where in the step impacts are looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    Start,
    BetweenDrifts,
    /// No drift follows, but shapes that have come to touch must bounce before they are stopped.
    End,
}

struct Bouncer {
    member: Member,
    restitution: f64,
    /// The least closing speed that bounces.
    threshold: f64,
}

#[derive(Default)]
pub(super) struct Impacts {
    bouncers: Vec<Bouncer>,
}

/// A Jacobian, or the motions of two bodies.
type Pair = [DVec3; 2];

fn dot(a: Pair, b: Pair) -> f64 {
    a[0].dot(b[0]) + a[1].dot(b[1])
}

/// The moment in the drift when a point closes, and its closing speed then.
#[derive(Clone, Copy)]
struct Impact {
    jacobian: Pair,
    separation: f64,
    time: f64,
    speed: f64,
}

impl Impacts {
    pub fn prepare(
        &mut self,
        group: &Group,
        contacts: &ContactSolver,
        slots: &Slots,
    ) -> Result<()> {
        self.bouncers.clear();
        let pull = |slot: u32| widened(slots.accelerations[slot as usize]).truncate().length();
        contacts.bouncing.iter().try_for_each(|&(member, restitution)| {
            let gained =
                pull(member.slots[0]).max(pull(member.slots[1])) * f64::from(group.substeps);
            push(
                &mut self.bouncers,
                Bouncer { member, restitution, threshold: RESTING_STEPS * gained },
            )
        })
    }

    pub fn bounce(&self, contacts: &mut ContactSolver, slots: &mut Slots, moment: Moment) {
        let count = self.bouncers.len();
        for round in 0..MAX_ROUNDS {
            let mut has_bounced = false;
            // An impact runs through a whole row in one round if the order is its way.
            for at in 0..count {
                let bouncer = &self.bouncers[if round % 2 == 0 { at } else { count - 1 - at }];
                let batch = &mut contacts.batches[bouncer.member.batch_and_lane().0];
                has_bounced |= bouncer.bounce(batch, slots, moment).is_some();
            }
            if !has_bounced {
                break;
            }
        }
    }
}

impl Bouncer {
    fn bounce(&self, batch: &mut Batch, slots: &mut Slots, moment: Moment) -> Option<()> {
        // After a drift the velocities are those of its middle.
        let lag = if moment == Moment::Start { 0.0 } else { 0.5 };
        let lane = self.member.batch_and_lane().1;
        let read = |column: &[f32x4]| self.member.slots.map(|slot| widened(column[slot as usize]));
        let (velocities, accelerations) = (read(&slots.velocities), read(&slots.accelerations));
        let normal = dvec2(get(&batch.normal[0], lane), get(&batch.normal[1], lane));
        let jacobian = |direction: DVec2, arms: &[f32x4; 2]| {
            [-direction.extend(get(&arms[0], lane)), direction.extend(get(&arms[1], lane))]
        };
        let slop = SLOP * get(&batch.size, lane);
        let impacts = batch.points.each_ref().map(|point| {
            let jacobian = jacobian(normal, &point.arms);
            let separation =
                get(&point.start_separation, lane) + dot(jacobian, read(&slots.displacements));
            let pull = dot(jacobian, accelerations);
            let (gap, rate) = (separation.max(0.0), dot(jacobian, velocities) + pull * lag);
            let (gap, meets) = match moment {
                Moment::End => (0.0, gap <= 1.1 * slop),
                _ => (gap, gap + rate + 0.5 * pull < 0.0),
            };
            if rate >= 0.0 || !meets {
                return None;
            }
            let speed = (rate * rate - 2.0 * pull * gap).max(0.0).sqrt();
            let impact = Impact { jacobian, separation, time: 2.0 * gap / (speed - rate), speed };
            (speed > self.threshold + 1e-3 * slop).then_some(impact)
        });
        let first =
            impacts.into_iter().flatten().reduce(|a, b| if b.time < a.time { b } else { a })?;

        let inverse_masses = [0, 1].map(|end| {
            let linear = get(&batch.bodies.inverse_mass[end], lane);
            DVec3::new(linear, linear, get(&batch.bodies.inverse_inertia[end], lane))
        });
        let response = |jacobian: Pair| [0, 1].map(|end| jacobian[end] * inverse_masses[end]);
        let coupling = |a: &Impact, b: &Impact| dot(a.jacobian, response(b.jacobian));
        let mut impulses =
            [(first.jacobian, first.speed / coupling(&first, &first)), (first.jacobian, 0.0)];
        // A face that lands flat strikes at both ends at once, and so does not start to spin.
        if let [Some(a), Some(b)] = &impacts
            && (a.separation - b.separation).abs() < slop
        {
            let (aa, ab, bb) = (coupling(a, a), coupling(a, b), coupling(b, b));
            let determinant = aa * bb - ab * ab;
            let shares = [bb * a.speed - ab * b.speed, aa * b.speed - ab * a.speed];
            if determinant > 1e-6 * aa * bb && shares[0] > 0.0 && shares[1] > 0.0 {
                impulses =
                    [(a.jacobian, shares[0] / determinant), (b.jacobian, shares[1] / determinant)];
            }
        }
        let (mut change, mut load) = ([DVec3::ZERO; 2], 0.0);
        let add = |change: Pair, jacobian: Pair, impulse: f64| {
            [0, 1].map(|end| change[end] + response(jacobian)[end] * impulse)
        };
        for (jacobian, stopping) in impulses {
            let impulse = stopping * (1.0 + self.restitution);
            (change, load) = (add(change, jacobian, impulse), load + impulse);
        }

        // Friction follows the impact, and at most stops the sliding, so it only takes energy.
        let tangent = jacobian(normal.perp(), &batch.friction.arms);
        let slip = dot(tangent, velocities)
            + dot(tangent, change)
            + dot(tangent, accelerations) * (lag + first.time)
            + get(&batch.friction.surface_speed, lane);
        let grip = get(&batch.friction.coefficient, lane) * load;
        change =
            add(change, tangent, (-slip / dot(tangent, response(tangent))).max(-grip).min(grip));

        for (slot, change) in self.member.slots.into_iter().zip(change) {
            slots.change_once(slot, change);
            slots.shift(slot, change * -first.time);
        }
        set(&mut batch.peak_impulse, lane, load);
        Some(())
    }
}
