//! Impacts with the sides of the bounds that bounce.

use super::events::ContactLog;
use super::impulse::{Impact, Outcome};
use super::swept_body::{Flight, SweptBody};
use super::walls::{Side, Walls};
use crate::bodies::Bodies;
use crate::error::Result;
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
    log: &mut ContactLog<V>,
) -> Result<Outcome> {
    let row = body.row();
    let impact = Impact {
        time,
        normal: side.outward(),
        material: walls.material(bodies, row),
        wall: Some(side),
    };
    let outcome = impact.apply([body, &mut SweptBody::wall()], flight, log.coupling)?;
    let still_seeking = bodies.seeks.get(row).is_some() && outcome.speed * time <= body.noise;
    if outcome.is_fast && !still_seeking {
        log.events.push(walls.event(body, side, flight, time, outcome.speed));
    }
    Ok(outcome)
}

/// Bounces the bodies of a scene in which they pass through each other.
pub(super) fn bounce_each<V: Vector>(
    walls: &Walls<V>,
    bodies: &mut Bodies<V>,
    flight: &Flight<V>,
    log: &mut ContactLog<V>,
) -> Result<()> {
    if !walls.any_bounce() {
        return Ok(());
    }
    let budget = log.coupling.impact_budget(bodies.len(), SHARED_IMPACTS, MIN_IMPACTS);
    for row in bodies.moving_rows() {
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
            resolve(walls, bodies, flight, &mut body, impact, log)?;
            if body.impacts >= budget {
                body.halt(now, flight.dt);
            }
        }
        log.coupling.impacts = log.coupling.impacts.saturating_add(body.impacts as usize);
        walls.store(&body, flight.dt, bodies);
    }
    Ok(())
}

/// The time of the first impact with a side that is too fast to rest.
pub(super) fn first_impact<V: Vector>(
    walls: &Walls<V>,
    bodies: &Bodies<V>,
    flight: &Flight<V>,
) -> Option<f64> {
    let impact = |row: usize| {
        let (body, shape) = (SweptBody::new(bodies, flight, row), Collider::of(bodies, row).aabb());
        let (time, side) = walls.first_impact(&body, &shape, [0.0, flight.dt])?;
        let [speed, pressed] = [body.velocity(time), body.kick].map(|it| it.dot(side.outward()));
        let resting = walls.material(bodies, row).resting_speed(pressed.max(0.0) / flight.share);
        (speed > resting).then_some(time)
    };
    let rows = bodies.moving_rows().take_while(|_| walls.any_bounce());
    rows.filter(|&row| !bodies.fixed.get(row)).filter_map(impact).reduce(f64::min)
}
