//! Tells the contacts that lean or overlap from those that are impacts.

use crate::collision::Response;
use crate::collision::geometry::{Gap, MOST_FACES};
use crate::collision::lanes::largest;
use crate::collision::mover::exact_min;
use crate::collision::stage::{Pair, Stage};
use crate::error::{Result, push, resize};
use crate::math::Vector;
use crate::math::lanes::greater;

/// The place among the touches of a pair that has none.
pub(super) const UNTOUCHED: u32 = u32::MAX;

/// A body that bears this many times its own weight is deep in a pile.
const LADEN: f64 = 4.0;
/// An overlap of this many slops is more than any impact leaves.
const SUNK: f64 = 10.0;

/// Loose balls this many slops apart are about to touch, and are solved with their pile.
const NEAR_BALLS: f64 = 250.0;
/// The same for any other pair, if it is slow. It is less, since a tangent plane would catch what
/// slides past a corner.
const NEAR_SHAPES: f64 = 50.0;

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
    /// Whether each body is fixed.
    pub fixed: [bool; 2],
    /// Whether it is slow enough to rest. If not, it is here only to be moved out of an overlap.
    pub calm: bool,
    /// Whether it needs solving. A calm contact that does not is solved with those that do.
    pub urgent: bool,
    /// Whether the pair is also left among those that may have an impact.
    pub watched: bool,
}

/// Moves the pairs that may rest or that overlap from `pairs` to `contacts`.
#[inline(never)]
pub(super) fn gather<V: Vector>(
    stage: &Stage<V>,
    pairs: &mut Vec<Pair>,
    burdens: &mut Vec<f64>,
    contacts: &mut Vec<Contact<V>>,
) -> Result<()> {
    weigh(stage, burdens)?;
    let mut kept = 0;
    for place in 0..pairs.len() {
        let mut pair = pairs[place];
        if examine(stage, &mut pair, burdens, contacts)? {
            pairs[kept] = pair;
            kept += 1;
        }
    }
    pairs.truncate(kept);
    Ok(())
}

/// Finds the greatest load that each body bore in the last step. Where nothing bounces, none is
/// needed.
fn weigh<V: Vector>(stage: &Stage<V>, burdens: &mut Vec<f64>) -> Result<()> {
    burdens.clear();
    let bounces = stage.rules.restitution > 0.0 || stage.bodies.materials.values().is_some();
    if bounces && !stage.touches.list.is_empty() {
        resize(burdens, stage.count(), 0.0)?;
        for touch in &stage.touches.list {
            for id in [touch.key.a, touch.key.b] {
                if let Some(slot) = stage.find(id).filter(|&slot| !stage.movers[slot].is_fixed()) {
                    burdens[slot] = greater(burdens[slot], largest(touch.load));
                }
            }
        }
    }
    Ok(())
}

/// Lists the contacts of a pair, and returns whether it may still have an impact.
#[inline(always)]
fn examine<V: Vector>(
    stage: &Stage<V>,
    pair: &mut Pair,
    burdens: &[f64],
    contacts: &mut Vec<Contact<V>>,
) -> Result<bool> {
    if stage.response(*pair) != Response::Bounce {
        return Ok(true);
    }
    let ((a, b), slop) = (stage.movers(*pair), stage.slop(*pair));
    let loose = a.is_ball && b.is_ball && !a.is_fixed() && !b.is_fixed();
    let within = slop * if loose { NEAR_BALLS } else { NEAR_SHAPES };
    let mut faces = [(0.0, V::ZERO); MOST_FACES];
    let count = match stage.simple_gap(*pair, 0.0) {
        Some((distance, normal)) => {
            faces[0] = (distance, normal);
            usize::from(distance <= within)
        }
        None => shaped_faces(stage, *pair, within, slop, &mut faces),
    };
    let mut watched = !loose || count == 0;
    for &(gap, normal) in &faces[..count] {
        let contact = classify(stage, *pair, burdens, gap, normal, slop);
        pair.poised |= !contact.calm && contact.gap <= slop;
        watched |= !contact.calm;
        let touches = gap <= 1e-3 * slop || (gap <= slop && contact.touch != UNTOUCHED);
        // What slides past a fixed corner, as over the seams of a floor, must not be caught at all.
        let is_safe = || (!a.is_fixed() && !b.is_fixed()) || largest(normal) == 1.0;
        let speed = || largest(a.velocity(0.0) - b.velocity(0.0));
        let creeps = || is_safe() && speed() < 2.0 * greater(largest(a.kick), largest(b.kick));
        if (contact.calm && (loose || touches || creeps())) || contact.urgent {
            push(contacts, Contact { watched, ..contact })?;
        }
    }
    Ok(watched)
}

