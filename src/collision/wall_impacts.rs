//! Impacts with the sides of the bounds that bounce.

use super::impulse::{Impact, Outcome};
use super::swept_body::{Flight, SweptBody};
use super::walls::{Side, Walls};
use crate::bodies::{Bodies, EventQueue};
use crate::geometry::{Aabb, Collider};
use crate::math::Vector;

/// Impacts that the bodies of a scene with no collisions share in one step.
const SHARED_IMPACTS: usize = 1 << 20;
/// What each body may always have: more than the shortest hops that count as bounces.
const MIN_IMPACTS: usize = 24;

/// Resolves a body's impact with a side, and reports it unless it is slow enough to be resting.
pub(super) fn resolve<V: Vector>(
    walls: &Walls<V>,
    bodies: &Bodies<V>,
    flight: &Flight<V>,
    body: &mut SweptBody<V>,
    (time, side): (f64, Side),
    events: &mut EventQueue<V>,
) -> Outcome {
    let row = body.row();
    let impact = Impact { time, normal: side.outward(), material: walls.material(bodies, row) };
    let outcome = impact.apply(body, &mut SweptBody::wall(), flight);
    let still_seeking = bodies.seeks.get(row).is_some() && outcome.speed * time <= body.noise;
    if outcome.is_fast && !still_seeking {
        events.push(walls.event(body, side, flight, time, outcome.speed));
    }
    outcome
}

/// Bounces the bodies of a scene in which they pass through each other.
pub(super) fn bounce_each<V: Vector>(
    walls: &Walls<V>,
    bodies: &mut Bodies<V>,
    flight: &Flight<V>,
    events: &mut EventQueue<V>,
) {
    if !walls.any_bounce() {
        return;
    }
    let budget = (SHARED_IMPACTS / bodies.len().max(1)).max(MIN_IMPACTS) as u32;
    for row in 0..bodies.len() {
        let (start, end) = (flight.positions[row], bodies.positions[row]);
        let control = start + flight.velocities[row] * (0.5 * flight.dt);
        let shape = Collider::of(bodies, row).aabb();
        let swept = Aabb::around(start, control, end).swept(&shape);
        if walls.interior.contains(&swept) || *bodies.fixed.get(row) {
            continue;
        }
        let (mut body, mut now) = (SweptBody::new(bodies, flight, row), 0.0);
        walls.confine_start(&mut body, &shape);
        while let Some(impact) = walls.first_impact(&body, &shape, [now, flight.dt]) {
            now = impact.0;
            resolve(walls, bodies, flight, &mut body, impact, events);
            if body.impacts >= budget {
                body.halt(now, flight.dt);
            }
        }
        walls.store(&body, flight.dt, bodies);
    }
}
