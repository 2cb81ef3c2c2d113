//! Bodies that go straight to a target.

use crate::bodies::{Bodies, BodyId, Event, EventKind, EventQueue};
use crate::error::{Result, reserve};
use crate::math::Vector;

/// The share of a step's travel by which rounding may leave a body short of its target.
const SLACK: f64 = 1e-9;

/// The seeking bodies that will reach their targets in this step unless something stops them.
#[derive(Default)]
pub(super) struct Seekers {
    arriving: Vec<Arrival>,
}

struct Arrival {
    id: BodyId,
    /// How long the last stretch takes at full speed.
    delay: f64,
    /// How far from the target the body may end, and still have met nothing on its way.
    slack: f64,
}

impl Seekers {
    /// Sets each seeking body's velocity for this step.
    pub fn aim<V: Vector>(&mut self, bodies: &mut Bodies<V>, dt: f64) -> Result<()> {
        self.arriving.clear();
        if bodies.seeks.values().is_none() {
            return Ok(());
        }
        for row in bodies.moving_rows() {
            let Some(seek) = *bodies.seeks.get(row) else { continue };
            let target = seek.target.to::<V>();
            let way = target - bodies.positions[row];
            let (distance, travel) = (way.length(), seek.speed * dt);
            let slack = SLACK * travel + 4.0 * f64::EPSILON * target.length();
            bodies.velocities[row] = way.normalize_or_zero() * seek.speed.min(distance / dt);
            if distance <= travel + slack {
                reserve(&mut self.arriving, 1)?;
                let delay = (distance / seek.speed).min(dt);
                self.arriving.push(Arrival { id: bodies.id(row), delay, slack: 2.0 * slack });
            }
        }
        Ok(())
    }

    /// Stops the bodies that reached their targets in the step that began at `time`.
    pub fn arrive<V: Vector>(&self, bodies: &mut Bodies<V>, time: f64, events: &mut EventQueue<V>) {
        for &Arrival { id, delay, slack } in &self.arriving {
            let Some((row, seeks)) = bodies.ids.find(id).zip(bodies.seeks.values_mut()) else {
                continue;
            };
            let position = bodies.positions[row];
            if let Some(seek) =
                seeks[row].take_if(|seek| (seek.target.to::<V>() - position).length() <= slack)
            {
                (bodies.positions[row], bodies.velocities[row]) = (seek.target.to(), V::ZERO);
                bodies.review_stillness(row..row + 1);
                events.push(Event::new(EventKind::Arrive, time + delay, id, seek.target.to()));
            }
        }
    }
}
