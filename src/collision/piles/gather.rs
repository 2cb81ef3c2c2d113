//! Tells the contacts that lean or overlap from those that are impacts.

use crate::collision::Response;
use crate::collision::geometry::{Gap, MOST_FACES};
use crate::collision::stage::{Pair, Stage};
use crate::error::{Result, reserve};
use crate::math::Vector;

/// The place among the touches of a pair that has none.
pub(super) const UNTOUCHED: u32 = u32::MAX;

/// One face of a pair that touches, or nearly.
#[derive(Clone, Copy, Default)]
pub(super) struct Contact<V> {
    pub pair: Pair,
    /// From `a` to `b`.
    pub normal: V,
    pub gap: f64,
    pub slop: f64,
    pub friction: f64,
    pub touch: u32,
    /// Whether it is slow enough to rest. If not, it is here only to be moved out of an overlap.
    pub calm: bool,
    /// Whether it needs solving. A calm contact that does not is solved with those that do.
    pub urgent: bool,
    /// Whether the pair is also left among those that may have an impact.
    pub watched: bool,
}

/// Moves the pairs that may rest or that overlap from `pairs` to `contacts`.
pub(super) fn gather<V: Vector>(
    stage: &Stage<V>,
    pairs: &mut Vec<Pair>,
    contacts: &mut Vec<Contact<V>>,
) -> Result<()> {
    let mut kept = 0;
    for place in 0..pairs.len() {
        let mut pair = pairs[place];
        if is_clear(stage, pair) || examine(stage, &mut pair, contacts)? {
            pairs[kept] = pair;
            kept += 1;
        }
    }
    pairs.truncate(kept);
    Ok(())
}

/// A quick test that passes most pairs of a gas: balls that are apart, on which no force acts.
#[inline(always)]
fn is_clear<V: Vector>(stage: &Stage<V>, pair: Pair) -> bool {
    let (a, b) = stage.movers(pair);
    let reach = 1.01 * (a.size + b.size);
    let free = (a.acceleration == V::ZERO) & (b.acceleration == V::ZERO) & !stage.flight.straight;
    free && a.is_ball && b.is_ball && stage.offset(pair, 0.0).length_squared() > reach * reach
}

/// Lists the contacts of a pair, and returns whether it may still have an impact.
#[inline(never)]
fn examine<V: Vector>(
    stage: &Stage<V>,
    pair: &mut Pair,
    contacts: &mut Vec<Contact<V>>,
) -> Result<bool> {
    if stage.response(*pair) != Response::Bounce {
        return Ok(true);
    }
    let ((a, b), slop) = (stage.movers(*pair), stage.slop(*pair));
    let loose = a.is_ball && b.is_ball && !a.is_fixed() && !b.is_fixed();
    let mut faces = [Gap::default(); MOST_FACES];
    let count = match stage.simple_gap(*pair, 0.0) {
        Some((distance, normal)) => {
            faces[0] = Gap { distance, normal: normal.to_3d(), ..faces[0] };
            // Loose balls that are about to touch are solved with their pile. Anything else waits
            // until it does touch, since a tangent plane would catch what slides past a corner.
            usize::from(distance <= if loose { 250.0 * slop } else { slop })
        }
        None => {
            stage.meeting(*pair).faces(stage.offset(*pair, 0.0).to_3d(), slop, slop, &mut faces)
        }
    };
    let mut watched = !loose || count == 0;
    for face in &faces[..count] {
        let contact = classify(stage, *pair, face.distance, V::from_3d(face.normal), slop);
        pair.poised |= !contact.calm && contact.gap <= slop;
        watched |= !contact.calm;
        if (contact.calm && (loose || contact.gap <= 1e-3 * slop || contact.touch != UNTOUCHED))
            || contact.urgent
        {
            if contacts.len() == contacts.capacity() {
                reserve(contacts, 1)?;
            }
            contacts.push(Contact { watched, ..contact });
        }
    }
    Ok(watched)
}

#[inline(always)]
fn classify<V: Vector>(stage: &Stage<V>, pair: Pair, gap: f64, normal: V, slop: f64) -> Contact<V> {
    let ((a, b), surface) = (pair.rows(), stage.surface(pair));
    let touch = stage.touches.find(stage.key(pair));
    let load = touch.map_or(0.0, |place| V::from_3d(stage.touches.list[place].load).dot(normal));
    let start = |row: usize| stage.flight.velocities.get(row).copied().unwrap_or(V::ZERO);
    let closing = (start(a) - start(b)).dot(normal);
    let (kick_a, kick_b) = (stage.kick(a), stage.kick(b));
    let pressed = (kick_a - kick_b).dot(normal);

    // Either body may be held up by something else, and in a pile a fall is also turned sideways.
    let calm = surface.restitution == 0.0 || {
        let upright = kick_a.dot(normal).abs().max(kick_b.dot(normal).abs()).max(pressed).max(load);
        let sideways = (1.0 - surface.restitution) * kick_a.abs().max(kick_b.abs()).max_element();
        closing.abs() <= surface.resting_speed(upright) + sideways
    };
    let touching = gap <= if touch.is_some() { 2.0 * slop } else { 1e-3 * slop };
    let leans = calm && touching && (load > 0.0 || closing + pressed > 0.0);
    let (first, second) = stage.movers(pair);
    let urgent = leans || gap < -1e-6 * slop - 4.0 * (first.noise + second.noise);
    let touch = touch.map_or(UNTOUCHED, |place| place as u32);
    Contact {
        pair,
        normal,
        gap,
        slop,
        friction: surface.friction,
        touch,
        calm,
        urgent,
        watched: false,
    }
}
