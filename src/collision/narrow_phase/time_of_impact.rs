//! The time of impact of a pair, if neither path changes.

use super::body_pair::{BodyPair, ContactPoint};
use crate::collision::rules::Response;
use crate::collision::swept_body::stay_apart;
use crate::geometry::lanes::{exact_max, largest};
use crate::geometry::{Parabola, first_root};
use crate::math::Vector;

/// After this many impacts in a step, a body ignores those that would barely overlap. That ends
/// the endless, ever fainter impacts of an inelastic collapse.
const EXACT_IMPACTS: u32 = 6;

/// The first touch of a pair after `now`.
#[inline(always)]
pub(in crate::collision) fn time_of_impact<V: Vector>(
    pair: &BodyPair<V>,
    now: f64,
) -> Option<ContactPoint<V>> {
    let (a, b) = (pair.a, pair.b);
    let (velocity, acceleration) =
        (b.slope_at(now) - a.slope_at(now), largest(b.acceleration - a.acceleration));
    if a.is_ball && b.is_ball {
        let left = pair.context.flight.dt - now;
        let reach = a.size + b.size + acceleration * left * left;
        if stay_apart(pair.offset(now), velocity, left, reach) {
            return None;
        }
    }
    let mut contact = first_touch(pair, now)?;
    debug_assert!(contact.time >= now, "an impact lies in the past");
    // An impact sets off all the contacts of a stack at once. Rounding must not choose their order.
    let wait = contact.time - now;
    if (largest(velocity) + acceleration * wait) * wait <= pair.noise() {
        contact.time = now;
    }
    Some(contact)
}

#[inline(never)]
fn first_touch<V: Vector>(pair: &BodyPair<V>, now: f64) -> Option<ContactPoint<V>> {
    let (a, b, context, noise) = (pair.a, pair.b, pair.context, pair.noise());
    let (dt, permeable) = (context.flight.dt, pair.response() != Response::Bounce);
    let with_fixed = a.is_fixed() || b.is_fixed();
    let impacts = if with_fixed { a.impacts.max(b.impacts) } else { a.impacts.min(b.impacts) };
    let coarse = a.is_supported() || b.is_supported() || impacts > EXACT_IMPACTS;
    let tolerance = if coarse && !permeable && !pair.pair.touching { pair.slop() } else { noise };
    if let Some(side) = pair.pair.wall {
        let shape = a.local_aabb(context.bodies);
        let time = context.walls.time_of_impact(a, &shape, side, [now, dt], tolerance)?;
        return Some(ContactPoint { time, point: V::ZERO, normal: side.outward() });
    }

    let (offset, duration) = (pair.offset(now), dt - now);
    let (velocity, acceleration) =
        (b.slope_at(now) - a.slope_at(now), b.acceleration - a.acceleration);
    if a.is_ball && b.is_ball && largest(acceleration) * duration * duration <= noise {
        let lengths = [a.size + b.size, noise, tolerance];
        let time = now + cast_ball(offset, velocity, lengths, permeable, duration)?;
        return Some(pair.closest(time, 0.0));
    }
    let shapes = pair.shapes();
    let has_mask = shapes.first.is_mask() || shapes.second.is_mask();
    if has_mask && !permeable && shapes.is_buried(offset.to_3d(), pair.slop()) {
        return None;
    }
    let [offset, velocity, acceleration] = [offset, velocity, acceleration].map(V::to_3d);
    let path = Parabola { offset, velocity, acceleration, duration };
    let hit = shapes.cast(&path, tolerance, permeable)?;
    let time = now + hit.time;
    let point = a.position(time) + V::from_3d(hit.point);
    Some(ContactPoint { time, point, normal: V::from_3d(hit.normal) })
}

/// [`ShapePair::cast`](crate::geometry::ShapePair::cast) in closed form, for two balls that move
/// in a straight line as seen from each other.
fn cast_ball<V: Vector>(
    offset: V,
    velocity: V,
    [radii, noise, tolerance]: [f64; 3],
    permeable: bool,
    duration: f64,
) -> Option<f64> {
    let distance = offset.length();
    if permeable && distance < radii - tolerance {
        return Some(0.0);
    }
    let surface = if distance > radii + noise { radii } else { distance };
    let time_at = |level: f64| {
        let gap = 0.5 * (distance - level) * (distance + level);
        first_root(gap, offset.dot(velocity), velocity.length_squared())
    };
    time_at(exact_max(surface - tolerance, 0.0)).filter(|&sunk| sunk <= duration)?;
    time_at(surface)
}
