//! The start and the end of a step: each body's free flight, and writing the result back.
//!
//! The forces are evaluated once, by the scene's integrator. A body that nothing pushes ends where
//! that flight ends, to the bit. The solver gives the others the flight's mean acceleration.

use super::body::{RigidBody, State};
use super::sleep::stays_asleep;
use super::{Step, Store, World};
use crate::bodies::{Activity, Event, EventKind};
use crate::collision::Edge;
use crate::error::{Error, ErrorCode, Result, push};
use crate::geometry::planar::Pose;
use crate::limits::MAX_NUMBER;
use crate::math::Vector;
use glam::DVec2;

impl World {
    /// Works out where each body would go if it touched nothing, and which are active. Returns
    /// whether any is.
    pub(super) fn integrate(&mut self, store: &mut Store, step: &mut Step) -> Result<bool> {
        self.backup.copy_from(store)?;
        for &index in &self.stepped {
            let body = &mut self.bodies[index as usize];
            body.load_state(store);
            if !body.is_fixed() {
                // The forces act at the centres of mass.
                store.positions[body.row] = body.start.center;
            }
        }
        let outcome = (step.integrate)(store).map(|()| self.take_flights(store, step.dt));
        self.backup.copy_to(store);
        outcome
    }

    /// Reads the ends of the flights from the store, and stops visiting bodies that are now still.
    fn take_flights(&mut self, store: &Store, dt: f64) -> bool {
        let mut has_motion = false;
        self.stepped.retain(|&index| {
            let body = &mut self.bodies[index as usize];
            let (activity, velocity) =
                (*store.activities.get(body.row), store.velocities[body.row]);
            body.acceleration = (velocity - body.start.velocity) / dt;
            body.is_edited = activity == Activity::Edited;
            body.is_active = body.is_edited
                || body.start.is_moving()
                || !(body.is_fixed() || stays_asleep(activity, body.acceleration));
            (body.angular_acceleration, body.joint_stiffness, body.is_crushed) = (0.0, 0.0, false);
            if body.is_active {
                (body.end.center, body.end.velocity) = (store.positions[body.row], velocity);
                body.turn_freely(dt);
                has_motion = true;
            }
            body.is_active || !body.is_fixed() || body.has_swept_boxes || !store.is_still(body.row)
        });
        has_motion
    }

    /// Refuses a step that has taken a body out of the range of numbers.
    pub(super) fn check_in_range(&mut self, store: &Store) -> Result<()> {
        let is_lost = |body: &&RigidBody| {
            let State { center, angle, velocity, spin } = body.end;
            let is_in_range = |value: f64| value.abs() <= MAX_NUMBER;
            !((center.abs() + body.local_center.abs().element_sum()).is_in_range()
                && velocity.is_in_range()
                && is_in_range(angle)
                && is_in_range(spin))
        };
        let Some(body) = self.stepped_bodies().find(is_lost) else { return Ok(()) };
        let problem = format!(
            ": body {} ran away; its joints probably contradict each other, or its speed, torque \
             or mass is extreme beside those of the bodies that it touches",
            store.id(body.row)
        );
        for contact in &mut self.contacts {
            contact.forget_forces();
            // Points that were found for such a flight may not be finite, and could not be saved.
            if contact.bodies.iter().any(|&body| self.bodies[body as usize].is_active) {
                contact.count = 0;
            }
        }
        self.joints.forget_forces();
        Err(Error::new(ErrorCode::Diverged, problem))
    }

    /// Writes the active bodies to the store, and lists those that have left the bounds.
    pub(super) fn store_bodies(&mut self, store: &mut Store, step: &mut Step) -> Result<()> {
        let angles = store.orientations.values_mut().unwrap_or_default();
        let spins = store.angular_velocities.values_mut().unwrap_or_default();
        for body in self.stepped_bodies().filter(|body| body.is_active) {
            let State { center, angle, velocity, spin } = body.end;
            let position = if body.local_center == DVec2::ZERO {
                center
            } else {
                Pose::new(center, angle).transform(-body.local_center)
            };
            (store.positions[body.row], store.velocities[body.row]) = (position, velocity);
            (angles[body.row], spins[body.row]) = (angle, spin);
            let has_left = self.bounds.as_ref().is_some_and(|bounds| {
                let (min, max) = (bounds.min.to::<DVec2>(), bounds.max.to::<DVec2>());
                let removes = |axis, end| bounds.edge.side(axis, end) == Edge::Remove;
                (0..2).any(|axis| {
                    (center[axis] < min[axis] && removes(axis, 0))
                        || (center[axis] > max[axis] && removes(axis, 1))
                })
            });
            if let Some(id) = body.id.filter(|_| has_left) {
                push(step.removed, id)?;
                step.events.push(Event::new(EventKind::Remove, step.time + step.dt, id, position));
            }
        }
        Ok(())
    }
}

impl RigidBody {
    /// Ends the step's turn under the body's own torque and damping.
    #[inline]
    fn turn_freely(&mut self, dt: f64) {
        let (push, spin) = (self.traits.torque * self.inverse_inertia, self.start.spin);
        let rate = if self.is_fixed() { 0.0 } else { self.traits.angular_damping };
        // This solves dω/dt = push − rate·ω.
        let duration = if rate > 0.0 { -libm::expm1(-rate * dt) / rate } else { dt };
        self.end.spin = spin + (push - rate * spin) * duration;
        self.end.angle = self.start.angle + 0.5 * (spin + self.end.spin) * dt;
        self.angular_acceleration = (self.end.spin - spin) / dt;
    }

    /// Makes a sleeping body take part in this step.
    pub fn activate(&mut self, dt: f64) {
        debug_assert!(!self.is_active && !self.is_fixed() && !self.start.is_moving());
        self.is_active = true;
        self.end.velocity = self.acceleration * dt;
        self.end.center += self.end.velocity * (0.5 * dt);
        self.turn_freely(dt);
    }
}
