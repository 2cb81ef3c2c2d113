//! Position correction: moves the bodies of an island out of their overlaps, and gives them no speed.

use super::constraints::Constraints;
use crate::collision::narrow_phase::Contact;
use crate::collision::swept_body::{RECOVERY, SLOP, SweptBody};
use crate::geometry::lanes::{exact_max, exact_min};
use crate::math::Vector;

/// Iterations over the positions of the largest islands.
pub(super) const ITERATIONS: usize = 20;
/// A soft contact undoes its own overlap, up to this share of the smaller body.
const DEEP: f64 = 0.4;

/// Turns the solved velocity constraints of `contacts` into constraints on positions. Returns a
/// change that is too small to matter, unless there is nothing to correct.
#[inline(never)]
pub(super) fn prepare<'a, V: Vector>(
    constraints: &mut Constraints<V>,
    contacts: impl Iterator<Item = &'a Contact<V>>,
    paths: &[SweptBody<V>],
    dt: f64,
) -> Option<f64> {
    let (mut finest, mut needed) = (f64::INFINITY, false);
    constraints.frictions = &mut [];
    for (constraint, contact) in constraints.normals.iter_mut().zip(contacts) {
        let &Contact { pair, normal, gap, slop, resting, .. } = contact;
        constraint.target = if constraint.compliance > 0.0 && resting && gap * SLOP > -DEEP * slop {
            exact_min(0.0, -gap)
        } else {
            let [a, b] = pair.slots().map(|slot| &paths[slot]);
            // A loaded contact keeps a little of its overlap, or it would open and close in turn.
            let excess = -gap - if constraint.impulse > 0.0 { 0.5 * slop } else { 0.0 };
            let wanted = if excess > slop {
                (RECOVERY * excess).min(0.1 * (a.size + b.size)).max(slop)
            } else {
                exact_max(excess, exact_min(0.0, -gap))
            };
            let opens = (b.slope_at(0.5 * dt) - a.slope_at(0.5 * dt)).dot(normal) * dt;
            // Where an impact is to come, the paths say nothing yet about the end of the step.
            wanted - if resting || opens > 0.0 { opens } else { 0.0 }
        };
        needed |= constraint.target > 1e-6 * slop;
        (constraint.impulse, constraint.compliance) = (0.0, 0.0);
        pair.slots().into_iter().for_each(|slot| constraints.motions[slot] = V::ZERO);
        finest = exact_min(finest, slop);
    }
    needed.then_some(1e-4 * finest)
}

/// Adds each member's correction to its path, as a pseudo-velocity.
pub(super) fn apply<V: Vector>(
    corrections: &[V],
    members: &[u32],
    paths: &mut [SweptBody<V>],
    dt: f64,
) {
    for &slot in members {
        let (body, correction) = (&mut paths[slot as usize], corrections[slot as usize]);
        if correction != V::ZERO {
            body.slope += correction * (1.0 / dt);
            body.pseudo_velocity += correction * (1.0 / dt);
            body.mark_deflected();
        }
    }
}