/// Writes the gap and the normal of each face nearer than `within`, and returns how many there are.
#[inline(never)]
fn shaped_faces<V: Vector>(
    stage: &Stage<V>,
    pair: Pair,
    within: f64,
    slop: f64,
    faces: &mut [(f64, V); MOST_FACES],
) -> usize {
    let mut found = [Gap::default(); MOST_FACES];
    let count =
        stage.meeting(pair).faces(stage.offset(pair, 0.0).to_3d(), within, slop, &mut found);
    *faces = found.map(|face| (face.distance, V::from_3d(face.normal)));
    count
}

#[inline(always)]
fn classify<V: Vector>(
    stage: &Stage<V>,
    pair: Pair,
    burdens: &[f64],
    gap: f64,
    normal: V,
    slop: f64,
) -> Contact<V> {
    let ((a, b), surface) = (pair.slots(), stage.surface(pair));
    let touch = stage.touch(pair);
    let load = touch.map_or(0.0, |place| V::from_3d(stage.touches.list[place].load).dot(normal));
    let (first, second) = stage.movers(pair);
    let (kick_a, kick_b) = (first.kick, second.kick);
    let pressed = (kick_a - kick_b).dot(normal);
    // A straight flight has had its kick already.
    let closing = (first.velocity(0.0) - second.velocity(0.0)).dot(normal)
        - if stage.flight.straight { pressed } else { 0.0 };
    // A ball still rebounds from the foot of a stack of crates.
    let is_alike = first.is_ball == second.is_ball || first.is_fixed() || second.is_fixed();

    // Either body may be held up by something else, and in a pile a fall is also turned sideways.
    let calm = surface.restitution == 0.0 || {
        let upright = greater(
            greater(kick_a.dot(normal).abs(), kick_b.dot(normal).abs()),
            greater(pressed, load),
        );
        let weight = greater(largest(kick_a), largest(kick_b));
        let loss = 1.0 - surface.restitution;
        let limit = surface.resting_speed(upright) + loss * weight;
        // A blow on a body that bears many others, or is sunk among them, is the pile's to take.
        let burden = |slot: usize| burdens.get(slot).copied().unwrap_or(0.0);
        let laden = greater(burden(a), burden(b)) * exact_min(10.0 * loss, 1.0);
        let in_pile = (is_alike && laden > LADEN * weight) || (laden > 0.0 && gap < -SUNK * slop);
        in_pile || closing <= limit && (closing >= -limit || touch.is_some())
    };
    let touching = gap <= if touch.is_some() { 2.0 * slop } else { 1e-3 * slop };
    let noise = first.noise + second.noise;
    let leans = calm && touching && greater(load, closing + pressed) * stage.flight.dt > noise;

    let urgent = leans || gap < -1e-6 * slop - 4.0 * noise;
    let touch = touch.map_or(UNTOUCHED, |place| place as u32);
    Contact {
        pair,
        normal,
        gap,
        slop,
        friction: surface.friction,
        touch,
        fixed: [first.is_fixed(), second.is_fixed()],
        calm,
        urgent,
        watched: false,
    }
}
