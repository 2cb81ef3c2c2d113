//! Stops stepping the islands that have come to rest.
//!
//! What counts as rest follows from the time that a body takes to fall by its own size, so it is
//! the same in any units and at any `dt`.

use super::body::RigidBody;
use super::{Store, World};
use crate::bodies::Activity;
use glam::DVec2;

/// A body is still below this share of its size in each falling time.
const STILL_SPEED: f64 = 0.03;
/// The same for a jointed island, so that a pendulum keeps a small swing.
const STILL_SPEED_WITH_JOINTS: f64 = 0.003;
/// An island sleeps when all its bodies have been still for this many falling times.
const STILL_TIME: f64 = 3.0;
/// Without forces, a body is still below this share of its size in a step, and for so many steps.
const WEIGHTLESS: (f64, f64) = (1e-5, 60.0);
/// A sleeping body wakes when its acceleration changes by this share.
const CHANGED_FORCE: f64 = 1e-3;

/// Whether a body is asleep, and the forces on it are still those that it fell asleep under.
#[inline]
pub(super) fn stays_asleep(activity: Activity, acceleration: DVec2) -> bool {
    matches!(activity, Activity::Asleep { acceleration: then }
        if then.distance_squared(acceleration) <= CHANGED_FORCE * CHANGED_FORCE * then.length_squared())
}

/// Wakes a body. Its island follows in the next search for islands.
pub(super) fn wake(body: &RigidBody, store: &mut Store) {
    if let Some(activities) = store.activities.values_mut().filter(|_| body.id.is_some())
        && let Activity::Asleep { .. } = activities[body.row]
    {
        activities[body.row] = Activity::Awake { still_for: 0.0 };
    }
}

impl World {
    /// Times how long each active body has been still, and stops the islands that all are.
    pub(super) fn put_to_sleep(&mut self, store: &mut Store, dt: f64) {
        let activities = store.activities.values_mut().unwrap_or_default();
        let mut has_resting_body = false;
        let stepped =
            self.stepped.iter().map(|&index| (index as usize, &self.bodies[index as usize]));
        for (index, body) in stepped.filter(|(_, body)| body.is_active) {
            let island = &mut self.islands.list[self.islands.of_body[index] as usize];
            let may_sleep = self.settings.sleep && island.is_held && !island.is_driven;
            let (mut still_for, mut is_at_rest) = (0.0, false);
            if let Activity::Awake { still_for: before } = activities[body.row]
                && may_sleep
                && store.seeks.get(body.row).is_none()
            {
                let (speed, time) = thresholds(body, island.has_joints, dt);
                still_for = if speed_of(body, dt) <= speed { before + dt } else { 0.0 };
                is_at_rest = still_for >= time;
            }
            activities[body.row] = Activity::Awake { still_for };
            island.is_restless |= !is_at_rest;
            has_resting_body |= is_at_rest;
        }
        for index in
            self.stepped.iter().map(|&index| index as usize).take_while(|_| has_resting_body)
        {
            let body = &mut self.bodies[index];
            if body.is_active && !self.islands.of(index).is_restless {
                (body.end.velocity, body.end.spin) = (DVec2::ZERO, 0.0);
                activities[body.row] = Activity::Asleep { acceleration: body.acceleration };
            }
        }
    }
}

/// The speed of the body's fastest point. Being lifted out of an overlap counts too.
fn speed_of(body: &RigidBody, dt: f64) -> f64 {
    let at_end = body.end.velocity.length() + body.end.spin.abs() * body.reach;
    at_end.max((body.travel().length() + body.turn().abs() * body.reach) / dt)
}

/// The speed below which a body is still, and the time for which it must be so.
fn thresholds(body: &RigidBody, has_joints: bool, dt: f64) -> (f64, f64) {
    let push = body.acceleration.length() + body.angular_acceleration.abs() * body.reach;
    // A point is given the size that it falls by in a step.
    let size = body.size.max(push * dt * dt);
    let (least_speed, least_time) = (WEIGHTLESS.0 * size / dt, WEIGHTLESS.1 * dt);
    let falling_time = (size / push).sqrt();
    // Damping alone gives a push that fades with the speed, and so no scale of time.
    if falling_time < 1e4 * dt {
        let share = if has_joints { STILL_SPEED_WITH_JOINTS } else { STILL_SPEED };
        (share * size / falling_time, (STILL_TIME * falling_time).max(10.0 * dt))
    } else {
        (least_speed, least_time)
    }
}
