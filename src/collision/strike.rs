//! What one impact does to two paths.

use super::Flight;
use super::lanes::positive_part;
use super::mover::{Change, Mover, exact_max, exact_min};
use crate::bodies::Material;
use crate::math::Vector;

/// How two surfaces behave together.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub restitution: f64,
    pub friction: f64,
}

impl Surface {
    /// The greater restitution and the geometric mean of friction. `self` is for unset values.
    #[inline]
    pub fn between(self, a: &Material, b: &Material) -> Self {
        let [grip_a, grip_b] = [a, b].map(|side| side.friction.unwrap_or(self.friction));
        let [bounce_a, bounce_b] = [a, b].map(|side| side.restitution.unwrap_or(self.restitution));
        let friction = if grip_a == grip_b { grip_a } else { (grip_a * grip_b).sqrt() };
        Self { restitution: if bounce_a > bounce_b { bounce_a } else { bounce_b }, friction }
    }

    /// The closing speed up to which a contact rests, if a step presses it by the speed `pressed`.
    ///
    /// A rebound would be over within a few steps. Resting loses the energy of closing, so nearly
    /// elastic surfaces go on to much shorter hops.
    #[inline]
    pub fn resting_speed(self, pressed: f64) -> f64 {
        pressed * exact_min(0.125 + 20.0 * (1.0 - self.restitution), 2.0)
    }
}

/// The parts of a change in relative velocity that two bodies take. They are not both fixed.
#[inline]
pub(super) fn shares(mass_a: f64, mass_b: f64) -> [f64; 2] {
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
pub(super) struct Strike<V> {
    pub time: f64,
    /// From the first body to the second.
    pub normal: V,
    pub surface: Surface,
}

/// How an impact went.
pub(super) struct Outcome {
    /// The closing speed.
    pub speed: f64,
    /// Whether it was too fast to count as resting.
    pub brisk: bool,
    pub bounced: bool,
}

impl<V: Vector> Strike<V> {
    /// Bounces two paths, or lays one against the other for the rest of the step.
    #[inline(never)]
    pub fn apply(&self, a: &mut Mover<V>, b: &mut Mover<V>, flight: &Flight<V>) -> Outcome {
        let (&Self { time, normal, surface }, kick) = (self, a.kick - b.kick);
        let (approach, pull) =
            (a.velocity(time) - b.velocity(time), a.acceleration - b.acceleration);
        let (speed, pressure) = (approach.dot(normal), pull.dot(normal));
        // A straight path does not show the forces on it.
        let hidden = if flight.straight || a.held || b.held { kick.dot(normal) } else { 0.0 };
        let pressed = positive_part(exact_max(pressure * flight.dt, hidden));
        let brisk = speed > surface.resting_speed(pressed)
            && speed * flight.dt > 0.25 * (a.noise + b.noise);
        let dull =
            (a.packed || a.is_fixed()) && (b.packed || b.is_fixed()) && surface.restitution < 1.0;
        let bounced = brisk && surface.restitution > 0.0 && !dull;

        // A straight flight has the true speed only at its middle. Rebounding from any other would
        // feed a ball energy, and it might never rest.
        let lag = if flight.straight { hidden * (time / flight.dt - 0.5) } else { 0.0 };
        let rebound = if bounced { (1.0 + surface.restitution) * (speed + lag) } else { 0.0 };
        let jump = positive_part(exact_max(speed, rebound));
        let slide = approach - normal * speed;
        let rubbed = at_most(slide, surface.friction * jump);
        let creep = speed - jump + (a.drift - b.drift).dot(normal);
        let mut change = Change {
            velocity: normal * jump + rubbed,
            drift: normal * positive_part(creep),
            acceleration: V::ZERO,
        };
        let left = flight.dt - time;
        if !bounced && pressure > 0.0 && left > 0.0 {
            let to_stop = (slide - rubbed) / left + pull - normal * pressure;
            change.acceleration = normal * pressure + at_most(to_stop, surface.friction * pressure);
        }

        let [share_a, share_b] = shares(a.mass, b.mass);
        for (mover, share) in [(a, -share_a), (b, share_b)] {
            if share != 0.0 {
                mover.bend(&change, share, time, flight.dt);
                mover.strikes += 1;
            }
        }
        Outcome { speed: positive_part(speed), brisk, bounced }
    }
}

/// `vector`, shortened if need be to the length `limit`.
#[inline]
pub(super) fn at_most<V: Vector>(vector: V, limit: f64) -> V {
    if limit <= 0.0 {
        return V::ZERO;
    }
    let square = vector.length_squared();
    if square > limit * limit { vector * (limit / square.sqrt()) } else { vector }
}
