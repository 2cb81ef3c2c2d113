//! The impulse of one impact, and what it does to two paths.

use super::coupling::{Bounce, Coupling};
use super::material::PairMaterial;
use super::swept_body::{Flight, PathChange, Support, SweptBody};
use super::walls::Side;
use crate::error::Result;
use crate::geometry::lanes::{exact_max, positive_part};
use crate::math::Vector;

/// The parts of a change in relative velocity that two bodies take. They are not both fixed.
#[inline]
pub(super) fn shares(mass_a: f64, mass_b: f64) -> [f64; 2] {
    debug_assert!(mass_a.min(mass_b) < f64::INFINITY);
    if mass_a == mass_b {
        [0.5, 0.5]
    } else if mass_b == f64::INFINITY {
        [1.0, 0.0]
    } else if mass_a == f64::INFINITY {
        [0.0, 1.0]
    } else {
        [mass_b / (mass_a + mass_b), mass_a / (mass_a + mass_b)]
    }
}

/// An impact between two bodies, or between a body and a wall.
pub(super) struct Impact<V> {
    pub time: f64,
    /// From the first body to the second.
    pub normal: V,
    pub material: PairMaterial,
    pub wall: Option<Side>,
}

/// How an impact went.
pub(super) struct Outcome {
    /// The closing speed.
    pub speed: f64,
    /// Whether it was too fast to count as resting.
    pub is_fast: bool,
    pub bounced: bool,
}

impl<V: Vector> Impact<V> {
    /// Bounces two paths, or holds one against the other for the rest of the step.
    pub fn apply(
        &self,
        [a, b]: [&mut SweptBody<V>; 2],
        flight: &Flight<V>,
        coupling: &mut Coupling<V>,
    ) -> Result<Outcome> {
        let (&Self { time, normal, material, wall }, kick) = (self, a.kick - b.kick);
        debug_assert!(
            time >= 0.0 && time <= flight.dt * (1.0 + 1e-9),
            "an impact outside the step"
        );
        let (approach, pull) =
            (a.velocity(time) - b.velocity(time), a.acceleration - b.acceleration);
        let (speed, pressure) = (approach.dot(normal), pull.dot(normal));
        let resistance = (coupling.resistance(a) - coupling.resistance(b)).dot(normal);
        // A straight path does not show the forces on it.
        let is_straight = flight.kick_first || a.is_supported() || b.is_supported();
        let hidden = if is_straight { kick.dot(normal) } else { 0.0 };
        let pressed = positive_part(exact_max(pressure * flight.dt, hidden));
        let is_fast = speed > material.resting_speed(pressed)
            && speed * flight.dt > 0.25 * (a.noise + b.noise);
        let is_piled = |body: &SweptBody<V>| body.support == Support::Piled || body.is_fixed();
        let in_pile = is_piled(a) && is_piled(b) && material.restitution < 1.0;
        let is_pinned = a.support == Support::Pinned || b.support == Support::Pinned;
        let bounced = is_fast && material.restitution > 0.0 && !in_pile && !is_pinned;

        // A straight flight has the true speed only at its middle. Rebounding from any other would
        // give a ball energy, and it might never rest.
        let lag = (hidden - resistance * flight.dt) * (time / flight.dt - 0.5);
        let lag = if flight.kick_first { lag } else { 0.0 };
        let rebound = if bounced { (1.0 + material.restitution) * (speed + lag) } else { 0.0 };
        let jump = positive_part(exact_max(speed, rebound));
        let slide = approach - normal * speed;
        let friction = clamp_length(slide, material.friction * jump);
        // After the impact the paths must not close, and unless it is a bounce they must not part.
        let creep = speed - jump + (a.pseudo_velocity - b.pseudo_velocity).dot(normal);
        // A resistance that slowed the approach would speed the rebound, so it is reflected too.
        let reflected = if flight.kick_first { 0.0 } else { positive_part(-resistance) };
        let reflected = reflected * if bounced { 1.0 + material.restitution } else { 1.0 };
        let mut change = PathChange {
            velocity: normal * jump + friction,
            pseudo_velocity: normal * if bounced { positive_part(creep) } else { creep },
            acceleration: normal * -reflected,
        };
        let (left, contact_force) = (flight.dt - time, pressure + reflected);
        if !bounced && contact_force > 0.0 && left > 0.0 {
            let to_stop = (slide - friction) / left + pull - normal * pressure;
            change.acceleration =
                normal * pressure + clamp_length(to_stop, material.friction * contact_force);
        }

        let (shares, rows) =
            (shares(a.mass, b.mass), [&a, &b].map(|body| (!body.is_wall()).then_some(body.row)));
        if coupling.lists_impulses {
            let of_contact = change.velocity + (change.acceleration + normal * reflected) * left;
            coupling.note_impulse([a, b], wall, shares, of_contact)?;
        }
        for (body, share) in [(a, -shares[0]), (b, shares[1])] {
            if share != 0.0 {
                body.deflect(&change, share, time, flight.dt);
                body.impacts += 1;
                coupling.add_resistance(body, normal * (-reflected * share));
            }
        }
        if bounced {
            coupling.note_bounce(Bounce { rows, shares, time, normal, change: change.velocity })?;
        }
        Ok(Outcome { speed: positive_part(speed), is_fast, bounced })
    }
}

/// `vector`, shortened if need be to the length `limit`.
#[inline]
pub(super) fn clamp_length<V: Vector>(vector: V, limit: f64) -> V {
    if limit <= 0.0 {
        return V::ZERO;
    }
    let square = vector.length_squared();
    if square > limit * limit { vector * (limit / square.sqrt()) } else { vector }
}
