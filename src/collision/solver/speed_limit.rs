//! Limits the speed at which a pile squeezes out a much lighter body.
//!
//! Rigid, frictionless contacts in a narrow wedge would shoot it out at any speed, and take almost
//! no energy from the pile to do so. Held to the limit, it overlaps for a moment instead.

use crate::collision::impulse::clamp_length;
use crate::collision::swept_body::SweptBody;
use crate::math::Vector;

/// A body is light if the heaviest in its island has this many times its mass.
pub(super) const LIGHT_RATIO: f64 = 30.0;

/// Slows each light member of an island to twice the speed that a heavy body came with, or to the
/// greatest that any came with. `velocities` and `shifts`, if there are any, are the solver's.
#[cold]
pub(super) fn apply<V: Vector>(
    paths: &[SweptBody<V>],
    [members, fixed]: [&[u32]; 2],
    heaviest: f64,
    dt: f64,
    velocities: &mut [V],
    shifts: &mut [V],
) {
    let is_light = |slot: u32| LIGHT_RATIO * paths[slot as usize].mass < heaviest;
    let limit = members.iter().chain(fixed).fold(0.0_f64, |limit, &slot| {
        let speed = paths[slot as usize].velocity(dt).length();
        limit.max(if is_light(slot) { speed } else { 2.0 * speed })
    });
    let mut momentum = V::ZERO;
    for slot in members.iter().filter(|&&slot| is_light(slot)).map(|&slot| slot as usize) {
        let slowed = clamp_length(velocities[slot], limit);
        momentum += (std::mem::replace(&mut velocities[slot], slowed) - slowed) * paths[slot].mass;
        if let Some(shift) = shifts.get_mut(slot) {
            *shift = clamp_length(*shift, limit * dt);
        }
    }
    if let Some(&slot) = members.iter().find(|&&slot| paths[slot as usize].mass == heaviest) {
        velocities[slot as usize] += momentum / heaviest;
    }
}
