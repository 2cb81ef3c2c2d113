//! When a pair will next meet, if neither path changes.

use crate::collision::Response;
use crate::collision::geometry::{Motion, crossing};
use crate::collision::lanes::largest;
use crate::collision::mover::{exact_max, stay_clear};
use crate::collision::stage::{Pair, Spot, Stage};
use crate::math::Vector;

/// After this many impacts in a step, a body no longer heeds those that would barely overlap.
/// That ends the endless, ever fainter impacts of an inelastic collapse.
const FINE_STRIKES: u32 = 6;

/// The first touch of a pair after `now`.
#[inline(always)]
pub(super) fn forecast<V: Vector>(stage: &Stage<V>, pair: Pair, now: f64) -> Option<Spot<V>> {
    let (a, b) = stage.movers(pair);
    if a.is_ball && b.is_ball {
        let left = stage.flight.dt - now;
        let reach = a.size + b.size + largest(b.acceleration - a.acceleration) * left * left;
        if stay_clear(stage.offset(pair, now), b.slope_at(now) - a.slope_at(now), left, reach) {
            return None;
        }
    }
    let mut spot = first_touch(stage, pair, now)?;
    // A blow sets off all the contacts of a stack at once. Rounding must not choose their order.
    let wait = spot.time - now;
    let pace = largest(b.slope_at(now) - a.slope_at(now));
    if (pace + largest(b.acceleration - a.acceleration) * wait) * wait <= a.noise + b.noise {
        spot.time = now;
    }
    Some(spot)
}

#[inline(never)]
fn first_touch<V: Vector>(stage: &Stage<V>, pair: Pair, now: f64) -> Option<Spot<V>> {
    let ((a, b), dt) = (stage.movers(pair), stage.flight.dt);
    let hollow = stage.response(pair) != Response::Bounce;
    let strikes = if a.is_fixed() || b.is_fixed() {
        a.strikes.max(b.strikes)
    } else {
        a.strikes.min(b.strikes)
    };
    let noise = a.noise + b.noise;
    let coarse = a.held || b.held || strikes > FINE_STRIKES;
    let give = if coarse && !hollow && !pair.poised { stage.slop(pair) } else { noise };
    if let Some(side) = stage.side(pair) {
        let time = stage.walls.reach(a, &stage.shape(pair.a as usize), side, [now, dt], give)?;
        return Some(Spot { time, point: V::ZERO, normal: V::ZERO });
    }

    let (offset, duration) = (stage.offset(pair, now), dt - now);
    let (velocity, acceleration) =
        (b.slope_at(now) - a.slope_at(now), b.acceleration - a.acceleration);
    if a.is_ball && b.is_ball && largest(acceleration) * duration * duration <= noise {
        let time = now
            + straight_touch(offset, velocity, [a.size + b.size, noise], give, hollow, duration)?;
        return Some(stage.nearest(pair, time, 0.0));
    }
    let meeting = stage.meeting(pair);
    let has_mask = meeting.first.is_mask() || meeting.second.is_mask();
    if has_mask && !hollow && meeting.is_buried(offset.to_3d(), stage.slop(pair)) {
        return None;
    }
    let motion = Motion {
        offset: offset.to_3d(),
        velocity: velocity.to_3d(),
        acceleration: acceleration.to_3d(),
        duration,
    };
    let hit = meeting.sweep(&motion, give, hollow)?;
    let time = now + hit.time;
    Some(Spot {
        time,
        point: a.position(time) + V::from_3d(hit.point),
        normal: V::from_3d(hit.normal),
    })
}

/// [`Meeting::sweep`](crate::collision::geometry::Meeting::sweep) in closed form, for two balls
/// that move in a straight line as seen from each other.
fn straight_touch<V: Vector>(
    offset: V,
    velocity: V,
    [reach, noise]: [f64; 2],
    give: f64,
    hollow: bool,
    duration: f64,
) -> Option<f64> {
    let distance = offset.length();
    if hollow && distance < reach - give {
        return Some(0.0);
    }
    let surface = if distance > reach + noise { reach } else { distance };
    let time_at = |level: f64| {
        crossing(
            0.5 * (distance - level) * (distance + level),
            offset.dot(velocity),
            velocity.length_squared(),
        )
    };
    time_at(exact_max(surface - give, 0.0)).filter(|&sunk| sunk <= duration)?;
    time_at(surface)
}
